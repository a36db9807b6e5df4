"""What one work-group may use on each architecture. None means that no limit is known."""

from pyjm._hardware.profiles import Family, Profile

# PVC's figures are those that Intel's driver reports.
_GPU_WORK_GROUP_SIZE = 1024
_LOCAL_MEMORY_BYTES = {"pvc": 128 << 10}


def max_work_group_size(profile: Profile) -> int | None:
    return None if profile.family == Family.AMX else _GPU_WORK_GROUP_SIZE


def local_memory_bytes(profile: Profile) -> int | None:
    return _LOCAL_MEMORY_BYTES.get(profile.name)
