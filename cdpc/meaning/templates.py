"""hassil's template syntax, in which imported sentences and the names of a list are written."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import permutations

from attrs import frozen

from cdpc.errors import CdpcError

DEEPEST = 40

_CLOSERS = {"(": ")", "[": "]"}
_TOKEN = re.compile(
    r"""
      (?P<text> (?: \\. | [^\\()\[\]{}<>|;] )+ )
    | \{ (?P<list> (?: \\. | [^\\{}] )+ ) \}
    | < (?P<rule> (?: \\. | [^\\<>] )+ ) >
    | .
    """,
    re.VERBOSE | re.DOTALL,
)


class TemplateError(CdpcError):
    """A template is malformed."""


@frozen
class Text:
    """Characters to match. A space is one of them: parts with none between them are glued."""

    text: str


@frozen
class ListReference:
    """`{list}` or `{list:slot}`, with all that is between the braces."""

    text: str


@frozen
class RuleReference:
    name: str


@frozen
class Group:
    """Sequences that are alternatives or, with `any_order`, all needed."""

    sequences: tuple[tuple[Part, ...], ...]
    optional: bool = False
    any_order: bool = False


Part = Text | ListReference | RuleReference | Group
SPACE = Text(" ")


def is_template(text: str) -> bool:
    return re.search(r"[()\[\]{}<>|@]", text) is not None


def parse_template(text: str) -> Group:
    return _group(_TOKEN.finditer(text.strip()), opener="", depth=0)


def _group(tokens: Iterator[re.Match[str]], opener: str, depth: int) -> Group:
    if depth > DEEPEST:
        raise TemplateError(f"brackets may be nested {DEEPEST} deep")
    sequences: list[list[Part]] = [[]]
    separators = set()
    for token in tokens:
        if token[0] == _CLOSERS.get(opener):
            break
        if token[0] in ("|", ";"):
            separators.add(token[0])
            sequences.append([])
        elif token[0] in _CLOSERS:
            sequences[-1].append(_group(tokens, token[0], depth + 1))
        else:
            sequences[-1].append(_leaf(token))
    else:
        if opener:
            raise TemplateError(f"`{opener}` is not closed")
    if len(separators) > 1:
        raise TemplateError("`|` and `;` are in one group; put brackets around one of them")
    if not any(sequences) or (";" in separators and not all(sequences)):
        raise TemplateError("a group or one of its parts is empty" if opener else "it is empty")
    # hassil never takes an empty alternative: (a|) is not [a].
    return Group(tuple(map(tuple, filter(None, sequences))), opener == "[", ";" in separators)


def _leaf(token: re.Match[str]) -> Part:
    if token.lastgroup is None:
        raise TemplateError(f"`{token[0]}` is out of place; write `\\{token[0]}` for the character")
    text = re.sub(r"\\(.)", r"\1", token[token.lastgroup])
    if token["text"]:
        return Text(text)
    return ListReference(text) if token["list"] else RuleReference(text)


def leaves(part: Part) -> Iterator[Part]:
    """Its texts and references, in order."""
    if isinstance(part, Group):
        yield from (leaf for one in part.sequences for inner in one for leaf in leaves(inner))
    else:
        yield part


def expansions(part: Part) -> Iterator[str]:
    """Every text that a template without references matches, made as they are asked for."""
    if isinstance(part, Text):
        yield part.text
    elif isinstance(part, Group):
        for sequence in orders(part) if part.any_order else part.sequences:
            yield from _joined(sequence)
        if part.optional:
            yield ""
    else:
        raise TemplateError("it refers to a list or a rule")


def orders(group: Group) -> Iterator[tuple[Part, ...]]:
    """Each order of a group's sequences as one sequence."""
    for order in permutations(group.sequences):
        yield (*(part for sequence in order for part in (SPACE, *sequence)), SPACE)


def _joined(parts: tuple[Part, ...]) -> Iterator[str]:
    if not parts:
        yield ""
        return
    for first in expansions(parts[0]):
        for rest in _joined(parts[1:]):
            yield first + rest
