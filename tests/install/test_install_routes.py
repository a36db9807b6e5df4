"""Each way to install pyjm. A build takes a minute, so each environment covers several things.

route     Python  versions  besides
wheel     3.13    newest    from a wheelhouse, with no index
sdist     3.11    oldest    spaces in the paths of the environment, the cache and TMPDIR
git URL   3.11    newest    built with conda's oneAPI activated

A fourth is built without SYCL.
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
from environments import Environment, conda_activation, find_python
from tools_needed import require_compiler, require_icpx

from pyjm._compiler.isa.ocloc import find_ocloc

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
BUILD_TOOLS = [line for line in PROJECT["build-system"]["requires"] if ";" not in line]
PORTABLE_DEPENDENCIES = [line for line in PROJECT["project"]["dependencies"] if ";" not in line]
OLDEST = dict(re.findall(r"([\w-]+)>=([\d.]+)", str(PROJECT["project"]["dependencies"])))
README_EXAMPLE = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
FEW_CASES = ("pyjm", "conform", "-n", "1", "-k", "tf32 and round")

MATMUL = """
import ml_dtypes, numpy as np, pyjm
a = np.random.default_rng(0).integers(-8, 8, (70, 70)).astype(ml_dtypes.bfloat16)
assert (pyjm.matmul(a, a) == a.astype(float) @ a.astype(float)).all()
print(pyjm.__file__)
"""


def git(*arguments, cwd):
    return subprocess.check_output(["git", *arguments], cwd=cwd, text=True)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    yield folder
    shutil.rmtree(folder)  # pytest would keep these gigabytes for three runs


@pytest.fixture(scope="module")
def checkout(workspace):
    """The working tree as a repository of its own, with the litter that use leaves in one."""
    folder = workspace / "a checkout"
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
def builder(workspace):
    """It has no dpctl, like a machine for which Intel ships none."""
    environment = Environment(workspace / "builder")
    environment.install(*BUILD_TOOLS, *PORTABLE_DEPENDENCIES, "cmake", "ninja")
    return environment


@pytest.fixture(scope="module")
def sdist(workspace, checkout, builder):
    hook = f"import scikit_build_core.build as b; b.build_sdist({str(workspace)!r})"
    builder.python(hook, cwd=checkout)
    return next(workspace.glob("pyjm-*.tar.gz"))


@pytest.fixture(scope="module")
def wheel(workspace, checkout):
    """It lies in a wheelhouse with all that it needs."""
    environment = Environment(workspace / "wheel-builder", "3.13")
    environment.run("pip", "wheel", "--quiet", "--wheel-dir", workspace / "wheelhouse", checkout)
    return next(workspace.glob("wheelhouse/pyjm-*.whl"))


@pytest.fixture(scope="module")
def from_wheel(workspace, wheel):
    environment = Environment(workspace / "offline", "3.13")
    environment.install("--isolated", "--no-index", "--find-links", wheel.parent, "pyjm")
    return environment


@pytest.fixture(scope="module")
def from_sdist(workspace, sdist):
    environment = Environment(workspace / "a path with spaces", "3.11")
    environment.install(sdist, *(f"{name}=={version}" for name, version in OLDEST.items()))
    yield environment
    # With spaces in the cache's path and TMPDIR, the driver's second folder is in /tmp.
    driver = environment.python("import os, pyjm; print(os.environ['OCL_ICD_FILENAMES'])").strip()
    if Path(driver).parent.name.startswith("pyjm-driver-"):
        shutil.rmtree(Path(driver).parent)


@pytest.fixture(scope="module")
def from_git(workspace, checkout):
    environment = Environment(workspace / "git", "3.11")
    environment.install(f"git+{checkout.as_uri()}", through=conda_activation())
    return environment


@pytest.fixture(params=["from_wheel", "from_sdist", "from_git"])
def installed(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def without_sycl(builder, checkout):
    flags = ("--no-deps", "--no-build-isolation", "-Ccmake.define.PYJM_WITH_SYCL=OFF")
    builder.install(*flags, checkout)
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
    assert names - extensions == expected | {"pytest_pyjm/__init__.py"}
    assert {name.split(".")[0] + ".pyi" for name in extensions} | {"pyjm/py.typed"} <= names
    assert len(extensions) == 3


@pytest.mark.device
@pytest.mark.parametrize(("route", "version"), [("from_sdist", "3.11"), ("from_wheel", "3.13")])
def test_the_oldest_and_the_newest_python_are_tried(request, route, version):
    if not find_python(version):
        pytest.skip(f"needs Python {version}")
    assert request.getfixturevalue(route).run("python", "-V").startswith(f"Python {version}.")


@pytest.mark.device
def test_the_oldest_and_a_newer_runtime_are_tried(from_sdist, from_wheel):
    for package in ("intel-sycl-rt", "intel-opencl-rt"):
        assert from_sdist.version_of(package).startswith(OLDEST[package])
        assert not from_wheel.version_of(package).startswith(OLDEST[package])


@pytest.mark.device
def test_the_readmes_example_prints_what_it_says(installed):
    promised = re.findall(r"^print\(.*  # ([^:\n]*)", README_EXAMPLE, re.MULTILINE)
    assert promised
    (script := installed.home / "readme.py").write_text(README_EXAMPLE)  # jit reads its source
    assert installed.run("python", script).splitlines() == promised


@pytest.mark.device
def test_matmul_and_check(installed):
    assert str(installed.prefix) in installed.python(MATMUL)
    assert_validates(installed)


@pytest.mark.device
def test_conformance_cases_pass(installed):
    command = FEW_CASES[:2] if installed.home.name == "offline" else FEW_CASES
    assert re.search(r"PASSED: [1-9][\d,]* pass", installed.run(*command))


@pytest.mark.device
def test_the_virtual_pvc_builds_and_runs(installed):
    require_compiler("pvc")
    simulated = ["pyjm", "simulate", "--", "pyjm", "conform", "--case", "tf32.round.nan"]
    output = installed.run(*simulated, variables={"PYJM_OCLOC": find_ocloc()})
    assert "PASSED (simulated): 1 pass" in output


@pytest.mark.device
def test_python_in_the_checkout_uses_the_installed_package(installed, checkout):
    assert str(installed.prefix) in installed.python(MATMUL, cwd=checkout)
    assert "opencl:cpu" in installed.run("python", "-m", "pyjm", "devices", cwd=checkout)


@pytest.mark.device
def test_another_oneapi_on_the_library_path_changes_nothing(installed):
    icpx = require_icpx()
    cold = {"LD_LIBRARY_PATH": str(Path(icpx).parents[1] / "lib"), "PYJM_CACHE_DIR": os.devnull}
    assert str(installed.prefix) in installed.python(MATMUL, variables=cold)


@pytest.mark.device
def test_condas_oneapi_activated_changes_nothing(installed):
    require_icpx()
    if not (activation := conda_activation()):
        pytest.skip("needs micromamba or conda, and PYJM_CXX set to the icpx of dpcpp_linux-64")
    how = {"through": activation, "variables": {"PYJM_CACHE_DIR": os.devnull}}
    assert installed.python("import os; print(os.environ['CXX'])", **how).strip() == "icpx"
    assert re.search(r"PASSED: [1-9]\d* pass", installed.run(*FEW_CASES, **how))


@pytest.mark.device
def test_a_driver_with_no_place_for_its_second_folder_says_what_to_do(workspace, from_sdist):
    unshare = ("unshare", "--map-root-user", "--mount", "sh", "-c")
    through = (*unshare, 'mount --rbind /tmp /tmp && mount -o remount,bind,ro /tmp && "$@"', "sh")
    if not shutil.which("unshare") or subprocess.run([*through, "true"]).returncode:
        pytest.skip("this system lets no process mount a file system of its own")
    twin = from_sdist.home / "twin"  # its driver has no second folder yet
    shutil.copytree(from_sdist.prefix, twin, symlinks=True, copy_function=os.link)
    # An absolute path replaces the environment's own.
    command = (twin / "bin/python", "-m", "pyjm", "devices")
    output = from_sdist.run(*command, through=through, status=1)
    assert "Set PYJM_CACHE_DIR to a folder with no space" in output
    advised = {"PYJM_CACHE_DIR": str(workspace / "cache")}
    # It works even if the cache is deleted between the import and the first call.
    code = f"import pyjm, shutil; shutil.rmtree({str(workspace / 'cache')!r}); print(pyjm.Target())"
    assert "opencl:cpu" in from_sdist.run(command[0], "-c", code, variables=advised)


def test_python_in_an_unbuilt_checkout_says_how_to_build(workspace, checkout):
    output = Environment(workspace / "empty").python("import pyjm", cwd=checkout, status=1)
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
