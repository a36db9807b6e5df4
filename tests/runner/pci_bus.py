"""A folder that looks like sysfs's list of PCI devices."""

from pyjm._devices import host_gpus

# Address, vendor and class.
PVC_CARD = "0000:29:00.0", "0x8086", "0x038000"
INTEGRATED = "0000:00:02.0", "0x8086", "0x030000"
BMC = "0000:02:00.0", "0x1a03", "0x030000"
NETWORK = "0000:01:00.0", "0x8086", "0x020000"


def install_cards(folder, monkeypatch, *cards):
    bus = folder / "pci"
    for address, vendor, kind in cards:
        (bus / address).mkdir(parents=True)
        (bus / address / "vendor").write_text(f"{vendor}\n")
        (bus / address / "class").write_text(f"{kind}\n")
    monkeypatch.setattr(host_gpus, "PCI_DEVICES", bus)
    return bus
