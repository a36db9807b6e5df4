// checked_fill_address, as ocloc 26.27.039122 built it for PVC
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
(W) mul (1|M0) acc0.0<1>:d r4.5<0;1,0>:d r4.8<0;1,0>:uw {A@1,$2.dst}
(W) macl (1|M0) r4.0<1>:d r4.5<0;1,0>:d r4.4<0;1,0>:d
(W) mov (8|M0) r5.0<1>:w 0x76543210:v
(W) mul (1|M0) acc0.0<1>:d r4.0<0;1,0>:d r4.12<0;1,0>:uw {Compacted,I@2}
(W) macl (1|M0) r6.0<1>:d r4.0<0;1,0>:d r4.6<0;1,0>:d {Compacted}
(W) add (8|M0) r5.8<1>:w r5.0<1;1,0>:w 8:w {I@3}
sync.nop null {Compacted,I@2}
(W) and (1|M0) r1.8<1>:d r6.0<0;1,0>:d 15:w {Compacted,$0.dst}
(W) cmp (16|M0) (eq)f0.1 null<1>:d r1.8<0;1,0>:d 0:w {I@1}
(W&f0.1) jmpi L632
L472:
mul (16|M0) r7.0<1>:d r4.5<0;1,0>:d r3.0<1;1,0>:uw {$1.dst}
add (16|M0) r7.0<1>:d r7.0<1;1,0>:d r2.0<1;1,0>:uw {I@1}
(W) mul (16|M0) acc0.0<1>:d r7.0<1;1,0>:d r4.8<0;1,0>:uw {Compacted,I@1}
(W) add (1|M0) r1.9<1>:d r6.0<0;1,0>:d 15:w
macl (16|M0) r7.0<1>:d r7.0<1;1,0>:d r4.4<0;1,0>:d {Compacted}
(W) shr (1|M0) r1.10<1>:ud r1.9<0;1,0>:ud 4:w {I@2}
add (16|M0) r7.0<1>:d r7.0<1;1,0>:d r1.0<1;1,0>:uw {I@2}
(W) add (1|M0) r1.11<1>:d r1.10<0;1,0>:d -1:w {I@2}
shr (16|M0) r7.0<1>:ud r7.0<1;1,0>:ud 4:w {I@2}
cmp (16|M0) (lt)f0.0 null<1>:d r7.0<1;1,0>:ud r1.11<0;1,0>:ud {I@1}
(~f0.0) goto (16|M0) L688 L688
L632:
mov (16|M0) r8.0<1>:d r5.0<1;1,0>:uw
cmp (16|M0) (lt)f1.0 r9.0<1>:uw r5.0<1;1,0>:uw 0x10:uw
shl (16|M0) r8.0<1>:d r8.0<1;1,0>:d 1:w {Compacted,I@2}
and (16|M0) r10.0<1>:w r8.0<1;1,0>:w r9.0<1;1,0>:w {I@1}
L688:
join (16|M0) L704
L704:
(W) mov (1|M0) r1.6<1>:uq r4.1<0;1,0>:uq
(W) mov (1|M0) r11.1<1>:uq 0x3F:uq
(W) mov (1|M0) r1.15<1>:d r1.13<0;1,0>:d {I@2}
(W) and (1|M0) r1.14<1>:d r1.12<0;1,0>:d -64:w
(W) shr (1|M0) r2.8<1>:ud r1.12<0;1,0>:ud 1:w
(W) mov (1|M0) r11.4<1>:ud 63:w
(W) mov (1|M0) r11.6<1>:ud 0:w
(W) mov (1|M0) r11.7<1>:ud 0xF:uw
(W) mov (16|M0) r127.0<1>:f r0.0<1;1,0>:f {Compacted}
(W) mov (1|M0) r11.0<1>:uq r1.7<0;1,0>:q {I@5}
(W) and (1|M0) r11.5<1>:ud r2.8<0;1,0>:d 31:w {I@5}
send.ugm (1|M0) null r11 r10:1 0x0 0x02000207 {I@1,$3}
(W) send.gtwy (1|M0) null r127 null:0 0x0 0x02000010 {EOT,F@1,$4}
L904:
nop
(W) mov (16|M0) null<1>:ud 0x6FDE21C8:ud
(W) mov (16|M0) null<1>:ud 0xEECDCB26:ud
(W) mov (16|M0) null<1>:ud 0x0:ud
(W) mov (16|M0) null<1>:ud 0x1:ud
