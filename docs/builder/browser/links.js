// JupyterLite takes a relative link for one of its own files, and the build cannot know the site's
// address. So a notebook writes /~/ for the site's root, and this fills it in when the link is used.
for (const kind of ["pointerover", "click"]) {
  addEventListener(kind, event => {
    const link = event.target.closest?.('a[href^="/~/"]');
    if (link) link.href = link.getAttribute("href").replace("/~/", "../../");
  }, {capture: true});
}
