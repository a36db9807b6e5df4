"""Errors that come from the machine rather than from an argument."""


class DeviceError(RuntimeError):
    """The device, runtime or tool that a call needs is missing or cannot do what was asked."""

    __module__ = "pyjm"  # so that a traceback shows the name to catch


class CompileError(RuntimeError):
    """A kernel did not build. `log` is what the compiler said."""

    __module__ = "pyjm"

    def __init__(self, message: str, log: str = "") -> None:
        super().__init__(f"{message}\n{log}".rstrip())
        self.log = log


class DiskFullError(DeviceError):
    """Temporary files cannot be written. No kernel or case is to blame."""
