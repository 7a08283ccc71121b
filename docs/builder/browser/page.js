// The build adds one script to each of JupyterLite's pages. It defines SITE, and continues with
// this file, printing.js, saving.js and notices.js.
const ROOT = new URL("../../", location).href;
const LESSON = SITE.lessons[new URLSearchParams(location.search).get("path")];  // its page, if any
document.documentElement.classList.toggle("lesson", Boolean(LESSON));

// JupyterLite treats a relative link as a link to one of its own files, and the build cannot know
// the site's address. So notebooks write /~/ for the site's root, and we fill in the address here.
for (const kind of ["pointerover", "click"]) {
  addEventListener(kind, event => {
    const link = event.target.closest?.('a[href^="/~/"]');
    if (link) link.href = link.getAttribute("href").replace("/~/", ROOT);
  }, {capture: true});
}

// A downloaded notebook is used elsewhere, so we remove its note about working in the browser, and
// give its links the site's full address.
addEventListener("click", ({target}) => {
  if (!target.matches?.('a[download][href^="data:"]')) return;
  const [note, short, full] = [SITE.note, "](/~/", `](${ROOT}`].map(encodeURIComponent);
  target.href = target.getAttribute("href").replace(note, "").replaceAll(short, full);
}, {capture: true});

// In JupyterLab 4.6, a menu item responds only after the pointer has moved over it. A tap on a
// touch screen involves no movement, so we simulate one.
addEventListener("pointerdown", ({target, clientX, clientY}) => {
  target.closest?.(".lm-Menu")?.dispatchEvent(new PointerEvent("pointermove", {clientX, clientY}));
}, {capture: true});

// On a host with cross-origin isolation, JupyterLite uses another way to talk to Python, which
// sometimes loses a reply and leaves a cell waiting. So we hide the isolation from JupyterLite.
Object.defineProperty(window, "crossOriginIsolated", {value: false});
