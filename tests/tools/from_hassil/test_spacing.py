import random
import re

from cdpc.meaning.templates import Group, RuleReference, expansions, parse_template
from cdpc.tools.from_hassil.resolving import Grammar
from cdpc.tools.from_hassil.spacing import tidied


def template(generator, rules, depth=2):
    def part():
        kind = generator.randrange(7 if depth else 5)
        if kind < 5:
            return generator.choice(["a", "b", " ", " ", *(f"<{rule}>" for rule in rules)])
        options = [template(generator, rules, depth - 1) for _ in range(generator.randint(1, 2))]
        return ("({})" if kind == 5 else "[{}]").format("|".join(options))

    return "".join(part() for _ in range(generator.randint(1, 3)))


def texts(group, rules):
    def inlined(part):
        if isinstance(part, RuleReference):
            return inlined(rules[part.name])
        if not isinstance(part, Group):
            return part
        return Group(tuple(tuple(map(inlined, one)) for one in part.sequences), part.optional)

    return {re.sub(" +", " ", text).strip() for text in expansions(inlined(group))}


def test_moving_spaces_changes_nothing_that_is_matched():
    generator = random.Random(1)
    for _ in range(1500):
        rules = {}
        for name in "xy":
            rules[name] = parse_template(f"({template(generator, list(rules), depth=1)})")
        sentence = parse_template(f"({template(generator, ['y'], depth=1)})")
        after = tidied(Grammar(None, rules=rules, sentences={None: [sentence]}))
        assert texts(after.sentences[None][0], after.rules) == texts(sentence, rules)
