"""The kernel's arrays, and the meaning of their columns."""

from __future__ import annotations

from itertools import accumulate, chain, pairwise
from typing import Annotated, NamedTuple

import numpy as np

from cdpc.arrays import Array, Array1, Array2
from cdpc.native.vectors import LANES, LINE
from cdpc.program.program import MOST_READINGS

STEPS_AT_START = 100
STEPS_PER_WORD = 40

# A set of atoms is a row of int64 blocks, whose sign bit is unused. Packets and quoted words may
# run to thousands, so they get no bits: the row ends with its word's atom, as a number, or 0.
ATOMS_PER_BLOCK = 63
EMPTY_BIT, PHRASE_BIT, FILLED_BIT, SHIFTED_BIT = 1, 2, 4, 8


class Tables(NamedTuple):
    """A compiled grammar."""

    sizes: Array1[np.int64]
    masks: Array2[np.int64]
    """Sets of atoms."""
    branches: Annotated[Array2[np.int64], 4]
    """Formulas as decision diagrams: block, atoms or a word, next if none is on, next if one is."""
    descriptions: Array1[np.int64]
    """The first branch of each formula."""
    bits: Annotated[Array2[np.int64], 2]
    """Place and description, JOINT and a row of `joints`, or IN_PLAY and a packet."""
    bit_words: Array1[np.int64]
    """A list for each bit: the words of which the first cell must be one, if it needs any."""
    joints: Annotated[Array2[np.int64], 5]
    """A description for each cell, or NONE; then a range of `agreements`."""
    agreements: Annotated[Array2[np.int64], 4]
    """Left place, right place, mask of the feature's values, whether they should agree."""
    templates: Annotated[Array2[np.int64], 13]
    literals: Annotated[Array2[np.int64], 2]
    """Bit and wanted value."""
    wants: Annotated[Array2[np.int64], 3]
    """The tests of each pattern one by one: kind, place, description or agreement."""
    members: Array1[np.int64]
    """A list for each packet: its own templates. Lists are packed by `pack_lists`."""
    uses: Array1[np.int64]
    """A list for each packet: those whose rules it brings into play, itself included."""
    start: Array1[np.int64]
    """The packets that are active before any node exists."""
    code: Annotated[Array2[np.int64], 6]
    """Operation, three operands, and the range of blocks in which it changes atoms."""
    names: Array2[np.int64]
    """Start and end in `spellings`. Categories and functions are numbered as their atoms."""
    spellings: Array1[np.uint8]


# Tables.sizes
CATEGORY_BLOCKS, FIRST_PACKET_ATOM, FRAGMENT_NAME, MOST_NEW_ITEMS = range(4)
# Tables.masks, first rows
INHERITED_MASK, FUNCTION_MASK, INHERITED_REGISTERS = range(3)
# Tables.names, first rows: the built-in atoms never print, so their numbers are free
SKIPPED_NAME, TRACE_NAME = range(2)
# Tables.branches, ends
FAILS, HOLDS = -1, -2
JOINT = NONE = -1
IN_PLAY = -2
# Tables.templates
(
    RULE,
    PACKET,
    TESTS_START,
    LEGAL_START,
    TESTS_END,
    WANTS_START,
    WANTS_END,
    CODE_START,
    CODE_END,
    NARROW_JOINT,
    NARROW_CELLS,
) = range(11)
# Tables.wants, kinds
WANT_IS, WANT_MAYBE, WANT_NEVER, WANT_AGREEMENT = range(4)
# Tables.code, operations
CREATE, WRAP, ATTACH, DROP, FINISH, INSERT, CHANGE, COPY, SET, RELABEL = range(10)
ACTIVATE, DEACTIVATE = range(10, 12)  # a packet, and whether to deactivate all first
# Places
FIRST, SECOND, THIRD, CURRENT, PARENT, CLAUSE, LAST, FIRST_REGISTER = range(8)


class State(NamedTuple):
    """One sentence's stack and buffer, and the words that the machine has met."""

    counters: Array1[np.int64]
    items: Annotated[Array2[np.int32], ITEM_COLUMNS]
    """Words and nodes. The buffer and the stack are lists linked through these rows."""
    atoms: Array2[np.int64]
    """The atoms of each item that has settled on one reading."""
    registers: Array2[np.int64]
    """The items that each node's registers hold."""
    links: Annotated[Array2[np.int32], 2]
    """Each node's active packets, as a list in order: packet, next row. Row 0 ends a list."""
    in_play: Array1[np.int64]
    """Scratch: the templates in play, or the repairs that force them."""
    is_listed: Array1[np.uint8]
    """Scratch: the packets whose members are in `in_play` so far."""
    places: Array1[np.int64]
    """The item at each place, as of the last `look`."""
    fits: Array1[np.int64]
    """For each cell, the readings that the last match kept."""
    entries: Annotated[Array2[np.int64], 2]
    """For each class of words, its first row of `readings` and how many there are."""
    readings: Array2[np.int64]
    reading_tags: Array1[np.int64]
    indexes: Array1[np.int64]
    """For each packet, ranges of `lists`, each with one list to search: the rules', the net's."""
    lists: Annotated[Array2[np.int32], 4]
    """A range of `candidates` that a line has bits for; the first of its groups, or NONE; and the
    word that they need in the first cell, or 0. The words of a range of lists are in order."""
    candidates: Annotated[Array2[np.int32], 4]
    """Outputs, highest first in each list. A rule's is one that any failed test takes to 0."""
    tests: Annotated[Array2[np.int32], 4]
    """Place, description, wanted value, and what an output loses otherwise."""
    groups: Annotated[Array2[np.int32], 3]
    """A range of `group_tests`, and the place that they test."""
    group_tests: Annotated[Array2[np.int64], 4]
    """Description, wanted value, and the lane and the bits of the result that failing clears."""
    group_atoms: Array2[np.int64]
    """The atoms that each group's tests read."""
    results: Annotated[Array2[np.int64], LINE]
    """Memo: the results that groups have had. Being close together keeps them in the cache."""
    result_index: Array1[np.uint16]
    """How many rows of `results` are in use, and then a hash table of them."""
    by_class: Array2[np.uint16]
    """Memo: each group's result for a word of each class that has all its readings, or 0."""
    by_atoms: Array2[np.int64]
    """Memo: a hash table of groups' results for all other items."""
    line: Array1[np.int64]
    """Scratch: one line."""
    tuning: Array2[np.int64]
    """A row of settings for finding the nearest rule, and one for `scored` and `skip`."""


ALL_READINGS = (1 << MOST_READINGS) - 1
# State.candidates: the range of `tests` that are in no group. The lists and groups start alike.
RANGE_START, RANGE_END, HIGHEST, TEMPLATE = range(4)
FIRST_GROUP, NEEDED_WORD, PLACE = 2, 3, 2
# State.counters
ITEM_COUNT, TOP, HEAD, DEPTH, STEPS, TAKEN, LOWEST_DEPTH, STALLS, FINISHED, WORD_COUNT = range(10)
REPAIRS_MADE, LAST_REPAIR, TAKEN_AT_REPAIR, LINK_COUNT, COUNTERS = range(10, 15)
FOR_MESSAGES, FOR_BASELINES = range(2)
# State.tuning, columns: what passing and failing a test of each sort is worth; two switches
AGREEMENT_TEST, TEST_SORTS = CURRENT + 1, CURRENT + 2
SPARES_LAST_WORD, SKIPS_BLAMED_CELL = 2 * TEST_SORTS, 2 * TEST_SORTS + 1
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
    UP,  # this and the next two are in the order of the places that they give
    OWN_CLAUSE,
    NEWEST,  # the place `last`, which ignores skipped words
    FIRST_CHILD,
    LAST_CHILD,
    PREVIOUS,  # the child that was `last` before this one
    ATTACHED_TO,  # unlike UP, NOTHING while a node is open or in the buffer
    HELD_FIRST,  # the cells left behind by an attention shift
    HELD_LAST,
    ANTECEDENT,
    INDEX,  # NONE until printing numbers it, if a trace is bound to it
    PLACED_AT,  # the count of steps when it was attached, or else made
    CLASS,  # the word's class, for good
    COVER,  # the node over a word that was skipped in the 2nd or 3rd cell
    PARTNER,  # the word that this one has exchanged readings with
    PACKETS,  # the first row of `links`
    HEIGHT,  # in a treebank parse, how many nodes span exactly this item's words
    ITEM_COLUMNS,
) = range(25)
ABSENT, WORD, NODE, TRACE, STAND_IN = range(5)


class Weights(NamedTuple):
    """A net's hidden layer, and the repairs that it chooses from."""

    first_inputs: Array1[np.int64]
    """For each atom, the hidden layer's input for its first view, or NONE."""
    hidden_weights: Array2[np.int8]
    hidden_bias: Array1[np.int32]
    repair_weights: Array2[np.int8]
    repair_bias: Array1[np.int64]
    output_rows: Array1[np.int64]
    """The row of those weights for each repair on the menu, and then for each suspect."""
    forcible: Array1[np.int64]
    """A list for each packet: the repairs by which the net may force its rules."""
    preconditions: Array1[np.int64]
    """For each of those repairs, a number that it shares with all that are legal when it is."""
    legality: Array1[np.int8]
    """Scratch: for each such number, whether they are; NONE until that is known."""
    scales: Array1[np.int64]
    menu: Annotated[Array2[np.int64], 3]
    """The repairs: kind, cell, and a template or a row of `prototypes`."""
    prototypes: Array1[np.int64]
    """The word classes of the prototypes."""
    kept: Array2[np.int64]
    """For each prototype, the atoms that a word keeps when it is read as that prototype."""
    context: Array1[np.int64]
    """Scratch: how many of the hidden layer's inputs are on, then which."""
    sums: Array1[np.int32]
    hidden: Array1[np.int16]
    """Scratch: the hidden units' sums, and their values in 16 bits."""
    open: Array1[np.int64]
    """Scratch: how many repairs are legal, then which."""
    repairs: Array1[np.int64]
    """Scratch: the repair outputs, 0 where illegal; then the suspects' outputs."""


# Weights.scales
HIDDEN_SHIFT, HIDDEN_FLOOR, REPAIR_SHIFT = range(3)
HIDDEN_CAP = 2**14
MOST_HIDDEN_UNITS = 512
"""With 8-bit weights, these two keep an output's sum within 32 bits."""
REPAIR_CAP = 4095
REPAIR_UNIT = 64
"""A lead of this much in a repair output makes the repair e times as likely."""
# A step is a template's number, or the number of templates plus a row of Weights.menu. The menu
# starts with these rows; then comes each rule, forced, and then the rows that use prototypes.
SKIP, SKIP_SECOND, SKIP_THIRD, CLOSE, DROP_OPEN, ATTACH_ANYWAY, SWAP, SWAP_SECOND = range(8)
FIRST_FORCED = 8
# Weights.menu
REPAIR_KIND, REPAIR_CELL, REPAIR_OPERAND = range(3)
SKIPS, CLOSES, DROPS, ATTACHES, SWAPS, FORCES, SUPPLIES, RECASTS = range(8)

# The hidden layer's inputs are every atom of each view, and then the signals.
CELL_VIEWS, VIEWS, SIGNALS = 4, 18, 64
# The words that may be at fault: some near the next unread word, and the first words of phrases.
SUSPECTS_BEHIND, NEAR_SUSPECTS, SUSPECTS = 6, 10, 15


class Rivals(NamedTuple):
    """The net's template outputs, in vectors, so that all those in play can be worked out.

    A row of `losses` stands for at most one test of each output in a vector. The tests of a row are
    the bits in one lane of a group's result.
    """

    packets: Array1[np.int64]
    """A list for each packet, of itself alone."""
    first_vectors: Array1[np.int64]
    first_groups: Array1[np.int64]
    """These two are for each packet, and the end."""
    group_offset: int
    """Where these groups start among the state's."""
    first_losses: Array1[np.int64]
    """For each group, and the end."""
    losses: Annotated[Array2[np.float32], LANES]
    losers: Array1[np.int64]
    """The vector for each row of `losses`."""
    templates: Annotated[Array2[np.int32], LANES]
    rules: Annotated[Array2[np.float32], LANES]
    peaks: Annotated[Array2[np.float32], LANES]
    """The highest possible values. These three have a row for each vector, padded with NONE."""
    lost: Annotated[Array2[np.float32], LANES]
    """Scratch: each vector's losses so far in a step, and 0 between steps."""


RULES_DECIDER, SKIP_DECIDER, SCORED_DECIDER, NET_DECIDER = range(4)


class Batch(NamedTuple):
    """Sentences in; steps and trees out."""

    classes: Array1[np.int64]
    """The class of each token."""
    starts: Array1[np.int64]
    """Each sentence's first token, and the end."""
    outcomes: Array2[np.int64]
    log: Array2[np.int64]
    """A row for each step. With one column it gets the steps; with all, it has them to explain."""
    nodes: Array2[np.int32]
    node_starts: Array1[np.int64]
    """Each tree's first row of `nodes`, and the end. `trees.nodes` has the columns."""
    function_mask: Array1[np.int64]
    first_function: int


# Batch.outcomes
STATUS, LOOPING_TEMPLATE, LOG_END, WORDS_TAKEN, OUTCOME_COLUMNS = range(5)
PARSED, REPAIRED, STUCK, LOOPED, NO_ROOM = range(5)
# Batch.log
(
    STEP,
    MATCHED,
    TOKEN,
    RUNNER_UP,
    MARGIN,  # this and the next in DISTANCE_UNITs
    DISTANCE,
    ASKED,  # a template, set by the caller, whose failure here is to be explained
    NEAREST,  # from here on, only where no rule matched
    UNKNOWN_TOKEN,  # the first word in view that the lexicon lacks
    FAILED_WANT,
    FOUND_START,  # the tokens at the place that failed the test
    FOUND_END,
    FOUND_NAME,
    OTHER_START,  # for an agreement, the tokens at the other place, and its value
    OTHER_END,
    OTHER_VALUE,
    EDITED_TOKEN,  # the first token in the cell that the repair works on
    EDITS_WORD,  # whether that cell holds a word
    LOG_COLUMNS,
) = range(19)
DISTANCE_UNIT = 1_000_000


def pack_lists(lists: list[list[int]]) -> Array:
    """Lists in one array: list n is `array[array[n] : array[n + 1]]`."""
    starts = accumulate(map(len, lists), initial=len(lists) + 1)
    return np.array([*starts, *chain.from_iterable(lists)], dtype=np.int64)


def unpack_lists(packed: Array) -> list[list[int]]:
    members = packed.tolist()
    return [members[start:end] for start, end in pairwise(members[: members[0]])]
