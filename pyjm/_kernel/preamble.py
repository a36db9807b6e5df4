"""What the source of a pyjm.Kernel may rely on. `pyjm isa` gives such a source the same."""

import re

from pyjm._hardware.profiles import Profile

INCLUDES = (
    "bfloat16_library.hpp",
    "sycl/sycl.hpp",
    "pyjm/matrix.hpp",
    "pyjm/scan.hpp",
    "pyjm/checks/parameters.hpp",
)
_SIZE_IN_SOURCE = re.compile(r"sub_group_size\s*[<(]\s*(8|16|32)\b")


def guess_sub_group_size(text: str, profile: Profile) -> int:
    """The size that PYJM_KERNEL gives a kernel."""
    written = _SIZE_IN_SOURCE.search(text)
    return int(written[1]) if written else profile.sub_group_size
