"""Which names still matter when a loop or a branch begins.

A name that does matter must keep one type, and gets a C++ variable if the loop assigns to it. Any
other is free to be used again for something else, as `i` so often is.
"""

import ast
from collections.abc import Sequence
from typing import NamedTuple


class _Effect(NamedTuple):
    reads: set[str]  # may be read before they are assigned
    writes: set[str]  # are assigned on every path


def live_names(
    body: Sequence[ast.stmt], later: frozenset[str] = frozenset()
) -> dict[ast.stmt, set[str]]:
    """For each `if`, `for` and `while`, the names whose present value may yet be read."""
    found: dict[ast.stmt, set[str]] = {}
    for position, node in enumerate(body):
        if isinstance(node, ast.If | ast.For | ast.While):
            own = _effect(node)
            after = later | _effect_of_all(body[position + 1 :]).reads
            found[node] = own.reads | (after - own.writes)
            inside = after if isinstance(node, ast.If) else after | own.reads
            found |= live_names(node.body, inside) | live_names(node.orelse, inside)
    return found


def assigned_names(node: ast.AST) -> set[str]:
    return _names(node, ast.Store)


def _names(node: ast.AST, context: type[ast.expr_context]) -> set[str]:
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, context) else set()
    found = set().union(*(_names(child, context) for child in ast.iter_child_nodes(node)))
    if isinstance(node, ast.ListComp | ast.GeneratorExp):  # its variables are its own
        for generator in node.generators:
            found -= assigned_names(generator.target)
        found |= _names(node.generators[0].iter, context)
    return found


def _effect(node: ast.stmt) -> _Effect:
    match node:
        case ast.If():
            body, orelse = _effect_of_all(node.body), _effect_of_all(node.orelse)
            reads = _names(node.test, ast.Load) | body.reads | orelse.reads
            return _Effect(reads, body.writes & orelse.writes)
        case ast.For():
            reads = _effect_of_all(node.body).reads - assigned_names(node.target)
            return _Effect(_names(node.iter, ast.Load) | reads, set())
        case ast.While():
            return _Effect(_names(node.test, ast.Load) | _effect_of_all(node.body).reads, set())
        case ast.AugAssign():
            return _Effect(_names(node, ast.Load) | assigned_names(node), assigned_names(node))
    return _Effect(_names(node, ast.Load), assigned_names(node))


def _effect_of_all(body: Sequence[ast.stmt]) -> _Effect:
    total = _Effect(set(), set())
    for effect in map(_effect, body):
        total.reads.update(effect.reads - total.writes)
        total.writes.update(effect.writes)
    return total
