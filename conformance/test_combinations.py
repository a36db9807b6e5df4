"""The table of types and shapes: as the device reports it, and as pyjm has it."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product

from pyjm._devices import discovery
from pyjm._devices.target import profile_of
from pyjm._hardware.profiles import Combination

from .case import Case, Context, Mismatch, Unsupported
from .harness.questions import ELEMENT_CODES, ask, judge
from .oracle.combinations import ENGINES, Engine
from .sweeps.sweep import Sweep, shape_label

# Each size in any table, and its neighbours where a range ends.
_SHAPES = list(
    product((0, 1, 2, 8, 9, 16, 17, 32), (1, 8, 16, 17, 32, 64), (8, 16, 32, 33, 64, 65))
)


def cases(sweep: Sweep) -> Iterator[Case]:
    for name, run, kernel in (
        ("device", _of_device, None),
        ("python", _of_python, None),
        ("header", _of_header, judge("mad", sweep.default_size)),
    ):
        cell = "combinations: table", name
        yield Case(f"combinations.{name}", "combinations", cell, partial(run, sweep.engine), kernel)


def _of_device(engine: Engine, context: Context) -> None:
    hardware = discovery.hardware_of(context.target.device)
    if hardware.profile is None or ENGINES.get(hardware.profile.name) != engine:
        raise Unsupported(f"the device is no {context.target.arch}, so it has no such table")
    _compare(engine, hardware.combinations)


def _of_python(engine: Engine, context: Context) -> None:
    _compare(engine, profile_of(context.target).combinations)


def _compare(engine: Engine, listed: Iterable[Combination]) -> None:
    actual = {
        f"{row.a} {row.b} {row.c} {row.d} {shape_label(row.m.sizes, row.n.sizes, row.k.sizes)}"
        for row in listed
    }
    expected, optional = (
        {
            " ".join([*(each.name for each in row.types), shape_label(row.m, row.n, row.k)])
            for row in rows
        }
        for rows in (engine.combinations, engine.optional)
    )
    actual -= optional
    if actual != expected:
        missing, extra = (
            ", ".join(sorted(each)) for each in (expected - actual, actual - expected)
        )
        raise Mismatch(
            f"{len(actual)} are listed, and {len(expected)} specified (A B C D M×N×K). "
            f"Missing: {missing or 'none'}. Not specified: {extra or 'none'}."
        )


def _of_header(engine: Engine, context: Context) -> None:
    known = (row.types for each in ENGINES.values() for row in each.combinations)
    asked = list(product(dict.fromkeys(known), _SHAPES))
    questions = [(*(ELEMENT_CODES[each.name] for each in types), *shape) for types, shape in asked]
    for (types, shape), answer in zip(asked, ask(context, questions), strict=True):
        if answer != any(row.admits(types, shape) for row in engine.combinations):
            names = " ".join(each.name for each in types)
            raise Mismatch(f"{names} {shape} is wrongly {'offered' if answer else 'refused'}")
