"""Lark's own parser for `cdpg.lark`, as the oracle for ours."""

from functools import cache

import lark

from tests.language.make_table import GRAMMAR


class NamesEverywhere(lark.lark.PostLex):
    """Makes `words` one name, not the keyword `word` and an `s`, where only keywords can stand."""

    always_accept = ("NAME",)

    def process(self, stream):
        return stream


@cache
def lark_parser(keep_all_tokens=False):
    options = {"propagate_positions": True, "keep_all_tokens": keep_all_tokens}
    return lark.Lark(GRAMMAR.read_text(), parser="lalr", postlex=NamesEverywhere(), **options)
