// pairing_by_slot, as ocloc 26.27.039122 built it for PVC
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
sync.nop null {Compacted,A@1}
sync.nop null {Compacted,$2.dst}
(W) mov (1|M0) r1.0<1>:uq r4.0<0;1,0>:uq {Compacted,A@1,$0.dst}
(W) mov (1|M0) r3.1<1>:uq 0x3F:uq {$1.dst}
(W) mov (1|M0) r1.3<1>:d r1.1<0;1,0>:d {I@2}
(W) and (1|M0) r1.2<1>:d r1.0<0;1,0>:d -64:w {Compacted}
(W) shr (1|M0) r1.4<1>:ud r1.0<0;1,0>:ud 1:w
(W) mov (1|M0) r3.4<1>:ud 63:w
(W) mov (1|M0) r3.6<1>:ud 0:w
(W) mov (1|M0) r3.7<1>:ud 0xF:uw
(W) mov (1|M0) r3.0<1>:uq r1.1<0;1,0>:q {I@5}
(W) and (1|M0) r3.5<1>:ud r1.4<0;1,0>:d 31:w {I@5}
(W) mov (8|M0) r2.0<1>:uq 0x0:uw
send.ugm (1|M0) r2 r3 null:0 0x0 0x02100203 {A@1,$3}
(W) mov (1|M0) r1.3<1>:uq r4.1<0;1,0>:uq
(W) mov (1|M0) r9.1<1>:uq 0x3F:uq
(W) mov (1|M0) r1.9<1>:d r1.7<0;1,0>:d {I@2}
(W) and (1|M0) r1.8<1>:d r1.6<0;1,0>:d -64:w
(W) shr (1|M0) r1.5<1>:ud r1.6<0;1,0>:ud 1:w
(W) mov (1|M0) r9.4<1>:ud 63:w
(W) mov (1|M0) r9.6<1>:ud 0:w
(W) mov (1|M0) r9.7<1>:ud 0x1F:uw
(W) mov (16|M0) r127.0<1>:f r0.0<1;1,0>:f {Compacted}
(W) mov (1|M0) r9.0<1>:uq r1.4<0;1,0>:q {I@5}
(W) and (1|M0) r9.5<1>:ud r1.5<0;1,0>:d 31:w {I@5}
shr (16|M0) r7.0<1>:uw r2.0<1;1,0>:uw 8:w {$3.dst}
mov (16|M0) r5.0<2>:b r2.0<1;1,0>:w
mov (16|M0) r8.0<2>:b r7.0<1;1,0>:w {I@2}
mov (16|M0) r12.0<2>:w r5.0<2;1,0>:b {I@2}
mov (16|M0) r13.0<2>:w r8.0<2;1,0>:b {I@2}
mov (16|M0) r10.0<2>:hf r12.0<2;1,0>:w {I@2}
mov (16|M0) r11.0<2>:hf r13.0<2;1,0>:w {I@1}
mov (16|M0) r6.0<1>:uw r10.0<2;1,0>:uw {F@2}
mov (16|M0) r6.16<1>:uw r11.0<2;1,0>:uw {F@1}
send.ugm (1|M0) null r9 r6:1 0x0 0x02000207 {A@1,$4}
(W) send.gtwy (1|M0) null r127 null:0 0x0 0x02000010 {EOT,$5}
L880:
nop
(W) mov (16|M0) null<1>:ud 0x8F360588:ud
(W) mov (16|M0) null<1>:ud 0xB4B35611:ud
(W) mov (16|M0) null<1>:ud 0x0:ud
(W) mov (16|M0) null<1>:ud 0x1:ud
