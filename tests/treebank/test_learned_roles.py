"""`cdpc learn roles`, from the examples to the answers."""

import random
from pathlib import Path

import pytest
from click.testing import CliRunner

import cdpc
from cdpc.cli import main
from cdpc.treebank.roles.gold import RootRoles
from cdpc.treebank.roles.training import learn_roles
from cdpc.trees.penn import read_tree

GRAMMAR = Path(__file__).parents[2] / "grammars" / "roles.cfg"


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def verb_first(rng):
    """Verb, object, subject, with labels that no rule knows. Some sentences lack a subject."""
    sizes = rng.choices([1, 2, 3], k=rng.choice([1, 2, 2]))
    nouns = " ".join(f"(Q (k n{rng.randrange(99)}){' (j big)' * (size - 1)})" for size in sizes)
    tree = read_tree(f"(Z (W (u v{rng.randrange(99)})) {nouns})")
    return tree, RootRoles(0, [1 + sizes[0]] if len(sizes) > 1 else [], [0])


def test_any_word_order_is_learned():
    rng = random.Random(0)
    model = learn_roles(verb_first(rng) for _ in range(300))
    for tree, roles in (verb_first(rng) for _ in range(50)):
        assert model.find(tree) == (roles.subject, roles.verbs)


def conllu(path, heads):
    rows = zip(["the", "man", "and", "the", "dog", "eat", "cake"], heads.split(), strict=True)
    lines = [
        "\t".join([str(n), word, "_", "VERB" if word == "eat" else "X", "_", "_", *arc.split("/")])
        for n, (word, arc) in enumerate(rows, 1)
    ]
    path.write_text("".join(f"{line}\t_\t_\n" for line in lines))
    return path


def test_the_command_learns_what_the_file_says(tmp_path):
    gold = conllu(tmp_path / "a.conllu", "2/det 6/obj 5/cc 5/det 2/conj 0/root 6/nsubj")
    model, text = tmp_path / "roles", "the man and the dog eat cake"
    assert run("learn", "roles", gold, "-g", GRAMMAR, "-o", model).exit_code == 0
    marked = run("roles", "-g", GRAMMAR, "--roles", model, "-t", text).stdout
    assert marked == "the man and the dog [V eat] [S cake]\n"
    assert cdpc.load(GRAMMAR).parse(text).roles(str(model)).subjects == [6]
    assert "this is a role model, not a" in run("parse", "-m", model, "-t", "a").stderr


@pytest.mark.parametrize(
    ("heads", "cause"),
    [
        ("2/det 6/obj 5/cc 5/det 2/conj 0/root 6/obj", "no sentence has"),
        ("2/det 9/nsubj 5/cc 5/det 2/conj 0/root 6/obj", "in sentence 1, a word's head is missing"),
    ],
)
def test_files_with_nothing_to_learn_are_refused(tmp_path, heads, cause):
    gold = conllu(tmp_path / "a.conllu", heads)
    result = run("learn", "roles", gold, "-g", GRAMMAR, "-o", tmp_path / "roles")
    assert result.exit_code == 2 and cause in result.stderr


@pytest.mark.parametrize(("method", "cause"), [("head", "unknown method"), (GRAMMAR, "not a cdpc")])
def test_a_wrong_method_is_refused(method, cause):
    result = run("roles", "--roles", method, "-t", "a")
    assert result.exit_code == 2 and cause in result.stderr
