"""A notebook of the built website, driven as a student would."""

import re

from website import expect

EXERCISE = "demos/exercises/01_chain_rule_by_hand.py"  # it is short, and needs no package
CONNECTED = """() => {
    const python = window.jupyterapp?.shell.currentWidget?.context.sessionContext;
    return python?.isReady && python.session?.kernel?.connectionStatus === "connected";
}"""


class Notebook:
    """What a lesson's or an exercise's link opens."""

    def __init__(self, reading, wait=True):
        with reading.expect_popup() as opened:
            reading.get_by_role("link", name="Run it in your browser").click()
        self.page = opened.value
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
        """Run this as the first cell, and do not wait."""
        self.page.wait_for_function(CONNECTED)
        self.type(0, code)
        self.page.keyboard.press("Control+Enter")

    def say(self, code):
        """What this shows, as the first cell."""
        prompt = self.cells.first.locator(".jp-InputPrompt")
        before = re.escape(prompt.text_content())
        self.start(code)
        expect(prompt).to_have_text(re.compile(rf"^(?!{before})\[\d+\]:"))
        return "".join(self.cells.first.locator(".jp-OutputArea-output").all_text_contents())

    def run_all(self):
        """All that it prints, once the last cell has run or one has failed."""
        self.choose("Run", "Run All Cells")
        expect(self.page.locator(".jp-OutputArea-output").first).to_be_attached()
        expect(self.cells.get_by_text("[*]:", exact=True)).to_have_count(0)
        return "".join(self.page.locator(".jp-OutputArea-output pre").all_text_contents())

    def run(self, code):
        """In place of the last cell."""
        self.type(-1, code)
        return self.run_all()

    def notice(self, words):
        """Waits until it is wholly in view."""
        notice = self.notices.locator("> div", has_text=words)
        expect(notice).to_be_in_viewport(ratio=0.99)
        return notice

    def upload(self, *paths, overwrite=False):
        with self.page.expect_popup() as opened:
            self.choose("File", "Open…")
        files = opened.value
        expect(files.locator(".jp-DirListing-item").first).to_be_visible()
        with files.expect_file_chooser() as chooser:
            files.get_by_role("button", name="Upload").first.click()
        chooser.value.set_files(paths)
        if overwrite:
            files.get_by_role("button", name="Overwrite").click()
        for path in paths:
            expect(files.locator(".jp-DirListing-item", has_text=path.name)).to_have_count(1)
        return files
