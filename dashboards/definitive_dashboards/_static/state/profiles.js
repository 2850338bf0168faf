// Several learners may share a browser. Each has a *profile*, which is an ending for all the keys
// under which their name, progress and models are kept. The first learner's is empty.

import { uniqueId } from "../display/dom.js";
import { tryStorage } from "./store.js";

export const LEARNER_KEY = "definitive-learner";
const PROFILE_KEY = "definitive-shelf";

/** A tab stays with its learner, whoever uses another tab. One with none goes to the latest. */
export function currentProfile() {
  const own = tryStorage(() => sessionStorage.getItem(PROFILE_KEY));
  const hasLearner = own !== null && learnerOn(own).name;
  const profile = hasLearner ? own : tryStorage(() => localStorage.getItem(PROFILE_KEY));
  tryStorage(() => sessionStorage.setItem(PROFILE_KEY, profile ?? ""));
  return profile ?? "";
}

/** It takes effect when the page is next loaded. Returns whether there was room to note it. */
export function chooseProfile(profile) {
  const note = (storage) => storage.setItem(PROFILE_KEY, profile);
  return tryStorage(() => [localStorage, sessionStorage].forEach(note)) !== null;
}

export const newProfile = () => `@${uniqueId()}`;

/** Their `name`, the `id` under which they report, and whether they have been `told` of that. */
export function learnerOn(profile) {
  const kept = tryStorage(() => JSON.parse(localStorage.getItem(LEARNER_KEY + profile)));
  return typeof kept?.name === "string" && typeof kept.id === "string" ? kept : {};
}

export const isSameName = (...names) =>
  new Set(names.map((name) => name?.normalize("NFKC").toLowerCase())).size === 1;

/** The profile of the learner with this name, if it has been given here. */
export function profileOf(name) {
  return (tryStorage(() => Object.keys(localStorage)) ?? [])
    .filter((key) => key.startsWith(LEARNER_KEY))
    .map((key) => key.slice(LEARNER_KEY.length))
    .find((profile) => isSameName(learnerOn(profile).name, name));
}
