"""Small random grammars that use every construct, and what is needed to run them."""

from functools import cache
from pathlib import Path
from random import Random

from cdpc.compiler.driver import analyse, build
from cdpc.compiler.python_parser import python_parser
from cdpc.language.diagnostics import GrammarError

WORDS = ["a", "b", "c", "d", "e", "A", "other"]
HEAD = """
clause S
phrase P, Q, F
function SBJ, OBJ
fragment F
feature number = one | many
feature mark
tag N(one), V, D
register topic, gap
inherit topic, mark
word "a" = N | V(many)
word "b" = N(many) | N(mark) | D
word "c" = V(one, mark) | D(many)
word "d" = D
word "e" = V
guess capitalised "*" = N(mark)
guess "*" = N | V
define head = N | V
start outer
"""
# Rules of low priority that carry most parses through to the end.
FALLBACK = """
packet outer { use shared
  rule open priority 20 { [not empty] where current [empty]
    => create S; attach 1st; activate inner }
  %s }
packet inner { use shared
  rule end priority 19 { [empty] where parent [empty] => finish }
  rule close priority 20 { [empty] => drop }
  rule take priority 21 { [not empty] => attach 1st }
  %s }
ordered packet shared { %s }
"""
TESTS = [
    *["N", "V", "D", "head", "P | Q", "phrase", "one", "many", "mark", '"a"', '"b" | "c"', ""],
    *["not N", "never V", "maybe D", "only head", "N, many", "head, not mark", "D | never N"],
]
CONDITIONS = [
    *["current [P]", "current [has N]", "current [not has SBJ]", "parent [S]", "clause [mark]"],
    *["last [V]", "topic [empty]", "gap [not empty]", "current [shifted]", "current [filled]"],
    *["agree(1st, 2nd, number)", "agree(1st, current, number)", "disagree(1st, last, number)"],
    *["agree(1st, 2nd, number), agree(2nd, 3rd, number)", "(last [N] or current [mark])"],
]
MOVES = [
    *["attach 1st", "attach 1st as SBJ", "attach 1st; drop", "attach 1st as OBJ; attach 1st"],
    *["create P; attach 1st; activate inner", "create Q; attach 1st; drop; attach 1st"],
    *["create P at 2nd; attach 1st; activate inner", "create Q at 3rd; attach 1st; drop"],
    *["wrap in Q; attach 1st; activate inner", "create S; attach 1st; switch to inner, shared"],
    *['insert "*"; attach 1st', "drop; attach 1st", "attach 1st; deactivate shared"],
    'create P; insert "*T*" bound to topic; drop; attach 1st; attach 1st',
]
EXTRAS = [
    *["label mark", "label many", "unlabel mark", "label 1st as mark", "unlabel 1st as mark"],
    *["copy number from 1st", "copy number from last to parent", "copy mark from 2nd to 1st"],
    *["set topic to 1st", "set topic to current", "set gap to last on clause", "clear topic"],
]


def _rule(random, name):
    def pattern():
        cells = " ".join(f"[{random.choice(TESTS)}]" for _ in range(random.choice([1, 1, 2, 3])))
        return cells + (f" where {random.choice(CONDITIONS)}" if random.random() < 0.5 else "")

    patterns = " or ".join(pattern() for _ in range(random.choice([1, 1, 2])))
    actions = "; ".join([*random.sample(EXTRAS, random.randrange(3)), random.choice(MOVES)])
    return f"rule {name} priority {random.randrange(5, 8)} {{ {patterns} => {actions} }}"


def compile_both(text):
    """The compiled grammar, and the namespace of its parser.py."""
    analysis = analyse(Path("test.cdpg"), text)
    module = {"__name__": "parser"}
    exec(python_parser(analysis.program, analysis.lexicon, analysis.phrases), module)
    return build(analysis), module


@cache
def random_grammar(seed, declarations=""):
    """Rules are one a line, and those that the compiler refuses are left out."""
    random = Random(seed)
    packets = [
        "".join(f"\n{_rule(random, f'r{packet}{n}')}\n" for n in range(count))
        for packet, count in enumerate([2, 7, 5])
    ]
    lines = (declarations + HEAD + FALLBACK % tuple(packets)).splitlines()
    while True:
        try:
            return compile_both("\n".join(lines))
        except GrammarError as error:
            for diagnostic in error.diagnostics:
                assert lines[diagnostic.span.line - 1].startswith("rule r"), str(error)
            for diagnostic in error.diagnostics:
                lines[diagnostic.span.line - 1] = ""


def random_strings(seed, count):
    random = Random(seed)
    return [random.choices(WORDS, k=random.randint(1, 8)) for _ in range(count)]
