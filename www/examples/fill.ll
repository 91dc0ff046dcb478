; RUN: opt -S -passes=instcombine %s | FileCheck %s
; These directives were written for an older compiler.

; CHECK-LABEL: @fill(
; CHECK:      loop:
; CHECK-NEXT:   [[I:%.*]] = phi i64 [ 0, %entry ], [ [[STEP:%.*]], %loop ]
; CHECK-NEXT:   [[TO:%.*]] = getelementptr i32, i32* %out, i64 [[I]]
; CHECK-NEXT:   [[BASE:%.*]] = load i32, i32* %seed
; CHECK-NEXT:   [[TWICE:%.*]] = mul i32 [[BASE]], 2
; CHECK-NEXT:   store i32 [[TWICE]], i32* [[TO]]
; CHECK-NEXT:   [[STEP]] = add i64 [[I]], 1
; CHECK-NEXT:   [[MORE:%.*]] = icmp ult i64 [[STEP]], %n
; CHECK-NEXT:   br i1 [[MORE]], label %loop, label %exit
; CHECK:      exit:
; CHECK-NEXT:   ret void

define void @fill(ptr %out, ptr %seed, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %step, %loop ]
  %to = getelementptr i32, ptr %out, i64 %i
  %base = load i32, ptr %seed
  %twice = mul i32 %base, 2
  store i32 %twice, ptr %to
  %step = add i64 %i, 1
  %more = icmp ult i64 %step, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
