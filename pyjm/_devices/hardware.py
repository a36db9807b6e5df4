"""A device's matrix hardware, as `discovery.hardware_of` finds it."""

from dataclasses import dataclass

from pyjm._hardware.profiles import Combination, Profile


@dataclass(frozen=True)
class Hardware:
    architecture: str  # as DPC++ names it
    profile: Profile | None  # None if pyjm knows of no matrix hardware in that architecture
    combinations: tuple[Combination, ...]  # what the device itself reports
