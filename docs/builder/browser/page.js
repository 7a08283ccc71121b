// The build adds this to each of JupyterLite's pages, after defining SITE, and then notices.js.
const ROOT = new URL("../../", location).href;
const LESSON = SITE.lessons[new URLSearchParams(location.search).get("path")];  // its page, if any
document.documentElement.classList.toggle("lesson", Boolean(LESSON));

// JupyterLite takes a relative link for one of its own files, and the build cannot know the site's
// address. So a notebook writes /~/ for the site's root, and this fills it in when the link is used.
for (const kind of ["pointerover", "click"]) {
  addEventListener(kind, event => {
    const link = event.target.closest?.('a[href^="/~/"]');
    if (link) link.href = link.getAttribute("href").replace("/~/", ROOT);
  }, {capture: true});
}

// A download leaves this browser, so it loses the note about that, and its links get their address.
addEventListener("click", ({target}) => {
  if (!target.matches?.('a[download][href^="data:"]')) return;
  const [note, short, full] = [SITE.note, "](/~/", `](${ROOT}`].map(encodeURIComponent);
  target.href = target.getAttribute("href").replace(note, "").replaceAll(short, full);
}, {capture: true});

// In JupyterLab 4.6 a menu's item responds only after the pointer has moved over it. A finger's
// tap does not move, so we say that it did.
addEventListener("pointerdown", ({target, clientX, clientY}) => {
  target.closest?.(".lm-Menu")?.dispatchEvent(new PointerEvent("pointermove", {clientX, clientY}));
}, {capture: true});

// On a host that isolates its pages, JupyterLite talks to Python in another way, which now and then
// loses a reply and leaves a cell waiting. So every host gets the usual way.
Object.defineProperty(window, "crossOriginIsolated", {value: false});
