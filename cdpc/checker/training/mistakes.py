"""The mistakes that can be made at a word, and how often. Tags are Penn's, and relations UD's.

A mistake that leaves a good sentence does no harm: the net sees that sentence far more often
undamaged, and so gives the fault a low probability.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from cdpc.checker import kinds
from cdpc.checker.labels import TENSED, Label
from cdpc.program.paradigms import Paradigms
from cdpc.treebank.training.annotations import Annotation
from cdpc.wordtable.inflection import with_s

_BE = {"be", "am", "is", "are", "was", "were", "been", "being"}
_DISAGREEING = {"is": "are", "are": "is", "am": "is", "was": "were", "were": "was"}
_WRONG_FORMS = {
    "VB": {"VBG": 0.03, "VBZ": 0.025, "VBD": 0.025, "VBN": 0.01},
    "VBG": {"VB": 0.09, "VBN": 0.015, "VBZ": 0.005},
    "VBN": {"VB": 0.08, "VBD": 0.08, "VBG": 0.015, "VBZ": 0.005},
    "VBD": {"VBN": 0.06, "VBG": 0.005, "VB": 0.01},
    "VBZ": {"VBG": 0.008, "VBN": 0.003},
    "VBP": {"VBG": 0.012, "VBN": 0.003},
    "JJR": {"JJ": 0.06, "JJS": 0.02},
    "JJS": {"JJ": 0.04, "JJR": 0.02},
}
_SINGULAR = {"a", "an", "this", "that", "each", "every", "another", "one"}
_PLURAL = {"these", "those", "many", "several", "few", "both", "various", "all", "most", "some"}
_DROPPED = {
    **{"a": 0.12, "an": 0.12, "the": 0.045, "to": 0.05, "of": 0.025, "it": 0.04, "there": 0.04},
    **dict.fromkeys(["is", "are", "be", "am", "been"], 0.06),
    **dict.fromkeys(["was", "were", "have", "has", "do", "does", "did", "who", "than"], 0.03),
    **dict.fromkeys(["in", "on", "at", "for", "with", "about", "from", "as", "by"], 0.025),
    **dict.fromkeys(["I", "they", "we", "you", "he", "that", "which", "and", "them"], 0.012),
}
_ENDINGS = {
    "RB": ["ly>", "ily>y", "bly>ble", "ally>"],
    "JJ": [
        ">ly",
        "ent>ence",
        "ant>ance",
        "ful>",
        "al>",
        "y>",
        "ic>y",
        "ous>",
        "e>ion",
        ">ty",
        ">s",
    ],
    "NN": ["ence>ent", "ance>ant", "ness>", "ity>", "ment>", "ion>", "ion>e", ">ful", ">y", "y>ic"],
    "VB": [">ion", "e>ion", ">ment", ">ful", "e>ation"],
}
_STRAY = [
    *("the", "a", "of", "to", "is", "it", "that", "in", "for", "and"),
    *("be", "are", "not", "have", "will", "can", "with", "on", "do", "there"),
]
_FILLERS = ["um", "uh", "er"]
_MODALS = ["can", "will", "must", "should", "could", "may", "would"]
_PREPOSITIONS = ["to", "about", "of", "with", "for", "in", "on", "at"]
_GAP_FILLERS = ["it", "them", "him", "Mary", "John", "the book", "this house", "some people"]
_AUXILIARIES = ["be", "have", "been", "being", "do", "did", "having", "had", "is", "does"]
_HELPING = ("aux", "aux:pass", "cop")
_BEFORE_NOUN = ("det", "nmod:poss", "nummod")


class Mistake(NamedTuple):
    rate: float
    width: int
    """The right tokens that go."""
    choices: Sequence[Sequence[str]]
    """What may take their place."""
    label: Label


def _added(rate: float, words: Sequence[str], kind: str = kinds.EXTRA) -> Mistake:
    """One of these, before the word. They have as many tokens as one another."""
    choices = _split(tuple(words))
    return Mistake(rate, 0, choices, Label(kind, len(choices[0])))


@cache
def _split(phrases: tuple[str, ...]) -> list[list[str]]:
    return [phrase.split() for phrase in phrases]


class Mistakes:
    def __init__(self, paradigms: Paradigms, dictionary: set[str]) -> None:
        self._paradigms, self._dictionary = paradigms, dictionary
        self.of_word = cache(self._of_word)

    def _form(self, word: str, tag: str, wanted: str) -> str | None:
        forms = [form.word for form in self._paradigms.forms(word, tag) if form.tag == wanted]
        return forms[0] if forms and word not in forms else None

    def _inflected(self, rate: float, kind: str, word: str, tag: str, to: str) -> list[Mistake]:
        """Forms of "be" differ by person too, so their labels hold the word."""
        wrong = self._form(word, tag, to)
        label = Label(kind, 1, word) if word in _BE else Label(kind, 1, tag, "form")
        return [Mistake(rate, 1, [[wrong]], label)] if wrong else []

    def _of_word(self, word: str, tag: str) -> list[Mistake]:
        """Those that need no context."""
        found = [*self._verb_forms(word, tag), *self._endings(word, tag), *_slips(word, tag)]
        if word in _DROPPED:
            missing = Label(kinds.MISSING, 0, "a" if word == "an" else word)
            found.append(Mistake(_DROPPED[word], 1, [[]], missing))
        else:
            rate = 0.006 if tag[0] in "VN" else 0.002
            found.append(Mistake(rate, 1, [[]], Label(kinds.MISSING, 0, "", "unknown")))
        if tag in TENSED and word not in _BE:
            found.append(_added(0.008, ["is", "are", "is", "are", "was", "am"]))
        if tag in ("JJR", "JJS", "RBR") and word not in ("more", "most", "less", "least"):
            found.append(_added(0.05, ["most" if tag == "JJS" else "more"]))
        return found

    def _verb_forms(self, word: str, tag: str) -> Iterator[Mistake]:
        if word in _DISAGREEING:
            yield Mistake(0.12, 1, [[_DISAGREEING[word]]], Label(kinds.SUBJECT_VERB, 1, word))
            yield Mistake(
                0.004, 1, [["be"], ["am"]][: 1 + (word != "am")], Label(kinds.SUBJECT_VERB, 1, word)
            )
        elif tag in ("VBZ", "VBP"):
            rate, other = (0.2, "VBP") if tag == "VBZ" else (0.14, "VBZ")
            yield from self._inflected(rate, kinds.SUBJECT_VERB, word, tag, other)
        if tag == "VBG" and (base := self._form(word, tag, "VB")):
            yield Mistake(0.02, 1, [["to", base]], Label(kinds.VERB_FORM, 2, tag, "form"))
        for other, rate in _WRONG_FORMS.get(tag, {}).items():
            yield from self._inflected(
                rate, kinds.VERB_FORM if tag[0] == "V" else kinds.WORD_FORM, word, tag, other
            )

    def _endings(self, word: str, tag: str) -> Iterator[Mistake]:
        for right, wrong in (pair.split(">") for pair in _ENDINGS.get(tag, ())):
            other = word.removesuffix(right) + wrong
            if (
                word.endswith(right)
                and min(len(word), len(other)) > 3
                and other in self._dictionary
            ):
                label = Label(kinds.WORD_FORM, 1, f"{wrong}>{right}", "ending")
                yield Mistake(0.04 if right else 0.012, 1, [[other]], label)

    def at(self, known: Annotation, place: int, below: Sequence[Sequence[int]]) -> list[Mistake]:
        """`below` has each word's dependents."""
        word, tag = known.words[place], known.tags[place]
        found = [*_around_verbs(known, place, below), *_around_nouns(known, place, below)]
        if not word.isalpha() or not (word.islower() or word == "I"):
            return found
        if tag in ("NN", "NNS"):
            found += self._number(known, place, below)
        return [*self.of_word(word, tag), *found, *_in_clauses(known, place)]

    def _number(
        self, known: Annotation, place: int, below: Sequence[Sequence[int]]
    ) -> Iterator[Mistake]:
        word, tag, relation = known.words[place], known.tags[place], known.relations[place]
        is_marked = any(
            known.words[n] in _SINGULAR | _PLURAL or known.tags[n] == "CD"
            for n in below[place]
            if n < place
        )
        rate = {"NN": (0.018, 0.08), "NNS": (0.09, 0.2)}[tag][is_marked]
        if relation == "compound" or (relation.startswith("nsubj") and not is_marked):
            rate /= 4  # where a subject and its verb disagree, the verb is usually meant to change
        yield from self._inflected(
            rate, kinds.NOUN_NUMBER, word, tag, "NNS" if tag == "NN" else "NN"
        )
        if tag == "NNS" and (singular := self._form(word, tag, "NN")):
            yield Mistake(0.004, 1, [[singular, "'s"]], Label(kinds.NOUN_NUMBER, 2, tag, "form"))
        if tag == "NN" and len(self._paradigms.forms(word, tag)) == 1 and word[-1] != "s":
            yield Mistake(rate, 1, [[with_s(word)]], Label(kinds.NOUN_NUMBER, 1, "s>", "ending"))
        if tag == "NN" and list(known.words[place + 1 : place + 2]) == ["'s"]:
            yield Mistake(0.08, 2, [[word + "s"]], Label(kinds.WORD_FORM, 1, "s>'s", "ending"))
            yield Mistake(0.04, 2, [[word]], Label(kinds.WORD_FORM, 1, ">'s", "ending"))


def _slips(word: str, tag: str) -> Iterator[Mistake]:
    rate = 0.001 if tag[0] in "NJV" else 0.003
    yield Mistake(rate, 0, [[word]], Label(kinds.DOUBLED))
    yield _added(0.003, _STRAY)
    yield _added(0.0002, _FILLERS)


def _around_verbs(
    known: Annotation, place: int, below: Sequence[Sequence[int]]
) -> Iterator[Mistake]:
    """Words put before this one, and its swap with the next."""
    words, tags, relations = known.words, known.tags, known.relations
    before = tags[place - 1] if place else ""
    if tags[place] == "VB" and before != "TO" and place:
        yield _added(0.03, ["to"])
    if before == "MD":
        yield _added(0.012, _MODALS)
    if tags[place] in TENSED and before in ("NN", "NNS"):
        yield _added(0.012, ["it"] if before == "NN" else ["they"])
    if before.startswith("V") and _has_gap(known, place - 1, below):
        yield from _gap_fillers(0.12)
    elif before.startswith("V") and relations[place - 1] not in _HELPING:
        yield from _objects(known, place, below)
    if place and relations[place - 1] in _HELPING and tags[place][0] in "VNP":
        yield _added(0.012, _AUXILIARIES)
    if before in ("IN", "TO") and _is_stranded(known, place - 1):
        yield from _gap_fillers(0.25)
    pair = words[place : place + 2]
    if len(pair) == 2 and all(map(str.isalpha, pair)) and pair[0] != pair[1]:
        is_likely = relations[place] in ("aux", "advmod", "amod") or (
            relations[place].startswith("nsubj") and before in ("WRB", "WP")
        )
        rate = 0.012 if is_likely else 0.003
        yield Mistake(rate, 2, [pair[::-1]], Label(kinds.ORDER, 2, "", "swap"))


def _objects(known: Annotation, place: int, below: Sequence[Sequence[int]]) -> Iterator[Mistake]:
    """After a verb: an object that it does not take, or the loss of a short one that it needs."""
    objects = [n for n in below[place - 1] if known.relations[n] in ("obj", "xcomp", "ccomp")]
    if not objects:
        yield from _gap_fillers(0.02)
        return
    noun = objects[0]
    if known.relations[noun] == "obj" and noun >= place and below[noun] == [*range(place, noun)]:
        yield Mistake(0.06, noun + 1 - place, [[]], Label(kinds.MISSING, 0, "", "unknown"))


def _gap_fillers(rate: float) -> Iterator[Mistake]:
    yield _added(rate, [phrase for phrase in _GAP_FILLERS if " " not in phrase])
    yield _added(rate / 4, [phrase for phrase in _GAP_FILLERS if " " in phrase])


def _has_gap(known: Annotation, verb: int, below: Sequence[Sequence[int]]) -> bool:
    return any(n < verb and known.relations[n] == "obj" for n in below[verb])


def _is_stranded(known: Annotation, place: int) -> bool:
    return known.relations[place] in ("case", "obl") and 0 <= known.heads[place] < place


def _around_nouns(
    known: Annotation, place: int, below: Sequence[Sequence[int]]
) -> Iterator[Mistake]:
    """Words put before the phrase that starts here."""
    noun = place
    while known.relations[noun] in ("amod", "compound", *_BEFORE_NOUN) and known.heads[noun] > noun:
        noun = known.heads[noun]
    modifiers = [n for n in below[noun] if n < noun and known.relations[n] != "case"]
    modifiers = [n for n in modifiers if known.relations[n] in ("amod", "compound", *_BEFORE_NOUN)]
    if min(modifiers, default=noun) != place:
        return
    if known.relations[noun] == "obj" and known.heads[noun] == place - 1:
        yield _added(0.025, _PREPOSITIONS)
    if known.tags[noun] in ("NN", "NNS", "NNP") and known.relations[noun] != "flat":
        is_bare = all(known.relations[n] not in _BEFORE_NOUN for n in modifiers)
        is_name = known.tags[noun] == "NNP"
        yield _added(0.025 if is_bare and not is_name else 0.003, ["the"])
        yield _added(0.035 if is_bare and not is_name else 0.002, ["a"])
    elif known.tags[noun] == "JJ" and known.words[place - 1] in _BE:
        yield _added(0.02, ["a"])


def _in_clauses(known: Annotation, place: int) -> Iterator[Mistake]:
    """A word that needs a gap after it, for one that does not, and the reverse."""
    word, relation = known.words[place], known.relations[place]
    follows_verb = place > 0 and known.tags[place - 1][0] in "VR"
    if word == "that" and (relation == "mark" or known.tags[place] == "WDT"):
        choices = (
            [["what"], ["who"], ["what"], ["who"], ["whether"]]
            if relation == "mark"
            else [["what"]]
        )
        yield Mistake(0.07, 1, choices, Label(kinds.CONFUSED, 1, word))
    elif word in ("what", "who", "whether") and place and (follows_verb or word == "what"):
        yield Mistake(0.3, 1, [["that"]], Label(kinds.CONFUSED, 1, word))
