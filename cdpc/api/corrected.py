"""A faulty sentence with its replacements made, and that sentence's tree over the words given."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from cdpc.checker.problem import Problem
from cdpc.program.compiled import CompiledGrammar
from cdpc.text.sentence import Sentence
from cdpc.text.splitter import tokenize
from cdpc.trees import nodes as node
from cdpc.trees.tree import EMPTY_TAG, SKIPPED_LABEL, Tree, escape


class Corrected:
    def __init__(
        self, given: Sentence, problems: Sequence[Problem], grammar: CompiledGrammar
    ) -> None:
        self._given, self._grammar = given, grammar
        self._words: list[str] = []
        self._origins: list[int | None] = []
        """For each word, the given token whose place it takes, if any."""
        done = 0
        for problem in problems:
            if problem.replacement is not None and problem.token >= done:
                self._keep(done, problem.token)
                words = grammar.listed_words.join(tokenize(problem.replacement)).tokens
                self._replace(problem.token, problem.end, words)
                done = problem.end
        self._keep(done, len(given.tokens))
        pins = given.pins and list(map(self._pin, self._words, self._origins))
        self.sentence = Sentence(self._words, pins)

    def _keep(self, start: int, end: int) -> None:
        self._words += self._given.tokens[start:end]
        self._origins += range(start, end)

    def _replace(self, start: int, end: int, words: Sequence[str]) -> None:
        """Words are paired from the left, unless the last ones are the same."""
        tokens = self._given.tokens
        if words and start < end and words[-1].lower() == tokens[end - 1].lower():
            self._replace(start, end - 1, words[:-1])
            self._words.append(words[-1])
            self._origins.append(end - 1)
        else:
            self._words += words
            self._origins += (n if n < end else None for n in range(start, start + len(words)))

    def _pin(self, word: str, origin: int | None) -> str | None:
        if origin is None or self._given.pins is None or self._given.tokens[origin] != word:
            return None
        return self._given.pins[origin]

    def restored(self, tree: Tree, guessed_tags: Sequence[str]) -> Tree:
        """The corrected sentence's tree, with the given tokens as its leaves.

        A word that was put in is left out, and one that was deleted stands under `X`, with its
        guessed tag, before the largest phrase that starts after it.
        """
        tags = tree.tags()
        leaves = list(self._leaves(tags))
        skipped = self._skipped(guessed_tags)
        kinds, parents, starts, _, labels, _ = tree.nodes()
        children: list[list[Tree]] = [[] for _ in kinds]  # last first
        children[0] += reversed(skipped.pop(len(tags), []))
        first_rows = {starts[row]: row for row in range(len(kinds) - 1, 0, -1)}
        for row in range(len(kinds) - 1, 0, -1):
            if kinds[row] == node.TRACE:
                children[parents[row]].append(Tree(EMPTY_TAG, [labels[row]]))
            elif kinds[row] == node.WORD:
                children[parents[row]] += filter(None, [leaves[starts[row]]])
            elif children[row]:
                children[parents[row]].append(Tree(labels[row], reversed(children[row])))
            if first_rows[starts[row]] == row:
                children[parents[row]] += reversed(skipped.get(starts[row], []))
        return Tree(labels[0], reversed(children[0]))

    def _leaves(self, tags: list[str]) -> Iterator[Tree | None]:
        """A word that was moved or inflected keeps its own tag."""
        moved = {
            word.lower(): tag
            for word, tag, origin in zip(self._words, tags, self._origins, strict=True)
            if origin is None or self._given.tokens[origin].lower() != word.lower()
        }
        for word, tag, origin in zip(self._words, tags, self._origins, strict=True):
            if origin is None:
                yield None
                continue
            token = self._given.tokens[origin]
            if self._given.pins and (pin := self._given.pins[origin]):
                tag = pin
            elif token.lower() != word.lower():
                tag = moved.get(token.lower()) or self._tag_of_form(token, word, tag)
            yield Tree(tag, [escape(token)])

    def _tag_of_form(self, token: str, word: str, tag: str) -> str:
        """The token's tag in the paradigm of the word that replaced it, or else that word's."""
        bare = self._grammar.lexicon.bare
        forms = self._grammar.paradigms.forms(word, bare[tag][0]) if tag in bare else []
        names = {form.tag for form in forms if form.word.lower() == token.lower()}
        fitting = [spelling for spelling, reading in bare.items() if reading[0] in names]
        return tag if tag in fitting or not fitting else fitting[0]

    def _skipped(self, tags: Sequence[str]) -> dict[int, list[Tree]]:
        """The deleted tokens, by the position of the word that follows them."""
        positions = {origin: position for position, origin in enumerate(self._origins)}
        skipped, following = defaultdict(list), 0
        for origin, token in enumerate(self._given.tokens):
            if origin in positions:
                following = positions[origin] + 1
            else:
                leaf = Tree(tags[origin], [escape(token)])
                skipped[following].append(Tree(SKIPPED_LABEL, [leaf]))
        return skipped
