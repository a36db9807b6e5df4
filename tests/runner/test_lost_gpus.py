"""A node whose driver shows none of its GPUs must not pass on its CPU."""

import pytest
from pci_bus import BMC, INTEGRATED, PVC_CARD, install_cards

from pyjm._devices import discovery
from pyjm._errors import DeviceError
from pyjm._hardware.profiles import profile_named
from pyjm.conformance.plugin.machine import choose_targets


@pytest.fixture
def amx_host_with(target, tmp_path, monkeypatch):
    spr = profile_named("spr")
    amx = discovery.Hardware("intel_cpu_spr", spr, spr.combinations)
    monkeypatch.setattr(discovery, "all_devices", lambda: [target.device])
    monkeypatch.setattr(discovery, "hardware_of", lambda device: amx)
    return lambda *cards: install_cards(tmp_path, monkeypatch, *cards)


def chosen(names, backend, arch=None):
    return [(target.arch, target.backend) for target in choose_targets(names, arch, backend)]


@pytest.mark.parametrize(
    ("names", "backend"), [(["all"], "native"), (["all"], "auto"), ([], "native")]
)
def test_a_card_that_sycl_does_not_show_stops_the_run(amx_host_with, names, backend):
    amx_host_with(PVC_CARD, BMC)
    with pytest.raises(DeviceError, match=r"\(PCI 0000:29:00.0\).*--device cpu"):
        chosen(names, backend)


def test_a_run_that_asks_for_nothing_is_warned_and_one_that_names_the_cpu_is_not(
    amx_host_with, capsys
):
    amx_host_with(PVC_CARD)
    assert chosen(["cpu"], "native") == [("spr", "native")]
    assert capsys.readouterr().err == ""
    assert chosen([], "auto") == [("spr", "native")]
    assert "SYCL shows no GPU" in capsys.readouterr().err


def test_a_host_with_amx_alone_runs_on_it_unless_pvc_is_asked_for(amx_host_with):
    amx_host_with(BMC, INTEGRATED)
    assert chosen(["all"], "native") == [("spr", "native")]
    with pytest.raises(DeviceError, match="it is a spr, and the profile asked for is pvc"):
        chosen(["all"], "native", "pvc")
