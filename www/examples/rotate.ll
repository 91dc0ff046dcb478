; RUN: opt -S -passes=loop-rotate %s | FileCheck %s
; The loop's test moves to its end, behind a guard.

; CHECK-LABEL: @triangle(
; CHECK:       icmp slt i32 0, %n
; CHECK-COUNT-2: phi i32
; CHECK:       icmp slt i32 %step, %n

define i32 @triangle(i32 %n) {
entry:
  br label %head

head:
  %i = phi i32 [ 0, %entry ], [ %step, %body ]
  %sum = phi i32 [ 0, %entry ], [ %add, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit

body:
  %add = add i32 %sum, %i
  %step = add i32 %i, 1
  br label %head

exit:
  ret i32 %sum
}
