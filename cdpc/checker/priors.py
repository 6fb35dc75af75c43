"""Where real writing has fewer faults than the damaged text that the scorer learned from."""

from __future__ import annotations

import re
from collections.abc import Sequence

from cdpc.checker import kinds
from cdpc.checker.proposals import Proposal
from cdpc.text.spelling import fold

_KINDS = {kinds.PREPOSITION: -0.5, kinds.MISSING: -0.5, kinds.EXTRA: -1.0, kinds.DOUBLED: 0.8}
_OFTEN_CONFUSED = re.compile(
    r"it ?'?s|their|there|they 're|your|you 're|whose|who 's|th[ae]n|too?|lo+s(e|ing)|[ae]ffect.*"
    r"|that|what|who|which|whether|weather|much|many|less|fewer|an?other|others?|let ?'?s"
    r"|accept|except|advi[cs]e|qui(te|et)|cho+se|passed|past|lea?d|princip(al|le)|li[fv]e"
    r"|belie(f|ve)|good|well|so|such|every ?day|may ?be"
)
_MODAL = re.compile(r".*ould|m(ay|ight|ust)|n't|not")
_NOUNS_OR_MODALS = frozenset(["can", "will", "might", "must", "may"])
_SELDOM_CONFUSED = -2.0
"""The damage confuses words such as "is" and "in" far more often than writers do."""
_COUNTED = -1.2
_EXTRA_PHRASE = -2.5
"""The damage puts in the same few phrases, such as "the book", so the scorer distrusts them."""


def prior(tokens: Sequence[str], proposal: Proposal) -> float:
    """What to add to the log-odds of an edit."""
    score = _KINDS.get(proposal.kind, 0) + _SELDOM_CONFUSED * is_seldom_confused(tokens, proposal)
    is_phrase = proposal.end - proposal.start - len(proposal.words or ()) > 1
    score += _EXTRA_PHRASE * (proposal.kind == kinds.EXTRA and is_phrase)
    return score + _COUNTED * _doubts_count_noun(tokens, proposal)


def is_seldom_confused(tokens: Sequence[str], proposal: Proposal) -> bool:
    return proposal.kind == kinds.CONFUSED and not _is_often_confused(tokens, proposal)


def completes_fragment(tokens: Sequence[str], proposal: Proposal) -> bool:
    """Notes leave out subjects, as in "Adds a rule.", and that is no fault."""
    kind, start, _, words, _ = proposal
    is_article = bool(words and words[0] in ("A", "An", "The")) and not tokens[0].endswith("ing")
    is_opening = start == 0 and tokens[-1] != "?" and not is_article
    return is_opening and kind in (kinds.MISSING, kinds.VERB_FORM, kinds.SUBJECT_VERB)


def follows_noun_or_modal(tokens: Sequence[str], proposal: Proposal) -> bool:
    """The scorer has seldom seen these as nouns, as in "The trash can was full"."""
    before = "".join(tokens[proposal.start - 1 : proposal.start])
    return proposal.kind == kinds.VERB_FORM and fold(before) in _NOUNS_OR_MODALS


def _doubts_count_noun(tokens: Sequence[str], proposal: Proposal) -> bool:
    """Each field counts nouns that others do not, as in "a grammar"."""
    noun = "".join(tokens[proposal.start + 1 : proposal.start + 2])
    is_article = fold(tokens[proposal.start]) in ("a", "an")
    return proposal.kind == kinds.EXTRA and is_article and not noun.endswith("s")


def _is_often_confused(tokens: Sequence[str], proposal: Proposal) -> bool:
    before = "".join(tokens[proposal.start - 1 : proposal.start])
    if fold(tokens[proposal.start]) == "of":
        return bool(_MODAL.fullmatch(fold(before)))
    pair = tokens[proposal.start : proposal.end], proposal.words or ()
    return all(_OFTEN_CONFUSED.fullmatch(" ".join(map(fold, words))) for words in pair)
