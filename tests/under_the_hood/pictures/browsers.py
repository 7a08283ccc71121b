"""Headless Chromium and Firefox behind the same few methods, so that a test is written once.

Playwright drives Chromium. It needs a build of its own for Firefox, so Mozilla's Marionette drives
that. Clicks and keys are real ones in both, and neither can look up a host's name.
"""

import importlib.util
import os
import shutil
import time

import pytest

# Goes at the top of each page and frame: collects errors, and anything that the page would fetch.
WATCH = """<meta http-equiv="Content-Security-Policy" content="default-src data: 'unsafe-inline' 'unsafe-eval'">
<script>
  top.trouble ??= [];
  addEventListener("error", event => top.trouble.push(event.message));
  addEventListener("securitypolicyviolation", event => top.trouble.push(event.blockedURI));
</script>"""  # noqa: E501


def find(programs, driver):
    """The program's path. Without it or its driver a test skips, or fails if REQUIRE_BROWSER=1."""
    program = next(filter(None, map(shutil.which, programs)), None)
    if not (program and importlib.util.find_spec(driver)):
        give_up = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
        give_up(f"needs {programs[0]} and {driver}")
    return program


class Browser:
    """`run`, `click` and `press` act on the page, or on the frame that `enter` has chosen."""

    def text(self, selector):
        return self.run(f"document.querySelector({selector!r}).textContent")

    def texts(self, selector):
        return self.run(f"[...document.querySelectorAll({selector!r})].map(x => x.textContent)")

    def style(self, selector, name):
        return self.run(f"getComputedStyle(document.querySelector({selector!r})).{name}")

    def wait_until(self, condition):
        give_up = time.monotonic() + 30
        while not self.run(condition):
            assert time.monotonic() < give_up, condition
            time.sleep(0.05)


class Chromium(Browser):
    def __init__(self, folder):
        program = find(["chromium"], "playwright")
        from playwright.sync_api import sync_playwright

        self.driver = sync_playwright().start()
        self.page = self.driver.chromium.launch(
            executable_path=program,
            args=["--host-resolver-rules=MAP * ~NOTFOUND"],
            ignore_default_args=["--hide-scrollbars"],
        ).new_page()

    def open(self, url, width, height):
        self.page.set_viewport_size({"width": width, "height": height})
        self.page.goto(url)
        self.enter(None)

    def enter(self, k):
        self.frame = self.page.frames[0 if k is None else k + 1]

    def run(self, expression):
        return self.frame.evaluate(expression)

    def click(self, selector):
        self.frame.click(selector)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def screenshot(self):
        return self.page.screenshot()

    def close(self):
        self.page.context.browser.close()
        self.driver.stop()


class Firefox(Browser):
    def __init__(self, folder):
        program = find(["firefox-esr", "firefox"], "marionette_driver")
        from marionette_driver.marionette import Marionette

        # Marionette's own settings switch off updates, telemetry and the like. This stops the rest.
        offline = {"network.dns.disabled": True, "network.proxy.type": 0, "network.trr.mode": 5}
        self.driver = Marionette(
            bin=program,
            port=0,
            headless=True,
            prefs=offline,
            workspace=str(folder),
            gecko_log=str(folder),
        )
        self.driver.start_session()
        self.driver.set_window_rect(width=2000, height=1300)

    def open(self, url, width, height):
        size = (
            f"min-width:{width}px;max-width:{width}px;min-height:{height}px;max-height:{height}px"
        )
        with self.driver.using_context("chrome"):  # a window cannot be as narrow as a phone
            self.driver.execute_script(f"gBrowser.selectedBrowser.style.cssText = {size!r}")
        self.driver.navigate(url)
        self.enter(None)

    def enter(self, k):
        self.driver.switch_to_frame()
        self.driver.switch_to_frame(k)

    def run(self, expression):
        return self.driver.execute_script(f"return {expression}", sandbox=None)

    def click(self, selector):
        self.driver.find_element("css selector", selector).click()

    def press(self, *keys):
        from marionette_driver.keys import Keys

        names = {name.replace("_", ""): key for name, key in vars(Keys).items()}
        keyboard = self.driver.actions.sequence("key", "keyboard")
        keyboard.send_keys([names.get(key.upper(), key) for key in keys]).perform()

    def screenshot(self):
        self.enter(None)
        return self.driver.screenshot(format="binary", full=False)

    def close(self):
        self.driver.quit(clean=True, in_app=False)
        self.driver.cleanup()
