"""The active packets of the current node, and the templates that they bring into play."""

from __future__ import annotations

from cdpc.arrays import Array
from cdpc.native.jit import inlined, kernel
from cdpc.program import layout as at
from cdpc.program.layout import State, Tables


@inlined
def first_link(s: State) -> int:
    return s.items[s.counters[at.TOP], at.PACKETS]


@inlined
def _link_before(s: State, packet: int) -> int:
    """The last link of a lower packet. Row 0 is made to lead the list, so that there is one."""
    link, s.links[0, 1] = 0, first_link(s)
    while s.links[link, 1] and s.links[s.links[link, 1], 0] < packet:
        link = s.links[link, 1]
    return link


@inlined
def set_active(s: State, packet: int, active: bool) -> None:
    before = _link_before(s, packet)
    after = s.links[before, 1]
    is_active = after != 0 and s.links[after, 0] == packet
    if active and not is_active:
        s.counters[at.LINK_COUNT] += 1
        link = s.links[before, 1] = s.counters[at.LINK_COUNT]
        s.links[link, 0], s.links[link, 1] = packet, after
    elif is_active and not active:
        s.links[before, 1] = s.links[after, 1]
    s.items[s.counters[at.TOP], at.PACKETS] = s.links[0, 1]


@kernel
def is_in_play(g: Tables, s: State, packet: int) -> bool:
    link = first_link(s)
    while link:
        active = s.links[link, 0]
        for used in range(g.uses[active], g.uses[active + 1]):
            if g.uses[used] == packet:
                return True
        link = s.links[link, 1]
    return False


@kernel
def list_members(g: Tables, s: State, members: Array) -> int:
    """Join the lists of the packets in play, leave them in `s.in_play`, and return the count."""
    count = 0
    for mark in range(1, -1, -1):  # the second pass only clears the marks
        link = first_link(s)
        while link:
            active = s.links[link, 0]
            for used in range(g.uses[active], g.uses[active + 1]):
                packet = g.uses[used]
                if mark and not s.is_listed[packet]:
                    for member in range(members[packet], members[packet + 1]):
                        s.in_play[count] = members[member]
                        count += 1
                s.is_listed[packet] = mark
            link = s.links[link, 1]
    return count
