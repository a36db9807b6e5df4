// single_row_clipping, as ocloc 26.27.039122 built it for PVC
L0:
(W) and (1|M0) r127.0<1>:ud r0.0<0;1,0>:ud 0xFFFFFFC0:ud
(W) add (1|M0) r127.0<1>:ud r127.0<0;1,0>:ud 0x0:ud {I@1}
(W) send.ugm (1|M0) r1 r127 null:0 0xFF000000 0x6218C500 {A@1,$0}
(W) mov (1|M0) null<1>:ud 0x30433:ud {$0.src}
(W) mov (1|M0) null<1>:ud r127.0<0;1,0>:ud {Compacted}
sync.nop null {Compacted,I@1}
(W) or (1|M0) cr0.0<1>:ud cr0.0<0;1,0>:ud 0x4C0:uw {Compacted,A@1}
(W) add (1|M0) r1.2<1>:q r1.0<0;1,0>:q 16:w {Compacted,A@1,$0.dst}
(W) mov (1|M0) r6.1<1>:uq 0x30000003F:uq
(W) mov (1|M0) r1.7<1>:d r1.5<0;1,0>:d {I@2}
(W) and (1|M0) r1.6<1>:d r1.4<0;1,0>:d -64:w
(W) shr (1|M0) r1.8<1>:ud r1.4<0;1,0>:ud 2:w
(W) mov (1|M0) r6.4<1>:ud 63:w
(W) mov (1|M0) r6.6<1>:ud 0:w
(W) mov (1|M0) r6.7<1>:ud 0x30F:uw
(W) mov (1|M0) r6.0<1>:uq r1.3<0;1,0>:q {I@5}
(W) and (1|M0) r6.5<1>:ud r1.8<0;1,0>:d 15:w {I@5}
(W) mov (1|M0) r1.5<1>:uq r1.1<0;1,0>:uq
send.ugm (1|M0) r2 r6 null:0 0x0 0x02400403 {I@2,$1}
(W) mov (1|M0) r1.13<1>:d r1.11<0;1,0>:d {I@1}
(W) and (1|M0) r1.12<1>:d r1.10<0;1,0>:d -64:w
(W) shr (1|M0) r1.9<1>:ud r1.10<0;1,0>:ud 2:w
(W) mov (1|M0) r7.1<1>:uq 0x30000003F:uq
(W) mov (1|M0) r7.4<1>:ud 63:w
(W) mov (1|M0) r7.6<1>:ud 0:w
(W) mov (1|M0) r7.7<1>:ud 0x30F:uw
(W) mov (16|M0) r127.0<1>:f r0.0<1;1,0>:f {Compacted}
(W) mov (1|M0) r7.0<1>:uq r1.6<0;1,0>:q {I@6}
(W) and (1|M0) r7.5<1>:ud r1.9<0;1,0>:d 15:w {I@6}
send.ugm (1|M0) null r7 r2:4 0x0 0x02000407 {A@1,$1}
(W) send.gtwy (1|M0) null r127 null:0 0x0 0x02000010 {EOT,F@1,$2}
L456:
nop
(W) mov (16|M0) null<1>:ud 0xE18AA995:ud
(W) mov (16|M0) null<1>:ud 0x66D10C4F:ud
(W) mov (16|M0) null<1>:ud 0x0:ud
(W) mov (16|M0) null<1>:ud 0x1:ud
