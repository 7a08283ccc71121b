"""The parts of `docs/build.py`. The manual's page on them is `docs/website.md`."""
