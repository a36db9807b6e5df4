// large_accumulator_merge, as ocloc 26.27.039122 built it for PVC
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
(W) mov (1|M0) r21.0<1>:uq r4.1<0;1,0>:uq {Compacted}
(W) send.ugm (1|M0) r2 r1 null:0 0x0 0x02108580 {I@2,$3}
(W) add (1|M0) r22.0<1>:q r4.1<0;1,0>:q 2048:w
(W) add (1|M0) r23.0<1>:q r4.1<0;1,0>:q 4096:w
(W) add (1|M0) r24.0<1>:q r4.1<0;1,0>:q 6144:w
(W) add (1|M0) r25.0<1>:q r4.1<0;1,0>:q 64:w {Compacted}
(W) add (1|M0) r26.0<1>:q r4.1<0;1,0>:q 2112:w
(W) mov (8|M0) r5.0<1>:f 2.0:f {Compacted}
(W) mov (8|M0) r5.8<1>:f 2.0:f {Compacted}
(W) mov (8|M0) r6.0<1>:f 2.0:f {Compacted}
(W) mov (8|M0) r6.8<1>:f 2.0:f {Compacted}
(W) mov (8|M0) r7.0<1>:f 2.0:f {Compacted}
(W) mov (8|M0) r7.8<1>:f 2.0:f {Compacted}
(W) add (1|M0) r27.0<1>:q r4.1<0;1,0>:q 4160:w
(W) mov (1|M0) r37.1<1>:f r21.1<0;1,0>:f {I@7}
(W) and (1|M0) r37.0<1>:d r21.0<0;1,0>:d -64:w {Compacted}
(W) shr (1|M0) r38.0<1>:ud r21.0<0;1,0>:ud 2:w
(W) mov (1|M0) r48.1<1>:f r22.1<0;1,0>:f {I@7}
(W) and (1|M0) r48.0<1>:d r22.0<0;1,0>:d -64:w {Compacted}
(W) shr (1|M0) r49.0<1>:ud r22.0<0;1,0>:ud 2:w
(W) mov (1|M0) r59.1<1>:f r23.1<0;1,0>:f {I@7}
(W) and (1|M0) r59.0<1>:d r23.0<0;1,0>:d -64:w {Compacted}
(W) shr (1|M0) r60.0<1>:ud r23.0<0;1,0>:ud 2:w
(W) mov (1|M0) r70.1<1>:f r24.1<0;1,0>:f {I@7}
(W) and (1|M0) r70.0<1>:d r24.0<0;1,0>:d -64:w {Compacted}
(W) shr (1|M0) r71.0<1>:ud r24.0<0;1,0>:ud 2:w
(W) mov (1|M0) r81.1<1>:f r25.1<0;1,0>:f {I@7}
(W) and (1|M0) r81.0<1>:d r25.0<0;1,0>:d -64:w {Compacted}
(W) shr (1|M0) r82.0<1>:ud r25.0<0;1,0>:ud 2:w
(W) mov (1|M0) r92.1<1>:f r26.1<0;1,0>:f
(W) and (1|M0) r92.0<1>:d r26.0<0;1,0>:d -64:w {Compacted}
(W) shr (1|M0) r93.0<1>:ud r26.0<0;1,0>:ud 2:w
(W) mov (8|M0) r8.0<1>:f 2.0:f {Compacted}
(W) add (1|M0) r28.0<1>:q r4.1<0;1,0>:q 6208:w
(W) add (1|M0) r29.0<1>:q r4.1<0;1,0>:q 128:w {Compacted}
(W) add (1|M0) r30.0<1>:q r4.1<0;1,0>:q 2176:w
(W) add (1|M0) r31.0<1>:q r4.1<0;1,0>:q 4224:w
(W) add (1|M0) r32.0<1>:q r4.1<0;1,0>:q 6272:w
(W) add (1|M0) r33.0<1>:q r4.1<0;1,0>:q 192:w {Compacted}
(W) add (1|M0) r34.0<1>:q r4.1<0;1,0>:q 2240:w
(W) add (1|M0) r35.0<1>:q r4.1<0;1,0>:q 4288:w
(W) add (1|M0) r36.0<1>:q r4.1<0;1,0>:q 6336:w
(W) mov (1|M0) r39.1<1>:uq 0x7000000FF:uq
(W) mov (1|M0) r39.4<1>:ud 255:w
(W) mov (1|M0) r39.6<1>:ud 0:w
(W) mov (1|M0) r39.7<1>:ud 0x70F:uw
(W) mov (1|M0) r50.1<1>:uq 0x7000000FF:uq
(W) mov (1|M0) r50.4<1>:ud 255:w
(W) mov (1|M0) r50.6<1>:ud 0:w
(W) mov (1|M0) r50.7<1>:ud 0x70F:uw
(W) mov (1|M0) r61.1<1>:uq 0x7000000FF:uq
(W) mov (1|M0) r61.4<1>:ud 255:w
(W) mov (1|M0) r61.6<1>:ud 0:w
(W) mov (1|M0) r61.7<1>:ud 0x70F:uw
(W) mov (1|M0) r72.1<1>:uq 0x7000000FF:uq
(W) mov (1|M0) r72.4<1>:ud 255:w
(W) mov (1|M0) r72.6<1>:ud 0:w
(W) mov (1|M0) r72.7<1>:ud 0x70F:uw
(W) mov (1|M0) r83.1<1>:uq 0x7000000FF:uq
(W) mov (1|M0) r83.4<1>:ud 255:w
(W) mov (1|M0) r83.6<1>:ud 0:w
(W) mov (1|M0) r83.7<1>:ud 0x70F:uw
(W) mov (1|M0) r94.1<1>:uq 0x7000000FF:uq
(W) mov (1|M0) r94.4<1>:ud 255:w
(W) mov (1|M0) r94.6<1>:ud 0:w
(W) mov (1|M0) r94.7<1>:ud 0x70F:uw
mov (16|M0) r40.0<1>:f r5.0<0;1,0>:f {Compacted}
mov (16|M0) r41.0<1>:d r5.1<0;1,0>:d {Compacted}
mov (16|M0) r42.0<1>:d r5.2<0;1,0>:d {Compacted}
mov (16|M0) r43.0<1>:d r5.3<0;1,0>:d {Compacted}
mov (16|M0) r44.0<1>:d r5.4<0;1,0>:d {Compacted}
mov (16|M0) r45.0<1>:d r5.5<0;1,0>:d
mov (16|M0) r46.0<1>:d r5.6<0;1,0>:d {Compacted}
mov (16|M0) r47.0<1>:d r5.7<0;1,0>:d
mov (16|M0) r51.0<1>:d r5.8<0;1,0>:d {Compacted}
mov (16|M0) r52.0<1>:d r5.9<0;1,0>:d
mov (16|M0) r53.0<1>:d r5.10<0;1,0>:d {Compacted}
mov (16|M0) r54.0<1>:d r5.11<0;1,0>:d
mov (16|M0) r55.0<1>:d r5.12<0;1,0>:d {Compacted}
mov (16|M0) r56.0<1>:d r5.13<0;1,0>:d
mov (16|M0) r57.0<1>:d r5.14<0;1,0>:d
mov (16|M0) r58.0<1>:d r5.15<0;1,0>:d
mov (16|M0) r62.0<1>:f r6.0<0;1,0>:f {Compacted}
mov (16|M0) r63.0<1>:d r6.1<0;1,0>:d {Compacted}
mov (16|M0) r64.0<1>:d r6.2<0;1,0>:d {Compacted}
mov (16|M0) r65.0<1>:d r6.3<0;1,0>:d {Compacted}
mov (16|M0) r66.0<1>:d r6.4<0;1,0>:d {Compacted}
mov (16|M0) r67.0<1>:d r6.5<0;1,0>:d
mov (16|M0) r68.0<1>:d r6.6<0;1,0>:d {Compacted}
mov (16|M0) r69.0<1>:d r6.7<0;1,0>:d
mov (16|M0) r73.0<1>:d r6.8<0;1,0>:d {Compacted}
mov (16|M0) r74.0<1>:d r6.9<0;1,0>:d
mov (16|M0) r75.0<1>:d r6.10<0;1,0>:d {Compacted}
mov (16|M0) r76.0<1>:d r6.11<0;1,0>:d
mov (16|M0) r77.0<1>:d r6.12<0;1,0>:d {Compacted}
mov (16|M0) r78.0<1>:d r6.13<0;1,0>:d
mov (16|M0) r79.0<1>:d r6.14<0;1,0>:d
mov (16|M0) r80.0<1>:d r6.15<0;1,0>:d
mov (16|M0) r84.0<1>:f r7.0<0;1,0>:f {Compacted,F@7}
mov (16|M0) r85.0<1>:d r7.1<0;1,0>:d {Compacted}
mov (16|M0) r86.0<1>:d r7.2<0;1,0>:d {Compacted}
mov (16|M0) r87.0<1>:d r7.3<0;1,0>:d {Compacted}
mov (16|M0) r88.0<1>:d r7.4<0;1,0>:d {Compacted}
mov (16|M0) r89.0<1>:d r7.5<0;1,0>:d
mov (16|M0) r90.0<1>:d r7.6<0;1,0>:d {Compacted}
mov (16|M0) r91.0<1>:d r7.7<0;1,0>:d
mov (16|M0) r95.0<1>:d r7.8<0;1,0>:d {Compacted,F@7}
mov (16|M0) r96.0<1>:d r7.9<0;1,0>:d
mov (16|M0) r97.0<1>:d r7.10<0;1,0>:d {Compacted}
mov (16|M0) r98.0<1>:d r7.11<0;1,0>:d
mov (16|M0) r99.0<1>:d r7.12<0;1,0>:d {Compacted}
mov (16|M0) r100.0<1>:d r7.13<0;1,0>:d
mov (16|M0) r101.0<1>:d r7.14<0;1,0>:d
mov (16|M0) r102.0<1>:d r7.15<0;1,0>:d
(W) mov (1|M0) r103.1<1>:f r27.1<0;1,0>:f
(W) and (1|M0) r103.0<1>:d r27.0<0;1,0>:d -64:w {Compacted}
(W) shr (1|M0) r104.0<1>:ud r27.0<0;1,0>:ud 2:w
(W) mov (1|M0) r39.0<1>:uq r37.0<0;1,0>:q {F@7}
(W) and (1|M0) r39.5<1>:ud r38.0<0;1,0>:d 15:w
(W) mov (1|M0) r50.0<1>:uq r48.0<0;1,0>:q {F@7}
(W) and (1|M0) r50.5<1>:ud r49.0<0;1,0>:d 15:w
(W) mov (1|M0) r61.0<1>:uq r59.0<0;1,0>:q {F@7}
(W) and (1|M0) r61.5<1>:ud r60.0<0;1,0>:d 15:w
(W) mov (1|M0) r72.0<1>:uq r70.0<0;1,0>:q {F@7}
(W) and (1|M0) r72.5<1>:ud r71.0<0;1,0>:d 15:w
(W) mov (1|M0) r83.0<1>:uq r81.0<0;1,0>:q {F@7}
(W) and (1|M0) r83.5<1>:ud r82.0<0;1,0>:d 15:w
(W) mov (1|M0) r94.0<1>:uq r92.0<0;1,0>:q {F@6}
(W) and (1|M0) r94.5<1>:ud r93.0<0;1,0>:d 15:w
send.ugm (1|M0) null r39 r40:8 0x0 0x02000407 {A@4,$4}
send.ugm (1|M0) null r50 r51:8 0x0 0x02000407 {A@7,$5}
send.ugm (1|M0) null r61 r62:8 0x0 0x02000407 {A@3,$6}
send.ugm (1|M0) null r72 r73:8 0x0 0x02000407 {A@5,$7}
send.ugm (1|M0) null r83 r84:8 0x0 0x02000407 {A@2,$8}
send.ugm (1|M0) null r94 r95:8 0x0 0x02000407 {A@1,$9}
(W) mov (8|M0) r8.8<1>:f 2.0:f {Compacted}
(W) mov (8|M0) r9.0<1>:f 2.0:f {Compacted}
(W) mov (8|M0) r9.8<1>:f 2.0:f {Compacted}
(W) mov (8|M0) r10.0<1>:f 2.0:f {Compacted}
(W) mov (8|M0) r10.8<1>:f 2.0:f {Compacted}
(W) mov (8|M0) r11.0<1>:f 2.0:f {Compacted}
(W) mov (8|M0) r11.8<1>:f 2.0:f {Compacted}
(W) mov (8|M0) r12.0<1>:f 2.0:f {Compacted}
(W) mov (8|M0) r12.8<1>:f 2.0:f {Compacted}
(W) mov (1|M0) r105.1<1>:uq 0x7000000FF:uq
(W) mov (1|M0) r105.4<1>:ud 255:w
(W) mov (1|M0) r105.6<1>:ud 0:w
(W) mov (1|M0) r105.7<1>:ud 0x70F:uw
mov (16|M0) r106.0<1>:f r8.0<0;1,0>:f {Compacted}
mov (16|M0) r107.0<1>:d r8.1<0;1,0>:d {Compacted}
mov (16|M0) r108.0<1>:d r8.2<0;1,0>:d {Compacted}
mov (16|M0) r109.0<1>:d r8.3<0;1,0>:d {Compacted}
mov (16|M0) r110.0<1>:d r8.4<0;1,0>:d {Compacted}
mov (16|M0) r111.0<1>:d r8.5<0;1,0>:d
mov (16|M0) r112.0<1>:d r8.6<0;1,0>:d {Compacted}
mov (16|M0) r113.0<1>:d r8.7<0;1,0>:d
(W) mov (1|M0) r114.1<1>:f r28.1<0;1,0>:f
(W) and (1|M0) r114.0<1>:d r28.0<0;1,0>:d -64:w {Compacted}
(W) shr (1|M0) r115.0<1>:ud r28.0<0;1,0>:ud 2:w
(W) mov (1|M0) r125.1<1>:f r29.1<0;1,0>:f
(W) and (1|M0) r125.0<1>:d r29.0<0;1,0>:d -64:w {Compacted}
(W) mov (1|M0) null<1>:ud 0x30433:ud {$3.src}
(W) mov (1|M0) null<1>:ud r1.0<0;1,0>:ud {Compacted}
sync.nop null {Compacted,I@1}
(W) shr (1|M0) r1.0<1>:ud r29.0<0;1,0>:ud 2:w
(W) mov (1|M0) r21.1<1>:f r30.1<0;1,0>:f
(W) and (1|M0) r21.0<1>:d r30.0<0;1,0>:d -64:w {Compacted}
(W) shr (1|M0) r22.0<1>:ud r30.0<0;1,0>:ud 2:w
(W) mov (1|M0) r105.0<1>:uq r103.0<0;1,0>:q
(W) and (1|M0) r105.5<1>:ud r104.0<0;1,0>:d 15:w
(W) mov (1|M0) null<1>:ud 0x30433:ud {$4.src}
(W) mov (1|M0) null<1>:ud r46.0<0;1,0>:ud {Compacted}
(W) mov (1|M0) null<1>:ud r47.0<0;1,0>:ud {Compacted}
sync.nop null {Compacted,I@1}
(W) mov (1|M0) r45.1<1>:f r31.1<0;1,0>:f
(W) and (1|M0) r45.0<1>:d r31.0<0;1,0>:d -64:w {Compacted}
(W) shr (1|M0) r46.0<1>:ud r31.0<0;1,0>:ud 2:w
(W) mov (1|M0) null<1>:ud 0x30433:ud {$5.src}
(W) mov (1|M0) null<1>:ud r57.0<0;1,0>:ud {Compacted}
(W) mov (1|M0) null<1>:ud r58.0<0;1,0>:ud {Compacted}
sync.nop null {Compacted,I@1}
(W) mov (1|M0) r56.1<1>:f r32.1<0;1,0>:f
(W) and (1|M0) r56.0<1>:d r32.0<0;1,0>:d -64:w {Compacted}
(W) shr (1|M0) r57.0<1>:ud r32.0<0;1,0>:ud 2:w
(W) mov (1|M0) null<1>:ud 0x30433:ud {$6.src}
(W) mov (1|M0) null<1>:ud r68.0<0;1,0>:ud {Compacted}
(W) mov (1|M0) null<1>:ud r69.0<0;1,0>:ud {Compacted}
sync.nop null {Compacted,I@1}
(W) mov (1|M0) r67.1<1>:f r33.1<0;1,0>:f
(W) and (1|M0) r67.0<1>:d r33.0<0;1,0>:d -64:w {Compacted}
(W) shr (1|M0) r68.0<1>:ud r33.0<0;1,0>:ud 2:w
(W) mov (1|M0) null<1>:ud 0x30433:ud {$7.src}
(W) mov (1|M0) null<1>:ud r79.0<0;1,0>:ud {Compacted}
(W) mov (1|M0) null<1>:ud r80.0<0;1,0>:ud {Compacted}
sync.nop null {Compacted,I@1}
(W) mov (1|M0) r78.1<1>:f r34.1<0;1,0>:f
(W) and (1|M0) r78.0<1>:d r34.0<0;1,0>:d -64:w {Compacted}
(W) shr (1|M0) r79.0<1>:ud r34.0<0;1,0>:ud 2:w
(W) mov (1|M0) null<1>:ud 0x30433:ud {$8.src}
(W) mov (1|M0) null<1>:ud r90.0<0;1,0>:ud {Compacted}
(W) mov (1|M0) null<1>:ud r91.0<0;1,0>:ud {Compacted}
sync.nop null {Compacted,I@1}
(W) mov (1|M0) r89.1<1>:f r35.1<0;1,0>:f
(W) and (1|M0) r89.0<1>:d r35.0<0;1,0>:d -64:w {Compacted}
(W) shr (1|M0) r90.0<1>:ud r35.0<0;1,0>:ud 2:w
(W) mov (1|M0) null<1>:ud 0x30433:ud {$9.src}
(W) mov (1|M0) null<1>:ud r101.0<0;1,0>:ud {Compacted}
(W) mov (1|M0) null<1>:ud r102.0<0;1,0>:ud {Compacted}
sync.nop null {Compacted,I@1}
(W) mov (1|M0) r100.1<1>:f r36.1<0;1,0>:f
(W) and (1|M0) r100.0<1>:d r36.0<0;1,0>:d -64:w {Compacted}
(W) shr (1|M0) r101.0<1>:ud r36.0<0;1,0>:ud 2:w
send.ugm (1|M0) null r105 r106:8 0x0 0x02000407 {F@7,$10}
(W) mov (8|M0) r17.0<1>:f 1.0:f {Compacted}
(W) mov (8|M0) r17.8<1>:f 1.0:f {Compacted}
(W) mov (8|M0) r18.0<1>:f 1.0:f {Compacted}
(W) mov (8|M0) r18.8<1>:f 1.0:f {Compacted}
(W) mov (8|M0) r19.0<1>:f 1.0:f {Compacted}
(W) mov (8|M0) r19.8<1>:f 1.0:f {Compacted}
(W) mov (8|M0) r20.0<1>:f 1.0:f {Compacted}
(W) mov (8|M0) r20.8<1>:f 1.0:f {Compacted}
(W) mov (8|M0) r13.0<1>:f 1.0:f {Compacted}
(W) mov (8|M0) r13.8<1>:f 1.0:f {Compacted}
(W) mov (8|M0) r14.0<1>:f 1.0:f {Compacted}
(W) mov (8|M0) r14.8<1>:f 1.0:f {Compacted}
(W) mov (8|M0) r15.0<1>:f 1.0:f {Compacted}
(W) mov (8|M0) r15.8<1>:f 1.0:f {Compacted}
(W) mov (8|M0) r16.0<1>:f 1.0:f {Compacted}
(W) mov (8|M0) r16.8<1>:f 1.0:f {Compacted}
(W) mov (1|M0) r116.1<1>:uq 0x7000000FF:uq
(W) mov (1|M0) r116.4<1>:ud 255:w
(W) mov (1|M0) r116.6<1>:ud 0:w
(W) mov (1|M0) r116.7<1>:ud 0x70F:uw
(W) mov (1|M0) r2.1<1>:uq 0x7000000FF:uq {$3.dst}
(W) mov (1|M0) r2.4<1>:ud 255:w
(W) mov (1|M0) r2.6<1>:ud 0:w
(W) mov (1|M0) r2.7<1>:ud 0x70F:uw
(W) mov (1|M0) r23.1<1>:uq 0x7000000FF:uq
(W) mov (1|M0) r23.4<1>:ud 255:w
(W) mov (1|M0) r23.6<1>:ud 0:w
(W) mov (1|M0) r23.7<1>:ud 0x70F:uw
(W) mov (16|M0) r127.0<1>:f r0.0<1;1,0>:f {Compacted}
(W) cmp (1|M0) (gt)f0.0 null<1>:f r2.0<0;1,0>:f 0.0:f
(W) mov (1|M0) r47.1<1>:uq 0x7000000FF:uq
(W) mov (1|M0) r47.4<1>:ud 255:w
(W) mov (1|M0) r47.6<1>:ud 0:w
(W) mov (1|M0) r47.7<1>:ud 0x70F:uw
(W) mov (1|M0) r58.1<1>:uq 0x7000000FF:uq
(W) mov (1|M0) r58.4<1>:ud 255:w
(W) mov (1|M0) r58.6<1>:ud 0:w
(W) mov (1|M0) r58.7<1>:ud 0x70F:uw
(W) mov (1|M0) r69.1<1>:uq 0x7000000FF:uq
(W) mov (1|M0) r69.4<1>:ud 255:w
(W) mov (1|M0) r69.6<1>:ud 0:w
(W) mov (1|M0) r69.7<1>:ud 0x70F:uw
(W) mov (1|M0) r80.1<1>:uq 0x7000000FF:uq
(W) mov (1|M0) r80.4<1>:ud 255:w
(W) mov (1|M0) r80.6<1>:ud 0:w
(W) mov (1|M0) r80.7<1>:ud 0x70F:uw
(W) mov (1|M0) r91.1<1>:uq 0x7000000FF:uq
(W) mov (1|M0) r91.4<1>:ud 255:w
(W) mov (1|M0) r91.6<1>:ud 0:w
(W) mov (1|M0) r91.7<1>:ud 0x70F:uw
(W) mov (1|M0) r102.1<1>:uq 0x7000000FF:uq
(W) mov (1|M0) r102.4<1>:ud 255:w
(W) mov (1|M0) r102.6<1>:ud 0:w
(W) mov (1|M0) r102.7<1>:ud 0x70F:uw
mov (16|M0) r117.0<1>:d r8.8<0;1,0>:d {Compacted}
mov (16|M0) r118.0<1>:d r8.9<0;1,0>:d
mov (16|M0) r119.0<1>:d r8.10<0;1,0>:d {Compacted}
mov (16|M0) r120.0<1>:d r8.11<0;1,0>:d
mov (16|M0) r121.0<1>:d r8.12<0;1,0>:d {Compacted}
mov (16|M0) r122.0<1>:d r8.13<0;1,0>:d
mov (16|M0) r123.0<1>:d r8.14<0;1,0>:d
mov (16|M0) r124.0<1>:d r8.15<0;1,0>:d
mov (16|M0) r37.0<1>:d r9.8<0;1,0>:d {Compacted}
mov (16|M0) r38.0<1>:d r9.9<0;1,0>:d
mov (16|M0) r39.0<1>:d r9.10<0;1,0>:d {Compacted}
mov (16|M0) r40.0<1>:d r9.11<0;1,0>:d
mov (16|M0) r41.0<1>:d r9.12<0;1,0>:d {Compacted}
mov (16|M0) r42.0<1>:d r9.13<0;1,0>:d
mov (16|M0) r43.0<1>:d r9.14<0;1,0>:d
mov (16|M0) r44.0<1>:d r9.15<0;1,0>:d
mov (16|M0) r48.0<1>:f r10.0<0;1,0>:f {Compacted}
mov (16|M0) r49.0<1>:d r10.1<0;1,0>:d {Compacted}
mov (16|M0) r50.0<1>:d r10.2<0;1,0>:d {Compacted}
mov (16|M0) r51.0<1>:d r10.3<0;1,0>:d {Compacted}
mov (16|M0) r52.0<1>:d r10.4<0;1,0>:d {Compacted}
mov (16|M0) r53.0<1>:d r10.5<0;1,0>:d
mov (16|M0) r54.0<1>:d r10.6<0;1,0>:d {Compacted}
mov (16|M0) r55.0<1>:d r10.7<0;1,0>:d
mov (16|M0) r59.0<1>:d r10.8<0;1,0>:d {Compacted}
mov (16|M0) r60.0<1>:d r10.9<0;1,0>:d
mov (16|M0) r61.0<1>:d r10.10<0;1,0>:d {Compacted}
mov (16|M0) r62.0<1>:d r10.11<0;1,0>:d
mov (16|M0) r63.0<1>:d r10.12<0;1,0>:d {Compacted}
mov (16|M0) r64.0<1>:d r10.13<0;1,0>:d
mov (16|M0) r65.0<1>:d r10.14<0;1,0>:d
mov (16|M0) r66.0<1>:d r10.15<0;1,0>:d
mov (16|M0) r70.0<1>:f r11.0<0;1,0>:f {Compacted}
mov (16|M0) r71.0<1>:d r11.1<0;1,0>:d {Compacted}
mov (16|M0) r72.0<1>:d r11.2<0;1,0>:d {Compacted}
mov (16|M0) r73.0<1>:d r11.3<0;1,0>:d {Compacted}
mov (16|M0) r74.0<1>:d r11.4<0;1,0>:d {Compacted}
mov (16|M0) r75.0<1>:d r11.5<0;1,0>:d
mov (16|M0) r76.0<1>:d r11.6<0;1,0>:d {Compacted}
mov (16|M0) r77.0<1>:d r11.7<0;1,0>:d
mov (16|M0) r81.0<1>:d r11.8<0;1,0>:d {Compacted}
mov (16|M0) r82.0<1>:d r11.9<0;1,0>:d
mov (16|M0) r83.0<1>:d r11.10<0;1,0>:d {Compacted}
mov (16|M0) r84.0<1>:d r11.11<0;1,0>:d
mov (16|M0) r85.0<1>:d r11.12<0;1,0>:d {Compacted}
mov (16|M0) r86.0<1>:d r11.13<0;1,0>:d
mov (16|M0) r87.0<1>:d r11.14<0;1,0>:d
mov (16|M0) r88.0<1>:d r11.15<0;1,0>:d
mov (16|M0) r92.0<1>:f r12.0<0;1,0>:f {Compacted}
mov (16|M0) r93.0<1>:d r12.1<0;1,0>:d {Compacted}
mov (16|M0) r94.0<1>:d r12.2<0;1,0>:d {Compacted}
mov (16|M0) r95.0<1>:d r12.3<0;1,0>:d {Compacted}
mov (16|M0) r96.0<1>:d r12.4<0;1,0>:d {Compacted}
mov (16|M0) r97.0<1>:d r12.5<0;1,0>:d
mov (16|M0) r98.0<1>:d r12.6<0;1,0>:d {Compacted}
mov (16|M0) r99.0<1>:d r12.7<0;1,0>:d
(W) mov (1|M0) r116.0<1>:uq r114.0<0;1,0>:q
(W) and (1|M0) r116.5<1>:ud r115.0<0;1,0>:d 15:w
(W) and (1|M0) r2.5<1>:ud r1.0<0;1,0>:d 15:w
(W) mov (1|M0) r23.0<1>:uq r21.0<0;1,0>:q
(W) and (1|M0) r23.5<1>:ud r22.0<0;1,0>:d 15:w
mov (16|M0) r103.0<1>:d r12.8<0;1,0>:d {Compacted}
mov (16|M0) r104.0<1>:d r12.9<0;1,0>:d
(W) mov (1|M0) r47.0<1>:uq r45.0<0;1,0>:q
(W) and (1|M0) r47.5<1>:ud r46.0<0;1,0>:d 15:w
(W) mov (1|M0) r58.0<1>:uq r56.0<0;1,0>:q
(W) and (1|M0) r58.5<1>:ud r57.0<0;1,0>:d 15:w
(W) mov (1|M0) r69.0<1>:uq r67.0<0;1,0>:q
(W) and (1|M0) r69.5<1>:ud r68.0<0;1,0>:d 15:w
(W) mov (1|M0) r80.0<1>:uq r78.0<0;1,0>:q
(W) and (1|M0) r80.5<1>:ud r79.0<0;1,0>:d 15:w
(W) mov (1|M0) r91.0<1>:uq r89.0<0;1,0>:q
(W) and (1|M0) r91.5<1>:ud r90.0<0;1,0>:d 15:w
(W) mov (1|M0) r102.0<1>:uq r100.0<0;1,0>:q
(W) and (1|M0) r102.5<1>:ud r101.0<0;1,0>:d 15:w
(W) mov (1|M0) null<1>:ud 0x30433:ud {$10.src}
(W) mov (1|M0) null<1>:ud r112.0<0;1,0>:ud {Compacted}
(W) mov (1|M0) null<1>:ud r113.0<0;1,0>:ud {Compacted}
sync.nop null {Compacted,I@1}
mov (16|M0) r105.0<1>:d r12.10<0;1,0>:d {Compacted}
mov (16|M0) r106.0<1>:d r12.11<0;1,0>:d
mov (16|M0) r107.0<1>:d r12.12<0;1,0>:d {Compacted}
mov (16|M0) r108.0<1>:d r12.13<0;1,0>:d
mov (16|M0) r109.0<1>:d r12.14<0;1,0>:d
mov (16|M0) r110.0<1>:d r12.15<0;1,0>:d
mov (16|M0) r17.0<1>:d r9.4<0;1,0>:d {Compacted}
mov (16|M0) r18.0<1>:d r9.5<0;1,0>:d
mov (16|M0) r19.0<1>:d r9.6<0;1,0>:d {Compacted}
mov (16|M0) r20.0<1>:d r9.7<0;1,0>:d
mov (16|M0) r13.0<1>:f r9.0<0;1,0>:f {Compacted}
mov (16|M0) r14.0<1>:d r9.1<0;1,0>:d {Compacted,F@7}
mov (16|M0) r15.0<1>:d r9.2<0;1,0>:d {Compacted,A@7}
mov (16|M0) r16.0<1>:d r9.3<0;1,0>:d {Compacted,A@7}
(W) mov (1|M0) r2.0<1>:uq r125.0<0;1,0>:q {F@5}
send.ugm (1|M0) null r116 r117:8 0x0 0x02000407 {$11}
send.ugm (1|M0) null r2 r13:8 0x0 0x02000407 {A@1,$12}
send.ugm (1|M0) null r23 r37:8 0x0 0x02000407 {$13}
send.ugm (1|M0) null r47 r48:8 0x0 0x02000407 {$14}
send.ugm (1|M0) null r58 r59:8 0x0 0x02000407 {$15}
send.ugm (1|M0) null r69 r70:8 0x0 0x02000407 {$0}
send.ugm (1|M0) null r80 r81:8 0x0 0x02000407 {$1}
send.ugm (1|M0) null r91 r92:8 0x0 0x02000407 {$2}
send.ugm (1|M0) null r102 r103:8 0x0 0x02000407 {$3}
(W) send.gtwy (1|M0) null r127 null:0 0x0 0x02000010 {EOT,$4}
L5120:
nop
(W) mov (16|M0) null<1>:ud 0x4154ADB8:ud
(W) mov (16|M0) null<1>:ud 0x4AFA761B:ud
(W) mov (16|M0) null<1>:ud 0x0:ud
(W) mov (16|M0) null<1>:ud 0x1:ud
