"""The page of licence texts for all that the site redistributes. docs/notices.md links to it."""

import json
import re
import zipfile
from collections.abc import Iterator
from html import escape
from importlib.metadata import Distribution, PathDistribution, distribution
from pathlib import Path

KEPT_HERE = Path(__file__).parent / "licences"  # for programs that come without a licence file
INSTALLED = [
    "sphinx", "snowballstemmer", "furo", "sphinx-basic-ng", "myst-nb", "pygments",
    "accessible-pygments", "sphinx-copybutton", "jupyterlite-core", "jupyterlite-pyodide-kernel",
]  # fmt: skip
FONT = "_static/stix/LICENSE"
LICENCE = re.compile(r"(?i)(licen[cs]e|copying|notice)(?!.*\.py)")
NO_TEXT = "This package has no licence file. Its licence's text appears elsewhere on this page."
HEAD = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Licences</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>body { font-family: system-ui; margin: 1rem } pre { white-space: pre-wrap }</style>
<h1>Licences</h1><p><a href="../docs/notices.html">What each part is, and where its source is</a>"""


def page(site: Path) -> str:
    texts = sorted(KEPT_HERE.glob("*.txt"))
    sections = {
        "Programs": [(file.stem, file.read_text("utf-8")) for file in texts],
        "The font for formulas": [("STIX Two Math", (site / FONT).read_text("utf-8"))],
        "Tools that built the site": map(of_installed, INSTALLED),
        "Python packages": map(of_wheel, sorted(site.rglob("*.whl"))),
        "JavaScript packages in JupyterLite": sorted(set(of_javascript(site))),
    }
    html = [HEAD]
    for heading, entries in sections.items():
        html.append(f"<h2>{heading}</h2>")
        for name, text in entries:
            anchor = escape(name.lower().replace(" ", "-"))
            html.append(f"<details><summary>{escape(name)}</summary>")
            html.append(f'<pre id="{anchor}">{escape(text)}</pre></details>')
    return "\n".join(html)


def of_installed(name: str) -> tuple[str, str]:
    package = distribution(name)
    files = [file for file in package.files or [] if LICENCE.match(file.name)]
    return of_python(package, [file.read_binary() for file in files])


def of_wheel(wheel: Path) -> tuple[str, str]:
    with zipfile.ZipFile(wheel) as archive:
        (about,) = (part for part in zipfile.Path(archive).iterdir() if ".dist-info" in part.name)
        files = [name for name in archive.namelist() if LICENCE.match(name.rpartition("/")[2])]
        return of_python(PathDistribution(about), [archive.read(name) for name in files])


def of_python(package: Distribution, files: list[bytes]) -> tuple[str, str]:
    about = package.metadata
    addresses = about.get_all("Project-URL", []) + about.get_all("Home-page", [])
    texts = [file.decode(errors="replace") for file in files] or about.get_all("License", [NO_TEXT])
    return f"{package.name} {package.version}", "\n\n".join(["\n".join(addresses), *texts])


def of_javascript(site: Path) -> Iterator[tuple[str, str]]:
    for file in site.rglob("third-party-licenses.json"):
        for package in json.loads(file.read_bytes())["packages"]:
            name = f"{package['name']}@{package['versionInfo']}"
            text = f"Source: npm view {name} repository\n\n{package['extractedText'] or NO_TEXT}"
            yield f"{name} ({package['licenseId']})", text
