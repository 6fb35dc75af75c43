"""The coverage report."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import attrs

from cdpc.tools.wording import counted, listed, marked

MOST_EXAMPLES = 3
BEST_LENGTH = 5  # in tokens; what is shorter is seldom a sentence
MOST_WORDS_SHOWN = 6
MOST_WORDS_COUNTED = 200


@attrs.define
class Occurrences:
    """A count, with a few short sentences. Its size is bounded, however long the input."""

    count: int = 0
    _shortest: list[tuple[int, str]] = attrs.Factory(list)

    def add(self, tokens: Sequence[str], position: int) -> None:
        self.count += 1
        size = abs(len(tokens) - BEST_LENGTH)
        if len(self._shortest) < MOST_EXAMPLES or size < self._shortest[-1][0]:
            with_new = dict.fromkeys([*self._shortest, (size, marked(tokens, position))])
            self._shortest = sorted(with_new, key=lambda pair: pair[0])[:MOST_EXAMPLES]

    @property
    def examples(self) -> list[str]:
        return [example for _, example in self._shortest]


@attrs.define
class Tie:
    """Two rules of equal priority matched, and only their order in the source decided."""

    winner: str
    loser: str
    steps: Occurrences = attrs.Factory(Occurrences)

    def as_json(self) -> dict[str, Any]:
        names = {"winner": self.winner, "loser": self.loser}
        return names | {"count": self.steps.count, "examples": self.steps.examples}


@attrs.define
class Cause:
    """One way in which parses fail."""

    packets: tuple[str, ...]
    found: str | None
    """The category at the marked word; None past the end, and for a loop."""
    rule: str | None
    """The rule that came nearest to matching or that loops, or the one pattern that was open."""
    message: str
    sentences: Occurrences = attrs.Factory(Occurrences)
    words: Counter[str] = attrs.Factory(Counter)
    """The marked words; only the first few hundred different ones are counted."""

    def add(self, tokens: Sequence[str], position: int) -> None:
        self.sentences.add(tokens, position)
        for word in tokens[position : position + 1]:
            if word in self.words or len(self.words) < MOST_WORDS_COUNTED:
                self.words[word] += 1

    def as_json(self) -> dict[str, Any]:
        return {
            "count": self.sentences.count,
            "packets": list(self.packets),
            "found": self.found,
            "rule": self.rule,
            "message": self.message,
            "words": dict(self.words.most_common(MOST_WORDS_SHOWN)),
            "examples": self.sentences.examples,
        }


@attrs.frozen
class Use:
    """How often an alternative of a pattern was part of a match."""

    name: str
    place: str
    count: int


@attrs.frozen
class Coverage:
    """Each collection has its most frequent member first."""

    sentences: int
    accepted: int
    firings: dict[str, int]
    """For every written rule; failed parses count up to where they stop."""
    ties: list[Tie]
    failures: list[Cause]
    patterns: list[Use] = attrs.Factory(list)

    @property
    def never_fired(self) -> list[str]:
        return [rule for rule, count in self.firings.items() if not count]

    def as_json(self) -> dict[str, Any]:
        return {
            "sentences": self.sentences,
            "accepted": self.accepted,
            "firings": self.firings,
            "never_fired": self.never_fired,
            "ties": [tie.as_json() for tie in self.ties],
            "failures": [cause.as_json() for cause in self.failures],
            "patterns": list(map(attrs.asdict, self.patterns)),
        }

    def lines(self, top: int | None = None) -> Iterator[str]:
        """`top` limits the alternatives, ties and causes that are shown."""
        share = f" ({self.accepted / self.sentences:.1%})" if self.sentences else ""
        yield f"{self.accepted:,} of {counted(self.sentences, 'sentence')} accepted{share}"
        fired = [f"{rule}={count}" for rule, count in self.firings.items() if count]
        yield from _section(f"Fired: {counted(len(fired), 'rule')}", listed(fired))
        unfired = self.never_fired
        yield from _section(f"Never fired: {counted(len(unfired), 'rule')}", listed(unfired))
        used = [f"{use.name}: {use.count}" for use in self.patterns if use.count]
        yield from _section(_heading("Matched", "alternative", len(used), top), listed(used[:top]))
        unused = [f"  {use.name} ({use.place})" for use in self.patterns if not use.count]
        heading = _heading("Never matched", "alternative", len(unused), top)
        yield from _section(heading, unused[:top])
        ties = [line for tie in self.ties[:top] for line in _tie_lines(tie)]
        yield from _section(_heading("Ties", "pair", len(self.ties), top), ties)
        causes = [line for cause in self.failures[:top] for line in _cause_lines(cause)]
        yield from _section(_heading("Failures", "cause", len(self.failures), top), causes)

    def __str__(self) -> str:
        return "\n".join(self.lines())


def _section(heading: str, lines: list[str]) -> list[str]:
    return ["", heading, *lines] if lines else []


def _heading(title: str, noun: str, count: int, top: int | None) -> str:
    return (
        f"{title}: "
        + (f"the first {top} of " if top and top < count else "")
        + counted(count, noun)
    )


def _tie_lines(tie: Tie) -> Iterator[str]:
    yield f"{tie.steps.count:>7}  {tie.winner} before {tie.loser}"
    yield from (f"{'':11}{example}" for example in tie.steps.examples[:1])


def _cause_lines(cause: Cause) -> Iterator[str]:
    yield f"{cause.sentences.count:>7}  {cause.message}"
    if cause.words and cause.sentences.count > len(cause.sentences.examples):
        words = "  ".join(f"{w} ({n})" for w, n in cause.words.most_common(MOST_WORDS_SHOWN))
        yield f"{'':9}at: {words}"
    yield from (f"{'':11}{example}" for example in cause.sentences.examples)
