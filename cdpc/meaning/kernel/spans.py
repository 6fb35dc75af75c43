"""Finding the words, names, numbers and free text that start at a position."""

from __future__ import annotations

from cdpc.arrays import Array
from cdpc.meaning.kernel import layout as at
from cdpc.meaning.kernel.layout import Automaton, Dictionary, Room
from cdpc.native.jit import inlined, kernel

_SPACE, _APOSTROPHE, _COMMA, _STOP = map(ord, " ',.")
_LETTER, _DIGIT, _SIGN, _JOINER = range(4)


@inlined
def _class_of(code: int) -> int:
    if 0x30 <= code <= 0x39:
        return _DIGIT
    if code in (_COMMA, _STOP):
        return _JOINER
    is_sign = code < 0x61 or 0x7B <= code <= 0xBF or 0x2010 <= code <= 0x2BFF
    return _SIGN if is_sign else _LETTER


@inlined
def _is_unspaced(code: int) -> bool:
    return 0x3040 <= code <= 0x9FFF or 0xAC00 <= code <= 0xD7AF


@inlined
def starts_word(a: Automaton, text: Array, position: int) -> bool:
    if position == 0 or text[position - 1] == _SPACE:
        return True
    is_beside = _is_unspaced(text[position - 1]) or _is_unspaced(text[position])
    return is_beside and a.settings[at.IS_UNSPACED] != 0


@kernel
def needs_no_space(a: Automaton, text: Array, room: Room, position: int) -> bool:
    """Whether a part that follows a space may start here."""
    if starts_word(a, text, position) or room.positions[position, at.AFTER_NAME]:
        return True
    before, after = _class_of(text[position - 1]), _class_of(text[position])
    return before != _JOINER and after != _JOINER and (before != after or before == _SIGN)


@inlined
def after_spaces(text: Array, position: int) -> int:
    while position < len(text) and text[position] == _SPACE:
        position += 1
    return position


@inlined
def _add(room: Room, symbol: int, end: int, letters: int, payload: int) -> int:
    span = min(room.counters[at.SPANS], len(room.spans) - 1)
    room.counters[at.SPANS] = span + 1
    room.counters[at.IS_FULL] |= span == len(room.spans) - 1
    room.spans[span, at.SPAN_SYMBOL], room.spans[span, at.END] = symbol, end
    room.spans[span, at.LETTERS], room.spans[span, at.PAYLOAD] = letters, payload
    room.spans[span, at.REPLACED] = room.spans[span, at.OVERLAY] = room.spans[span, at.IGNORED] = 0
    return span


@kernel
def _add_row(a: Automaton, text: Array, room: Room, rows: Array, row: int, end: int) -> None:
    symbol, end = rows[row, at.SPAN_SYMBOL], after_spaces(text, end)
    is_whole = starts_word(a, text, end)
    if is_whole and (symbol == at.KEPT or symbol >= a.settings[at.FIRST_PHRASE]):
        room.counters[at.COVERED] = max(room.counters[at.COVERED], end)
    if is_whole or symbol != at.SKIPPED:
        span = _add(room, symbol, end, rows[row, at.LETTERS] * at.MAJOR, row)
        room.spans[span, at.REPLACED] = rows[row, at.REPLACED]
        room.spans[span, at.OVERLAY] = rows[row, at.OVERLAY]
        room.spans[span, at.LENGTH] = rows[row, at.END] - rows[row, at.START]


@inlined
def _first_with(d: Dictionary, low: int, high: int, depth: int, code: int) -> int:
    """The first of these rows whose character at this depth is at least the code."""
    while low < high:
        middle = (low + high) >> 1
        if d.characters[d.rows[middle, at.START] + depth] < code:
            low = middle + 1
        else:
            high = middle
    return low


@inlined
def _narrowed(d: Dictionary, low: int, high: int, depth: int, code: int) -> tuple[int, int]:
    """Those of these rows that have the code at this depth."""
    low = _first_with(d, low, high, depth, code)
    return low, _first_with(d, low, high, depth, code + 1)


@inlined
def _after(text: Array, position: int) -> int:
    return after_spaces(text, position) if text[position] == _SPACE else position + 1


@kernel
def _look_up(a: Automaton, d: Dictionary, text: Array, room: Room, position: int) -> bool:
    """Narrow the sorted rows as a trie would. Returns whether any goes on past a space."""
    low, high, depth, has_space = 0, len(d.rows), 0, False
    while low < high and position < len(text):
        low, high = _narrowed(d, low, high, depth, int(text[position]))
        has_space = has_space or (low < high and text[position] == _SPACE)
        position, depth = _after(text, position), depth + 1
        while low < high and d.rows[low, at.END] - d.rows[low, at.START] == depth:
            _add_row(a, text, room, d.rows, low, position)
            low += 1
    return has_space


@kernel
def _after_skip(a: Automaton, words: Dictionary, text: Array, position: int) -> int:
    """The end of the longest string of `skip` that starts here, or else the position."""
    low, high, depth, end = 0, len(words.rows), 0, position
    while low < high and position < len(text):
        low, high = _narrowed(words, low, high, depth, int(text[position]))
        position, depth = _after(text, position), depth + 1
        while low < high and words.rows[low, at.END] - words.rows[low, at.START] == depth:
            following = after_spaces(text, position)
            if words.rows[low, at.SPAN_SYMBOL] == at.SKIPPED and starts_word(a, text, following):
                end = following
            low += 1
    return end


@kernel
def _look_up_interrupted(
    a: Automaton, words: Dictionary, d: Dictionary, text: Array, room: Room, position: int
) -> None:
    """The names that have skipped words between their own."""
    low, high, depth, skips = 0, len(d.rows), 0, 0
    while low < high and position < len(text):
        if depth and text[position - 1] == _SPACE and skips < at.MOST_SKIPS_IN_NAME:
            end = _after_skip(a, words, text, position)
            if end > position:
                position, skips = end, skips + 1
                continue
        low, high = _narrowed(d, low, high, depth, int(text[position]))
        position, depth = _after(text, position), depth + 1
        while low < high and d.rows[low, at.END] - d.rows[low, at.START] == depth:
            if skips:
                _add_row(a, text, room, d.rows, low, position)
            low += 1


@inlined
def _add_given(a: Automaton, given: Array, text: Array, room: Room, position: int) -> None:
    row = room.counters[at.NEXT_GIVEN]
    while row < len(given) and given[row, at.START] <= position:
        if given[row, at.START] == position:
            _add_row(a, text, room, given, row, given[row, at.END])
        row += 1
    room.counters[at.NEXT_GIVEN] = row


@inlined
def _add_any(a: Automaton, text: Array, room: Room, position: int) -> None:
    """Free text goes on a word or a character at a time, so it has no long spans."""
    is_start, is_glued = starts_word(a, text, position), a.settings[at.HAS_GLUED_TEXT] != 0
    end = after_spaces(text, position + 1)
    if is_glued:
        _add(room, at.ANY_TEXT, end, position - end, 0)
    if not is_start and (is_glued or text[position - 1] != _APOSTROPHE):
        return
    while not starts_word(a, text, end):
        end = after_spaces(text, end + 1)
    if not is_glued:
        _add(room, at.ANY_TEXT, end, position - end, 0)
    room.spans[_add(room, at.OTHER_WORD, end, 0, 0), at.IGNORED] = 1
    if is_start and a.settings[at.SKIPS_ANY] and room.counters[at.COVERED] <= position:
        room.spans[_add(room, at.SKIPPED, end, 0, at.NONE), at.IGNORED] = 1


@kernel
def find_spans(
    a: Automaton,
    words: Dictionary,
    names: Dictionary,
    given: Array,
    text: Array,
    room: Room,
    position: int,
) -> None:
    """Replace the spans by those that start here, and link those of each symbol."""
    forget_spans(room)
    covered = room.counters[at.COVERED]
    _look_up(a, words, text, room, position)
    if _look_up(a, names, text, room, position):
        _look_up_interrupted(a, words, names, text, room, position)
    _add_given(a, given, text, room, position)
    if not starts_word(a, text, position):
        room.counters[at.COVERED] = covered
    _add_any(a, text, room, position)
    for span in range(room.counters[at.SPANS] - 1, -1, -1):
        symbol = room.spans[span, at.SPAN_SYMBOL]
        room.spans[span, at.NEXT_SPAN], room.first_span[symbol] = room.first_span[symbol], span


@inlined
def forget_spans(room: Room) -> None:
    for span in range(room.counters[at.SPANS]):
        room.first_span[room.spans[span, at.SPAN_SYMBOL]] = at.NONE
    room.counters[at.SPANS] = 0
