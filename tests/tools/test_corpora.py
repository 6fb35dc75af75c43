from pathlib import Path

import pytest

from cdpc.errors import InputError
from cdpc.tools.testing import run_tests
from cdpc.tools.testing.corpus import read_corpus, update_corpus
from cdpc.tools.testing.layout import difference, indented
from cdpc.trees.penn import read_tree

TREE = "(S (NP-SBJ (NNS Dogs)) (VP (VB bark)) (. .))"
WRONG = "(S (NP (NNS Dogs)) (VP (VB bark)) (. .))"


def write(text, name="toy.corpus"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def kinds(report):
    return [(failure.place, failure.kind) for failure in report.failures]


def test_examples_must_parse_and_fire_their_rule(toy):
    report = run_tests(
        toy("""extend packet phrases {
          rule idle priority 20 { [NNS] => create NP; attach 1st; drop
            example "Dogs bark." example "Dogs barks." example "" }
          rule silent { [VBZ] => create NP; attach 1st; drop } }""")
    )
    assert [failure.kind for failure in report.failures] == ["not-fired", "rejected", "rejected"]
    assert "bare beats it" in str(report.failures[0])
    assert "to agree in number" in str(report.failures[1])
    assert (report.examples, report.without_example) == (8, ["silent"])


def test_a_loop_is_a_rejection(toy):
    bench = toy("extend packet sentence { rule spin priority 1 { [VBZ] => activate sentence } }")
    write("barks\n*barks\n")
    (failure,) = run_tests(bench).failures
    assert failure.details == ("ran out of steps, looping in spin",)


def test_each_kind_of_entry(toy, cdpc):
    toy()
    write(f"Dogs bark.\n{TREE}\nDogs fish.\n*Dogs barks.\n")
    assert cdpc("test", "toy.cdpg").exit_code == 0
    write(f"Dogs bark.\n{WRONG}\nDogs barks.\n* Dogs fish.  # accepted, comment and all\n")
    assert kinds(run_tests(toy())) == [
        ("toy.corpus:1", "wrong-tree"),
        ("toy.corpus:3", "rejected"),
        ("toy.corpus:4", "accepted"),
    ]
    assert cdpc("test", "toy.cdpg").exit_code == 1


def test_corpora_are_found_beside_the_grammar_unless_named(toy):
    bench = toy()
    for name in ("toy.corpus", "toy/deep/a.CORPUS", "other.corpus", "toy/.hidden.corpus"):
        write("Dogs barks.\n", name)
    assert [place for place, _ in kinds(run_tests(bench))] == [
        "toy.corpus:1",
        "toy/deep/a.CORPUS:1",
    ]
    assert run_tests(bench, ["other.corpus", "toy", "./other.corpus"]).entries == 2


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_update_changes_nothing_but_trees(toy, end, mark):
    def corpus(one_line, spread, filled):
        lines = ["# é", "Dogs bark.  # why", "", f"\t{one_line} # note", "", "Dogs bark.", *spread]
        lines += ["*Dogs bark.", "Dogs barks.", f"\t{WRONG}", "Dogs barks.", "Dogs bark.", *filled]
        return (mark + end.join(lines)).encode()

    old = ["\t(S # first", "# own line", "\t    (NP (NNS Dogs))", "\t (VP (VB bark)) (. .)) # last"]
    new = ["\t# first", "# own line", "\t(S", "\t  (NP-SBJ (NNS Dogs))", "\t  (VP (VB bark))"]
    bench, path = toy(), write(corpus(WRONG, old, []).decode())
    report = run_tests(bench, update=True)
    assert path.read_bytes() == corpus(TREE, [*new, "\t  (. .)) # last"], [f"\t{TREE}"])
    assert [failure.kind for failure in report.failures] == ["accepted", "rejected", "rejected"]
    assert (len(report.rewritten), report.filled_in) == (2, 1)
    written = path.stat().st_ino
    assert not run_tests(bench, update=True).rewritten
    assert path.stat().st_ino == written


def test_marks_of_the_format_can_be_words(toy):
    bench, path = toy(), write("Dogs bark \\#\nDogs bark \\(\n*\\* Dogs\n")
    run_tests(bench, update=True)
    entries = read_corpus(path).entries
    assert [entry.tree.words()[-1] for entry in entries[:2]] == ["#", "-LRB-"]
    assert (entries[2].text, run_tests(bench).failures) == ("* Dogs", [])


def test_update_keeps_links_and_permissions(toy):
    bench, target = toy(), write("Dogs bark.\n", "kept/real.txt")
    target.chmod(0o640)
    Path("toy.corpus").symlink_to(target)
    run_tests(bench, update=True)
    assert Path("toy.corpus").is_symlink()
    assert (TREE in target.read_text(), target.stat().st_mode & 0o777) == (True, 0o640)


def test_update_spares_a_file_that_was_edited_meanwhile(toy):
    corpus = read_corpus(write("Dogs bark.\n"))
    write("Dogs fish.\n")
    with pytest.raises(InputError, match="changed during the run"):
        update_corpus(corpus, [(corpus.entries[0], read_tree(TREE))])
    assert corpus.path.read_text() == "Dogs fish.\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{TREE}\n", ":1: this tree follows no sentence"),
        (f"Dogs bark.\n{TREE}\n{TREE}\n", ":3: this tree follows no sentence"),
        (f"Dogs bark.\n{TREE[:-1]}\nDogs fish.\n", ":2: the tree that starts here lacks 1"),
        (f"Dogs bark.\n{TREE[:-1]}", ":2: the tree that starts here lacks 1"),
        (f"Dogs bark.\n{TREE})\n", ":2: surplus"),
        (")\n", ":1: surplus"),
        (f"*Dogs bark.\n{TREE}\n", ":2: the sentence on line 1 is starred"),
        ("Dogs bark.\n(Dogs bark.)\n", ":2: expected one tree of tagged words"),
        ("\n* # nothing\n", ":2: the star needs a sentence"),
        ("D\0o\0g\0", ":1: this is not UTF-8"),
    ],
)
def test_a_malformed_file_stops_the_run_before_any_update(toy, cdpc, text, message):
    toy()
    sound = write("Dogs bark.\n")
    write(text, "toy/bad.corpus")
    result = cdpc("test", "toy.cdpg", "--update")
    assert (result.exit_code, sound.read_text()) == (2, "Dogs bark.\n")
    assert f"bad.corpus{message}" in result.stderr


def test_a_mistyped_pin_does_not_pass_for_a_rejection_unnoticed(toy, cdpc):
    toy()
    write("*Dogs bark/vb.\n")
    assert "toy.corpus:1: vb is not one of the parser's tags" in cdpc("test", "toy.cdpg").stderr


def test_a_difference_marks_only_what_changed():
    old = read_tree("(S (A (a a)) (B (b b)) (C (c c)) (D (E (e e))))")
    new = read_tree("(S (A (a a)) (B (b b)) (C (c c)) (D (E (e e)) (F (f f))))")
    assert list(difference(old, new)) == [
        "  ...",
        "    (D",
        "      (E (e e))",
        "+     (F (f f))))",
    ]


def test_deep_trees_keep_their_shape_and_their_differences():
    def deep(bottom):
        return read_tree("(A " * 3000 + bottom + ")" * 3000)

    old, new = deep("(B (C (c c)) (D (d d)))"), deep("(B (C (c c))) (D (d d))")
    assert read_tree("\n".join(indented(old))) == old
    assert any(line.startswith("+") for line in difference(old, new))
