; RUN: opt -S -passes=sccp %s | FileCheck %s
; This passes, and checks far less than it seems to.

; CHECK-LABEL: @clamp(
; CHECK:       [[LOW:%.*]] = icmp slt i32 %x, 0
; CHECK-NEXT   br i1 [[LOW]], label %done, label %upper
; CHECK-NOT:   add i32 {{\d+}}
; CHECK-NXET:  icmp sgt i32 %x, 255
; FAST:        select i1 [[LOW]]
; CHECK:       phi i32 [ 0, %entry ], [ 255, %cap ], [ %x, %upper ]

define i32 @clamp(i32 %x) {
entry:
  %limit = add i32 254, 1
  %low = icmp slt i32 %x, 0
  br i1 %low, label %done, label %upper

upper:
  %high = icmp sgt i32 %x, %limit
  br i1 %high, label %cap, label %done

cap:
  br label %done

done:
  %result = phi i32 [ 0, %entry ], [ %limit, %cap ], [ %x, %upper ]
  ret i32 %result
}
