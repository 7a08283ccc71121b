"""Extra steps that JupyterLite's kernel takes around each cell. start.js calls `install`."""

import sys
from contextlib import suppress
from importlib import invalidate_caches
from typing import Any

from . import imports
from .output import Limit

FETCHED = "This cell needed {}, which has now been downloaded. Run the cell again."
NOT_FETCHED = "This cell needs {}, which could not be downloaded."


def install(kernel: Any, page: Any) -> None:
    """`page.tell` reports a state to notices.js, and `page.fetch` downloads Pyodide packages."""
    shell, run = kernel.interpreter, kernel.run
    limit = Limit(shell, on_reaching=lambda: page.tell("flooding"))

    async def run_with_care(code: str) -> dict[str, Any]:
        await page.save()
        invalidate_caches()  # so that Python finds a file that was just uploaded
        packages = imports.Packages(set(page.modules), page.fetch)
        with limit:
            with suppress(Exception):  # the kernel will report any error in the cell
                await packages.fetch_for(shell.transform_cell(code))  # without IPython's % and !
            page.tell("running")
            result: dict[str, Any] = await run(code)
        error = getattr(sys, "last_value", None) if result["status"] == "error" else None
        if name := packages.lacking(error):  # an import that we did not see, as in import_module
            fetched = not packages.failed and await packages.fetch({name})
            result["traceback"] = [(FETCHED if fetched else NOT_FETCHED).format(name)]
        page.tell("idle")
        return result

    kernel.run = run_with_care
