"""A compiled kernel means what Python means. Each kernel holds many cases, as a build is slow."""

import itertools
import math

import numpy as np
import pytest
from modes import assert_modes_agree

import pyjm

pytestmark = [pytest.mark.device, pytest.mark.native]


@pyjm.jit
def put(row, values):
    for column, value in enumerate(values):
        row[column] = value


@pyjm.jit
def arithmetic(pairs, narrow, integers, reals):
    p = pyjm.program_id(0)
    a, b = int(pairs[p, 0]), int(pairs[p, 1])
    x, y = a / 4, b * 0.1
    small = narrow[p]
    put(integers[p], (a // b, a % b, a // 3, a % -3, a >> abs(b), a << b % 5, a**3, -a, ~a & b))
    put(
        integers[p, 9:],
        (min(a, b, 2), max(a, b), a or b, a and b, -4 < a <= b, not a, *divmod(b, 4)),
    )
    put(integers[p, 17:], (int(x), math.floor(x), math.ceil(y), small * 20, small + small, -small))
    put(integers[p, 23:], (np.int8(pairs[p, 0] * 50), (a > 0) + (b > 0), small // 2, len(pairs)))
    put(
        reals[p],
        (x // y, x % y, x / y, 1 // 0.1, abs(x) ** 0.5, b**-2, math.sqrt(abs(a)), max(x, y)),
    )
    put(
        reals[p, 8:],
        (np.float16(x) * np.float16(y), np.float32(y) + 1e-9, small / 3, x if a else 1),
    )


def test_numbers(target):
    pairs = np.array(list(itertools.product([-7, -6, -1, 0, 5, 9], [-3, -1, 2, 70])))
    narrow = np.resize(np.array([-128, -7, 0, 100, 127], np.int8), len(pairs))
    integers, reals = np.zeros((len(pairs), 27), np.int64), np.zeros((len(pairs), 12))
    arguments = (pairs, narrow, integers, reals)
    *_, integers, _ = assert_modes_agree(
        arithmetic, len(pairs), *arguments, target=target, rtol=1e-12
    )
    assert integers[2, :2].tolist() == [-4, 1]  # -7 // 2 and -7 % 2, which C++ makes -3 and -1


@pyjm.jit
def first_above(row, limit):
    for i in range(len(row)):
        if row[i] > limit:
            return i, row[i]
    return -1, 0


@pyjm.jit
def bump(counter, by=1):
    counter[0] += by
    return counter[0]


@pyjm.jit
def control(data, out, n, *, absent=None):
    p = pyjm.program_id(0)
    row, results = data[p], out[p]
    if absent is not None:
        results[0] = absent.shape[5]  # never compiled
    a, b = 0, 1
    for _ in range(p):
        a, b = b, a + b
    results[0] = a

    steps, value = 0, p + 1
    while value != 1:
        value = value // 2 if value % 2 == 0 else 3 * value + 1
        steps += 1
        if steps == n:
            break
    results[1] = steps

    total = 0
    for i in range(len(row) - 1, -1, -p - 1):
        if row[i] < 0:
            continue
        total += row[i]
    results[2] = total
    results[3], results[4] = first_above(row, p)

    if p < 2:
        kind = 10
    elif p < 4:
        kind = p
    else:
        if p == 7:
            return
        kind = -p
    results[5] = kind

    sums = []
    for i in range(3):
        sums.append(row[i])
    alias = sums
    for k in range(p):
        for i in range(3):
            alias[i] = sums[i] + sums[i - 1] * k
    pair = [p, 1]
    for k in range(3):
        pair = [pair[1] + k, pair[0]]
    results[6], results[7] = sum(sums), pair[0] * 100 + pair[1]
    results[8] = results[9] + bump(results[9:]) * 10 + bump(results[9:], by=2) * 100
    results[10] = p > 3 and bump(results[11:]) > 0

    part = row[p - 4 : 2 * p - 3]
    results[12] = len(part) * 100 + (part[-1] if len(part) > 0 else -1)
    results[13] = row[::-2][p % 3] + data.T[None, ..., -1 - p][0, 1] + len(row[p:-20:-3])


def test_control_flow_lists_calls_and_slices(target):
    data = np.random.default_rng(0).integers(-9, 10, (9, 14))[:, ::2]
    _, out = assert_modes_agree(control, 9, data, np.zeros((9, 14), np.int64), 9, target=target)
    assert out[:, 0].tolist() == [0, 1, 1, 2, 3, 5, 8, 13, 21]


@pyjm.jit
def second_names(out, n):
    """Each copy here is needed, since its original changes while it is still in use."""
    before = n
    n += 1
    out[0] = before
    limit, trips = n, 0
    while trips < limit:  # only this line uses `limit`
        n -= 1
        trips += 1
    out[1] = trips
    first = trips
    for i in range(3):
        out[2 + i] = first
        trips += 1
    items = [n + 5, n + 6]
    for index, item in enumerate(items):
        items[index] = n
        out[5 + index] = item


def test_a_second_name_keeps_its_value(target):
    (out,) = assert_modes_agree(second_names, 1, np.zeros(7, np.int64), 3, target=target)
    assert out.tolist() == [3, 4, 4, 4, 4, 5, 6]
