"""Graph searches over a grammar's symbols. Nothing here recurses."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, KeysView, Mapping, Sequence
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def reachable(roots: Iterable[Node], successors: Mapping[Node, Iterable[Node]]) -> KeysView[Node]:
    """The roots and all that they lead to, nearest first."""
    found = dict.fromkeys(roots)
    queue = list(found)
    for node in queue:
        for successor in successors.get(node, ()):
            if successor not in found:
                found[successor] = None
                queue.append(successor)
    return found.keys()


def derivable(clauses: Sequence[tuple[Node, Collection[Node]]]) -> set[Node]:
    """The least set that holds a clause's head whenever it holds all of its body."""
    missing = [len(body) for _, body in clauses]
    users = defaultdict(list)
    for index, (_, body) in enumerate(clauses):
        for node in body:
            users[node].append(index)
    pending = [head for head, body in clauses if not body]
    found = set()
    while pending:
        found.add(node := pending.pop())
        for index in users.pop(node, ()):
            missing[index] -= 1
            if not missing[index]:
                pending.append(clauses[index][0])
    return found


def components(successors: Mapping[int, Iterable[int]]) -> Iterator[list[int]]:
    """The strongly connected components, each after all that it leads to (Tarjan 1972)."""
    low: dict[int, float] = {}
    unassigned: list[int] = []
    path: list[tuple[int, int, Iterator[int]]] = []

    def enter(node: int) -> None:
        low[node] = len(unassigned)
        path.append((node, len(unassigned), iter(successors.get(node, ()))))
        unassigned.append(node)

    for root in successors:
        if root not in low:
            enter(root)
        while path:
            node, place, children = path[-1]
            child = next((child for child in children if child not in low), None)
            if child is not None:
                enter(child)
                continue
            path.pop()
            low[node] = min([place, *(low[child] for child in successors.get(node, ()))])
            if low[node] == place:
                yield unassigned[place:]
                low.update(dict.fromkeys(unassigned[place:], float("inf")))
                del unassigned[place:]
