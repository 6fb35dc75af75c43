"""hassil's `required_keywords`, which no pattern can state, but which sentences often imply."""

from __future__ import annotations

from itertools import groupby, islice

from attrs import frozen

from cdpc.meaning.normalising import fold
from cdpc.meaning.templates import SPACE, Group, Part, RuleReference, Text, expansions, leaves
from cdpc.tools.from_hassil.resolving import Grammar

_MOST_FORMS = 1000


def check_keywords(grammar: Grammar) -> None:
    """Refuses a block that would match more without its keywords. The grammar must be tidied."""
    for block, groups in grammar.sentences.items():
        if block.keywords is None or not block.keywords.items():
            continue
        keywords = _Keywords({fold(word.text()) for word in block.keywords.items()}, {})
        for name, body in grammar.rules.items():
            keywords.in_rule[name] = keywords.are_in(body)
        for sentence, group in zip(block.sentences, groups, strict=True):
            if not keywords.are_in(group):
                cause = f"{sentence.place.words()!r} can match without these"
                raise block.keywords.fault(f"{cause}; put them in the sentence, or remove them")


@frozen
class _Keywords:
    words: set[str]
    in_rule: dict[str, bool]

    def are_in(self, group: Group) -> bool:
        """Whether every match is sure to hold one."""
        need = any if group.any_order else all
        return not group.optional and need(map(self._in_sequence, group.sequences))

    def _in_sequence(self, parts: tuple[Part, ...]) -> bool:
        return any(self._in_word(tuple(run)) for _, run in groupby(parts, lambda p: p == SPACE))

    def _in_word(self, parts: tuple[Part, ...]) -> bool:
        word, first = Group((parts,)), parts[0]
        if len(parts) == 1 and isinstance(first, RuleReference | Group):
            return self.are_in(first) if isinstance(first, Group) else self.in_rule[first.name]
        if not all(isinstance(leaf, Text) for leaf in leaves(word)):
            return False
        forms = list(islice(expansions(word), _MOST_FORMS))
        return len(forms) < _MOST_FORMS and all(self.words & {*fold(f).split()} for f in forms)
