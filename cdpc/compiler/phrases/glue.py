"""Finding the kinds of phrase that the search must look for inside words, which is slower."""

from __future__ import annotations

from collections.abc import Mapping

from cdpc.program.phrases import Edge, Phrase


def glued_kinds(phrases: Mapping[str, Phrase]) -> list[str]:
    """Those that may start with no space before them; and text, if it may end with none after."""
    first = {name: {phrase.kind} for name, phrase in phrases.items()}
    last_is_text = {name for name, phrase in phrases.items() if phrase.kind == "text"}
    glued: set[str] = set()

    def unspaced(edges: list[Edge]) -> set[str]:
        return {kind for e in edges if not e.spaced for kind in first.get(e.symbol, ["word"])}

    for name, (_, _, states, _, _) in phrases.items():
        if states:
            first[name] = unspaced(states[0].edges)
        glued.update(*(unspaced(state.edges) for state in states[1:]))
        edges = (edge for state in states for edge in state.edges if edge.symbol in last_is_text)
        for after in [states[edge.target] for edge in edges]:
            if unspaced(after.edges):
                glued.add("text")
            if not all(gap for _, gap in after.endings):
                last_is_text.add(name)
    return sorted(glued & {"number", "text"})
