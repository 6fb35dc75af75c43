"""Reading `word-classes.tsv`: lists of words that add to and correct what the sources say."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path

import attrs

from cdpc.errors import InputError
from cdpc.files import read_text
from cdpc.wordtable.features import CLASS_OF_TAG, FEATURES, FREQUENCIES, TAGS

Key = tuple[str, str]  # a lemma and its word class


@attrs.define
class WordClasses:
    """The lists. Where two lines disagree, the later one holds."""

    admitted: dict[Key, bool] = attrs.Factory(dict)
    changes: dict[Key, dict[str, bool]] = attrs.Factory(lambda: defaultdict(dict))
    # By lemma and tag, the forms that replace the usual ones; there may be none.
    forms: dict[tuple[str, str], tuple[str, ...]] = attrs.Factory(dict)
    closed: set[str] = attrs.Factory(set)

    def corrected(self, key: Key, features: set[str]) -> set[str]:
        """The features with the lists' additions and removals."""
        changes = self.changes.get(key, {})
        return {feature for feature in features | set(changes) if changes.get(feature, True)}


def read_classes(path: Path) -> WordClasses:
    """Lines of `class TAB changes TAB words`; docs/reference/word-table.md gives the changes."""
    classes = WordClasses()
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip() or line.startswith("#"):
            continue
        try:
            _read_line(classes, line.strip().split("\t"))
        except ValueError as error:
            raise InputError(path, number, str(error)) from None
    return classes


def _read_line(classes: WordClasses, fields: list[str]) -> None:
    if len(fields) != 3:
        raise ValueError("expected a class, changes and words, with a tab between them")
    kind, changes, words = fields[0], fields[1].split(), fields[2].split()
    if kind == "closed":
        if changes != ["drop"]:
            raise ValueError("the only change for closed words is 'drop'")
        classes.closed.update(words)
    elif kind == "forms":
        _add_forms(classes, changes, words)
    elif kind in TAGS:
        for change in changes:
            _add_change(classes, kind, change, words)
    else:
        raise ValueError(f"unknown class {kind!r}; use {', '.join(TAGS)}, forms or closed")


def _add_change(classes: WordClasses, word_class: str, change: str, words: list[str]) -> None:
    if change in ("add", "drop"):
        classes.admitted.update({(word, word_class): change == "add" for word in words})
        return
    feature = change.removeprefix("-")
    if feature not in (*FEATURES[word_class], *FREQUENCIES):
        raise ValueError(f"{feature!r} is not a feature of the class {word_class}")
    for word in words:
        classes.changes[word, word_class][feature] = feature == change
        if feature == change:
            classes.admitted[word, word_class] = True


def _add_forms(classes: WordClasses, tags: list[str], entries: list[str]) -> None:
    if not tags or any(tag not in CLASS_OF_TAG for tag in tags):
        raise ValueError("expected open-class Penn tags in the second column")
    for entry in entries:
        lemma, *columns = entry.split(":")
        if len(columns) not in (0, len(tags)):
            raise ValueError(f"{entry!r} should be lemma:{':'.join(tags)}")
        for tag, column in zip(tags, columns or [lemma] * len(tags), strict=True):
            classes.forms[lemma, tag] = tuple(filter(None, column.split("/")))
            if column:
                classes.admitted[lemma, CLASS_OF_TAG[tag]] = True
