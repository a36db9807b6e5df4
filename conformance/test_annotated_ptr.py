"""The overloads that take an annotated_ptr: each one, with a tile of each use."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from .case import Case
from .harness.accesses import Access
from .sweeps.placements import variants
from .sweeps.sweep import Sweep


def cases(sweep: Sweep) -> Iterator[Case]:
    for family, direction, form in product(sweep.featured(), ("load", "store"), sweep.forms):
        if sweep.quick and (form != "offset" or family.use == "a"):
            continue
        access = Access(sweep, direction, family.tiles()[0], form, "annotated", sweep.default_size)
        cell = f"annotated_ptr: {family.label}", f"{direction} {form}"
        for variant in variants(access.tile, form, sweep.engine.has_block_io):
            yield access.case(replace(variant, rule="annotated-ptr"), cell, "annotated_ptr")
