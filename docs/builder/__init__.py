"""The modules behind `docs/build.py`. `docs/changing-the-course.md` says what each one does."""
