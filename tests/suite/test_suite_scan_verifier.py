"""The scan verifier takes every legal grouping, and no wrong result."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyjm.conformance.oracle.scans import (
    OPERATORS,
    Launch,
    Scan,
    Table,
    faults_of_joint,
    faults_over_group,
)

LAUNCH = Launch((4, 12), (4, 6), "sub_group")
INPUTS = np.arange(1, 49)
SUM = Scan("plus", inclusive=True)


def table_of(groups_by_work_group, inputs=INPUTS):
    """What a right device stores, if it forms these groups of global IDs."""
    shape = len(groups_by_work_group), 24, 24
    table = Table(*(np.zeros(shape, int) for _ in range(3)), np.zeros(shape[:2], int))
    for work_group, groups in enumerate(groups_by_work_group):
        for group, ids in enumerate(groups):
            slots = work_group, group, slice(len(ids))
            table.values[slots], table.global_ids[slots] = np.cumsum(inputs[ids]), ids
            table.claims[slots], table.sizes[work_group, group] = 1, len(ids)
    return table


@st.composite
def groupings(draw):
    return [
        np.split(np.array(draw(st.permutations(ids))), sorted(draw(st.sets(st.integers(1, 23)))))
        for ids in LAUNCH.members().tolist()
    ]


def faults(table, launch=LAUNCH):
    return "; ".join(faults_over_group(launch, SUM, INPUTS, table))


def by_rows():
    return [np.split(ids, 4) for ids in LAUNCH.members()]


def test_members_of_work_groups():
    assert Launch((2, 4), (2, 2), "sub_group").members().tolist() == [[0, 1, 4, 5], [2, 3, 6, 7]]


@given(groupings())
def test_any_permutation_and_partition_is_accepted(groups):
    assert faults(table_of(groups)) == ""


@given(groupings(), st.integers(0, 47))
def test_any_wrong_value_is_rejected(groups, which):
    table = table_of(groups)
    table.values[tuple(np.argwhere(table.claims)[which])] += 1
    assert "instead of" in faults(table)


def test_two_items_in_one_slot_are_rejected():
    table = table_of(by_rows())
    table.claims[1, 2, 3] = 2
    assert "group 2 of size 6: 2 work-items wrote slot 3" in faults(table)


def test_an_item_of_another_work_group_is_rejected():
    groups = by_rows()
    groups[0][0], groups[1][0] = groups[1][0], groups[0][0]
    assert "work-group 0 has the work-items" in faults(table_of(groups))


def test_a_missing_group_is_rejected():
    assert "report the sizes [6, 6, 6]" in faults(table_of([each[:3] for each in by_rows()]))


def test_a_work_group_must_be_in_the_order_of_its_linear_ids():
    launch = replace(LAUNCH, scope="work_group")
    assert faults(table_of([[ids] for ids in launch.members()]), launch) == ""
    assert "its slots hold" in faults(table_of([[ids[::-1]] for ids in launch.members()]), launch)


def test_a_joint_scan_may_not_write_past_its_range():
    launch, scan = Launch((5,), (5,), "work_group"), Scan("plus", inclusive=False)
    values = np.array([[[*range(10), 0]]])
    table = Table(values, values, values, np.array([[5]]))
    assert list(faults_of_joint(launch, scan, np.ones((1, 10), int), table)) == []
    values[0, 0, 10] = 10
    (fault,) = faults_of_joint(launch, scan, np.ones((1, 10), int), table)
    assert "result 10 is 10 instead of 0" in fault


@pytest.mark.parametrize("operator", OPERATORS)
def test_an_exclusive_scan_starts_from_the_identity(operator):
    values = np.array([True, False] if "logical" in operator else [-128, -3, 0, 5, 127], np.int8)
    values = values.astype(bool) if "logical" in operator else values
    start = Scan(operator, inclusive=False).of(values)[0]
    assert np.array_equal(OPERATORS[operator](start, values), values)


@pytest.mark.parametrize(
    ("local_range", "sizes"), [((4, 6), [6, 6, 6, 6]), ((2, 24), [16, 8, 16, 8])]
)
def test_the_cpu_device_passes_where_linear_order_fails(target, local_range, sizes):
    from single_cases import device_for

    from pyjm.conformance.harness.scans import ScanKernel
    from pyjm.testing import Case

    scan = ScanKernel("over", "sub_group", "plus", "int32", dimensions=2, sub_group_size=16)
    launch = Launch(local_range, local_range, "sub_group")
    inputs = np.arange(1, launch.items + 1, dtype=np.int32)
    table = scan.run(device_for(Case("a"), target), launch, SUM, inputs)

    assert list(faults_over_group(launch, SUM, inputs, table)) == []
    assert np.trim_zeros(table.sizes[0]).tolist() == sizes
    by_global_id = np.zeros_like(inputs)
    by_global_id[table.global_ids[table.claims == 1]] = table.values[table.claims == 1]
    in_slices_of_16 = [np.cumsum(inputs[at : at + 16]) for at in range(0, launch.items, 16)]
    assert not np.array_equal(by_global_id, np.concatenate(in_slices_of_16))
