// fill_half_accumulator, as ocloc 26.27.039122 built it for PVC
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
(W) mov (8|M0) r1.0<1>:hf 0.0:hf {A@1,$0.dst}
(W) mov (8|M0) r2.0<1>:d 0:w {Compacted}
(W) mov (8|M0) r3.0<1>:hf 3.0:hf {$1.dst}
mov (16|M0) r10.0<1>:hf r1.0<0;1,0>:hf {F@2}
mov (16|M0) r10.16<1>:w r1.1<0;1,0>:w
mov (16|M0) r11.0<1>:w r1.2<0;1,0>:w
mov (16|M0) r11.16<1>:w r1.3<0;1,0>:w
mov (16|M0) r12.0<1>:w r1.4<0;1,0>:w
mov (16|M0) r12.16<1>:w r1.5<0;1,0>:w
mov (16|M0) r13.0<1>:w r1.6<0;1,0>:w
mov (16|M0) r13.16<1>:w r1.7<0;1,0>:w
mov (16|M0) r14.0<1>:f r2.0<0;1,0>:f {Compacted,I@7}
mov (16|M0) r15.0<1>:d r2.1<0;1,0>:d {Compacted}
mov (16|M0) r16.0<1>:d r2.2<0;1,0>:d {Compacted}
mov (16|M0) r17.0<1>:d r2.3<0;1,0>:d {Compacted}
mov (16|M0) r18.0<1>:d r2.4<0;1,0>:d {Compacted}
mov (16|M0) r19.0<1>:d r2.5<0;1,0>:d
mov (16|M0) r20.0<1>:d r2.6<0;1,0>:d {Compacted}
mov (16|M0) r21.0<1>:d r2.7<0;1,0>:d
mov (16|M0) r23.0<1>:hf r3.0<0;1,0>:hf {F@3}
mov (16|M0) r23.16<1>:w r3.1<0;1,0>:w
mov (16|M0) r24.0<1>:w r3.2<0;1,0>:w
mov (16|M0) r24.16<1>:w r3.3<0;1,0>:w
mov (16|M0) r25.0<1>:w r3.4<0;1,0>:w
mov (16|M0) r25.16<1>:w r3.5<0;1,0>:w
mov (16|M0) r26.0<1>:w r3.6<0;1,0>:w
mov (16|M0) r26.16<1>:w r3.7<0;1,0>:w
sync.nop null {Compacted,A@1}
dpas.8x8 (16|M0) r5:hf r23:bf r14:hf r10.0:hf {$3}
(W) mov (1|M0) r1.2<1>:uq r4.1<0;1,0>:uq {$2.dst}
(W) mov (1|M0) r9.1<1>:uq 0x70000003F:uq
(W) mov (1|M0) r1.7<1>:d r1.5<0;1,0>:d {I@2}
(W) and (1|M0) r1.6<1>:d r1.4<0;1,0>:d -64:w
(W) shr (1|M0) r1.8<1>:ud r1.4<0;1,0>:ud 1:w
(W) mov (1|M0) r9.4<1>:ud 63:w
(W) mov (1|M0) r9.6<1>:ud 0:w
(W) mov (1|M0) r9.7<1>:ud 0x70F:uw
(W) mov (16|M0) r127.0<1>:f r0.0<1;1,0>:f {Compacted}
(W) mov (1|M0) r9.0<1>:uq r1.3<0;1,0>:q {I@5}
(W) and (1|M0) r9.5<1>:ud r1.8<0;1,0>:d 31:w {I@5}
send.ugm (1|M0) null r9 r5:4 0x0 0x02000207 {I@1,$3}
(W) send.gtwy (1|M0) null r127 null:0 0x0 0x02000010 {EOT,F@1,$4}
L944:
nop
(W) mov (16|M0) null<1>:ud 0x75964EAB:ud
(W) mov (16|M0) null<1>:ud 0xC6DE8AD8:ud
(W) mov (16|M0) null<1>:ud 0x0:ud
(W) mov (16|M0) null<1>:ud 0x1:ud
