"""The C++ of each kind of Python statement."""

import ast
import enum
from collections.abc import Sequence

from pyjm._errors import CompileError
from pyjm._jit.compiler import arrays, liveness, members, scalars, variables
from pyjm._jit.compiler.definition import Definition
from pyjm._jit.compiler.expressions import OPERATORS, Expressions, unsupported
from pyjm._jit.compiler.scope import Frame
from pyjm._jit.compiler.tile_calls import Destination
from pyjm._jit.compiler.values import (
    Array,
    Cell,
    Held,
    List,
    NeedsConstant,
    Range,
    Scalar,
    Tile,
    Value,
    as_tuple,
)
from pyjm._jit.compiler.writer import Block, is_empty
from pyjm._wording import shown


class Flow(enum.Enum):
    """How a statement ends."""

    GOES_ON = enum.auto()
    LEFT = enum.auto()  # the C++ has jumped elsewhere
    BREAKS = enum.auto()  # out of a loop that is being written out
    CONTINUES = enum.auto()  # likewise


class Statements(Expressions):
    def run(self, body: Sequence[ast.stmt]) -> Flow:
        for node in body:
            with self.at(node):
                flow = self._statement(node)
            if flow != Flow.GOES_ON:
                return flow
        return Flow.GOES_ON

    def _statement(self, node: ast.stmt) -> Flow:
        match node:
            case ast.If():
                return self._if(node)
            case ast.For() | ast.While() if node.orelse:
                raise CompileError("a kernel cannot have `else` after a loop. Set a flag instead.")
            case ast.For():
                return self._for(node)
            case ast.While():
                return self._while(node)
            case ast.Break() | ast.Continue():
                return self._leave_loop(node)
            case ast.Return():
                return self._return(self.evaluate(node.value))
            case ast.Pass() | ast.Expr(value=ast.Constant()) | ast.AnnAssign(value=None):
                return Flow.GOES_ON
        comment = self.code.gap()
        with self.code.into(self.code.gap()) as block:
            self._simple_statement(node)
        if not is_empty(block):
            with self.code.into(comment):
                self.code.comment(ast.unparse(node))
        return Flow.GOES_ON

    def _simple_statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Expr():
                self.evaluate(node.value)
            case ast.Assign(targets=[target]) | ast.AnnAssign(target=target):
                self.bind(target, self.evaluate(node.value, self._destination(target)))
            case ast.Assign():
                value = variables.own(self.code, "value", self.evaluate(node.value))
                for target in node.targets:
                    self.bind(target, value)
            case ast.AugAssign():
                self._update(node)
            case ast.Assert():
                condition = self.condition(node.test)
                if isinstance(condition, Scalar):
                    self.code.line(f"assert_that({condition.code});")
                elif not condition and self.code.depth:  # the device may never get here
                    self.code.line("assert_that(false);")
                elif not condition:
                    raise AssertionError("this assertion does not hold.")
            case _:
                raise unsupported(node)

    def bind(self, target: ast.expr, value: Value, *, is_new: bool = False) -> None:
        match target:
            case ast.Name():
                (self.scope.define if is_new else self.scope.assign)(target.id, value)
            case ast.Tuple() | ast.List():
                items = as_tuple(value)
                if len(items) != len(target.elts):
                    raise ValueError(f"{len(items)} values cannot go to {len(target.elts)} names.")
                if self._would_change_a_variable(target):  # as in `a, b = b, a`
                    items = variables.own(self.code, "value", items)
                for each, item in zip(target.elts, items, strict=True):
                    self.bind(each, item, is_new=is_new)
            case ast.Subscript():
                owner, key = self.in_order([target.value, target.slice])
                self._set_item(owner, key, value)
            case _:
                raise CompileError(
                    f"a kernel cannot assign to `{ast.unparse(target)}`. It assigns to names, to "
                    "the items of lists, and to the elements of arrays."
                )

    def _would_change_a_variable(self, target: ast.expr) -> bool:
        has_items = any(isinstance(node, ast.Subscript) for node in ast.walk(target))
        return has_items or not liveness.assigned_names(target).isdisjoint(self.scope.frame.names)

    def _set_item(self, owner: Value, key: Value, value: Value) -> None:
        if isinstance(owner, Array):
            arrays.assign(self.code, owner, key, value)
        elif isinstance(owner, List):
            self.scope.set(members.cell_at(owner, key), value)
        else:
            raise TypeError(
                f"the items of {shown(owner)} cannot be changed. Only an array argument's can, and "
                "those of a list that the kernel has made. For a tile, use np.where."
            )

    def _update(self, node: ast.AugAssign) -> None:
        function, target = OPERATORS[type(node.op)], node.target
        if isinstance(target, ast.Subscript):
            owner, key = self.in_order([target.value, target.slice])
            old = members.subscript(self.code, owner, key)
            if any(isinstance(each, ast.Call) for each in ast.walk(node.value)):
                old, key = variables.own(self.code, "old", (old, key))
            new = self.evaluate(node.value)
        else:
            old, new = self.in_order([target, node.value])
        if isinstance(old, List):
            raise TypeError("a kernel cannot change a list with an operator. Use .append.")
        if isinstance(target, ast.Subscript):
            self._set_item(owner, key, self.operate(function, old, new))
        else:
            self.bind(target, self.operate(function, old, new))

    def _destination(self, target: ast.expr) -> Destination:
        cell = self._existing_cell(target)
        if cell is not None:
            return Destination(cell.name, cell.value)
        return Destination(target.id) if isinstance(target, ast.Name) else Destination()

    def _existing_cell(self, target: ast.expr) -> Cell | None:
        if isinstance(target, ast.Name):
            return self.scope.frame.names.get(target.id)
        if not isinstance(target, ast.Subscript):
            return None
        owner = self._existing_cell(target.value)
        has_calls = any(isinstance(each, ast.Call) for each in ast.walk(target.slice))
        if owner is None or not isinstance(owner.value, List) or has_calls:
            return None
        return members.cell_at(owner.value, self.evaluate(target.slice))

    def _forget_dead_names(self, node: ast.stmt) -> None:
        frame = self.scope.frame
        for name in liveness.assigned_names(node) - frame.definition.live_names[node]:
            if name in frame.names and frame.names[name].depth == self.code.depth:
                del frame.names[name]

    def _if(self, node: ast.If) -> Flow:
        condition = self.condition(node.test)
        if not isinstance(condition, Scalar):
            return self.run(node.body if condition else node.orelse)
        self._forget_dead_names(node)

        def write() -> list[dict[str, Value]]:
            blocks, ends = [], []  # and each path that goes on, with the names that it has defined
            for body in (node.body, node.orelse):
                with self.scope.nested() as block:
                    blocks.append(block)
                    if self.run(body) == Flow.GOES_ON:
                        ends.append((block, self.scope.innermost_names()))
            merged = self._merge(ends)
            self.code.braces(f"if ({condition.code})", *blocks)
            return [merged] if ends else []

        for merged in self.scope.carrying(write):
            for name, value in merged.items():
                self.scope.frame.names[name] = Cell(name, value, self.code.depth)
            return Flow.GOES_ON
        return Flow.LEFT

    def _merge(self, ends: Sequence[tuple[Block, dict[str, Value]]]) -> dict[str, Value]:
        """The names that all paths define. The others have no value afterwards."""
        merged = {}
        for name in ends[0][1] if ends else ():
            if all(name in names for _, names in ends):
                try:
                    paths = [(block, names[name]) for block, names in ends]
                    merged[name] = variables.merge(self.code, name, paths)
                except TypeError as reason:
                    self.scope.frame.unusable[name] = str(reason)
        return merged

    def _for(self, node: ast.For) -> Flow:
        items = self.evaluate(node.iter)
        self._forget_dead_names(node)
        if isinstance(items, Range):
            return self._loop_on_device(node, items.code)
        if isinstance(items, range) and items[1:]:
            ends = (scalars.index("an end", each) for each in (items.start, items.stop, items.step))
            place = self.code.place
            try:
                return self._loop_on_device(node, f"range({', '.join(ends)})")
            except NeedsConstant:
                if items[1024:]:
                    raise
                self.code.place = place
        return self._write_out(node, items)

    def _loop_on_device(self, node: ast.For, trips: str) -> Flow:
        def write() -> None:
            outer_names = set(self.code.names)
            is_fresh = isinstance(node.target, ast.Name) and not self._existing_cell(node.target)
            counter = Scalar(int, self.code.name(ast.unparse(node.target) if is_fresh else "trip"))
            with self.scope.nested() as body, self.scope.loop(is_unrolled=False):
                if isinstance(node.target, ast.Name) and is_fresh:
                    name = node.target.id
                    self.scope.frame.names[name] = Cell(name, counter, self.code.depth)
                else:
                    self.bind(node.target, counter)
                self.run(node.body)
            self.code.loop(f"for (integer {counter.code} : {trips})", body, outer_names)

        self.scope.carrying(write)
        return Flow.GOES_ON

    def _write_out(self, node: ast.For, items: Value) -> Flow:
        """The body once for each item, which is then a constant or a variable of its own."""
        if not isinstance(items, List):
            items = variables.own(self.code, "item", as_tuple(items))
        cells = [self.scope.frame.names.get(name) for name in liveness.assigned_names(node.target)]
        is_new = all(cell is None or cell.depth == self.code.depth for cell in cells)
        with self.scope.loop(is_unrolled=True):
            # A list's items are read one by one, since the body may change the later ones.
            for item in items.cells if isinstance(items, List) else items:
                self.bind(
                    node.target, item.value if isinstance(item, Cell) else item, is_new=is_new
                )
                flow = self.run(node.body)
                if flow in (Flow.BREAKS, Flow.LEFT):
                    return Flow.GOES_ON if flow == Flow.BREAKS else flow
        return Flow.GOES_ON

    def _while(self, node: ast.While) -> Flow:
        self._forget_dead_names(node)

        def write() -> None:
            outer_names = set(self.code.names)
            with self.scope.nested() as body, self.scope.loop(is_unrolled=False):
                condition, head = self.condition(node.test), "running()"
                if condition is False:
                    return
                if isinstance(condition, Scalar) and is_empty(body):
                    head += f" && {condition.operand}"
                elif isinstance(condition, Scalar):
                    self.code.line(f"if (!{condition.operand}) break;")
                self.run(node.body)
            self.code.loop(f"while ({head})", body, outer_names)

        self.scope.carrying(write)
        return Flow.GOES_ON

    def _leave_loop(self, node: ast.Break | ast.Continue) -> Flow:
        loop, word = self.scope.frame.loops[-1], type(node).__name__.lower()
        if not loop.is_unrolled:
            self.code.line(f"{word};")
            return Flow.LEFT
        if loop.depth != self.code.depth:
            raise CompileError(
                f"this loop goes through a list, so it is written out once for each trip, and its "
                f"`{word}` cannot depend on run-time values. Put the rest of its body in an `if`."
            )
        return Flow.BREAKS if isinstance(node, ast.Break) else Flow.CONTINUES

    def _return(self, value: Value) -> Flow:
        frame = self.scope.frame
        if frame.caller is None and value is not None:
            raise TypeError("a kernel cannot return a value. Store it in an array.")
        if not isinstance(value, Tile) or value.held == Held.NOWHERE:
            # It is computed here, so that a fault in it names this line and not the caller's.
            value = variables.own(self.code, "result", value)
        frame.returns.append((self.code.gap(), value))
        if frame.caller is None or frame.definition.returns_early:
            self.code.line("return;")
        return Flow.LEFT

    def inline(self, definition: Definition, arguments: dict[str, Value]) -> Value:
        if any(frame.definition is definition for frame in self.scope.frames):
            raise CompileError(
                f"{definition.name} calls itself, which a kernel cannot. Use a loop."
            )
        with self.scope.call(Frame(definition, self.code.place)) as frame:
            for name, value in arguments.items():
                self.scope.define(name, value)
            if not definition.returns_early:
                self.run(definition.tree.body)
                return frame.returns[0][1] if frame.returns else None
            return self.scope.carrying(lambda: self._function_with_early_returns(frame))

    def _function_with_early_returns(self, frame: Frame) -> Value:
        """It becomes a lambda that is called at once, and leaves its result in variables."""
        with self.scope.nested() as body:
            if self.run(frame.definition.tree.body) == Flow.GOES_ON:
                self._return(None)
        try:
            result = variables.merge(self.code, frame.definition.name, frame.returns)
        except variables.Mismatch as mismatch:
            raise TypeError(
                f"{frame.definition.name} returns {mismatch}. Give its results one type."
            ) from None
        self.code.line("[&]() PYJM_INLINE_LAMBDA {")
        self.code.block.append(body)
        self.code.line("}();")
        return result
