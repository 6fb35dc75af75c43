"""The parser for a compiled `.cdpg` grammar."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import count, repeat

from cdpc.api.parser import Parser
from cdpc.api.result import REPAIR, RULES, Problem, Result, Step
from cdpc.checker.diagnosis import MOST_OTHER_RULES, Diagnosis
from cdpc.errors import CdpcError
from cdpc.machine.engine import DECIDERS, Engine, Mode, Run
from cdpc.machine.net import Net
from cdpc.machine.strengths import Strengths
from cdpc.program import layout as at
from cdpc.program.compiled import CompiledGrammar
from cdpc.proof.agreement import prove
from cdpc.text.listed import ListedWords
from cdpc.text.sentence import Sentence
from cdpc.trees.tree import Tree


class DeterministicParser(Parser):
    def __init__(
        self,
        grammar: CompiledGrammar,
        decider: str,
        net: Net | None = None,
        mode: Mode = "compiled",
        *,
        is_proved: bool = False,
    ) -> None:
        """`is_proved` spares proving the net when a verdict is first wanted."""
        if decider not in DECIDERS:
            raise CdpcError(f"there is no decider {decider!r}; choose from {', '.join(DECIDERS)}")
        if decider == "net" and net is None:
            raise CdpcError("the decider net needs a trained net")
        self.grammar, self.decider = grammar, decider
        self.engine = Engine(grammar, net, mode)
        self.diagnosis = Diagnosis(self.engine)
        self._is_proved = is_proved

    @cached_property
    def _follows_rules(self) -> bool:
        """Whether the decider takes the rules' step wherever there is one, and else a repair."""
        is_known = self.decider != "net" or self._is_proved
        return is_known or prove(self.engine.net, self.grammar) is None

    @property
    def tags(self) -> Collection[str]:
        return self.grammar.lexicon.bare.keys()

    @property
    def listed_words(self) -> ListedWords:
        return self.grammar.listed_words

    def parse_batch(self, sentences: Sequence[Sentence]) -> list[Result]:
        return list(self._results(sentences))

    def _results(self, sentences: Sequence[Sentence]) -> Iterable[Result]:
        sentences = self.listed_words.join_all(sentences)
        batch = _Batch(self, sentences)
        return map(DeterministicResult, sentences, batch.run.trees.each(), repeat(batch), count())


class _Batch:
    """One run, and what is worked out from it when a result is first asked."""

    def __init__(self, parser: DeterministicParser, sentences: Sequence[Sentence]) -> None:
        self.parser, self.sentences = parser, sentences
        self.run = parser.engine.run(sentences, parser.decider)

    @cached_property
    def by_rules(self) -> Run:
        """A net that fails its proof says nothing about what the rules accept."""
        parser = self.parser
        return self.run if parser._follows_rules else parser.engine.run(self.sentences, "rules")

    @cached_property
    def logged(self) -> Run:
        return self.parser.engine.explain(self.run)

    @cached_property
    def near_misses(self) -> at.Array:
        return self.parser.engine.near_misses(self.run, 1 + MOST_OTHER_RULES)

    @cached_property
    def strengths(self) -> Strengths | None:
        return Strengths.of_run(self.logged) if self.parser.decider == "net" else None


class DeterministicResult(Result):
    def __init__(self, sentence: Sentence, tree: Tree | None, batch: _Batch, number: int) -> None:
        self.sentence, self.tree = sentence, tree
        self._batch, self._number = batch, number

    @property
    def source(self) -> str | None:
        return None if self.tree is None else RULES if self.grammatical else REPAIR

    @property
    def grammatical(self) -> bool:
        return self._batch.by_rules.accepts(self._number)

    @property
    def problems(self) -> list[Problem]:
        if self.grammatical:
            return []
        diagnosis, run = self._batch.parser.diagnosis, self._batch.logged
        outcome = run.outcomes[self._number].tolist()
        return diagnosis.problems(self.sentence, run.steps(self._number), outcome)

    @property
    def steps(self) -> list[Step] | None:
        if self._batch.parser.decider != "net":
            return None
        name = self._batch.parser.engine.step_name
        return [
            Step(
                token=row[at.TOKEN],
                winner=name(row[at.STEP]),
                runner_up=None if row[at.RUNNER_UP] == at.NONE else name(row[at.RUNNER_UP]),
                margin=round(row[at.MARGIN] / at.DISTANCE_UNIT, 4),
                strength=round(at.DISTANCE_UNIT / row[at.DISTANCE], 4),
            )
            for row in self._batch.logged.steps(self._number).tolist()
        ]

    @property
    def _strengths(self) -> Strengths | None:
        return self._batch.strengths

    @property
    def strength(self) -> float | None:
        return None if self._strengths is None else self._strengths.of_sentence(self._number)

    @property
    def word_strengths(self) -> list[float] | None:
        return None if self._strengths is None else self._strengths.of_words(self._number)

    def details(self) -> str | None:
        if self.tree is not None or not self.sentence.tokens:
            return None
        built = f"built so far: {self._batch.logged.brackets[self._number]}"
        near_misses = self._batch.near_misses[self._number]
        others = self._batch.parser.diagnosis.other_near_rules(self.sentence, near_misses)
        return "\n".join([*(f"also near: {complaint}" for complaint in others), built])


def with_meanings(parser: DeterministicParser) -> DeterministicParser:
    """The parser that matches the grammar's patterns and gives its meanings, if it has any."""
    if parser.grammar.phrases is None:
        return parser
    from cdpc.api.meanings import MeaningParser

    return MeaningParser(parser)
