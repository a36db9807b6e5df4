"""The generated programs: a fixed few for each level, and any other by its ID."""

from pyjm.testing import Case

from ..generator.variants import Variant, variant_named
from ..harness.programs import kernel_of
from ..oracle.combinations import ENGINES
from .sweep import Entries, Sweep, over_sweep

QUICK_NUMBERS = (1, 7, 25)  # they are short, and on PVC have every kind of statement between them
FULL_NUMBERS = range(48)


def case_of(variant: Variant) -> Case:
    program = variant.program
    return Case(
        variant.id,
        {"program": program},
        kernel=kernel_of(variant.id, program),
        cell=("generated: programs", f"sg{program.sub_group_size}"),
    )


@over_sweep
def _fixed_programs(sweep: Sweep) -> Entries:
    numbers = QUICK_NUMBERS if sweep.quick else FULL_NUMBERS
    return [case_of(Variant(sweep.engine, number)) for number in numbers]


class _Programs:
    """A source of cases that also has `case_named`, for the IDs that no level lists."""

    def __call__(self, arch: str, level: str) -> Entries:
        return _fixed_programs(arch, level)

    def case_named(self, arch: str, case_id: str) -> Case | None:
        variant = variant_named(ENGINES[arch], case_id)
        return case_of(variant) if variant else None


programs = _Programs()
