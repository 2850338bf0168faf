// The worker of a static site: Pyodide, and in it the same session that a server would have.

const tell = (share, words) => postMessage({ stage: [share, words] });

async function bytesOf(url) {
  const answer = await fetch(url);
  if (!answer.ok) throw new Error(`${url} is missing (${answer.status}).`);
  return answer.arrayBuffer();
}

// A browser runs a module or streams WebAssembly only if the host gives the file its proper type,
// and many hosts know neither `.mjs` nor `.wasm`. So where that is wrong, it is supplied here.

async function moduleAt(url) {
  try {
    return await import(url);
  } catch {
    return import(URL.createObjectURL(new Blob([await bytesOf(url)], { type: "text/javascript" })));
  }
}

const WASM = "application/wasm";
const { instantiateStreaming } = WebAssembly;
WebAssembly.instantiateStreaming = async (source, ...rest) => {
  const answer = await source;
  const isTyped = !answer.ok || answer.headers.get("Content-Type") === WASM;
  const typed = isTyped ? answer : new Response(answer.body, { headers: { "Content-Type": WASM } });
  return instantiateStreaming(typed, ...rest);
};

async function startPython(indexURL) {
  try {
    const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
      ["pyodide.mjs", "pyodide.asm.mjs"].map((name) => moduleAt(indexURL + name)),
    );
    // Pyodide only logs a failure to fetch these, and then waits for ever.
    const parts = ["pyodide.asm.wasm", "python_stdlib.zip"];
    const checks = parts.map(async (part) => {
      if (!(await fetch(indexURL + part, { method: "HEAD" })).ok) throw new Error(`No ${part}.`);
    });
    return (await Promise.all([loadPyodide({ indexURL, createPyodideModule }), ...checks]))[0];
  } catch ({ message }) {
    throw new Error(`Python could not be loaded from ${indexURL} (${message})`);
  }
}

async function start({ folder, runtime, archive, page, lesson }) {
  tell(0.1, "Loading Python…");
  const [pyodide, code] = await Promise.all([
    startPython(new URL(runtime, folder).href),
    bytesOf(new URL(archive, folder)),
  ]);
  tell(0.6, "Loading the model…");
  pyodide.unpackArchive(code, "zip");
  const { Visit } = pyodide.pyimport("definitive_dashboards._site.visit");
  const packages = JSON.stringify(Object.values(pyodide.lockfile.packages));
  const visit = Visit(page, lesson, runtime.startsWith("http") ? packages : "[]");

  /** Python gives nothing if it has first to be given a package, such as NumPy. */
  async function ask(question) {
    for (;;) {
      const answer = question();
      if (answer !== undefined) return answer;
      tell(0.8, `Loading ${visit.wanted}…`);
      await pyodide.loadPackage(visit.wanted, { messageCallback() {}, errorCallback() {} });
    }
  }

  const firstFrame = await ask(() => visit.first_frame());
  postMessage({ setup: visit.setup(), firstFrame });
  return async (request) => postMessage({ update: await ask(() => visit.answer(request)) });
}

// The first message is the plan, and the rest are requests. Each waits for the one before.
let [turn, answer] = [Promise.resolve(), null];
onmessage = ({ data }) => {
  turn = turn
    .then(async () => (answer ? answer(data) : (answer = await start(data))))
    .catch(({ message }) => postMessage({ failure: message.trim().split("\n").at(-1) }));
};
