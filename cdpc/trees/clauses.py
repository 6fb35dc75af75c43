"""Finding a tree's main clauses, and the phrase that is each one's subject."""

from __future__ import annotations

from collections.abc import Iterator

from cdpc.trees.heads import (
    BE,
    CLAUSES,
    is_verb_phrase,
    is_verbal_word,
    noun_heads,
    verb_head_children,
)
from cdpc.trees.normalise import WRAPPER_LABELS
from cdpc.trees.phrases import Phrase
from cdpc.trees.tree import SKIPPED_LABEL

_CONTAINERS = WRAPPER_LABELS | {"FRAG", "UCP", "TITLE", "HEADING", "CAPTION", "START", "SIGMA"}
_ADVERBIAL = frozenset({"ADV", "TMP", "VOC", "LOC", "PRP", "MNR", "PRD", "EXT", "DIR"})
_TIME_WORDS = """
    today yesterday tomorrow tonight morning afternoon evening night day week weekend month year
    time monday tuesday wednesday thursday friday saturday sunday
"""
_TIMES = frozenset(_TIME_WORDS.split())
_EXTRAPOSING_WORDS = frozenset({"that", "to", "for", "whether", "how", "why"})


def main_clauses(top: Phrase) -> Iterator[tuple[Phrase, Phrase | None]]:
    """Each main clause in order, with the wh-phrase in front of it, if any."""
    pending: list[tuple[Phrase, Phrase | None]] = [(top, None)]
    while pending:
        phrase, fronted = pending.pop()
        fronted = next((child for child in phrase.children if _is_wh_phrase(child)), fronted)
        inner = _inner_clauses(phrase)
        if _is_clause(phrase, inner):
            yield phrase, fronted
        else:
            pending += [(clause, fronted) for clause in reversed(inner)]


def _is_wh_phrase(phrase: Phrase) -> bool:
    if phrase.category == "NP":  # as GUM labels them
        return phrase.first_word().category in ("WP", "WDT", "WP$")
    return phrase.category == "WHNP"


def _is_clause(phrase: Phrase, inner: list[Phrase]) -> bool:
    """Whether the phrase has a predicate or a subject of its own."""
    if any(is_verb_phrase(child) or "SBJ" in child.functions for child in phrase.children):
        return True
    return any(map(is_verbal_word, phrase.children)) and (phrase.category in CLAUSES or not inner)


def _inner_clauses(phrase: Phrase) -> list[Phrase]:
    """Where to look for the main clause of a phrase that has no verb of its own."""
    phrases = [child for child in phrase.children if child.children]
    clauses = [child for child in phrases if child.category in CLAUSES | _CONTAINERS]
    if len(clauses) > 1 and _is_tag_question(clauses[-1]) and clauses[0].category == "S":
        clauses.pop()
    return (
        [clause for clause in clauses if not clause.functions & _ADVERBIAL]
        or clauses
        or [child for child in phrases if child.category in ("SBAR", SKIPPED_LABEL)]
    )


def _is_tag_question(clause: Phrase) -> bool:
    return clause.category == "SQ" and all(
        child.word or child.first_word().category in ("PRP", "EX") for child in clause.children
    )


def subject_heads(clause: Phrase, fronted: Phrase | None) -> list[Phrase]:
    """The head words of a clause's subject. What "there" or "it" stands in for comes first."""
    subjects = [child for child in clause.children if "SBJ" in child.functions]
    if not subjects:
        guess = None if clause.lacks_subject else _untagged_subject(clause, fronted)
        subjects = [phrase for phrase in [guess or fronted] if phrase]
    heads = [head for subject in subjects for head in noun_heads(subject)]
    if len(heads) == 1 and heads[0].word == "there":
        return _existential_subject(clause, subjects[0], fronted) or heads
    if len(heads) == 1 and heads[0].word == "it":
        return _extraposed_subject(clause) + heads
    return heads


def _untagged_subject(clause: Phrase, fronted: Phrase | None) -> Phrase | None:
    children = clause.children
    verb = next(n for n, c in enumerate(children) if is_verb_phrase(c) or is_verbal_word(c))
    before = [child for child in children[:verb] if _is_argument(child)]
    after = [child for child in children[verb + 1 :] if _is_argument(child)]
    if clause.category in ("SQ", "SINV", "SBARQ") and after:
        return after[0]
    if before:
        return None if _is_vocative(children, before[-1], verb) else _nearest_non_time(before)
    if after and _is_inverted(children, verb):
        return after[0]
    if fronted or children[verb].first_word().category == "VB":
        return None
    clauses = [c for c in children[:verb] if c.category in ("S", "SBAR", "UCP")]
    return clauses[-1] if clauses and not _is_set_off(children, clauses[-1], verb) else None


def _is_argument(phrase: Phrase) -> bool:
    is_nominal = phrase.category in ("NP", "EX") or phrase.is_noun
    return is_nominal and not phrase.functions & _ADVERBIAL


def _is_inverted(children: list[Phrase], verb: int) -> bool:
    """Whether the subject follows the verb in a clause that is not labelled as inverted."""
    first = children[verb]
    if first.children:
        return verb > 0 and first.first_word().category in ("VBD", "VBP", "VBZ")
    is_finite = first.category != "VB" and (first.is_modal or first.word in BE)
    return is_finite or any(map(is_verb_phrase, children[verb + 1 :]))


def _is_set_off(children: list[Phrase], candidate: Phrase, verb: int) -> bool:
    """Whether one comma, and not a pair round an aside, parts a phrase from the verb."""
    between = children[children.index(candidate) + 1 : verb]
    return sum(child.word in (",", ":", "-", "--") for child in between) == 1


def _is_vocative(children: list[Phrase], candidate: Phrase, verb: int) -> bool:
    """Whether a noun phrase only addresses a command, as in "John, go home"."""
    if not _is_set_off(children, candidate, verb):
        return False
    verbs = (child for child in children[verb].children if is_verbal_word(child))
    return next(verbs, children[verb]).category == "VB"


def _nearest_non_time(candidates: list[Phrase]) -> Phrase:
    """`John` in both "Yesterday John left" and "John last week left"."""
    for candidate in reversed(candidates[1:]):
        if not any(head.word in _TIMES or head.word == "all" for head in noun_heads(candidate)):
            return candidate
    return candidates[0]


def _verb_spine(clause: Phrase) -> Iterator[Phrase]:
    """The clause and its first verb phrases, down to the one that holds the main verb."""
    phrase = clause
    while not phrase.word:
        yield phrase
        heads = verb_head_children(phrase)
        if not heads:
            return
        phrase = heads[0]


def _existential_subject(clause: Phrase, there: Phrase, fronted: Phrase | None) -> list[Phrase]:
    """`dog` in "There is a dog" and "There seems to be a dog"."""
    start = there.first_word().position
    scope: Phrase | None = clause
    while scope and scope.children:
        spine = list(_verb_spine(scope))
        for child in (child for phrase in spine for child in phrase.children):
            is_nominal = child.category == "NP" and not child.functions & {"TMP", "LOC"}
            if is_nominal and child.first_word().position > start:
                return noun_heads(child)
        scope = next((child for child in spine[-1].children if child.category == "S"), None)
    return noun_heads(fronted) if fronted else []


def _extraposed_subject(clause: Phrase) -> list[Phrase]:
    """`left` in "It is clear that he left"."""
    *_, phrase = _verb_spine(clause)
    if not any(child.word in BE for child in phrase.children):
        return []
    has_predicate = False
    for child in phrase.children:
        if child.word == ",":
            break
        if has_predicate and _can_be_extraposed(child):
            return noun_heads(child)
        has_predicate |= child.category in ("ADJP", "NP")
    return []


def _can_be_extraposed(phrase: Phrase) -> bool:
    if phrase.category not in ("S", "SBAR") or phrase.functions - {"NOM"}:
        return False
    is_cleft = any(child.category == "WHNP" for child in phrase.children)
    return not is_cleft and phrase.first_word().word in _EXTRAPOSING_WORDS
