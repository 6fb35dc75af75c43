"""The prose of a Markdown file.

markdown-it gives only the lines of each block. So a block's lines are found again in the file, and
an inline rule records the position at which each later rule starts.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from cdpc.tools.linting.passages import CODE, Document, Passage, Piece, Prose
from cdpc.tools.linting.switches import COMMENT

_EXTENSION = re.compile(
    r"""
      (?P<hidden> \[\^[^\]\s]{1,80}\]:? | \A\[[ xX]\](?=\s) | \A\[![A-Za-z]+\] | \{\#[\w-]{1,80}\} )
    | \$\$[^$]{1,2000}\$\$ | \$(?=\S)[^$\n]{1,200}(?<=\S)\$(?!\d)
    | \{\{[^{}]{1,200}\}\} | \{%[^{}]{1,200}%\}
    """,
    re.VERBOSE,
)
"""Footnote marks, task boxes, alerts and anchors, which are hidden; formulas and templates."""
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)")
_STYLE_TAGS = frozenset({"a", "abbr", "b", "cite", "em", "i", "mark", "q", "span", "strong", "u"})
_CODE_TAGS = frozenset({"code", "kbd", "math", "pre", "samp", "script", "style", "tt", "var"})
_HIDING_TAGS = frozenset({"del", "s", "sub", "sup"})
_MOST_NESTING = 100


def _record_position(state: StateInline, silent: bool) -> bool:
    if not silent:
        state.push("position", "", 0).meta = {"offset": state.pos}
    return False


def _extension(state: StateInline, silent: bool) -> bool:
    if not (match := _EXTENSION.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("hidden" if match["hidden"] else "code_inline", "", 0).content = match[0]
    state.pos = match.end()
    return True


def _new_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": _MOST_NESTING})
    parser.enable(["table", "strikethrough"]).disable(["text_join", "fragments_join"])
    parser.inline.ruler.before("text", "position", _record_position)
    parser.inline.ruler.before("link", "extension", _extension)
    return parser


class Markdown:
    def __init__(self, document: Document) -> None:
        self._document, self._parser = document, _new_parser()
        self._references: dict[str, Any] = {}

    def read(self) -> Prose:
        document, prose = self._document, Prose([], [])
        text, cursor = document.text.replace("\0", "\ufffd"), document.body_start
        first_line = document.line_of(cursor)
        blocks = self._parser.parse(text[cursor:], self._references)
        for opening, block in pairwise([Token("start", "", 0), *blocks]):
            if block.map and block.type in ("inline", "html_block"):
                cursor = max(cursor, document.line_starts[first_line + block.map[0]])
                lines = _found_again(block.content, text, cursor)
                cursor = lines.pieces[-1].end if lines.pieces else cursor
                prose.comments.extend(Piece(c, *lines.span(*span)) for c, *span in _comments(block))
                if block.children:
                    pieces = (p for shown in _shown(block) for p in lines.placed(*shown))
                    prose.passages.append(Passage(pieces, opening.tag))
        return prose

    def markup(self, text: str) -> list[object]:
        """All of some lines but their prose, which a fix must leave as it is."""
        unindented = "\n".join(line.lstrip(" \t") for line in re.split(r"\r\n?|\n", text))
        references = {"references": dict(self._references.get("references", {}))}
        blocks = self._parser.parse(unindented, references)
        return [
            (token.type, token.attrs, token.type != "inline" and token.content)
            for block in blocks
            for token in (block, *(block.children or ()))
            if token.type not in ("position", "text", "text_special", "softbreak")
        ]


def _found_again(content: str, text: str, cursor: int) -> Passage:
    """A block's content, which has lost its indentation, quote marks and escapes of `|`."""
    pieces, between = list[Piece](), ""
    for part in re.split(r"(\||\n[ \t]*)", content):
        if part.strip() and (start := text.find(part, cursor)) >= 0:
            pieces += Piece(between, cursor, start), Piece(part, start, start + len(part))
            cursor, between = start + len(part), ""
        else:
            between += part
    return Passage([*pieces, Piece(between, cursor, cursor)])


def _spans(block: Token) -> Iterator[tuple[Token, int, int]]:
    """Each inline token, with its start and end in the block's content.

    That of code or an image may reach past the end of a link that holds it.
    """
    tokens, start = block.children or [], 0
    starts = [token.meta["offset"] for token in tokens if token.type == "position"]
    steps = pairwise([*starts, len(block.content)])
    for token in tokens:
        if token.type == "position":
            start, next_start = next(steps)
        elif token.type in ("code_inline", "image", "softbreak", "hardbreak"):
            yield token, start, next_start
        else:
            length = len(token.content if token.type in ("text", "html_inline") else token.markup)
            yield token, start, min(start + length, next_start)
            start = min(start + length, next_start)


def _comments(block: Token) -> Iterator[tuple[str, int, int]]:
    if block.type == "html_block":
        yield from ((found[0], *found.span()) for found in COMMENT.finditer(block.content))
    elif "<!--" in block.content:
        for token, start, end in _spans(block):
            if token.type == "html_inline" and COMMENT.fullmatch(token.content):
                yield token.content, start, end


def _shown(block: Token) -> Iterator[tuple[str, int, int]]:
    """What a reader sees of a block, each part with its start and end in the content."""
    hider = None
    for token, start, end in _spans(block):
        is_closing, tag = _element(token)
        if hider:
            hider = None if is_closing and tag == hider else hider
        elif tag is None:
            yield _text_of(token), start, end
        elif not is_closing and tag not in _STYLE_TAGS:
            yield "\n" if tag == "br" else "" if tag in _HIDING_TAGS else CODE, start, end
            hider = tag if tag in _HIDING_TAGS or tag in _CODE_TAGS else None


def _element(token: Token) -> tuple[bool, str | None]:
    """Whether a token closes an element, and its tag. An autolink counts as code."""
    if token.type == "html_inline" and (match := _TAG.match(token.content)):
        return bool(match[1]), match[2].lower()
    if token.nesting:
        return token.nesting < 0, "code" if token.markup == "autolink" else token.tag
    return False, None


def _text_of(token: Token) -> str:
    if token.type in ("text", "text_special"):
        return token.content
    if token.type in ("code_inline", "image"):
        return CODE
    return "\n" if token.type in ("softbreak", "hardbreak") else ""
