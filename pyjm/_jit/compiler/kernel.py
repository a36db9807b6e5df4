"""The compiler's door: a whole kernel, for the types of one launch's arguments."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pyjm._devices.backends import Backend
from pyjm._errors import CompileError, DeviceError
from pyjm._hardware.profiles import Profile
from pyjm._jit.compiler import scalars, variables
from pyjm._jit.compiler.copies import without_needless_copies
from pyjm._jit.compiler.definition import Definition
from pyjm._jit.compiler.enclosing import Enclosing
from pyjm._jit.compiler.scope import Frame
from pyjm._jit.compiler.statements import Statements
from pyjm._jit.compiler.values import Array, ArrayType, Cell, Scalar, Value
from pyjm._jit.compiler.writer import Line, Place, Writer, depths_of, lines_of
from pyjm._jit.tile_kind import Number
from pyjm._rules.verdict import Finding, RestrictionError

_PREAMBLE = (
    "#include <pyjm/matrix.hpp>",
    "#include <jit/jit.hpp>",
    "",
    "using namespace pyjm;",
    "using namespace pyjm::jit;",
    "",
)
# What Python raises for a mistake in a program. The most specific comes first.
_MISTAKES = (
    *(CompileError, DeviceError, UnboundLocalError, NameError, AttributeError, AssertionError),
    *(IndexError, OverflowError, ZeroDivisionError, TypeError, LookupError, ValueError),
)


@dataclass(frozen=True)
class ScalarType:
    number: Number


@dataclass(frozen=True)
class Constant:
    """An argument, such as None, that is compiled in."""

    value: object


ArgumentType = ArrayType | ScalarType | Constant


@dataclass(frozen=True)
class Translation:
    name: str  # of the kernel in `source`
    source: str
    lines: tuple[Line, ...]  # those of `source`
    written: frozenset[str]  # the arguments that it stores to
    warnings: tuple[Finding, ...]  # that are known before any launch
    largest_tile: int  # elements
    enclosing: Enclosing


def translate(
    definition: Definition, types: Mapping[str, ArgumentType], profile: Profile, backend: Backend
) -> Translation:
    heading = definition.place(definition.tree.lineno)
    code = Writer(profile, backend, heading)
    name = code.name(definition.name)
    compiler = Statements(code)
    try:
        with code.into([]) as body, compiler.scope.call(Frame(definition, None)) as frame:
            code.line("if (!is_one_sub_group()) return;")
            parameters = {each: _parameter(code, frame, each, kind) for each, kind in types.items()}
            compiler.run(definition.tree.body)
    except _MISTAKES as error:
        raise _at(code.place, error) from None

    for line in _PREAMBLE:
        code.line(line)
    declared = [
        text if each in code.written or "*" not in text else f"const {text}"
        for each, text in parameters.items()
        if text
    ]
    code.braces(f"PYJM_KERNEL(3) {name}({', '.join(declared)})", body)
    lines = tuple(without_needless_copies(list(lines_of(code.block))))
    return Translation(
        name,
        _text(lines),
        lines,
        frozenset(code.written),
        tuple(code.warnings),
        code.largest_tile,
        compiler.enclosing,
    )


def _parameter(code: Writer, frame: Frame, name: str, kind: ArgumentType) -> str:
    """Gives the name its value, and returns the C++ parameters that the value comes from."""
    value: Value
    match kind:
        case ArrayType():
            pointer, axes = code.name(f"{name} data"), code.name(f"{name} axes")
            declared = f"{scalars.STORAGE[kind.number]} *{pointer}, axes<{kind.ndim}> {axes}"
            value = Array(kind, f"{{{pointer}, {axes}}}", frozenset([name]))
        case ScalarType():
            given = code.name(f"{name} given")
            declared = f"{scalars.passed_as(kind.number)} {given}"
            value = Scalar(kind.number, given)
        case Constant():
            declared, value = "", kind.value
    frame.names[name] = Cell(name, variables.own(code, name, value), code.depth)
    return declared


def _at(place: Place, error: Exception) -> Exception:
    if isinstance(error, RestrictionError):
        return RestrictionError(map(place.locate, error.findings))
    kind = next(each for each in _MISTAKES if isinstance(error, each))
    return kind(place.explain(str(error)))


def _text(lines: Sequence[Line]) -> str:
    indented = zip(depths_of(lines), lines, strict=True)
    return "".join(f"{'  ' * depth}{line.text}\n" for depth, line in indented)
