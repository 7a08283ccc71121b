// JupyterLite's worker calls this loadPyodide instead of Pyodide's own, so that every notebook,
// even a new one, starts with the course installed. Notebooks therefore need no setup cell, and a
// notebook that a student downloads runs anywhere.
import {loadPyodide as loadPlainPyodide} from "./pyodide.mjs";
import {instance as loadGraphviz} from "./viz.js";

const PATHS = ["/course", "/course/demos", "/course/demos/exercises"];

// Sends a message to notices.js.
const tell = (state, details, ports) => postMessage({state, details}, ports);

export async function loadPyodide(options) {
  // If its .wasm file fails to download, Pyodide only writes to the console and waits forever.
  const {instantiateStreaming} = WebAssembly;
  WebAssembly.instantiateStreaming = (...all) => instantiateStreaming(...all).catch(error => {
    tell("failed");
    throw error;
  });
  const [pyodide, graphviz, course] = await Promise.all([
    loadPlainPyodide(options),
    loadGraphviz(),
    fetch(new URL("course.zip", import.meta.url)).then(response => response.arrayBuffer()),
  ]);
  WebAssembly.instantiateStreaming = instantiateStreaming;
  pyodide.registerJsModule("viz_js", {graphviz});
  pyodide.unpackArchive(course, "zip", {extractDir: PATHS[0]});
  const sys = pyodide.pyimport("sys");
  sys.path.extend(PATHS);
  pyodide.loadPackagesFromImports = async () => {};  // course_kernel loads them instead

  const {runPythonAsync} = pyodide;
  pyodide.runPythonAsync = async code => {  // JupyterLite calls this to start its kernel
    await runPythonAsync(code);
    if (sys.modules.has("pyodide_kernel")) {
      pyodide.runPythonAsync = runPythonAsync;
      extendKernel(pyodide);
    }
  };
  return pyodide;
}

function extendKernel(pyodide) {
  const packages = Object.values(pyodide.lockfile.packages);
  const byModule = new Map(packages.flatMap(one => one.imports.map(module => [module, one])));
  const page = {
    tell,
    modules: [...byModule.keys()],
    save: () => new Promise(saved => {
      const {port1, port2} = new MessageChannel();
      port1.onmessage = () => saved();
      tell("saving", null, [port2]);
    }),
    async fetch(...modules) {
      const wanted = modules.map(module => byModule.get(module));
      const names = wanted.map(one => one.name);
      const hosts = new Set(wanted.map(one => new URL(one.file_name, import.meta.url).host));
      const details = {names: names.join(", "), host: [...hosts].join(" and ")};
      let succeeded = true;
      const errorCallback = () => { succeeded = false; };
      tell("fetching", details);
      await pyodide.loadPackage(names, {messageCallback() {}, errorCallback});
      if (!succeeded) tell("unfetched", details);
      return succeeded;
    },
  };
  pyodide.pyimport("course_kernel").install(pyodide.pyimport("pyodide_kernel").kernel_instance, page);
  pyodide._api.on_fatal = error => tell("crashed", {cause: `${error.name}: ${error.message}`});
  tell("ready", {hasFiles: pyodide.FS.cwd().startsWith("/drive")});
}
