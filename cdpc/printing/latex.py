"""`--format latex`, apart from the other formats since its tables take time to import."""

from __future__ import annotations

from collections.abc import Iterator

from cdpc.api.result import Result
from cdpc.printing.output import Style
from cdpc.printing.results import rank_title, ranked
from cdpc.trees.latex import escape_latex, to_forest


def forests(result: Result, style: Style) -> Iterator[str]:
    if not result.tokens:
        return
    if result.tree is None:
        yield f"% no parse: {escape_latex(' '.join(result.tokens))}\n"
    elif not style.best:
        yield f"{to_forest(result.tree)}\n"
    for rank, parse in ranked(result, style):
        yield f"% {rank_title(rank, parse)}\n{to_forest(parse.tree)}\n"
