"""The categories, features and words that learned rules can speak of."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import attrs

from cdpc.compiler.driver import Analysis, analyse
from cdpc.language.tokens import quoted
from cdpc.program.lexicon import Lexicon
from cdpc.research.rules.borrowing import borrowed_text
from cdpc.research.rules.lexicon import missing_words, observed_words
from cdpc.research.rules.names import Names, name_for
from cdpc.text.spelling import fold
from cdpc.trees.normalise import category
from cdpc.trees.tree import Tree, is_word

_NO_RULES = "start learned-nothing packet learned-nothing { }"
_GRADED_SHARE = 0.4
_LONGEST_IN_FAMILY = 4
"""Longer tags are words, and words that start alike need not be related."""


@attrs.frozen
class Label:
    name: str
    functions: tuple[str, ...]


@attrs.frozen
class Inventory:
    text: str
    """Its declarations, as the start of a grammar."""
    tags: dict[str, str]
    """The name of each tag, by its spelling in the trees."""
    labels: dict[str, Label]
    families: dict[str, list[str]]
    """Names for sets of tags that are spelled alike, such as NN and NNS."""
    grades: list[str]
    """Features that readings of most tags have, such as how common they are."""
    lexicon: Lexicon
    listed: frozenset[str]
    """The words that a pattern may name."""
    read: str
    unread: str
    """Free names, for the feature of a word whose reading is chosen, and for its absence."""


def take_inventory(trees: Sequence[Tree], base: Analysis | None, output: Path) -> Inventory:
    """What the base grammar declares, if there is one, and whatever else the trees need."""
    nodes = [node for tree in trees for node in tree.subtrees()]
    declarer = _Declarer(base)
    tags = {tag: declarer.name("tag", tag) for tag in _distinct(filter(is_word, nodes))}
    labels = {text: declarer.label(text) for text in _distinct(n for n in nodes if not is_word(n))}
    sentences = [[(word, tags[tag]) for word, tag in tree.tagged_words()] for tree in trees]
    parts = [borrowed_text(base, output)] if base else []
    parts += declarer.lines()
    words = missing_words(sentences, base.lexicon) if base else observed_words(sentences)
    text = "\n".join([*parts, "", *words])
    lexicon = (base if base and not words else analyse(output, f"{text}\n{_NO_RULES}")).lexicon
    families = _families(declarer.known["tag"].values(), declarer.names)
    listed = frozenset(map(fold, lexicon.entries))
    read, unread = map(declarer.names.fresh, ("read", "unread"))
    return Inventory(text, tags, labels, families, _grades(lexicon), lexicon, listed, read, unread)


def _distinct(nodes: Iterable[Tree]) -> list[str]:
    """Labels with many function tags come first, so that they settle the order of those."""
    return sorted({node.label for node in nodes}, key=lambda text: (-text.count("-"), text))


def _grades(lexicon: Lexicon) -> list[str]:
    tags = defaultdict(set)
    for tag, *features in lexicon.all_readings:
        for feature in features:
            tags[feature].add(tag)
    return sorted(
        name for name, found in tags.items() if len(found) > _GRADED_SHARE * len(lexicon.bare)
    )


def _families(tags: Iterable[str], names: Names) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for tag in sorted(tags):
        groups[tag[:2]].append(tag)
    alike = {
        start: [t for t in members if len(t) <= _LONGEST_IN_FAMILY]
        for start, members in groups.items()
    }
    return {names.fresh(f"any-{start}"): tags for start, tags in alike.items() if len(tags) > 1}


class _Declarer:
    def __init__(self, base: Analysis | None) -> None:
        self.names = Names(name for _, name in (base.symbols.table if base else ()))
        self.known: dict[str, dict[str, str]] = {"tag": {}, "phrase": {}}
        self.functions = list(base.program.functions if base else ())
        self.new: dict[str, list[str]] = {"tag": [], "phrase": [], "function": []}
        for known in base.program.categories if base else ():
            kind = "tag" if known.kind == "tag" else "phrase"
            self.known[kind].setdefault(known.spelling, known.name)

    def name(self, kind: str, spelling: str) -> str:
        if spelling not in self.known[kind]:
            name = self.known[kind][spelling] = self.names.fresh(name_for(spelling))
            self.new[kind].append(name + f" {quoted(spelling)}" * (name != spelling))
        return self.known[kind][spelling]

    def label(self, text: str) -> Label:
        """A label whose function tags would not print as they stand is one category."""
        bare = category(text)
        functions = text[len(bare) :].split("-")[1:]
        if all(map(self._declare_function, functions)):
            printed = [name for name in self.functions if name in functions]
            if "-".join([bare, *printed]) == text:
                return Label(self.name("phrase", bare), tuple(printed))
        return Label(self.name("phrase", text), ())

    def _declare_function(self, name: str) -> bool:
        if name not in self.functions and self.names.claim(name):
            self.functions.append(name)
            self.new["function"].append(name)
        return name in self.functions

    def lines(self) -> list[str]:
        return [f"{kind} {', '.join(entries)}" for kind, entries in self.new.items() if entries]
