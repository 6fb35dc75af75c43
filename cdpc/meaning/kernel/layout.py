"""The arrays that the search for patterns works on."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array1, Array2

NONE, NO_ROOM = -1, -2
MOST_SKIPS_IN_NAME = 3
"""Without a bound, a long run of skipped words could be read once for each of them."""

# Symbols that no grammar declares. Words and phrases are numbered after them.
SKIPPED, KEPT, ANY_TEXT, OTHER_WORD, FIRST_DECLARED = range(5)
FIRST_SLOTS = 512
"""A pattern's first symbols are hashed into this many flags."""

# Settings.
SKIPS_ANY, HAS_COMPOUNDS, IS_UNSPACED, HAS_GLUED_TEXT, FIRST_PHRASE = range(5)

# A state: the ranges of its edges and endings. Each range ends where the next state's begins.
FIRST_EDGE, FIRST_ENDING = range(2)

# An edge.
(
    SYMBOL,
    TARGET,
    SPACED,
    CALLEE,  # the first state of the pattern or text that it enters, or NONE
    FIRSTS,  # the callee's row of first symbols
    FRAME_OFFSET,  # added to a frame's number, gives the callee's
    PREFERRED,
    IS_TEXT,
) = range(8)

# An ending, and one of its tests.
OPTION, ENDS_WORD, FIRST_TEST, TESTS_END = range(4)
SHIFT, MASK, FIRST_OUTCOME = range(3)

# A span of the sentence that is a symbol. A dictionary's rows and the given spans start alike.
(
    SPAN_SYMBOL,
    LETTERS,  # those that count in its favour or, if negative, against it
    REPLACED,  # its context, as `ContextCode.overlay` gives it
    OVERLAY,
    START,  # in the sentence, or in a dictionary's characters
    END,
    PAYLOAD,  # its row in the dictionary or among the given spans
    IGNORED,
    LENGTH,  # of its row's own characters
    NEXT_SPAN,  # of the same symbol
    SPAN_COLUMNS,
) = range(11)

# An item: the best way found to reach a state, within a stack of patterns, at a position.
(
    POSITION,
    STATE,
    FRAME,  # numbers the stack
    CONTEXT,
    OPENER,  # the item at which the innermost pattern began
    DEPTH,
    NEXT_ITEM,  # at the same position
    SLOT,
    PREVIOUS,
    # The rest are compared in order, and the lower item is better.
    IGNORED_WORDS,
    NAMES_AND_TEXTS,  # minus the letters of preferred names, and the free texts
    LETTERS_AND_TEXT,  # minus the letters of words, and those of free text
    OPENED_AT,
    STEP_START,  # the last step
    STEP_EDGE,  # NONE for a skip
    STEP_PAYLOAD,  # that of the span, or the option that a pattern took
    ITEM_COLUMNS,
) = range(17)
MOST_STEPS_COMPARED = 200
"""Bounds the work on a tie between paths that long took the same steps in different contexts."""
MAJOR = 1 << 32
"""The unit of the first of two costs that share a column."""

# A position.
FIRST_ITEM, LAST_ITEM, DEEPEST, AFTER_NAME, POSITION_COLUMNS = range(5)

# Counters.
ITEMS, SPANS, NEXT_GIVEN, FURTHEST, COVERED, IS_FULL, COUNTERS = range(7)


class Automaton(NamedTuple):
    settings: Array1[np.int64]
    states: Array2[np.int32]
    edges: Array2[np.int32]
    endings: Array2[np.int32]
    tests: Array2[np.int32]
    firsts: Array2[np.uint8]


class Dictionary(NamedTuple):
    """Strings in sorted order, as code points."""

    characters: Array1[np.uint32]
    rows: Array2[np.int64]


class Lists(NamedTuple):
    """What `with_lists` changes."""

    names: Dictionary
    outcomes: Array1[np.uint8]
    context: int


class Room(NamedTuple):
    counters: Array1[np.int64]
    items: Array2[np.int64]
    """The last row holds the candidate for an item."""
    slots: Array1[np.int32]
    """A hash table of items. It is never cleared: a slot counts if its item points back."""
    positions: Array2[np.int32]
    spans: Array2[np.int64]
    """Those that start at the current position."""
    first_span: Array1[np.int32]
    steps: Array2[np.int64]
    """The result, last step first: edge, start, end and payload."""
