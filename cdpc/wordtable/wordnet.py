"""Reading the WordNet database: senses, use counts, verb frames, glosses and irregular forms."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import attrs

from cdpc.errors import InputError
from cdpc.files import read_text
from cdpc.wordtable.features import ADJECTIVE, ADVERB, NOUN, VERB

_SUFFIXES = {NOUN: "noun", VERB: "verb", ADJECTIVE: "adj", ADVERB: "adv"}
_KEY_CLASSES = {"1": NOUN, "2": VERB, "3": ADJECTIVE, "4": ADVERB, "5": ADJECTIVE}


@attrs.frozen
class Sense:
    """One meaning of a word."""

    topic: int  # the number of the lexicographer file
    rank: int = 1
    count: int = 0  # uses in the sense-tagged corpus
    frames: frozenset[int] = frozenset()
    position: str = ""  # of an adjective: "a" before the noun, "p" or "ip" after it
    instance: bool = False  # one person or place, and not a kind
    gloss: str = ""

    @property
    def weight(self) -> float:
        """Its expected uses. Senses are listed commonest first, so rank stands in for a count."""
        return self.count + 1 / self.rank


@attrs.frozen
class WordNet:
    """Senses by spelling and word class. Spellings keep their capitals; `_` joins words."""

    senses: dict[tuple[str, str], list[Sense]]
    glosses: list[str]
    # By lemma and word class, the forms that are not the lemma with a plain ending.
    exceptions: dict[tuple[str, str], list[str]]


def read_wordnet(folder: Path) -> WordNet:
    """The database in a folder of `data.*`, `index.*`, `*.exc` and `cntlist.rev` files."""
    counts = _sense_counts(folder / "cntlist.rev")
    senses: dict[tuple[str, str], list[Sense]] = defaultdict(list)
    glosses = []
    for word_class, suffix in _SUFFIXES.items():
        offsets = {
            fields[0]: fields[-int(fields[2]) :]
            for _, line in _records(folder / f"index.{suffix}")
            if len(fields := line.split()) > 2 and fields[2].isdecimal()
        }
        path = folder / f"data.{suffix}"
        for number, line in _records(path):
            try:
                for word, sense in _synset(line):
                    rank = offsets[word.lower()].index(line[:8]) + 1
                    count = counts.get((word.lower(), word_class, rank), 0)
                    senses[word, word_class].append(attrs.evolve(sense, rank=rank, count=count))
            except (ValueError, LookupError):
                raise InputError(path, number, f"not a synset of index.{suffix}") from None
            glosses.append(line.partition(" | ")[2])
    for group in senses.values():
        group.sort(key=lambda sense: sense.rank)
    return WordNet(dict(senses), glosses, _exceptions(folder))


def _exceptions(folder: Path) -> dict[tuple[str, str], list[str]]:
    """A line is a form and its lemmas."""
    forms = defaultdict(list)
    for word_class, suffix in _SUFFIXES.items():
        for _, line in _records(folder / f"{suffix}.exc"):
            form, *lemmas = line.split()
            for lemma in lemmas:
                forms[lemma, word_class].append(form)
    return dict(forms)


def _records(path: Path) -> Iterator[tuple[int, str]]:
    """Numbered lines, without the indented licence."""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip() and not line.startswith(" "):
            yield number, line


def _sense_counts(path: Path) -> dict[tuple[str, str, int], int]:
    counts = {}
    for number, line in _records(path):
        try:
            key, rank, count = line.split()
            lemma, _, code = key.partition("%")
            counts[lemma, _KEY_CLASSES[code[0]], int(rank)] = int(count)
        except (ValueError, LookupError):
            raise InputError(path, number, "expected a sense key, its rank and a count") from None
    return counts


def _synset(line: str) -> Iterator[tuple[str, Sense]]:
    """A record is: offset, topic, type, words, pointers, then any `+ frame word` triples."""
    head, _, gloss = line.partition(" | ")
    fields = head.split()
    pointers = 4 + 2 * int(fields[3], 16)
    end = pointers + 1 + 4 * int(fields[pointers])
    instance = "@i" in fields[pointers:end]
    frames = list(zip(fields[end + 2 :: 3], fields[end + 3 :: 3], strict=True))
    for place, entry in enumerate(fields[4:pointers:2], 1):
        word, _, position = entry.removesuffix(")").partition("(")
        own = frozenset(int(frame) for frame, owner in frames if int(owner, 16) in (0, place))
        yield word, Sense(int(fields[1]), 1, 0, own, position, instance, gloss)


def share(senses: list[Sense], holds: Callable[[Sense], object]) -> float:
    """The part of a word's uses that have a sense of which something holds."""
    total = sum(sense.weight for sense in senses)
    return sum(sense.weight for sense in filter(holds, senses)) / total if total else 0
