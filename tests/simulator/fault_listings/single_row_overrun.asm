// single_row_overrun, as ocloc 26.27.039122 built it for PVC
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
(W) mov (8|M0) r1.0<1>:w 0x76543210:v {A@1,$0.dst}
mov (32|M0) r7.0<1>:f 3.0:f {Compacted}
(W) add (8|M0) r1.8<1>:w r1.0<1;1,0>:w 8:w {I@1}
(W) add (16|M0) r1.16<1>:w r1.0<1;1,0>:w 16:w {I@1}
sync.nop null {Compacted,I@1}
shl (32|M0) r2.0<1>:d r1.0<1;1,0>:uw 2:w {$1.dst}
or (32|M0) r5.0<1>:d r2.0<1;1,0>:d 268435456:d {I@1}
send.slm (32|M0) null r5 r7:2 0x0 0x04000504 {A@1,$3}
mov (32|M0) r9.0<1>:f 7.0:f {Compacted}
(W) mov (1|M0) r4.0<1>:f 2.524355e-29:f {Compacted,$2.dst}
(W) send.slm (1|M0) null r4 r9:2 0x0 0x0200D704 {F@1,$4}
send.slm (32|M0) r11 r5 null:0 0x0 0x04200500 {$5}
mov (16|M0) r18.0<2>:ud r2.0<1;1,0>:ud {Compacted}
mov (16|M16) r20.0<2>:ud r3.0<1;1,0>:ud {Compacted}
add (16|M0) r13.0<1>:q r4.1<0;1,0>:q r18.0<2;1,0>:ud {Compacted,I@2}
add (16|M16) r15.0<1>:q r4.1<0;1,0>:q r20.0<2;1,0>:ud {Compacted,I@2}
send.ugm (32|M0) null r13 r11:2 0x0 0x08000584 {A@1,$5}
(W) send.slm (1|M0) r17 r0 null:0 0x0 0x0210001F {$6}
(W) mov (16|M0) r127.0<1>:f r0.0<1;1,0>:f {Compacted}
(W) mov (8|M0) null<1>:ud r17.0<1;1,0>:ud {Compacted,$6.dst}
(W) send.gtwy (1|M0) null r127 null:0 0x0 0x02000010 {EOT,F@1,$7}
L600:
nop
(W) mov (16|M0) null<1>:ud 0x5A06B07F:ud
(W) mov (16|M0) null<1>:ud 0x37209C9A:ud
(W) mov (16|M0) null<1>:ud 0x0:ud
(W) mov (16|M0) null<1>:ud 0x1:ud
