"""Launches that a CPU can run, and that the architecture it stands in for would refuse."""

import math
import warnings
from collections.abc import Sequence

from pyjm._hardware import limits
from pyjm._hardware.profiles import Profile
from pyjm._kernel.arguments import Argument, LocalMemory
from pyjm._rules.verdict import RestrictionWarning


def warn_of_limits(profile: Profile, group: tuple[int, ...], arguments: Sequence[Argument]) -> None:
    """These are only warnings, since the results on this device are right."""
    items = math.prod(group)
    if (most := limits.max_work_group_size(profile)) and items > most:
        _warn(
            f"local_range {group} has {items} work-items, and {profile.name} allows {most}. Use "
            "smaller work-groups."
        )
    nbytes = sum(one.nbytes for one in arguments if isinstance(one, LocalMemory))
    if (most := limits.local_memory_bytes(profile)) and nbytes > most:
        _warn(
            f"the call asks for {nbytes} bytes of local memory, and {profile.name} has {most}. Ask "
            "for less."
        )


def _warn(message: str) -> None:
    warnings.warn(message, RestrictionWarning, stacklevel=4)  # the line that calls the Kernel
