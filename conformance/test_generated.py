"""Random programs, in which the calls meet each other, control flow and register pressure."""

from functools import partial

from pyjm.testing import Device, KernelSource, assert_tile_equal, for_each, rule

from .harness.compare import naming_known_faults
from .harness.programs import random_inputs, run_program
from .oracle.evaluation import evaluate
from .oracle.program_faults import faults_of_program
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
    inputs = random_inputs(device.rng, program)
    results = run_program(device, kernel, program, inputs)
    expected = evaluate(program, inputs)
    with naming_known_faults(partial(faults_of_program, program, results, expected)):
        for matrix, values in expected.items():
            assert_tile_equal(results[matrix], values, note=f"This is the matrix {matrix.name}.")
