"""The kernel's arrays, and the meaning of their columns."""

from __future__ import annotations

from itertools import accumulate, chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

STEPS_AT_START = 100
STEPS_PER_WORD = 40
MOST_READINGS = 30

# A set of atoms is a row of int64 blocks; the sign bit is unused.
ATOMS_PER_BLOCK = 63
EMPTY_BIT, PHRASE_BIT, FILLED_BIT, SHIFTED_BIT = 1, 2, 4, 8


class Tables(NamedTuple):
    """A compiled grammar."""

    sizes: Array
    masks: Array
    """Sets of atoms."""
    branches: Array
    """Formulas as decision diagrams: block, atoms, next if none is on, next if one is."""
    descriptions: Array
    """The first branch of each formula."""
    bits: Array
    """Place and description, or JOINT and a row of `joints`."""
    joints: Array
    """A description for each cell, or NONE; then a range of `agreements`."""
    agreements: Array
    """Left place, right place, mask of the feature's values, whether they should agree."""
    templates: Array
    literals: Array
    """Bit and wanted value."""
    wants: Array
    """The tests of each pattern one by one: kind, place, description or agreement."""
    members: Array
    """First a start for each packet and an end; then the templates that each brings into play."""
    code: Array
    """Operation and three operands."""
    names: Array
    """Start and end in `spellings`. Categories and functions are numbered as their atoms."""
    spellings: Array


# Tables.sizes
CATEGORY_BLOCKS, FIRST_PACKET_BLOCK, PACKET_BLOCKS, FRAGMENT_NAME, MOST_NEW_ITEMS = range(5)
# Tables.masks, first rows
START_MASK, INHERITED_MASK, FUNCTION_MASK, INHERITED_REGISTERS = range(4)
# Tables.names, first rows: the built-in atoms never print, so their numbers are free
SKIPPED_NAME, TRACE_NAME = range(2)
# Tables.branches, ends
FAILS, HOLDS = -1, -2
JOINT = NONE = -1
# Tables.templates
(
    RULE,
    TESTS_START,
    LEGAL_START,
    TESTS_END,
    WANTS_START,
    WANTS_END,
    CODE_START,
    CODE_END,
    NARROW_JOINT,
    NARROW_CELLS,
) = range(10)
# Tables.wants, kinds
WANT_IS, WANT_MAYBE, WANT_NEVER, WANT_AGREEMENT = range(4)
# Tables.code, operations
CREATE, WRAP, ATTACH, DROP, FINISH, INSERT, CHANGE, COPY, SET, RELABEL = range(10)
# Places
FIRST, SECOND, THIRD, CURRENT, PARENT, CLAUSE, LAST, FIRST_REGISTER = range(8)


class State(NamedTuple):
    """One sentence's stack and buffer, and the words that the machine has met."""

    counters: Array
    items: Array
    """Words and nodes. The buffer and the stack are lists linked through these rows."""
    atoms: Array
    """The atoms of each item that has settled on one reading."""
    places: Array
    """The item at each place, as of the last `look`."""
    fits: Array
    """For each cell, the readings that the last match kept."""
    entries: Array
    """For each class of words, its first row of `readings` and how many there are."""
    readings: Array
    reading_tags: Array
    satisfying: Array
    """Cache: for each class and description, the readings that satisfy it, with KNOWN set."""


KNOWN = 1 << MOST_READINGS
# State.counters
ITEM_COUNT, TOP, HEAD, DEPTH, STEPS, TAKEN, LOWEST_DEPTH, STALLS, FINISHED, WORD_COUNT = range(10)
COUNTERS = 10
# State.items. Row NOTHING stands for an empty place, and row BOTTOM lies under the stack.
NOTHING, BOTTOM, FIRST_WORD = range(3)
(
    KIND,
    ENTRY,  # the word's class until it settles, then NONE
    ALIVE,  # the readings left
    NAME,
    START,  # first and last token, or NONE
    END,
    NEXT,  # next cell, or next sibling once attached
    UP,
    FIRST_CHILD,
    LAST_CHILD,
    NEWEST,  # the place `last`, which ignores skipped words
    OWN_CLAUSE,
    HELD_FIRST,  # the cells left behind by an attention shift
    HELD_LAST,
    ANTECEDENT,
    INDEX,  # NONE until printing numbers it, if a trace is bound to it
    REGISTERS,
) = range(17)
ABSENT, WORD, NODE, TRACE, STAND_IN = range(5)


class Weights(NamedTuple):
    """A net, arranged so that finding the winner touches few weights."""

    ranked: Array
    """Template outputs: highest possible value, and a range of `losses`."""
    losses: Array
    """Bit, the value that suits the output, and what the output loses otherwise."""
    gated: Array
    """Like Tables.members: the outputs that can be positive under each packet, highest first."""
    hidden_weights: Array
    hidden_bias: Array
    repair_weights: Array
    repair_bias: Array
    scales: Array
    stand_ins: Array
    """The word class that each stand-in output imagines."""
    hidden: Array
    """Scratch: the hidden units."""
    repairs: Array
    """Scratch: the repair outputs, 0 where illegal."""


# Weights.scales
HIDDEN_SHIFT, HIDDEN_FLOOR, REPAIR_SHIFT = range(3)
REPAIR_CAP = 4095
# A step is a template's number, or the number of templates plus one of these. After them come
# each template again, forced, and then the stand-ins.
SKIP, CLOSE, DROP_OPEN, FIRST_FORCED = range(4)

RULES_DECIDER, SKIP_DECIDER, SCORED_DECIDER, NET_DECIDER = range(4)


class Batch(NamedTuple):
    """Sentences in, and bracket strings out."""

    classes: Array
    """The class of each token."""
    starts: Array
    """Each sentence's first token, and the end."""
    text: Array
    offsets: Array
    """Where each token starts in `text`; one separating byte ends it."""
    output: Array
    outcomes: Array
    log: Array
    """One row a step; no rows when steps are not wanted."""


# Batch.outcomes
STATUS, LOOPING_TEMPLATE, LOG_END, WORDS_TAKEN = range(4)
PARSED, REPAIRED, STUCK, LOOPED, NO_ROOM = range(5)
# Batch.log
STEP, MATCHED, TOKEN, NEAREST, FAILED_WANT, RUNNER_UP, MARGIN, DISTANCE = range(8)
LOG_COLUMNS = 8
DISTANCE_UNIT = 1_000_000


def pack_lists(lists: list[list[int]]) -> Array:
    """Lists in one array: list n is `array[array[n] : array[n + 1]]`."""
    starts = accumulate(map(len, lists), initial=len(lists) + 1)
    return np.array([*starts, *chain.from_iterable(lists)], dtype=np.int64)
