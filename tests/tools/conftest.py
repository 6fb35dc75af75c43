import random

import pytest
from click.testing import CliRunner

from cdpc.cli import main
from cdpc.tools.workbench import Workbench

TOY = """\
clause S
phrase NP, VP
function SBJ
feature number = singular | plural
tag DT, NN(singular), NNS(plural), VB(plural), VBZ(singular), PRP$, STOP "."
word "the" = DT
word "her" = PRP$ | NN
word "dog" = NN
word "dogs" = NNS
word "fish" = NN | NNS | VB
word "bark" = VB | NN
word "barks" = VBZ
word ".", "#", "(" = STOP
start sentence

packet sentence {
  use phrases
  rule subject {
    [NP] [VB | VBZ] where agree(1st, 2nd, number)
    => create S; attach 1st as SBJ; activate predicate
    example "The dog barks."
  }
}
packet phrases {
  rule determiner {
    [DT | PRP$] [NN | NNS] => create NP; attach 1st; copy number from 1st; attach 1st; drop
    example "Her/PRP$ dogs bark."
  }
  rule bare priority 12 {
    [NN | NNS] => create NP; copy number from 1st; attach 1st; drop
    example "Dogs bark."
  }
}
ordered packet predicate {
  rule verb {
    [VB | VBZ] where current [not has VP] => create VP; attach 1st; drop; attach 1st
    example "Dogs fish."
  }
  rule stop {
    [STOP] where current [has VP] => attach 1st; finish
    example "Dogs bark."
  }
}
"""


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """Writes `toy.cdpg`, with more text after it, into an empty working folder."""
    monkeypatch.chdir(tmp_path)

    def write(more=""):
        (tmp_path / "toy.cdpg").write_text(TOY + more)
        return Workbench("toy.cdpg")

    return write


HOME = """\
list device { "lamp" | "kitchen light[s]" => "kitchen" | "gate" with {kind: "door"} }
list room
number level = 0 to 100
text item
skip "please"
pattern state { "on" => true | "off" => false }
pattern command {
  | "(turn|switch)" (state & "[the]" device) => {intent: "switch", device, state}
    example "turn on the lamp"
  | "set [the]" device "to" level "[percent|%]" => {intent: "dim", device, level}
  | "add" item "to my list" => {intent: "add", item}
  | "open [the]" device where kind ["door"] => {intent: "open", device}
  | "clean [the]" room => {intent: "clean", room}
}
"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Writes `home.cdpg`, a grammar of patterns, with more text after it."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rooms.json").write_text('{"room": ["hall", {"in": "living room", "out": 2}]}')

    def write(more="", old="", new="", name="home.cdpg"):
        (tmp_path / name).write_text(HOME.replace(old, new) + more)
        return Workbench(name)

    return write


@pytest.fixture
def cdpc():
    def run(*arguments, **options):
        return CliRunner().invoke(main, arguments, catch_exceptions=False, **options)

    return run


RANDOM_HEAD = """\
phrase P, Q
feature number = one | many
feature marked
tag A(one), B, C
word "a" = A
word "ab" = A | B(many)
word "b" = B(one) | B(many, marked)
word "x" = A(many) | C
start first
"""
_TESTS = ["A", "B", "C", "P", "Q", "one", "many", "marked", '"x"', '"a"', "empty", "phrase"]
_CONDITIONS = [
    "current [P]",
    "current [not P]",
    "current [not empty]",
    "agree(1st, 2nd, number)",
    "agree(2nd, 1st, number)",
    "disagree(1st, 2nd, number)",
]
_ACTIONS = [
    "attach 1st",
    "attach 1st; drop",
    "attach 1st; finish",
    "create P; attach 1st; activate second",
    "create Q; attach 1st; activate third, first",
    "create P; attach 1st; drop",
    "label 1st as marked; switch to third",
    "activate second; deactivate first",
    "drop; activate third",
]


def _random_cell(rng):
    def test():
        prefix = rng.choice(["", "", "", "", "not ", "never ", "maybe ", "only "])
        return f"{prefix}({' | '.join(rng.sample(_TESTS, rng.choice([1, 2, 2, 3])))})"

    return f"[{', '.join(test() for _ in range(rng.choice([0, 1, 1, 1, 2])))}]"


def _random_rule(rng, name):
    def pattern():
        cells = " ".join(_random_cell(rng) for _ in range(rng.choice([1, 1, 2])))
        return cells + (f" where {rng.choice(_CONDITIONS)}" if rng.random() < 0.3 else "")

    patterns = " or ".join(pattern() for _ in range(rng.choice([1, 1, 1, 2])))
    priority = rng.choice(["", "", "", "priority 5", "priority 15"])
    return f"rule {name} {priority} {{ {patterns} => {rng.choice(_ACTIONS)} }}"


@pytest.fixture(scope="session")
def random_grammars():
    """Small grammars that compile, whose packets use each other."""
    from cdpc.language.diagnostics import GrammarError

    rng, found = random.Random(3), []
    while len(found) < 40:
        text = RANDOM_HEAD
        for packet in ("first", "second", "third"):
            rules = [_random_rule(rng, f"{packet}{n}") for n in range(4)]
            use = rng.choice(["", "use first", "use second", "use third"])
            text += f"{rng.choice(['', 'ordered '])}packet {packet} {{\n{use}\n"
            text += "\n".join(rules) + "\n}\n"
        try:
            found.append(Workbench("random.cdpg", text))
        except GrammarError:
            continue
    return found
