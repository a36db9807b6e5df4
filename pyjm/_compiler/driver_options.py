"""The options that an ordinary SYCL program passes to the driver's compiler.

Half of them are chosen by icpx and half by the SYCL runtime. pyjm goes through neither when it
builds, and must still qualify the code that users get, so it makes the same choices here.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from pyjm._compiler.images import Image
from pyjm._compiler.source import LARGE_REGISTERS

_REGISTER_MODE_FLAG = "-ftarget-register-alloc-mode="
_AUTOMATIC = "-ze-intel-enable-auto-large-GRF-mode"
_REGISTER_MODES = {
    "pvc:auto": _AUTOMATIC,
    "pvc:large": LARGE_REGISTERS,
    "pvc:small": "-ze-intel-128-GRF-per-thread",
    "pvc:default": "",
}
_GRF_SIZES = {0: _AUTOMATIC, 256: LARGE_REGISTERS, 512: "-ze-opt-register-file-size=512"}
_COMPILE_FAST = "-igc_opts 'PartitionUnit=1,SubroutineThreshold=50000'"


@dataclass(frozen=True)
class Driver:
    is_gpu: bool
    is_pvc: bool
    is_level_zero: bool


def driver_options(image: Image, flags: Sequence[str], driver: Driver) -> str:
    """`flags` are those that the image was compiled with."""
    chosen = os.environ.get("SYCL_PROGRAM_COMPILE_OPTIONS")
    options = [
        *(_from_flags(image, flags, driver) if chosen is None else [chosen]),
        *(_from_properties(image) if driver.is_gpu else []),
        _optimisation(image, driver) if chosen is None else "",
        os.environ.get("SYCL_PROGRAM_APPEND_COMPILE_OPTIONS", ""),
        os.environ.get("SYCL_PROGRAM_LINK_OPTIONS", ""),
        os.environ.get("SYCL_PROGRAM_APPEND_LINK_OPTIONS", ""),
    ]
    return " ".join(filter(None, options))


def _register_mode(flags: Sequence[str]) -> str:
    """The driver's option for the last -ftarget-register-alloc-mode, or for icpx's default."""
    modes = [
        mode
        for flag in flags
        if flag.startswith(_REGISTER_MODE_FLAG)
        for mode in flag.removeprefix(_REGISTER_MODE_FLAG).split(",")
    ]
    if unknown := [mode for mode in modes if mode not in _REGISTER_MODES]:
        raise ValueError(
            f"{_REGISTER_MODE_FLAG}{unknown[0]} is no register mode. Choose one of "
            f"{', '.join(_REGISTER_MODES)}."
        )
    return _REGISTER_MODES[modes[-1] if modes else "pvc:auto"]


def _from_flags(image: Image, flags: Sequence[str], driver: Driver) -> list[str]:
    register_mode = _register_mode(flags)  # a bad one is refused on every device
    debug_levels = [flag for flag in flags if flag in ("-g", "-g0", "-g1", "-g2", "-g3")]
    is_precise = {"-foffload-fp32-prec-div", "-foffload-fp32-prec-sqrt"} & set(flags)
    prefix = "-ze" if driver.is_level_zero else "-cl"
    return [
        "-g" if debug_levels and debug_levels[-1] != "-g0" else "",
        register_mode if driver.is_pvc else "",
        _COMPILE_FAST if driver.is_gpu and "-ftarget-compile-fast" in flags else "",
        f"{prefix}-fp32-correctly-rounded-divide-sqrt" if is_precise else "",
        image.driver_options,
    ]


def _from_properties(image: Image) -> list[str]:
    registers = "" if image.grf_size is None else _GRF_SIZES.get(image.grf_size, "")
    if image.is_esimd:
        return [
            "-vc-codegen -disable-finalizer-msg",
            registers.replace(LARGE_REGISTERS, "-doubleGRF"),
        ]
    return [registers]


def _optimisation(image: Image, driver: Driver) -> str:
    if image.opt_level is None or image.is_esimd:
        return ""
    if image.opt_level == 0:
        return "-ze-opt-disable" if driver.is_level_zero else "-cl-opt-disable"
    return "-ze-opt-level=2" if driver.is_level_zero else ""
