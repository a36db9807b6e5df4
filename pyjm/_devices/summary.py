"""What `pyjm devices` reports about each device."""

from collections.abc import Iterable
from dataclasses import dataclass

from pyjm._devices import discovery
from pyjm._devices.backends import NATIVE
from pyjm._devices.target import Target, profile_of
from pyjm._hardware.profiles import Combination


@dataclass(frozen=True)
class DeviceSummary:
    name: str  # the filter string that selects it
    is_default: bool
    target: Target
    why_not_native: str | None
    # Those that the device reports if it runs the native back end, and else those of its profile.
    combinations: tuple[Combination, ...]


def summarise_devices() -> list[DeviceSummary]:
    default = discovery.default_device()
    summaries = []
    for device in discovery.all_devices():
        target = Target(device)
        hardware, profile = discovery.hardware_of(target.device), profile_of(target)
        why_not_native = NATIVE.why_unavailable(hardware, profile)
        summary = DeviceSummary(
            name=discovery.name_of(target.device),
            is_default=target.device == default,
            target=target,
            why_not_native=why_not_native,
            combinations=profile.combinations if why_not_native else hardware.combinations,
        )
        summaries.append(summary)
    return summaries


def grouped_by_combinations(devices: Iterable[DeviceSummary]) -> list[list[DeviceSummary]]:
    """Two devices may list the same combinations in different orders, and still share a group."""
    groups: dict[frozenset[Combination], list[DeviceSummary]] = {}
    for device in devices:
        groups.setdefault(frozenset(device.combinations), []).append(device)
    return list(groups.values())
