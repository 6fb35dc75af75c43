"""`cdpc serve` in headless Chromium. The tests share one browser and one server."""

import re
import shutil
import subprocess

import pytest

pytest.importorskip("django", reason="the serve extra is not installed")
pytest.importorskip("selenium.webdriver", reason="selenium is not installed")

from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys

import cdpc
from cdpc.playground.unsaved import UNSAVED_FILE
from tests.playground.page import HAS_BROWSER, SERVE, Page, Served, new_browser

pytestmark = pytest.mark.skipif(not HAS_BROWSER, reason="apt-get install chromium chromium-driver")

CORE, MINE = "bundled:core.cdpg", "grammars/a.cdpg"
TINY = """\
tag N
clause S
word "dog" = N
start words
packet words {
  rule one { [N] => create S; attach 1st; finish example "dog" }
}
"""
HOME = """\
list device { "lamp" | "kitchen light[s]" => "kitchen" }
number level = 0 to 100
pattern command {
  | "turn" state:("on" => true | "off" => false) "[the]" device => {device, state}
  | "set [the]" device "to" level => {device, level} example "set the lamp to 5"
}
"""
LONG = "The boy " + "of the dog " * 10 + "scheduled the meeting."
# Answers to the calls that are named in `window.held` wait until `release()`.
HOLD = """
const [real, waiting] = [window.fetch, (window.waiting = [])];
window.held = arguments[0];
window.release = () => waiting.shift()();
window.fetch = async (url, options) => {
  const response = await real(url, options);
  if (window.held.includes(url.slice(4))) await new Promise((resolve) => waiting.push(resolve));
  return response;
};
"""

with_core = pytest.mark.parametrize("grammar", [None], ids=["core"])
with_home = pytest.mark.parametrize("grammar", [HOME], ids=["home"])


@pytest.fixture(scope="module")
def browser():
    with new_browser() as browser:
        yield browser


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return tmp_path_factory.mktemp("project")


@pytest.fixture(scope="module")
def server(project):
    server = Served(project)
    yield server
    assert server.stop() == ""


def furnish(project, grammar=TINY):
    (project / "grammars").mkdir()
    if grammar:
        (project / MINE).write_text(grammar)
    else:  # under this name, it has the bundled net
        (project / "grammars" / "core.cdpg").write_text('import "core"\nfallback "treebank"\n')
    (project / "grammars" / "and.pcfg").write_text("S -> S 'and' S [0.3] | 'a' [0.7]\n")


@pytest.fixture
def visit(browser, server):
    """The first page of each test is in the same tab, since a new tab costs a new process."""

    def visit(url):
        if visited:
            browser.switch_to.new_window("tab")
        visited.append(url)
        return Page(browser, url)

    visited = []
    yield visit
    first = browser.window_handles[0]
    for tab in reversed(browser.window_handles):
        browser.switch_to.window(tab)
        browser.execute_script("localStorage.clear(); sessionStorage.clear()")
        if tab == first:
            browser.get(server.url + "icon.svg")
        else:
            browser.close()
    # A breach of the content security policy is logged, as is a failed script or download.
    logged = [entry["message"] for entry in browser.get_log("browser")]
    assert [text for text in logged if not re.search("/api/|beforeunload|favicon", text)] == []


@pytest.fixture
def grammar():
    return TINY


@pytest.fixture
def page(visit, server, project, grammar):
    for folder in "grammars", "generated":
        shutil.rmtree(project / folder, ignore_errors=True)
    (project / UNSAVED_FILE).unlink(missing_ok=True)
    furnish(project, grammar)
    page = visit(server.url)
    yield page
    # Else edits that are still on their way would reach the next test.
    page.until(lambda: page.run("return !Object.values(localStorage).join().includes('base')"))


def save_as(page, opener, name):
    page.click(opener)
    page.enter("#new-name", name)
    page.press(Keys.ENTER)


# Edits are never lost


def test_a_change_in_both_places_can_be_compared_and_settled_each_way(page, project):
    def clash(mine, theirs):
        page.append(mine)
        file.write_text(TINY + theirs)
        page.shows("#conflict")

    file = project / MINE
    clash("# <b>mine</b>", "# theirs")
    page.press(Keys.CONTROL, "s")
    page.click("#show-difference")
    page.shows("#lines .added", "+# <b>mine</b>")
    assert page.texts("#lines .removed") == ["-# theirs"] and "theirs" in file.read_text()
    page.press(Keys.ESCAPE)
    page.click("#keep-mine")
    page.lacks("#conflict")
    assert file.read_text() == TINY + "# <b>mine</b>"

    clash(" again", "# theirs again")
    page.click("#take-disk")
    assert page.edited() == TINY + "# theirs again"
    page.press(Keys.CONTROL, "z")
    assert page.edited() == TINY + "# <b>mine</b> again"

    clash("!", "# theirs at last")
    save_as(page, "#keep-both", "grammars/and.pcfg")
    page.shows("#name-error", "exists")
    page.enter("#new-name", "grammars/b.cdpg")
    page.press(Keys.ENTER)
    page.until(lambda: page.find("#grammar").get_property("value") == "grammars/b.cdpg")
    assert (project / "grammars" / "b.cdpg").read_text() == TINY + "# <b>mine</b> again!"
    assert file.read_text() == TINY + "# theirs at last"


def test_edits_outlive_their_file(page, project):
    page.append('word "cat" = N')
    (project / MINE).rename(project / "grammars" / "b.cdpg")
    page.shows("#gone")
    page.until(lambda: "grammars/b.cdpg" in page.options("#grammar"))
    page.browser.refresh()
    page.shows("#gone")
    page.say("cat")
    page.shows("#verdict", "Grammatical")
    page.click("#save")
    page.lacks("#gone")
    assert (project / MINE).read_text() == TINY + 'word "cat" = N'


def test_edits_outlive_a_switch_of_grammar_and_are_shared_by_tabs(page, visit, server):
    page.append("# one")
    page.choose("#grammar", CORE)
    other = visit(server.url)
    other.until(lambda: other.edited() == TINY + "# one")
    other.append(" two")
    page.browser.switch_to.window(page.tab)
    page.choose("#grammar", MINE)
    page.until(lambda: page.edited() == TINY + "# one two")


def test_edits_outlive_the_server_and_its_port(visit, tmp_path):
    furnish(tmp_path)
    servers = [Served(tmp_path)]
    try:
        page = visit(servers[0].url)
        servers[0].stop()
        page.append("# typed with no server")
        page.shows("#connection", "kept in this browser")
        servers.append(Served(tmp_path, servers[0].port))
        page.until((tmp_path / UNSAVED_FILE).exists)
        page.shows("#status", "1 rule")
        # Another host name has storage of its own, as another port has.
        page = visit(servers[1].url.replace("127.0.0.1", "localhost"))
        assert page.edited() == TINY + "# typed with no server"
        page.click("#save")
        page.until(lambda: not (tmp_path / UNSAVED_FILE).exists())
        second = subprocess.run([*SERVE, str(servers[0].port)], capture_output=True, text=True)
        assert second.returncode == 2 and "--port" in second.stderr
    finally:
        servers[-1].stop()


def test_a_copy_of_a_bundled_grammar_has_parts_that_can_be_edited(page, project):
    page.choose("#grammar", CORE)
    page.choose("#file", "bundled:core/words.cdpg")
    page.shows("#editor", "word")
    page.append('word "wug" = NN\n')
    save_as(page, "#save-as", "grammars/ours.cdpg")
    page.until(
        lambda: page.options("#file")[:2] == ["grammars/ours.cdpg", "grammars/ours/words.cdpg"]
    )
    page.append('word "dax" = NN\n')
    page.click("#save")
    part = project / "grammars" / "ours" / "words.cdpg"
    page.until(lambda: part.read_text().endswith('word "wug" = NN\nword "dax" = NN\n'))
    page.say("The dax left.")
    page.shows("#verdict", "Grammatical")


# What is shown is current


@pytest.mark.parametrize(
    ("view", "call", "region"),
    [
        ("tree", "parse", "#answer"),
        ("steps", "steps", "#steps"),
        ("all", "compare", "#by-deciders"),
    ],
)
def test_an_old_answer_is_marked_and_a_late_one_dropped(page, view, call, region):
    page.view(view)
    page.run(HOLD, [call])
    page.enter("#sentence", "late")
    assert page.find(region).get_attribute("aria-busy") == "true"
    page.shows("#working")
    page.until(lambda: page.run("return waiting.length"))
    page.enter("#sentence", "newer")
    page.run("release()")
    page.until(lambda: page.run("return waiting.length"))
    assert page.find(region).get_attribute("aria-busy") == "true"
    assert "late" not in page.find(region).get_property("textContent")
    page.run("held = []; release()")
    page.settle()
    assert "newer" in page.find(region).get_property("textContent")
    page.lacks("#working")


def test_errors_are_marked_and_the_answer_is_old_until_they_are_mended(page):
    page.run(HOLD, ["check"])
    page.append('word "dax" = NX')
    assert page.find("#answer").get_attribute("aria-busy") == "true"
    page.run("held = []; waiting.forEach((resolve) => resolve())")
    page.shows("#diagnostics", "grammars/a.cdpg:8")
    page.shows("#editor .mark.error")
    page.shows("#answer.old")
    assert "word" in page.texts("#editor .ace_storage")
    page.press(Keys.BACKSPACE)
    page.lacks("#diagnostics li, #answer.old")
    page.append('\nword "cat" += N')
    page.shows("#status", "1 warning")
    page.shows("#editor .mark.warning")


def test_the_banner_follows_the_net_from_missing_to_saved(page, project):
    page.shows("#net", "No net")
    page.run(HOLD, ["training"])  # so that no poll can tell the page of the stop
    page.click("#train")
    page.shows("#training", "Training")
    page.shows("#progress")
    page.click("#train")
    page.shows("#training", "stopped")
    assert page.texts("#train, #net") == ["No net for these rules", "Retrain"]
    page.run("held = []; waiting.forEach((resolve) => resolve())")

    page.click("#repairs")
    page.click("#train")
    page.shows("#net", "Net proved")
    page.shows("#verdict", "strength")
    page.click("#save-net")
    page.lacks("#save-net")
    assert cdpc.load(project / MINE).parse("dog").grammatical


def test_the_lists_and_the_answer_follow_the_disk(page, project):
    page.say("cat")
    (project / "grammars" / "words.tsv").write_text("cow 1 N\n")
    (project / "grammars" / "part.cdpg").write_text('table "words.tsv"\n')
    (project / MINE).write_text(TINY + 'import "part"\n')
    page.until(lambda: page.options("#file") == [MINE, "grammars/part.cdpg"])
    assert page.edited().endswith('import "part"\n')
    (project / "grammars" / "words.tsv").write_text("cat 1 N\n")
    page.shows("#verdict", "Grammatical")
    (project / "grammars" / "and.pcfg").unlink()
    (project / "grammars" / "part.cdpg").unlink()
    (project / "grammars" / "b.cdpg").write_text(TINY)
    (project / MINE).unlink()
    page.until(lambda: page.options("#file") == ["grammars/b.cdpg"])
    assert not {MINE, "grammars/and.pcfg"} & {
        *page.options("#grammar"),
        *page.options("#context-free"),
    }


# Real sentences


@with_core
def test_sentences_are_shown_in_turn_and_a_click_corrects_one(page):
    page.say("😀 <img src=x onerror=alert(1)>. The meetings was scheduled. John left.")
    assert page.texts("#sentence-number") == ["1 of 3"]
    assert "<imgsrc=x" in "".join(page.texts("#words span")) and not page.texts("#results img")
    page.click("#next-sentence")
    page.click("#fallback")
    page.shows("#verdict", "Rejected by the rules")
    page.shows(".fix", "were")
    page.settle()
    page.click(".fix")
    page.shows("#verdict", "Grammatical")
    assert (
        page.find("#sentence")
        .get_property("value")
        .endswith(">. The meetings were scheduled. John left.")
    )
    assert page.texts("#sentence-number") == ["2 of 3"]


@with_core
def test_a_long_tree_can_be_fitted_zoomed_and_panned(page):
    def measure(name):
        return pane.get_property(name)

    page.say(LONG)
    pane = page.find("#tree .pane")
    width = measure("scrollWidth")
    assert width > measure("clientWidth")
    ActionChains(page.browser, duration=0).drag_and_drop_by_offset(pane, -100, 0).perform()
    assert measure("scrollLeft") > 50
    pane.send_keys("+")
    assert measure("scrollWidth") > 1.2 * width
    page.click("#tree .zoom button:last-child")
    assert measure("scrollWidth") == measure("clientWidth")
    assert measure("scrollHeight") == measure("clientHeight")


@with_core
def test_the_comparison_marks_differences_and_has_earley_only_when_chosen(page):
    page.say("John left.")
    page.view("all")
    assert page.texts("#all h2") == ["net, rules, skip, scored", "treebank"]
    assert page.texts("svg .differs") == []
    page.say("a and a and a")
    page.choose("#context-free", "grammars/and.pcfg")
    page.shows("#by-earley article", "2 of 2 parses")
    assert "No parse" in str(page.texts("#by-deciders article"))
    assert page.texts("#by-earley .differs")


@with_core
def test_the_tree_grows_by_arrow_keys_with_the_word_and_rule_in_view(page):
    page.say(LONG)
    page.view("steps")
    sizes = []
    for presses in 0, 5, 30:
        page.press(Keys.RIGHT * presses)
        page.settle()
        sizes.append(len(page.texts("#growing-tree text")))
        page.shows("#editor .current-rule")
        for part in "#step-number", "#growing-tree .current text:last-child", ".bar.fired .name":
            assert page.is_in_view(part), part
        assert page.texts("#step-summary .name") == page.texts(".bar.fired .name")
    assert sizes == sorted(set(sizes))
    page.press(Keys.LEFT)
    page.shows("#step-number", "Step 35 of")
    page.say("The dog bark.")
    page.shows(".bar.chosen .name")


@with_core
def test_examples_are_found_and_every_control_is_reached_by_keyboard(page):
    page.find("#grammar").send_keys(Keys.NULL)
    text, reached = page.edited(), []
    while "pane" not in reached and len(reached) < 30:
        page.press(Keys.TAB)
        reached.append(page.run("const n = document.activeElement; return n.id || n.className"))
    assert {"train", "file", "ace_text-input", "sentence", "decider", "pane"} <= set(reached)
    assert page.edited() == text
    assert page.run("return document.documentElement.scrollHeight") == 720

    page.find("#show-examples").send_keys(Keys.ENTER)
    page.press("WITH-modal fish")
    assert page.texts("#found .grow") == ["Can they fish?"]
    page.press(Keys.DOWN)
    page.press(Keys.ENTER)
    page.shows("#words", "Canthey")


# Answers and meanings


@with_core
def test_the_three_answers_and_the_dependencies(page):
    for sentence, answer, source in [
        ("The meeting was scheduled.", "Grammatical", "the rules"),
        ("The meetings was scheduled.", "Has a fault", "repair"),
        ("If it rains, we will stay at home.", "Not covered", "the model"),
    ]:
        page.say(sentence)
        assert answer in page.texts("#verdict")[0] and source in page.texts("#verdict")[0]
    page.view("dependencies")
    assert sorted(page.texts(".arc text")) == sorted(
        cdpc.load("treebank").parse(sentence).relations
    )


@with_home
def test_a_value_points_at_its_words_and_a_repaired_meaning_is_a_guess(page):
    assert page.find("#sentence").get_property("value") == "set the lamp to 5"
    assert {"list", "pattern"} <= {text.split()[0] for text in page.texts("#editor .ace_storage")}
    page.say("set the kitchen lights to twenty five")
    assert page.texts("#meaning .leaf") == ['"kitchen"', "25"] and not page.texts(".guess")
    ActionChains(page.browser, duration=0).move_to_element(page.find("#meaning .leaf")).perform()
    assert page.texts("#words .pointed") == ["kitchen", "lights"]
    page.find("#meaning .leaf").send_keys(Keys.TAB)
    assert page.texts("#tree .pointed text:last-child") == ["twenty", "five"]
    page.view("steps")
    page.shows(".bar.fired .name")
    page.view("tree")
    page.say("turn on the the lamp")
    assert "guess" in page.texts("#meaning .guess")[0] and '"lamp"' in page.texts("#meaning .leaf")
    page.click(".fix")
    page.lacks(".guess")


@with_home
def test_edited_lists_give_next_words_and_meanings_and_outlive_a_reload(page):
    page.click("#lists summary")
    assert 'kitchen lights => "kitchen"' in page.find("#entries").get_property("value")
    page.enter("#entries", "<i>fan\nbig lamp => 7")
    page.browser.refresh()
    page.settle()
    page.say("turn o")
    assert page.texts("#next-words button") == ["off", "on"]
    for word in "off", "big", "lamp":
        page.browser.find_element("xpath", f"//*[@id='next-words']/button[.='{word}']").click()
        page.settle()
    assert page.find("#sentence").get_property("value") == "turn off big lamp "
    assert page.texts("#meaning .leaf") == ["7", "false"]
    page.click("#lists summary")
    page.enter("#entries", '{"out": 1}')
    page.shows("#notice", "entry 1")
    page.click("#reset-list")
    page.shows("#problems", "big")


def test_a_sentence_joins_the_tests_which_run_after_each_edit(page, project):
    page.shows("#tests-state", "1 sentence, all passed")
    page.click("#add-test")
    page.shows("#tests-state", "2 sentences, all passed")
    page.say("cat")
    page.click("#add-test")
    page.click("#expect-rejected")
    page.shows("#tests-state", "3 sentences, all passed")
    assert (project / "grammars" / "a.corpus").read_text() == "dog\n  (S (N dog))\n*cat\n"
    page.append('word "cat" = N')
    page.shows("#tests-state", "1 failed")
    page.click("#tests summary")
    page.click("#failures .error")
    page.shows("#editor", "*cat")
    page.press(Keys.DELETE)
    page.shows("#tests-state", "all passed")
