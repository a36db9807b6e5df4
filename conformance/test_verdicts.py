"""pyjm's verdicts on both sides of each limit, from `pyjm.check` and from the header on a device.

No access is run here. test_restrictions.py runs those on the legal side.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import product

import pyjm
from pyjm.testing import Case, Device, Mismatch, for_each, rule

from .harness.questions import header_verdicts, judging_kernel
from .oracle.combinations import ENGINES
from .oracle.layouts import Placement, Tile
from .oracle.rules import MAX_STRIDE_BYTES, RULE_NAMES, Verdict, verdict_on
from .reproducers.marks import reproduced_by
from .reproducers.tables import verdicts
from .sweeps.placements import padded_stride
from .sweeps.sweep import Entries, Sweep, over_sweep, tile_id

Judge = Callable[[Device, Tile, Sequence[Placement]], list[Verdict]]


def _probes(tile: Tile, has_block_io: bool) -> Iterator[tuple[str, str, list[Placement]]]:
    """The name, the rule and the placements of each probe of a limit."""
    size, cols, padded = tile.element.size, tile.stored_shape[1], padded_stride(tile)
    longest = MAX_STRIDE_BYTES // size

    def cited(rule: str) -> str:
        return rule if has_block_io else "unrestricted"

    yield "residues", cited("stride-multiple"), [Placement(padded + i) for i in range(17)]
    yield "around_max", cited("stride-max"), [Placement(longest + i) for i in range(-8, 9)]
    # In 32 or 64 bits, signed or not, these or their bytes would wrap to a legal stride.
    huge = [Placement(2**power + padded) for power in (29, 30, 31, 32, 61, 62)]
    yield "overflow", cited("stride-max"), huge
    yield "around_min", "stride-min", [Placement(max(cols + i, 0)) for i in (-cols, -8, -1, 0, 8)]
    shifted = [Placement(padded, misalignment=shift) for shift in range(17)]
    yield "addresses", cited("base-alignment"), shifted
    yield "rows", cited("row-index"), [Placement(padded, row, 0) for row in range(9)]
    yield "columns", "column-index", [Placement(padded, 0, col) for col in range(9)]
    if has_block_io:
        widths = (*range(cols, cols + 9), padded, padded + 4)
        yield "widths", "width-multiple", [Placement(padded, extent=(9, each)) for each in widths]


@over_sweep
def probes(sweep: Sweep) -> Entries:
    judges = [
        ("python", _python_verdicts, None),
        ("header", header_verdicts, judging_kernel("access", sweep.default_sub_group_size)),
    ]
    base_families = [family for family in sweep.families if family.is_base]
    for (judge_name, judge, kernel), family in product(judges, base_families):
        for layout in family.layouts[:1] if sweep.quick else family.layouts:
            tile = family.tiles(layout)[0]
            for probe, cited_rule, placements in _probes(tile, sweep.engine.has_block_io):
                yield Case(
                    f"restrictions.{judge_name}.{tile_id(tile)}.{probe}",
                    {"judge": judge, "tile": tile, "placements": placements},
                    kernel=kernel,
                    rule=cited_rule,
                    cell=(f"restrictions: {family.label}", f"{judge_name} {probe}"),
                )


@for_each(probes)
@reproduced_by(verdicts)
def test_verdicts_on_the_limits_of_the_specification(
    device: Device, judge: Judge, tile: Tile, placements: list[Placement]
) -> None:
    """Each of these probes cites a rule of test_restrictions.py."""
    _assert_right_verdicts(device, judge, tile, placements)


@rule("stride-min", "pyjm, <pyjm/restrictions.hpp>")
@for_each(probes)
@reproduced_by(verdicts)
def test_verdicts_on_overlapping_rows(
    device: Device, judge: Judge, tile: Tile, placements: list[Placement]
) -> None:
    """A stride is at least as long as a row, or rows overlap."""
    _assert_right_verdicts(device, judge, tile, placements)


def _assert_right_verdicts(
    device: Device, judge: Judge, tile: Tile, placements: list[Placement]
) -> None:
    has_block_io = ENGINES[device.target.arch].has_block_io
    for at, verdict in zip(placements, judge(device, tile, placements), strict=True):
        if verdict != (expected := verdict_on(tile, at, has_block_io)):
            raise Mismatch(f"{at} is judged {verdict}; it is {expected}")


def _python_verdicts(device: Device, tile: Tile, placements: Sequence[Placement]) -> list[Verdict]:
    verdicts = []
    for at in placements:
        height, width = at.extent or (None, None)
        verdict = pyjm.check(
            tile.element.name,
            at.stride,
            arch=device.target.arch,
            address=at.misalignment,
            row_index=at.row_index,
            col_index=at.col_index,
            layout=tile.layout,
            use=tile.use,
            shape=tile.shape,
            height=height,
            width=width,
            checked=at.extent is not None,
        )
        found = {finding.rule for finding in (*verdict.errors, *verdict.warnings)}
        verdicts.append(Verdict(verdict.ok, found.intersection(RULE_NAMES)))
    return verdicts
