"""The expressions of -k. They are pytest's, but see a case's ID alone.

pytest's own -k would also match the names of a case's function, module and folders.
"""

import ast
import re
from collections.abc import Callable

_WORD = re.compile(r"[\w:+\-.\[\]\\/]+")
_OPERATORS = ("and", "or", "not")
_SYNTAX = (ast.BoolOp, ast.And, ast.Or, ast.UnaryOp, ast.Not, ast.Constant)

Matcher = Callable[[str], bool]


def words_of(expression: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(expression) if word not in _OPERATORS]


def matcher_of(expression: str) -> Matcher:
    """A word matches if the text holds it, in upper or lower case."""
    if not expression.strip():
        return lambda _: True
    # With its words in quotes, such an expression is also Python's. Parentheses keep words apart.
    quoted = _WORD.sub(lambda it: it[0] if it[0] in _OPERATORS else f"({it[0]!r})", expression)
    try:
        if re.fullmatch(r"[() \t]*", _WORD.sub("", expression)):
            tree = ast.parse(quoted.strip(), mode="eval").body
            if all(isinstance(node, _SYNTAX) for node in ast.walk(tree)):
                return lambda text: _holds(tree, text.lower())
    except (SyntaxError, RecursionError, MemoryError):  # the last two: it is nested too deeply
        pass
    raise ValueError(
        f"-k {expression!r} is not an expression. Join parts of case IDs with and, or, not and "
        "parentheses, as in -k 'offset and not packed'."
    )


def _holds(node: ast.expr, text: str) -> bool:
    if isinstance(node, ast.BoolOp):
        combine = all if isinstance(node.op, ast.And) else any
        return combine(_holds(value, text) for value in node.values)
    if isinstance(node, ast.UnaryOp):
        return not _holds(node.operand, text)
    return ast.literal_eval(node).lower() in text
