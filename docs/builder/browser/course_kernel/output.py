"""A limit on a cell's output. Without one, an endless loop that prints would freeze the tab."""

import sys
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

ALLOWED = 200_000  # characters for each cell
LEAST, PICTURE = 100, 2_000  # what a piece of text counts for, at least, and what a picture does
LONGEST = 50_000  # of one piece of text
LEFT_OUT = "\n[Too much output. Some is left out here, and the last follows when the cell ends.]\n"


class Limit:
    """Past the limit the cell goes on. Its last output, such as a verdict, is shown at its end."""

    def __init__(self, shell: Any, on_reaching: Callable[[], None]) -> None:
        self.left, self.on_reaching, self.say = ALLOWED, on_reaching, sys.stderr.write
        self.last: deque[Callable[[], object]] = deque(maxlen=40)
        for stream in (sys.stdout, sys.stderr):
            stream.write = partial(self.write, stream.write)  # type: ignore[method-assign]
        pictures, result = shell.display_pub, shell.displayhook
        pictures.publish = partial(self.send, PICTURE, pictures.publish)
        pictures.clear_output = partial(self.send, LEAST, pictures.clear_output)
        show = result.write_format_data
        result.write_format_data = lambda data, about=None: show(
            data | {"text/plain": shortened(data.get("text/plain", ""), LONGEST)}, about
        )

    def write(self, write: Callable[[str], object], text: str) -> None:
        text = shortened(text, LONGEST if self.left > 0 else PICTURE)
        self.send(max(len(text), LEAST), write, text)

    def send(self, cost: int, send: Callable[..., object], /, *args: Any, **options: Any) -> None:
        if self.left > 0:
            self.left -= cost
            send(*args, **options)
            return
        if not self.last:
            self.say(LEFT_OUT)
            self.on_reaching()
        self.last.append(partial(send, *args, **options))

    def __enter__(self) -> None:
        self.left = ALLOWED
        self.last.clear()

    def __exit__(self, *_: object) -> None:
        for send in self.last:
            send()


def shortened(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    return f"{text[: most // 2]} [{len(text) - most:,} characters left out] {text[-most // 2 :]}"
