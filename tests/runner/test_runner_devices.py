"""Choosing among GPUs that the null driver cannot pose as. tests/null_driver has the rest."""

from types import SimpleNamespace

import pytest

from pyjm._devices import discovery
from pyjm._errors import DeviceError
from pyjm._hardware.profiles import profile_named
from pyjm.conformance.plugin import machine

PVC = profile_named("pvc")


def gpu(filter_string, profile=PVC, combinations=PVC.combinations):
    return SimpleNamespace(
        name="a GPU",
        filter_string=filter_string,
        backend=filter_string.partition(":")[0],
        parent_device=None,
        is_gpu=True,
        is_cpu=False,
        hardware=discovery.Hardware("some_gpu", profile, combinations),
    )


@pytest.fixture
def install(monkeypatch):
    def install(*gpus):
        def queue_for(device):
            device = getattr(device, "sycl_device", device)
            named = [one for one in gpus if device in (None, one, one.filter_string)]
            return SimpleNamespace(sycl_device=named[0])

        monkeypatch.delenv("ZE_FLAT_DEVICE_HIERARCHY", raising=False)
        monkeypatch.setattr(discovery, "all_devices", lambda: list(gpus))
        monkeypatch.setattr(discovery, "hardware_of", lambda device: device.hardware)
        monkeypatch.setattr(discovery, "queue_for", queue_for)

    return install


def chosen(*names, arch=None, backend="auto"):
    targets = machine.choose_targets(names, arch, backend)
    return [(target.device.filter_string, target.backend) for target in targets]


def test_device_all_leaves_out_a_gpu_with_no_matrix_hardware(install):
    install(gpu("level_zero:gpu:0", None, ()), gpu("level_zero:gpu:1"))
    assert chosen("ALL") == [("level_zero:gpu:1", "native")]


def test_device_all_refuses_mixed_profiles(install):
    install(gpu("level_zero:gpu:0"), gpu("level_zero:gpu:1", profile_named("dg2")))
    with pytest.raises(ValueError, match="these devices differ"):
        chosen("all")


def test_a_gpu_that_hides_its_engine_is_portable_only_when_told(install):
    install(gpu("level_zero:gpu:0", combinations=()))
    with pytest.raises(DeviceError, match="reports no matrix combinations"):
        chosen()
    assert chosen(backend="portable") == [("level_zero:gpu:0", "portable")]
