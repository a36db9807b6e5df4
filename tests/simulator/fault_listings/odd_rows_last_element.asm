// odd_rows_last_element, as ocloc 26.27.039122 built it for PVC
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
(W) add (1|M0) r24.0<1>:q r4.0<0;1,0>:q 4:w {Compacted,A@1,$2.dst}
(W) mov (1|M0) r1.0<1>:uq r4.0<0;1,0>:uq {Compacted,$0.dst}
(W) send.ugm (1|M0) r15 r24 null:0 0x0 0x02108580 {I@2,$3}
(W) mov (1|M0) r1.3<1>:d r1.1<0;1,0>:d {I@1}
(W) and (1|M0) r1.2<1>:d r1.0<0;1,0>:d -64:w {Compacted}
(W) shr (1|M0) r1.4<1>:ud r1.0<0;1,0>:ud 2:w
(W) mov (1|M0) r2.1<1>:uq 0x20000003F:uq
(W) mov (1|M0) r2.4<1>:ud 63:w
(W) mov (1|M0) r2.6<1>:ud 0:w
(W) mov (1|M0) r2.7<1>:ud 0x20F:uw
(W) mov (1|M0) r2.0<1>:uq r1.1<0;1,0>:q {I@6}
(W) and (1|M0) r2.5<1>:ud r1.4<0;1,0>:d 15:w {I@6}
(W) mov (2|M0) r3.0<1>:hf 1.0:hf {$1.dst}
send.ugm (1|M0) r6 r2 null:0 0x0 0x02300403 {A@1,$4}
(W) mov (4|M0) r5.0<1>:f 7.826805e-03:f
mov (32|M0) r13.0<1>:hf r3.0<0;1,0>:hf {F@2}
mov (32|M0) r14.0<1>:w r3.1<0;1,0>:w
mov (32|M0) r16.0<1>:f r5.0<0;1,0>:f {Compacted,F@2}
mov (32|M0) r18.0<1>:d r5.1<0;1,0>:d {Compacted}
mov (32|M0) r20.0<1>:d r5.2<0;1,0>:d {Compacted}
mov (32|M0) r22.0<1>:d r5.3<0;1,0>:d {Compacted}
(W) mov (1|M0) r1.5<1>:d r15.0<0;1,0>:f {$3.dst}
(W) cmp (32|M0) (gt)f1.0 null<1>:d r1.5<0;1,0>:d 0:w {I@1}
sync.nop null {Compacted,F@1}
dpas.8x3 (16|M0) r9:f r6:f r16:hf r13.0:hf {$4}
(W&f1.0) jmpi L728
L696:
mov (32|M0) r25.0<1>:ud r9.0<1;1,0>:ud {Compacted,$4.dst}
mov (32|M0) r27.0<1>:f r11.0<1;1,0>:f {Compacted}
(W) jmpi L1288
L728:
(W) cmp (32|M0) (lt)f0.0 null<1>:ud r1.5<0;1,0>:ud 0x4:uw
(W) and (1|M0) r1.6<1>:d r1.5<0;1,0>:d 3:w
(W&f0.0) jmpi L1048
L776:
(W) add (1|M0) r1.7<1>:d r1.5<0;1,0>:d -4:w
(W) shr (1|M0) r1.8<1>:ud r1.7<0;1,0>:ud 2:w {I@1}
(W) cmp (32|M0) (lt)f3.0 null<1>:ud r1.7<0;1,0>:ud 0xC:uw
(W) add (1|M0) r1.9<1>:d r1.8<0;1,0>:d 1:w {I@2}
(W) and (1|M0) r1.10<1>:d r1.9<0;1,0>:d 3:w {I@1}
(W&f3.0) jmpi L952
L872:
(W) and (1|M0) r1.11<1>:d r1.9<0;1,0>:d -4:w
(W) mov (1|M0) r1.12<1>:d 0:w
L904:
(W) add (1|M0) r1.12<1>:d r1.12<0;1,0>:d 4:w {I@1}
(W) cmp (32|M0) (eq)f2.0 null<1>:d r1.12<0;1,0>:d r1.11<0;1,0>:d {I@1}
(W&~f2.0) jmpi L904
L952:
(W) cmp (32|M0) (eq)f1.0 null<1>:d r1.10<0;1,0>:d 0:w
(W&f1.0) jmpi L1048
L984:
(W) mov (1|M0) r1.13<1>:d 0:w
L1000:
(W) add (1|M0) r1.13<1>:d r1.13<0;1,0>:d 1:w {I@1}
(W) cmp (32|M0) (eq)f0.0 null<1>:d r1.13<0;1,0>:d r1.10<0;1,0>:d {I@1}
(W&~f0.0) jmpi L1000
L1048:
(W) cmp (32|M0) (eq)f3.0 null<1>:d r1.6<0;1,0>:d 0:w
(W&~f3.0) jmpi L1160
L1080:
mov (32|M0) r25.0<1>:ud r6.0<1;1,0>:ud {Compacted}
mov (8|M0) r27.0<1>:f r8.0<1;1,0>:f {Compacted}
mov (4|M0) r27.8<1>:ud r8.8<1;1,0>:ud {F@2}
mov (2|M0) r27.12<1>:ud r8.12<1;1,0>:ud
mov (1|M0) r27.14<1>:f r8.14<0;1,0>:f
(W) jmpi L1288
L1160:
(W) mov (1|M0) r1.14<1>:d 0:w
L1176:
(W) add (1|M0) r1.14<1>:d r1.14<0;1,0>:d 1:w {I@1}
(W) cmp (32|M0) (eq)f2.0 null<1>:d r1.14<0;1,0>:d r1.6<0;1,0>:d {I@1}
(W&~f2.0) jmpi L1176
L1224:
mov (32|M0) r25.0<1>:ud r6.0<1;1,0>:ud {Compacted}
mov (8|M0) r27.0<1>:f r8.0<1;1,0>:f {Compacted}
mov (4|M0) r27.8<1>:ud r8.8<1;1,0>:ud
mov (2|M0) r27.12<1>:ud r8.12<1;1,0>:ud
mov (1|M0) r27.14<1>:f r8.14<0;1,0>:f
L1288:
(W) mov (8|M0) r29.0<1>:w 0x76543210:v
(W) add (8|M0) r29.8<1>:w r29.0<1;1,0>:w 8:w {I@1}
(W) add (16|M0) r29.16<1>:w r29.0<1;1,0>:w 16:w {I@1}
cmp (32|M0) (lt)f1.0 null<2>:uw r29.0<1;1,0>:uw 0x30:uw {I@1}
(~f1.0) goto (32|M0) L1904 L1904
L1368:
mov (32|M0) r30.0<1>:d r29.0<1;1,0>:uw
shl (32|M0) r32.0<1>:d r30.0<1;1,0>:d 2:w {Compacted,I@1}
mov (16|M0) r69.0<2>:ud r32.0<1;1,0>:ud {Compacted,I@1}
mov (16|M16) r71.0<2>:ud r33.0<1;1,0>:ud {Compacted}
cmp (32|M0) (lt)f0.0 null<2>:uw r29.0<1;1,0>:uw 0x10:uw
add (16|M0) r34.0<1>:q r4.1<0;1,0>:q r69.0<2;1,0>:ud {Compacted,I@3}
add (16|M16) r36.0<1>:q r4.1<0;1,0>:q r71.0<2;1,0>:ud {Compacted,I@3}
send.ugm (32|M0) null r34 r6:2 0x0 0x08000584 {A@1,$5}
(W) mov (1|M0) null<1>:ud 0x30433:ud {$5.src}
(W) mov (1|M0) null<1>:ud r6.0<0;1,0>:ud {Compacted}
(W) mov (1|M0) null<1>:ud r7.0<0;1,0>:ud {Compacted}
sync.nop null {Compacted,I@1}
(f0.0) goto (32|M0) L1624 L1624
L1512:
add (32|M0) r38.0<1>:d r32.0<1;1,0>:d 192:w {Compacted}
mov (16|M0) r73.0<2>:ud r38.0<1;1,0>:ud {Compacted,I@1}
mov (16|M16) r75.0<2>:ud r39.0<1;1,0>:ud {Compacted}
add (16|M0) r40.0<1>:q r4.1<0;1,0>:q r73.0<2;1,0>:ud {Compacted,I@2}
add (16|M16) r42.0<1>:q r4.1<0;1,0>:q r75.0<2;1,0>:ud {Compacted,I@2}
send.ugm (32|M0) null r40 r25:2 0x0 0x08000584 {A@1,$6}
(W) mov (1|M0) null<1>:ud 0x30433:ud {$6.src}
(W) mov (1|M0) null<1>:ud r25.0<0;1,0>:ud {Compacted}
(W) mov (1|M0) null<1>:ud r26.0<0;1,0>:ud {Compacted}
sync.nop null {Compacted,I@1}
goto (32|M0) L1624 L1904
L1624:
join (32|M0) L1904
L1640:
and (32|M0) r44.0<1>:d r30.0<1;1,0>:d 0xFFF0:uw
add (32|M0) r47.0<1>:d r44.0<1;1,0>:d 32:w {Compacted,I@1}
(W) mov (1|M0) r4.4<1>:d 15:w {Compacted}
add (32|M0) r57.0<1>:d r32.0<1;1,0>:d 192:w {Compacted}
bfn.0xEA (32|M0) r49.0<1>:ud r47.0<1;0>:ud r30.0<1;0>:ud r4.4<0>:ud {I@2}
shl (32|M0) r51.0<1>:d r49.0<1;1,0>:d 2:w {Compacted,I@1}
add (32|M0) r63.0<1>:d r51.0<1;1,0>:d 192:w {Compacted,I@1}
mov (16|M0) r77.0<2>:ud r51.0<1;1,0>:ud {Compacted}
mov (16|M16) r79.0<2>:ud r52.0<1;1,0>:ud {Compacted}
mov (16|M0) r81.0<2>:ud r57.0<1;1,0>:ud {Compacted}
mov (16|M16) r83.0<2>:ud r58.0<1;1,0>:ud {Compacted}
mov (16|M0) r85.0<2>:ud r63.0<1;1,0>:ud {Compacted,I@5}
mov (16|M16) r87.0<2>:ud r64.0<1;1,0>:ud {Compacted}
add (16|M0) r53.0<1>:q r4.1<0;1,0>:q r77.0<2;1,0>:ud {Compacted,I@6}
add (16|M16) r55.0<1>:q r4.1<0;1,0>:q r79.0<2;1,0>:ud {Compacted,I@6}
add (16|M0) r59.0<1>:q r4.1<0;1,0>:q r81.0<2;1,0>:ud {Compacted,I@6}
add (16|M16) r61.0<1>:q r4.1<0;1,0>:q r83.0<2;1,0>:ud {Compacted,I@6}
send.ugm (32|M0) null r53 r8:2 0x0 0x08000584 {A@3,$4}
add (16|M0) r65.0<1>:q r4.1<0;1,0>:q r85.0<2;1,0>:ud {Compacted}
add (16|M16) r67.0<1>:q r4.1<0;1,0>:q r87.0<2;1,0>:ud {Compacted}
send.ugm (32|M0) null r59 r25:2 0x0 0x08000584 {A@3,$7}
send.ugm (32|M0) null r65 r27:2 0x0 0x08000584 {A@1,$8}
(W) mov (1|M0) null<1>:ud 0x30433:ud {$8.src}
(W) mov (1|M0) null<1>:ud r27.0<0;1,0>:ud {Compacted}
(W) mov (1|M0) null<1>:ud r28.0<0;1,0>:ud {Compacted}
sync.nop null {Compacted,I@1}
sync.allrd ($4,$7) {Compacted}
L1904:
join (32|M0) L1920
L1920:
(W) mov (16|M0) r127.0<1>:f r0.0<1;1,0>:f {Compacted}
(W) send.gtwy (1|M0) null r127 null:0 0x0 0x02000010 {EOT,F@1,$9}
L1944:
nop
(W) mov (16|M0) null<1>:ud 0x159F61BA:ud
(W) mov (16|M0) null<1>:ud 0xB3ACF387:ud
(W) mov (16|M0) null<1>:ud 0x0:ud
(W) mov (16|M0) null<1>:ud 0x1:ud
