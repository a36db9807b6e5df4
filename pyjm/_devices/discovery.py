"""Finding devices, and what matrix hardware they have."""

from functools import cache

from pyjm._compiler.driver_options import Driver
from pyjm._devices.hardware import Hardware
from pyjm._devices.signals import preserve_signal_handlers
from pyjm._errors import DeviceError
from pyjm._hardware.profiles import PROFILES, read_combinations
from pyjm._oneapi.forks import require_unforked
from pyjm._oneapi.installation import cpu_driver
from pyjm._oneapi.level_zero import old_loader_advice
from pyjm._oneapi.libraries import dpctl, sycl
from pyjm._paths import has_space
from pyjm._wording import shown, suggestion

_NO_GPU = (
    "No GPU is visible. An Intel GPU needs its compute driver (the packages libze-intel-gpu1, "
    "libze1 and intel-opencl-icd), and access to /dev/dri, usually through the group `render`."
)
_NO_LEVEL_ZERO = (
    "Only OpenCL shows a GPU, while SYCL programs prefer Level Zero. That needs the packages "
    "libze-intel-gpu1 and libze1 (1.21 or later), and an ONEAPI_DEVICE_SELECTOR that allows it."
)


@cache
def hardware_of(device: dpctl.SyclDevice) -> Hardware:
    names = sycl.architecture_names(device) or ["unknown"]
    profile = next((entry for entry in PROFILES.values() if entry.dpcpp_name in names), None)
    return Hardware(names[0], profile, read_combinations(sycl.matrix_combinations(device)))


def driver_of(device: dpctl.SyclDevice) -> Driver:
    return Driver(
        is_gpu=bool(device.is_gpu),
        is_pvc=device.is_gpu and hardware_of(device).profile == PROFILES["pvc"],
        is_level_zero=device.backend == dpctl.backend_type.level_zero,
    )


def all_devices() -> list[dpctl.SyclDevice]:
    """GPUs first, and Level Zero's before OpenCL's view of the same ones."""
    require_unforked()
    return sorted(
        dpctl.get_devices(),
        key=lambda device: (not device.is_gpu, device.backend != dpctl.backend_type.level_zero),
    )


def name_of(device: dpctl.SyclDevice) -> str:
    """The filter string that selects a device, or the one it is part of."""
    while device.parent_device is not None:
        device = device.parent_device
    return str(device.filter_string)


def missing_cpu_advice() -> str:
    if (driver := cpu_driver()) is None:
        return "The CPU device comes with the package intel-opencl-rt: pip install intel-opencl-rt."
    return (
        "The CPU driver is installed, so either ONEAPI_DEVICE_SELECTOR hides it, or dpctl or dpnp "
        "looked for devices before pyjm was imported. Import pyjm first, or set "
        f"OCL_ICD_FILENAMES={driver}."
    )


def missing_device_advice() -> list[str]:
    """What may be wrong with the machine, judged by the kinds of device that it does not show."""
    devices = all_devices()
    gpu_drivers = {device.backend for device in devices if device.is_gpu}
    advice = []
    if dpctl.backend_type.level_zero not in gpu_drivers and (loader := old_loader_advice()):
        advice.append(loader)
    elif not gpu_drivers:
        advice.append(_NO_GPU)
    elif gpu_drivers == {dpctl.backend_type.opencl}:
        advice.append(_NO_LEVEL_ZERO)
    if not any(device.is_cpu for device in devices):
        advice.append(f"No CPU device is visible. {missing_cpu_advice()}")
    return advice


def default_device() -> dpctl.SyclDevice:
    devices = all_devices()
    if not devices:
        raise DeviceError(f"no SYCL device is visible. {missing_cpu_advice()}")
    # A GPU that should have an engine is chosen even if it reports none, so that the fault shows.
    matrix_gpus = [device for device in devices if device.is_gpu and hardware_of(device).profile]
    cpus = [device for device in devices if device.is_cpu]
    return (matrix_gpus or cpus or devices)[0]


def queue_for(device: object) -> dpctl.SyclQueue:
    """A device's queue is dpctl's cached one, which dpnp uses too."""
    require_unforked()
    if isinstance(device, dpctl.SyclQueue):
        return device
    if device is None:
        device = default_device()
    elif isinstance(device, str):
        device = _select(device)
    elif not isinstance(device, dpctl.SyclDevice):
        raise TypeError(
            "device must be a filter string such as 'level_zero:gpu:0', a dpctl.SyclDevice or a "
            f"dpctl.SyclQueue, not {shown(device)}."
        )
    try:
        with preserve_signal_handlers():
            return dpctl.get_device_cached_queue(device)
    except dpctl.SyclQueueCreationError:
        raise _did_not_start(device) from None


def _did_not_start(device: dpctl.SyclDevice) -> DeviceError:
    advice = "Set DPCTL_VERBOSITY=error to see the driver's reason."
    if device.is_cpu and (driver := cpu_driver()) and has_space(driver):
        advice = (
            f"Intel's CPU driver cannot start from a path with a space, as {driver.resolve()} is, "
            "and pyjm found no place for a copy. Set PYJM_CACHE_DIR to a folder with no space in "
            "its path and 100 MB free."
        )
    return DeviceError(f"the driver of {name_of(device)} did not start. {advice}")


def _select(filter_string: str) -> dpctl.SyclDevice:
    name = filter_string.strip().lower().replace("-", "_")
    try:
        return dpctl.SyclDevice(name)
    except (dpctl.SyclDeviceCreationError, ValueError):
        visible = [name_of(device) for device in all_devices()]
        hint = suggestion(name, {*visible, *(each.split(":")[1] for each in visible)}, 0.8)
        if name in PROFILES:
            hint = " That is an architecture, and goes in `arch`."
        advice = f"Visible devices: {', '.join(visible)}." if visible else missing_cpu_advice()
        if name.startswith(("level_zero", "gpu")) and (loader := old_loader_advice()):
            advice += f" {loader}"
        raise DeviceError(f"no device matches {shown(filter_string)}.{hint} {advice}") from None
