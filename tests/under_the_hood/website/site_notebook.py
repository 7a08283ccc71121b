"""A notebook of the built website, used as a student would use it."""

import re

from website import expect

EXERCISE = "demos/exercises/01_chain_rule_by_hand.py"  # it is short, and needs no package
FILE = "exercises_01_chain_rule_by_hand.ipynb"  # the name of its notebook
CONNECTED = """() => {
    const python = window.jupyterapp?.shell.currentWidget?.context.sessionContext;
    return python?.isReady && python.session?.kernel?.connectionStatus === "connected";
}"""
WAIT_UNTIL_STORED = """async text => {
    const {path} = jupyterapp.shell.currentWidget.context;
    const asJson = {content: true, type: "notebook", format: "json"};
    for (let tries = 0; tries < 600; tries++) {
        const reading = jupyterapp.serviceManager.contents.get(path, asJson);
        const file = await reading.catch(() => "");  // half of an upload is not JSON
        if (JSON.stringify(file).includes(text)) return;
        await new Promise(later => setTimeout(later, 50));
    }
    throw new Error(`${path} does not contain ${text}`);
}"""
STORED = """async () => {
    const {contents} = jupyterapp.serviceManager;
    const found = {};
    for (const {path, type} of (await contents.get("", {content: true})).content) {
        if (!await (await contents.defaultDrive.storage).getItem(path)) continue;
        const format = type === "notebook" ? "json" : "text";
        const {content} = await contents.get(path, {content: true, format});
        const code = content.cells?.find(cell => cell.cell_type === "code")?.source;
        found[path] = [code ?? content].flat().join("");
    }
    return found;
}"""


def hurried(page):
    """In this visitor's tabs, notices that wait 8 to 20 seconds wait a twentieth of that time."""
    page.context.add_init_script("""{
        const wait = setTimeout;
        setTimeout = (f, ms, ...rest) => wait(f, ms >= 8e3 && ms <= 2e4 ? ms / 20 : ms, ...rest);
    }""")
    return page


class Notebook:
    """The notebook that opens from the page of a lesson or an exercise."""

    def __init__(self, reading, wait=True):
        with reading.expect_popup() as opened:
            reading.get_by_role("link", name="Run it in your browser").click()
        self.reading, self.page = reading, opened.value
        self.cells = self.page.locator(".jp-CodeCell")
        self.notices = self.page.locator("#notices")
        if wait:
            expect(self.cells).to_have_count(reading.locator(".cell_input").count())
            self.page.wait_for_function(CONNECTED)

    def choose(self, menu, item):
        self.page.get_by_role("menuitem", name=menu, exact=True).click()
        self.page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()

    def type(self, cell, code):
        self.cells.nth(cell).locator(".cm-content").fill(code)

    def start(self, code):
        """Run this code as the first cell, without waiting for it to finish."""
        self.page.wait_for_function(CONNECTED)
        self.type(0, code)
        self.page.keyboard.press("Control+Enter")

    def say(self, code):
        """Run this code as the first cell, and return its output."""
        prompt = self.cells.first.locator(".jp-InputPrompt")
        before = re.escape(prompt.text_content())
        self.start(code)
        expect(prompt).to_have_text(re.compile(rf"^(?!{before})\[\d+\]:"))
        return "".join(self.cells.first.locator(".jp-OutputArea-output").all_text_contents())

    def run_all(self):
        self.choose("Run", "Run All Cells")
        return self.printed()

    def printed(self):
        """Return all the printed text, after the last cell has run or a cell has failed."""
        expect(self.page.locator(".jp-OutputArea-output").first).to_be_attached()
        expect(self.cells.get_by_text("[*]:", exact=True)).to_have_count(0)
        return "".join(self.page.locator(".jp-OutputArea-output pre").all_text_contents())

    def run(self, code):
        """Replace the last cell with this code, and run all cells."""
        self.type(-1, code)
        return self.run_all()

    def notice(self, words):
        """Wait until the notice with these words is fully visible."""
        notice = self.notices.locator("> div", has_text=words)
        expect(notice).to_be_in_viewport(ratio=0.99)
        return notice

    def wait_until_stored(self, text):
        """Wait until the file in the browser's storage contains this text."""
        self.page.evaluate(WAIT_UNTIL_STORED, text)

    def stored(self):
        """The text of each file in the browser's storage, or of a notebook's first code cell."""
        return self.page.evaluate(STORED)

    def save(self, code=None):
        """Type this code in the first cell, and wait until the notebook is saved."""
        if code:
            self.type(0, code)
        self.page.evaluate("jupyterapp.commands.execute('docmanager:save')")

    def rename(self, name):
        self.choose("File", "Rename…")
        self.page.locator(".jp-Dialog-body input").fill(name)
        self.page.keyboard.press("Enter")

    def wait_until_named(self, name):
        expect(self.page.locator("#jp-title")).to_have_text(name)

    def send(self, event):
        """A headless tab gets no focus or blur event by itself."""
        self.page.evaluate("event => dispatchEvent(new Event(event))", event)

    def upload(self, *paths, overwrite=False):
        with self.page.expect_popup() as opened:
            self.choose("File", "Open…")
        upload(opened.value, *paths, overwrite=overwrite)
        return opened.value


def upload(files, *paths, overwrite=False):
    """Upload in the tab that lists the files."""
    expect(files.locator(".jp-DirListing-item").first).to_be_visible()
    with files.expect_file_chooser() as chooser:
        files.get_by_role("button", name="Upload").first.click()
    chooser.value.set_files(paths)
    if overwrite:
        files.get_by_role("button", name="Overwrite").click()
    for path in paths:
        expect(files.locator(".jp-DirListing-item", has_text=path.name)).to_have_count(1)
