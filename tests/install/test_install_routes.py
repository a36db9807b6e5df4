"""Each way to install pyjm. A runtime takes 1.6 GB, so each environment covers several.

checkout -> sdist -> wheel, built by Python 3.13 in pip's isolated environment
    -> beside the oldest runtime, and that moved to a path with spaces
    -> from a wheelhouse, with no index, beside the newest runtime
checkout -> git URL, built without SYCL
"""

import os
import re
import shutil
import subprocess
import tarfile
import tomllib
import zipfile
from pathlib import Path

import pytest
from environments import Environment, other_python

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
BUILD_TOOLS = [line for line in PROJECT["build-system"]["requires"] if ";" not in line]
PORTABLE_DEPENDENCIES = [line for line in PROJECT["project"]["dependencies"] if ";" not in line]
OLDEST_RUNTIME = re.search(r"intel-sycl-rt>=([\d.]+)", str(PROJECT["project"]))[1]

MATMUL = """
import ml_dtypes, numpy as np, pyjm
a = np.random.default_rng(0).integers(-8, 8, (70, 70)).astype(ml_dtypes.bfloat16)
assert (pyjm.matmul(a, a) == a.astype(float) @ a.astype(float)).all()
print(pyjm.__file__)
"""


def git(*arguments, cwd):
    return subprocess.check_output(["git", *arguments], cwd=cwd, text=True)


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    yield folder
    shutil.rmtree(folder)  # pytest would keep these gigabytes for three runs


@pytest.fixture(scope="module")
def checkout(room):
    """The working tree as a repository of its own, with the litter that use leaves in one."""
    folder = room / "a checkout"
    for name in git("ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git("init", "--quiet", cwd=folder)
    git("add", ".", cwd=folder)
    git("-c", "user.name=test", "-c", "user.email=", "commit", "--quiet", "-m", "test", cwd=folder)
    for name in (".venv/bin/x", ".tools/x", "build/x", "pyjm/__pycache__/x.pyc"):
        (folder / name).parent.mkdir(parents=True)
        (folder / name).touch()
    return folder


@pytest.fixture(scope="module")
def builder(room):
    """It has no dpctl, like a machine for which Intel ships none."""
    environment = Environment(room / "builder")
    environment.install(*BUILD_TOOLS, *PORTABLE_DEPENDENCIES, "cmake", "ninja")
    return environment


@pytest.fixture(scope="module")
def sdist(room, checkout, builder):
    hook = f"import scikit_build_core.build as b; b.build_sdist({str(room)!r})"
    builder.python(hook, cwd=checkout)
    return next(room.glob("pyjm-*.tar.gz"))


@pytest.fixture(scope="module")
def wheel(room, sdist):
    """It lies in a wheelhouse with all that it needs."""
    environment = Environment(room / "wheel-builder", other_python())
    environment.run("pip", "wheel", "--quiet", "--wheel-dir", room / "wheelhouse", sdist)
    return next(room.glob("wheelhouse/pyjm-*.whl"))


@pytest.fixture(scope="module")
def oldest(room, wheel):
    environment = Environment(room / "oldest", other_python())
    pins = [f"{name}=={OLDEST_RUNTIME}.*" for name in ("intel-sycl-rt", "intel-opencl-rt")]
    environment.install(wheel, *pins)
    assert environment.version_of("intel-sycl-rt").startswith(OLDEST_RUNTIME)
    return environment


@pytest.fixture(scope="module")
def newest(room, wheel):
    environment = Environment(room / "offline", other_python())
    environment.install("--isolated", "--no-index", "--find-links", wheel.parent, "pyjm")
    return environment


@pytest.fixture(scope="module", params=["oldest", "newest"])
def installed(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def without_sycl(builder, checkout):
    flags = ("--no-deps", "--no-build-isolation", "-Ccmake.define.PYJM_WITH_SYCL=OFF")
    builder.install(*flags, f"git+{checkout.as_uri()}")
    return builder


def assert_validates(environment):
    command = ("pyjm", "check", "--dtype", "bf16", "--stride")
    assert "Next legal stride: 1032" in environment.run(*command, "1030", status=1)
    environment.run(*command, "1056")


def test_the_sdist_is_the_tracked_files(sdist, checkout):
    with tarfile.open(sdist) as archive:
        names = {name.split("/", 1)[1] for name in archive.getnames()}
    assert names == {"PKG-INFO", *git("ls-files", cwd=checkout).splitlines()}


@pytest.mark.device
def test_the_wheel_is_the_package_with_its_sources_and_extensions(wheel, checkout):
    tracked = git("ls-files", "pyjm", "conformance", "sycl_src", cwd=checkout).splitlines()
    expected = {
        "pyjm/" + name.removeprefix("pyjm/") for name in tracked if "/bindings/" not in name
    }
    with zipfile.ZipFile(wheel) as archive:
        names = {name for name in archive.namelist() if not re.search(r"\.dist-info/|/$", name)}
    extensions = {name for name in names if name.endswith(".so")}
    assert names - extensions == expected
    assert {name.split(".")[0] + ".pyi" for name in extensions} | {"pyjm/py.typed"} <= names
    assert len(extensions) == 3


@pytest.mark.device
def test_matmul_and_check(installed):
    assert str(installed.prefix) in installed.python(MATMUL)
    assert_validates(installed)


@pytest.mark.device
def test_conformance_cases_pass(installed):
    output = installed.run("pyjm", "conform", "-n", "1", "-k", "tf32 and round")
    assert re.search(r"PASSED: [1-9]\d* pass", output)


@pytest.mark.device
def test_python_in_the_checkout_uses_the_installed_package(installed, checkout):
    assert str(installed.prefix) in installed.python(MATMUL, cwd=checkout)
    assert "opencl:cpu" in installed.run("python", "-m", "pyjm", "devices", cwd=checkout)


@pytest.mark.device
def test_another_oneapi_on_the_library_path_changes_nothing(installed):
    icpx = os.environ.get("PYJM_CXX") or shutil.which("icpx")
    if not icpx:
        pytest.skip("needs another oneAPI: set PYJM_CXX to its icpx")
    installed.python(MATMUL, variables={"LD_LIBRARY_PATH": str(Path(icpx).parents[1] / "lib")})


@pytest.mark.device
def test_a_space_in_the_environments_path_is_named_as_the_drivers_trouble(room, oldest):
    moved = room / "a path with spaces"
    shutil.copytree(oldest.prefix, moved, symlinks=True, copy_function=os.link)
    # An absolute path replaces the environment's own.
    command = (moved / "bin/python", "-m", "pyjm")
    assert "path has a space" in oldest.run(*command, "devices", status=1)
    oldest.run(*command, "check", "--dtype", "bf16", "--stride", "32")


def test_python_in_an_unbuilt_checkout_says_how_to_build(room, checkout):
    output = Environment(room / "empty").python("import pyjm", cwd=checkout, status=1)
    assert "pip install ." in output


def test_validation_needs_no_sycl(without_sycl):
    assert_validates(without_sycl)
    code = "import numpy, pyjm; print(pyjm.check_array(numpy.zeros((8, 1030), 'float16')))"
    assert "1032" in without_sycl.python(code)
    assert "bf16" in without_sycl.run("pyjm", "devices", "--arch", "pvc")


def test_device_calls_explain_themselves_without_sycl(without_sycl):
    for command in ("devices", "conform"):
        output = without_sycl.run("pyjm", command, status=1)
        assert "no SYCL runtime" in output
        assert "Traceback" not in output
    assert "DeviceError: there is no SYCL runtime" in without_sycl.python(MATMUL, status=1)
