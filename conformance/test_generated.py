"""Random programs, in which the calls meet each other, control flow and register pressure."""

from pyjm.testing import Device, KernelSource, for_each, rule

from .harness.programs import check_program
from .oracle.programs import Program
from .reproducers.generated import generated_program
from .reproducers.marks import reproduced_by
from .specifications import ONEAPI
from .sweeps.programs import programs


@rule("composition", f"{ONEAPI}, matrix operations")
@for_each(programs)
@reproduced_by(generated_program)
def test_a_program_gives_what_its_calls_give_in_turn(
    device: Device, kernel: KernelSource, program: Program
) -> None:
    """A call means the same among other calls, in a loop or a branch, and when tiles spill."""
    check_program(device, kernel, program)
