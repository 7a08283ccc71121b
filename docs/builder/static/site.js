addEventListener("DOMContentLoaded", () => {
  // Scroll the sidebar to this page's entry.
  const sidebar = document.querySelector(".sidebar-scroll");
  const here = sidebar.querySelector(".current-page > a");
  if (here) sidebar.scrollTop = here.getBoundingClientRect().top - 0.6 * innerHeight;

  // Printed sentences may wrap. A printed table, which we recognize by its spaces, may not.
  for (const output of document.querySelectorAll(".stream pre"))
    if (!/\S {2,}\S/.test(output.textContent)) output.style.whiteSpace = "pre-wrap";

  // A phone shows no scroll bars, so anything that is too wide gets a hint. See site.css.
  const watcher = new ResizeObserver(changes => requestAnimationFrame(() => {
    for (const {target} of changes)
      target.classList.toggle("scrolls", target.scrollWidth > target.clientWidth + 1);
  }));
  for (const box of document.querySelectorAll("article :is(pre, .picture, .table-wrapper, .formula)"))
    watcher.observe(box);
});
