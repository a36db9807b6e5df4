"""Where a call runs, and under which rules."""

import warnings
from functools import lru_cache

from pyjm._arguments import one_of
from pyjm._devices import discovery
from pyjm._devices.backends import BACKENDS, NATIVE, Backend
from pyjm._devices.hardware import Hardware
from pyjm._devices.pending import finish_pending
from pyjm._errors import DeviceError
from pyjm._hardware.profiles import Profile, profile_named
from pyjm._oneapi.forks import require_unforked
from pyjm._oneapi.libraries import dpctl
from pyjm._wording import shown

_AUTO = "auto"
BACKEND_CHOICES = (_AUTO, *BACKENDS)


class Target:
    """A device, an architecture profile and a back end.

    A device with matrix hardware gets its own profile and the native back end. Any other gets
    `pvc` and the portable one, so that what PVC refuses is refused everywhere.
    """

    def __init__(
        self, device: object = None, arch: str | None = None, backend: str = "auto"
    ) -> None:
        backend = one_of("backend", backend, BACKEND_CHOICES)
        profile = None if arch is None else profile_named(arch)
        self._queue = discovery.queue_for(getattr(device, "sycl_queue", device))  # as dpnp's has
        self._device = self._queue.sycl_device
        self._hardware = discovery.hardware_of(self.device)
        self._profile: Profile = profile or self._hardware.profile or profile_named("pvc")
        self._backend = _choose_backend(backend, self._device, self._hardware, self._profile)
        self._fallback_warning: str | None = None
        if backend == _AUTO and self._hardware.profile and not self._hardware.combinations:
            # The device should have matrix hardware, so its driver is probably broken.
            self._fallback_warning = (
                f"pyjm falls back to the {self.backend} back end on {self.device.name}: "
                f"{NATIVE.why_unavailable(self._hardware, self._profile)}."
            )
        self._shares_host_memory = bool(
            self.device.is_cpu and self.device.has_aspect_usm_system_allocations
        )
        self._allows_vector_code = backend == _AUTO and self._shares_host_memory

    @property
    def queue(self) -> dpctl.SyclQueue:
        return self._queue

    @property
    def device(self) -> dpctl.SyclDevice:
        return self._device

    @property
    def backend(self) -> str:
        """`native` or `portable`, never `auto`."""
        return self._backend.name

    @property
    def arch(self) -> str:
        return self._profile.name

    def __reduce__(self) -> tuple[object, ...]:
        name = discovery.name_of(self.device)
        if self.queue != discovery.queue_for(name):
            raise TypeError(
                "a Target on a queue of your own cannot be pickled or copied. Make one from "
                f"{name!r} instead."
            )
        return Target, (name, self.arch, _AUTO if self._allows_vector_code else self.backend)

    def __repr__(self) -> str:
        name = discovery.name_of(self.device)
        return f"Target(device={name!r}, arch={self.arch!r}, backend={self.backend!r})"


def _choose_backend(
    name: str, device: dpctl.SyclDevice, hardware: Hardware, profile: Profile
) -> Backend:
    if name == _AUTO:
        return next(it for it in BACKENDS.values() if not it.why_unavailable(hardware, profile))
    if reason := BACKENDS[name].why_unavailable(hardware, profile):
        raise DeviceError(
            f"the {name} back end cannot run on {device.name}: {reason}. `pyjm devices` lists "
            "what can; the portable back end runs anywhere."
        )
    return BACKENDS[name]


# A property of Target would be public for good, so the rest of pyjm asks through these functions.


def profile_of(target: Target) -> Profile:
    return target._profile


def backend_of(target: Target) -> Backend:
    return target._backend


def shares_host_memory(target: Target) -> bool:
    """Whether kernels can use NumPy's memory in place."""
    return target._shares_host_memory


def allows_vector_code(target: Target) -> bool:
    """Whether a CPU may multiply with its own vectors. Naming a back end asks for its tiles."""
    return target._allows_vector_code


@lru_cache(maxsize=64)
def _default_target(queue: dpctl.SyclQueue | None) -> Target:
    return Target(queue)


def resolve_target(target: object, queues: dict[str, dpctl.SyclQueue | None]) -> Target:
    """The target of a call. `queues` has each array argument's queue, or None if on the host."""
    require_unforked()
    placed = {name: queue for name, queue in queues.items() if queue is not None}
    if target is None:
        target = _default_target(next(iter(placed.values()), None))
    elif not isinstance(target, Target):
        raise TypeError(
            f"target must be a pyjm.Target, not {shown(target)}. Write pyjm.Target(...)."
        )
    for name, queue in placed.items():
        if queue.sycl_device != target.device or queue.sycl_context != target.queue.sycl_context:
            raise ValueError(
                f"{name} is on a different device or context ({queue.sycl_device.name}, "
                f"{discovery.name_of(queue.sycl_device)}) than the call runs on ({target!r}). Move "
                f"it with pyjm.asarray(numpy.asarray({name}), target=...)."
            )
        finish_pending(queue)
    if target._fallback_warning:
        warnings.warn(target._fallback_warning, RuntimeWarning, stacklevel=3)
    return target
