// checked_fill_partial, as ocloc 26.27.039122 built it for PVC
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
mov (16|M0) r7.0<1>:d r5.0<1;1,0>:uw {I@2}
(W) cmp (16|M0) (eq)f1.0 null<1>:d r1.8<0;1,0>:d 0:w {I@2}
shl (16|M0) r8.0<1>:d r7.0<1;1,0>:d 2:w {Compacted,I@2}
(W&f1.0) jmpi L896
L496:
mul (16|M0) r9.0<1>:d r4.5<0;1,0>:d r3.0<1;1,0>:uw {$1.dst}
add (16|M0) r9.0<1>:d r9.0<1;1,0>:d r2.0<1;1,0>:uw {I@1}
(W) mul (16|M0) acc0.0<1>:d r9.0<1;1,0>:d r4.8<0;1,0>:uw {Compacted,I@1}
(W) add (1|M0) r1.9<1>:d r6.0<0;1,0>:d 15:w
macl (16|M0) r9.0<1>:d r9.0<1;1,0>:d r4.4<0;1,0>:d {Compacted}
(W) shr (1|M0) r1.10<1>:ud r1.9<0;1,0>:ud 4:w {I@2}
add (16|M0) r9.0<1>:d r9.0<1;1,0>:d r1.0<1;1,0>:uw {I@2}
(W) add (1|M0) r1.11<1>:d r1.10<0;1,0>:d -1:w {I@2}
shr (16|M0) r9.0<1>:ud r9.0<1;1,0>:ud 4:w {I@2}
cmp (16|M0) (lt)f0.1 null<1>:d r9.0<1;1,0>:ud r1.11<0;1,0>:ud {I@1}
(f0.1) goto (16|M0) L896 L896
L656:
cmp (16|M0) (lt)f3.0 r11.0<1>:uw r5.0<1;1,0>:uw 0x20:uw
(W) mov (1|M0) r2.20<1>:hf -qnan(0x1FF):hf
(W) shr (1|M0) r1.12<1>:ud r1.8<0;1,0>:ud 3:w
bfn.0xD8 (16|M0) r10.0<1>:uw r11.0<1;0>:uw r2.20<0;0>:w 0:w {A@1}
and (16|M0) r10.0<1>:w r10.0<1;1,0>:w 7:w {I@1}
(W) mul (1|M0) acc0.0<1>:d r1.12<0;1,0>:d r1.16<0;1,0>:uw {Compacted}
(W) shr (1|M0) a0.0<1>:ud r0.5<0;1,0>:ud 0x4:uw {A@1}
mov (16|M0) r12.0<2>:b r10.0<1;1,0>:w {I@3}
(W) macl (1|M0) r14.0<1>:d r1.12<0;1,0>:d r1.8<0;1,0>:d {Compacted}
mov (16|M0) r13.0<1>:ud r12.0<2;1,0>:ub {I@2}
add (16|M0) r15.0<1>:d r14.0<0;1,0>:d r7.0<1;1,0>:d {Compacted,I@2}
send.ugm (16|M0) null r8 r13:1 a0.0 0x420E0904 {ExBSO,I@2,$3}
cmp (16|M0) (lt)f2.1 r16.0<1>:ud r15.0<1;1,0>:ud 0x20:uw {I@1}
(W) mov (1|M0) null<1>:ud 0x30433:ud {$3.src}
(W) mov (1|M0) null<1>:ud r8.0<0;1,0>:ud {Compacted}
(W) mov (1|M0) null<1>:ud r13.0<0;1,0>:ud {Compacted}
sync.nop null {Compacted,I@1}
goto (16|M0) L896 L1112
L896:
join (16|M0) L1112
L912:
cmp (16|M0) (lt)f2.0 r19.0<1>:uw r5.0<1;1,0>:uw 0x40:uw
(W) mov (1|M0) r2.21<1>:hf -qnan(0x1FF):hf
(W) shr (1|M0) a0.0<1>:ud r0.5<0;1,0>:ud 0x4:uw {A@1}
bfn.0xD8 (16|M0) r17.0<1>:uw r19.0<1;0>:uw r2.21<0;0>:w 0:w {A@1}
and (16|M0) r17.0<1>:w r17.0<1;1,0>:w 7:w {I@1}
cmp (16|M0) (lt)f0.0 null<2>:w r5.0<1;1,0>:uw 0x20:uw
mov (16|M0) r18.0<2>:b r17.0<1;1,0>:w {I@2}
mov (16|M0) r20.0<1>:ud r18.0<2;1,0>:ub {I@1}
send.ugm (16|M0) null r8 r20:1 a0.0 0x420E0904 {ExBSO,I@1,$4}
(f0.0) sel (16|M0) r16.0<1>:d r2.21<0;1,0>:w 0:w
(W) mov (1|M0) null<1>:ud 0x30433:ud {$4.src}
(W) mov (1|M0) null<1>:ud r8.0<0;1,0>:ud {Compacted}
(W) mov (1|M0) null<1>:ud r20.0<0;1,0>:ud {Compacted}
sync.nop null {Compacted,I@1}
L1112:
join (16|M0) L1128
L1128:
cmp (16|M0) (ne)f1.1 null<1>:d r16.0<1;1,0>:d 0:w {I@2}
(W) mov (1|M0) r2.22<1>:hf 4.172325e-07:hf
(W) shr (1|M0) a0.0<1>:ud r0.5<0;1,0>:ud 0x4:uw {A@1}
(f1.1) sel (16|M0) r21.0<1>:w r2.22<0;1,0>:w 0:w {F@1}
mov (16|M0) r23.0<2>:b r21.0<1;1,0>:w {I@1}
add (16|M0) r22.0<1>:d r8.0<1;1,0>:d 1:w {Compacted}
mov (16|M0) r24.0<1>:ud r23.0<2;1,0>:ub {I@2}
send.ugm (16|M0) null r22 r24:1 a0.0 0x420E0904 {ExBSO,A@1,$5}
(W) mov (1|M0) r1.7<1>:uq r4.1<0;1,0>:uq
(W) mov (1|M0) r27.1<1>:uq 0x10000003F:uq
(W) mov (1|M0) r2.9<1>:d r1.15<0;1,0>:d {I@2}
(W) and (1|M0) r2.8<1>:d r1.14<0;1,0>:d -64:w
(W) shr (1|M0) r1.13<1>:ud r1.14<0;1,0>:ud 1:w
(W) mov (1|M0) r27.4<1>:ud 63:w
(W) mov (1|M0) r27.6<1>:ud 0:w
(W) mov (1|M0) r27.7<1>:ud 0x10F:uw
(W) mov (16|M0) r127.0<1>:f r0.0<1;1,0>:f {Compacted}
(W) mov (1|M0) r27.0<1>:uq r2.4<0;1,0>:q {I@5}
(W) and (1|M0) r27.5<1>:ud r1.13<0;1,0>:d 31:w {I@5}
send.ugm (16|M0) r25 r8 null:0 a0.0 0x42180500 {ExBSO,$6}
mov (16|M0) r26.0<1>:w r25.0<2;1,0>:w {$6.dst}
mov (16|M0) r26.16<1>:w r25.1<2;1,0>:w
send.ugm (1|M0) null r27 r26:1 0x0 0x02000207 {A@1,$7}
(W) send.gtwy (1|M0) null r127 null:0 0x0 0x02000010 {EOT,F@1,$8}
L1496:
nop
(W) mov (16|M0) null<1>:ud 0xA62F76FE:ud
(W) mov (16|M0) null<1>:ud 0xEB8DE5B0:ud
(W) mov (16|M0) null<1>:ud 0x0:ud
(W) mov (16|M0) null<1>:ud 0x1:ud
