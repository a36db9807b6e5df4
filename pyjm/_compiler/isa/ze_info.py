"""Reading .ze_info, the YAML in which Intel's graphics compiler describes a module's kernels."""

from typing import Any

import yaml

# The one in C is much faster, but PyYAML can be built without it.
_LOADER = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader


def read_ze_info(content: bytes) -> dict[str, Any]:
    """`content` is a zebin's section of that name, or the compiler's dump of it."""
    metadata: dict[str, Any] = yaml.load(content.rstrip(b"\0"), _LOADER)
    return metadata
