"""What a kernel cannot do is refused before anything is built, at the user's own line."""

import textwrap

import numpy as np
import pytest
from helpers import BF16
from modes import module_of

import pyjm

pytestmark = pytest.mark.device

HEAD = """\
import math, random
import numpy as np
import pyjm
from pyjm import joint_matrix_load as load, joint_matrix_store as store, joint_matrix_mad as mad
TABLE = np.ones(4)

@pyjm.jit
def again(n):
    return again(n)

@pyjm.jit
def sometimes(n):
    if n:
        return 1

@pyjm.jit
def kernel(x, h, n):
    t, u = load(x, "accumulator", (8, 16)), load(h, "a", (8, 16))
"""

# The line that is to blame ends in "#!". Without that mark, it is the last.
REFUSED = [
    ("print(n)", pyjm.CompileError, "interpret=True"),
    ("random.random()", pyjm.CompileError, "cannot call random"),
    ("try:  #!\n    pass\nfinally:\n    pass", pyjm.CompileError, "`try`"),
    ("f = lambda: 1", pyjm.CompileError, "a lambda"),
    ("with x:  #!\n    pass", pyjm.CompileError, "`with x:`"),
    ("for i in range(n):  #!\n    pass\nelse:\n    pass", pyjm.CompileError, "`else` after a loop"),
    ("x.flags = 1", pyjm.CompileError, "cannot assign to `x.flags`"),
    ("for i in [1, 2]:\n    if n:\n        break", pyjm.CompileError, "`break` cannot depend"),
    ("return n", TypeError, "cannot return a value"),
    ("x[0, 0] = missing", NameError, "'missing' is not defined"),
    ("if n:\n    m = 1\nx[0, 0] = m", UnboundLocalError, "m may have no value"),
    ("for i in range(n):\n    pass\nx[0, 0] = i", UnboundLocalError, "first value"),
    ("if n:\n    m = t\nelse:\n    m = u\nm + 1", TypeError, "no one type.*use 'a'"),
    ("for i in range(n):\n    t = t.astype('int32')", TypeError, "t is a float32 tile.*one type"),
    ("sometimes(n)", TypeError, "returns 1 on one path, and None"),
    ("x[0, 0] = TABLE[n]", TypeError, "TABLE is an array from outside"),
    ("x[0, 0] = x[n / 2, 0]", TypeError, "must be an integer, not a float"),
    ("x[0] = 1", TypeError, "one element at a time"),
    ("x[0, 0, 0]", IndexError, "too many indices"),
    ("x + 1", TypeError, "load a tile of it"),
    ("x.strides", AttributeError, "no .strides"),
    ("x[::n]", TypeError, "step must be a constant"),
    ("x[0, 0] = 1 // 0", ZeroDivisionError, "by zero"),
    ("n + 2**63", OverflowError, "does not fit in int64"),
    ("[t, t][n]", TypeError, "index of a list must be a constant"),
    ("[t, t][2]", IndexError, "out of range"),
    ("ts = []\nfor i in range(n):\n    ts.append(t)", TypeError, "length must be constant"),
    ("a = [t]\nb = a\nwhile n:\n    a = [a[0] + b[0]]", TypeError, "second name"),
    ("assert x.ndim == 3", AssertionError, "does not hold"),
    ("pyjm.program_id(3)", ValueError, "axes 0, 1 and 2"),
    ("load(x, 'accumulator', (n, 16))", TypeError, "shape must be a constant"),
    ("load(x, 'accumulator', (8, 12))", pyjm.RestrictionError, "combination"),
    ("load(x, 'a', (8, 8))", pyjm.RestrictionError, "tf32"),
    ("load(x, 'acumulator', (8, 16))", ValueError, "Did you mean 'accumulator'"),
    ("load(x, 'accumulator', (8, 16), row=1)", TypeError, "unexpected keyword argument 'row'"),
    ("load(x[0], 'accumulator', (8, 16))", ValueError, "needs stride="),
    ("load(x, 'accumulator', (8, 16), height=n)", ValueError, "checked=True"),
    ("store(x, t)", TypeError, "order of the arguments"),
    ("store(t, h)", TypeError, "converts nothing"),
    ("mad(u, u, t)", ValueError, "b has use 'a'"),
]
# The interpreter refuses these too.
REFUSED_OF_TILES = [
    ("t + u", TypeError, "use 'accumulator' and 'a' cannot be mixed"),
    ("t - t.max(axis=1)", ValueError, "keepdims=True"),
    ("t + pyjm.joint_matrix_fill(0, 'accumulator', (4, 16), 'fp32')", ValueError, "broadcast"),
    ("if t > 0:  #!\n    pass", TypeError, "neither true nor false"),
    ("t[0, 0]", TypeError, "cannot be indexed"),
    ("t @ t", TypeError, "joint_matrix_mad"),
    ("np.arctan(t)", TypeError, "no np.arctan"),
    ("t & 1", TypeError, "integers and booleans"),
    ("t.astype(np.float64)", TypeError, "cannot hold float64"),
    ("t.astype(np.int8) + 300", OverflowError, "300"),
    ("t.sum(axis=2)", IndexError, "axis 2"),
    ("store(t > 0, x)", TypeError, "no joint_matrix holds bool"),
    ("store(t.sum(axis=1, keepdims=True), x)", pyjm.RestrictionError, "combination"),
    ("load(x, 'accumulator', (8, 16), target=1)", TypeError, "Give it to the launch"),
]


def kernel_with(body, folder):
    return module_of(HEAD + textwrap.indent(body, "    ") + "\n", folder).kernel


def arguments():
    return np.zeros((16, 32), np.float32), np.zeros((16, 64), BF16), 1


@pytest.mark.parametrize(("body", "exception", "words"), REFUSED + REFUSED_OF_TILES)
def test_the_error_names_the_line_and_the_fix(body, exception, words, tmp_path, target):
    lines = body.splitlines()
    blamed = next((n for n, line in enumerate(lines, 1) if line.endswith("#!")), len(lines))
    with pytest.raises(exception, match=words) as caught:
        kernel_with(body, tmp_path)[1](*arguments(), target=target)
    assert f"{tmp_path / 'kernels.py'}:{HEAD.count(chr(10)) + blamed}: " in str(caught.value)


@pytest.mark.parametrize(("body", "exception", "words"), REFUSED_OF_TILES)
def test_the_interpreter_refuses_the_same(body, exception, words, tmp_path, target):
    with pytest.raises(exception, match=words):
        pyjm.jit(kernel_with(body, tmp_path), interpret=True)[1](*arguments(), target=target)


def test_an_error_in_a_helper_names_its_caller(tmp_path, target):
    with pytest.raises(pyjm.CompileError, match=r"(?s)py:9: again calls itself.*from .*py:19"):
        kernel_with("again(n)", tmp_path)[1](*arguments(), target=target)


def test_a_gap_of_the_compiler_is_refused_for_the_native_back_end(tmp_path, target):
    kernel = kernel_with("store(t, x.T, checked=True)", tmp_path)
    specialized = kernel.specialize(*arguments(), target=target)
    assert "joint_matrix_store_checked(value_, col_major(" in specialized.source
    with pytest.raises(pyjm.DeviceError, match=r"py:19: .*checked store to column-major"):
        specialized.isa("pvc")
