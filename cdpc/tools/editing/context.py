"""What may stand at a place in a grammar, according to the language's own parser.

The statement up to that place is given a name there and the shortest ending. Where the name lands
in the tree tells which kinds of symbol it can mean, however broken the rest of the file is.
"""

from __future__ import annotations

from contextlib import suppress

import attrs

from cdpc.language.diagnostics import GrammarError
from cdpc.language.parser import Parser
from cdpc.language.reader import IN_PACKET, STATEMENT
from cdpc.language.syntax import Node, Source, leaves, walk
from cdpc.language.tokens import END, NAME, STRING, tokens

_ATOM = ("tag", "label", "function", "value", "feature", "definition", "pattern", "built-in")
_PLACE = ("place", "register")
_GIVEN = ("value", "definition", "function")
_PART = ("pattern", "tag", "definition")
_MEANT = ("pattern", "tag", "label", "function")
_FEATURE = ("feature", "value")
_LABEL, _PACKET = ("label",), ("packet",)

# For each kind of node, the kinds of symbol in its parts. The last entry holds for later parts.
_KINDS: dict[str, tuple[tuple[str, ...], ...]] = {
    **dict.fromkeys(("any", "not", "never", "maybe", "only"), (_ATOM,)),
    **dict.fromkeys(("fragment", "wrap", "relabel"), (_LABEL,)),
    **dict.fromkeys(("use", "activate", "deactivate", "switch"), (_PACKET,)),
    "packet_extension": (_PACKET,),
    "start_packets": (("packet", "pattern"),),
    **dict.fromkeys(("glued", "repeated", "optional_repeated"), (_PART,)),
    "named": ((), _PART),
    "built": (("label", "tag", "definition"), _PACKET),
    "prefer": (("pattern",),),
    **dict.fromkeys(("field", "spread", "dotted"), (_MEANT, ())),
    "element": ((), _MEANT),
    "has": (("tag", "label", "function", "pattern"),),
    "category": ((), (), ("value", "definition")),
    "reading": (("tag",), ("value", "definition")),
    "paradigm": (("tag",),),
    "inherited": (("register", *_FEATURE),),
    "place_test": (_PLACE,),
    "named_condition": (("condition", *_PLACE),),
    "agree": (_PLACE, _PLACE, _FEATURE),
    "disagree": (_PLACE, _PLACE, _FEATURE),
    "create": (_LABEL, ("place",)),
    "attach": (("place",), _GIVEN),
    "insert": (_PLACE,),
    "label": ((*_GIVEN, *_PLACE),),
    "label_place": (_PLACE, _GIVEN),
    "unlabel": ((*_GIVEN, "feature", *_PLACE),),
    "unlabel_place": (_PLACE, (*_GIVEN, "feature")),
    "copy": (_FEATURE, _PLACE),
    "set": (("register",), _PLACE),
    "clear": (("register",),),
    "call": (("action",), (*_ATOM, *_PLACE, *_PACKET)),
}
_ENDINGS = (END, "}", "]", ")", "=>", "=", "{", "from", "to", "as", "[", NAME, STRING, ",")
_LONGEST_ENDING = 80
_STARTS_TRIED = 3
_MARK = "\0"


@attrs.frozen
class Context:
    keywords: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    """Of the symbols that a name here can refer to; none where a name is being declared."""
    parameters: tuple[str, ...] = ()
    """Of the action that is being defined."""


def context_after(before: str, following: str = "") -> Context:
    """`following` is the token after the name, which tells `gap [...]` from a condition `gap`."""
    starts = [(0, ""), *((s.start(), s[1]) for s in STATEMENT.finditer(f"{before}name"))]
    for start, keyword in reversed(starts[-_STARTS_TRIED:]):
        parser = Parser(Source("", before))
        parser.start_statement(in_packet=keyword in IN_PACKET)
        with suppress(GrammarError):
            if parser.feed(tokens(before, start)) is None:
                return _context(parser, following)
    return Context()


def _context(parser: Parser, following: str) -> Context:
    keywords = tuple(filter(str.isalpha, parser.expected()))
    if parser.feed([(NAME, _MARK, 0, 0)]) is not None:
        return Context(keywords)
    if following in ("[", "as", "from") and parser.accepts(following):
        parser.supply(following)
    for _ in range(_LONGEST_ENDING):
        ending = next(filter(parser.accepts, _ENDINGS), ",")
        parser.supply(ending)
        if ending == END and (kinds := _kinds_at_mark(parser.parts[-1])):
            return Context(keywords, kinds, _parameters(parser.parts[-1]))
        if ending == END:
            break
    return Context(keywords)


def _kinds_at_mark(statement: Node) -> tuple[str, ...]:
    for node in (part for part in walk(statement) if isinstance(part, Node)):
        for position, part in enumerate(node.parts):
            names = part.parts if isinstance(part, Node) and part.kind == "names" else [part]
            if any(name and name.text == _MARK for name in names):
                kinds = _KINDS.get(node.kind, ((),))
                return kinds[min(position, len(kinds) - 1)]
    return ()


def _parameters(statement: Node) -> tuple[str, ...]:
    names = statement.parts[1] if statement.kind == "macro" else None
    return tuple(name.text for name in leaves(names))
