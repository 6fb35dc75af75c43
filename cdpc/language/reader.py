"""From the text of a grammar to its syntax tree, or to its syntax errors."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator
from functools import cache
from importlib import resources
from typing import Any

import lark

from cdpc.language.diagnostics import MOST_SHOWN, Diagnostic, GrammarError, Span, fault, suggest
from cdpc.language.recovery import without_statement_at
from cdpc.language.syntax import Leaf, Node
from cdpc.language.tokens import unquoted

DEEPEST_NESTING = 60

_LAST_NAME = re.compile(r"(?<![\w$-])(\w[\w$-]*)[ \t]*\Z")
_LOOK_BACK = 40
_SURROGATE = re.compile("[\ud800-\udfff]")
_TOKEN_WORDING = {"NAME": "a name", "STRING": "a quoted string", "$END": "the end of the file"}


class _NamesEverywhere(lark.lark.PostLex):
    """Makes `words` one name, not the keyword `word` and an `s`, where only keywords can stand."""

    always_accept = ("NAME",)

    def process(self, stream: Iterator[lark.Token]) -> Iterator[lark.Token]:
        return stream


@cache
def lalr_parser(*, strict: bool = False, keep_all_tokens: bool = False) -> lark.Lark:
    """`strict` refuses conflicts that Lark would hide. It is slow, so only the tests ask for it."""
    grammar = resources.files(__package__).joinpath("cdpg.lark").read_text(encoding="utf-8")
    return lark.Lark(
        grammar,
        parser="lalr",
        strict=strict,
        keep_all_tokens=keep_all_tokens,
        propagate_positions=True,
        postlex=_NamesEverywhere(),
    )


def read_syntax(text: str, file: str) -> Node:
    """Parse one file. After a syntax error the statement is set aside, to find the next error."""
    lines = text.split("\n")
    _refuse_surrogates(lines, file)
    errors: list[Diagnostic] = []
    remaining: str | None = text
    while remaining is not None and len(errors) < MOST_SHOWN:
        try:
            tree = lalr_parser().parse(remaining)
        except (lark.UnexpectedToken, lark.UnexpectedCharacters) as error:
            if errors and _is_end_of_file(error):
                break
            misspelt = _misspelt_keyword(error, remaining, file, lines)
            errors.append(misspelt or _syntax_error(error, file, lines))
            remaining = without_statement_at(remaining, error.line)
        else:
            if not errors:
                return _Converter(text, file, lines).node(tree, 0)
            break
    raise GrammarError(list({error.span.line: error for error in reversed(errors)}.values())[::-1])


def _refuse_surrogates(lines: list[str], file: str) -> None:
    """No file can hold one, but text from an editor or a browser can."""
    for number, line in enumerate(lines, start=1):
        if found := _SURROGATE.search(line):
            span = Span(file, number, found.start() + 1, 1, line)
            raise fault("syntax", span, "this is half of a character", "type it again")


def _is_end_of_file(error: lark.UnexpectedInput) -> bool:
    return isinstance(error, lark.UnexpectedToken) and error.token.type == "$END"


def _misspelt_keyword(
    error: lark.UnexpectedInput, text: str, file: str, lines: list[str]
) -> Diagnostic | None:
    """`atach 1st` fails at `1st`, since `atach` could be a name. See if a keyword gets further."""
    end = error.pos_in_stream or 0
    name = _LAST_NAME.search(text, max(0, end - _LOOK_BACK), end)
    if name is None or not isinstance(error, lark.UnexpectedToken) or _is_end_of_file(error):
        return None
    for keyword in difflib.get_close_matches(name[1].lower(), _keywords(), n=2, cutoff=0.65):
        before = text[: name.start(1)] + keyword + text[name.end(1) : end]
        if keyword != name[1] and _is_a_beginning(before + error.token):
            column = error.column - (end - name.start(1))
            span = Span(file, error.line, column, len(name[1]), lines[error.line - 1])
            message = f"{name[1]} is not a keyword, and {str(error.token)!r} cannot follow a name"
            return Diagnostic("syntax", span, message, f"did you mean {keyword}?")
    return None


def _keywords() -> list[str]:
    spellings = (terminal.pattern.value for terminal in lalr_parser().terminals)
    return sorted(filter(str.isalpha, spellings))


def _is_a_beginning(text: str) -> bool:
    try:
        lalr_parser().parse(text)
    except lark.UnexpectedInput as error:
        return _is_end_of_file(error)
    return True


def _syntax_error(
    error: lark.UnexpectedToken | lark.UnexpectedCharacters, file: str, lines: list[str]
) -> Diagnostic:
    if isinstance(error, lark.UnexpectedCharacters):
        found, message, remedy = error.char, f"unexpected {error.char!r}", _stray(error.char)
    else:
        found = str(error.token)
        message = "the file ends too soon" if _is_end_of_file(error) else f"unexpected {found!r}"
        expected = sorted(map(_wording, error.accepts or error.expected))
        remedy = f"write {' or '.join(expected)} here"
        if found.isalpha():
            remedy = suggest(found, (e for e in expected if e.strip("'").isalpha()), remedy)
    span = Span(file, error.line, error.column, len(found), lines[error.line - 1])
    return Diagnostic("syntax", span, message, remedy)


def _stray(character: str) -> str:
    if character == '"':
        return 'close the string on this line; inside it, write \\" for " and \\\\ for \\'
    if character in "'‘’“”":
        return 'put strings in straight double quotes: "like this"'
    if character in "->→⇒":
        return "write => between a rule's pattern and its actions; quote it if it is a word"
    return "remove it, or put it in double quotes if it is a word; a comment starts with #"


def _wording(terminal: str) -> str:
    return _TOKEN_WORDING.get(terminal) or repr(lalr_parser().get_terminal(terminal).pattern.value)


class _Converter:
    def __init__(self, text: str, file: str, lines: list[str]) -> None:
        self.text, self.file, self.lines = text, file, lines

    def span(self, where: Any) -> Span:
        line = self.lines[where.line - 1]
        end = where.end_column if where.end_line == where.line else len(line) + 1
        return Span(self.file, where.line, where.column, end - where.column, line)

    def node(self, tree: lark.Tree[lark.Token], depth: int) -> Node:
        if tree.meta.empty:
            return Node(str(tree.data), (), Span(self.file, 1, 1, 1, self.lines[0]), "")
        span = self.span(tree.meta)
        if depth > DEEPEST_NESTING:
            raise fault("limit", span, "brackets are nested too deeply", "name a part with define")
        parts = tuple(self.part(child, depth + 1) for child in tree.children)
        return Node(str(tree.data), parts, span, self.text[tree.meta.start_pos : tree.meta.end_pos])

    def part(self, part: lark.Tree[lark.Token] | lark.Token | None, depth: int) -> Any:
        if isinstance(part, lark.Token):
            if part.type == "STRING":
                return Leaf(unquoted(part), self.span(part), quoted=True)
            return Leaf(str(part), self.span(part))
        return None if part is None else self.node(part, depth)
