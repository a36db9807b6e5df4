"""The value of each kind of Python expression. Working it out may write statements of C++."""

import ast
import inspect
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from pyjm._errors import CompileError
from pyjm._jit.compiler import (
    arithmetic,
    elementwise,
    functions,
    members,
    scalars,
    tile_calls,
    variables,
)
from pyjm._jit.compiler.definition import Decorated, Definition, definition_of
from pyjm._jit.compiler.enclosing import Enclosing
from pyjm._jit.compiler.scope import Scope
from pyjm._jit.compiler.tile_calls import Destination
from pyjm._jit.compiler.values import (
    Cell,
    List,
    Runtime,
    Scalar,
    Value,
    as_tuple,
    constant,
    is_constant,
)
from pyjm._jit.compiler.writer import Writer, is_empty
from pyjm._tiles.compute import joint_matrix_copy, joint_matrix_fill, joint_matrix_mad
from pyjm._tiles.memory import joint_matrix_load, joint_matrix_store

OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.MatMult: operator.matmul,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_TILE_CALLS: dict[object, Callable[..., Value]] = {
    joint_matrix_load: tile_calls.load,
    joint_matrix_store: tile_calls.store,
    joint_matrix_fill: tile_calls.fill,
    joint_matrix_mad: tile_calls.mad,
    joint_matrix_copy: tile_calls.copy,
}
_UNSUPPORTED: dict[type[ast.AST], str] = {
    ast.Lambda: "a lambda. Write a function with @pyjm.jit",
    ast.FunctionDef: "a function inside it. Move that out, and give it @pyjm.jit",
    ast.Import: "an import. Move it out of the kernel",
    ast.ImportFrom: "an import. Move it out of the kernel",
    ast.Try: "`try`. Test the values with `if`",
    ast.Raise: "`raise`. Use `assert`",
    ast.Global: "`global`. Store the value in an array",
    ast.Nonlocal: "`nonlocal`. Return the value, or store it in an array",
    ast.Dict: "a dict. Use a list or a tuple",
    ast.DictComp: "a dict. Use a list or a tuple",
    ast.Set: "a set. Use a list or a tuple",
    ast.NamedExpr: "`:=`. Assign in a statement of its own",
    ast.JoinedStr: "an f-string. Use a plain string",
    ast.Match: "`match`. Use `if` and `elif`",
}
_UNNAMED = Destination()


def unsupported(node: ast.AST) -> CompileError:
    written = ast.unparse(node).partition("\n")[0]
    what = _UNSUPPORTED.get(type(node), f"`{written}`. docs/jit.md lists what it can have")
    return CompileError(f"a kernel cannot have {what}.")


class Expressions(ABC):
    def __init__(self, code: Writer) -> None:
        self.code, self.scope, self.enclosing = code, Scope(code), Enclosing()

    @abstractmethod
    def inline(self, definition: Definition, arguments: dict[str, Value]) -> Value:
        """Writes the body of a function that is called, and gives its result."""

    @abstractmethod
    def bind(self, target: ast.expr, value: Value, *, is_new: bool = False) -> None:
        """Assigns to a name, an item or a tuple of them."""

    @contextmanager
    def at(self, node: ast.expr | ast.stmt) -> Iterator[None]:
        """An exception leaves the writer's place at the innermost node."""
        outer, frame = self.code.place, self.scope.frame
        self.code.place = frame.definition.place(node.lineno, frame.caller)
        yield
        self.code.place = outer

    def evaluate(self, node: ast.expr | None, to: Destination = _UNNAMED) -> Value:
        if node is None:
            return None
        with self.at(node):
            return self._evaluate(node, to)

    def _evaluate(self, node: ast.expr, to: Destination) -> Value:
        match node:
            case ast.Constant():
                return node.value
            case ast.Name():
                return self._name(node.id)
            case ast.Attribute():
                owner = self.evaluate(node.value)
                if isinstance(owner, Runtime):
                    return members.attribute(self.code, owner, node.attr)
                return self.enclosing.attribute(owner, node.attr)
            case ast.Subscript():
                owner, key = self.in_order([node.value, node.slice])
                if isinstance(owner, Runtime | tuple):
                    return members.subscript(self.code, owner, key)
                return self.enclosing.item(owner, constant("this index", key))
            case ast.Slice():
                return slice(*self.in_order([node.lower, node.upper, node.step]))
            case ast.Tuple():
                return tuple(self.in_order(node.elts))
            case ast.List():
                return functions.make_list(self.code, self.in_order(node.elts), to.name)
            case ast.ListComp() | ast.GeneratorExp():
                return self._comprehension(node, to)
            case ast.UnaryOp(op=ast.Not()):
                return self._negation(self.condition(node.operand))
            case ast.UnaryOp():
                return self.operate(OPERATORS[type(node.op)], self.evaluate(node.operand))
            case ast.BinOp():
                return self.operate(
                    OPERATORS[type(node.op)], *self.in_order([node.left, node.right])
                )
            case ast.Compare():
                left, right = self.in_order([node.left, node.comparators[0]])
                return self._comparisons(left, right, node.ops, node.comparators[1:])
            case ast.BoolOp():
                return self._and_or(node.op, node.values, self.evaluate)
            case ast.IfExp():
                choices = (partial(self.evaluate, each) for each in (node.body, node.orelse))
                return self._choose(self.condition(node.test), *choices)
            case ast.Call():
                return self._call(node, to)
        raise unsupported(node)

    def condition(self, node: ast.expr) -> Scalar | bool:
        if isinstance(node, ast.BoolOp):  # only the truth of its operands matters here
            return functions.truth(self._and_or(node.op, node.values, self.condition))
        return functions.truth(self.evaluate(node))

    def in_order(self, nodes: Sequence[ast.expr | None]) -> list[Value]:
        """The C++ of a value runs where it is used. So what precedes a call is copied first."""
        evaluated = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                found = as_tuple(self.evaluate(node.value))
            else:
                found = (self.evaluate(node),)
            evaluated.append((found, self.code.gap(), self.scope.calls))
        values: list[Value] = []
        for found, gap, calls in evaluated:
            with self.code.into(gap):
                is_safe = calls == self.scope.calls
                values += found if is_safe else variables.own(self.code, "operand", found)
        return values

    def operate(self, function: Callable[..., Any], *operands: Value) -> Value:
        if not any(isinstance(each, List | tuple) for each in operands):
            return elementwise.apply(self.code, function, *operands)
        if function not in (operator.add, operator.mul):
            return function(*(constant("a list or tuple that is compared", it) for it in operands))
        plain = [
            as_tuple(it) if isinstance(it, List | tuple) else constant("a count", it)
            for it in operands
        ]
        items = function(*plain)
        is_list = any(isinstance(each, List) for each in operands)
        return functions.make_list(self.code, items) if is_list else items

    def _name(self, name: str) -> Value:
        frame = self.scope.frame
        if cell := frame.names.get(name):
            return cell.value
        if reason := frame.unusable.get(name):
            raise TypeError(f"{name} has no one type after the `if` that sets it: {reason}.")
        compiled = frame.definition.function.__code__
        if name in (*compiled.co_varnames, *compiled.co_cellvars):
            raise UnboundLocalError(
                f"{name} may have no value here: it is set later, or only inside a loop or a "
                "branch. Give it a first value before that."
            )
        return self.enclosing.variable(frame.definition.function, name)

    def _comprehension(self, node: ast.ListComp | ast.GeneratorExp, to: Destination) -> List:
        def items(generators: Sequence[ast.comprehension]) -> Iterator[Value]:
            if not generators:
                yield variables.own(
                    self.code, to.name, self.evaluate(node.elt, Destination(to.name))
                )
                return
            first, *rest = generators
            for item in as_tuple(self.evaluate(first.iter)):
                self.bind(first.target, item, is_new=True)
                if all(constant("this condition", self.condition(test)) for test in first.ifs):
                    yield from items(rest)

        frame = self.scope.frame
        outer = dict(frame.names)
        cells = [Cell(to.name, item, self.code.depth) for item in items(node.generators)]
        frame.names = outer
        return List(cells, self.code.depth)

    def _negation(self, condition: Scalar | bool) -> Scalar | bool:
        if isinstance(condition, Scalar):
            return arithmetic.compute("logical_not", [condition], bool)
        return not condition

    def _comparisons(
        self, left: Value, right: Value, signs: Sequence[ast.cmpop], rest: Sequence[ast.expr]
    ) -> Value:
        result = self._compare(signs[0], left, right)
        if not rest:
            return result
        return self._choose(
            functions.truth(result),
            lambda: self._comparisons(right, self.evaluate(rest[0]), signs[1:], rest[1:]),
            lambda: False,
        )

    def _compare(self, sign: ast.cmpop, left: Value, right: Value) -> Value:
        if isinstance(sign, ast.Is | ast.IsNot):
            if left is not None and right is not None and not is_constant((left, right)):
                raise TypeError("in a kernel, `is` can only compare with None. Use ==.")
            return (left is right) == isinstance(sign, ast.Is)
        if isinstance(sign, ast.In | ast.NotIn):
            is_inside = constant("the left of `in`", left) in constant("the right of `in`", right)
            return is_inside == isinstance(sign, ast.In)
        return self.operate(OPERATORS[type(sign)], left, right)

    def _and_or(
        self, sign: ast.boolop, nodes: Sequence[ast.expr], evaluate: Callable[[ast.expr], Value]
    ) -> Value:
        first = evaluate(nodes[0])
        if len(nodes) == 1:
            return first
        rest = partial(self._and_or, sign, nodes[1:], evaluate)
        if isinstance(sign, ast.And):
            return self._choose(functions.truth(first), rest, lambda: first)
        return self._choose(functions.truth(first), lambda: first, rest)

    def _choose(
        self, condition: Scalar | bool, if_true: Callable[[], Value], if_false: Callable[[], Value]
    ) -> Value:
        """Only the choice that is taken is evaluated."""
        if not isinstance(condition, Scalar):
            return if_true() if condition else if_false()

        def write() -> Value:
            paths = []
            for choice in (if_true, if_false):
                with self.scope.nested() as block:
                    paths.append((block, choice()))
            (true_block, true_value), (false_block, false_value) = paths
            like = variables.common(true_value, false_value)
            if isinstance(like, Scalar) and is_empty([true_block, false_block]):
                choices = (scalars.convert(each, like.number) for each in (true_value, false_value))
                return arithmetic.choose(condition, *choices)
            result = variables.merge(self.code, "choice", paths)
            self.code.braces(f"if ({condition.code})", true_block, false_block)
            return result

        try:
            return self.scope.carrying(write)
        except variables.Mismatch as mismatch:
            raise TypeError(f"this is {mismatch}. Convert one of the two.") from None

    def _call(self, node: ast.Call, to: Destination) -> Value:
        if any(keyword.arg is None for keyword in node.keywords):
            raise CompileError("a kernel cannot have `**` in a call. Write each keyword out.")
        function = self.evaluate(node.func)
        values = self.in_order([*node.args, *(keyword.value for keyword in node.keywords)])
        count = len(values) - len(node.keywords)
        args = values[:count]
        keywords = {
            str(each.arg): it for each, it in zip(node.keywords, values[count:], strict=True)
        }
        if isinstance(function, members.Method):
            return functions.invoke(function.name, function.function, args, keywords)
        if isinstance(function, Decorated):
            definition = definition_of(function)
            arguments = _arguments(definition.name, definition.signature, args, keywords)
            return self.inline(definition, arguments)
        if inspect.isfunction(function) and function in _TILE_CALLS:
            arguments = _arguments(function.__name__, inspect.signature(function), args, keywords)
            if arguments.pop("target") is not None:
                raise TypeError("a tile call in a kernel takes no target. Give it to the launch.")
            return _TILE_CALLS[function](self.code, to, **arguments)
        return functions.call(self.code, function, args, keywords)


def _arguments(
    name: str, signature: inspect.Signature, args: Sequence[Value], keywords: dict[str, Value]
) -> dict[str, Value]:
    try:
        bound = signature.bind(*args, **keywords)
    except TypeError as error:
        raise TypeError(f"{name}(): {error}.") from None
    bound.apply_defaults()
    return dict(bound.arguments)
