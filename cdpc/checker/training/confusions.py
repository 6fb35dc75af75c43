"""Words that writers put for one another."""

from __future__ import annotations

from collections import Counter, defaultdict
from itertools import permutations

from cdpc.checker import kinds
from cdpc.checker.labels import Label

_GROUPS = {
    kinds.CONFUSED: """
        its it_'s, their there they_'re, your you_'re, whose who_'s, then than, to too, to two,
        lose loose, losing loosing, affect effect, affects effects, affected effected,
        accept except, were where, were we_'re, whether weather, of off, from form, than that,
        quite quiet, though thought through, know now, know no, knew new, here hear, right write,
        advice advise, choose chose, passed past, lead led, principal principle, peace piece,
        by buy, breath breathe, life live, lives lifes, believe belief, being begin, and an,
        our are, you your, they the, them then, there these, think thing, thinks things,
        which witch, whole hole, week weak, sight site, would wood, seen scene, way away,
        later latter, lets let_'s, maybe may_be, everyday every_day, one on, or of, is it, is in,
        as has, his is, not no, ever every, even event, with whit, want went, feel fell, save safe,
        prove proof, sell sale, their theirs, who how, other others, another other, much many,
        less fewer, little few, good well, very much, most almost, every all, any some, so such,
        for since, during while, because because_of, despite although, make do, made done,
        say tell, said told, learn teach, like as, than as, than from, who which, what which,
        what how, me my, he his, it its, they their, we our, have of, themselves themself
    """,
    kinds.DETERMINER_NOUN: "this these, that those",
    kinds.PRONOUN_CASE: "i me, he him, she her, we us, they them, who whom",
}
_PREPOSITIONS = "in on at, to for, of for, in to, of in, with to, about of, on to, by with, \
from of, for in, on for, at to, with in, about on, about for, of to, on of, with of, from to"
_RATES = {
    kinds.CONFUSED: 0.08,
    kinds.DETERMINER_NOUN: 0.15,
    kinds.PRONOUN_CASE: 0.04,
    kinds.PREPOSITION: 0.008,
}
_MOST_WRONG = {kinds.DETERMINER_NOUN: 1.0, kinds.PRONOUN_CASE: 0.2}
_USUALLY_MOST_WRONG = 0.1
"""Of a word's uses. With more, the net would learn to distrust the rarer word of a pair."""

Confusion = tuple[float, list[str], list[str], Label]
"""A rate, the right tokens, the wrong ones, and the label that undoes it."""


def confusions(counts: Counter[str]) -> dict[str, list[Confusion]]:
    """By the first right token. `counts` has words, and pairs of words with `_` between."""
    found = defaultdict(list)
    for kind, groups in {**_GROUPS, kinds.PREPOSITION: _PREPOSITIONS}.items():
        for group in groups.split(","):
            for right, wrong in permutations(group.split(), 2):
                if counts[right]:
                    most = _MOST_WRONG.get(kind, _USUALLY_MOST_WRONG) * (counts[wrong] + 50)
                    rate = min(_RATES[kind], most / counts[right])
                    words, others = _tokens(right), _tokens(wrong)
                    label = Label(kind, len(others), " ".join(words).replace(" '", "'"))
                    found[words[0].lower()].append((rate, words, others, label))
    return found


def _tokens(phrase: str) -> list[str]:
    return ["I"] if phrase == "i" else phrase.split("_")
