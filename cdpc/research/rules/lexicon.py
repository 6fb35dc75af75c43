"""The `word` and `guess` lines of a learned grammar."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from cdpc.compiler.word_tables import MOST_LISTED
from cdpc.language.tokens import quoted
from cdpc.program.lexicon import Lexicon, Reading, opens_sentence
from cdpc.text.spelling import straighten

Tagged = Sequence[tuple[str, str]]
"""A sentence's words, each with the name of its tag."""

_LONGEST_SUFFIX = 3
_LEAST_WITH_SUFFIX = 4
_LEAST_GUESSED_SHARE = 0.04
_MOST_GUESSED = 8


def readings_text(readings: Iterable[Reading]) -> str:
    return " | ".join(tag + f"({', '.join(rest)})" * bool(rest) for tag, *rest in readings)


def word_lines(entries: Mapping[str, Sequence[Reading]]) -> list[str]:
    groups = defaultdict(list)
    for word in sorted(entries):
        groups[readings_text(entries[word])].append(quoted(word))
    return [f"word {', '.join(words)} = {readings}" for readings, words in sorted(groups.items())]


def positioned(sentence: Tagged) -> Iterator[tuple[str, str, bool]]:
    """Each word and tag, and whether a capital there may be due to its position."""
    for position, (word, tag) in enumerate(sentence):
        yield straighten(word), tag, position == 0 or opens_sentence(sentence[position - 1][0])


def missing_words(sentences: Iterable[Tagged], lexicon: Lexicon) -> list[str]:
    """Entries for the words that have a tag in the trees which the lexicon does not give them."""
    entries: dict[str, list[Reading]] = {}
    for word, tag, initial in (item for sentence in sentences for item in positioned(sentence)):
        if all(reading[0] != tag for reading in lexicon.readings(word, initial)):
            known = entries.setdefault(word, [r for r in lexicon.readings(word, initial) if r[0]])
            if (tag,) not in known:
                known[MOST_LISTED - 1 :] = [(tag,)]
    return word_lines(entries)


def observed_words(sentences: Sequence[Tagged]) -> list[str]:
    """A lexicon from the trees alone: each word's tags, commonest first, and guesses for others."""
    counts = _tag_counts(sentences)
    entries = {word: [(t,) for t, _ in c.most_common(MOST_LISTED)] for word, c in counts.items()}
    for word in [word for word in entries if "-LRB-" in word or "-RRB-" in word]:
        entries.setdefault(word.replace("-LRB-", "(").replace("-RRB-", ")"), entries[word])
    return [*word_lines(entries), "", *_guesses(counts)]


def _tag_counts(sentences: Sequence[Tagged]) -> dict[str, Counter[str]]:
    items = [item for sentence in sentences for item in positioned(sentence)]
    capitals = Counter[str]()
    for word, tag, initial in items:
        capitals[tag] += 0 if initial else 1 if word[0].isupper() else -1
    inner = {(word, tag) for word, tag, initial in items if not initial}
    counts = defaultdict[str, Counter[str]](Counter)
    for word, tag, _ in items:
        keeps_case = (word, tag) in inner or capitals[tag] > 0
        counts[word if keeps_case else word.lower()][tag] += 1
    return counts


def _guesses(counts: Mapping[str, Counter[str]]) -> Iterator[str]:
    """Unknown words behave like the rarest known ones."""
    rarest = min(tags.total() for tags in counts.values())
    capitalised, numbers, other = Counter[str](), Counter[str](), Counter[str]()
    suffixes = defaultdict[str, Counter[str]](Counter)
    for word, tags in counts.items():
        if tags.total() <= 2 * rarest:
            kind = capitalised if word[0].isupper() else numbers if word[0].isdigit() else other
            kind.update(list(tags))
            for length in range(1, _LONGEST_SUFFIX + 1):
                if kind is other and len(word) > length + 1 and word[-length:].isalpha():
                    suffixes[word[-length:]].update(list(tags))
    if capitalised:
        yield f'guess capitalised "*" = {_likely(capitalised)}'
    if numbers:
        yield f'guess "[0-9]*" = {_likely(numbers)}'
    other = other or capitalised or numbers
    for suffix, tags in reversed(_informative_suffixes(suffixes, other).items()):
        yield f"guess {quoted('*' + suffix)} = {_likely(tags)}"
    yield f'guess "*" = {_likely(other)}'


def _informative_suffixes(
    suffixes: Mapping[str, Counter[str]], otherwise: Counter[str]
) -> dict[str, Counter[str]]:
    """Those whose likeliest tag is not that of a shorter one, shortest first."""
    kept: dict[str, Counter[str]] = {}
    for suffix in sorted(suffixes, key=lambda suffix: (len(suffix), suffix)):
        endings = (suffix[start:] for start in range(1, len(suffix)))
        shorter = next((kept[ending] for ending in endings if ending in kept), otherwise)
        [(tag, count)] = suffixes[suffix].most_common(1)
        is_clear = count >= max(_LEAST_WITH_SUFFIX, suffixes[suffix].total() / 2)
        if is_clear and tag != shorter.most_common(1)[0][0]:
            kept[suffix] = suffixes[suffix]
    return kept


def _likely(tags: Counter[str]) -> str:
    ranked = tags.most_common(_MOST_GUESSED)
    return " | ".join(tag for tag, n in ranked if n >= _LEAST_GUESSED_SHARE * ranked[0][1])
