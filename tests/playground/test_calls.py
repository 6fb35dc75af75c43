"""The playground's HTTP interface, in-process."""

import os
import shutil
import signal
import sys
import time
from pathlib import Path

import attrs
import pytest
from click.testing import CliRunner

import cdpc
from cdpc.cli import main
from cdpc.language.locations import BUNDLE
from cdpc.playground.calls import other_parsers
from cdpc.playground.playground import Playground
from cdpc.playground.unsaved import UNSAVED_FILE
from cdpc.tools.tracing import trace
from cdpc.tools.workbench import Workbench, tokenize_pinned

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


def query(sentence, grammar=CORE, text=None, **more):
    return {"draft": draft(grammar, text), "sentence": sentence, **more}


def has_net(page, grammar, text=None):
    return page("net", draft=draft(grammar, text))["proved"]


def trained(page, grammar, text=None):
    page("train", draft=draft(grammar, text), repairs=False)
    deadline = time.monotonic() + 120
    while (status := page("training"))["state"] == "running" and time.monotonic() < deadline:
        time.sleep(0.05)
    return status["state"] == "done"


def codes(page, text):
    return [found["code"] for found in page("check", draft=draft(MINE, text))["errors"]]


def test_the_projects_own_grammars_come_first(page):
    listed = page("watch", names=[])
    assert listed["rules"][0] == MINE and CORE in listed["rules"]
    assert listed["context_free"][0] == "grammars/and.pcfg"


@pytest.mark.parametrize("sentence", ["The meeting was scheduled.", "The dog bark."])
def test_each_decider_answers_as_the_library_does(page, sentence):
    results = page("compare", query=query(sentence))
    assert set(results) == {"rules", "skip", "scored", "net"}
    for decider, compared in results.items():
        expected = cdpc.load("core", decider).parse(sentence).as_json()
        for shown in compared, page("parse", query=query(sentence, decider=decider)):
            assert (shown["tree"] and shown["tree"]["brackets"]) == expected["tree"]
            for field in ("grammatical", "source", "word_strengths"):
                assert shown[field] == expected[field]


@pytest.mark.parametrize("decider", ["rules", "scored", "net"])
def test_steps_are_those_of_a_trace_and_the_winner_has_the_first_bar(page, decider):
    asked = query("The dog of the boys bark.", decider=decider)
    shown = page("steps", query=asked)
    expected = trace(Workbench("core"), asked["sentence"], decider=decider)
    assert shown["outcome"] == expected.outcome != "parsed"
    for number, (step, other) in enumerate(zip(shown["steps"], expected.steps, strict=True)):
        state = page("step", query=asked, number=number)
        bars = state["bars"]
        assert (step["rule"], step["repair"]) == (other.rule, other.repair)
        assert [cell["text"] for cell in state["buffer"]] == [cell.text for cell in other.buffer]
        assert [bar["name"] for bar in bars if bar["result"] == "beaten"] == other.rivals
        if step["rule"] or decider == "net":
            assert bars[0]["name"] == (step["rule"] or step["repair"])
        assert all(bar["share"] < 1 for bar in bars if bar["result"] == "failed")
    page("step", 400, query=asked, number=len(expected.steps))


@pytest.mark.parametrize("text", ["", " \n", " 😀 left.  Dr. Who can/MD go!\n\nNo stop"])
def test_the_pieces_of_a_text_are_its_sentences(page, text):
    pieces = page("split", draft=draft(), text=text)["pieces"]
    assert (len(pieces), "".join(pieces)) == ((3, text) if text.strip() else (0, ""))


def test_a_correction_keeps_the_spacing(page):
    (problem,) = page("parse", query=query(" The  meetings was  scheduled. "))["problems"]
    assert problem["corrected"] == " The  meetings were  scheduled. "


def test_a_tokens_place_takes_in_its_pin():
    text = r"John/NNP's a\/b can/MD."
    offsets = tokenize_pinned(text, {"NNP", "MD"}, print).offsets
    assert "|".join(text[start:end] for start, end in offsets) == r"John/NNP|'s|a\/b|can/MD|."


def test_the_fallback_can_be_switched_off(page, root):
    def parsed(fallback):
        text = 'import "core"\nfallback "treebank"'
        return page("parse", query=query("So what?", "grammars/core.cdpg", text, fallback=fallback))

    assert parsed(True)["is_uncovered"] and parsed(True)["source"] == "model"
    assert parsed(False)["grammatical"] is False


def test_an_error_is_placed_in_the_unsaved_import_that_holds_it(page, root):
    (root / "grammars" / "more.cdpg").write_text("")
    edits = {MINE: 'import "core"\nimport "more"\n', "grammars/more.cdpg": '\nword "x" = NX\n'}
    checked = page("check", draft={"grammar": MINE, "edits": edits})
    assert [found["span"] for found in checked["errors"]] == [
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
    assert result["count"] == "14 parses" and len({p["tree"]["svg"] for p in result["ranked"]}) == 5
    broken = page("earley", draft=draft("grammars/and.pcfg", "S -> 'a' [1]\nS S\n"), sentence="a")
    assert broken["diagnostics"][0]["span"]["line"] == 2


def test_the_treebank_column_shows_the_model_or_says_why_not(page, monkeypatch):
    def missing(name):
        raise cdpc.CdpcError(f"no {name} here")

    monkeypatch.setattr(other_parsers, "load", missing)
    assert "no treebank here" in page("treebank", sentence="John left.")["unavailable"]
    monkeypatch.setattr(other_parsers, "load", lambda name: cdpc.load("core"))
    assert "(VBD left)" in page("treebank", sentence="John left.")["tree"]["brackets"]


# Nets


def test_a_net_outlives_new_words_but_not_new_rules(page):
    assert has_net(page, CORE, CORE_TEXT + '\nword "wug" = NN\n')
    assert not has_net(page, CORE, OTHER_RULES)
    asked = query("John left.", CORE, OTHER_RULES)
    assert "unavailable" in page("compare", query=asked)["net"]
    assert "decider is rules" in page("parse", query=asked)["notes"][0]


def test_a_net_with_the_right_fingerprint_still_needs_its_proof(page, root):
    net = cdpc.load("core").engine.net
    wrong = attrs.evolve(net.templates, bias=net.templates.bias * 0)
    page.playground.trainer.nets[root / MINE] = attrs.evolve(net, templates=wrong)
    assert not has_net(page, MINE)
    page.playground.trainer.nets[root / MINE] = net
    assert has_net(page, MINE)


def test_a_net_belongs_to_one_grammar_and_is_written_only_when_asked(page, root):
    namesake = root / "mine.cdpg"
    namesake.write_text(OTHER_RULES)
    files = sorted(root.rglob("*"))
    assert trained(page, MINE, OTHER_RULES) and has_net(page, MINE, OTHER_RULES)
    assert not has_net(page, MINE) and not has_net(page, "mine.cdpg")
    assert "save grammars/mine" in page("save_net", 400, draft=draft(MINE, OTHER_RULES))["error"]
    assert sorted(root.rglob("*")) == files

    (root / MINE).write_text(OTHER_RULES)
    assert "would share" in page("save_net", 400, draft=draft(MINE))["error"]
    namesake.unlink()
    (root / "generated").symlink_to(root.parent / "outside")
    page("save_net", 403, draft=draft(MINE))
    (root / "generated").unlink()
    (root / "generated" / "mine").mkdir(parents=True)
    (root / "generated" / "mine" / "parser.py").write_text("# mine\n")
    assert "was edited" in page("save_net", 400, draft=draft(MINE))["error"]
    (root / "generated" / "mine" / "parser.py").unlink()
    page("save_net", draft=draft(MINE))
    assert cdpc.load(root / MINE).parse("John left.").grammatical
    assert page("net", draft=draft(MINE)) == {"proved": True, "unsaved": False}


def test_a_run_that_ignores_signals_is_stopped_and_has_no_say_in_the_next(page):
    trainer = page.playground.trainer
    page("train", draft=draft(), repairs=True)
    page("train", 400, draft=draft(), repairs=True)
    process = trainer._process
    os.kill(process.pid, signal.SIGSTOP)
    assert page("stop_training")["state"] == "stopped"
    page("train", draft=draft(), repairs=True)
    process.join(60)
    assert process.exitcode == -signal.SIGKILL and page("training")["state"] == "running"


# Tests


def test_an_added_test_passes_and_changes_no_other_byte(page, root):
    corpus, own = root / "grammars" / "mine.corpus", b"\xef\xbb\xbf# mine\r\nJohn left."
    corpus.write_bytes(own)
    for sentence, starred in ("The wug\nleft.", False), ("# left left", True):
        page("add_test", query=query(sentence, MINE), starred=starred)
    assert corpus.read_bytes().startswith(own + b"\r\nThe wug left.\r\n  (S (NP-SBJ")
    assert page("tests", draft=draft(MINE))["failed"] == 0
    assert ":2" in page("add_test", 400, query=query("John left.", MINE), starred=False)["error"]
    page("add_test", 400, query=query("John left."), starred=False)


def test_all_failures_are_counted_and_the_first_explained(page):
    edits = {"grammars/mine.corpus": "Left John the.\n" * 30}
    page("save", name="grammars/mine.corpus", text="", version="")
    report = page("tests", draft={"grammar": MINE, "edits": edits})
    assert report["failed"] == 30 and [each["line"] for each in report["failures"]] == [
        *range(1, 11)
    ]
    assert all(each["details"] for each in report["failures"])


def test_an_added_test_keeps_the_lists_and_the_context_that_it_was_tried_with(page, root):
    (root / MINE).write_text('list room { "hall" }\npattern go { "go to" room => {room} }\n')
    for sentence, setting in [
        ("go to attic", {"lists": {"room": ["attic"]}, "context": {"floor": 2}}),
        ("go to hall", {}),
    ]:
        page("add_test", query=query(sentence, MINE, **setting), starred=False)
    page("add_test", query=query("go to to hall", MINE), starred=True)
    assert (root / "grammars" / "mine.corpus").read_text().count('=> {"room": "hall"}') == 2
    report = page("tests", draft=draft(MINE))
    assert (report["count"], report["failed"]) == (3, 0)


def test_tests_read_and_write_nothing_outside(page, root):
    corpus, secret = root / "grammars" / "mine.corpus", root.parent / "outside" / "lists.json"
    (root / MINE).write_text('list room\npattern go { "go to" room }\n')
    secret.write_text('{"room": ["vault"]}')
    corpus.write_text('@lists "../../outside/lists.json"\ngo to vault\n')
    assert "outside the project" in page("tests", 400, draft=draft(MINE))["error"]
    corpus.unlink()
    corpus.symlink_to(secret)
    page("tests", 403, draft=draft(MINE))
    page("add_test", 403, query=query("go", MINE), starred=True)
    assert secret.read_text() == '{"room": ["vault"]}'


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


def test_a_new_name_never_replaces_a_file(page, root):
    assert "exists" in page("save", 409, name=MINE, text="# new\n", version="")["error"]
    assert page("save", name="./new/b.cdpg", text="# new\n", version="")["name"] == "new/b.cdpg"
    assert (root / "new" / "b.cdpg").read_text() == "# new\n"


def test_a_bundled_grammar_is_only_copied_and_replaces_nothing(page, root):
    page("save", 403, name=CORE, text="# mine\n", version=page("open", name=CORE)["version"])
    page("copy", 403, name=CORE, target="bundled:new.cdpg", edits={})
    page("copy", 403, name=CORE, target="../outside/core.cdpg", edits={})
    page("copy", 400, name=CORE, target=MINE, edits={})
    assert sorted(file.name for file in (root / "grammars").iterdir()) == ["and.pcfg", "mine.cdpg"]


@pytest.mark.parametrize("stem", ["english", "ours"])
def test_a_copy_of_english_compiles_from_its_own_parts(page, root, stem):
    part, copy = "bundled:english/be.cdpg", f"grammars/{stem}.cdpg"
    edits = {part: page("open", name=part)["text"] + "# edited\n"}
    page("copy", name="bundled:english.cdpg", target=copy, edits=edits)
    checked = page("check", draft=draft(copy))
    assert checked["compiles"] and not page("warnings", draft=draft(copy))["warnings"]
    assert len(checked["files"]) > 20 and all(stem in name for name in checked["files"])
    assert not any(name.startswith("bundled:") for name in checked["files"])
    assert (root / "grammars" / stem / "be.cdpg").read_text() == edits[part]
    assert (root / "grammars" / stem / "NOTICE").is_file()


def test_unsaved_text_is_kept_until_it_is_given_up_and_the_newest_wins(page, root):
    def keep(text, time, status=200):
        return page(
            "keep_unsaved", status, changes={MINE: {"text": text, "base": "", "time": time}}
        )

    for text, moment in ("new", 2), ("old", 1), (None, 1):
        keep(text, moment)
        assert Page(root)("unsaved")[MINE]["text"] == "new"
    keep(None, 3)
    assert not (root / UNSAVED_FILE).exists()
    (root / UNSAVED_FILE).write_text('{"damaged')
    assert "damaged" in keep("new", 4, 400)["error"]
    (root / UNSAVED_FILE).unlink()
    (root / UNSAVED_FILE).symlink_to(root.parent / "outside" / "private.cdpg")
    keep("new", 4, 403)
    page("unsaved", 403)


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
        page("difference", 403, name=name, text="")
        page("copy", 403, name=name, target="copy.cdpg", edits={})
        assert page("watch", names=[name])["versions"] == {name: None}
    page("save", 403, name="grammars/door/new.cdpg", text="", version="")
    (root / "loop").symlink_to("loop")
    page("open", 403, name="loop/../grammars/link.cdpg")
    page("open", 403, name=f"bundled:{ways_out[1]}")
    page("earley", 403, draft=draft("../outside/g.cfg"), sentence="a")
    assert not any("link" in name or "private" in name for name in page("watch", names=[])["rules"])
    assert (root.parent / "outside" / "private.cdpg").read_text() == "hidden words\n"


@pytest.mark.parametrize("keyword", ["import", "table"])
def test_no_file_outside_is_imported(page, root, ways_out, keyword):
    for way in [*ways_out, "link"]:
        assert codes(page, f'{keyword} "{way}"\n') == ["outside-project"]
    (root / "grammars" / "middle.cdpg").write_text(f'{keyword} "link"\n')
    (found,) = page("check", draft=draft(MINE, 'import "middle"\n'))["errors"]
    assert (found["code"], found["span"]["file"]) == ("outside-project", "grammars/middle.cdpg")


def test_listing_the_grammars_reads_no_import_outside(page, root, ways_out, monkeypatch):
    def recording(path, **options):
        read.add(path.resolve())
        return read_text(path, **options)

    (root / "grammars" / "whole.cdpg").write_text('import "mine"\n')
    (root / MINE).write_text(f'import "{ways_out[0]}"\n')
    read, read_text = set(), Path.read_text
    monkeypatch.setattr(Path, "read_text", recording)
    assert "grammars/whole.cdpg" in page("watch", names=[])["rules"]
    assert root / MINE in read
    assert root.parent / "outside" / "private.cdpg" not in read


def test_a_path_cannot_leave_by_way_of_the_bundled_grammars(page):
    assert (BUNDLE / "generated" / "core" / "parser.py").is_file()
    assert codes(page, 'table "../generated/core/parser.py"\n') == ["outside-project"]


def test_linked_folders_lead_no_net_in_and_no_copy_out(page, root):
    outside = root.parent / "outside"
    shutil.copytree(BUNDLE / "generated" / "core", outside / "mine")
    (root / "generated").symlink_to(outside)
    assert not has_net(page, MINE)
    shutil.rmtree(root / "grammars")
    (root / "grammars").symlink_to(outside)
    page("copy", 403, name=CORE, target="grammars/core.cdpg", edits={})


def test_a_fallback_model_outside_is_not_read(page, root):
    text = CORE_TEXT + '\nfallback "../../outside/private.cdpg"\n'
    (root / "grammars" / "core.cdpg").write_text(text)
    assert "outside" in page("parse", query=query("John left.", "grammars/core.cdpg"))["notes"][0]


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
    assert page.post("training", "{}", headers=headers).status_code == 403
    assert page.client.get("/", headers=headers).status_code == 403


def test_calls_take_only_posted_json(page):
    assert page.post("training", "{}", headers={"Origin": "http://localhost"}).status_code == 200
    assert page.client.post("/api/training", "{}", "text/plain").status_code == 415
    assert page.client.get("/api/training").status_code == 405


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
    assert "100 tokens" in page("parse", 400, query=query("a " * 101))["error"]
    assert "characters" in page("parse", 400, query=query("a" * 2001))["error"]
    assert "characters" in page("split", 400, draft=draft(), text="a" * 100_001)["error"]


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
    asked = query("John gonna leave.", MINE, 'import "core"\nword "gonna" = MD\n')
    assert "(MD gonna)" in page("parse", query=asked)["tree"]["brackets"]
    first = page("step", query=asked, number=0)
    assert [cell["text"] for cell in first["buffer"]] == ["John", "gonna", "leave"]
