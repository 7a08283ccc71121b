// Shows a notice whenever a cell would otherwise wait, or work would be lost, with no explanation.
// We cannot use JupyterLab's own notifications, because they hold only 140 characters and do not
// work until JupyterLab has loaded.

const notebook = () => window.jupyterapp?.shell.currentWidget?.context;
const restart = () => notebook().sessionContext.restartKernel();
const RELOAD = ["Reload", () => location.reload()];
const RESTART = ["Restart Python", restart];
const READ = LESSON && ["Read this lesson with its output", () => open(ROOT + LESSON)];
const STOP = ["Stop it", restart];
const STOPPING = "If you stop it, your code is kept, but you must run the cells above it again.";

// For each notice: the seconds to wait before showing it, its first sentence, the rest of its text,
// and its buttons.
const NOTICES = {
  loading: () => [15, "This page has not finished loading.",
    "If nothing changes, check that you are online and that your browser allows this site to " +
    "store data. Then reload the page.", RELOAD, READ],
  starting: () => [15, "Python has not started yet.",
    "On your first visit, about 20 MB must be downloaded before cells can run. If nothing " +
    "changes in a minute or two, check that you are online, and reload the page.", RELOAD, READ],
  failed: () => [0, "Python could not be downloaded or started, so no cell can run.",
    "Check that you are online, and reload the page. If this happens again, try another browser, " +
    "or tell your teacher.", RELOAD, READ],
  fetching: ({names, host}) => [8, `Still downloading ${names} from ${host}.`,
    "This can take a minute or two. If nothing changes, your network may be blocking the " +
    "download. In that case, give your teacher this address.", RESTART, READ],
  unfetched: ({names, host}) => [0, `Could not download ${names} from ${host}.`,
    "Check that you are online, restart Python, and run the cells again. If your network blocks " +
    "this address, tell your teacher.", RESTART, READ],
  running: () => [20, "This cell is taking a long time.",
    `Training can take minutes, but the cell could also be in an infinite loop. ${STOPPING}`, STOP],
  flooding: () => [0, "This cell has printed too much to show, and is still running.",
    `It could be in an infinite loop. ${STOPPING}`, STOP],
  crashed: ({cause}) => [0, "Python crashed, and is restarting.",
    (/stack|recursion/i.test(cause)
      ? "The cause was a stack overflow. Look for infinite recursion, such as a __mul__ that " +
        "returns other * self, or for a chain of thousands of nodes."
      : `The cause was “${cause}”.`) +
    " Your code is kept. Fix it, and then run the cells again from the top."],
  fileless: () => [0, "Python cannot use your files here.",
    "Your notebook is saved, but cells cannot read uploaded files or use input(), and files that " +
    "they save will be lost. To use files, open the site at an https:// address, in a window " +
    "that is not private."],
  unsaved: () => [0, "Your work could not be saved in this browser.",
    "The browser's storage may be full or switched off. Download a copy before you close this tab.",
    ["Download a copy", downloadUnsaved]],
  replaced: ({path, copy}) => [0, `Another version of “${path}” was replaced.`,
    `It is kept as “${copy}”, which you can find with File > Open.`,
    ["Open it", () => jupyterapp.commands.execute("docmanager:open", {path: copy})]],
};

function downloadUnsaved() {  // File > Download would try to save first
  const href = `data:application/json,${encodeURIComponent(notebook().model.toString())}`;
  const link = document.body.appendChild(element("a", {href, download: notebook().path}));
  link.click();
  link.remove();
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Each place shows one notice at a time. Call its function with no name to remove the notice.
const board = document.body.appendChild(element("div", {id: "notices", role: "alert"}));
function place() {
  const box = board.appendChild(element("div"));
  let timer;
  return function show(name, details) {
    clearTimeout(timer);
    box.replaceChildren();
    box.className = name ?? "";  // for page.css
    if (!name) return;
    const [seconds, first, rest, ...own] = NOTICES[name](details);
    const help = ["Help", () => open(`${ROOT}docs/website.html#when-something-goes-wrong`)];
    const buttons = [...own.filter(Boolean), help, ["Close", () => show()]];
    timer = setTimeout(() => box.append(
      element("p", {}, element("strong", {}, first), " ", rest),
      ...buttons.map(([label, onclick]) => element("button", {onclick}, label)),
    ), 1000 * seconds);
  };
}
const [ofPage, ofFiles, ofPython, ofCell, ofDownload, ofCrash] = Array.from({length: 6}, place);

// Python starts in a new worker each time. If the worker fails, JupyterLite only writes to its log.
window.Worker = class extends Worker {
  constructor(address, options) {
    super(address, options);
    if (!String(address).includes("pyodide-kernel")) return;
    ofPython("starting");
    let ready = false;
    const fail = () => ready || ofPython("failed");
    this.addEventListener("error", fail);
    this.addEventListener("message", async ({data: {state, details, name}, ports}) => {
      if (state === "failed" || name === "throw") fail();  // JupyterLite sends "throw"
      else if (state === "ready") {
        ready = true;
        ofPython();
        ofFiles(details.hasFiles ? null : "fileless");
      } else if (state === "saving") {
        ofCrash();
        if (notebook()?.model.dirty) await notebook().save().catch(() => {});
        ports[0].postMessage("saved");
      } else if (state === "crashed") {
        ofCrash(state, details);
        restart();
      } else if (state === "unfetched") {
        ofDownload(state, details);
      } else if (state) {
        if (state === "fetching") ofDownload();
        ofCell(state === "idle" ? null : state, details);
      }
    });
  }

  terminate() {
    super.terminate();
    ofPython();
    ofCell();
    ofDownload();
  }
};

ofPage("loading");
while (!window.jupyterapp) await new Promise(later => setTimeout(later, 50));
neverLoseAVersion(jupyterapp.serviceManager.contents);
await jupyterapp.restored;
const isDocument = !location.pathname.includes("/tree/");
while (isDocument && !notebook()?.isReady) await new Promise(later => setTimeout(later, 50));
ofPage();

if (isDocument) {
  keepInStep(notebook(), jupyterapp.serviceManager.contents);
  notebook().saveState.connect((_, state) => {
    if (state !== "started") ofPage(state === "failed" ? "unsaved" : null);
  });

  // A browser cannot interrupt Python, so we offer to restart it.
  jupyterapp.commands.commandExecuted.connect((commands, {id}) => {
    const isBusy = notebook().sessionContext.session?.kernel?.status === "busy";
    if (id === "notebook:interrupt-kernel" && isBusy) commands.execute("notebook:restart-kernel");
  });
}
