"""A Pygments lexer for `.cdpg`, made from the TextMate grammar so that the two colour alike."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any, ClassVar

from pygments import token
from pygments.lexer import RegexLexer, bygroups

TEXTMATE_FOLDER = Path(__file__).resolve().parent / "textmate"

TOKENS = {
    "comment.line.number-sign.cdpg": token.Comment.Single,
    "string.quoted.double.cdpg": token.String.Double,
    "storage.type.cdpg": token.Keyword.Declaration,
    "keyword.control.cdpg": token.Keyword,
    "keyword.operator.word.cdpg": token.Operator.Word,
    "keyword.operator.cdpg": token.Operator,
    "entity.name.function.cdpg": token.Name.Function,
    "entity.name.type.cdpg": token.Name.Class,
    "variable.language.cdpg": token.Name.Builtin,
    "variable.other.cdpg": token.Name,
    "constant.numeric.cdpg": token.Number.Integer,
    "punctuation.cdpg": token.Punctuation,
}


def _rule(pattern: dict[str, Any]) -> tuple[str, Any]:
    if "name" in pattern:
        return pattern["match"], TOKENS[pattern["name"]]
    groups = (TOKENS.get(group.get("name"), token.Text) for group in pattern["captures"].values())
    return pattern["match"], bygroups(*groups)


def _rules() -> list[tuple[str, Any]]:
    grammar = json.loads((TEXTMATE_FOLDER / "cdpg.tmLanguage.json").read_text(encoding="utf-8"))
    return [*map(_rule, grammar["patterns"]), (r"\s", token.Text), (r".", token.Error)]


class CdpgLexer(RegexLexer):
    name = "cdpc grammar"
    aliases: ClassVar = ["cdpg"]
    filenames: ClassVar = ["*.cdpg"]
    tokens: ClassVar = {"root": _rules()}
