"""What every parser returns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import attrs

from cdpc.api.roles import DEPENDENCIES, role_finder
from cdpc.checker.problem import Problem
from cdpc.errors import CdpcError
from cdpc.text.sentence import Sentence
from cdpc.trees.dependencies import Dependencies, dependency_roles
from cdpc.trees.roles import DEFAULT_METHOD, Roles
from cdpc.trees.spans import Constituent, constituents, joined_offsets
from cdpc.trees.tree import Tree

NEEDS_DEPENDENCIES = (
    "needs dependencies, and this parser has none; give a model that learned them from CoNLL-U"
)
RULES, REPAIR, MODEL = "rules", "repair", "model"
"""The sources of a tree."""


@attrs.frozen
class Step:
    """How the net's outputs competed at one step."""

    token: int
    winner: str
    """A rule's name, or a repair."""
    runner_up: str | None
    margin: float
    strength: float


class Result:
    """One sentence's analysis. A field that does not apply is None.

    Parsers subclass it to work out the costly fields only when they are read.
    """

    role_method = DEFAULT_METHOD
    """How `subjects` and `verbs` are found: a method's name, or a role model's path."""
    _found_roles: tuple[str, Roles] | None = None

    def __init__(self, sentence: Sentence, tree: Tree | None) -> None:
        self.sentence = sentence
        self.tree = tree

    @property
    def tokens(self) -> list[str]:
        """The words as given."""
        return list(self.sentence.tokens)

    @property
    def tags(self) -> list[str] | None:
        """The tag chosen for each token."""
        return None if self.tree is None else self.tree.tags()

    @property
    def offsets(self) -> list[tuple[int, int]]:
        """Each token's characters in the raw text or, given tokens, in `" ".join(tokens)`."""
        given = self.sentence.offsets
        return joined_offsets(self.sentence.tokens) if given is None else list(given)

    @property
    def constituents(self) -> list[Constituent] | None:
        """The label and characters of each node above the tags, in the order of the brackets."""
        return None if self.tree is None else constituents(self.tree, self.offsets)

    @property
    def dependencies(self) -> Dependencies | None:
        """The next four fields together, from a model that learned Universal Dependencies."""
        return None

    @property
    def heads(self) -> list[int] | None:
        """The position of each token's head, or -1 for the root."""
        return None if (found := self.dependencies) is None else found.heads

    @property
    def relations(self) -> list[str] | None:
        """Each token's relation to its head."""
        return None if (found := self.dependencies) is None else found.relations

    @property
    def lemmas(self) -> list[str] | None:
        """Each token's dictionary form."""
        return None if (found := self.dependencies) is None else found.lemmas

    @property
    def upos(self) -> list[str] | None:
        """Each token's universal part of speech."""
        return None if (found := self.dependencies) is None else found.upos

    @property
    def source(self) -> str | None:
        """What built the tree: `rules`, `repair` or `model`."""
        return None

    @property
    def meaning(self) -> Any:
        """The plain data that the grammar built, if its rules accept the sentence."""
        return None

    @property
    def repaired_meaning(self) -> Any:
        """Where they do not: the meaning of the repaired parse, if it is likely to be right."""
        return None

    @property
    def meaning_spans(self) -> list[tuple[tuple[str | int, ...], int, int]] | None:
        """For each value that patterns gave: its path of keys and indexes, and its tokens."""
        return None

    @property
    def grammatical(self) -> bool | None:
        """True if the rules parse the sentence, and False if it has a fault.

        With a fallback, None says that the rules do not cover it and that no fault was found.
        """
        return None

    @property
    def problems(self) -> Sequence[Problem] | None:
        """The faults, in order. Without a fallback, the steps at which no rule matched."""
        return None

    @property
    def strength(self) -> float | None:
        """The net's average strength."""
        return None

    @property
    def word_strengths(self) -> list[float] | None:
        """The net's strength at each token."""
        return None

    @property
    def steps(self) -> list[Step] | None:
        """The net's winner and runner-up at each step."""
        return None

    @property
    def subjects(self) -> list[int] | None:
        """Positions of the main clause's subject heads, best first."""
        roles = self.roles()
        return None if roles is None else roles.subjects

    @property
    def verbs(self) -> list[int] | None:
        """Positions of the main clause's main verbs, best first."""
        roles = self.roles()
        return None if roles is None else roles.verbs

    def roles(self, method: str | None = None) -> Roles | None:
        """Subjects and verbs by `method`, or by `role_method`; None without a tree."""
        method = method or self.role_method
        if self.tree is None:
            return None
        if self._found_roles is None or self._found_roles[0] != method:
            self._found_roles = method, self._find_roles(method, self.tree)
        return self._found_roles[1]

    def _find_roles(self, method: str, tree: Tree) -> Roles:
        if method != DEPENDENCIES:
            return role_finder(method)(tree)
        if (found := self.dependencies) is None:
            raise CdpcError(f"the role method {method!r} {NEEDS_DEPENDENCIES}")
        return dependency_roles(found, tree)

    @property
    def parses(self) -> int | None:
        """Earley: the number of parses, or None if it is infinite."""
        return None

    @property
    def log2_probability(self) -> float | None:
        """Earley: the log probability of the best parse."""
        return None

    def details(self) -> str | None:
        """Extra text for a person, such as what was built before a parse failed."""
        return None

    def as_json(self) -> dict[str, Any]:
        """The object that `--format json` prints."""
        problems = self.problems
        return {
            "tokens": self.tokens,
            "tags": self.tags,
            "tree": None if self.tree is None else str(self.tree),
            "grammatical": self.grammatical,
            "problems": None if problems is None else [p.as_json() for p in problems],
            "strength": self.strength,
            "word_strengths": self.word_strengths,
            "subjects": self.subjects,
            "verbs": self.verbs,
            "parses": self.parses,
            "log2_probability": self.log2_probability,
            "offsets": self.offsets,
            "constituents": self.constituents,
            "heads": self.heads,
            "relations": self.relations,
            "lemmas": self.lemmas,
            "upos": self.upos,
            "source": self.source,
            "meaning": self.meaning,
            "repaired_meaning": self.repaired_meaning,
        }

    def _repr_svg_(self) -> str:
        """Notebooks call this to draw the tree, with its problems."""
        from cdpc.api.pictures import result_pictures
        from cdpc.trees.svg import document

        return document(result_pictures(self))

    def __reduce__(self) -> tuple[Any, ...]:
        from cdpc.api.stored import StoredResult

        return StoredResult(self).__reduce__()

    def __repr__(self) -> str:
        return f"<Result {self.tree or 'without a tree'}>"
