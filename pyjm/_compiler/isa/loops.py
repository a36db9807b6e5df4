"""The loops of a control flow graph. Compilers reorder blocks, so their addresses do not tell."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

Graph = Mapping[int, Sequence[int]]  # each block's successors, the entry first


def _back_edges(successors: Graph) -> Iterator[tuple[int, int]]:
    entry = next(iter(successors))
    seen = {entry}
    path = {entry: iter(successors[entry])}  # in order, with the edges that each has left
    while path:
        block = next(reversed(path))
        target = next(path[block], None)
        if target is None:
            del path[block]
        elif target in path:
            yield block, target
        elif target not in seen:
            seen.add(target)
            path[target] = iter(successors.get(target, ()))


def innermost_loops(successors: Graph, around: set[int]) -> list[set[int]]:
    """The blocks of each loop that holds one of `around` and has no such loop inside it."""
    if not around:
        return []
    predecessors = defaultdict(list)
    for block, targets in successors.items():
        for target in targets:
            predecessors[target].append(block)
    by_header: dict[int, set[int]] = {}
    for latch, header in _back_edges(successors):
        body, waiting = by_header.setdefault(header, {header}), [latch]
        while waiting:
            if (block := waiting.pop()) not in body:
                body.add(block)
                waiting += predecessors[block]
    loops = [body for body in by_header.values() if body & around]
    return [loop for loop in loops if not any(other < loop for other in loops)]
