"""Runs a lesson for its page, and saves each image as a file that can be opened separately."""

import html
import os
import re
from base64 import b64decode
from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from traitlets.config import Config

from .course import ROOT
from .steps import BuildError

PICTURE = '<div class="picture"><a href="{}" target="_blank" title="Open at full size">{}</a></div>'
FRAME = '{}<p class="alone"><a href="{}" target="_blank">Open in a separate tab</a></p>'


def run(book: NotebookNode, name: str) -> None:
    """Fill in a lesson's output. It imports the library from this clone, not an installed copy."""
    settings = {key: value for key, value in os.environ.items() if key != "MPLBACKEND"}
    private = Config(KernelManager={"transport_encryption": "auto"})  # avoids a warning
    first = [f"--IPKernelApp.exec_files={Path(__file__).with_name('plots_in_words.py')}"]
    client = NotebookClient(book, kernel_name="python3", config=private, extra_arguments=first)
    try:
        client.execute(cwd=str(ROOT / "demos"), env=settings | {"PYTHONPATH": str(ROOT)})
    except CellExecutionError as error:
        raise BuildError(f"{name} failed. {error}") from error
    for cell in book.cells:
        if cell.cell_type == "code":
            cell.outputs = joined(cell.outputs)


def joined(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Join the pieces in which a kernel sends printed text. MyST-NB would add line breaks."""
    whole: list[NotebookNode] = []
    for output in outputs:
        if whole and output.get("name") == whole[-1].get("name") == "stdout":
            whole[-1].text += output.text
        else:
            whole.append(output)
    return whole


def save_pictures(book: NotebookNode, page: Path) -> None:
    """Save each image beside the page, with the page's name and a number, and link to it."""
    page.parent.mkdir(parents=True, exist_ok=True)
    shown = [out.data for cell in book.cells for out in cell.get("outputs", []) if "data" in out]
    for k, data in enumerate(shown, start=1):
        file, tag = f"{page.name}-{k}", data.get("text/html", "")
        if "image/png" in data:
            file, content = f"{file}.png", b64decode(data.pop("image/png"))
            image = f'<img class="plot" src="{file}" alt="{html.escape(data["text/plain"])}">'
            data["text/html"] = PICTURE.format(file, image)
        elif "image/svg+xml" in data and (graph := re.search("<img .*?>", tag)):
            file, content = f"{file}.svg", data["image/svg+xml"].encode()
            data["text/html"] = PICTURE.format(file, graph[0])
        elif inside := re.search('srcdoc="(.*?)"', tag, re.DOTALL):
            file, content = f"{file}.html", html.unescape(inside[1]).encode()
            data["text/html"] = FRAME.format(tag.replace(inside[0], f'src="{file}"'), file)
        else:
            continue
        page.with_name(file).write_bytes(content)
