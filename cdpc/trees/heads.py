"""Head rules: the words that head a noun phrase or a verb phrase, one for each conjunct."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from cdpc.trees.phrases import Phrase
from cdpc.trees.tree import SKIPPED_LABEL

BE = frozenset({"be", "am", "is", "are", "was", "were", "been", "being", "'s", "'m", "'re", "ai"})
CLAUSES = frozenset({"S", "SINV", "SQ", "SBARQ"})

_AUXILIARIES = BE | {
    *("have", "has", "had", "having", "'ve", "'d", "do", "does", "did"),
    *("get", "gets", "got", "gotten", "getting", "s", "m", "re", "ve"),
}
_NOMINALS = frozenset({"NP", "WHNP", "NML", "NX", "N", "NOM", "NOMINAL", "NBAR", "N'", "NOUN"})
_VERBALS = frozenset({"VP", "V", "VERB", "VBAR", "V'"})
_AFTER_THE_HEAD = frozenset({"PP", "WHPP", "SBAR", "S", "RRC"})
_NEVER_HEADS = frozenset(
    {",", ".", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "NFP", "POS", "TO", "CC"}
    | {"PRN", "EDITED", "CODE", "SU", "INTJ", "LST", SKIPPED_LABEL}
)
# What stands in for a missing noun, best first: "$ 5", "the two", "the rich", "all these".
_NOUN_STAND_INS = (
    {"$", "#"},
    {"CD", "QP"},
    {"JJ", "JJR", "JJS", "ADJP", "WHADJP", "VBG", "FW"},
    {"DT", "WDT", "EX"},
)


def is_verb_phrase(phrase: Phrase) -> bool:
    return bool(phrase.children) and phrase.category in _VERBALS


def is_verbal_word(phrase: Phrase) -> bool:
    return phrase.is_verb or phrase.is_modal


def noun_heads(phrase: Phrase) -> list[Phrase]:
    """`patriot` for "the flag-waving patriot"; `man` and `dog` for "the man and the dog"."""
    return phrase.words_below(_noun_head_children)


def verb_heads(phrase: Phrase) -> list[Phrase]:
    """The main verbs of a clause or verb phrase, below any auxiliaries."""
    return phrase.words_below(verb_head_children)


def verb_head_children(phrase: Phrase) -> list[Phrase]:
    """The verbs and verb phrases among the children, except auxiliaries of a later one."""
    heads: list[Phrase] = []
    is_joined = True
    for child in phrase.children:
        if child.is_conjunction or (
            child.word in (",", ";") and heads and not _is_auxiliary(heads[-1])
        ):
            is_joined = True
        elif is_verb_phrase(child) or is_verbal_word(child):
            if is_joined:
                heads.append(child)
            elif _is_auxiliary(heads[-1]) and _completes_auxiliary(child):
                heads[-1] = child
            is_joined = False
    if heads or phrase.category not in _VERBALS:
        return _without_shared_auxiliaries(heads)
    # The verb has some other tag, or none.
    words = (child for child in phrase.children if child.word and child.category != "RB")
    return _content(words)[:1]


def _is_auxiliary(phrase: Phrase) -> bool:
    """Whether this is an auxiliary, if a verb follows."""
    if len(phrase.children) == 1:
        phrase = phrase.children[0]
    return phrase.is_modal or phrase.word in _AUXILIARIES


def _completes_auxiliary(phrase: Phrase) -> bool:
    """False for the `to go` of "have to go", and for a phrase that has lost its verb."""
    if phrase.word:
        return True
    content = _content(phrase.children)
    has_verb = any(is_verb_phrase(c) or (c.word and c.category != "RB") for c in content)
    return has_verb and phrase.children[0].category != "TO"


def _without_shared_auxiliaries(heads: list[Phrase]) -> list[Phrase]:
    """`go` for "can and will go"."""
    if heads and heads[-1].children:
        return [head for head in heads if head.children or not _is_auxiliary(head)]
    return heads


def _content(phrases: Iterable[Phrase]) -> list[Phrase]:
    return [phrase for phrase in phrases if phrase.category not in _NEVER_HEADS]


def _noun_head_children(phrase: Phrase) -> list[Phrase]:
    if phrase.category == "SBAR":  # a free relative is headed by its wh-word
        inner = [c for c in phrase.children if c.category in CLAUSES or c.category == "SBAR"]
        return [child for child in phrase.children if child.category == "WHNP"] or inner
    if phrase.category in CLAUSES or is_verb_phrase(phrase):
        return verb_heads(phrase) or _content(phrase.children)[:1]
    parts = _parts(_outside_brackets(phrase.children) or phrase.children)
    heads = [head for part in parts if (head := _head_among(part))]
    if len(heads) < 2 or not any(child.is_conjunction for child in phrase.children[1:]):
        return _nouns_first(heads)[:1]
    if _is_shared_head(parts, heads):
        return heads[-1:]
    return _nouns_first(heads)


def _outside_brackets(children: Sequence[Phrase]) -> list[Phrase]:
    outside, is_inside = [], False
    for child in children:
        if child.category in ("-LRB-", "-RRB-"):
            is_inside = child.category == "-LRB-"
        elif not is_inside:
            outside.append(child)
    return outside


def _parts(children: Sequence[Phrase]) -> list[list[Phrase]]:
    """The children between commas and conjunctions, as far as the last conjunct."""
    parts: list[list[Phrase]] = [[]]
    needed = None
    for child in children:
        if child.is_conjunction or child.word in (",", ";", ":"):
            parts.append([])
            needed = len(parts) if child.is_conjunction and parts[0] else needed
        else:
            parts[-1].append(child)
    return parts[:needed]


def _nouns_first(heads: list[Phrase]) -> list[Phrase]:
    """The heads that are nouns or noun phrases, if there are any."""
    return [head for head in heads if head.is_noun or head.category in _NOMINALS] or heads


def _is_shared_head(parts: list[list[Phrase]], heads: list[Phrase]) -> bool:
    """Whether the conjuncts only modify the last noun, as in "the oil and gas industry"."""
    last = parts[-1]
    is_compound = len(last) > 1 and last[0].is_noun and heads[-1].is_noun
    if not is_compound or not heads[0].word:
        return False
    return heads[0].category == "NN" or (heads[0].category, heads[-1].category) in (
        ("NNP", "NN"),
        ("NNP", "NNS"),
    )


def _head_among(part: list[Phrase]) -> Phrase | None:
    """The head of one conjunct."""
    part = _content(part)
    ends = (n for n, child in enumerate(part) if n and child.category in _AFTER_THE_HEAD)
    part = part[: next(ends, None)]
    if pronouns := [child for child in part[:1] if child.category == "PRP" and len(part) < 3]:
        return pronouns[0]  # "you guys", "we all"
    nouns = [child for child in part if child.is_noun or _is_inner_nominal(child)]
    if nouns:
        return nouns[-1]
    for child in part:
        if child.category in _NOMINALS and not _is_possessive(child):
            return child
    for categories in _NOUN_STAND_INS:
        if found := [child for child in part if child.category in categories]:
            return found[-1]
    return part[-1] if part else None


def _is_possessive(phrase: Phrase) -> bool:
    return bool(phrase.children) and phrase.children[-1].category == "POS"


def _is_inner_nominal(phrase: Phrase) -> bool:
    """A unit within a flat noun phrase; not the numbers of "Primers 1 and 2"."""
    is_inner = phrase.category in _NOMINALS and phrase.category not in ("NP", "WHNP")
    return is_inner and (phrase.children or [phrase])[0].category != "CD"
