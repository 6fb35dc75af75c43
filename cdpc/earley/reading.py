"""Reading NLTK's `.cfg` and `.pcfg` files, and `.gr` files."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cdpc.earley import induced, learned
from cdpc.earley.grammar import Grammar, Rule, Symbol, Word
from cdpc.errors import InputError
from cdpc.files import BOM, without_nul
from cdpc.language.locations import FEATURE_GRAMMAR_ADVICE

GR_START = "ROOT"
_NLTK_TOLERANCE = 0.01
"""How far from 1 NLTK lets the probabilities of a symbol's rules sum."""

_UNDECODED = re.compile("[\udc80-\udcff]")
_NUMBER = re.compile(r"\+?(\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")
_LEFT_SIDE = re.compile(r"(\S+(?=\s+->)|\S+?)\s*->")  # a label may hold an arrow: NP|<-LRB->
_POUND_RULE = re.compile(r"""#\s+->\s+(?:'[^']+'|"[^"]+")\s*\[[\d.eE+-]+\]""")
_FEATURES = re.compile(r"[+-][^\W\d]|\w+\s*=")
_DIRECTIVE = re.compile(r"%\s*start\s+(\S+)\s*(?:#.*)?")
_TOKEN = re.compile(
    r"""
      (?P<word> '(?:\\'(?=[^\s|\[\#])|[^'])*' | "(?:\\"(?=[^\s|\[\#])|[^"])*" )
    | (?P<weight> \[[^\]]*\] )
    | (?P<bar> \| )
    | (?P<pound> \# )
    | (?P<label> (?:\|<\S*>|[^\s'"|\[\]\#]|'(?![^\s|\[]))+ )  # as in PRP$, NP|<DT-JJ> or N'
    | (?P<stray> \S )
    """,
    re.VERBOSE,
)


class _Fault(Exception):
    """What is wrong with a line."""


def read_grammar(path: Path) -> Grammar:
    """The grammar in a UTF-8 file. Comments may hold any bytes."""
    try:
        text = path.read_text(encoding="utf-8-sig", errors="surrogateescape")
    except OSError as error:
        raise InputError(path, None, error.strerror or str(error)) from None
    return grammar_from_text(text, path.suffix, str(path))


def grammar_from_text(text: str, suffix: str = ".cfg", source: str = "<grammar>") -> Grammar:
    """The grammar in the text of a file with this suffix."""
    text = without_nul(text, source).replace(BOM, "")
    lines = [line.strip() for line in text.split("\n")]
    if suffix.lower() == ".gr":
        grammar = _read_gr(lines, source)
    else:
        grammar = _read_nltk(lines, source, is_pcfg=suffix.lower() == ".pcfg")
    _check(grammar)
    return grammar


def _check(grammar: Grammar) -> None:
    for rule in grammar.rules:
        names = [symbol if isinstance(symbol, str) else symbol.text for symbol in rule.rhs]
        if _UNDECODED.search(rule.lhs + "".join(names)):
            cause = "this rule is not UTF-8 text; save the file as UTF-8"
            raise InputError(grammar.source, rule.line, cause)
        if rule.weight == math.inf:
            raise InputError(grammar.source, rule.line, "this rule's weight is too large")
    if not grammar.rules:
        raise InputError(grammar.source, None, "the grammar has no rules")
    if all(rule.lhs != grammar.start for rule in grammar.rules):
        raise InputError(grammar.source, None, f"the start symbol {grammar.start} has no rule")


@contextmanager
def _at(source: str, line: int) -> Iterator[None]:
    try:
        yield
    except _Fault as fault:
        raise InputError(source, line, str(fault)) from None


def _weight(text: str) -> float:
    number = _NUMBER.fullmatch(text)
    if number is None and _FEATURES.match(text):
        raise _Fault(f"[{text[:40]}] holds features; {FEATURE_GRAMMAR_ADVICE}")
    if number is None:
        raise _Fault(f"expected a probability such as 0.25 or 1e-05, found {text[:40]!r}")
    if float(text) == 0 and number[1].strip("0."):
        raise _Fault(f"the probability {text[:40]} is too small to hold")
    return float(text)


def _read_gr(lines: list[str], source: str) -> Grammar:
    rows = [(number, line) for number, line in enumerate(lines, 1) if line and line[0] != "#"]
    labels = {lhs for _, line in rows for lhs in line.split(None, 2)[1:2]}
    rules = []
    for number, line in rows:
        weight, *symbols = line.split()
        with _at(source, number):
            if not symbols or symbols[1:2] == ["->"] == line.split(" ")[2:3]:
                raise _Fault("expected a probability, a left side and a right side, between tabs")
            names = _before_comment(symbols[1:], labels)
            rhs = tuple(name if name in labels else Word(name) for name in names)
            rules.append(Rule(symbols[0], rhs, _weight(weight), number))
    return Grammar(GR_START, rules, source=source)


def _before_comment(names: list[str], labels: set[str]) -> list[str]:
    """A `#` starts a comment, unless it is a label or the whole right side."""
    for count, name in enumerate(names):
        if name[0] == "#" and name not in labels and len(names) > 1:
            return names[:count]
    return names


def _read_nltk(lines: list[str], source: str, is_pcfg: bool) -> Grammar:
    statements = list(_statements(lines))
    # The Penn tags # and '' look like a comment and a word, unless they have rules.
    pound_rules = [pair for pair in enumerate(lines, 1) if _POUND_RULE.fullmatch(pair[1])]
    odd_labels = {"#"} if pound_rules and is_pcfg else set()
    odd_labels.update("''" for _, line in statements if line.startswith("''"))
    start = None
    written: list[tuple[Rule, int]] = []
    for number, line in statements + (pound_rules if is_pcfg else []):
        with _at(source, number):
            if line[0] == "%":
                start = _start_symbol(line)
            else:
                written += _rules(line, number, odd_labels)
    if is_weighted := is_pcfg or any(weights for _, weights in written):
        _check_weights(written, source)
    rules = [rule if is_weighted else rule._replace(weight=1.0) for rule, _ in written]
    start = start or (rules[0].lhs if rules else "")
    if (header := _learned_header(lines, source)) is None:
        return Grammar(start, map(_with_single_words, rules), is_weighted, source=source)
    return Grammar(start, rules, is_weighted, True, source, header == induced.HEADER)


def _check_weights(written: list[tuple[Rule, int]], source: str) -> None:
    """NLTK takes a missing weight for 0 and the last of several, if the symbol's still sum to 1."""
    totals: dict[str, float] = defaultdict(float)
    for rule, _ in written:
        totals[rule.lhs] += rule.weight
    for rule, weights in written:
        if weights != 1 and abs(totals[rule.lhs] - 1) >= _NLTK_TOLERANCE:
            fault = (
                "several probabilities; is a | missing?"
                if weights
                else "no probability, such as [0.5]"
            )
            raise InputError(source, rule.line, f"an alternative of {rule.lhs} has {fault}")


def _with_single_words(rule: Rule) -> Rule:
    """No token holds a space, so `'new york'` is read as `'new' 'york'`."""
    rhs: list[Symbol] = []
    for symbol in rule.rhs:
        words = symbol.text.split() if isinstance(symbol, Word) else []
        rhs += list(map(Word, words)) or [symbol]
    return rule._replace(rhs=tuple(rhs))


def _learned_header(lines: list[str], source: str) -> str | None:
    stem = learned.HEADER.rstrip("0123456789")
    for number, line in enumerate(lines, 1):
        if line.startswith(stem):
            if line not in (learned.HEADER, induced.HEADER):
                raise InputError(source, number, "this format is unknown; learn the grammar again")
            return line
    return None


def _statements(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Lines that are not blank or comments, joined where one ends in a backslash."""
    parts: list[str] = []
    for number, line in enumerate([*lines, ""], 1):
        if line.startswith("#") and not parts:
            continue
        parts.append(line.removesuffix("\\"))
        if not _is_continued(line):
            if statement := " ".join(parts).strip():
                yield number + 1 - len(parts), statement
            parts = []


def _is_continued(line: str) -> bool:
    return line.endswith("\\") and all(t.lastgroup != "pound" for t in _TOKEN.finditer(line))


def _start_symbol(line: str) -> str:
    directive = _DIRECTIVE.fullmatch(line)
    if directive is None:
        raise _Fault("expected %start and one symbol")
    return directive[1]


def _rules(line: str, number: int, odd_labels: set[str]) -> Iterator[tuple[Rule, int]]:
    """A line's alternatives, each with the number of weights written in it."""
    left = _LEFT_SIDE.match(line)
    if left is None:
        raise _Fault(f"expected a rule such as S -> NP VP, found {line[:40]!r}")
    if left[1][0] in "'\"" and left[1] not in odd_labels:
        raise _Fault("a left side is a label, without quotes")
    rhs: list[Symbol] = []
    weight, weights = 0.0, 0
    for token in _TOKEN.finditer(line, left.end()):
        kind, text = token.lastgroup, token[0]
        if kind == "bar":
            yield Rule(left[1], tuple(rhs), weight, number), weights
            rhs, weight, weights = [], 0.0, 0
        elif text in odd_labels and not (weights and kind == "pound"):
            rhs.append(text)
        elif kind == "pound":
            break
        elif kind == "weight":
            weight, weights = _weight(text[1:-1].strip()), weights + 1
        else:
            rhs.append(_symbol(kind, text))
    yield Rule(left[1], tuple(rhs), weight, number), weights


def _symbol(kind: str | None, text: str) -> Symbol:
    if kind == "word":
        return Word(text[1:-1].replace(f"\\{text[0]}", text[0]))
    if kind == "stray":
        raise _Fault(f"this line has an unmatched {text}")
    if text == "->":
        raise _Fault("this line has two arrows; give each rule its own line")
    if text[0] in "‘’“”":
        raise _Fault(f"{text[:40]} has curly quotes; write ' or \"")
    return text
