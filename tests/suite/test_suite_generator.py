"""Generated programs: they stay the same, are legal and exact, and shrink. No kernel runs here."""

import hashlib
import math
from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from pyjm._hardware.gaps import find_gap
from pyjm.conformance.generator.smaller import size_of, smaller_variants
from pyjm.conformance.generator.variants import Variant, variant_named
from pyjm.conformance.harness.program_text import ProgramText
from pyjm.conformance.oracle import programs
from pyjm.conformance.oracle.combinations import ENGINES
from pyjm.conformance.oracle.elements import BF16, FP32, INT8, INT32
from pyjm.conformance.oracle.evaluation import evaluate
from pyjm.conformance.oracle.exactness import first_inexact
from pyjm.conformance.oracle.layouts import Placement, Tile
from pyjm.conformance.oracle.program_faults import risks_a_known_fault
from pyjm.conformance.oracle.programs import (
    Access,
    Apply,
    ApplyTwo,
    Branch,
    Copy,
    Fill,
    Load,
    Loop,
    Mad,
    Matrix,
    Program,
    Store,
    Variable,
)
from pyjm.conformance.oracle.rules import broken_rules, risks_clipping
from pyjm.conformance.plugin.catalogue import Catalogue
from pyjm.conformance.plugin.modules import suite_modules
from pyjm.conformance.reports.model import Record
from pyjm.conformance.runner.shrinking import shrink
from pyjm.conformance.runner.trials import CannotTry
from pyjm.conformance.sweeps.programs import FULL_NUMBERS, case_of

PVC = ENGINES["pvc"]
ONE_OF_EACH_ENGINE = ("pvc", "dg2", "spr", "gnr", "dmr")
DIGESTS = {
    "pvc": "f611d470a8db",
    "dg2": "6bbed8f823c3",
    "spr": "464edc1821ce",
    "gnr": "f2ea1f2b0f73",
    "dmr": "0e60a88dc724",
}


@cache
def sample(engine):
    return [Variant(engine, number) for number in (*FULL_NUMBERS, 10**9, 2**64 * 10**9)]


@pytest.mark.parametrize("arch", ONE_OF_EACH_ENGINE)
def test_a_number_names_its_program_for_good(arch):
    """Users' files name these. For programs of a new kind, add IDs of a new form."""
    lines = [
        line for it in sample(ENGINES[arch]) for line in ProgramText(it.program).with_comments()
    ]
    assert hashlib.sha256("\n".join(lines).encode()).hexdigest()[:12] == DIGESTS[arch]


@pytest.mark.parametrize("arch", ENGINES)
def test_no_program_meets_a_gap(arch):
    calls = {call for variant in sample(ENGINES[arch]) for call in kernel_of(variant).calls}
    assert len(calls) > 200
    assert find_gap(arch, calls) is None


@cache
def kernel_of(variant):
    return case_of(variant).kernel


@pytest.mark.parametrize("arch", ONE_OF_EACH_ENGINE)
def test_every_access_is_legal_and_inside_its_matrix(arch):
    engine = ENGINES[arch]
    for variant in sample(engine):
        for call, trip in programs.executed(variant.program.statements):
            if isinstance(call, Access):
                at, (rows, cols) = call.placement(trip), call.tile.stored_shape
                assert not broken_rules(call.tile, at, engine.has_block_io), variant.id
                assert not risks_clipping(call.tile, at), variant.id
                assert at.row_index + rows <= call.matrix.rows, variant.id
                assert at.col_index + cols <= at.stride == call.matrix.stride, variant.id


def test_the_full_level_has_every_feature():
    seen = Counter()
    for variant in sample(PVC)[: len(FULL_NUMBERS)]:
        seen[variant.program.sub_group_size] += 1
        for each in programs.walk(variant.program.statements):
            seen[type(each)] += 1
            if isinstance(each, Access):
                seen.update([(type(each), each.form), (type(each), each.layout)])
                seen.update([(type(each), each.matrix.is_local), each.tile.element.name])
    ways = ("regular", "offset", "checked", "row_major", "col_major", "packed", True, False)
    wanted = [16, 32, Fill, Mad, Apply, ApplyTwo, Copy, Loop, Branch]
    wanted += ["bf16", "fp16", "tf32", "fp32", "int8", "uint8", "int32"]
    wanted += [(kind, way) for kind in (Load, Store) for way in ways]
    assert [feature for feature in wanted if not seen[feature]] == []


@pytest.mark.parametrize("side", [0, 1])
def test_results_fit_their_types_with_the_most_extreme_inputs(side):
    for variant in sample(PVC):
        matrices = variant.program.matrices
        inputs = {it: np.full((it.rows, it.stride), it.bounds[side]) for it in matrices}
        for matrix, values in evaluate(variant.program, inputs).items():
            assert np.array_equal(matrix.element.cast(values).astype(np.int64), values), variant.id


def test_the_oracle_on_a_program_that_was_worked_out_on_paper():
    c = Variable("c", Tile("accumulator", INT32, 1, 2))
    a, b = Variable("a", Tile("a", INT8, 1, 2)), Variable("b", Tile("b", INT8, 2, 2, "col_major"))
    factors, out = Matrix("factors", INT8, 3, 2, (0, 9)), Matrix("out", INT32, 2, 2, (0, 9))
    body = (
        Load(3, a, factors, "row_major", "offset", Placement(2, 1, 0), rows_per_trip=1),
        Mad(4, c, a, b, c),
        Branch(5, 1, (Apply(6, c, "coordinates"),), (Apply(7, c, "negate"),)),
    )
    statements = (
        Fill(0, c, 10, Placement(0, extent=(1, 1))),  # 10 0
        Load(1, b, factors, "col_major", "regular", Placement(2)),  # 1 3, 2 4
        Loop(2, 2, body),  # 21 25, then 21 26; 38 65, then -38 -65
        Store(8, c, out, "row_major", "checked", Placement(2, 1, 0, extent=(2, 2))),
    )
    inputs = {factors: np.arange(1, 7).reshape(3, 2), out: np.full((2, 2), 7)}
    assert evaluate(Program(16, statements), inputs)[out].tolist() == [[7, 7], [-38, -65]]


@pytest.mark.parametrize(
    ("c_type", "trips", "is_exact"), [(BF16, 3, 1), (BF16, 4, 0), (FP32, 4, 1)]
)
def test_a_sum_that_may_round_is_found(c_type, trips, is_exact):
    a, b = Variable("a", Tile("a", BF16, 8, 16)), Variable("b", Tile("b", BF16, 16, 16))
    c = Variable("c", Tile("accumulator", c_type, 8, 16))
    mad = Mad(4, c, a, b, c)  # adds 64
    block = Fill(0, a, 2), Fill(1, b, 2), Fill(2, c, 1), Loop(3, trips, (mad,))
    assert first_inexact(block, {}) == (None if is_exact else mad)


def test_the_programs_with_known_faults_are_recognised():
    risky = [it.number for it in sample(PVC) if risks_a_known_fault(it.program)]
    assert {26, 28} <= set(risky)
    assert len(risky) < 10
    large_accumulators, filled_halves = (2_000_001_001, 4_000_001_092), (4_000_001_769,)
    for number in large_accumulators + filled_halves:
        assert risks_a_known_fault(Variant(PVC, number).program)


def test_every_smaller_program_has_an_id_that_names_it():
    whole = Variant(PVC, 9)
    smaller = list(smaller_variants(whole, None))
    assert len(smaller) > 50
    for variant in smaller:
        assert size_of(variant.program) < size_of(whole.program)
        assert variant_named(PVC, variant.id).program == variant.program
    kernel_id = f"generated.kernel.{case_of(smaller[0]).kernel.name}"
    assert variant_named(PVC, kernel_id) == smaller[0]


@pytest.mark.parametrize("ending", ["", "-1", "007", "1.", "1.ff", "1.0-0", "1.0ff-0", "9" * 5000])
def test_other_ids_name_nothing(ending):
    assert variant_named(PVC, f"generated.{ending}") is None


def test_any_program_joins_a_level_when_it_is_named():
    def ids(*named):
        modules = [it for it in suite_modules() if it.__name__.endswith("test_generated")]
        return [case.id for case in Catalogue(modules, "pvc", "quick", named).cases]

    listed = ids()
    assert ids(listed[0], "Generated.98765", "generated.98765", "load.*") == [
        *listed,
        "generated.98765",
    ]


class PretendTrials:
    """A program gets the outcome and the stage that `judge` gives it."""

    def __init__(self, judge):
        self.judge, self.count = judge, 0

    def run_each(self, variants, _):
        for variant in variants:
            self.count += 1
            outcome, stage = self.judge(variant.program)
            yield variant, Record(variant.id, "cpu", outcome, stage=stage)


WRONG = Record("generated.9", "cpu", "fail", stage="result")


def has_a_mad_in_a_loop(program):
    loops = [each for each in programs.walk(program.statements) if isinstance(each, Loop)]
    return any(isinstance(each, Mad) for loop in loops for each in programs.walk(loop.body))


def test_a_failure_shrinks_to_what_causes_it():
    whole = next(it for it in sample(PVC) if len(it.program.calls) > 80)
    trials = PretendTrials(
        lambda it: ("fail", "result") if has_a_mad_in_a_loop(it) else ("pass", "")
    )
    smallest = shrink(trials, whole, WRONG, math.inf)
    kinds = Counter(map(type, programs.walk(smallest.variant.program.statements)))
    assert kinds[Loop] == kinds[Mad] == kinds[Store] == 1
    assert kinds.total() == 6
    assert size_of(smallest.variant.program)[1] == 0
    assert not smallest.cut_short_because


@pytest.mark.parametrize(
    ("other", "is_alike"),
    [(("crash", "run"), True), (("crash", "build"), False), (("timeout", "run"), False)],
)
def test_shrinking_does_not_slip_to_a_failure_of_another_kind(other, is_alike):
    whole = Variant(PVC, 20)
    smallest = shrink(PretendTrials(lambda _: other), whole, WRONG, math.inf)
    assert (smallest.variant.program != whole.program) == is_alike


def test_shrinking_stops_when_time_is_up():
    trials = PretendTrials(lambda _: ("pass", ""))
    smallest = shrink(trials, Variant(PVC, 9), replace(WRONG, outcome="timeout"), end=0)
    assert (trials.count, smallest.cut_short_because) == (1, "time ran out")


def test_shrinking_keeps_what_it_has_if_its_process_cannot_start():
    def judge(_):
        raise CannotTry("crashed with status 1")

    smallest = shrink(PretendTrials(judge), Variant(PVC, 9), WRONG, math.inf)
    assert smallest.variant.program == Variant(PVC, 9).program
    assert "crashed with status 1" in smallest.cut_short_because
