"""The CPU driver takes over signals as it starts, and drops SIGUSR1, a batch job's last warning."""

import contextlib
import ctypes
import signal
import threading
from collections.abc import Iterator

# Those that report a crash are left to the driver.
_KEPT = ("SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2", "SIGXCPU", "SIGXFSZ")
_SIGACTION_BYTES = 256  # more than any C library needs
_sigaction = ctypes.CDLL(None).sigaction  # signal.signal works on the main thread only
_lock = threading.Lock()


@contextlib.contextmanager
def preserve_signal_handlers() -> Iterator[None]:
    saved = {
        signal.Signals[name].value: ctypes.create_string_buffer(_SIGACTION_BYTES) for name in _KEPT
    }
    with _lock:
        for number, action in saved.items():
            _sigaction(number, None, action)
        try:
            yield
        finally:
            for number, action in saved.items():
                _sigaction(number, action, None)
