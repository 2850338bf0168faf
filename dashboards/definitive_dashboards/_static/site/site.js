// A page of a static site: it shows progress while Python loads, and then gives way to the page.

import { createWorkbench } from "../main.js";
import { WorkerConnection } from "./connection.js";

function loadScript(src) {
  return new Promise((onload, reject) => {
    const onerror = () => reject(new Error(`${src} could not be loaded.`));
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
}

/** The page's own HTML has the elements that show progress, and says if this cannot be loaded. */
export async function render(plan, { tell, fail }) {
  const connection = new WorkerConnection(plan);
  const at = (file) => new URL(file, plan.folder);
  try {
    const [styles] = await Promise.all([
      fetch(at("page.css")).then((answer) => answer.text()),
      connection.open(tell),
      loadScript(at("bokeh.js")),
    ]);
    createWorkbench(connection, styles);
    document.querySelector("main").remove();
  } catch ({ message }) {
    fail(message);
  }
}
