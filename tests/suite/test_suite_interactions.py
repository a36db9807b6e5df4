"""The mad's interactions cover every legal pair of factors' values, with IDs that stay."""

import hashlib
import subprocess
import sys
from itertools import chain, combinations, product

import numpy as np
import pytest
from covering_arrays import is_testable
from single_cases import suite

from pyjm._hardware.gaps import find_gap
from pyjm.conformance.oracle.combinations import ENGINES, Combination, Engine
from pyjm.conformance.oracle.compiler_faults import faults_of_mad
from pyjm.conformance.oracle.elements import FP16, FP32
from pyjm.conformance.oracle.interactions import Route
from pyjm.conformance.sweeps.factors import id_of, interaction_of
from pyjm.conformance.sweeps.interactions import all_ids, file_of, operands_of
from pyjm.conformance.sweeps.sweep import product_id, products_of

ONE_OF_EACH_ENGINE = sorted({file_of(engine).stem for engine in ENGINES.values()})


def routes(engine, mad, operand):
    """The legal routes of an operand, as the manual states them. Each is a tuple of values."""
    (m, n, k), size = mad.shape, mad.types["abcd".index(operand)].size
    layouts = ["row_major", "col_major"] + ["packed"] * (operand == "b" and size < 4)
    accesses = [*product(["regular", "offset"], ["global", "local"])]
    accesses += [("checked", "global")] * engine.has_block_io
    origins = {
        "a": ["loaded", "copied", "applied"] + ["mad"] * (size > 1 and n == k),
        "b": ["loaded", "copied", "applied"] + ["mad"] * (size > 1 and m == k),
        "c": ["loaded", "copied", "applied", "mad"] + ["converted"] * (size == 2),
        "d": ["separate"]
        + ["converted"] * (size == 2)
        + ["in_place"] * (len({*mad.types[2:]}) < 2),
    }[operand]
    found = [(origin, layout, *to) for origin, layout, to in product(origins, layouts, accesses)]
    if operand in "ab":
        found += product(["filled", "constant"], layouts)
    return found + [("filled",), ("constant",)] * (operand == "c")


def pairs_in(parts):
    return set(map(frozenset, combinations(parts, 2)))


def pairs_of(ids):
    return set().union(*(pairs_in(case_id.split(".")[1:]) for case_id in ids))


def legal_pairs(engine, is_wanted=lambda *_: True):
    pairs = set()
    mads = chain(*map(products_of, engine.combinations))
    for mad, size in product(mads, engine.sub_group_sizes):
        choices = [[(*product_id(mad).split("."), f"sg{size}")]]
        for operand in "abcd":
            legal = routes(engine, mad, operand)
            wanted = [each for each in legal if is_wanted(mad, size, operand, Route(*each))]
            choices.append([tuple(f"{operand}_{value}" for value in each) for each in wanted])
        if all(choices):
            pairs.update(*map(pairs_in, chain(*choices)))
            for one, other in combinations([set(chain(*each)) for each in choices], 2):
                pairs.update(map(frozenset, product(one, other)))
    return pairs


def assert_covers(engine, ids):
    assert pairs_of(ids) == legal_pairs(engine), "run: python tools/covering_arrays.py"
    for case_id in ids:
        interaction = interaction_of(case_id)
        assert id_of(interaction) == case_id
        for operand, route in zip("abcd", interaction.routes, strict=True):
            assert tuple(filter(None, route)) in routes(engine, interaction.product, operand)


def cases(arch):
    return [case for case in suite(arch, "full").cases if case.id.startswith("interactions.")]


@pytest.mark.parametrize("arch", ONE_OF_EACH_ENGINE)
def test_every_legal_pair_is_covered_and_no_other(arch):
    assert_covers(ENGINES[arch], all_ids(ENGINES[arch]))


def test_a_pair_is_left_to_a_gap_only_if_no_kernel_outside_the_gaps_can_have_it():
    assert [case.id for case in cases("pvc")] == all_ids(ENGINES["pvc"])
    building = [case.id for case in cases("pvc") if not find_gap("pvc", case.kernel.calls)]
    possible = legal_pairs(ENGINES["pvc"], lambda *route: is_testable("pvc", *route))
    assert possible - pairs_of(building) == set()
    assert len(possible) > 0.9 * len(legal_pairs(ENGINES["pvc"]))


def test_a_made_up_engine_needs_only_its_table(monkeypatch):
    row = Combination((FP16, FP16, FP32, FP32), range(3, 5), range(4, 5), range(4, 5))
    engine = Engine((row,), (8,))
    monkeypatch.setitem(ENGINES, "made_up", engine)
    assert not file_of(engine).exists()
    assert_covers(engine, all_ids(engine))


@pytest.mark.parametrize(
    ("arch", "count", "digest"),
    [
        ("dg2", 110, "ce3a9d969dbe"),
        ("dmr", 130, "df1f73fb03aa"),
        ("gnr", 83, "8b870b3f2151"),
        ("pvc", 245, "60dff04f9289"),
        ("spr", 86, "eac01970445d"),
    ],
)
def test_the_stored_ids_are_only_added_to(arch, count, digest):
    listing = "\n".join(all_ids(ENGINES[arch])[:count])
    assert hashlib.sha256(listing.encode()).hexdigest().startswith(digest)


def test_no_profile_s_cases_depend_on_the_library():
    script = f"""
import sys
sys.modules["covertable"] = None
from pyjm.conformance.test_interactions import interactions
assert all(list(interactions(arch, "full")) for arch in {ONE_OF_EACH_ENGINE})"""
    subprocess.run([sys.executable, "-c", script], check=True)


def names_for(case_id, change=lambda d: d, strays=()):
    interaction = interaction_of(case_id)
    a, b, c = operands_of(np.random.default_rng(0), interaction)
    d = change(a.astype(float) @ b.astype(float) + c.astype(float))
    return faults_of_mad(interaction, (a, b, c), d, np.array(strays, int))


def test_only_the_described_results_are_named_as_known_faults():
    half = (
        "interactions.fp16_fp16_fp16_fp32.1x16x16.sg32.a_filled.a_row_major.b_filled.b_packed."
        "c_constant.d_separate.d_row_major.d_regular.d_local"
    )
    assert names_for(half, lambda d: d - 3 + 32) == ["fill-half-accumulator"]
    assert names_for(half, lambda d: d - 3 + 31) == []
    assert names_for(half.replace("fp16", "bf16"), lambda d: d - 3 + 32) == []
    assert names_for(half, strays=range(16, 32)) == ["single-row-overrun"]
    assert names_for(half, strays=range(16, 33)) == []
    assert names_for(half, lambda d: d + 1, strays=range(16, 32)) == []
    for one, other in (("sg32", "sg16"), ("d_local", "d_global"), ("1x16x16", "2x16x16")):
        assert names_for(half.replace(one, other), strays=range(16, 32)) == []
