"""Runs a script or a notebook that was handed in, and collects what it defines."""

import ast
import asyncio
import json
import re
import sys
from pathlib import Path
from types import ModuleType
from unittest.mock import AsyncMock, MagicMock

from checks.cases import Mistake, Names

# What only sets a notebook up does nothing here: the marker's own Python has the library already.
INSTALLERS = {"piplite": AsyncMock(), "micropip": AsyncMock()}
COLAB = {"google": MagicMock(), "google.colab": MagicMock()}
COMMAND = re.compile(r"(?m)^([ \t]*)(?:(?:%%?[a-z]|!(?!=))(?:.*\\\n)*.*|[\w.]+\?+$)")  # %pip, !ls
NOT_PYTHON = re.compile(r"\s*%%(?!time|capture)")  # a cell such as %%bash or %%html


def load(file: Path) -> tuple[Names, str]:
    """The names that the file defines, and its text."""
    text = file.read_text("utf-8-sig", errors="replace")
    sys.modules["submission"] = ModuleType("submission")
    names = vars(sys.modules["submission"])
    sys.path.append(str(file.parent))  # so that it can import the files beside it
    if not text.lstrip().startswith("{"):  # a notebook is JSON, whatever its name
        names["__file__"] = str(file)
        exec(compile(text, file, "exec"), names)
        return names, text

    try:
        cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(text)["cells"]]
    except (ValueError, KeyError) as error:
        raise Mistake(f"This is a damaged notebook, or none. Save it anew. ({error})") from None
    sys.modules.update(INSTALLERS | COLAB)
    names.update(display=print, get_ipython=MagicMock())
    for number, (kind, source) in enumerate(cells, start=1):
        if kind == "code" and not NOT_PYTHON.match(source):
            source = COMMAND.sub(r"\1pass", source.replace("%time ", ""))
            code = compile(source, f"cell {number}", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
            if waiting := eval(code, names):  # only a cell with `await` gives anything
                asyncio.run(waiting)
    return names, "\n".join(source for _, source in cells)
