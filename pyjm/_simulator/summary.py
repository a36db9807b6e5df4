"""What `pyjm simulate` says after its command has ended."""

from collections.abc import Iterator

from pyjm._compiler.spirv import KERNEL_PREFIX
from pyjm._simulator.log import Log
from pyjm._wording import counted

_TITLES = ("Launches", "Instructions", "dpas", "Bytes read", "Bytes written", "Local bytes")


def statistics_lines(log: Log) -> Iterator[str]:
    """A kernel's name comes last, since a template's can be of any length."""
    titles = " ".join(f"{title:>14}" for title in _TITLES)
    yield f"{titles}  Simulated kernel"
    for name, kernel in log.kernels.items():
        numbers = (
            kernel.launches,
            kernel.instructions.total(),
            kernel.instructions["dpas"],
            kernel.bytes["read"],
            kernel.bytes["written"],
            kernel.bytes["local"],
        )
        columns = " ".join(f"{number:14,}" for number in numbers)
        yield f"{columns}  {name.removeprefix(KERNEL_PREFIX)}"


def summary_lines(log: Log) -> Iterator[str]:
    """There are none if kernels ran and nothing went wrong."""
    if not log.kernels:
        yield "pyjm simulate: no kernel ran on the virtual PVC."
    if log.broken_rules:
        yield (
            "pyjm simulate: some 2D block messages broke the rules of Intel's extensions. They "
            "were simulated with ideal arithmetic, which hardware does not promise."
        )
    for rule, broken in log.broken_rules.items():
        yield f"  {rule}, in {counted(broken.launches, 'launch', 'launches')}"
        yield f"    first in {broken.kernel.removeprefix(KERNEL_PREFIX)}: {broken.example}"
    if log.faults:
        yield f"pyjm simulate: {counted(len(log.faults), 'fault')} on the simulated GPU. The first:"
        yield log.faults[0]
