// fill_half_as_integers, as ocloc 26.27.039122 built it for PVC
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
(W) mov (1|M0) r1.0<2>:hf -16384:w {A@1,$0.dst}
(W) mov (1|M0) r1.4<1>:uq r4.1<0;1,0>:uq {$2.dst}
(W) mov (8|M0) r1.8<1>:w r1.0<1;1,0>:w {F@1}
(W) mov (1|M0) r1.11<1>:d r1.9<0;1,0>:d {I@2}
(W) and (1|M0) r1.10<1>:d r1.8<0;1,0>:d -64:w
(W) shr (1|M0) r1.12<1>:ud r1.8<0;1,0>:ud 1:w
(W) mov (1|M0) r2.1<1>:uq 0x70000003F:uq
(W) mov (1|M0) r2.4<1>:ud 63:w
(W) mov (1|M0) r2.6<1>:ud 0:w
(W) mov (1|M0) r2.7<1>:ud 0x70F:uw
(W) mov (16|M0) r127.0<1>:f r0.0<1;1,0>:f {Compacted}
mov (16|M0) r5.16<1>:w r1.0<0;1,0>:w
mov (16|M0) r6.0<1>:hf r1.0<0;1,0>:hf
mov (16|M0) r6.16<1>:w r1.0<0;1,0>:w
mov (16|M0) r7.0<1>:hf r1.0<0;1,0>:hf
mov (16|M0) r7.16<1>:w r1.0<0;1,0>:w
mov (16|M0) r8.0<1>:hf r1.0<0;1,0>:hf
mov (16|M0) r8.16<1>:w r1.0<0;1,0>:w
mov (16|M0) r5.0<1>:w r1.8<0;1,0>:w
(W) mov (1|M0) r2.0<1>:uq r1.5<0;1,0>:q {I@7}
(W) and (1|M0) r2.5<1>:ud r1.12<0;1,0>:d 31:w {I@7}
send.ugm (1|M0) null r2 r5:4 0x0 0x02000207 {A@1,$3}
(W) send.gtwy (1|M0) null r127 null:0 0x0 0x02000010 {EOT,$4}
L704:
nop
(W) mov (16|M0) null<1>:ud 0x3DF2C48C:ud
(W) mov (16|M0) null<1>:ud 0x211B1785:ud
(W) mov (16|M0) null<1>:ud 0x0:ud
(W) mov (16|M0) null<1>:ud 0x1:ud
