// Keeps a student's work safe when a file is open in one tab and is changed in another.

// `file` is JupyterLab's context for the open notebook or text file.
function protectTheWork(file) {
  // JupyterLab's `dirty` flag does not tell us whether the student has typed anything, because
  // starting Python or running a cell also sets it. So we compare the text of the cells.
  const {sharedModel} = file.model;
  const text = () => sharedModel.cells?.map(cell => cell.source).join("") ?? sharedModel.source;
  let storedText = text();
  file.fileChanged.connect(() => storedText = text());  // after each save or load

  // Whether the stored file was replaced, for example by an upload, while this tab has no edits.
  async function isOutOfDate() {
    const stored = await jupyterapp.serviceManager.contents.get(file.path).catch(() => null);
    const isReplaced = stored && stored.last_modified !== file.contentsModel.last_modified;
    return isReplaced && text() === storedText;
  }

  // A tab that is out of date loads the stored file, and never overwrites it. These steps run one
  // at a time, because a second save would mistake the first for a change made in another tab.
  let queue = Promise.resolve();
  function loadOr(otherwise) {
    const step = async () => await isOutOfDate() ? file.revert() : otherwise();
    return queue = queue.then(step, step);
  }
  const save = file.save.bind(file);
  file.save = () => loadOr(save);
  addEventListener("focus", () => loadOr(() => {}));

  // After a file is renamed, reloading the page must open it under its new name.
  file.pathChanged.connect((_, path) => {
    history.replaceState(null, "", `?path=${encodeURIComponent(path)}`);
  });
}

// Jupyter Notebook would change the address to one that only a Jupyter server can answer.
history.pushState = () => {};
