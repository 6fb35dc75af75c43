"""Replaying steps to log what won and, where no rule matched, why the closest rule did not."""

from __future__ import annotations

from cdpc.arrays import Array
from cdpc.machine.kernel.competition import blamed_token, log_repair_win, log_template_win
from cdpc.machine.kernel.matching import atoms_block, look
from cdpc.machine.kernel.nearest import count_misses, nearest_alternative, nearest_template
from cdpc.machine.kernel.network import score_repairs
from cdpc.machine.kernel.packets import is_in_play
from cdpc.machine.kernel.repairs import has_room, take_step
from cdpc.machine.kernel.search import matching_template
from cdpc.native.jit import inlined, kernel, lowest_bit
from cdpc.program import layout as at
from cdpc.program.layout import Rivals, State, Tables, Weights

_STEPS_AHEAD = 3


@kernel
def token_from(s: State, item: int) -> int:
    """The first word at or after a cell, or the sentence's length."""
    for _ in range(at.CELL_VIEWS):
        if s.items[item, at.START] != at.NONE:
            return s.items[item, at.START]
        item = s.items[item, at.NEXT]
    return s.counters[at.WORD_COUNT]


@kernel
def token_at(s: State, cell: int) -> int:
    """The first word at or after a cell, or the last word of the sentence."""
    return min(token_from(s, s.places[cell]), s.counters[at.WORD_COUNT] - 1)


@kernel
def unknown_token(s: State) -> int:
    """The first word in view that has no tag, or NONE."""
    for cell in range(at.CURRENT):
        item = s.places[cell]
        if s.items[item, at.KIND] == at.WORD:
            own = item if s.items[item, at.PARTNER] == at.NOTHING else s.items[item, at.PARTNER]
            if s.reading_tags[s.entries[s.items[own, at.CLASS], 0]] == at.SKIPPED_NAME:
                return s.items[item, at.START]
    return at.NONE


@kernel
def explain(g: Tables, s: State, net: Weights, rivals: Rivals, decider: int, log: Array) -> bool:
    """Fill in a log that holds only the steps, and NONE. False if the state is too small."""
    for number in range(len(log)):
        if not has_room(g, s):
            return False
        look(s)
        row, asked = log[number], log[number, at.ASKED]
        _log_step(g, s, net, rivals, decider, row)
        if asked != at.NONE:
            if is_in_play(g, s, g.templates[asked, at.PACKET]) and count_misses(g, s, asked)[0]:
                row[at.NEAREST] = asked
        elif row[at.MATCHED] == at.NONE:
            row[at.UNKNOWN_TOKEN] = unknown_token(s)
            row[at.NEAREST] = _closest_template(g, s, net, log, number)
        if row[at.NEAREST] != at.NONE:
            log_failed_test(g, s, row)
        want = row[at.FAILED_WANT]
        if decider != at.NET_DECIDER and want != at.NONE and g.wants[want, 1] <= at.THIRD:
            row[at.TOKEN] = min(row[at.FOUND_START], s.counters[at.WORD_COUNT] - 1)
        if row[at.STEP] != at.NONE:
            take_step(g, s, net, row[at.STEP])
    return True


@inlined
def _log_step(g: Tables, s: State, net: Weights, rivals: Rivals, decider: int, row: Array) -> None:
    repair = row[at.STEP] - len(g.templates)
    row[at.MATCHED] = matching_template(g, s)
    row[at.TOKEN] = token_at(s, at.FIRST)
    if repair >= 0:
        item = s.places[net.menu[repair, at.REPAIR_CELL]]
        row[at.EDITED_TOKEN] = token_from(s, item)
        row[at.EDITS_WORD] = s.items[item, at.KIND] == at.WORD
    if decider == at.NET_DECIDER and repair < 0:
        log_template_win(g, s, rivals, row)
    elif decider == at.NET_DECIDER:
        score_repairs(g, s, net)
        log_repair_win(g, net, repair, row)
        row[at.TOKEN] = blamed_token(s, net)


@inlined
def _closest_template(g: Tables, s: State, net: Weights, log: Array, number: int) -> int:
    nearest, let_through = nearest_template(g, s), _rule_let_through(g, s, net, log, number)
    if let_through == at.NONE or nearest == at.NONE:
        return max(nearest, let_through)
    if log[number, at.UNKNOWN_TOKEN] != at.NONE:  # the repair can only have guessed at the word
        return nearest
    # Many rules may serve to get a word in; one that lacks only agreement says best what is wrong.
    kind = net.menu[max(log[number, at.STEP] - len(g.templates), 0), at.REPAIR_KIND]
    want = count_misses(g, s, nearest)[1]
    lacks_agreement = want != at.NONE and g.wants[want, 0] == at.WANT_AGREEMENT
    is_same_words = kind in (at.FORCES, at.RECASTS)
    return nearest if lacks_agreement and is_same_words else let_through


@inlined
def _rule_let_through(g: Tables, s: State, net: Weights, log: Array, number: int) -> int:
    """The next template to fire or be forced, if it is in play now and fails a test; or NONE."""
    for ahead in range(number, min(number + _STEPS_AHEAD, len(log))):
        template, repair = log[ahead, at.STEP], log[ahead, at.STEP] - len(g.templates)
        if repair >= 0:
            if net.menu[repair, at.REPAIR_KIND] != at.FORCES:
                continue
            template = nearest_alternative(g, s, net.menu[repair, at.REPAIR_OPERAND])
        if template != at.NONE and is_in_play(g, s, g.templates[template, at.PACKET]):
            is_forced_now = ahead == number
            if is_forced_now or count_misses(g, s, template)[1] != at.NONE:
                return template
        break
    return at.NONE


@kernel
def log_failed_test(g: Tables, s: State, row: Array) -> None:
    want = count_misses(g, s, row[at.NEAREST])[1]
    if want == at.NONE:
        # Agreements that each hold alone may still fail together; the last one is then blamed.
        want = g.templates[row[at.NEAREST], at.WANTS_END] - 1
    if want < g.templates[row[at.NEAREST], at.WANTS_START]:
        return
    place = g.wants[want, 1]
    item = s.places[place]
    row[at.FAILED_WANT], row[at.FOUND_NAME] = want, s.items[item, at.NAME]
    row[at.FOUND_START] = token_from(s, item) if place <= at.THIRD else s.items[item, at.START]
    row[at.FOUND_END] = s.items[item, at.END]
    if g.wants[want, 0] == at.WANT_AGREEMENT:
        agreement = g.agreements[g.wants[want, 2]]
        other_place = agreement[1] if agreement[0] == place else agreement[0]
        other = s.places[other_place]
        reading = lowest_bit(s.fits[other_place]) if other_place <= at.THIRD else 0
        row[at.OTHER_START], row[at.OTHER_END] = s.items[other, at.START], s.items[other, at.END]
        for block in range(s.atoms.shape[1]):
            values = atoms_block(s, other, reading, block) & g.masks[agreement[2], block]
            if values:
                row[at.OTHER_VALUE] = block * at.ATOMS_PER_BLOCK + lowest_bit(values)
