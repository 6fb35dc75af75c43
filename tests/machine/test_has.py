"""`has` follows a child's functions as `label` and `unlabel` change them."""

from random import Random

import pytest

from cdpc.machine.engine import Engine
from cdpc.text.sentence import Sentence
from tests.machine.grammars import compile_both

GRAMMAR = """
phrase P, YES, NO
function HEAD, OTHER
tag W
register kept
inherit kept
word "w" = W
start first
packet first { rule build { [W] => create P; %s; switch to ask } }
ordered packet ask {
  rule yes { where current [has HEAD] => relabel as YES; switch to end }
  rule no { where current [P] => relabel as NO; switch to end }
}
packet end { rule rest { [not empty] => attach 1st } rule end { [empty] => finish } }
"""


@pytest.mark.parametrize(
    ("actions", "expected"),
    [
        ("attach 1st; label last as HEAD", "YES"),
        ("attach 1st as HEAD; unlabel last as HEAD", "NO"),
        ("attach 1st as HEAD, OTHER; unlabel last as OTHER", "YES"),
        ("attach 1st as HEAD; attach 1st as HEAD; unlabel last as HEAD", "YES"),
        ("attach 1st as HEAD; label last as HEAD; unlabel last as HEAD", "NO"),
        ("set kept to 1st; attach 1st; attach 1st; label kept as HEAD", "YES"),
        ("set kept to 1st; attach 1st as HEAD; attach 1st; unlabel kept as HEAD", "NO"),
        ("set kept to 1st; attach 1st as HEAD; attach 1st as HEAD; unlabel kept as HEAD", "YES"),
        ("set kept to 2nd; attach 1st; label kept as HEAD", "NO"),
        ("set kept to 1st; attach 1st; create P; attach 1st; label kept as HEAD; drop", "YES"),
        ("attach 1st; create P; attach 1st; label last as HEAD; drop; attach 1st", "NO"),
        ("attach 1st; wrap in P; label last as HEAD", "YES"),
        ('insert "*"; label last as HEAD', "YES"),
    ],
)
def test_has_follows_the_children(actions, expected):
    grammar, module = compile_both(GRAMMAR % actions)
    tokens = ["w"] * 3
    tree = Engine(grammar, mode="plain").run([Sentence(tokens)], "rules").brackets[0]
    assert tree.startswith(f"({expected} ")
    assert module["parse"](tokens) == tree


def test_kernel_and_generated_parser_agree_on_random_labelling():
    moves = ["attach 1st", "attach 1st as HEAD", "set kept to last", "wrap in P"]
    moves += [f"{verb} {at} as HEAD" for verb in ("label", "unlabel") for at in ("last", "kept")]
    random, tokens = Random(0), ["w"] * 3
    for _ in range(40):
        actions = "; ".join(["attach 1st", *random.sample(moves, 6)])
        grammar, module = compile_both(GRAMMAR % actions)
        tree = Engine(grammar, mode="plain").run([Sentence(tokens)], "rules").brackets[0]
        assert tree and module["parse"](tokens) == tree, actions
