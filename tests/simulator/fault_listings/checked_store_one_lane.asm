// checked_store_one_lane, as ocloc 26.27.039122 built it for PVC
L0:
(W) and (1|M0) r127.0<1>:ud r0.0<0;1,0>:ud 0xFFFFFFC0:ud
(W) add (1|M0) r127.0<1>:ud r127.0<0;1,0>:ud 0x0:ud {I@1}
(W) send.ugm (1|M0) r1 r127 null:0 0xFF000000 0x6218C500 {A@1,$0}
(W) mov (1|M0) null<1>:ud 0x30433:ud {$0.src}
(W) mov (1|M0) null<1>:ud r127.0<0;1,0>:ud {Compacted}
sync.nop null {Compacted,I@1}
(W) or (1|M0) cr0.0<1>:ud cr0.0<0;1,0>:ud 0x4C0:uw {Compacted,A@1}
(W) mov (1|M0) r1.2<1>:uq r1.0<0;1,0>:uq {Compacted,A@1,$0.dst}
(W) mov (1|M0) r4.1<1>:uq 0x10000003F:uq
(W) mov (1|M0) r1.7<1>:d r1.5<0;1,0>:d {I@2}
(W) and (1|M0) r1.6<1>:d r1.4<0;1,0>:d -64:w
(W) shr (1|M0) r1.8<1>:ud r1.4<0;1,0>:ud 1:w
(W) mov (1|M0) r4.4<1>:ud 63:w
(W) mov (1|M0) r4.6<1>:ud 0:w
(W) mov (1|M0) r4.7<1>:ud 0x11F:uw
(W) mov (1|M0) r4.0<1>:uq r1.3<0;1,0>:q {I@5}
(W) and (1|M0) r4.5<1>:ud r1.8<0;1,0>:d 31:w {I@5}
(W) mov (1|M0) r5.0<1>:uq r1.1<0;1,0>:q
send.ugm (1|M0) r2 r4 null:0 0x0 0x02200203 {I@2,$1}
(W) mov (1|M0) r5.2<1>:ud 127:w
(W) mov (1|M0) r5.3<1>:ud 0:w
(W) mov (1|M0) r5.4<1>:ud 127:w
(W) mov (1|M0) r5.5<1>:ud 0:w
(W) mov (1|M0) r5.6<1>:ud 0:w
(W) mov (1|M0) r5.7<1>:ud 0xF:uw
(W) mov (1|M0) r6.0<1>:uq r1.1<0;1,0>:q
(W) mov (1|M0) r6.2<1>:ud 127:w
(W) mov (1|M0) r6.3<1>:ud 0:w
(W) mov (1|M0) r6.4<1>:ud 127:w
(W) mov (1|M0) r6.5<1>:ud 16:w
(W) mov (1|M0) r6.6<1>:ud 0:w
(W) mov (1|M0) r6.7<1>:ud 0xF:uw
(W) mov (1|M0) r7.0<1>:uq r1.1<0;1,0>:q
(W) mov (1|M0) r7.2<1>:ud 127:w
(W) mov (1|M0) r7.3<1>:ud 0:w
(W) mov (1|M0) r7.4<1>:ud 127:w
(W) mov (1|M0) r7.5<1>:ud 32:w
(W) mov (1|M0) r7.6<1>:ud 0:w
(W) mov (1|M0) r7.7<1>:ud 0xF:uw
(W) mov (1|M0) r8.0<1>:uq r1.1<0;1,0>:q
(W) mov (1|M0) r8.2<1>:ud 127:w
(W) mov (1|M0) r8.3<1>:ud 0:w
(W) mov (1|M0) r8.4<1>:ud 127:w
(W) mov (1|M0) r8.5<1>:ud 48:w
(W) mov (1|M0) r8.6<1>:ud 0:w
(W) mov (1|M0) r8.7<1>:ud 0xF:uw
(W) mov (16|M0) r127.0<1>:f r0.0<1;1,0>:f {Compacted}
(W) mov (1|M0) r9.0<1>:w r2.16<0;1,0>:w {$1.dst}
(W) mov (1|M0) r10.0<1>:w r3.16<0;1,0>:w
send.ugm (1|M0) null r5 r2:1 0x0 0x02000207 {$2}
send.ugm (1|M0) null r6 r9:1 0x0 0x02000207 {I@2,$3}
send.ugm (1|M0) null r7 r3:1 0x0 0x02000207 {$4}
send.ugm (1|M0) null r8 r10:1 0x0 0x02000207 {I@1,$5}
(W) send.gtwy (1|M0) null r127 null:0 0x0 0x02000010 {EOT,F@1,$6}
L824:
nop
(W) mov (16|M0) null<1>:ud 0xC92054BB:ud
(W) mov (16|M0) null<1>:ud 0xD31E14DA:ud
(W) mov (16|M0) null<1>:ud 0x0:ud
(W) mov (16|M0) null<1>:ud 0x1:ud
