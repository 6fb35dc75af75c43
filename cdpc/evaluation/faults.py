"""Scoring the faults that a parser finds: in learners' sentences, and in edited text."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from cdpc.api.parser import Parser
from cdpc.api.result import Problem, Result
from cdpc.errors import InputError
from cdpc.evaluation.report import Miss, Report, Tally
from cdpc.evaluation.tables import read_rows
from cdpc.streams import Source, source_name
from cdpc.text.formats import format_of, read_sentences
from cdpc.text.splitter import tokenize

Tokens = Sequence[str]


class Corrected(NamedTuple):
    group: str
    place: str
    tokens: Tokens
    corrections: Sequence[Tokens]


def read_corrected(source: Source, corrections: Sequence[Source]) -> list[Corrected]:
    """From files that have a tokenised sentence on each line, in step."""
    name = source_name(source)
    written, *others = (
        [sentence.tokens for sentence in read_sentences(path, "tokens")]
        for path in (source, *corrections)
    )
    for path, lines in zip(corrections, others, strict=True):
        if len(lines) != len(written):
            cause = f"the number of lines is {len(lines):,}, but in {name} it is {len(written):,}"
            raise InputError(source_name(path), None, cause)
    rows = enumerate(zip(written, *others, strict=True), 1)
    return [Corrected(name, f"{name}:{n}", tokens, more) for n, (tokens, *more) in rows if tokens]


def read_intended(source: Source) -> list[Corrected]:
    """From the tab-separated columns `sentence` and `intended`, both tokenised."""
    name = source_name(source)
    return [
        Corrected(name, f"{name}:{number}", row["sentence"].split(), [row["intended"].split()])
        for number, row in read_rows(source, ("sentence", "intended"))
    ]


def evaluate_corrected(
    parser: Parser, items: Sequence[Corrected], ignored: Collection[str] = ()
) -> Report:
    """A sentence is faulty if every corrector changed a word, and found by a flag at a change."""
    tally = Tally()
    results = parser.pipe(item.tokens for item in items)
    for item, result in zip(items, results, strict=True):
        _add_written(tally, item, _problems(result, ignored))
    corrections = [(item, tokens) for item in items for tokens in item.corrections if tokens]
    results = parser.pipe(tokens for _, tokens in corrections)
    for (item, tokens), result in zip(corrections, results, strict=True):
        problems = _problems(result, ignored)
        tally.add(item.group, corrections=1, flagged=bool(problems))
        tally.misses += (Miss(item.place, " ".join(tokens), p.message) for p in problems)
    shares = {"found": "faulty", "flagged": "corrections", "matched": "replacements"}
    columns = {
        key: of for part, whole in shares.items() for key, of in [(whole, None), (part, whole)]
    }
    return tally.report("file", columns)


def _add_written(tally: Tally, item: Corrected, problems: Sequence[Problem]) -> None:
    text = " ".join(item.tokens)
    changes = [list(_changed_spans(item.tokens, other)) for other in item.corrections]
    if all(changes):
        spans = [span for each in changes for span in each]
        is_found = any(_is_near(problem, *span) for problem in problems for span in spans)
        tally.add(item.group, faulty=1, found=is_found)
        if not is_found:
            tally.misses.append(Miss(item.place, text, "no fault found"))
    for problem in problems:
        if problem.replacement is not None:
            words = tokenize(problem.replacement).tokens
            edited = [*item.tokens[: problem.token], *words, *item.tokens[problem.end :]]
            is_made = any(_is_on_the_way(item.tokens, edited, other) for other in item.corrections)
            tally.add(item.group, replacements=1, matched=is_made)
            if not is_made:
                tally.misses.append(
                    Miss(item.place, text, f"no corrector agrees: {problem.message}")
                )


def _changed_spans(written: Tokens, corrected: Tokens) -> Iterator[tuple[int, int]]:
    """A change of case or of punctuation alone does not count."""
    old, new = ([token.lower() for token in tokens] for tokens in (written, corrected))
    for name, start, end, first, last in SequenceMatcher(None, old, new, False).get_opcodes():
        if name != "equal" and any(map(str.isalnum, "".join(old[start:end] + new[first:last]))):
            yield start, end


def _is_near(problem: Problem, start: int, end: int) -> bool:
    return start - 1 <= problem.token <= max(end, start + 1)


def _is_on_the_way(written: Tokens, edited: Tokens, corrected: Tokens) -> bool:
    """Whether the edit is part of some shortest way from the sentence to its correction."""
    return _distance(written, edited) + _distance(edited, corrected) == _distance(
        written, corrected
    )


def _distance(old: Tokens, new: Tokens) -> int:
    """Levenshtein's, over tokens."""
    row = list(range(len(new) + 1))
    for number, token in enumerate(old, 1):
        above, row = row, [number]
        for place, other in enumerate(new):
            row.append(min(above[place] + (token != other), above[place + 1] + 1, row[-1] + 1))
    return row[-1]


def evaluate_edited(
    parser: Parser, sources: Iterable[Source], ignored: Collection[str] = ()
) -> Report:
    """The share of sentences that are flagged, in text that is taken to have no faults."""
    tally = Tally()
    for source in sources:
        name, sentences = source_name(source), read_sentences(source, format_of(source))
        for number, result in enumerate(parser.pipe(s for s in sentences if s.tokens), 1):
            problems, text = _problems(result, ignored), " ".join(result.sentence.tokens)
            tally.add(name, sentences=1, flagged=bool(problems))
            tally.misses += (Miss(f"{name}: sentence {number}", text, p.message) for p in problems)
    return tally.report("file", {"sentences": None, "flagged": "sentences"})


def _problems(result: Result, ignored: Collection[str]) -> list[Problem]:
    return [problem for problem in result.problems or () if problem.kind not in ignored]
