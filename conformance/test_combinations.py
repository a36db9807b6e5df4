"""The table of types and shapes: as the device reports it, and as pyjm has it."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product

from pyjm.testing import Case, Device, Mismatch, Unsupported, for_each, rule

from .harness.questions import MAD_SIZES, header_offers, judging_kernel, types_of_any_engine
from .oracle.combinations import ENGINES, Combination, Engine
from .reproducers.marks import reproduced_by
from .reproducers.tables import combinations
from .specifications import ONEAPI
from .sweeps.sweep import Entries, Sweep, over_sweep, shape_label

Row = tuple[Sequence[str], range, range, range]  # the names of A, B, C and D; M, N and K


@over_sweep
def tables(sweep: Sweep) -> Entries:
    for name, assert_agrees, kernel in (
        ("device", _assert_device_agrees, None),
        ("python", _assert_python_agrees, None),
        ("header", _assert_header_agrees, judging_kernel("mad", sweep.default_sub_group_size)),
    ):
        arguments = {"assert_agrees": assert_agrees}
        cell = "combinations: table", name
        yield Case(f"combinations.{name}", arguments, kernel=kernel, cell=cell)


@rule("combinations", f"{ONEAPI}, matrix_combinations and the tables per architecture")
@for_each(tables)
@reproduced_by(combinations)
def test_the_table_is_the_specified_one(
    device: Device, assert_agrees: Callable[[Device, Engine], None]
) -> None:
    """A device offers the types and shapes that the table lists for its architecture."""
    assert_agrees(device, ENGINES[device.target.arch])


def _assert_device_agrees(device: Device, engine: Engine) -> None:
    if device.own_arch is None or ENGINES.get(device.own_arch) != engine:
        raise Unsupported(f"the device is no {device.target.arch}, so it has no such table")
    _assert_same_rows(device.reported_combinations, engine)


def _assert_python_agrees(device: Device, engine: Engine) -> None:
    _assert_same_rows(device.profile_combinations, engine)


def _assert_header_agrees(device: Device, engine: Engine) -> None:
    mads = list(product(types_of_any_engine(), product(*MAD_SIZES)))
    for (types, shape), is_offered in zip(mads, header_offers(device, mads), strict=True):
        if is_offered != any(row.admits(types, shape) for row in engine.combinations):
            names = " ".join(element.name for element in types)
            raise Mismatch(f"{names} {shape} is wrongly {'offered' if is_offered else 'refused'}")


def _assert_same_rows(rows: Iterable[Row], engine: Engine) -> None:
    listed = set(map(_label, rows)) - _labels_of(engine.optional)
    specified = _labels_of(engine.combinations)
    if listed != specified:
        missing, extra = (
            ", ".join(sorted(specified - listed)),
            ", ".join(sorted(listed - specified)),
        )
        raise Mismatch(
            f"{len(listed)} are listed, and {len(specified)} specified (A B C D M×N×K). "
            f"Missing: {missing or 'none'}. Not specified: {extra or 'none'}."
        )


def _label(row: Row) -> str:
    types, *shape = row
    return " ".join([*types, shape_label(*shape)])


def _labels_of(rows: Iterable[Combination]) -> set[str]:
    return {_label(([each.name for each in row.types], row.m, row.n, row.k)) for row in rows}
