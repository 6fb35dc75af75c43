"""Choosing the lemmas of each word class, and estimating how much each is used."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

import attrs

from cdpc.wordtable.classes import Key
from cdpc.wordtable.features import ADJECTIVE, ADVERB, NAME, NOUN, TAGS, VERB
from cdpc.wordtable.inflection import Paradigm, paradigm
from cdpc.wordtable.nouns import PERSON
from cdpc.wordtable.sources import Sources
from cdpc.wordtable.spelling import with_s

_SPELLING = re.compile("(?=.*[aeiouy])[a-z]{2,}(?:-[a-z]+)*")
_CAPITALISED = re.compile("[A-Z][a-z]{2,}")
_OPEN_CLASSES = (NOUN, VERB, ADJECTIVE, ADVERB)


@attrs.frozen
class Lexeme:
    """A lemma in one word class."""

    lemma: str
    word_class: str
    forms: Paradigm
    seen: int  # uses of its forms, in this class, in the corpora
    tagged: int  # uses in WordNet's sense-tagged corpus
    senses: int

    @property
    def key(self) -> Key:
        return self.lemma, self.word_class

    @property
    def uses(self) -> int:
        return self.seen + self.tagged

    def spellings(self, *tags: str) -> set[str]:
        """Its forms under these tags, or under any."""
        return {form for tag in tags or self.forms for form in self.forms.get(tag, ())}


def choose_lexemes(sources: Sources) -> list[Lexeme]:
    """The lexemes that an ordinary speaker would know, sorted. The lists override the evidence."""
    listed = sources.classes.admitted
    keys = {*_dictionary_keys(sources), *_corpus_keys(sources), *listed}
    candidates = [_lexeme(key, sources) for key in sorted(keys) if listed.get(key, True)]
    homographs = defaultdict(list)
    for lexeme in candidates:
        for form in sorted(lexeme.spellings()):
            homographs[form].append(lexeme)
    chosen = [
        lexeme
        for lexeme in candidates
        if lexeme.key in listed or _is_current(lexeme, homographs[lexeme.lemma], sources)
    ]
    return chosen + list(_peoples(sources, {lexeme.key for lexeme in chosen}))


def _lexeme(key: Key, sources: Sources) -> Lexeme:
    forms = paradigm(*key, sources)
    senses = sources.senses(*key)
    seen = sum(sources.usage.count(form, tag) for tag, group in forms.items() for form in group)
    return Lexeme(*key, forms, seen, sum(sense.count for sense in senses), len(senses))


def _dictionary_keys(sources: Sources) -> Iterator[Key]:
    for lemma, word_class in sources.wordnet.senses:
        if _SPELLING.fullmatch(lemma) or (
            word_class == ADJECTIVE and _CAPITALISED.fullmatch(lemma)
        ):
            yield lemma, word_class


def _corpus_keys(sources: Sources) -> Iterator[Key]:
    """Words that WordNet lacks. A stray tag is noise, so they need a good share of the uses."""
    for form, tags in sources.usage.tags.items():
        if not _SPELLING.fullmatch(form) or sources.senses(form.capitalize(), ADJECTIVE):
            continue
        for word_class in _OPEN_CLASSES:
            count = tags[TAGS[word_class][0]]
            if count >= max(2, 0.25 * tags.total()) and sources.inflections(form, word_class):
                yield form, word_class


def _is_current(lexeme: Lexeme, homographs: list[Lexeme], sources: Sources) -> bool:
    """Whether a lexeme is used enough, compared with the others that have its spelling."""
    if lexeme.lemma in sources.classes.closed:
        return False
    rivals = [other for other in homographs if other is not lexeme]
    inflected = [other for other in rivals if other.lemma != lexeme.lemma]
    verbs = [other for other in inflected if lexeme.lemma in other.spellings("VBG", "VBN", "VBD")]
    if verbs and lexeme.word_class != VERB and lexeme.lemma.endswith(("ing", "ed", "en")):
        return _is_lexicalised(lexeme, verbs, sources)
    if any(other.word_class == lexeme.word_class != VERB for other in inflected):
        # WordNet has "arms" and "bigger" as lemmas.
        return sources.usage.count(lexeme.lemma, TAGS[lexeme.word_class][0]) > max(
            2, 0.3 * sources.usage.count(lexeme.lemma)
        )
    if not sources.inflections(*lexeme.key):
        return _is_attested(lexeme, rivals, sources)
    rival_uses = sum(other.uses for other in rivals)
    if not lexeme.uses and lexeme.senses < 3 and not _glossed(lexeme, sources):
        # A long word with no homograph is left out, since its ending shows its tag.
        return (
            lexeme.word_class != VERB and rival_uses < 10 and bool(rivals or len(lexeme.lemma) < 9)
        )
    if lexeme.word_class in (ADJECTIVE, ADVERB):
        return rival_uses < 10 + 40 * lexeme.uses
    return rival_uses < 25 * lexeme.senses + 100 * lexeme.uses


def _is_attested(lexeme: Lexeme, rivals: list[Lexeme], sources: Sources) -> bool:
    """For a word that the inflecting dictionary lacks, and which is therefore likely obscure."""
    if any(other.uses or sources.inflections(*other.key) for other in rivals):
        return lexeme.uses >= max(2, 0.05 * sum(other.uses for other in rivals))
    return len(lexeme.lemma) > 3 and (lexeme.uses > 0 or _glossed(lexeme, sources) >= 3)


def _glossed(lexeme: Lexeme, sources: Sources) -> int:
    """Its uses in WordNet's definitions and examples. A verb's base and -s may be a noun's."""
    tags = ("VBD", "VBN", "VBG") if lexeme.word_class == VERB else ()
    return sum(sources.usage.in_glosses[form] for form in lexeme.spellings(*tags))


def _is_lexicalised(lexeme: Lexeme, verbs: list[Lexeme], sources: Sources) -> bool:
    """Whether a participle is also a noun or adjective in its own right."""
    verbal = sources.usage.count(lexeme.lemma, "VBG", "VBN", "VBD")
    verbal_tagged = 0.15 * sum(verb.tagged for verb in verbs)
    share = lexeme.uses / (lexeme.uses + verbal + verbal_tagged + 1)
    if lexeme.word_class == NOUN and sources.usage.in_glosses[with_s(lexeme.lemma)] >= 3:
        return share >= 0.1 or not verbal
    return bool(lexeme.senses) and lexeme.uses >= 3 and share >= 0.35


def _peoples(sources: Sources, chosen: set[Key]) -> Iterator[Lexeme]:
    """The name beside each capitalised adjective: "American", and "Americans" if it is a person."""
    for lemma, word_class in sorted(chosen):
        key = lemma, NAME
        if word_class != ADJECTIVE or lemma.islower() or key in sources.classes.admitted:
            continue
        forms: Paradigm = {"NNP": (lemma,)}
        if any(s.topic == PERSON and not s.instance for s in sources.senses(lemma, NOUN)):
            invariant = lemma.endswith(("ese", "sh", "ss", "ch"))
            forms["NNPS"] = (lemma if invariant else with_s(lemma),)
        yield Lexeme(lemma, NAME, forms, sources.usage.count(lemma, "NNP"), 0, 0)
