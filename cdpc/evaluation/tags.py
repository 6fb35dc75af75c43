"""Lexical ambiguity: the tag that one word of a sentence should get."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import attrs

from cdpc.api.parser import Parser
from cdpc.errors import InputError
from cdpc.evaluation.batches import with_results
from cdpc.evaluation.report import Miss, Report, Tally
from cdpc.evaluation.tables import read_rows, whole_number
from cdpc.streams import Source, source_name


@attrs.frozen
class TagItem:
    place: str
    tokens: list[str]
    position: int
    tag: str


def read_tag_items(source: Source) -> Iterator[TagItem]:
    """Tab-separated `sentence` (split at spaces), `position` (from 0) and `tag`."""
    name = source_name(source)
    for number, row in read_rows(source, ("sentence", "position", "tag")):
        row["position"] = whole_number(row["position"])
        tokens, position = row["sentence"].split(), row["position"]
        if not (position.isdecimal() and len(position) < 10 and int(position) < len(tokens)):
            cause = f"the position must be from 0 to {len(tokens) - 1}, not {position[:20]!r}"
            raise InputError(name, number, cause)
        yield TagItem(f"{name}:{number}", tokens, int(position), row["tag"])


def evaluate_tags(parser: Parser, items: Iterable[TagItem]) -> Report:
    """The share of words tagged right, by tag. A sentence without a tree counts as wrong."""
    tally = Tally()
    for item, result in with_results(parser, items, lambda item: item.tokens):
        tags = None if result.tree is None else result.tags
        chosen = tags[item.position] if tags else None
        tally.add(item.tag, words=1, right=chosen == item.tag)
        if chosen != item.tag:
            word = item.tokens[item.position]
            cause = f'"{word}" is {chosen}, not {item.tag}' if chosen else "no parse"
            tally.misses.append(Miss(item.place, " ".join(item.tokens), cause))
    return tally.report("tag", {"words": None, "right": "words"}, sort=True)
