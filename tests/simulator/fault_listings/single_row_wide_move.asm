// single_row_wide_move, as ocloc 26.27.039122 built it for PVC
L0:
(W) mov (16|M0) r127.0<1>:ud 0x0:ud
(W) and (1|M0) r127.2<1>:ud r0.0<0;1,0>:ud 0xFFFFFFC0:ud
(W) and (1|M0) r127.0<1>:uw r0.4<0;1,0>:uw 0xFF:uw
(W) add (1|M0) r127.2<1>:ud r127.2<0;1,0>:ud 0x40:ud {I@2}
(W) add (1|M0) r127.2<1>:ud r127.2<0;1,0>:ud 0x0:ud {I@1}
(W) mad (1|M0) r127.0<1>:ud r127.2<0;0>:ud r127.0<0;0>:uw 0xC0:uw {I@1}
(W) send.ugm (1|M0) r1 r127 null:0 0xFF000000 0x6228E500 {A@1,$0}
(W) add (1|M0) r126.0<1>:ud r127.0<0;1,0>:ud 0x80:uw
(W) send.ugm (1|M0) r3 r126 null:0 0xFF000000 0x6218D500 {A@1,$1}
(W) mov (1|M0) null<1>:ud 0x30433:ud {$1.src}
(W) mov (1|M0) null<1>:ud r127.0<0;1,0>:ud
(W) mov (1|M0) null<1>:ud r126.0<0;1,0>:ud
sync.nop null {I@1}
sync.allrd ($0)
nop
nop
(W) and (1|M0) r127.0<1>:ud r0.0<0;1,0>:ud 0xFFFFFFC0:ud
(W) add (1|M0) r127.0<1>:ud r127.0<0;1,0>:ud 0x0:ud {I@1}
(W) send.ugm (1|M0) r4 r127 null:0 0xFF000000 0x6218D500 {I@1,$2}
(W) mov (1|M0) null<1>:ud 0x30433:ud {$2.src}
(W) mov (1|M0) null<1>:ud r127.0<0;1,0>:ud {Compacted}
sync.nop null {Compacted,I@1}
(W) or (1|M0) cr0.0<1>:ud cr0.0<0;1,0>:ud 0x4C0:uw {Compacted,A@1}
(W) add (1|M0) r10.0<1>:q r4.2<0;1,0>:q 4:w {Compacted,A@1,$2.dst}
(W) mov (1|M0) r2.0<1>:uq r4.2<0;1,0>:uq {Compacted,$0.dst}
(W) send.ugm (1|M0) r11 r10 null:0 0x0 0x02108580 {I@2,$3}
(W) mov (1|M0) r2.3<1>:d r2.1<0;1,0>:d {I@1}
(W) and (1|M0) r2.2<1>:d r2.0<0;1,0>:d -64:w {Compacted}
(W) shr (1|M0) r2.4<1>:ud r2.0<0;1,0>:ud 2:w
(W) mov (1|M0) r3.1<1>:uq 0x3F:uq {$1.dst}
(W) mov (1|M0) r3.4<1>:ud 63:w
(W) mov (1|M0) r3.6<1>:ud 0:w
(W) mov (1|M0) r3.7<1>:ud 0xF:uw
(W) mov (1|M0) r3.0<1>:uq r2.1<0;1,0>:q {I@6}
(W) and (1|M0) r3.5<1>:ud r2.4<0;1,0>:d 15:w {I@6}
(W) mov (4|M0) r5.0<1>:f 7.826805e-03:f
send.ugm (1|M0) r6 r3 null:0 0x0 0x02100403 {A@1,$4}
mov (32|M0) r9.0<1>:hf 1.0:hf
mov (32|M0) r12.0<1>:f r5.0<0;1,0>:f {Compacted,F@2}
mov (32|M0) r14.0<1>:d r5.1<0;1,0>:d {Compacted}
mov (32|M0) r16.0<1>:d r5.2<0;1,0>:d {Compacted}
mov (32|M0) r18.0<1>:d r5.3<0;1,0>:d {Compacted}
(W) mov (1|M0) r2.5<1>:d r11.0<0;1,0>:f {$3.dst}
(W) cmp (32|M0) (gt)f1.0 null<1>:d r2.5<0;1,0>:d 0:w {I@1}
sync.nop null {Compacted,F@1}
dpas.8x1 (16|M0) r7:f r6:f r12:hf r9.0:hf {Compacted,$4}
(W&~f1.0) jmpi L1032
L656:
(W) cmp (32|M0) (eq)f0.0 null<1>:d r2.5<0;1,0>:d 1:w
(W&~f0.0) jmpi L712
L688:
mov (32|M0) r6.0<1>:ud r7.0<1;1,0>:ud {Compacted,$4.dst}
(W) jmpi L1032
L712:
(W) add (1|M0) r2.6<1>:d r2.5<0;1,0>:d 3:w
(W) add (1|M0) r2.7<1>:d r2.5<0;1,0>:d -2:w
(W) and (1|M0) r2.8<1>:d r2.6<0;1,0>:d 3:w {I@2}
(W) cmp (32|M0) (eq)f3.0 null<1>:d r2.8<0;1,0>:d 0:w {I@1}
(W&~f3.0) jmpi L824
L792:
(W) mov (1|M0) r2.9<1>:d 1:w
(W) jmpi L920
L824:
(W) mov (1|M0) r2.9<1>:d 1:w
(W) mov (1|M0) r2.10<1>:d 0:w
L856:
(W) add (1|M0) r2.10<1>:d r2.10<0;1,0>:d 1:w {I@1}
(W) add (1|M0) r2.9<1>:d r2.9<0;1,0>:d 1:w
(W) cmp (32|M0) (eq)f2.0 null<1>:d r2.10<0;1,0>:d r2.8<0;1,0>:d {I@2}
(W&~f2.0) jmpi L856
L920:
(W) cmp (32|M0) (lt)f1.0 null<1>:ud r2.7<0;1,0>:ud 0x3:uw
(W&~f1.0) jmpi L976
L952:
mov (32|M0) r6.0<1>:ud r7.0<1;1,0>:ud {Compacted,$4.dst}
(W) jmpi L1032
L976:
(W) add (1|M0) r2.9<1>:d r2.9<0;1,0>:d 4:w {I@7}
(W) cmp (32|M0) (eq)f0.0 null<1>:d r2.9<0;1,0>:d r2.5<0;1,0>:d {I@1}
(W&~f0.0) jmpi L976
L1024:
mov (32|M0) r6.0<1>:ud r7.0<1;1,0>:ud {Compacted,$4.dst}
L1032:
(W) mul (1|M0) acc0.0<1>:ud r4.0<0;1,0>:ud r0.2<0;1,0>:uw
(W) macl (1|M0) r23.0<1>:ud r4.0<0;1,0>:ud r0.1<0;1,0>:ud
(W) mul (1|M0) acc0.0<1>:ud r4.0<0;1,0>:ud r0.2<0;1,0>:uw
(W) mach (1|M0) r22.0<1>:d r4.0<0;1,0>:ud r0.1<0;1,0>:ud
mov (16|M0) r30.0<4>:uw r1.0<1;1,0>:uw
mov (16|M16) r32.0<4>:uw r1.16<1;1,0>:uw
(W) mov (1|M0) r23.1<1>:d r22.0<0;1,0>:d {Compacted,I@3}
(W) mov (1|M0) r2.6<1>:uq r4.3<0;1,0>:uq
add (16|M0) r34.0<1>:q r23.0<0;1,0>:q r30.0<4;1,0>:uw {I@2}
add (16|M16) r36.0<1>:q r23.0<0;1,0>:q r32.0<4;1,0>:uw
(W) add (1|M0) r4.4<1>:q r4.3<0;1,0>:q 64:w
shl (16|M0) r38.0<1>:q r34.0<1;1,0>:q 2:w {Compacted,I@3}
shl (16|M16) r40.0<1>:q r36.0<1;1,0>:q 2:w {Compacted,I@3}
(W) mov (1|M0) r2.15<1>:d r2.13<0;1,0>:d
(W) and (1|M0) r2.14<1>:d r2.12<0;1,0>:d -64:w
(W) shr (1|M0) r2.11<1>:ud r2.12<0;1,0>:ud 2:w
(W) mov (1|M0) r4.11<1>:d r4.9<0;1,0>:d {I@6}
(W) and (1|M0) r4.10<1>:d r4.8<0;1,0>:d -64:w
(W) shr (1|M0) r4.3<1>:ud r4.8<0;1,0>:ud 2:w
add (16|M0) r42.0<1>:q r38.0<1;1,0>:q r4.3<0;1,0>:q {Compacted,I@7}
add (16|M16) r44.0<1>:q r40.0<1;1,0>:q r4.3<0;1,0>:q {Compacted,I@7}
(W) mov (1|M0) r20.1<1>:uq 0x3F:uq
(W) mov (1|M0) r20.4<1>:ud 63:w
(W) mov (1|M0) r20.6<1>:ud 0:w
(W) mov (1|M0) r20.7<1>:ud 0xF:uw
(W) mov (1|M0) r21.1<1>:uq 0x3F:uq
(W) mov (1|M0) r21.4<1>:ud 63:w
(W) mov (1|M0) r21.6<1>:ud 0:w
(W) mov (1|M0) r21.7<1>:ud 0xF:uw
mov (32|M0) r28.0<1>:f 0.0:f {Compacted}
(W) mov (1|M0) r20.0<1>:uq r2.7<0;1,0>:q
(W) and (1|M0) r20.5<1>:ud r2.11<0;1,0>:d 15:w
(W) mov (1|M0) r21.0<1>:uq r4.5<0;1,0>:q
(W) and (1|M0) r21.5<1>:ud r4.3<0;1,0>:d 15:w
add (16|M0) r24.0<1>:q r42.0<1;1,0>:q 128:w {Compacted}
add (16|M16) r26.0<1>:q r44.0<1;1,0>:q 128:w {Compacted}
send.ugm (1|M0) null r20 r6:1 0x0 0x02000407 {I@5,$5}
send.ugm (1|M0) null r21 r7:1 0x0 0x02000407 {I@3,$4}
send.ugm (32|M0) null r24 r28:2 0x0 0x08000584 {A@1,$6}
(W) mov (16|M0) r127.0<1>:f r0.0<1;1,0>:f {Compacted}
(W) send.gtwy (1|M0) null r127 null:0 0x0 0x02000010 {EOT,F@1,$7}
L1616:
nop
(W) mov (16|M0) null<1>:ud 0x7FB97AC0:ud
(W) mov (16|M0) null<1>:ud 0x69BD3863:ud
(W) mov (16|M0) null<1>:ud 0x0:ud
(W) mov (16|M0) null<1>:ud 0x1:ud
