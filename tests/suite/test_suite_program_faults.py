"""Which wrong results of a program are put down to a compiler fault, and which are not."""

import numpy as np
import pytest

from pyjm.conformance.generator.variants import variant_named
from pyjm.conformance.harness.programs import random_inputs
from pyjm.conformance.oracle.combinations import ENGINES
from pyjm.conformance.oracle.evaluation import evaluate
from pyjm.conformance.oracle.exactness import first_inexact
from pyjm.conformance.oracle.program_faults import Diagnosis
from pyjm.conformance.sweeps.sequences import sequences

SEQUENCES = {case.id: case.arguments["program"] for case in sequences("pvc", "full")}


def right_run(program):
    """Its results may be changed, in the dictionary that has them by name."""
    inputs = random_inputs(np.random.default_rng(0), program)
    results = evaluate(program, inputs, np.float64)
    by_name = {matrix.name: values for matrix, values in results.items()}
    return Diagnosis(program, inputs, results), by_name


def take_for_integers(matrices):
    matrices["c_out"][...] = -16384


def skip_the_branch(matrices):
    matrices["c_out"][...] = 2


def copy_between_trips(matrices):
    matrices["c_out"][...] = matrices["d_out"] - 16  # all of d's mads but the last trip's, and one


def lose_the_last_element(matrices):
    matrices["d_out"][-1, -1] = 1e30


def copy_and_lose(matrices):
    copy_between_trips(matrices)
    lose_the_last_element(matrices)


@pytest.mark.parametrize(
    ("case", "spoil", "names"),
    [
        ("fp16.1x64.sg16.apply_after_fill", take_for_integers, ["fill-half-as-integers"]),
        ("bf16.1x64.sg16.apply_after_fill", take_for_integers, []),
        ("fp32.32x64.sg16.fill_in_branch", skip_the_branch, ["large-accumulator-merge"]),
        ("fp32.16x16.sg16.fill_in_branch", skip_the_branch, []),
        ("fp32.8x16.sg16.mads_on_copy_then_source", copy_between_trips, ["loop-exit-copy"]),
        ("fp32.3x16.sg32.copy_in_loop", lose_the_last_element, ["odd-rows-last-element"]),
        ("fp32.3x16.sg16.copy_in_loop", lose_the_last_element, []),
        ("fp32.4x16.sg32.copy_in_loop", lose_the_last_element, []),
        (
            "fp32.7x16.sg32.mads_on_copy_then_source",
            copy_and_lose,
            ["odd-rows-last-element", "loop-exit-copy"],
        ),
    ],
)
def test_a_fault_is_known_by_its_tile_and_its_very_result(case, spoil, names):
    diagnosis, matrices = right_run(SEQUENCES[f"sequences.{case}"])
    spoil(matrices)
    assert diagnosis.known_faults() == names
    matrices["c_out"][0, 1] += 1000
    assert diagnosis.known_faults() == []


@pytest.mark.parametrize(
    ("case", "names"),
    [
        ("fp32.32x64.sg16.mad_in_loop", ["large-accumulator-merge"]),
        ("fp16.8x16.sg16.fill_in_skipped_branch", ["fill-half-as-integers"]),
        ("int32.1x16.sg32.mad_in_loop", ["single-row-wide-move"]),
        ("fp32.32x64.sg16.apply_after_fill", []),
        ("int32.1x16.sg16.mad_in_loop", []),
        ("fp32.8x16.sg16.mads_on_copy_then_source", []),
    ],
)
def test_a_fault_that_loses_a_tile_is_possible_only_where_that_tile_goes(case, names):
    diagnosis, matrices = right_run(SEQUENCES[f"sequences.{case}"])
    matrices["c_out"][0, :16] = 999
    assert (diagnosis.known_faults(), diagnosis.possible_faults()) == ([], names)
    if "c_in" in matrices:  # which no store writes
        matrices["c_in"][0, 0] = 999
        assert diagnosis.possible_faults() == []


def test_only_the_row_after_a_single_row_store_is_put_down_to_its_overrun():
    program = variant_named(ENGINES["pvc"], "generated.28.400000004000-4000").program
    names = []
    for row in range(3):  # the tile is row 1
        diagnosis, matrices = right_run(program)
        matrices["m46"][row, -1] = 999
        names.append(diagnosis.known_faults())
    assert names == [[], [], ["single-row-overrun"]]


@pytest.mark.parametrize("arch", ["pvc", "dg2", "dmr"])
def test_no_sequence_can_round(arch):
    cases = list(sequences(arch, "full"))
    assert len(cases) > 100
    assert [it.id for it in cases if first_inexact(it.arguments["program"].statements, {})] == []
