"""`cdpc serve` in headless Chromium."""

import re
import shutil
import signal
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

pytest.importorskip("django", reason="the serve extra is not installed")
webdriver = pytest.importorskip("selenium.webdriver", reason="selenium is not installed")

from selenium.common.exceptions import StaleElementReferenceException  # noqa: E402
from selenium.webdriver.common.keys import Keys  # noqa: E402
from selenium.webdriver.support.ui import Select, WebDriverWait  # noqa: E402

SERVE = [sys.executable, "-m", "cdpc", "serve", "--port"]
PATIENCE = 180


@pytest.fixture(scope="module")
def browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("needs Chromium and its driver: apt-get install chromium chromium-driver")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for flag in "headless", "no-sandbox", "disable-dev-shm-usage", "window-size=1400,1000":
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")  # no network
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


@pytest.fixture
def url(browser, root):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A shell's background job ignores Ctrl-C, and its children would too.
    pipes["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen([*SERVE, "0"], cwd=root, **pipes) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
            server.send_signal(signal.SIGINT)
            assert server.communicate(timeout=PATIENCE)[1] == ""
        finally:
            server.kill()


class Page:
    def __init__(self, browser):
        self.browser = browser

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        return [node.text for node in self.browser.find_elements("css selector", selector)]

    def until(self, condition):
        stale = [StaleElementReferenceException]
        WebDriverWait(self.browser, PATIENCE, 0.05, stale).until(lambda _: condition())

    def shows(self, selector, text=""):
        self.until(lambda: any(text in shown for shown in self.texts(selector)))

    def say(self, sentence):
        self.find("#sentence").send_keys(Keys.CONTROL, "a", Keys.NULL, sentence)

    def append(self, text):
        self.find("#editor textarea").send_keys(Keys.CONTROL, Keys.END, Keys.NULL, text)


@pytest.fixture
def page(browser, url):
    browser.switch_to.new_window("tab")
    browser.get(url)
    page = Page(browser)
    page.shows("#step-number", "Step 1 of")
    yield page
    # A breach of the content security policy is logged, as is a failed script or download.
    logged = [entry["message"] for entry in browser.get_log("browser")]
    assert [message for message in logged if "/api/" not in message] == []


def test_reading_parses(page, url):
    Select(page.find("#grammar")).select_by_value("bundled:core.cdpg")
    page.shows("#status", "net proved")
    page.say("The meeting was scheduled.")
    page.shows("#tree .trace-link")
    assert len(page.texts("#words .track")) == 5

    page.shows("#state .buffer", "meeting")
    first = page.find("#state").text
    page.find("#forward").click()
    assert page.find("#state").text != first and len(page.texts(".bar.fired")) == 1
    page.shows("#editor .current-rule")
    page.find("#back").click()
    assert page.find("#state").text == first

    page.say("The dog bark.")
    page.shows(".bar.chosen")
    assert page.texts("#words .problem") in (["dog"], ["bark"])

    page.say("<img src=x onerror=alert(1)> &amp;")
    page.until(lambda: "<imgsrc=x" in "".join(page.texts("#words span")))
    assert page.texts("#results img") == []

    page.say("a and a and a")
    page.find("#show-all").click()
    page.shows("#by-earley", "2 parses")
    page.shows("#by-rules", "No parse")
    assert [len(page.texts(f"#by-{name} svg")) for name in ("earley", "skip", "net")] == [2, 1, 1]
    page.until(lambda: page.texts("#by-treebank svg") or "not load" in page.find("#all").text)

    second = subprocess.run([*SERVE, str(urlsplit(url).port)], capture_output=True, text=True)
    assert second.returncode == 2 and "--port" in second.stderr


def test_editing_saving_and_retraining(page, root):
    file = root / "grammars" / "mine.cdpg"
    page.append('word "dax" = NNX')
    page.shows("#diagnostics", "grammars/mine.cdpg:3")
    page.shows("#editor .mark.error")
    page.append(Keys.BACKSPACE)
    page.shows("#status", "no net")
    assert page.texts("#diagnostics li") == []

    page.find("#repairs").click()
    page.find("#train").click()
    page.until(page.find("#progress").is_displayed)
    page.say("The dax left.")
    page.shows("#tree", "dax")
    page.shows("#verdict", "Grammatical, strength")

    page.find("#save").click()
    page.until(lambda: file.read_text().endswith('word "dax" = NN'))
    page.until(lambda: page.find("#saved").text == "")
    page.append("S")
    file.write_text('import "core"  # from another editor\n')
    page.find("#save").click()
    page.shows("#alert", "changed on disk")
    assert "another editor" in file.read_text()
    page.find("#alert button").click()
    page.shows("#editor", "another editor")
    page.append(Keys.CONTROL + "z")
    page.shows("#editor", "dax")
