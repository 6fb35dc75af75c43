"""`cdpc serve`, and its page in headless Chromium. The benchmark uses these too."""

import re
import shutil
import signal
import subprocess
import sys

from selenium import webdriver
from selenium.common.exceptions import (
    NoSuchElementException,
    StaleElementReferenceException,
    TimeoutException,
)
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

SERVE = [sys.executable, "-m", "cdpc", "serve", "--port"]
PATIENCE = 180
HAS_BROWSER = bool(shutil.which("chromium") and shutil.which("chromedriver"))


def new_browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in "headless", "no-sandbox", "disable-dev-shm-usage", "disable-gpu":
        options.add_argument(f"--{flag}")
    no_network = "MAP localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    options.add_argument(f"--host-resolver-rules={no_network}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


class Served:
    def __init__(self, root, port=0):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        # A shell's background job ignores Ctrl-C, and its children would too.
        pipes["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
        self.process = subprocess.Popen([*SERVE, str(port)], cwd=root, **pipes)
        address = re.search(r"http://127\.0\.0\.1:(\d+)/", self.process.stdout.readline())
        self.url, self.port = address[0], int(address[1])

    def stop(self):
        """Press Ctrl-C, and return what was written to standard error."""
        try:
            self.process.send_signal(signal.SIGINT)
            return self.process.communicate(timeout=PATIENCE)[1]
        finally:
            self.process.kill()


class Page:
    """The browser's current tab, at 1280 by 720. Whatever takes time is awaited by its effect."""

    def __init__(self, browser, url):
        self.browser = browser
        self.tab = browser.current_window_handle
        size = {"width": 1280, "height": 720, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        browser.get(url)
        self.settle()

    def run(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        """Of the elements that are visible."""
        return self.run(
            """return [...document.querySelectorAll(arguments[0])]
                .filter((node) => node.checkVisibility({ visibilityProperty: true }))
                .map((node) => node.textContent.trim())""",
            selector,
        )

    def options(self, selector):
        return self.run("return [...arguments[0].options].map((o) => o.value)", self.find(selector))

    def until(self, condition):
        ignored = [NoSuchElementException, StaleElementReferenceException]
        try:
            WebDriverWait(self.browser, PATIENCE, 0.03, ignored).until(lambda _: condition())
        except TimeoutException:
            shown = self.texts("header, [role=alert], #diagnostics, #notice, #verdict")
            raise AssertionError(f"waited in vain; the page shows {shown}") from None

    def shows(self, selector, text=""):
        self.until(lambda: any(text in shown for shown in self.texts(selector)))

    def lacks(self, selector):
        self.until(lambda: not self.texts(selector))

    def settle(self):
        self.until(lambda: self.run("return !document.querySelector('[aria-busy=true]')"))

    def click(self, selector):
        self.shows(selector)
        self.find(selector).click()

    def view(self, name):
        self.click(f".tab[value={name}]")
        self.settle()

    def choose(self, selector, value):
        self.until(lambda: value in self.options(selector))
        Select(self.find(selector)).select_by_value(value)
        self.settle()

    def press(self, *keys):
        self.browser.switch_to.active_element.send_keys(*keys)

    def enter(self, selector, text):
        """As by pasting, which is far quicker than typing."""
        self.run("arguments[0].focus(); arguments[0].select()", self.find(selector))
        self.browser.execute_cdp_cmd("Input.insertText", {"text": text})

    def say(self, sentence):
        self.enter("#sentence", sentence)
        self.settle()

    def append(self, text):
        self.find("#editor textarea").send_keys(Keys.CONTROL, Keys.END)
        self.browser.execute_cdp_cmd("Input.insertText", {"text": text})

    def edited(self):
        return self.run("return ace.edit('editor').getValue()")

    def is_in_view(self, selector):
        """Whether its middle is on the screen, and under nothing else."""
        return self.run(
            """const node = document.querySelector(arguments[0]);
            const { x, y, width, height } = node.getBoundingClientRect();
            const top = document.elementFromPoint(x + width / 2, y + height / 2);
            return node.contains(top) || Boolean(top?.closest("svg, #editor")?.contains(node))""",
            selector,
        )
