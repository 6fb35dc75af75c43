"""Setting a broken statement aside, so that later syntax errors are found in the same run."""

from __future__ import annotations

import re

from cdpc.language.tokens import TOKEN

STATEMENT = re.compile(
    r"\s*(import|table|tag|phrase|clause|function|fragment|feature|register|inherit|define"
    r"|condition|action|word|guess|start|packet|ordered|extend|use|rule)\s+[\w\"]"
)


def without_statement_at(text: str, line: int) -> str | None:
    """The text with the statement around a line blanked, or None if that changes nothing."""
    lines = text.split("\n")
    starts = [number for number, content in enumerate(lines) if STATEMENT.match(content)]
    first = max((start for start in starts if start < line), default=0)
    end = min((start for start in starts if start >= line), default=len(lines))
    code = [token[0] for token in TOKEN.finditer("\n".join(lines[first:end]))]
    opened = code.count("{") - code.count("}")
    keyword = STATEMENT.match(lines[first])
    if opened > 0 and not (keyword and keyword[1] in ("rule", "action")):
        stand_in = "packet p {"
    else:
        stand_in = "}" if opened < 0 else ""
    lines[first:end] = [stand_in] + [""] * (end - first - 1)
    repaired = "\n".join(lines)
    return None if repaired == text else repaired
