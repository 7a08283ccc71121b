"""Timing functions for the benchmarks. Competitors take turns, and we report the medians."""

import gc
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

# With one thread we measure CPU time, which excludes the time that other programs use the core.
clock = time.process_time if os.environ.get("OMP_NUM_THREADS") == "1" else time.perf_counter


def seconds_per_call(step: Callable[[], object], calls: int, warm_up: int = 2) -> float:
    """Return the mean time per call. Unlike a median, the mean includes garbage collection."""
    for _ in range(warm_up):
        step()
    start = clock()
    for _ in range(calls):
        step()
    return (clock() - start) / calls


def take_turns(
    rivals: Sequence[Callable[[], object]], rounds: int = 16
) -> tuple[float, float, float]:
    """Time two functions. Return the median seconds of each, and the median of second / first.

    To be fair to both, we collect garbage before each turn and alternate which one runs first.
    """
    calls = max(1, int(0.05 / seconds_per_call(rivals[0], 1, warm_up=1)))
    times = [[0.0, 0.0] for _ in range(rounds)]
    for turn, pair in enumerate(times):
        for i in (1, 0) if turn % 2 else (0, 1):
            gc.collect()
            pair[i] = seconds_per_call(rivals[i], calls, warm_up=0)
    firsts, seconds = map(statistics.median, zip(*times))
    return firsts, seconds, statistics.median(second / first for first, second in times)


def peak_megabytes() -> float:
    """Return the peak resident memory of this process, as reported by Linux."""
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1000


def on_threads(threads: int) -> dict[str, str]:
    """Return environment variables that limit numerical libraries to this many threads."""
    names = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"]
    return os.environ | dict.fromkeys(names, str(threads))


def in_process(script: str, *arguments: object, threads: int = 1) -> dict[str, float]:
    """Run `script` in a new process. Return the figures it prints as JSON, and the wall time."""
    start = time.perf_counter()
    output = subprocess.check_output(
        [sys.executable, script, *map(str, arguments)], env=on_threads(threads)
    )
    return {"wall": time.perf_counter() - start, **json.loads(output)}


def compete(
    script: str, engines: list[str], *arguments: object, rounds: int = 3, threads: int = 1
) -> dict[str, dict[str, float]]:
    """Run `script` several times per engine, and return each engine's median figures."""
    runs = [
        {engine: in_process(script, engine, *arguments, threads=threads) for engine in engines}
        for _ in range(rounds)
    ]
    return {
        engine: {key: statistics.median(run[engine][key] for run in runs) for key in figures}
        for engine, figures in runs[0].items()
    }
