// Says what is the matter whenever a cell would otherwise wait in silence. JupyterLab's own
// notifications will not do: they hold only 140 characters, and need JupyterLab to have loaded.

const notebook = () => window.jupyterapp?.shell.currentWidget?.context;
const restart = () => notebook().sessionContext.restartKernel();
const RELOAD = ["Reload", () => location.reload()];
const RESTART = ["Restart Python", restart];
const READ = LESSON && ["Read this lesson with its output", () => open(ROOT + LESSON)];
const STOP = ["Stop it", restart];
const STOPPING = "Stopping keeps your code, but you must then run the cells above it again.";

// Each gives the seconds to wait before it shows, its first sentence, the rest, and its buttons.
const NOTICES = {
  loading: () => [15, "This page has not finished loading.",
    "If nothing changes, check that you are online and that your browser lets this site keep " +
    "data, and reload.", RELOAD, READ],
  starting: () => [15, "Python has not started yet.",
    "The first visit downloads about 20 MB, and cells wait for that. If nothing changes in a " +
    "minute or two, check that you are online, and reload.", RELOAD, READ],
  failed: () => [0, "Python could not be downloaded or started, so no cell can run.",
    "Check that you are online, and reload. If it happens again, try another browser, or tell " +
    "your teacher.", RELOAD, READ],
  fetching: ({names, host}) => [8, `Still waiting for ${names} from ${host}.`,
    "That can take a minute or two. If nothing changes, your network may be holding it back: " +
    "tell your teacher that address.", RESTART, READ],
  unfetched: ({names, host}) => [0, `Could not fetch ${names} from ${host}.`,
    "Check that you are online, restart Python, and run the cells again. If your network blocks " +
    "that address, tell your teacher.", RESTART, READ],
  running: () => [20, "This cell is taking a while.",
    `Training can take minutes, but an endless loop never ends. ${STOPPING}`, STOP],
  flooding: () => [0, "This cell has printed too much to show, and is still running.",
    `Is it an endless loop? ${STOPPING}`, STOP],
  crashed: ({cause}) => [0, "Python crashed, and is starting afresh.",
    (/stack|recursion/i.test(cause)
      ? "Its stack overflowed. Look for a function or operator that calls itself without end, " +
        "such as a __mul__ that returns other * self, or for a chain of thousands of nodes."
      : `The cause was “${cause}”.`) +
    " Your code is kept. Mend it, and run the cells from the top."],
  fileless: () => [0, "Python cannot use your files here.",
    "Your notebook is kept, but cells cannot read uploads or input(), and a file that a cell " +
    "saves is soon lost. That needs an https:// address, and a window that is not private."],
  unsaved: () => [0, "Your work could not be saved in this browser.",
    "Its storage may be full or switched off. Take a copy before you close this tab.",
    ["Download a copy", downloadUnsaved]],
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

// A place shows one notice at a time. Call it with no name to empty it.
const board = document.body.appendChild(element("div", {id: "notices", role: "alert"}));
function place() {
  const box = board.appendChild(element("div"));
  let timer;
  return function show(name, details) {
    clearTimeout(timer);
    box.replaceChildren();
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
const [ofPage, ofFiles, ofPython, ofCell, ofTrouble] = Array.from({length: 5}, place);

// Each start of Python is a new worker. JupyterLite tells only its log when that goes wrong.
window.Worker = class extends Worker {
  constructor(address, options) {
    super(address, options);
    if (!String(address).includes("pyodide-kernel")) return;
    ofPython("starting");
    let ready = false;
    const fail = () => ready || ofPython("failed");
    this.addEventListener("error", fail);
    this.addEventListener("message", async ({data: {state, details, name}, ports}) => {
      if (state === "failed" || name === "throw") fail();  // the second is JupyterLite's own
      else if (state === "ready") {
        ready = true;
        ofPython();
        ofFiles(details.hasFiles ? null : "fileless");
      } else if (state === "saving") {
        ofTrouble();
        if (notebook()?.model.dirty) await notebook().save().catch(() => {});
        ports[0].postMessage("saved");
      } else if (state === "crashed" || state === "unfetched") {
        ofTrouble(state, details);
        if (state === "crashed") restart();
      } else if (state) ofCell(state === "idle" ? null : state, details);
    });
  }

  terminate() {
    super.terminate();
    ofPython();
    ofCell();
  }
};

ofPage("loading");
while (!window.jupyterapp) await new Promise(later => setTimeout(later, 50));
await jupyterapp.restored;
const isDocument = !location.pathname.includes("/tree/");
while (isDocument && !notebook()?.isReady) await new Promise(later => setTimeout(later, 50));
ofPage();

if (isDocument) {
  // One save at a time, or the second would take the first for a change made in another tab.
  const save = notebook().save.bind(notebook());
  let saving = Promise.resolve();
  notebook().save = () => saving = saving.then(save, save);
  notebook().saveState.connect((_, state) => {
    if (state !== "started") ofPage(state === "failed" ? "unsaved" : null);
  });

  // Show what was uploaded, or changed in another tab, meanwhile.
  addEventListener("focus", async () => {
    const stored = await jupyterapp.serviceManager.contents.get(notebook().path).catch(() => null);
    const isNewer = stored?.last_modified > notebook().contentsModel.last_modified;
    if (isNewer && !notebook().model.dirty) notebook().revert();
  });

  // A browser cannot interrupt Python, so offer to restart it.
  jupyterapp.commands.commandExecuted.connect((commands, {id}) => {
    const isBusy = notebook().sessionContext.session?.kernel?.status === "busy";
    if (id === "notebook:interrupt-kernel" && isBusy) commands.execute("notebook:restart-kernel");
  });
}
