"""The playground's HTTP interface, in-process."""

import os
import shutil
import sys
import time
from pathlib import Path

import attrs
import pytest
from click.testing import CliRunner

import cdpc
from cdpc.cli import main
from cdpc.language.locations import BUNDLE
from cdpc.playground import playground as playground_module
from cdpc.playground.playground import Playground
from cdpc.tools.tracing import trace
from cdpc.tools.workbench import Workbench

django_test = pytest.importorskip("django.test", reason="the serve extra is not installed")

from cdpc.playground.guards import MOST_BYTES  # noqa: E402
from cdpc.playground.web import PLAYGROUND_KEY, application  # noqa: E402

CORE, MINE = "bundled:core.cdpg", "grammars/mine.cdpg"
CORE_TEXT = (BUNDLE / "grammars" / "core.cdpg").read_text()
OTHER_RULES = CORE_TEXT.replace("rule noun-modifier priority 5", "rule noun-modifier priority 50")


class Page:
    def __init__(self, root):
        self.playground = Playground(root)
        application(self.playground)
        self.client = django_test.Client(HTTP_HOST="localhost", **{PLAYGROUND_KEY: self.playground})

    def post(self, call, body, **options):
        return self.client.post(f"/api/{call}", body, "application/json", **options)

    def __call__(self, call, status=200, **fields):
        response = self.post(call, fields)
        assert response.status_code == status, response.content
        return response.json()


@pytest.fixture
def page(root):
    page = Page(root)
    yield page
    page.playground.trainer.stop()


def draft(grammar=CORE, text=None):
    return {"grammar": grammar, "edits": {} if text is None else {grammar: text}}


def codes(page, text):
    return [found["code"] for found in page("check", draft=draft(MINE, text))["diagnostics"]]


def test_the_projects_own_grammars_come_first(page):
    listed = page("grammars")
    assert listed["rules"][0] == MINE and CORE in listed["rules"]
    assert listed["context_free"][0] == "grammars/and.pcfg"


@pytest.mark.parametrize("sentence", ["The meeting was scheduled.", "The dog bark."])
def test_each_decider_answers_as_the_library_does(page, sentence):
    results = page("parse", draft=draft(), sentence=sentence, fallback=True)["results"]
    assert set(results) == {"rules", "skip", "scored", "net"}
    for decider, shown in results.items():
        expected = cdpc.load("core", decider).parse(sentence).as_json()
        for field in ("tree", "grammatical", "word_strengths"):
            assert shown[field] == expected[field]


@pytest.mark.parametrize("decider", ["rules", "scored", "net"])
def test_steps_are_those_of_a_trace_and_the_winner_has_the_first_bar(page, decider):
    sentence = "The dog of the boys bark."
    shown = page("steps", draft=draft(), sentence=sentence, decider=decider)
    expected = trace(Workbench("core"), sentence, decider=decider)
    assert shown["outcome"] == expected.outcome != "parsed"
    for step, other in zip(shown["steps"], expected.steps, strict=True):
        assert (step["rule"], step["repair"]) == (other.rule, other.repair)
        assert [bar["name"] for bar in step["bars"] if bar["result"] == "beaten"] == other.rivals
        if step["rule"] or decider == "net":
            assert step["bars"][0]["name"] == (step["rule"] or step["repair"])
        assert all(bar["share"] < 1 for bar in step["bars"] if bar["result"] == "failed")


def test_an_error_is_placed_in_the_unsaved_import_that_holds_it(page, root):
    (root / "grammars" / "more.cdpg").write_text("")
    edits = {MINE: 'import "core"\nimport "more"\n', "grammars/more.cdpg": '\nword "x" = NX\n'}
    checked = page("check", draft={"grammar": MINE, "edits": edits})
    assert [found["span"] for found in checked["diagnostics"]] == [
        {"file": "grammars/more.cdpg", "line": 2, "column": 12, "length": 2}
    ]
    assert not checked["compiles"] and "grammars/more.cdpg" in checked["files"]


def test_a_change_on_disk_is_noticed(page, root):
    text = 'import "core"\nimport "later"\n'
    assert codes(page, text) == ["missing-file"]
    (root / "grammars" / "later.cdpg").write_text('word "x" = NN\n')
    assert codes(page, text) == []
    (root / "grammars" / "later.cdpg").write_bytes(b"\xff")
    assert codes(page, text) == ["unreadable"]


def test_earley_ranks_parses_and_places_its_errors(page):
    result = page("earley", draft=draft("grammars/and.pcfg"), sentence="a and a and a and a and a")
    assert result["count"] == "14 parses" and len({p["tree"] for p in result["ranked"]}) == 5
    broken = page("earley", draft=draft("grammars/and.pcfg", "S -> 'a' [1]\nS S\n"), sentence="a")
    assert broken["diagnostics"][0]["span"]["line"] == 2


def test_the_treebank_column_shows_the_model_or_says_why_not(page, monkeypatch):
    def missing(name):
        raise cdpc.CdpcError(f"no {name} here")

    monkeypatch.setattr(playground_module, "load", missing)
    assert "no treebank here" in page("treebank", sentence="John left.")["unavailable"]
    monkeypatch.setattr(playground_module, "load", lambda name: cdpc.load("core"))
    assert "(VBD left)" in page("treebank", sentence="John left.")["tree"]


# Nets


def test_a_net_outlives_new_words_but_not_new_rules(page):
    assert page("check", draft=draft(CORE, CORE_TEXT + '\nword "wug" = NN\n'))["has_net"]
    edited = draft(CORE, OTHER_RULES)
    assert not page("check", draft=edited)["has_net"]
    assert (
        "unavailable"
        in page("parse", draft=edited, sentence="John left.", fallback=True)["results"]["net"]
    )
    page("steps", 400, draft=edited, sentence="John left.", decider="net")


def test_a_net_with_the_right_fingerprint_still_needs_its_proof(page):
    page("check", draft=draft(MINE))
    net = cdpc.load("core").engine.net
    wrong = attrs.evolve(net.templates, bias=net.templates.bias * 0)
    page.playground.trainer.nets["mine"] = attrs.evolve(net, templates=wrong)
    assert not page("check", draft=draft(MINE))["has_net"]
    page.playground.trainer.nets["mine"] = net
    assert page("check", draft=draft(MINE))["has_net"]


def test_retraining_runs_beside_other_calls_and_writes_nothing(page, root):
    files, edited = sorted(root.rglob("*")), draft(CORE, OTHER_RULES)
    assert page("train", draft=edited, repairs=False)["state"] == "running"
    page("train", 400, draft=edited, repairs=False)
    assert page("open", name=MINE)["text"] and page("training")["state"] == "running"
    deadline = time.monotonic() + 120
    while (status := page("training"))["state"] == "running" and time.monotonic() < deadline:
        time.sleep(0.05)
    assert status["state"] == "done" and page("check", draft=edited)["has_net"]
    third = OTHER_RULES.replace("rule noun-phrase priority 15", "rule noun-phrase priority 1")
    assert third != OTHER_RULES and not page("check", draft=draft(CORE, third))["has_net"]
    assert sorted(root.rglob("*")) == files


def test_retraining_can_be_stopped(page):
    page("train", draft=draft(), repairs=True)
    assert page("stop_training")["state"] == "stopped"


# Saving


def test_a_save_keeps_the_files_bom_line_ends_and_mode(page, root):
    (root / MINE).write_bytes(b"\xef\xbb\xbf# one\r\n")
    (root / MINE).chmod(0o640)
    opened = page("open", name=MINE)
    saved = page("save", name=MINE, text=opened["text"] + "# two\n", version=opened["version"])
    assert (root / MINE).read_bytes() == b"\xef\xbb\xbf# one\r\n# two\r\n"
    assert (root / MINE).stat().st_mode & 0o777 == 0o640
    assert saved["version"] == page("open", name=MINE)["version"]


def test_a_save_never_overwrites_an_edit_made_on_disk(page, root):
    version = page("open", name=MINE)["version"]
    (root / MINE).write_text("# from another editor\n")
    page("save", 409, name=MINE, text="# from the page\n", version=version)
    assert (root / MINE).read_text() == "# from another editor\n"


def test_a_bundled_grammar_is_saved_as_a_copy_and_only_once(page, root):
    assert page("save", name=CORE, text="# mine\n", version="")["name"] == "grammars/core.cdpg"
    page("save", 400, name=CORE, text="# again\n", version="")
    assert (root / "grammars" / "core.cdpg").read_text() == "# mine\n"
    assert page("open", name=CORE)["text"] == CORE_TEXT


# Staying inside the project


@pytest.fixture
def ways_out(root):
    private = root.parent / "outside" / "private.cdpg"
    (root / "grammars" / "link.cdpg").symlink_to(private)
    (root / "grammars" / "door").symlink_to(private.parent)
    return ["../../outside/private.cdpg", str(private), "link.cdpg", "door/private.cdpg"]


def test_no_file_outside_is_opened_saved_or_listed(page, root, ways_out):
    for way in ways_out:
        name = os.path.join("grammars", way)
        page("open", 403, name=name)
        page("check", 403, draft=draft(name))
        page("save", 403, name=name, text="", version="")
    (root / "loop").symlink_to("loop")
    page("open", 403, name="loop/../grammars/link.cdpg")
    page("open", 403, name=f"bundled:{ways_out[1]}")
    page("earley", 403, draft=draft("../outside/g.cfg"), sentence="a")
    assert not any("link" in name or "private" in name for name in page("grammars")["rules"])
    assert (root.parent / "outside" / "private.cdpg").read_text() == "hidden words\n"


@pytest.mark.parametrize("keyword", ["import", "table"])
def test_no_file_outside_is_imported(page, root, ways_out, keyword):
    for way in [*ways_out, "link"]:
        assert codes(page, f'{keyword} "{way}"\n') == ["outside-project"]
    (root / "grammars" / "middle.cdpg").write_text(f'{keyword} "link"\n')
    (found,) = page("check", draft=draft(MINE, 'import "middle"\n'))["diagnostics"]
    assert (found["code"], found["span"]["file"]) == ("outside-project", "grammars/middle.cdpg")


def test_listing_the_grammars_reads_no_import_outside(page, root, ways_out, monkeypatch):
    def recording(path, **options):
        read.add(path.resolve())
        return read_text(path, **options)

    (root / "grammars" / "whole.cdpg").write_text('import "mine"\n')
    (root / MINE).write_text(f'import "{ways_out[0]}"\n')
    read, read_text = set(), Path.read_text
    monkeypatch.setattr(Path, "read_text", recording)
    assert "grammars/whole.cdpg" in page("grammars")["rules"]
    assert root / MINE in read
    assert root.parent / "outside" / "private.cdpg" not in read


def test_a_path_cannot_leave_by_way_of_the_bundled_grammars(page):
    assert (BUNDLE / "generated" / "core" / "parser.py").is_file()
    assert codes(page, 'table "../generated/core/parser.py"\n') == ["outside-project"]


def test_linked_folders_lead_no_net_in_and_no_copy_out(page, root):
    outside = root.parent / "outside"
    shutil.copytree(BUNDLE / "generated" / "core", outside / "mine")
    (root / "generated").symlink_to(outside)
    assert not page("check", draft=draft(MINE))["has_net"]
    shutil.rmtree(root / "grammars")
    (root / "grammars").symlink_to(outside)
    page("save", 403, name=CORE, text="", version="")


@pytest.mark.parametrize("name", ["notes.txt", "", "a\0.cdpg", "x" * 5000 + ".cdpg", "loop.cdpg"])
def test_only_grammar_files_are_opened(page, root, name):
    (root / "notes.txt").write_text("mine")
    (root / "loop.cdpg").symlink_to("loop.cdpg")
    page("open", 400, name=name)
    page("earley", 400, draft=draft(name.replace(".cdpg", ".cfg")), sentence="a")


# Requests


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.test"},
        {"Host": "localhost:1"},
        {"Host": "localhost.example.test"},
        {"Origin": "http://example.test"},
        {"Origin": "http://localhost:1"},
        {"Origin": "null"},
    ],
)
def test_other_hosts_and_origins_are_refused(page, headers):
    assert page.post("grammars", "{}", headers=headers).status_code == 403
    assert page.client.get("/", headers=headers).status_code == 403


def test_calls_take_only_posted_json(page):
    assert page.post("grammars", "{}", headers={"Origin": "http://localhost"}).status_code == 200
    assert page.client.post("/api/grammars", "{}", "text/plain").status_code == 415
    assert page.client.get("/api/grammars").status_code == 405


@pytest.mark.parametrize(
    "body",
    [" ", "[]", "{}", '{"name": 1}', '{"name": "\\ud800.cdpg"}', "[" * 100_000, b"\xff"],
    ids=range(7),
)
def test_a_malformed_body_gets_a_message(page, body):
    response = page.post("open", body)
    assert response.status_code == 400 and response.json()["error"]


def test_sizes_are_capped(page):
    page("open", 413, name="x" * MOST_BYTES)
    assert (
        "100 tokens"
        in page("parse", 400, draft=draft(), sentence="a " * 101, fallback=True)["error"]
    )
    assert (
        "characters"
        in page("parse", 400, draft=draft(), sentence="a" * 2001, fallback=True)["error"]
    )


def test_only_the_pages_files_are_served_and_under_a_strict_policy(page):
    for url, status in {"/": 200, "/ace/ace.js": 200, "/../web.py": 404, "/api/x": 405}.items():
        response = page.client.get(url)
        policy = response["Content-Security-Policy"]
        assert response.status_code == status
        assert policy.startswith("default-src 'none'") and "unsafe" not in policy


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "waitress", None)
    done = CliRunner().invoke(main, ["serve"])
    assert done.exit_code == 2 and "pip install 'django>=" in done.stderr


def test_a_listed_word_is_not_split(page):
    mine = draft(MINE, 'import "core"\nword "gonna" = MD\n')
    asked = {"draft": mine, "sentence": "John gonna leave."}
    assert "(MD gonna)" in str(page("parse", **asked, fallback=True))
    first = page("steps", decider="rules", **asked)["steps"][0]
    assert [cell["text"] for cell in first["buffer"]] == ["John", "gonna", "leave"]


def test_the_fallback_can_be_switched_off(page, root):
    def net(model, fallback):
        edited = draft("grammars/core.cdpg", f'import "core"\nfallback "{model}"')
        return page("parse", draft=edited, sentence="So what?", fallback=fallback)["results"]["net"]

    (root / "grammars" / "core.cdpg").write_text('import "core"')
    assert net("treebank", True)["is_uncovered"] and net("treebank", True)["source"] == "model"
    assert net("treebank", False)["grammatical"] is False
    assert "outside the project" in net("../../my.model", True)["unavailable"]
