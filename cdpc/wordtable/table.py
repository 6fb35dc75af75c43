"""The text of the word table."""

from __future__ import annotations

from collections.abc import Iterable

from cdpc.wordtable.readings import Entry, Reading

_HEADER = """\
# English open-class words: form, count in the corpora, readings (likeliest first) and lemmas.
# Written by `cdpc learn words`. Do not edit: correct word-classes.tsv and build it again.
# Derived from the following; docs/reference/word-table.md has the method and the licence notices.
#   WordNet 3.0, Copyright 2006 by Princeton University. All rights reserved. WordNet licence.
#   GUM, Georgetown University (Zeldes): annotations CC BY 4.0, texts CC BY or CC BY-SA.
#   MASC, American National Corpus project: reported as CC BY.
#   CRAFT, University of Colorado: CC BY 3.0.
#   UD English EWT, Silveira et al. 2014 and the UD maintainers: CC BY-SA 4.0.
#   LemmInflect, Brad Jascob: MIT; its forms come from the NIH's SPECIALIST Lexicon.
#   word-classes.tsv: model-labelled.
# This table is shared under CC BY-SA 4.0.
"""


def format_table(entries: Iterable[Entry]) -> str:
    """The credits, then a line of `form TAB count TAB readings` for each entry."""
    return _HEADER + "".join(
        f"{entry.form}\t{entry.count}\t{' | '.join(map(_format_reading, entry.readings))}\n"
        for entry in entries
    )


def _format_reading(reading: Reading) -> str:
    features = f"({', '.join(reading.features)})" if reading.features else ""
    lemmas = f" of {' '.join(reading.lemmas)}" if reading.lemmas else ""
    return reading.tag + features + lemmas
