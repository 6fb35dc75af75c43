"""Heads, relations, UPOS and lemmas against Universal Dependencies."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from cdpc.api.parser import Parser
from cdpc.api.result import NEEDS_DEPENDENCIES
from cdpc.errors import CdpcError
from cdpc.evaluation.report import Miss, Report, Tally
from cdpc.streams import Source, source_name
from cdpc.text.conllu import Word
from cdpc.treebank.training.reading import read_dependencies
from cdpc.trees.dependencies import MEASURES, ROOT, Dependencies, compare


def evaluate_dependencies(parser: Parser, sources: Iterable[Source]) -> Report:
    """The share of words that are right by each measure, by file."""
    if not parser.has_dependencies:
        raise CdpcError(f"this measure {NEEDS_DEPENDENCIES}")
    tally = Tally()
    for source in sources:
        name, sentences = source_name(source), read_dependencies([source])
        results = parser.pipe([word.form for word in words] for words in sentences)
        for number, (words, result) in enumerate(zip(sentences, results, strict=True), 1):
            assert result.dependencies is not None
            right = compare(_gold(words), result.dependencies)
            counts = {measure: sum(marks) for measure, marks in right.items()}
            tally.add(name, sentences=1, words=len(words), **counts)
            if cause := _first_fault(words, result.dependencies, right):
                place = f"{name}, sentence {number}"
                tally.misses.append(Miss(place, " ".join(result.tokens), cause))
    shares = dict.fromkeys(MEASURES, "words")
    return tally.report("file", {"sentences": None, "words": None, **shares})


def _gold(words: Sequence[Word]) -> Dependencies:
    columns = zip(*((w.head, w.relation, w.upos, w.lemma) for w in words), strict=True)
    return Dependencies._make(map(list, columns))


def _first_fault(words: Sequence[Word], found: Dependencies, right: dict[str, list[bool]]) -> str:
    def shown(of: Dependencies, n: int) -> str:
        head = "" if of.heads[n] == ROOT else f' of "{words[of.heads[n]].form}"'
        return f"{of.relations[n]}{head} ({of.upos[n]}, {of.lemmas[n] if of.lemmas else '_'})"

    for n, marks in enumerate(zip(*right.values(), strict=True)):
        if not all(marks):
            return f'"{words[n].form}" is {shown(found, n)}, not {shown(_gold(words), n)}'
    return ""
