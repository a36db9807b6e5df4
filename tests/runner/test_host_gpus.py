from pci_bus import BMC, INTEGRATED, NETWORK, PVC_CARD, install_cards

from pyjm._devices import host_gpus


def test_only_intels_display_devices_are_gpus(tmp_path, monkeypatch):
    bus = install_cards(tmp_path, monkeypatch, PVC_CARD, BMC, NETWORK, INTEGRATED)
    (bus / "0000:ff:00.0").mkdir()  # one that is being removed has no attributes
    found = host_gpus.intel_gpus()
    assert found == ["0000:00:02.0", "0000:29:00.0"]
    assert [host_gpus.is_integrated(address) for address in found] == [True, False]


def test_a_host_with_no_pci_bus_has_no_gpus(tmp_path, monkeypatch):
    monkeypatch.setattr(host_gpus, "PCI_DEVICES", tmp_path / "absent")
    assert host_gpus.intel_gpus() == []
