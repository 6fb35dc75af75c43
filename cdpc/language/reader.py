"""From the text of a grammar to its syntax tree, or to its syntax errors."""

from __future__ import annotations

import re
from itertools import chain

from cdpc.language.diagnostics import MOST_SHOWN, Diagnostic, GrammarError, near_names, suggest
from cdpc.language.parser import KEYWORDS, TERMINALS, Parser
from cdpc.language.syntax import Node, Source
from cdpc.language.tokens import END, NAME, STRING, Token, tokens

IN_PACKET = ("rule", "use", "}")
_DECLARATIONS = Parser(Source("", "")).expected()
_STARTS = "|".join(filter(str.isalpha, [*IN_PACKET, *_DECLARATIONS]))
STATEMENT = re.compile(rf'^[^\S\n]*({_STARTS})(?=\s+(?!(?:or|as|to|from|on)\s)[\w"])', re.MULTILINE)
"""A line that starts a statement. A keyword before `or`, `[` and the like is only a name."""
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_syntax(text: str, file: str) -> list[Node]:
    """The declarations of one file. Raises GrammarError."""
    declarations, errors = read_with_errors(text, file)
    if errors:
        raise GrammarError(errors)
    return declarations


def read_with_errors(text: str, file: str) -> tuple[list[Node], list[Diagnostic]]:
    """The declarations without their broken statements, and an error for each of those."""
    source = Source(file, text)
    if found := _SURROGATE.search(text):  # no file can hold one, but an editor's text can
        span = source.span(*found.span())
        return [], [Diagnostic("syntax", span, "this is half of a character", "type it again")]
    try:
        return _read(source)
    except GrammarError as error:
        return [], list(error.diagnostics)


def _read(source: Source) -> tuple[list[Node], list[Diagnostic]]:
    """After an error, reading goes on at the next line that starts a statement."""
    text, parser, errors = source.text, Parser(source), list[Diagnostic]()
    ending = END, END, len(text), len(text)
    position, excused = 0, list[str]()
    while True:
        before = parser.copy()
        if (refused := parser.feed(chain(tokens(text, position), [ending]))) is None:
            return parser.parts, errors
        _, found, start, _ = refused
        is_same_line = errors and errors[-1].span.line == source.span(start, start).line
        if found not in excused and not is_same_line:
            errors.append(_syntax_error(before, [*tokens(text, position, start)], refused))
        excused = [] if found in excused else _consequences(found)
        statements = STATEMENT.finditer(text, text.rfind("\n", 0, start) + 1)
        statement = next((match for match in statements if match.start(1) >= start), None)
        statement = statement if len(errors) < MOST_SHOWN else None
        parser.start_statement(in_packet=bool(statement and statement[1] in IN_PACKET))
        position = statement.start(1) if statement else len(text)


def _consequences(found: str) -> list[str]:
    """Tokens that may be refused next only because recovery opened or closed a packet."""
    return _DECLARATIONS if found in IN_PACKET else [*IN_PACKET] * (found in _DECLARATIONS)


def _syntax_error(parser: Parser, accepted: list[Token], refused: Token) -> Diagnostic:
    """The parser is yet to be given the tokens that it `accepted`."""
    terminal, found, start, end = refused
    parser.feed(accepted[:-1])
    if accepted and (misspelt := _misspelt_keyword(parser, accepted[-1], refused)):
        return misspelt
    parser.feed(accepted[-1:])
    message = f"unexpected {found!r}"
    if terminal == END:
        message, (_, _, start, end) = "the file ends too soon", accepted[-1]
    elif terminal != STRING and found.startswith('"'):
        message = "this string does not end, or has a stray backslash"
    return Diagnostic("syntax", parser.source.span(start, end), message, _remedy(parser, refused))


def _misspelt_keyword(parser: Parser, previous: Token, refused: Token) -> Diagnostic | None:
    """`atach 1st` fails at `1st`, since `atach` could be a name. See if a keyword gets further."""
    _, name, start, end = previous
    for keyword in near_names(name, filter(parser.accepts, KEYWORDS)):
        if parser.copy().feed([(keyword, keyword, start, end), refused]) is None:
            message = f"{name} is not a keyword, and {refused[1]!r} cannot follow a name"
            span = parser.source.span(start, end)
            return Diagnostic("syntax", span, message, f"did you mean {keyword}?")
    return None


def _remedy(parser: Parser, refused: Token) -> str:
    terminal, found, _, _ = refused
    if terminal not in (NAME, STRING, END) and (found not in TERMINALS or found == "-"):
        return _remedy_for_stray(found[0])
    if found in IN_PACKET and parser.accepts(END):
        return "no packet is open here; look above for a surplus } or a missing `packet NAME {`"
    expected = parser.expected()
    shown = expected
    if END in expected:
        shown = [*(name for name in expected if name not in _DECLARATIONS), "a new declaration"]
    choices = " or ".join(name if " " in name else repr(name) for name in shown)
    return suggest(found, filter(str.isalpha, expected), f"write {choices} here")


def _remedy_for_stray(character: str) -> str:
    if character == '"':
        return 'close the string on this line; inside it, write \\" for " and \\\\ for \\'
    if character in "'‘’“”":
        return 'put strings in straight double quotes: "like this"'
    if character in "->→⇒":
        return "write => between a rule's pattern and its actions; quote it if it is a word"
    return "remove it, or put it in double quotes if it is a word; a comment starts with #"
