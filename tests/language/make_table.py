"""Writes `cdpg.json`. Run `python -m tests.language.make_table` after changing `cdpg.lark`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import lark

from cdpc.language.tokens import END, NAME, STRING

GRAMMAR = Path(__file__).parents[2] / "cdpc" / "language" / "cdpg.lark"
TABLE = GRAMMAR.with_suffix(".json")


def table_text() -> str:
    """An action is the state to shift to, or `~n` to reduce by rule n."""
    parser: Any = lark.Lark(GRAMMAR.read_text(encoding="utf-8"), parser="lalr", strict=True)
    table = parser.parser.parser.parser.parse_table
    terminals = {terminal.name: terminal.pattern.value for terminal in parser.terminals}
    terminals |= {"NAME": NAME, "STRING": STRING, "$END": END}
    states = [table.start_states["start"]]  # renumbered, since Lark's numbers vary by run
    made: dict[str, list[Any]] = {"actions": [], "gotos": [], "rules": [*map(_rule, parser.rules)]}
    for state in states:
        row = {}
        for symbol, (_, target) in sorted(table.states[state].items()):
            if isinstance(target, int):
                states += [target] * (target not in states)
                row[symbol] = states.index(target)
            else:
                row[symbol] = 0 if target.origin.name == "start" else ~parser.rules.index(target)
        made["actions"].append({terminals[s]: to for s, to in row.items() if s in terminals})
        made["gotos"].append({s: to for s, to in row.items() if s not in terminals})
    return json.dumps(made, separators=(",", ":")) + "\n"


def _rule(rule: Any) -> tuple[str, int, bool, list[int]]:
    """Symbol, length, whether it makes a node, and how many symbols follow each omitted part."""
    name, gaps = str(rule.origin.name), rule.options.empty_indices
    omitted = [gaps[position:].count(False) for position, gap in enumerate(gaps) if gap]
    return name, len(rule.expansion), not name.startswith("_"), omitted[::-1]


if __name__ == "__main__":
    TABLE.write_text(table_text(), encoding="utf-8")
