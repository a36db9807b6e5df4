"""What the runner does for GPUs, shown on stand-ins for them."""

from types import SimpleNamespace

import pytest

pytest.importorskip("dpctl", reason="the runner imports Intel's SYCL runtime")

from pyjm._errors import DeviceError
from pyjm._restrictions.operation import TileOperation
from pyjm._restrictions.profiles import profile_named
from pyjm._runtime import devices
from pyjm.conformance.case import Case, KernelSource
from pyjm.conformance.runner import builds, execute, machine
from pyjm.conformance.runner.plan import Settings
from pyjm.conformance.runner.workspace import Workspace

PVC = profile_named("pvc")
CHECKED_STORE = TileOperation("store", "fp32", "accumulator", 8, 16, form="checked")


def gpu(filter_string, profile=PVC, combinations=PVC.combinations):
    return SimpleNamespace(
        name="a GPU",
        filter_string=filter_string,
        backend=filter_string.partition(":")[0],
        parent_device=None,
        is_gpu=True,
        is_cpu=False,
        hardware=devices.Hardware("some_gpu", profile, combinations),
    )


@pytest.fixture
def install(monkeypatch):
    def install(*gpus):
        def queue_for(device):
            device = getattr(device, "sycl_device", device)
            named = [one for one in gpus if device in (None, one, one.filter_string)]
            return SimpleNamespace(sycl_device=named[0])

        monkeypatch.delenv("ZE_FLAT_DEVICE_HIERARCHY", raising=False)
        monkeypatch.setattr(devices, "all_devices", lambda: list(gpus))
        monkeypatch.setattr(devices, "hardware_of", lambda device: device.hardware)
        monkeypatch.setattr(devices, "queue_for", queue_for)

    return install


def chosen(*names, arch=None, backend="auto"):
    targets = machine.choose_targets(names, arch, backend)
    return [(target.device.filter_string, target.backend) for target in targets]


def test_device_all_takes_each_matrix_tile_once_through_level_zero(install):
    tiles = [gpu(f"{api}:gpu:{index}") for api in ("level_zero", "opencl") for index in (1, 2)]
    install(gpu("level_zero:gpu:0", None, ()), *tiles)
    assert chosen("ALL") == [("level_zero:gpu:1", "native"), ("level_zero:gpu:2", "native")]


def test_device_all_refuses_whole_cards_and_mixed_profiles(install, monkeypatch):
    install(gpu("level_zero:gpu:0"), gpu("level_zero:gpu:1", profile_named("dg2")))
    with pytest.raises(ValueError, match="these devices differ"):
        chosen("all")
    monkeypatch.setenv("ZE_FLAT_DEVICE_HIERARCHY", "COMPOSITE")
    with pytest.raises(ValueError, match="Set it to FLAT"):
        chosen("all")


def test_a_gpu_that_hides_its_engine_is_portable_only_when_told(install):
    install(gpu("level_zero:gpu:0", combinations=()))
    with pytest.raises(DeviceError, match="reports no matrix combinations"):
        chosen()
    assert chosen(backend="portable") == [("level_zero:gpu:0", "portable")]


@pytest.fixture
def run_on_gpu(install, monkeypatch, tmp_path_factory):
    """Gives the record, and the keywords of each kernel load."""

    def run_on_gpu(operation, *, load_store_opt=None):
        def load_kernel(*_, **how):
            loads.append(how)
            return "loaded"

        def body(context):
            context.kernel.launches = 1  # a stand-in cannot launch

        loads = []
        install(gpu("level_zero:gpu:0"))
        monkeypatch.setattr(builds, "translate", lambda source: {"k": b""})
        monkeypatch.setattr(execute, "load_kernel", load_kernel)
        settings = Settings("", "pvc", "native", "quick", False, 0, load_store_opt, 60, 60)
        workspace, kernel = (
            Workspace(tmp_path_factory.mktemp("run")),
            KernelSource("k", "", (), 16, (operation,)),
        )
        executor = execute.Executor(
            settings, "level_zero:gpu:0", workspace, workspace.files_of("w")
        )
        return executor.run(Case("a", "store", ("", ""), body, kernel), [kernel]), loads

    return run_on_gpu


def test_a_gpu_never_reuses_machine_code(run_on_gpu):
    record, loads = run_on_gpu(CHECKED_STORE)
    assert (record.outcome, loads) == ("pass", [{"reuse_machine_code": False}])


def test_the_drivers_fallback_flag_switches_checked_access_off(run_on_gpu):
    assert run_on_gpu(CHECKED_STORE, load_store_opt=1)[0].outcome == "unsupported"
    assert run_on_gpu(CHECKED_STORE, load_store_opt=3)[0].outcome == "pass"
