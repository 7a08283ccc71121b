"""Settings for pytest. You do not need to read this file to follow the numbered tests."""

collect_ignore_glob = ["*conftest.py"]  # searching them for doctests would make their names clash


def pytest_addoption(parser):
    parser.addoption("--seeds", type=int, default=3, help="how many seeds the lessons run on (3)")
