// Keeps a student's work safe, with one rule: no save, upload or rename destroys a version that
// this tab has not seen. That version is kept under another name, and a notice says where.

let seen = null;  // the text of this tab's document, when it was last loaded or saved

// JupyterLite decodes a file's name as if it were a URL, in which % starts a code such as %20.
const PERCENT = "A file's name cannot contain % here. Give the file another name.";

// We use JupyterLite's storage directly, because its `get` fails when the student is offline.
const storage = () => jupyterapp.serviceManager.contents.defaultDrive.storage;
const read = async path => (await storage()).getItem(path);
const write = async file => (await storage()).setItem(file.path, file);

// `contents` is the object through which JupyterLab and Python change the files.
function neverLoseAVersion(contents) {
  const {save, rename, newUntitled} = contents;
  // Only Python's paths start with a slash. A cell overwrites files as it does on any computer.
  const isPythons = path => path.startsWith("/");

  contents.save = async (path, file) => {
    const isLaterChunk = file.chunk && file.chunk !== 1;  // a large upload arrives in chunks
    if (isPythons(path) || isLaterChunk) return save.call(contents, path, file);
    if (/%(?![\da-f]{2})/i.test(path)) throw new Error(PERCENT);
    await keepACopy(await read(decodeURIComponent(path)), file);
    return save.call(contents, path, file);
  };

  contents.rename = async (from, to) => {
    if (isPythons(from)) return rename.call(contents, from, to);
    if (to.includes("%")) throw new Error(PERCENT);
    if (from.endsWith(".ipynb") && !to.endsWith(".ipynb")) to += ".ipynb";
    if (to === from) return contents.get(from);  // JupyterLite would delete the file
    const old = await read(to);
    if (old?.type === "directory") throw new Error(`${to} is a folder. Choose another name.`);
    await keepACopy(old, await contents.get(from, {content: true}));
    return rename.call(contents, from, to);
  };

  // JupyterLite names a new file Untitled.ipynb even if an upload already has that name.
  contents.newUntitled = async options => {
    const before = await contents.get(options?.path ?? "", {content: true});
    const made = await newUntitled.call(contents, options);
    await keepACopy(before.content.find(file => file.path === made.path), made);
    return made;
  };
}

async function keepACopy(old, replacement) {
  if (!old?.content || ["", seen, textOf(replacement)].includes(textOf(old))) return;
  const blank = fetch(`${ROOT}run/files/${encodeURIComponent(old.path)}`);  // as the site has it
  if (await blank.then(answer => answer.text()).then(essence, () => null) === textOf(old)) return;
  let path, n = 0;
  do path = old.path.replace(/(\.\w+)?$/, ` (replaced ${++n})$1`);
  while (await read(path));
  await write({...old, path, name: path.split("/").pop()});
  place()("replaced", {path: old.path, copy: path});
}

function textOf({format, content}) {
  if (format !== "base64") return essence(format === "json" ? JSON.stringify(content) : content);
  try {
    const bytes = Uint8Array.from(atob(content), character => character.charCodeAt(0));
    return essence(new TextDecoder("utf-8", {fatal: true}).decode(bytes));
  } catch {
    return content;  // it is not text
  }
}

// Two versions of a notebook are the same if their cells have the same text. Outputs do not count,
// because running a cell changes them, and merely starting Python changes the metadata.
function essence(text) {
  try {
    const {cells, nbformat} = JSON.parse(text);
    if (nbformat) return cells.map(cell => [cell.source].flat().join("")).join("\0");
  } catch {}  // it is not a notebook
  return text.replaceAll("\r\n", "\n");
}

// `file` is JupyterLab's context for the notebook or text file that is open in this tab.
function keepInStep(file, contents) {
  const [save, revert] = [file.save.bind(file), file.revert.bind(file)];
  const shown = () => essence(file.model.toString());
  seen = shown();
  file.lastModifiedCheckMargin = Infinity;  // no "File Changed" question: both versions are kept
  file.revert = async () => {
    await revert();
    seen = shown();
  };
  async function saveWhatIsShown() {
    const text = shown();  // the student may type more during the save
    await save();
    seen = text;
  }

  // A tab without edits loads a version that was uploaded, or saved in another tab. These steps run
  // one at a time, because a second save would mistake the first for a change made in another tab.
  let queue = Promise.resolve();
  function loadOr(otherwise) {
    async function step() {
      const stored = await contents.get(file.path).catch(() => null);
      const isReplaced = stored && stored.last_modified !== file.contentsModel.last_modified;
      if (!isReplaced || shown() !== seen) return otherwise?.();
      await file.revert();
      file.model.sharedModel.clearUndoHistory();  // or Undo would bring the old version back
    }
    return queue = queue.then(step, step);
  }
  file.save = () => loadOr(saveWhatIsShown);

  // The student reaches the next tab before this one has finished saving, so we tell the others.
  const tabs = new BroadcastChannel(ROOT);
  const leave = () => file.model.dirty && file.save().then(() => tabs.postMessage("saved"));
  addEventListener("blur", leave);
  document.addEventListener("visibilitychange", leave);  // a phone may send no blur
  addEventListener("focus", () => loadOr());
  tabs.onmessage = () => loadOr();

  // JupyterLab's own Save As deletes any file of that name, and closes this tab's document.
  file.saveAs = async () => {
    const name = prompt("Save under this name:", file.contentsModel.name);
    if (!name) return;
    await file.save();
    const original = await read(file.path);
    await file.rename(name).then(() => write(original)).catch(error => alert(error.message));
  };

  // After a file is renamed, reloading the page must open it under its new name.
  file.pathChanged.connect((_, path) => {
    history.replaceState(null, "", `?path=${encodeURIComponent(path)}`);
    const title = document.querySelector("#jp-title h1");
    title.textContent = file.contentsModel.name.replace(/\.ipynb$/, "");
  });
}

// Jupyter Notebook would change the address to one that only a Jupyter server can answer.
history.pushState = () => {};
