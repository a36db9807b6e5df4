// clipping, as ocloc 26.27.039122 built it for PVC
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
(W) add (1|M0) r1.0<1>:q r4.0<0;1,0>:q 160:w {Compacted,A@1,$0.dst}
(W) mov (1|M0) r2.1<1>:uq 0x70000004F:uq
(W) mov (1|M0) r1.3<1>:d r1.1<0;1,0>:d {I@2}
(W) and (1|M0) r1.2<1>:d r1.0<0;1,0>:d -64:w {Compacted}
(W) shr (1|M0) r1.4<1>:ud r1.0<0;1,0>:ud 2:w
(W) mov (1|M0) r2.4<1>:ud 79:w
(W) mov (1|M0) r2.6<1>:ud 0:w
(W) mov (1|M0) r2.7<1>:ud 0x70F:uw
(W) mov (1|M0) r2.0<1>:uq r1.1<0;1,0>:q {I@5}
(W) and (1|M0) r2.5<1>:ud r1.4<0;1,0>:d 15:w {I@5}
(W) mov (1|M0) r1.3<1>:uq r4.1<0;1,0>:uq
send.ugm (1|M0) r5 r2 null:0 0x0 0x02800403 {I@2,$3}
(W) mov (1|M0) r1.9<1>:d r1.7<0;1,0>:d {I@1}
(W) and (1|M0) r1.8<1>:d r1.6<0;1,0>:d -64:w
(W) shr (1|M0) r1.5<1>:ud r1.6<0;1,0>:ud 2:w
(W) mov (1|M0) r3.1<1>:uq 0x70000003F:uq {$1.dst}
(W) mov (1|M0) r3.4<1>:ud 63:w
(W) mov (1|M0) r3.6<1>:ud 0:w
(W) mov (1|M0) r3.7<1>:ud 0x70F:uw
(W) mov (16|M0) r127.0<1>:f r0.0<1;1,0>:f {Compacted}
(W) mov (1|M0) r3.0<1>:uq r1.4<0;1,0>:q {I@6}
(W) and (1|M0) r3.5<1>:ud r1.5<0;1,0>:d 15:w {I@6}
send.ugm (1|M0) null r3 r5:8 0x0 0x02000407 {A@1,$3}
(W) send.gtwy (1|M0) null r127 null:0 0x0 0x02000010 {EOT,F@1,$4}
L720:
nop
(W) mov (16|M0) null<1>:ud 0x4E9AD20D:ud
(W) mov (16|M0) null<1>:ud 0x83510AD0:ud
(W) mov (16|M0) null<1>:ud 0x0:ud
(W) mov (16|M0) null<1>:ud 0x1:ud
