"""Trees as SVG. Nothing recurses, and only attributes style it, so any page can embed it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from html import escape
from itertools import takewhile

import attrs

from cdpc.trees.boxes import extents
from cdpc.trees.nodes import PHRASE, TRACE, WORD
from cdpc.trees.terminal import columns, printable
from cdpc.trees.tree import EMPTY_TAG, SKIPPED_LABEL, Tree

_MARGIN, _GAP, _ROW, _LINE, _DEEPEST_LINK = 12, 14, 40, 20, 40
_COMPACT_GAP, _COMPACT_ROW, _COMPACT_LINE = 10, 32, 16
_INK, _PHRASE, _FAINT, _LINK, _FAULT = "#1c2430", "#1d4f91", "#667080", "#8a3fb0", "#c0282d"
_TRACE_INDEX = re.compile(r"-(\d+)$")
_LABEL_INDEX = re.compile(r"-(\d+)(?:=\d+)?$")
_TEXTS_REMEMBERED = 8192

_TAG = max(PHRASE, WORD, TRACE) + 1
_LOOKS = {
    PHRASE: f'fill="{_PHRASE}" font-weight="bold"',
    WORD: f'fill="{_INK}"',
    TRACE: f'fill="{_LINK}" font-style="italic"',
    _TAG: f'fill="{_FAINT}" font-size="12"',
}
_SKIPPED_LOOK = f'fill="{_FAULT}" font-weight="bold"'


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
    layout = _Layout(tree, compact)
    words = [box for box, kind in enumerate(layout.kinds) if kind == WORD] if faults else []
    faulty = ((words[n], why) for n, why in (faults or {}).items() if 0 <= n < len(words))
    links = list(_links(layout, compact)) if TRACE in layout.kinds else []
    elements = [
        '<g class="nodes" text-anchor="middle" fill="none">',
        _nodes(layout),
        "</g>",
        *(_underline(layout, word, why) for word, why in faulty),
        *links,
    ]
    height = max(layout.ys) + 8 + _DEEPEST_LINK * bool(links)
    return Picture(layout.widths[0], height, "\n".join(elements))


@lru_cache(maxsize=_TEXTS_REMEMBERED)
def _width(text: str) -> int:
    """A generous guess, since the viewer chooses the font."""
    text = printable(text)
    capitals, broad = sum(map(str.isupper, text)), sum(map(text.count, "mwMW@%"))
    return 8 * columns(text) + 2 * capitals + 4 * broad


class _Layout:
    """A box for each phrase, tag, word and trace, in the order of the brackets.

    `lefts` and `widths` cover a box's descendants; `xs` and `ys` place its text.
    """

    def __init__(self, tree: Tree, compact: bool) -> None:
        self.kinds, self.texts, self.parents, self.depths = zip(*_boxes(tree), strict=True)
        sizes = list(map(_width, self.texts))
        least = [size if size > 8 else 8 for size in sizes]
        self.lefts, self.widths = extents(self.parents, least, _COMPACT_GAP if compact else _GAP)
        self.xs, self.ys = self._across(sizes), self._down(compact)

    def _across(self, sizes: list[int]) -> list[int]:
        """Each text is over the middle of its children, as far as its box allows."""
        xs = [left + width // 2 for left, width in zip(self.lefts, self.widths, strict=True)]
        last_children = dict(zip(self.parents, range(len(xs)), strict=True))
        del last_children[-1]
        for box, last in reversed(last_children.items()):
            shift = (xs[box + 1] + xs[last]) // 2 - xs[box]
            if shift:
                slack = (self.widths[box] - sizes[box]) // 2
                xs[box] += min(shift, slack) if shift > 0 else max(shift, -slack)
        return xs

    def _down(self, compact: bool) -> list[int]:
        """Phrases hang by depth. Tags and words line up at the bottom, unless `compact`."""
        boxes = list(zip(self.kinds, self.depths, strict=True))
        if compact:
            rises = dict.fromkeys((WORD, TRACE), _COMPACT_ROW - _COMPACT_LINE)
            return [14 + _COMPACT_ROW * depth - rises.get(kind, 0) for kind, depth in boxes]
        tags = 14 + _ROW * max([depth + 1 for kind, depth in boxes if kind == PHRASE], default=0)
        rows = {_TAG: tags, WORD: tags + _LINE, TRACE: tags + _LINE}
        return [14 + _ROW * depth if kind == PHRASE else rows[kind] for kind, depth in boxes]


def _boxes(tree: Tree) -> list[tuple[int, str, int, int]]:
    """The kind, text, parent and depth of each."""
    kinds, parents, starts, _, labels, words = tree.nodes()
    boxes: list[tuple[int, str, int, int]] = []
    phrases = {-1: (-1, 0)}  # by node: its box, and the depth of its children
    for node, (kind, label) in enumerate(zip(kinds, labels, strict=True)):
        parent, depth = phrases[parents[node]]
        if kind == PHRASE:
            phrases[node] = len(boxes), depth + 1
            boxes.append((PHRASE, label, parent, depth))
            continue
        tag, word = (label, words[starts[node]]) if kind == WORD else (EMPTY_TAG, label)
        if tag:
            boxes += (_TAG, tag, parent, depth), (kind, word, len(boxes), depth + 1)
        else:
            boxes.append((kind, word, parent, depth))
    return boxes


def _nodes(layout: _Layout) -> str:
    """A group for each of `Tree.nodes()`, in that order, with the branch from its parent.

    A branch slants to the next row and then drops straight, so that it crosses no label.
    """
    kinds, xs, ys, pieces = layout.kinds, layout.xs, layout.ys, []
    for kind, text, parent, x, y in zip(kinds, layout.texts, layout.parents, xs, ys, strict=True):
        if parent < 0:
            pieces.append("<g>")
        elif kinds[parent] == PHRASE:
            top = ys[parent]
            line = f"M{xs[parent]} {top + 5}L{x} {min(top + _ROW, y) - 15}V{y - 15}"
            pieces.append(f'</g>\n<g><path d="{line}" stroke="#98a2b0"/>')
        look = _SKIPPED_LOOK if text == SKIPPED_LABEL and kind == PHRASE else _LOOKS[kind]
        pieces.append(f'<text x="{x}" y="{y}" {look}>{_as_text(text)}</text>')
    return "".join(pieces) + "</g>"


def _underline(layout: _Layout, word: int, why: str) -> str:
    line = f"M{layout.lefts[word]} {layout.ys[word] + 5}h{layout.widths[word]}"
    return (
        f'<path class="problem" d="{line}" stroke="{_FAULT}" '
        f'stroke-width="2"><title>{_as_text(why)}</title></path>'
    )


def _links(layout: _Layout, compact: bool) -> Iterator[str]:
    """An arrow from each indexed trace to a bracket under the highest phrase with its index."""
    kinds, texts = layout.kinds, layout.texts
    boxes = sorted(range(len(kinds)), key=layout.depths.__getitem__)
    antecedents: dict[str, int] = {}
    for box in boxes:
        if kinds[box] in (PHRASE, _TAG) and (index := _LABEL_INDEX.search(texts[box])):
            antecedents.setdefault(index[1], box)
    for trace in (box for box in boxes if kinds[box] == TRACE):
        if (index := _TRACE_INDEX.search(texts[trace])) and index[1] in antecedents:
            antecedent = antecedents[index[1]]
            lowest = _lowest(layout, antecedent) if compact else layout.ys[trace]
            yield _link(layout, trace, antecedent, lowest + 8)


def _lowest(layout: _Layout, phrase: int) -> int:
    boxes = range(phrase + 1, len(layout.kinds))
    below = takewhile(lambda box: layout.depths[box] > layout.depths[phrase], boxes)
    leaves = (layout.ys[box] for box in below if layout.kinds[box] in (WORD, TRACE))
    return max(leaves, default=layout.ys[phrase])


def _link(layout: _Layout, trace: int, antecedent: int, y: int) -> str:
    """`y` is just under the antecedent."""
    x, left, width = layout.xs[trace], layout.lefts[antecedent], layout.widths[antecedent]
    start, end = layout.ys[trace] + 8, left + width // 2
    low = max(start, y) + min(24 + abs(x - end) // 16, _DEEPEST_LINK + 8)
    title = f"{_as_text(layout.texts[trace])} stands for {_as_text(layout.texts[antecedent])}"
    return (
        f'<g class="trace-link" fill="none" stroke="{_LINK}"><title>{title}</title>'
        f'<path d="M{x} {start}C{x} {low} {end} {low} {end} {y + 9}" stroke-dasharray="4 3"/>'
        f'<path d="M{left} {y - 3}v4h{width}v-4"/>'
        f'<path d="M{end} {y + 2}l4 7h-8z" fill="{_LINK}"/></g>'
    )


@lru_cache(maxsize=_TEXTS_REMEMBERED)
def _as_text(text: str) -> str:
    """XML has no way to write control codes or these two non-characters."""
    spelled = printable(text).replace("\ufffe", "\\ufffe").replace("\uffff", "\\uffff")
    return escape(spelled, quote=False)
