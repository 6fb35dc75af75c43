"""Finding what each repair is worth in a state, by parsing on to the end and scoring the tree.

This runs inside the kernel. `s` follows the sentence, and `t` is a copy for trying repairs.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cdpc.arrays import Array, Array1, Array2
from cdpc.machine.kernel.context import suspect_token
from cdpc.machine.kernel.matching import look
from cdpc.machine.kernel.moves import reset
from cdpc.machine.kernel.nearest import count_misses, nearest_alternative
from cdpc.machine.kernel.network import best_repair, score_repairs
from cdpc.machine.kernel.nodes import gather_root, printed_tag
from cdpc.machine.kernel.repairs import has_room, is_over, is_over_budget, passing_step, take_step
from cdpc.machine.kernel.rows import copy_row
from cdpc.machine.kernel.search import matching_template
from cdpc.native.jit import entry, inlined, kernel
from cdpc.program import layout as at
from cdpc.program.layout import State, Tables, Weights


class Cases(NamedTuple):
    classes: Array1[np.int64]
    starts: Array1[np.int64]
    words: Array2[np.int64]
    gold: Array2[np.int64]
    """The clean tree's brackets. A case without any is judged by how little it is repaired."""
    gold_starts: Array1[np.int64]


# Cases.words and Cases.gold. PARENT_LABEL is the label that a changed word belongs under, or NONE.
RANK, RANK_AFTER, TAG, PARENT_LABEL, IS_INSERTED, IS_SITE, WORD_COLUMNS = range(7)
LABEL, FUNCTION, FIRST_RANK, END_RANK, GOLD_COLUMNS = range(5)


class Examples(NamedTuple):
    """States in which no rule matched."""

    ends: Array2[np.int64]
    """Row n + 1 holds where example n ends in `inputs` and in `repairs`."""
    inputs: Array1[np.int32]
    repairs: Array1[np.int32]
    """The legal repairs; for descent, their rows of weights."""
    rewards: Array1[np.int16]
    """For each, the reward of the tree that it led to, or UNTRIED."""
    blame: Array2[np.int8]
    """For each example and suspect: 2 at the damage, 1 beside it, else 0."""


class Search(NamedTuple):
    settings: Array1[np.int64]
    noise: Array1[np.int64]
    """Random numbers below 1000, used in a cycle."""
    cursor: Array1[np.int64]
    priorities: Array2[np.int64]
    """Scratch: the net's output for each legal repair, and how far the rules got after it."""
    used: Array1[np.int64]
    """Scratch: the gold brackets that are matched."""


# Search.settings; shares are in thousandths
TOP_SCORED, FURTHEST, PROBED_SHARE, GUIDED_SHARE = range(4)
UNTRIED = -(2**15)
MOST_EXAMPLES = 10
"""From one sentence."""

# A tree's reward. A bracket pays once it is right about as often as not, which is best for F1.
RIGHT_BRACKET, ANY_BRACKET, RIGHT_FUNCTION, RIGHT_TAG = 100, -45, 20, 10
SKIPPED_WORD, MISPLACED_WORD, ANY_REPAIR, LOOPING = -30, -45, -15, -200
FAILED_TEST, BLIND_REPAIR, BLIND_FRAGMENT = -10, -60, -60


@inlined
def _chance(search: Search) -> int:
    search.cursor[0] = (search.cursor[0] + 1) % len(search.noise)
    return search.noise[search.cursor[0]]


@kernel
def _copy_state(s: State, t: State) -> None:
    for counter in range(at.COUNTERS):
        t.counters[counter] = s.counters[counter]
    for place in range(len(s.places)):
        t.places[place] = s.places[place]
    for item in range(s.counters[at.ITEM_COUNT]):
        for column in range(s.items.shape[1]):
            t.items[item, column] = s.items[item, column]
        copy_row(t.atoms, item, s.atoms, item)
        copy_row(t.registers, item, s.registers, item)
    for link in range(s.counters[at.LINK_COUNT] + 1):
        t.links[link, 0], t.links[link, 1] = s.links[link, 0], s.links[link, 1]


@kernel
def _follow_rules(g: Tables, s: State, net: Weights) -> bool:
    """Fire rules while one matches. True if the parse then waits for a repair."""
    while not is_over(s) and has_room(g, s) and not is_over_budget(s):
        look(s)
        template = matching_template(g, s)
        if template == at.NONE:
            return True
        take_step(g, s, net, template)
    return False


@kernel
def _try_repair(g: Tables, s: State, t: State, net: Weights, repair: int) -> bool:
    _copy_state(s, t)
    take_step(g, t, net, len(g.templates) + repair)
    return _follow_rules(g, t, net)


@kernel
def _bracket_reward(t: State, node: int, words: Array, gold: Array, used: Array) -> int:
    first, end = words[t.items[node, at.START], RANK], words[t.items[node, at.END], RANK_AFTER]
    if first == end:
        return 0
    for row in range(len(gold)):
        is_same = gold[row, FIRST_RANK] == first and gold[row, END_RANK] == end
        if is_same and gold[row, LABEL] == t.items[node, at.NAME] and not used[row]:
            used[row] = 1
            block, bit = divmod(max(gold[row, FUNCTION], 0), at.ATOMS_PER_BLOCK)
            has_function = gold[row, FUNCTION] != at.NONE and t.atoms[node, block] >> bit & 1 == 1
            return ANY_BRACKET + RIGHT_BRACKET + RIGHT_FUNCTION * has_function
    return ANY_BRACKET


@kernel
def tree_reward(g: Tables, t: State, net: Weights, words: Array, gold: Array, used: Array) -> int:
    """Wind the parse up, if it ran out of steps, and score its tree."""
    reward = 0 if is_over(t) else LOOPING
    while not is_over(t):
        if not has_room(g, t):
            return UNTRIED
        look(t)
        take_step(g, t, net, passing_step(g, t))
    reward += t.counters[at.REPAIRS_MADE] * (ANY_REPAIR if len(gold) else BLIND_REPAIR)
    for token in range(len(words)):
        word = at.FIRST_WORD + token
        above, parent = t.items[t.items[word, at.UP], at.NAME], words[token, PARENT_LABEL]
        if above == at.SKIPPED_NAME:
            reward += SKIPPED_WORD * (1 - words[token, IS_INSERTED])
        elif words[token, IS_INSERTED] or (parent != at.NONE and parent != above):
            reward += MISPLACED_WORD
        reward += RIGHT_TAG * (printed_tag(t, word) == words[token, TAG])
    root = gather_root(t)
    if len(gold) == 0:
        return max(reward + BLIND_FRAGMENT * (root == at.BOTTOM), UNTRIED + 1)
    for row in range(len(gold)):
        used[row] = 0
    for node in range(t.counters[at.ITEM_COUNT]):
        is_phrase = t.items[node, at.KIND] == at.NODE and t.items[node, at.NAME] != at.SKIPPED_NAME
        if (is_phrase or node == root) and t.items[node, at.START] != at.NONE:
            reward += _bracket_reward(t, node, words, gold, used)
    return max(reward, UNTRIED + 1)


@kernel
def _take_best(priorities: Array, column: int, rewards: Array) -> int:
    """The choice that is highest in a column of `priorities`, which is then struck out; or NONE."""
    best, most = at.NONE, 0
    for choice in range(len(rewards)):
        if priorities[choice, column] > most and (column == 0 or rewards[choice] == UNTRIED):
            best, most = choice, priorities[choice, column]
    if best != at.NONE:
        priorities[best, column] = 0
    return best


@kernel
def _weigh_repairs(
    g: Tables,
    s: State,
    t: State,
    net: Weights,
    search: Search,
    words: Array,
    gold: Array,
    repairs: Array,
    rewards: Array,
) -> None:
    """There are too many repairs to roll all out. A probe, with rules alone, is cheap: it settles
    those that need no further repair, and shows which others get furthest. These and the net's
    best-scored are then rolled out, with the net making any further repairs."""
    for choice in range(len(repairs)):
        rewards[choice], search.priorities[choice, 1] = UNTRIED, 0
        search.priorities[choice, 0] = net.repairs[repairs[choice]]
        if repairs[choice] < at.FIRST_FORCED or _chance(search) < search.settings[PROBED_SHARE]:
            if _try_repair(g, s, t, net, repairs[choice]):
                taken = t.counters[at.TAKEN] - s.counters[at.TAKEN]
                fired = min(t.counters[at.STEPS] - s.counters[at.STEPS], 3)
                search.priorities[choice, 1] = 1000 * (taken + fired) + 2 * _chance(search)
            else:
                rewards[choice] = tree_reward(g, t, net, words, gold, search.used)
    for turn in range(search.settings[TOP_SCORED] + search.settings[FURTHEST] + 1):
        choice = 0  # the passing step is always tried
        if turn:
            choice = _take_best(search.priorities, int(turn > search.settings[TOP_SCORED]), rewards)
        if choice != at.NONE and rewards[choice] == UNTRIED:
            is_stuck = _try_repair(g, s, t, net, repairs[choice])
            while is_stuck:
                score_repairs(g, t, net)
                take_step(g, t, net, len(g.templates) + best_repair(net, at.NONE))
                is_stuck = _follow_rules(g, t, net)
            rewards[choice] = tree_reward(g, t, net, words, gold, search.used)
    _charge_for_force(g, s, net, repairs, rewards)


@inlined
def _charge_for_force(g: Tables, s: State, net: Weights, repairs: Array, rewards: Array) -> None:
    """Of the rules that give the same tree when forced, the net should learn the closest."""
    for choice in range(len(repairs)):
        repair = net.menu[repairs[choice]]
        if repair[at.REPAIR_KIND] == at.FORCES and rewards[choice] > UNTRIED // 2:
            misses, want = count_misses(g, s, nearest_alternative(g, s, repair[at.REPAIR_OPERAND]))
            if want != at.NONE and g.wants[want, 0] != at.WANT_AGREEMENT:
                rewards[choice] += FAILED_TEST * misses


@kernel
def _note_state(s: State, net: Weights, words: Array, examples: Examples, count: int) -> bool:
    """Start example `count` from the net's scratch arrays. False if there is no room."""
    inputs, repairs = examples.ends[count, 0], examples.ends[count, 1]
    if count == len(examples.blame) or inputs + net.context[0] > len(examples.inputs):
        return False
    if repairs + net.open[0] > len(examples.repairs):
        return False
    for listed in range(net.context[0]):
        examples.inputs[inputs + listed] = net.context[listed + 1]
    for listed in range(net.open[0]):
        examples.repairs[repairs + listed] = net.open[listed + 1]
    examples.ends[count + 1, 0] = inputs + net.context[0]
    examples.ends[count + 1, 1] = repairs + net.open[0]
    for suspect in range(at.SUSPECTS):
        token = suspect_token(s, suspect)
        beside = words[max(token - 1, 0), IS_SITE] | words[min(token + 1, len(words) - 1), IS_SITE]
        examples.blame[count, suspect] = 2 if words[token, IS_SITE] else beside
    return True


@entry
def collect(
    g: Tables, s: State, t: State, net: Weights, search: Search, cases: Cases, examples: Examples
) -> int:
    """Parse the cases, and make an example of each repair until there is no room. Returns how many.

    Each parse goes on by the net's own choice or by the best one, so that the examples cover the
    states that the net will meet.
    """
    count = 0
    for case in range(len(cases.starts) - 1):
        start, end = cases.starts[case], cases.starts[case + 1]
        words = cases.words[start:end]
        gold = cases.gold[cases.gold_starts[case] : cases.gold_starts[case + 1]]
        reset(g, s, cases.classes[start:end])
        while s.counters[at.REPAIRS_MADE] < MOST_EXAMPLES and _follow_rules(g, s, net):
            score_repairs(g, s, net)
            chosen = best_repair(net, at.NONE)
            if net.open[0] > 1:
                if not _note_state(s, net, words, examples, count):
                    return count
                first, last = examples.ends[count, 1], examples.ends[count + 1, 1]
                repairs, rewards = examples.repairs[first:last], examples.rewards[first:last]
                _weigh_repairs(g, s, t, net, search, words, gold, repairs, rewards)
                count += 1
                if _chance(search) < search.settings[GUIDED_SHARE]:
                    chosen = _most_rewarded(repairs, rewards)
            take_step(g, s, net, len(g.templates) + chosen)
    return count


@inlined
def _most_rewarded(repairs: Array, rewards: Array) -> int:
    best = 0
    for choice in range(len(rewards)):
        best = choice if rewards[choice] > rewards[best] else best
    return int(repairs[best])
