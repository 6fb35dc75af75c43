"""What may stand at a place in a grammar, according to the language's own parser.

The statement up to that place is given a name there and the shortest ending. Where the name lands
in the tree tells which kinds of symbol it can mean, however broken the rest of the file is.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

import attrs
import lark
from lark.parsers.lalr_interactive_parser import InteractiveParser

from cdpc.language.reader import DEEPEST_NESTING, lalr_parser
from cdpc.language.recovery import STATEMENT

_ATOM = ("tag", "label", "function", "value", "feature", "definition", "built-in")
_PLACE = ("place", "register")
_GIVEN = ("value", "definition", "function")
_FEATURE = ("feature", "value")
_LABEL, _PACKET = ("label",), ("packet",)

# For each kind of node, the kinds of symbol in its parts. The last entry holds for later parts.
_KINDS: dict[str, tuple[tuple[str, ...], ...]] = {
    **dict.fromkeys(("any", "not", "never", "maybe", "only"), (_ATOM,)),
    **dict.fromkeys(("fragment", "wrap", "relabel"), (_LABEL,)),
    **dict.fromkeys(("start_packets", "use", "activate", "deactivate", "switch"), (_PACKET,)),
    "packet_extension": (_PACKET,),
    "has": (("tag", "label", "function"),),
    "category": ((), (), ("value", "definition")),
    "reading": (("tag",), ("value", "definition")),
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
_ENDINGS = ("$END", "}", "]", ")", "=>", "=", "{", "from", "to", "as", "[", "NAME", "STRING", ",")
_LONGEST_ENDING = DEEPEST_NESTING + 20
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
    for beginning in islice(_beginnings(before), _STARTS_TRIED):
        parser = lalr_parser().parse_interactive(beginning)
        try:
            parser.exhaust_lexer()
            return _context(parser, following)
        except (lark.UnexpectedInput, RecursionError):
            continue
    return Context()


def _beginnings(before: str) -> Iterator[str]:
    """The text from each earlier line that seems to start a statement, nearest first."""
    lines = before.split("\n")
    for number in reversed(range(len(lines))):
        statement = STATEMENT.match(
            f"{lines[number]} name" if number == len(lines) - 1 else lines[number]
        )
        if statement or number == 0:
            is_member = statement and statement[1] in ("rule", "use")
            yield "packet p {" * bool(is_member) + "\n".join(lines[number:])


def _context(parser: InteractiveParser, following: str) -> Context:
    spellings = {terminal.name: terminal.pattern.value for terminal in lalr_parser().terminals}
    types = {spelling: name for name, spelling in spellings.items()}
    accepted = parser.accepts()
    keywords = tuple(sorted(filter(str.isalpha, (spellings.get(name, "") for name in accepted))))
    if "NAME" not in accepted:
        return Context(keywords)
    parser.feed_token(lark.Token("NAME", _MARK))
    if following in ("[", "as") and types[following] in parser.accepts():
        parser.feed_token(lark.Token(types[following], following))
    tree = _finished(parser, [types.get(ending, ending) for ending in _ENDINGS])
    if tree is None:
        return Context(keywords)
    kinds = _kinds_at_mark(tree)
    return Context(keywords, kinds, _parameters(tree) if kinds else ())


def _finished(parser: InteractiveParser, endings: list[str]) -> lark.Tree | None:
    for _ in range(_LONGEST_ENDING):
        accepted = parser.accepts()
        ending = next(filter(accepted.__contains__, endings), None)
        if ending is None or ending == "$END":
            return ending and parser.feed_eof()
        parser.feed_token(lark.Token(ending, "x"))
    return None


def _kinds_at_mark(tree: lark.Tree) -> tuple[str, ...]:
    for node in tree.iter_subtrees_topdown():
        for position, part in enumerate(node.children):
            is_list = isinstance(part, lark.Tree) and part.data == "names"
            if _MARK in (part.children if is_list else [part]):
                kinds = _KINDS.get(node.data, ((),))
                return kinds[min(position, len(kinds) - 1)]
    return ()


def _parameters(tree: lark.Tree) -> tuple[str, ...]:
    statement = tree.children[-1]
    names = statement.children[1] if statement.data == "macro" else None
    return tuple(map(str, names.children)) if names else ()
