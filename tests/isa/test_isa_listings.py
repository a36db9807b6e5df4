"""Reading listings, with no compiler."""

from pyjm._compiler.isa import amx, xe_listing
from pyjm._compiler.isa.code import Counts
from pyjm._compiler.isa.loops import innermost_loops

XE = """\
//.kernel k
//.thread_config numGRF=256, numAcc=8
//.spill size 128
// B000: Preds:{},  Succs:{B001}
per_thread_prolog:
(W)     load.ugm.d32x32t.a32.ca.ca (1|M0)  r1:2 bti[255][r127:1]
// B001: Preds:{B000},  Succs:{B003}
        load.ugm.d32.a64 (16|M0)  r3:1 [r4:2]
        dpas.8x8 (16|M0) r8:f r8:f r16:bf r24.0:bf
// B002: Preds:{B003},  Succs:{B003}
(W&f0.0) store.slm.d32.a32 (16|M0)  [r3:1] r5:1
(W)     store.ugm.d32x8t.a32.wb.wb (1|M0)  ss[a0.2][r3:1] r5:1
// B003: Preds:{B001, B002},  Succs:{B002, B004}
        load_block2d.ugm.d16.a64 (1|M0)  r24:4  [r2:1]
        load_block2d.ugm.d16.a64.ca.ca (1|M0)  null:0 [r3:1]
        dpas.8x4 (16|M0) r8:f r8:f r16:bf r24.0:bf
// B004: Preds:{B003},  Succs:{}
        store_block2d.ugm.d32.a64 (1|M0)  [r3:1] r8:8
(W)     send.dc1 (1|M0) null r3 r5:1 0x0 0x0 // wr:1+1, rd:0; a64 oword block write
(W)     send.gtwy (1|M0) null r127 null:0 0x0 0x02000010 {EOT} // end of thread
"""

X86 = """\
   0:\tjmp    20 <k+0x20>
   5:\ttdpbssd tmm0,tmm1,tmm2
   a:\ttilestored [rdi+rax*1],tmm0
  10:\tret
  20:\ttileloadd tmm1,[rsi+rax*1]
  26:\ttdpbssd tmm0,tmm1,tmm2
  2b:\tjne    20 <k+0x20>
  2d:\tjmp    5 <k+0x5>
"""


def test_xe_counts_leave_out_arguments_and_spills():
    code = xe_listing.read_listing(XE)
    in_loop = {"block_loads": 1, "block_prefetches": 1, "local_stores": 1}
    assert code.main_loop == Counts(mads=1, **in_loop)
    assert code.total == Counts(mads=2, block_stores=1, other_loads=1, other_stores=1, **in_loop)
    assert (code.name, code.registers, code.spill_bytes) == ("k", 256, 128)
    assert code.mad_instructions == ("dpas.8x4", "dpas.8x8")


def test_a_jump_backwards_is_not_always_a_loop():
    code = amx.read_listing("k", X86)
    assert code.total == Counts(mads=2, block_loads=1, block_stores=1)
    assert code.main_loop == Counts(mads=1, block_loads=1)


def test_an_inner_loop_counts_only_if_it_has_what_is_looked_for():
    nested = {0: [1], 1: [2], 2: [2, 3], 3: [1, 4], 4: []}
    assert innermost_loops(nested, around={1, 2}) == [{2}]
    assert innermost_loops(nested, around={1}) == [{1, 2, 3}]
    assert innermost_loops(nested, around={0, 4}) == []
