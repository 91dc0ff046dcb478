; RUN: opt -S -passes=mem2reg %s | FileCheck %s
; The two stack slots become three phis.

; CHECK-LABEL: @count_positive(
; CHECK:      [[ENTRY:.*]]:
; CHECK-NEXT:   br label %[[LOOP:.*]]
; CHECK:      [[LOOP]]:
; CHECK-NEXT:   [[SO_FAR:%.*]] = phi i32 [ 0, %[[ENTRY]] ], [ [[TOTAL:%.*]], %[[NEXT:.*]] ]
; CHECK-NEXT:   [[I:%.*]] = phi i64 [ 0, %[[ENTRY]] ], [ [[STEP:%.*]], %[[NEXT]] ]
; CHECK-NOT:    store
; CHECK:        br i1 %positive, label %[[KEEP:.*]], label %[[NEXT]]
; CHECK:      [[KEEP]]:
; CHECK-NEXT:   [[MORE:%.*]] = add i32 [[SO_FAR]], 1
; CHECK-NEXT:   br label %[[NEXT]]
; CHECK:      [[NEXT]]:
; CHECK-NEXT:   [[TOTAL]] = phi i32 [ [[MORE]], %[[KEEP]] ], [ [[SO_FAR]], %[[LOOP]] ]
; CHECK-NEXT:   [[STEP]] = add i64 [[I]], 1
; CHECK:        br i1 %done, label %[[EXIT:.*]], label %[[LOOP]]
; CHECK:      [[EXIT]]:
; CHECK-NEXT:   ret i32 [[TOTAL]]

define i32 @count_positive(ptr %items, i64 %n) {
entry:
  %i = alloca i64
  %count = alloca i32
  store i64 0, ptr %i
  store i32 0, ptr %count
  br label %loop

loop:
  %at = load i64, ptr %i
  %slot = getelementptr i32, ptr %items, i64 %at
  %item = load i32, ptr %slot
  %positive = icmp sgt i32 %item, 0
  br i1 %positive, label %keep, label %next

keep:
  %old = load i32, ptr %count
  %more = add i32 %old, 1
  store i32 %more, ptr %count
  br label %next

next:
  %step = add i64 %at, 1
  store i64 %step, ptr %i
  %done = icmp eq i64 %step, %n
  br i1 %done, label %exit, label %loop

exit:
  %result = load i32, ptr %count
  ret i32 %result
}
