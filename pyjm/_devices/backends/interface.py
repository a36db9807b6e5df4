"""The questions that every back end answers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import ClassVar

from pyjm._compiler.source import Source
from pyjm._devices.hardware import Hardware
from pyjm._hardware.gaps import Gap
from pyjm._hardware.operation import Operation
from pyjm._hardware.profiles import Profile
from pyjm._rules.verdict import Verdict


class Backend(ABC):
    name: ClassVar[str]  # as `Target` and reports spell it
    # Whether its calls reach DPC++'s own functions, and through them the matrix hardware.
    uses_matrix_engine: ClassVar[bool]
    macros: ClassVar[tuple[str, ...]]  # the definitions that select it in <pyjm/config.hpp>
    includes: ClassVar[tuple[str, ...]]  # what each of its kernels needs
    # For `source`, if a kernel's tiles need 256 registers a thread rather than 128.
    large_register_options: ClassVar[tuple[str, ...]]

    def source(
        self,
        body: str,
        *,
        arch: str,
        includes: Iterable[str] = (),
        sub_group_size: int = 0,
        checks: bool = False,
        unroll: bool = False,
        options: Iterable[str] = (),
    ) -> Source:
        """A translation unit in which <pyjm/matrix.hpp> means this back end."""
        macros = [
            *self.macros,
            f"PYJM_ARCH {arch}",
            f"PYJM_SUB_GROUP_SIZE {sub_group_size}",
            f"PYJM_CHECKS {int(checks)}",
            f"PYJM_UNROLL {int(unroll)}",
        ]
        lines = [f"#define {macro}" for macro in macros]
        lines += [f"#include <{name}>" for name in ("entry.hpp", *self.includes, *includes)]
        return Source("\n".join([*lines, body]), tuple(options))

    @abstractmethod
    def why_unavailable(self, hardware: Hardware, profile: Profile) -> str | None:
        """Why a device with this hardware cannot run it under `profile`, or None if it can."""

    @abstractmethod
    def gaps(self, arch: str, operations: Iterable[Operation]) -> list[Gap]:
        """The known gaps of its compiler that these operations fall into, in their order."""

    @abstractmethod
    def needs_fallback(self, verdict: Verdict) -> bool:
        """Whether a legal access with these warnings would lose data, unless it is a fallback."""

    @abstractmethod
    def copies_between_lanes(self, profile: Profile) -> bool:
        """Whether joint_matrix_copy is right for two tiles that give a lane different elements."""
