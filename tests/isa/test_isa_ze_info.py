"""A kernel that spills is compiled twice, and .ze_info tells which listing was kept."""

import pytest

from pyjm._compiler.isa import ocloc
from pyjm._hardware.profiles import profile_named

ZE_INFO = """---
version: '1.50'
kernels:
  - name: k
    execution_env: {{simd_size: 16{spill}}}
kernels_misc_info:
  - name: k
...
"""


@pytest.mark.parametrize(("first", "retry", "kept"), [(640, 64, 64), (640, 64, 640), (0, 64, 0)])
def test_the_listing_is_the_one_whose_spills_ze_info_gives(
    fake_ocloc, tmp_path, first, retry, kept
):
    fake_ocloc()
    for name, size in (("hash_simd16_entry.asm", first), ("hash_1_simd16_entry.asm", retry)):
        (tmp_path / name).write_text(f"//.kernel k\n//.spill size {size}\n")
    spill = f", spill_size: {kept}" if kept else ""
    (tmp_path / "hash.zeinfo").write_text(ZE_INFO.format(spill=spill))
    (code,) = ocloc.build(tmp_path / "k.spv", profile_named("pvc"), "")
    assert code.spill_bytes == kept
