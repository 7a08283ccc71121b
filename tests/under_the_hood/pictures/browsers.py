"""Headless Chromium and Firefox with a common interface, so that each test is written only once.

Playwright controls Chromium. It would need its own build of Firefox, so Mozilla's Marionette
controls Firefox instead. Both send real clicks and key presses, and both have DNS disabled.
"""

import shutil
import time

# This goes at the top of each page and iframe. It records errors and attempts to use the network.
WATCH = """<meta http-equiv="Content-Security-Policy" content="default-src data: 'unsafe-inline' 'unsafe-eval'">
<script>
  top.trouble ??= [];
  addEventListener("error", event => top.trouble.push(event.message));
  addEventListener("securitypolicyviolation", event => top.trouble.push(event.blockedURI));
</script>"""  # noqa: E501


def find(*names):
    """Return the path of the first of these programs that is installed."""
    program = next(filter(None, map(shutil.which, names)), None)
    assert program, f"Install {names[0]} to run this test."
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
        program = find("chromium")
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
        program = find("firefox-esr", "firefox")
        from marionette_driver.marionette import Marionette

        # Marionette already disables updates and telemetry. These settings block other connections.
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
