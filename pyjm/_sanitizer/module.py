"""Launching kernels that were built with checks, and reading what they found."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from pyjm import _cxx_rules
from pyjm._compiler.source import Source, headers_digest
from pyjm._compiler.spirv import symbol_of
from pyjm._compiler.translation import translate_to_images
from pyjm._devices.loading import DeviceKernel, LocalMemory, kernel_of, load_image
from pyjm._devices.memory import DeviceBuffer
from pyjm._devices.target import Target, profile_of
from pyjm._oneapi.libraries import dpctl
from pyjm._rules.verdict import Verdict
from pyjm._sanitizer.arrays import ListedArray
from pyjm._sanitizer.findings import verdict_of_log
from pyjm._sanitizer.log import LOG, Span, new_log, offset_of, operation_count

_ATTACH = "pyjm_detail_attach_log"
_LOCAL_TABLE = b"pyjm_detail_local_table"  # see <pyjm/checks/instrument.hpp>


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    operations: int
    faults: Any  # the `python_faults` of <pyjm/checks/log.hpp>, which only jit kernels record


def with_log(source: Source) -> Source:
    """All kernels share one module, and so the variable that holds the log's address."""
    return replace(
        source,
        text=f"#define PYJM_DETAIL_LOG\n{source.text}\n#include <pyjm/checks/attach.hpp>\n",
        options=(*source.options, "-fsycl-device-code-split=off"),
    )


class CheckedModule:
    """The kernels of a source that `with_log` gave, on one queue."""

    def __init__(self, source: Source, queue: dpctl.SyclQueue, built_for: str) -> None:
        self._queue = queue
        image = translate_to_images(source)[built_for]
        self._taking_local_sizes: list[str] = []
        if _LOCAL_TABLE in image.spirv:
            spirv, self._taking_local_sizes = _cxx_rules.instrument_local_memory(image.spirv)
            image = replace(image, spirv=spirv)
        self._module = load_image(image, source, built_for, queue)
        self._kernels: dict[str, DeviceKernel] = {}
        self._log = DeviceBuffer(queue, LOG.itemsize)
        self._log_in_use = threading.Lock()
        self.kernel(_ATTACH).launch(queue, [1], [1], [self._log.pointer])

    def kernel(self, name: str) -> DeviceKernel:
        if name not in self._kernels:
            self._kernels[name] = kernel_of(self._module, name)
        return self._kernels[name]

    def launch(
        self,
        name: str,
        target: Target,
        global_range: Sequence[int],
        local_range: Sequence[int],
        arguments: list[Any],
        allocations: Iterable[Span] | None,
        arrays: Sequence[ListedArray] = (),
    ) -> Outcome:
        """Every tile in global memory must lie inside one of `allocations`, unless that is None.

        `arrays` are what the first of those hold.
        """
        if symbol_of(name) in self._taking_local_sizes:
            arguments = [*arguments, _local_sizes(arguments)]
        log = new_log(allocations, arrays)
        raw = log.reshape(1).view(np.uint8)
        listed = offset_of("allocations") + log["allocations"][: log["allocations_used"]].nbytes
        with self._log_in_use:
            self._log.write(raw[:listed])
            self.kernel(name).launch(self._queue, global_range, local_range, arguments)
            self._log.read(raw[: offset_of("keys")])
            if log["recorded"]:
                start = offset_of("records")
                end = start + log["records"][: log["recorded"]].nbytes
                self._log.read(raw[start:end], start)
        verdict = verdict_of_log(log, profile_of(target), arrays)
        return Outcome(verdict, operation_count(log), log["faults"])


def _local_sizes(arguments: list[Any]) -> bytes:
    """The `local_sizes` of <pyjm/checks/local_table.hpp>."""
    sizes = np.array([one.bytes for one in arguments if isinstance(one, LocalMemory)], np.uint32)
    return sizes.tobytes().ljust(_cxx_rules.LOCAL_PARAMETER_COUNT * sizes.itemsize, b"\0")


def checked_module(
    source: Source, queue: dpctl.SyclQueue, built_for: str = _ATTACH
) -> CheckedModule:
    """The driver gets the options that the properties of kernel `built_for` ask for."""
    return _checked_module(source, queue, built_for, headers_digest())


@lru_cache(maxsize=64)
def _checked_module(
    source: Source, queue: dpctl.SyclQueue, built_for: str, _headers: str
) -> CheckedModule:
    return CheckedModule(source, queue, built_for)
