"""What reaches the driver's compiler, and what comes back from it."""

import hashlib
import subprocess
from pathlib import Path

import null_pvc
import pytest
from tools_needed import require_compiler, require_icpx

from pyjm._compiler.isa import debian

pytestmark = pytest.mark.device

PROPERTIES = {
    "plain": "",
    "large": "intel::grf_size<256>",
    "small": "intel::grf_size<128>",
    "automatic": "intel::grf_size_automatic",
}
HEADER = """
#include <sycl/sycl.hpp>
#include <sycl/ext/intel/experimental/grf_size_properties.hpp>
namespace syclex = sycl::ext::oneapi::experimental;
namespace intel = sycl::ext::intel::experimental;
"""
# One source holds them all, as a user's file would.
KERNELS = HEADER + "\n".join(
    f"{f'SYCL_EXT_ONEAPI_FUNCTION_PROPERTY(({prop}))' if prop else ''} "
    f"PYJM_PROPERTY(nd_range_kernel<1>) void {name}(int *cell) {{ *cell = {number}; }}"
    for number, (name, prop) in enumerate(PROPERTIES.items())
)
STOCK_PROGRAM = (
    HEADER
    + "\n".join(
        f"struct {name} {{ int *cell; void operator()() const {{ *cell = {number}; }} "
        f"auto get(syclex::properties_tag) const {{ return syclex::properties{{{prop}}}; }} }};"
        for number, (name, prop) in enumerate(PROPERTIES.items())
    )
    + "\nint main(int, char **words) { sycl::queue q; int *cell = sycl::malloc_device<int>(1, q);\n"
    + "\n".join(
        f'if (words[1] == std::string("{name}")) q.single_task({name}{{cell}}).wait();'
        for name in PROPERTIES
    )
    + "}"
)


def dumps_to(folder):
    return {
        "IGC_ShaderDumpEnable": "1",
        "IGC_ShaderDumpRegexFilter": r"options\.txt$",
        "IGC_DumpToCustomDir": str(folder),
    }


def options_in(folder):
    """As the graphics compiler records them. The driver moves some to its internal options."""
    # The suite builds a second, empty kernel when the first does not run. It gets the same options.
    texts = dict.fromkeys(path.read_text() for path in sorted(folder.glob("*_options.txt")))
    assert len(texts) == 2
    return [text.strip("\0\n").split() for text in texts]


@pytest.mark.parametrize(
    ("flags", "names"),
    [
        ([], list(PROPERTIES)),
        (["-ftarget-register-alloc-mode=pvc:large", "-ftarget-compile-fast"], ["plain"]),
        pytest.param(["-O0", "-g"], ["plain"], marks=pytest.mark.slow),
        pytest.param(["-Xs", "-cl-mad-enable"], ["plain"], marks=pytest.mark.slow),
    ],
    ids=["default", "large", "debug", "-Xs"],
)
def test_a_kernel_is_built_with_the_options_of_a_stock_program(null_driver, tmp_path, flags, names):
    icpx = Path(require_icpx()).resolve()
    (tmp_path / "stock.cpp").write_text(STOCK_PROGRAM)
    build = [icpx, "-fsycl", "-fsycl-device-code-split=per_kernel", *flags, "stock.cpp"]
    subprocess.run(build, cwd=tmp_path, check=True)
    libraries = [null_pvc.LIBRARIES, icpx.parents[1] / "lib"]
    debian.write_launcher(
        tmp_path / "stock", null_pvc.ROOT, tmp_path / "a.out", libraries=libraries
    )

    seen = set()
    for api in ("level_zero", "opencl"):
        for name in names:
            theirs, ours = tmp_path / f"stock-{api}-{name}", tmp_path / f"pyjm-{api}-{name}"
            only_gpus = {"ONEAPI_DEVICE_SELECTOR": f"{api}:gpu", "OCL_ICD_FILENAMES": ""}
            null_driver.run("./stock", name, **only_gpus, **dumps_to(theirs))
            code = f"pyjm.Kernel({KERNELS!r}, {name!r}, options={flags})(16, 16, np.zeros(1, 'i4'))"
            null_driver.python(code, **only_gpus, **dumps_to(ours))
            assert options_in(ours) == options_in(theirs), (api, name)
            seen.add(str(options_in(ours)))
    assert len(seen) >= min(len(names), 3)  # so the dumps do show a kernel's properties


def test_pyjm_isa_builds_with_the_options_of_the_driver(null_driver, tmp_path, monkeypatch):
    from pyjm._cli.main import main
    from pyjm._compiler.isa import ocloc

    require_compiler("pvc")
    given, build = [], ocloc.build
    monkeypatch.setattr(ocloc, "build", lambda *job: given.append(job[-1]) or build(*job))
    (tmp_path / "kernels.cpp").write_text(KERNELS)
    for_the_driver = null_driver.python(f"""
        from pyjm._compiler import translation
        from pyjm._devices import loading
        build = loading.machine_code
        loading.machine_code = lambda *job: print(job[1]) or build(*job)
        pyjm.Kernel({KERNELS!r}, "large")(16, 16, np.zeros(1, "i4"))
    """)
    assert (
        main(["isa", str(tmp_path / "kernels.cpp"), "--kernel", "_Z19__sycl_kernel_largePi"]) == 0
    )
    assert given == [for_the_driver]


def test_the_suite_builds_with_the_options_of_a_kernel(null_driver, tmp_path):
    code = f"pyjm.Kernel({KERNELS!r}, 'plain')(16, 16, np.zeros(1, 'i4'))"
    null_driver.python(code, **dumps_to(tmp_path / "kernel"))
    conform = ["pyjm", "conform", "--case", "tf32.round.nan"]
    null_driver.run(*conform, status=1, **dumps_to(tmp_path / "suite"))
    assert options_in(tmp_path / "suite") == options_in(tmp_path / "kernel")


COLUMN_MAJOR_CHECKED_STORE = """
using namespace pyjm;
PYJM_KERNEL(1) refused(float *x) {
  auto group = sycl::ext::oneapi::this_work_item::get_sub_group();
  joint_matrix<sycl::sub_group, float, use::accumulator, 8, 16> tile;
  joint_matrix_fill(group, tile, 1);
  joint_matrix_store_checked(group, tile, global_pointer(x), 64, layout::col_major, 8, 16, 0, 0);
}"""
UNDEFINED_CALL = """
extern "C" __DPCPP_SYCL_EXTERNAL float defined_nowhere();
PYJM_KERNEL(1) refused(float *x) { *x = defined_nowhere(); }"""


def test_a_failed_build_shows_the_compilers_log(null_driver, second_tile):
    output = null_driver.python(f"""
        for source in {[COLUMN_MAJOR_CHECKED_STORE, UNDEFINED_CALL]}:
            try:
                kernel = pyjm.Kernel(source, "refused", checks=False)
                kernel(16, 16, np.zeros(1024, "f4"), target=pyjm.Target({second_tile!r}))
            except pyjm.CompileError as error:
                print(repr(error.log))
    """)
    unsupported, undefined = (line for line in output.splitlines() if line[:1] in ("'", '"'))
    assert "checked store is not supported for ColumnMajor" in unsupported
    assert "defined_nowhere" in undefined


def test_a_build_is_for_its_own_tile_alone(null_driver, second_tile):
    """So the compiler prints as much with three cards in the context as with one."""
    code = f"""
        from pyjm._compiler import translation
        from pyjm._devices import loading
        from pyjm._devices.backends import NATIVE
        queue = pyjm.Target({second_tile!r}).queue
        text = NATIVE.source("PYJM_KERNEL(1) k() {{}}", arch="pvc")
        loading.load_kernel(text, "k", queue, reuse_machine_code=False).launch(queue, [1], [1], [])
        print("tiles:", queue.sycl_context.device_count)
    """
    listings = {"IGC_PrintToConsole": "1", "IGC_PrintAfter": "EmitPass"}
    one, three = (null_driver.python(code, **listings, CreateMultipleRootDevices=n) for n in "13")
    assert ("tiles: 2" in one, "tiles: 6" in three) == (True, True)
    assert len(three.splitlines()) == len(one.splitlines()) > 100


NATIVE_MODULE = f"""
import hashlib
from pyjm._compiler import translation
from pyjm._devices import loading
from pyjm._devices.backends import NATIVE
settings = dict(arch="pvc", includes=["pyjm/matrix.hpp"])
text = NATIVE.source({COLUMN_MAJOR_CHECKED_STORE!r}, **settings)
print(hashlib.sha256(translation.translate(text)["refused"]).hexdigest())
"""


def test_source_becomes_the_same_module_whatever_devices_there_are(null_driver, tmp_path):
    from pyjm._compiler import translation
    from pyjm._devices.backends import NATIVE

    settings = {"arch": "pvc", "includes": ["pyjm/matrix.hpp"]}
    module = translation.translate(NATIVE.source(COLUMN_MAJOR_CHECKED_STORE, **settings))
    on_a_plain_cpu = hashlib.sha256(module["refused"]).hexdigest()
    for number, devices in enumerate(["*:*", "opencl:cpu", "level_zero:gpu", "!*:*"]):
        variables = {"ONEAPI_DEVICE_SELECTOR": devices, "PYJM_CACHE_DIR": f"{tmp_path}/{number}"}
        assert null_driver.python(NATIVE_MODULE, **variables) == on_a_plain_cpu, devices
