"""The search for shadowed rules, against trying every state and against real parses."""

from functools import cache
from itertools import combinations, product

from cdpc.compiler.active_packets import packets_outside_nodes, reachable_packets
from cdpc.text.sentence import Sentence
from cdpc.tools.checking.shadowing import Shadowing
from cdpc.tools.coverage import measure_coverage

EMPTY = (frozenset({"empty"}),)
NUMBERS = {"one", "many"}


def shadowed(bench):
    found = Shadowing(bench.analysis).shadowed_rules()
    return {rule.name: {winner.name for winner in winners} for rule, winners in found}


def cell_contents(bench):
    """Every word with every choice of readings, as it comes or marked; and every phrase."""
    marks = any("marked" in a.added for rule in bench.program.rules for a in rule.actions)
    words = [(w, None) for w in ("a", "ab", "b", "x", "new")] + [("new", tag) for tag in "ABC"]
    for word, pin in words:
        listed = bench.analysis.lexicon.readings(word, pin=pin)
        readings = [frozenset({*reading, f'"{word}"'}) for reading in listed]
        yield from (c for size in (1, 2) for c in combinations(readings, size))
        yield from ((reading | {"marked"},) for reading in readings if marks)
    for features in product("PQ", ("", "one", "many"), ("", "marked")):
        yield (frozenset({"phrase", *features}),)


def winners_in_every_state(bench):
    """For each rule, the sets of earlier rules that match together with it."""
    program, cells = bench.program, list(cell_contents(bench))
    nodes = [(frozenset({"phrase", *atoms}),) for atoms in product("PQ", ("", "filled"))]
    buffers = [*product(cells, [*cells, EMPTY]), (EMPTY, EMPTY)]
    stacks = [(EMPTY, EMPTY), *product(nodes, [EMPTY, nodes[0]])]
    found = {rule.name: set() for rule in program.rules}
    reachable, rootless = reachable_packets(program), packets_outside_nodes(program)
    by_stack = {
        stack: [holds(t, {"current": stack[0], "parent": stack[1]}) for t in program.templates]
        for stack in stacks
    }
    by_buffer = {
        tuple(holds(t, dict(zip(("1st", "2nd"), buffer, strict=True))) for t in program.templates)
        for buffer in buffers
    }
    templates = program.templates
    for stack, fits, packet in product(stacks, by_buffer, reachable):
        if stack[0] != EMPTY or packet in rootless:
            both = (
                t.rule for t, a, b in zip(templates, fits, by_stack[stack], strict=True) if a and b
            )
            names = [r.name for r in both if packet in bench.packets[r.packet].activators]
            for name in set(names):
                found[name].add(frozenset(names[: names.index(name)]))
    return found


@cache
def fitting(formula, content):
    return [reading for reading in content if formula.holds(reading)]


def holds(template, state):
    """Judges only the tests on the places in `state`."""
    fits = dict(state)
    for test in (*template.pattern.tests, *template.rule.preconditions):
        if test.place in state and test.mode == "is":
            fits[test.place] = tuple(fitting(test.formula, fits[test.place]))
        elif test.place in state and bool(fitting(test.formula, state[test.place])) != (
            test.mode == "maybe"
        ):
            return False
    if "1st" not in state or not template.pattern.agreements:
        return all(fits.values())
    pairs = ((a & NUMBERS, b & NUMBERS) for a, b in product(fits["1st"], fits["2nd"]))
    wanted = template.pattern.agreements[0].wanted
    return any((not a or not b or a == b) == wanted for a, b in pairs)


def test_reports_are_sound_and_nearly_complete(random_grammars):
    reported = missed = 0
    for bench in random_grammars:
        found = shadowed(bench)
        for rule, company in winners_in_every_state(bench).items():
            if rule in found:
                assert all(found[rule] & earlier for earlier in company), rule
                reported += bool(company)
            else:
                missed += bool(company) and all(company)
    assert reported > 40
    assert missed < reported / 8


def test_a_reported_rule_fires_in_no_parse(random_grammars):
    words = ["a", "ab", "b", "x", "new"]
    sentences = [Sentence(tokens) for size in (1, 2, 3) for tokens in product(words, repeat=size)]
    for bench in random_grammars:
        assert shadowed(bench).keys() <= set(measure_coverage(bench, sentences).never_fired)
