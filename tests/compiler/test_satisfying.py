"""The solver behind "can never match", against trying every reading."""

from itertools import chain, combinations, product

from hypothesis import given, settings
from hypothesis import strategies as st

from cdpc.compiler.driver import compile_text
from cdpc.compiler.satisfying import Solver
from cdpc.program.formula import all_of, any_of, atom, negation

GRAMMAR = compile_text("""
    tag N, V  phrase P  clause S
    feature number = one | many  feature valency = object | none
    word "a" = N(one)  word "b" = V(object, none)
    start p  packet p { rule r { ["a" | "b"] => create P } }
""")
SOLVER = Solver(GRAMMAR.program, GRAMMAR.lexicon)


def subsets(*names):
    return list(chain.from_iterable(combinations(names, n) for n in range(len(names) + 1)))


def readings(*choices):
    return [set(chain.from_iterable(choice)) for choice in product(*choices)]


# A word has both valencies, so only the numbers exclude each other.
FEATURES = [(), ("one",), ("many",)], subsets("object", "none")
WORDS = readings([(), ("N",), ("V",)], [(), ('"a"',), ('"b"',)], *FEATURES)
NODES = readings([("phrase",)], [(), ("P",), ("S",)], subsets("filled", "has N"), *FEATURES)
IN_A_CELL = [{"empty"}, *WORDS, *NODES]

formulas = st.recursive(
    st.sampled_from(sorted(set().union(*IN_A_CELL))).map(atom),
    lambda inner: st.one_of(
        inner.map(negation),
        st.lists(inner, min_size=2, max_size=4).map(all_of),
        st.lists(inner, min_size=2, max_size=3).map(any_of),
    ),
    max_leaves=8,
)


@settings(max_examples=300)
@given(st.lists(formulas, min_size=1, max_size=4).map(all_of))
def test_the_solver_finds_a_reading_exactly_when_there_is_one(formula):
    found = SOLVER.solve("1st", formula)
    assert (found is not None) == any(map(formula.holds, IN_A_CELL))
    if found is not None:
        assert formula.holds(found)
        assert any(found <= reading for reading in IN_A_CELL)
