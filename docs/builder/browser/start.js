// JupyterLite calls this in place of Pyodide's own loadPyodide, so that every notebook, even a new
// one, starts with the course installed. No cell is needed for that, so a notebook that a student
// downloads runs anywhere.
import {loadPyodide as loadPlainPyodide} from "./pyodide.mjs";
import {instance as loadGraphviz} from "./viz.js";

const PATHS = ["/course", "/course/demos", "/course/demos/exercises"];

const LIBRARY_NEEDS = {
  numpy: /\bmicrograd_nn(\.| import .*)tensor\b/,
  matplotlib: /\b(plot_\w+|animate_training)\b|\bmicrograd_nn\.viz import \*/,
};
const NOT_FETCHED = "A package could not be fetched. This site holds Python, but takes NumPy, " +
  "matplotlib and scikit-learn from Pyodide's own address. Check that you are online, and that " +
  "your network allows that address. Then choose Kernel > Restart Kernel and Run All Cells.";

export async function loadPyodide(options) {
  const [pyodide, graphviz, course] = await Promise.all([
    loadPlainPyodide(options),
    loadGraphviz(),
    fetch(new URL("course.zip", import.meta.url)).then(response => response.arrayBuffer()),
  ]);
  pyodide.registerJsModule("viz_js", {graphviz});
  pyodide.unpackArchive(course, "zip", {extractDir: PATHS[0]});
  pyodide.pyimport("sys").path.extend(PATHS);

  const loadImports = pyodide.loadPackagesFromImports;
  pyodide.loadPackagesFromImports = async code => {  // the kernel calls this before each cell
    let failed = false;
    for (const source of [code, ...behind(code, pyodide)]) {
      await loadImports(source, {errorCallback: () => { failed = true; }});
    }
    if (failed) pyodide.pyimport("sys").stderr.write(NOT_FETCHED + "\n");
  };
  return pyodide;
}

// Pyodide fetches a package when a cell imports it, but cannot see what our own files import in
// turn. This gives the code of each file in demos/ that the cell imports, and the library's needs.
function* behind(code, {FS}) {
  for (const [, name] of code.matchAll(/(?:from|import) (\w+)/g)) {
    const file = `/course/demos/${name}.py`;
    if (FS.analyzePath(file).exists) yield FS.readFile(file, {encoding: "utf8"});
  }
  for (const [name, sign] of Object.entries(LIBRARY_NEEDS)) {
    if (sign.test(code)) yield `import ${name}`;
  }
}
