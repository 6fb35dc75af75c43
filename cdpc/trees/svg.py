"""Trees as SVG. Nothing recurses, and only attributes style it, so any page can embed it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape

import attrs

from cdpc.trees.boxes import Box, boxes_of
from cdpc.trees.terminal import columns, printable
from cdpc.trees.tree import SKIPPED_LABEL, Tree

_MARGIN, _GAP, _ROW, _LINE, _DEEPEST_LINK = 12, 14, 40, 20, 40
_COMPACT_GAP, _COMPACT_ROW, _COMPACT_LINE = 10, 32, 16
_INK, _PHRASE, _FAINT, _LINK, _FAULT = "#1c2430", "#1d4f91", "#667080", "#8a3fb0", "#c0282d"
_TRACE_INDEX = re.compile(r"-(\d+)$")
_LABEL_INDEX = re.compile(r"-(\d+)(?:=\d+)?$")


@attrs.frozen
class Picture:
    """SVG elements, and the room that they take."""

    width: int
    height: int
    elements: str


def to_svg(tree: Tree) -> str:
    """One tree as an SVG document."""
    return document([tree_picture(tree)])


def document(pictures: Iterable[Picture]) -> str:
    """An SVG document with the pictures one under another."""
    groups, width, top = [], 0, _MARGIN
    for picture in pictures:
        groups.append(f'<g transform="translate({_MARGIN} {top})">\n{picture.elements}\n</g>\n')
        width, top = max(width, picture.width), top + picture.height + _MARGIN
    width += 2 * _MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{top}" '
        f'viewBox="0 0 {width} {top}" font-family="Helvetica, Arial, sans-serif" font-size="14">\n'
        f'<rect width="{width}" height="{top}" fill="#fff"/>\n{"".join(groups)}</svg>'
    )


def text_picture(lines: Sequence[str]) -> Picture:
    """A caption."""
    elements = (
        f'<text y="{number * _LINE - 6}" fill="{_INK}">{_as_text(line)}</text>'
        for number, line in enumerate(lines, 1)
    )
    return Picture(max(map(_width, lines), default=0), len(lines) * _LINE, "\n".join(elements))


def tree_picture(
    tree: Tree, faults: Mapping[int, str] | None = None, *, compact: bool = False
) -> Picture:
    """The words stand in a row or, if `compact`, each close under its phrase.

    Those whose positions are in `faults` are underlined.
    """
    boxes = boxes_of(tree, lambda text: max(_width(text), 8), _COMPACT_GAP if compact else _GAP)
    _place_across(boxes)
    _place_down(boxes, compact)
    leaves = sorted((box for box in boxes if box.is_leaf), key=lambda box: box.left)
    words = [leaf for leaf in leaves if not leaf.is_trace]
    links = list(_links(boxes, leaves, compact))
    elements = [
        '<g class="nodes" text-anchor="middle" fill="none">',
        *_nodes(boxes[0]),
        "</g>",
        *(_underline(words[n], why) for n, why in (faults or {}).items() if 0 <= n < len(words)),
        *links,
    ]
    height = max(box.y for box in boxes) + 8 + _DEEPEST_LINK * bool(links)
    return Picture(boxes[0].width, height, "\n".join(elements))


def _width(text: str) -> int:
    """A generous guess, since the viewer chooses the font."""
    text = printable(text)
    capitals, broad = sum(map(str.isupper, text)), sum(map(text.count, "mwMW@%"))
    return 8 * columns(text) + 2 * capitals + 4 * broad


def _place_across(boxes: list[Box]) -> None:
    for box in reversed(boxes):
        middle = box.left + box.width // 2
        over = (box.children[0].x + box.children[-1].x) // 2 if box.children else middle
        slack = (box.width - _width(box.text)) // 2
        box.x = min(max(over, middle - slack), middle + slack)


def _place_down(boxes: list[Box], compact: bool) -> None:
    """Phrases hang by depth. Tags and words line up at the bottom, unless `compact`."""
    phrases = [box.depth for box in boxes if not (box.is_leaf or box.is_tag)]
    tags = 14 + _ROW * (max(phrases, default=-1) + 1)
    for box in boxes:
        if compact:
            box.y = 14 + _COMPACT_ROW * box.depth - (_COMPACT_ROW - _COMPACT_LINE) * box.is_leaf
        else:
            box.y = tags + _LINE if box.is_leaf else tags if box.is_tag else 14 + _ROW * box.depth


def _nodes(root: Box) -> Iterator[str]:
    """A group for each of `Tree.nodes()`, in that order, with the branch from its parent."""
    pending = [(root, "")]
    while pending:
        box, branch = pending.pop()
        yield f"<g>{branch}{_label(box)}{_label(box.children[0]) if box.is_tag else ''}</g>"
        if not box.is_tag:
            pending += ((child, _branch(box, child)) for child in reversed(box.children))


def _branch(box: Box, child: Box) -> str:
    """It slants to the next row and then drops straight, so that it crosses no label."""
    line = f"M{box.x} {box.y + 5}L{child.x} {min(box.y + _ROW, child.y) - 15}V{child.y - 15}"
    return f'<path d="{line}" stroke="#98a2b0"/>'


def _label(box: Box) -> str:
    if box.is_leaf:
        look = f'fill="{_LINK}" font-style="italic"' if box.is_trace else f'fill="{_INK}"'
    elif box.is_tag:
        look = f'fill="{_FAINT}" font-size="12"'
    else:
        look = f'fill="{_FAULT if box.text == SKIPPED_LABEL else _PHRASE}" font-weight="bold"'
    return f'<text x="{box.x}" y="{box.y}" {look}>{_as_text(box.text)}</text>'


def _underline(word: Box, why: str) -> str:
    return (
        f'<path class="problem" d="M{word.left} {word.y + 5}h{word.width}" stroke="{_FAULT}" '
        f'stroke-width="2"><title>{_as_text(why)}</title></path>'
    )


def _links(boxes: list[Box], leaves: list[Box], compact: bool) -> Iterator[str]:
    """An arrow from each indexed trace to a bracket under the phrase that has its index."""
    antecedents: dict[str, Box] = {}
    for box in boxes:
        if not box.is_leaf and (index := _LABEL_INDEX.search(box.text)):
            antecedents.setdefault(index[1], box)
    for trace in (box for box in boxes if box.is_leaf and box.is_trace):
        if (index := _TRACE_INDEX.search(trace.text)) and index[1] in antecedents:
            antecedent = antecedents[index[1]]
            lowest = _lowest(leaves, antecedent) if compact else trace.y
            yield _link(trace, antecedent, lowest + 8)


def _lowest(leaves: list[Box], phrase: Box) -> int:
    under = (leaf.y for leaf in leaves if 0 <= leaf.left - phrase.left < phrase.width)
    return max(under, default=phrase.y)


def _link(trace: Box, antecedent: Box, y: int) -> str:
    """`y` is just under the antecedent."""
    start, end = trace.y + 8, antecedent.left + antecedent.width // 2
    low = max(start, y) + min(24 + abs(trace.x - end) // 16, _DEEPEST_LINK + 8)
    return (
        f'<g class="trace-link" fill="none" stroke="{_LINK}">'
        f"<title>{_as_text(trace.text)} stands for {_as_text(antecedent.text)}</title>"
        f'<path d="M{trace.x} {start}C{trace.x} {low} {end} {low} {end} {y + 9}" '
        'stroke-dasharray="4 3"/>'
        f'<path d="M{antecedent.left} {y - 3}v4h{antecedent.width}v-4"/>'
        f'<path d="M{end} {y + 2}l4 7h-8z" fill="{_LINK}"/></g>'
    )


def _as_text(text: str) -> str:
    """XML has no way to write control codes or these two non-characters."""
    spelled = printable(text).replace("\ufffe", "\\ufffe").replace("\uffff", "\\uffff")
    return escape(spelled, quote=False)
