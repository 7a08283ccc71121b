"""Limits a cell's output, because an infinite loop that prints would otherwise freeze the tab."""

import sys
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

# Output has a cost, which is measured in characters. Each call of `write` costs at least WRITE, and
# each line at least LINE. (`print` calls `write` twice for each of its arguments.)
ALLOWED = 300_000  # for each cell
WRITE, LINE, PICTURE = 10, 100, 3_000
SWITCH = 500  # changing between stdout and stderr starts a new output, which is slow to show
LONGEST = 50_000  # the most characters that one call of `write` may show
LEFT_OUT = "\n[Too much output. The last few lines will appear when the cell finishes.]\n"


class Limit:
    """After the limit, the cell keeps running, and its last output is shown when it finishes."""

    def __init__(self, shell: Any, on_reaching: Callable[[], None]) -> None:
        self.left, self.on_reaching, self.say = ALLOWED, on_reaching, sys.stderr.write
        self.last: deque[Callable[[], object]] = deque(maxlen=40)
        self.previous: Callable[[str], object] = sys.stdout.write
        for stream in (sys.stdout, sys.stderr):
            stream.write = partial(self.write, stream.write)  # type: ignore[method-assign]
        pictures, result = shell.display_pub, shell.displayhook
        pictures.publish = partial(self.send, PICTURE, pictures.publish)
        pictures.clear_output = partial(self.send, LINE, pictures.clear_output)
        show = result.write_format_data
        result.write_format_data = lambda data, about=None: show(
            data | {"text/plain": shortened(data.get("text/plain", ""), LONGEST)}, about
        )

    def write(self, write: Callable[[str], object], text: str) -> None:
        text = shortened(text, LONGEST if self.left > 0 else PICTURE)
        least = WRITE if write == self.previous else SWITCH
        self.previous = write
        self.send(max(len(text), least, LINE * text.count("\n")), write, text)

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
