"""The verdicts on either side of each limit, from `pyjm.check` and from the header on the device.

No illegal access is run: what it would do is undefined. The load and store modules run the legal
side of each limit.
"""

from collections.abc import Callable, Iterator
from functools import partial

import pyjm

from .case import Case, Context, Mismatch
from .harness.questions import ELEMENT_CODES, LAYOUT_CODES, ask, judge
from .oracle.layouts import Placement, Tile
from .oracle.rules import MAX_STRIDE_BYTES, RULE_NAMES, broken_rules
from .sweeps.placements import roomy_stride
from .sweeps.sweep import Sweep, tile_id

Verdict = tuple[bool, set[str]]  # whether the access is legal, and the rules that it breaks
Judge = Callable[[Context, Tile, list[Placement]], list[Verdict]]

# The literal rule for row_index is reported, but is not held against an access.
_WARNINGS = {"row-alignment"}


def cases(sweep: Sweep) -> Iterator[Case]:
    kernel = judge("access", sweep.default_size)
    judges = ("python", _from_python, None), ("header", _from_header, kernel)
    for name, verdicts, needed in judges:
        for family in (family for family in sweep.families if family.is_base):
            for layout in family.layouts[: 1 if sweep.quick else None]:
                tile = family.tiles(layout)[0]
                for probe, rule, placements in _probes(tile, sweep.engine.has_block_io):
                    yield Case(
                        f"restrictions.{name}.{tile_id(tile)}.{probe}",
                        rule,
                        (f"restrictions: {family.label}", f"{name} {probe}"),
                        partial(_run, verdicts, tile, placements, sweep.engine.has_block_io),
                        needed,
                    )


def _probes(tile: Tile, has_block_io: bool) -> Iterator[tuple[str, str, list[Placement]]]:
    size, cols, roomy = tile.element.size, tile.stored_shape[1], roomy_stride(tile)
    longest = MAX_STRIDE_BYTES // size

    def cited(rule: str) -> str:
        return rule if has_block_io else "unrestricted"

    yield "residues", cited("stride-multiple"), [Placement(roomy + i) for i in range(17)]
    yield "around_max", cited("stride-max"), [Placement(longest + i) for i in range(-8, 9)]
    # In 32 or 64 bits, signed or not, these or their bytes would wrap to a legal stride.
    huge = [Placement(2**power + roomy) for power in (29, 30, 31, 32, 61, 62)]
    yield "overflow", cited("stride-max"), huge
    yield "around_min", "stride-min", [Placement(max(cols + i, 0)) for i in (-cols, -8, -1, 0, 8)]
    shifted = [Placement(roomy, misalignment=shift) for shift in range(17)]
    yield "addresses", cited("base-alignment"), shifted
    yield "rows", cited("row-index"), [Placement(roomy, row, 0) for row in range(9)]
    yield "columns", "column-index", [Placement(roomy, 0, col) for col in range(9)]
    if has_block_io:
        widths = (*range(cols, cols + 9), roomy, roomy + 4)
        yield "widths", "width-multiple", [Placement(roomy, extent=(9, each)) for each in widths]


def _from_python(context: Context, tile: Tile, placements: list[Placement]) -> list[Verdict]:
    def verdict_on(at: Placement) -> Verdict:
        height, width = at.extent or (None, None)
        verdict = pyjm.check(
            tile.element.name,
            at.stride,
            arch=context.target.arch,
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
        return verdict.ok, found.intersection(RULE_NAMES)

    return [verdict_on(at) for at in placements]


def _from_header(context: Context, tile: Tile, placements: list[Placement]) -> list[Verdict]:
    described = ELEMENT_CODES[tile.element.name], LAYOUT_CODES[tile.layout], *tile.shape
    questions = [
        (*described, at.stride, at.misalignment, at.row_index, at.col_index, *(at.extent or (0, 0)))
        for at in placements
    ]
    return [
        (
            bool(answer >> len(RULE_NAMES)),
            {rule for bit, rule in enumerate(RULE_NAMES) if answer >> bit & 1},
        )
        for answer in ask(context, questions)
    ]


def _run(
    verdicts: Judge, tile: Tile, placements: list[Placement], has_block_io: bool, context: Context
) -> None:
    for at, actual in zip(placements, verdicts(context, tile, placements), strict=True):
        broken = broken_rules(tile, at, has_block_io)
        if actual != (expected := (broken <= _WARNINGS, broken)):
            raise Mismatch(f"{at} is judged {_worded(actual)}; it is {_worded(expected)}")


def _worded(verdict: Verdict) -> str:
    is_legal, broken = verdict
    return (
        f"{'legal' if is_legal else 'illegal'}, breaking {', '.join(sorted(broken)) or 'nothing'}"
    )
