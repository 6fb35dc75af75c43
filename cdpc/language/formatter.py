"""The one layout of a `.cdpg` file. Only white space changes."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from cdpc.files import BOM
from cdpc.language.layout import STEP, Gap, Group, Part, Style, Token, lay_out
from cdpc.language.reader import read_syntax
from cdpc.language.syntax import Leaf, Node
from cdpc.language.tokens import LINE_END, saved_like, tokens

_ALIGNED = Style()
_HANGING = Style(indent=STEP)
_EQUATION = Style(indent=STEP, inline_until=32)
_ALTERNATIVES = Style("all or none")
_STACKED = Style("all", indent=0)
_STACKED_IF_LONG = Style("all or none", indent=0)
_STEPPED = Style("all", indent=STEP)
_STEPPED_IF_LONG = Style("all or none", indent=STEP)
_BLOCK = Style("all", indent=STEP, bracketed=True)
_BLOCK_IF_LONG = Style("all or none", indent=STEP, bracketed=True)

_TAKE_ARGUMENTS = ("category", "reading", "macro", "call", "agree", "disagree")
_GLUED_LEFT = (",", ";", ")", "]", ":", ".", "*", "+")
_GLUED_RIGHT = ("(", "[", ".", "...", "-")
_GLUED_IN = {("object", "}"), *((parent, "(") for parent in _TAKE_ARGUMENTS)}
_HOLDING_IN = {("object", "{"), ("named", ":")}

Labelled = Sequence[tuple[str, Part]]
"""The children of a node, each with its kind of node, or its spelling if it is a keyword."""


def format_text(text: str, file: str = "<text>") -> str:
    """The text in the standard layout, with its own BOM and line ends. Raises GrammarError."""
    plain = LINE_END.sub("\n", text.replace(BOM, ""))
    builder = _Builder(plain)
    statements = [builder.group(node, node.kind) for node in read_syntax(plain, file)]
    return saved_like(text, lay_out(statements, builder.gap_until(len(plain), "")))


class _Builder:
    """Visits the tokens in order, so that each can take the comments before it."""

    def __init__(self, text: str) -> None:
        self.text, self.position, self.previous, self.holds_next = text, 0, "", False

    def group(self, node: Node, kind: str) -> Group:
        return _arranged(kind, list(self._children(node, kind)))

    def _children(self, node: Node, kind: str) -> Iterator[tuple[str, Part]]:
        """The tree has no keywords or punctuation, so they are read from between its parts."""
        for part in filter(None, node.parts):
            yield from self._marks_until(part.start, kind)
            if isinstance(part, Leaf):
                yield "", self._token(part.start, part.end, kind)
            else:
                yield _kind(part, kind), self.group(part, _kind(part, kind))
        yield from self._marks_until(node.end, kind)

    def _marks_until(self, limit: int, parent: str) -> Iterator[tuple[str, Part]]:
        for _, text, start, end in tokens(self.text, self.position, limit):
            yield text, self._token(start, end, parent)

    def _token(self, start: int, end: int, parent: str) -> Token:
        text = self.text[start:end]
        glued = text in _GLUED_LEFT or self.holds_next or (parent, text) in _GLUED_IN
        token = Token(text, self.gap_until(start, text), spaced=not glued)
        self.position, self.previous = end, text
        self.holds_next = text in _GLUED_RIGHT or (parent, text) in _HOLDING_IN
        return token

    def gap_until(self, end: int, following: str) -> Gap:
        lines = [line.strip() for line in self.text[self.position : end].split("\n")]
        remark = lines.pop(0) if self.previous else ""
        if lines and not lines[-1]:
            lines.pop()  # the indent of the following token
        kept = [line for filled, run in groupby(lines, bool) for line in (run if filled else [""])]
        if kept[:1] == [""] and self.previous in ("{", "("):
            del kept[0]
        if kept[-1:] == [""] and following in ("}", ")"):
            del kept[-1]
        return Gap(remark, tuple(kept))


def _kind(node: Node, parent: str) -> str:
    """A named condition that is only a list of alternatives is set as a block."""
    match parent, node.parts:
        case "condition", [Node(kind="either")]:
            return "block_holder"
        case "block_holder", _:
            return "block"
        case "block", _:
            return "block_member"
        case "phrase_pattern" | "name_list", _:
            return "alternatives"
    return node.kind


def _arranged(kind: str, children: Labelled) -> Group:
    """Where each construct may break, and how it is then indented."""
    labels, parts = zip(*children, strict=True)
    match kind:
        case "packet" | "ordered_packet" | "packet_extension":
            is_brief = "rule" not in labels and labels.count("use") + labels.count("priority") < 2
            style = _BLOCK_IF_LONG if is_brief else _BLOCK
            return _cut(children, style, before=("use", "priority", "rule", "}"))
        case "rule":
            return _cut(
                children, _BLOCK, before=("patterns", "=>", "means", "example", "message", "}")
            )
        case "macro":
            return _cut(children, _BLOCK_IF_LONG, before=("actions", "}"))
        case "block":
            return _cut(children, _BLOCK_IF_LONG, before=("or", ")"), after=("(",))
        case "block_member":
            return _cut(children, _HANGING, after=(",",))
        case "either":
            return Group([[parts[0], _cut(children[1:], _ALTERNATIVES, before=("or",))]], _HANGING)
        case "patterns":
            return _cut(children, _STACKED, before=("or",))
        case "pattern":
            return _cut(children, _HANGING, before=("cell", "where"))
        case (
            "names"
            | "strings"
            | "forms"
            | "description"
            | "conditions"
            | "actions"
            | "bare_actions"
        ):
            return _cut(children, _ALIGNED, after=(",", ";"))
        case "phrase_pattern" | "name_list":
            is_stacked = parts[-2].first.text == "|"
            return _cut(
                children, _BLOCK if is_stacked else _BLOCK_IF_LONG, before=("alternatives", "}")
            )
        case "alternatives":
            style = _STACKED if labels[0] == "|" else _STACKED_IF_LONG
            return _cut(children, style, before=("|",))
        case "option":
            style = _STEPPED if "example" in labels else _STEPPED_IF_LONG
            return _cut(children, style, before=("context_tests", "=>", "example"))
        case "options":
            return _cut(children, _ALTERNATIVES, before=("|",))
        case "sequence":
            return _cut(children, _HANGING, before=("glued",))
        case "object" | "array" | "context_tests":
            return Group([[parts[0], _cut(children[1:], _ALIGNED, after=(",",))]], _HANGING)
        case "any_order":
            return _cut(children, _ALIGNED, before=("&",))
        case "any" | "readings" | "context_values":
            return _cut(children, _ALIGNED, before=("|",))
        case "number_range" | "verbatim_texts":
            return _cut(children, _HANGING, after=(",",))
        case "tags" | "phrases" | "clauses" | "flags" | "skip" | "texts" | "empty_lists":
            return Group([[parts[0], _cut(children[1:], _ALIGNED, after=(",",))]], _HANGING)
        case "feature":
            return Group([parts[:2], [_cut(children[2:], _ALIGNED, before=("|",))]], _EQUATION)
        case "words" | "more_words" | "guess" | "capitalised_guess":
            return Group([parts[:-2], _bars_under_sign(*parts[-2:])], _EQUATION)
        case "define" if len(parts[-1].chunks) == 1:
            return Group([parts[:-2], _bars_under_sign(parts[-2], *parts[-1].chunks[0])], _HANGING)
        case "define" | "condition" if "block_holder" not in labels:
            return _cut(children, _HANGING, before=("=",))
    return _cut(children, _HANGING)


def _bars_under_sign(sign: Token, choices: Group) -> list[Part]:
    first, *others = choices.chunks
    return [Group([[sign, *first], *others], _ALIGNED)]


def _cut(
    children: Labelled, style: Style, before: Collection[str] = (), after: Collection[str] = ()
) -> Group:
    chunks: list[list[Part]] = []
    previous = ""
    for label, part in children:
        if not chunks or label in before or previous in after:
            chunks.append([])
        chunks[-1].append(part)
        previous = label
    return Group(chunks, style)
