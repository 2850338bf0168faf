// Several learners may share a browser. Each has a *shelf*: an ending for the names of all the keys
// under which their name, progress and models are kept. That of the first learner is empty.

import { uniqueId } from "../display/dom.js";
import { quietly } from "./store.js";

export const LEARNER_KEY = "definitive-learner";
const SHELF_KEY = "definitive-shelf";

/** A tab stays with its learner, whoever uses another tab. One with none goes to the latest. */
export function currentShelf() {
  const own = quietly(() => sessionStorage.getItem(SHELF_KEY));
  const hasLearner = own !== null && learnerOn(own).name;
  const shelf = hasLearner ? own : quietly(() => localStorage.getItem(SHELF_KEY));
  quietly(() => sessionStorage.setItem(SHELF_KEY, shelf ?? ""));
  return shelf ?? "";
}

/** It takes effect when the page is next loaded. Returns whether there was room to note it. */
export function chooseShelf(shelf) {
  const note = (storage) => storage.setItem(SHELF_KEY, shelf);
  return quietly(() => [localStorage, sessionStorage].forEach(note)) !== null;
}

export const newShelf = () => `@${uniqueId()}`;

/** Their `name`, the `id` under which they report, and whether they have been `told` of that. */
export function learnerOn(shelf) {
  const kept = quietly(() => JSON.parse(localStorage.getItem(LEARNER_KEY + shelf)));
  return typeof kept?.name === "string" && typeof kept.id === "string" ? kept : {};
}

export const isSameName = (...names) =>
  new Set(names.map((name) => name?.normalize("NFKC").toLowerCase())).size === 1;

/** The shelf of the learner with this name, if it has been given here. */
export function shelfOf(name) {
  return (quietly(() => Object.keys(localStorage)) ?? [])
    .filter((key) => key.startsWith(LEARNER_KEY))
    .map((key) => key.slice(LEARNER_KEY.length))
    .find((shelf) => isSameName(learnerOn(shelf).name, name));
}
