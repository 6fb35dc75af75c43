import random

from cdpc.meaning.prefixes import PrefixTable


def test_strings_are_found_as_by_trying_each():
    generator = random.Random(1)
    for _ in range(30):
        strings = {"".join(generator.choices("ab", k=generator.randint(1, 6))) for _ in range(30)}
        table, text = PrefixTable({s: s for s in strings}), "".join(generator.choices("ab", k=20))
        for start in range(len(text) + 1):
            expected = [(start + len(s), s) for s in strings if text.startswith(s, start)]
            assert table.at(text, start) == sorted(expected)
