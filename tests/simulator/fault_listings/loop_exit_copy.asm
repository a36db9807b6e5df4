// loop_exit_copy, as ocloc 26.27.039122 built it for PVC
L0:
(W) mov (16|M0) r127.0<1>:ud 0x0:ud
(W) and (1|M0) r127.2<1>:ud r0.0<0;1,0>:ud 0xFFFFFFC0:ud
(W) and (1|M0) r127.0<1>:uw r0.4<0;1,0>:uw 0xFF:uw
(W) add (1|M0) r127.2<1>:ud r127.2<0;1,0>:ud 0x20:ud {I@2}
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
(W) send.ugm (1|M0) r4 r127 null:0 0xFF000000 0x6218C500 {I@1,$2}
(W) mov (1|M0) null<1>:ud 0x30433:ud {$2.src}
(W) mov (1|M0) null<1>:ud r127.0<0;1,0>:ud {Compacted}
sync.nop null {Compacted,I@1}
(W) or (1|M0) cr0.0<1>:ud cr0.0<0;1,0>:ud 0x4C0:uw {Compacted,A@1}
(W) add (1|M0) r6.0<1>:q r4.0<0;1,0>:q 4:w {Compacted,A@1,$2.dst}
(W) mov (1|M0) r1.0<1>:uq r4.0<0;1,0>:uq {Compacted,$0.dst}
(W) send.ugm (1|M0) r5 r6 null:0 0x0 0x02108580 {I@2,$3}
(W) mov (1|M0) r1.3<1>:d r1.1<0;1,0>:d {I@1}
(W) and (1|M0) r1.2<1>:d r1.0<0;1,0>:d -64:w {Compacted}
(W) shr (1|M0) r1.4<1>:ud r1.0<0;1,0>:ud 2:w
(W) mov (1|M0) r3.1<1>:uq 0x3F:uq {$1.dst}
(W) mov (1|M0) r3.4<1>:ud 63:w
(W) mov (1|M0) r3.6<1>:ud 0:w
(W) mov (1|M0) r3.7<1>:ud 0xF:uw
(W) mov (1|M0) r3.0<1>:uq r1.1<0;1,0>:q {I@6}
(W) and (1|M0) r3.5<1>:ud r1.4<0;1,0>:d 15:w {I@6}
send.ugm (1|M0) r2 r3 null:0 0x0 0x02100403 {A@1,$4}
(W) mov (1|M0) r1.5<1>:d r5.0<0;1,0>:f {$3.dst}
(W) cmp (16|M0) (gt)f0.0 null<1>:d r1.5<0;1,0>:d 0:w {I@1}
(W) mov (1|M0) null<1>:ud 0x30433:ud {$4.src}
(W) mov (1|M0) null<1>:ud r6.0<0;1,0>:ud {Compacted}
(W) mov (1|M0) null<1>:ud r3.0<0;1,0>:ud {Compacted}
sync.nop null {Compacted,I@1}
(W&f0.0) jmpi L640
L616:
mov (16|M0) r7.0<1>:d r2.0<1;1,0>:d {Compacted,$4.dst}
(W) jmpi L1080
L640:
mov (16|M0) r8.0<1>:f r2.0<1;1,0>:f {Compacted,$4.dst}
(W) mov (1|M0) r1.6<1>:d 0:w
L664:
(W) mov (8|M0) r9.0<1>:f 7.826805e-03:f
mov (16|M0) r11.0<1>:hf 1.0:hf
mov (16|M0) r22.0<1>:f r9.0<0;1,0>:f {Compacted,F@2}
mov (16|M0) r23.0<1>:d r9.1<0;1,0>:d {Compacted}
mov (16|M0) r24.0<1>:d r9.2<0;1,0>:d {Compacted}
mov (16|M0) r25.0<1>:d r9.3<0;1,0>:d {Compacted}
mov (16|M0) r26.0<1>:d r9.4<0;1,0>:d {Compacted}
mov (16|M0) r27.0<1>:d r9.5<0;1,0>:d
mov (16|M0) r28.0<1>:d r9.6<0;1,0>:d {Compacted}
mov (16|M0) r29.0<1>:d r9.7<0;1,0>:d
sync.nop null {Compacted,A@1}
dpas.8x1 (16|M0) r2:f r2:f r22:hf r11.0:hf {Compacted,$5}
mov (16|M0) r14.0<1>:f r9.0<0;1,0>:f {Compacted}
mov (16|M0) r15.0<1>:d r9.1<0;1,0>:d {Compacted}
mov (16|M0) r16.0<1>:d r9.2<0;1,0>:d {Compacted}
mov (16|M0) r17.0<1>:d r9.3<0;1,0>:d {Compacted}
mov (16|M0) r18.0<1>:d r9.4<0;1,0>:d {Compacted}
mov (16|M0) r19.0<1>:d r9.5<0;1,0>:d
mov (16|M0) r20.0<1>:d r9.6<0;1,0>:d {Compacted}
mov (16|M0) r21.0<1>:d r9.7<0;1,0>:d
mov (16|M0) r30.0<1>:f r9.0<0;1,0>:f {Compacted}
mov (16|M0) r31.0<1>:d r9.1<0;1,0>:d {Compacted}
mov (16|M0) r32.0<1>:d r9.2<0;1,0>:d {Compacted}
mov (16|M0) r33.0<1>:d r9.3<0;1,0>:d {Compacted}
mov (16|M0) r34.0<1>:d r9.4<0;1,0>:d {Compacted}
mov (16|M0) r35.0<1>:d r9.5<0;1,0>:d
mov (16|M0) r36.0<1>:d r9.6<0;1,0>:d {Compacted}
mov (16|M0) r37.0<1>:d r9.7<0;1,0>:d
(W) add (1|M0) r1.6<1>:d r1.6<0;1,0>:d 1:w
sync.nop null {Compacted,A@2}
dpas.8x1 (16|M0) r8:f r8:f r14:hf r11.0:hf {Compacted,$6}
sync.nop null {Compacted,A@1}
dpas.8x1 (16|M0) r2:f r2:f r30:hf r11.0:hf {Compacted,$5}
(W) cmp (16|M0) (eq)f0.1 null<1>:d r1.6<0;1,0>:d r1.5<0;1,0>:d {I@1}
mov (16|M0) r10.0<1>:f r2.0<1;1,0>:f {Compacted,$5.dst}
mov (16|M0) r2.0<1>:f r8.0<1;1,0>:f {Compacted,$6.dst}
(W&f0.1) jmpi L1064
L1048:
(W) jmpi L664
L1064:
mov (16|M0) r7.0<1>:f r2.0<1;1,0>:f {Compacted,F@1}
mov (16|M0) r2.0<1>:d r10.0<1;1,0>:d {Compacted,F@1}
L1080:
(W) mov (1|M0) r1.4<1>:uq r4.1<0;1,0>:uq
(W) add (1|M0) r1.6<1>:q r4.1<0;1,0>:q 64:w
(W) mov (1|M0) r1.11<1>:d r1.9<0;1,0>:d {I@2}
(W) and (1|M0) r1.10<1>:d r1.8<0;1,0>:d -64:w
(W) shr (1|M0) r1.7<1>:ud r1.8<0;1,0>:ud 2:w
(W) mov (1|M0) r1.15<1>:d r1.13<0;1,0>:d {I@4}
(W) and (1|M0) r1.14<1>:d r1.12<0;1,0>:d -64:w
(W) shr (1|M0) r4.4<1>:ud r1.12<0;1,0>:ud 2:w
(W) mov (1|M0) r12.1<1>:uq 0x3F:uq
(W) mov (1|M0) r12.4<1>:ud 63:w
(W) mov (1|M0) r12.6<1>:ud 0:w
(W) mov (1|M0) r12.7<1>:ud 0xF:uw
(W) mov (1|M0) r13.1<1>:uq 0x3F:uq
(W) mov (1|M0) r13.4<1>:ud 63:w
(W) mov (1|M0) r13.6<1>:ud 0:w
(W) mov (1|M0) r13.7<1>:ud 0xF:uw
(W) mov (16|M0) r127.0<1>:f r0.0<1;1,0>:f {Compacted}
(W) mov (1|M0) r12.0<1>:uq r1.5<0;1,0>:q
(W) and (1|M0) r12.5<1>:ud r1.7<0;1,0>:d 15:w
(W) mov (1|M0) r13.0<1>:uq r1.7<0;1,0>:q
(W) and (1|M0) r13.5<1>:ud r4.4<0;1,0>:d 15:w
send.ugm (1|M0) null r12 r7:1 0x0 0x02000407 {I@3,$7}
send.ugm (1|M0) null r13 r2:1 0x0 0x02000407 {I@1,$8}
(W) send.gtwy (1|M0) null r127 null:0 0x0 0x02000010 {EOT,F@1,$9}
L1456:
nop
(W) mov (16|M0) null<1>:ud 0xC2F5D0AF:ud
(W) mov (16|M0) null<1>:ud 0x931E8D81:ud
(W) mov (16|M0) null<1>:ud 0x0:ud
(W) mov (16|M0) null<1>:ud 0x1:ud
