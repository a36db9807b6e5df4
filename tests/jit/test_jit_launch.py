"""Launching: arguments of every library, what a kernel is specialised on, and its cache."""

import inspect
import pickle
import subprocess
import sys

import numpy as np
import pytest
from modes import module_of

import pyjm

pytestmark = pytest.mark.device

FACTOR = 2


@pyjm.jit
def scaled(x, out, plus=0):
    """Scales a matrix."""
    i = pyjm.program_id(0)
    for j in range(x.shape[1]):
        out[i, j] = x[i, j] * FACTOR + plus


def matrix(rows=3, cols=5):
    return np.arange(rows * cols, dtype=np.float32).reshape(rows, cols)


@pytest.mark.native
@pytest.mark.parametrize("interpret", [False, True])
@pytest.mark.parametrize("library", ["numpy", "torch", "dpnp", "pyjm"])
def test_arrays_of_every_library(library, interpret, target):
    import dpnp
    import torch

    convert = {
        "numpy": np.asarray,
        "torch": torch.from_numpy,
        "dpnp": lambda x: dpnp.asarray(x, sycl_queue=target.queue),
        "pyjm": lambda x: pyjm.asarray(x, target=target),
    }[library]
    out = convert(np.zeros((3, 5), np.float32))
    kernel = pyjm.jit(scaled, interpret=interpret)
    kernel[3](convert(matrix(5, 3)).T, plus=1, out=out, target=target)
    result = dpnp.asnumpy(out) if library == "dpnp" else np.asarray(out)
    np.testing.assert_array_equal(result, matrix(5, 3).T * 2 + 1)


def test_it_specialises_on_types_and_layouts_and_never_on_sizes(tmp_path, target):
    text = "import pyjm\n@pyjm.jit\ndef f(x, n):\n    pyjm.joint_matrix_load(x, 'a', (8, 16))\n"
    kernel, x = module_of(text, tmp_path).f, np.zeros((64, 64), np.float16)
    first = kernel.specialize(x, 1, target=target)
    assert kernel.specialize(x[8:40:2, :32], 1000, target=target) is first
    assert "row_major(x_)" in first.source
    assert "col_major(x_)" in kernel.specialize(x.T, 1, target=target).source
    assert "double n_" in kernel.specialize(x, 1.0, target=target).source


def test_a_constant_from_outside_is_read_again_at_each_launch(monkeypatch, target):
    def source():
        return scaled.specialize(matrix(), matrix(), target=target).source

    assert "* 2.0f" in source()
    monkeypatch.setitem(globals(), "FACTOR", 3)
    assert "* 3.0f" in source()


def test_source_is_that_of_the_latest_launch(target):
    kernel = pyjm.jit(scaled.__wrapped__)
    assert (kernel.__name__, kernel.__doc__) == ("scaled", "Scales a matrix.")
    with pytest.raises(ValueError, match=r"Launch it first, or ask scaled\.specialize"):
        _ = kernel.source
    kernel[0](matrix(), matrix(), target=target)
    assert "// out[i, j] = x[i, j] * FACTOR + plus\n" in kernel.source


def test_it_is_pickled_by_name_like_a_function():
    assert pickle.loads(pickle.dumps(scaled)) is scaled


def test_names_and_strings_never_become_cxx(tmp_path, target):
    text = (
        "import pyjm\n@pyjm.jit\ndef main(int, NAN, größe):\n"
        "    errno = __x__ = x = größe + len('\\\\\\n#error ??/')\n"
        "    int[0] = NAN + errno + __x__ + x + len('\\\\')\n"
    )
    out = np.zeros(1, np.int64)
    module_of(text, tmp_path).main[1](out, 100, 1, target=target)
    assert out[0] == 100 + 3 * 13 + 1


def test_print_works_when_interpreted(tmp_path, capsys, target):
    text = (
        "import pyjm\n@pyjm.jit(interpret=True)\ndef f():\n"
        "    t = pyjm.joint_matrix_fill(pyjm.program_id(1), 'accumulator', (8, 16), 'fp32')\n"
        "    print(pyjm.program_id(0), (t + 1).sum())\n"
    )
    module_of(text, tmp_path).f[2, 2](target=target)
    assert capsys.readouterr().out == "0 128.0\n0 256.0\n1 128.0\n1 256.0\n"


BAD_LAUNCHES = [
    (lambda x: scaled(x, x), TypeError, r"scaled\[programs\]"),
    (lambda x: scaled[-1](x, x), ValueError, "none of them negative"),
    (lambda x: scaled[1, 1, 1, 1](x, x), ValueError, "1 to 3"),
    (lambda x: scaled[1.5](x, x), TypeError, "grid must be an integer"),
    (lambda x: scaled[2**20, 2**20](x, x), ValueError, "at most 134,217,727 programs"),
    (lambda x: scaled[1](x), TypeError, "missing a required argument: 'out'"),
    (lambda x: scaled[1](x.tolist(), x), TypeError, "x is .*numpy.asarray"),
    (lambda x: scaled[1](x.astype("c8"), x), TypeError, "x has dtype complex64"),
    (lambda x: scaled[1](x.astype(">f4"), x), TypeError, "byte-swapped"),
    (lambda x: scaled[1](np.array(1.0), x), TypeError, "no axes"),
    (lambda x: scaled[1](x, x, 2**63), OverflowError, "plus is 9223372036854775808"),
    (lambda x: scaled[1](x, np.broadcast_to(x, x.shape)), ValueError, "out is read-only"),
    (lambda x: scaled[1](x, x, target="cpu"), TypeError, "pyjm.Target"),
    (lambda x: pyjm.program_id(0), TypeError, "only inside a kernel"),
    (lambda x: pyjm.coordinates(x), TypeError, "only inside a kernel"),
    (lambda x: pyjm.jit(lambda: 0), TypeError, "made with `def`"),
    (lambda x: pyjm.jit(checks="no"), TypeError, "True or False"),
]


@pytest.mark.parametrize(("launch", "exception", "words"), BAD_LAUNCHES)
def test_a_bad_launch_is_refused(launch, exception, words):
    x = matrix()
    with pytest.raises(exception, match=words):
        launch(x)
    np.testing.assert_array_equal(x, matrix())


def test_a_function_with_no_source_says_so(target):
    names = {}
    exec("def f(): pass", names)
    with pytest.raises(pyjm.CompileError, match="file or a notebook"):
        pyjm.jit(names["f"])[1](target=target)


def test_no_diagnostic_of_cxx_reaches_the_user(monkeypatch, target):
    def fail(_):
        raise pyjm.CompileError("no", "rtc_0.cpp:3: error: expected ';'")

    monkeypatch.setattr("pyjm._kernel.translation.translate", fail)
    with pytest.raises(
        pyjm.CompileError, match=r"test_jit_launch.py:\d+: .*fault of pyjm"
    ) as caught:
        pyjm.jit(scaled)[1](matrix(), matrix(), target=target)
    assert "expected" in caught.value.log
    assert "expected" not in str(caught.value)


NOTEBOOK = """
import sys
from IPython.core.interactiveshell import InteractiveShell
import pyjm._compiler.client

def refuse(*_, **__):
    sys.exit("something was compiled")

pyjm._compiler.client.run_compiler = refuse
shell = InteractiveShell.instance()
for cell in sys.argv[1:]:
    shell.run_cell(cell, store_history=True).raise_error()
"""


def test_it_works_in_a_notebook_and_a_second_process_compiles_nothing(tmp_path, monkeypatch):
    scaled[3](matrix(), matrix(), target=pyjm.Target("cpu"))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    cells = [
        "import numpy as np, pyjm\nFACTOR = 2",
        inspect.getsource(scaled.__wrapped__),
        "x = np.ones((3, 5), 'f4')\nscaled[3](x, x, target=pyjm.Target('cpu'))\nprint(x.sum())",
        "try: scaled[4](x, x, target=pyjm.Target('cpu'))\nexcept IndexError as e: print(e)",
    ]
    done = subprocess.run([sys.executable, "-c", NOTEBOOK, *cells], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.startswith("30.0\n<ipython-input-2-"), done.stdout
    assert ">:6: index 3 is outside an axis of length 3" in done.stdout
