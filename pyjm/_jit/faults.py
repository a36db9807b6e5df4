"""The exception for each fault that a kernel can record. <jit/faults.hpp> records them."""

import enum
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pyjm import _cxx_rules
from pyjm._jit.compiler.writer import Line
from pyjm._rules import wording
from pyjm._rules.access import Access
from pyjm._rules.verdict import Finding, RestrictionError, verdict_of
from pyjm._rules.wording import Rule


class Fault(enum.IntEnum):
    ASSERTION = 1
    INDEX = enum.auto()
    ZERO_DIVISION = enum.auto()
    OVERFLOW = enum.auto()
    DOES_NOT_FIT = enum.auto()
    NEGATIVE_COUNT = enum.auto()
    ZERO_STEP = enum.auto()
    NOT_AN_INTEGER = enum.auto()
    MATH_DOMAIN = enum.auto()
    WINDOW_BEYOND_MATRIX = enum.auto()
    INSIDE_PACKED_WORD = enum.auto()
    BROKEN_RULES = enum.auto()  # its values are the rules' bits, and the arguments of the access
    WARNING = enum.auto()  # likewise


# The braces take the fault's values, in order.
_PYTHON_ERRORS: dict[Fault, tuple[type[Exception], str]] = {
    Fault.ASSERTION: (AssertionError, "this assertion does not hold."),
    Fault.INDEX: (IndexError, "index {} is outside an axis of length {}. Test it first."),
    Fault.ZERO_DIVISION: (ZeroDivisionError, "division by zero. Test the divisor first."),
    Fault.OVERFLOW: (OverflowError, "a result needs more than the 64 bits of a kernel's integers."),
    Fault.DOES_NOT_FIT: (OverflowError, "{} does not fit in a type that holds {} to {}."),
    Fault.NEGATIVE_COUNT: (ValueError, "a shift or an integer's power of {} is negative."),
    Fault.ZERO_STEP: (ValueError, "the step of a range must not be zero."),
    Fault.NOT_AN_INTEGER: (ValueError, "a NaN, or a real beyond 2^63, cannot become an integer."),
    Fault.MATH_DOMAIN: (ValueError, "the result is no finite real. Test the operands first."),
    Fault.INSIDE_PACKED_WORD: (
        ValueError,
        "height {} ends inside a packed word. Use a multiple of {}.",
    ),
}
_UNKNOWN = -1  # the length of what is no buffer


def exception_for(record: Any, lines: Sequence[Line]) -> Exception:
    """`record` is a `python_fault` of <pyjm/checks/log.hpp>."""
    fault, values = Fault(int(record["kind"])), record["values"].tolist()
    place = lines[record["line"] - 1].place
    if fault in _PYTHON_ERRORS:
        kind, message = _PYTHON_ERRORS[fault]
        return kind(place.explain(message.format(*values)))
    if fault == Fault.WINDOW_BEYOND_MATRIX:
        height, width, rows, cols, *_ = values
        beyond = ("height", height, rows) if height > rows else ("width", width, cols)
        return RestrictionError([place.locate(wording.extent_beyond_array("the matrix", *beyond))])
    return RestrictionError(verdict_of(findings_of(record, lines)).errors)


def findings_of(record: Any, lines: Sequence[Line]) -> list[Finding]:
    """Those of an access that broke rules, in the words that the tile calls would use."""
    line = lines[record["line"] - 1]
    bits, address, stride, row, col, height, width, length = record["values"].tolist()
    assert line.access is not None
    access = replace(line.access, address=address % 2**64, stride=stride)
    access = replace(access, row_index=row, col_index=col)
    if length != _UNKNOWN:
        access = replace(access, capacity=length)
    if length == _UNKNOWN or access.checked:
        access = replace(access, height=height, width=width)
    broken = (Rule(name) for bit, name in _cxx_rules.RULE_BY_CODE.items() if bits >> bit & 1)
    return [line.place.locate(_explain(rule, access)) for rule in broken]


def _explain(rule: Rule, access: Access) -> Finding:
    if rule != Rule.UNIT_STRIDE:
        return wording.explain(rule, access)
    message = "the elements of the array's rows are not next to each other in memory."
    return Finding(str(rule), message, "Pass a matrix with fallback=True, or a contiguous copy.")
