"""Fixtures for test_lesson_NN.py, which tests the claims and the "Try it" answers of lesson NN.

Each lesson runs once on each seed: in this process on seed 0, as a script on seed 1, and as a
notebook on seed 2. With `-m "" --seeds 10`, these three ways take turns on ten seeds.

A test that takes the argument `seed` runs on every seed, or on every third seed if it is slow.
"""

from concurrent.futures import ThreadPoolExecutor

import pytest
from lessons import run_notebook, run_once, run_script

WAYS = [(None, []), (run_script, pytest.mark.slow), (run_notebook, pytest.mark.notebooks)]


def pytest_generate_tests(metafunc):
    seeds = range(metafunc.config.getoption("seeds"))
    if "printed" in metafunc.fixturenames:
        runs = [pytest.param(seed, marks=WAYS[seed % 3][1]) for seed in seeds]
        metafunc.parametrize("printed", runs, indirect=True)
    given = [mark.args[0] for mark in metafunc.definition.iter_markers("parametrize")]
    if "seed" in metafunc.fixturenames and "seed" not in given:
        step = 3 if metafunc.definition.get_closest_marker("slow") else 1
        others = [pytest.param(seed, marks=pytest.mark.slow) for seed in seeds[step::step]]
        metafunc.parametrize("seed", [0, *others])


def number_of(test):
    return test.path.stem.removeprefix("test_lesson_")


@pytest.fixture
def lesson(request):
    """The lesson's variables after the shared run on seed 0."""
    return run_once(number_of(request.node), 0)


@pytest.fixture
def printed(request, started):
    """What the lesson prints. A test that takes this fixture runs on every seed."""
    run = number_of(request.node), request.param
    return started[run].result() if run in started else run_once(*run).printed


@pytest.fixture(scope="session")
def started(request, tmp_path_factory):
    """Runs the scripts and notebooks that the selected tests need, in the background."""
    pool, runs = ThreadPoolExecutor(2), {}
    for test in request.session.items:
        if test.path.match("test_lesson_*.py") and "printed" in test.fixturenames:
            number, seed = number_of(test), test.callspec.params["printed"]
            way, _ = WAYS[seed % 3]
            if way and (number, seed) not in runs:
                runs[number, seed] = pool.submit(way, number, tmp_path_factory.mktemp("run"), seed)
    yield runs
    pool.shutdown(cancel_futures=True)
