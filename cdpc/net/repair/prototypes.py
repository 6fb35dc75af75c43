"""Choosing the words that repairs supply or read others as, from the grammar's sentences."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable

from cdpc.machine.menu import Prototype
from cdpc.net.repair.lookalikes import inflectional_values
from cdpc.program.formula import word_atom
from cdpc.program.lexicon import Reading
from cdpc.program.program import Program
from cdpc.proof.samples import Sample
from cdpc.proof.words import WordSampler
from cdpc.text.spelling import fold

_MOST_SINGLE, _MOST_BLENDED, _MOST_RECASTS = 18, 18, 16
_SINGLE_SHARE, _TAG_SHARE, _TYPICAL_SHARE = 0.005, 0.002, 0.4

Uses = Counter[tuple[str, Reading]]


def choose_prototypes(
    program: Program, sampler: WordSampler, clean: Iterable[Sample]
) -> tuple[Prototype, ...]:
    """Stand-ins for the commonest words and for each common tag, and a recast for each such tag."""
    uses = _uses(program, sampler, clean)
    total = uses.total()
    singles: dict[Reading, str] = {}
    for (word, reading), count in uses.most_common():
        if count >= _SINGLE_SHARE * total and len(singles) < _MOST_SINGLE:
            singles.setdefault(reading, word)
    by_tag = defaultdict[str, Uses](Counter)
    for (word, reading), count in uses.items():
        # Among the words of a tag, one that is very common must not drown the open class.
        by_tag[reading[0]][word, reading] = min(count, max(1, total // 2000))
    totals = Counter[str]()
    for (_, reading), count in uses.items():
        totals[reading[0]] += count
    tags = [tag for tag, count in totals.most_common() if count >= _TAG_SHARE * total]
    blends = [_typical(by_tag[tag], uses) for tag in tags]
    inflectional = inflectional_values(program)
    features = {value for feature in program.features for value in feature.values} - inflectional
    inflecting = sorted(
        blends, key=lambda prototype: -len(inflectional.intersection(prototype.reading))
    )
    return (
        *(Prototype(word, reading) for reading, word in singles.items()),
        *[m for m in blends if set(m.reading) not in map(set, singles)][:_MOST_BLENDED],
        *(
            Prototype(
                m.word, m.reading, tuple(sorted(_atoms(by_tag[m.reading[0]]).keys() & features))
            )
            for m in inflecting[:_MOST_RECASTS]
        ),
    )


def _uses(program: Program, sampler: WordSampler, clean: Iterable[Sample]) -> Uses:
    tagged = Counter[tuple[str, str]]()
    for sample in clean:
        tagged.update(zip(sampler.lowered(sample.tokens, sample.tags), sample.tags, strict=True))
    uses, named = Uses(), set(program.words)
    for (word, tag), count in tagged.items():
        if reading := sampler.reading(word, tag):
            name = (word_atom(fold(word)),) if fold(word) in named else ()
            uses[word, reading + name] += count
    return uses


def _atoms(uses: Uses) -> Counter[str]:
    counts = Counter[str]()
    for (_, reading), count in uses.items():
        counts.update(dict.fromkeys(reading, count))
    return counts


def _typical(group: Uses, uses: Uses) -> Prototype:
    """A reading with the atoms that many of a tag's words have, and the nearest real word."""
    least = _TYPICAL_SHARE * group.total()
    reading = tuple(name for name, count in _atoms(group).items() if count >= least)
    word, _ = min(group, key=lambda use: (len(set(use[1]) ^ set(reading)), -uses[use]))
    return Prototype(word, reading)
