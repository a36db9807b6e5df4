"""Intel GPU hardware on this host, as the PCI bus lists it whether or not a driver works."""

from pathlib import Path

PCI_DEVICES = Path("/sys/bus/pci/devices")

_INTEL = "0x8086"
_DISPLAY_CLASS = "0x03"  # VGA, 3D and other display controllers; a PVC is 0x038000
_INTEGRATED_SLOT = "0000:00:02."


def intel_gpus() -> list[str]:
    """The PCI address of each. A server's BMC has a graphics chip too, but of another vendor."""
    return sorted(
        device.name
        for device in PCI_DEVICES.glob("*")
        if _attribute(device, "vendor") == _INTEL
        and _attribute(device, "class").startswith(_DISPLAY_CLASS)
    )


def is_integrated(address: str) -> bool:
    """Graphics inside an Intel processor are always device 2 of the first bus."""
    return address.startswith(_INTEGRATED_SLOT)


def _attribute(device: Path, name: str) -> str:
    try:
        return (device / name).read_text().strip()
    except OSError:  # the device has just left the bus
        return ""
