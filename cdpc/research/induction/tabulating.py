"""From a network to a grammar of plain rules, by counting the rules in its trees for the text.

The network's own table is dense, and its likeliest derivation is a poor guess at the likeliest
brackets. Counting gives few rules, and lets them say where punctuation goes: between the two
children of the phrase that spans it. A phrase that holds punctuation is annotated, as `N7^P`, so
that the rules can keep other phrases from crossing it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

import numpy as np

from cdpc.earley.estimation import Production, relative_frequencies, totals_by_symbol
from cdpc.earley.grammar import Grammar, Word
from cdpc.earley.induced import ANY_PAUSE, ANY_WORD
from cdpc.earley.learned import phrase_symbol, remainder_symbol
from cdpc.graphs import derivable
from cdpc.progress import Progress
from cdpc.research.induction.corpus import Corpus, Line, batches
from cdpc.research.induction.cues import Cues
from cdpc.research.induction.decoding import Phrase, best_bracketings
from cdpc.research.induction.model import Model
from cdpc.research.induction.vocabulary import can_be_written

START = "ROOT"
PUNCT = "PUNCT"

_PUNCTS = remainder_symbol(PUNCT)
_PIECE, _PIECES = remainder_symbol("PIECE"), remainder_symbol("PIECES")
_LONGEST = 40
_MOST_SENTENCES = 50_000
_BATCH_WORDS = 256
_LEAST_TAG_SHARE = 0.02
_LEAST_RULE_SHARE = 5e-6
"""Of all phrases. Rules used less are mostly noise, and would slow the parser."""
_FALLBACK_WEIGHT = 1e-6


def tabulate(corpus: Corpus, model: Model, cues: Cues, progress: Progress) -> Grammar:
    lines = [line for line in corpus.lines if 2 <= line.length <= _LONGEST]
    lines = lines[:: 1 + len(lines) // _MOST_SENTENCES]
    advance = progress("counting rules", len(lines))
    phrases: Counter[Production] = Counter()
    tops: Counter[str] = Counter()
    tagged = np.zeros(model.emissions.shape)
    for batch in batches(lines, _BATCH_WORDS):
        counts = model.chart(batch, cues.bonus(batch)).counts()
        np.add.at(tagged, batch.words, counts.tags)
        trees = best_bracketings(counts.phrases.sum(-1))
        labels = counts.phrases.argmax(-1), counts.tags.argmax(-1)
        for tree, *details in zip(trees, batch.punctuation, *labels, strict=True):
            productions = list(_productions(tree, *details))
            phrases.update(productions)
            tops[productions[0][0]] += 1
        advance(len(trees))
    least = _LEAST_RULE_SHARE * phrases.total()
    weights = {rule: float(count) for rule, count in phrases.items() if count > least}
    lexicon = dict(_lexicon(corpus, tagged, model))
    weights |= lexicon | _stray_punctuation(lexicon)
    weights = _without_dead_ends(weights | _punctuation(corpus) | _sentences(corpus.lines, tops))
    weights |= _pieces(weights)
    return Grammar(START, relative_frequencies(weights, START), is_learned=True, is_induced=True)


def _productions(
    tree: list[Phrase], punctuation: np.ndarray, labels: np.ndarray, tags: np.ndarray
) -> Iterator[Production]:
    passed = punctuation.cumsum().tolist()

    def symbol(start: int, end: int) -> str:
        if end - start == 1:
            return _tag(tags[start])
        has_punctuation = passed[end - 1] > passed[start]
        return phrase_symbol(f"N{labels[start, end - start]}", ["P"] * has_punctuation)

    for start, split, end in tree:
        between = [_PUNCTS] if punctuation[split] else []
        yield symbol(start, end), (symbol(start, split), *between, symbol(split, end))


def _tag(number: int) -> str:
    return f"T{number}"


def _lexicon(
    corpus: Corpus, tagged: np.ndarray, model: Model
) -> Iterator[tuple[Production, float]]:
    """Each terminal gets one more count, shared among its tags as the network would."""
    guesses = tagged.sum(0) * model.emissions + 1e-30
    # A word of no known class is tagged like the rare words.
    guesses[corpus.terminals.index(ANY_WORD)] = 1 / (corpus.frequencies + 1) @ tagged
    smoothed = tagged + guesses / guesses.sum(1, keepdims=True)
    is_kept = smoothed >= _LEAST_TAG_SHARE * smoothed.sum(1, keepdims=True)
    for terminal, tag in np.argwhere(is_kept):
        yield (_tag(tag), (Word(corpus.terminals[terminal]),)), float(smoothed[terminal, tag])


def _stray_punctuation(lexicon: dict[Production, float]) -> dict[Production, float]:
    """Where no rule has room for punctuation, it joins the word before and disturbs no phrase."""
    totals = totals_by_symbol(lexicon)
    return {(tag, (tag, PUNCT)): _FALLBACK_WEIGHT * total for tag, total in totals.items()}


def _punctuation(corpus: Corpus) -> dict[Production, float]:
    gaps = sum(int(np.count_nonzero(line.punctuation)) for line in corpus.lines)
    signs = {sign: count for sign, count in corpus.punctuation.items() if can_be_written(sign)}
    return {
        (_PUNCTS, (PUNCT,)): gaps + 1,
        (_PUNCTS, (PUNCT, _PUNCTS)): corpus.punctuation.total() - gaps + 1,
        **{(PUNCT, (Word(sign),)): count for sign, count in {**signs, ANY_PAUSE: 1}.items()},
    }


def _sentences(lines: list[Line], tops: Counter[str]) -> dict[Production, float]:
    """A sentence is a phrase or, failing that, a row of pieces, with punctuation at either end."""
    ends = Counter((bool(line.punctuation[0]), bool(line.punctuation[-1])) for line in lines)
    body = remainder_symbol(START)
    weights: dict[Production, float] = {(body, (top,)): count for top, count in tops.items()}
    weights[body, (_PIECES,)] = _FALLBACK_WEIGHT * tops.total()
    weights[START, (_PUNCTS,)] = 1
    for before, after in (False, False), (False, True), (True, False), (True, True):
        weights[START, (*[_PUNCTS] * before, body, *[_PUNCTS] * after)] = ends[before, after] + 1
    return weights


def _without_dead_ends(weights: dict[Production, float]) -> dict[Production, float]:
    """Pruning may leave a symbol with no rule that ends in words."""
    clauses = {rule: (rule[0], tuple(s for s in rule[1] if isinstance(s, str))) for rule in weights}
    alive = derivable([*set(clauses.values()), (_PIECES, ())])
    return {rule: weight for rule, weight in weights.items() if alive.issuperset(clauses[rule][1])}


def _pieces(weights: dict[Production, float]) -> dict[Production, float]:
    """Any row of phrases and words has a parse. Each piece costs much, so they are few."""
    totals = totals_by_symbol(weights)
    symbols = [symbol for symbol in totals if "<" not in symbol and symbol not in (START, PUNCT)]
    return {
        (_PIECES, (_PIECE,)): 1,
        (_PIECES, (_PIECES, _PIECE)): _FALLBACK_WEIGHT,
        **{(_PIECE, (symbol,)): totals[symbol] for symbol in symbols},
    }
