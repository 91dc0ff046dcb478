// RUN: mlir-opt --convert-scf-to-cf %s | FileCheck %s
// The loop's values become block arguments.

// CHECK-LABEL: func.func @gcd(
// CHECK-SAME:    %[[A:.*]]: i32, %[[B:.*]]: i32)
// CHECK:         %[[ZERO:.*]] = arith.constant 0
// CHECK:         cf.br ^bb1(%[[A]], %[[B]] : i32, i32)
// CHECK:       ^bb1(%[[X:.*]]: i32, %[[Y:.*]]: i32):
// CHECK:         %[[MORE:.*]] = arith.cmpi ne, %[[Y]], %[[ZERO]]
// CHECK:         cf.cond_br %[[MORE]], ^bb2(%[[X]], %[[Y]] : i32, i32), ^bb3
// CHECK:       ^bb2(%[[P:.*]]: i32, %[[Q:.*]]: i32):
// CHECK:         %[[REST:.*]] = arith.remui %[[P]], %[[Q]]
// CHECK:         cf.br ^bb1(%[[Q]], %[[REST]] : i32, i32)
// CHECK:       ^bb3:
// CHECK:         return %[[X]]

func.func @gcd(%a: i32, %b: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %last:2 = scf.while (%x = %a, %y = %b) : (i32, i32) -> (i32, i32) {
    %more = arith.cmpi ne, %y, %zero : i32
    scf.condition(%more) %x, %y : i32, i32
  } do {
  ^body(%p: i32, %q: i32):
    %rest = arith.remui %p, %q : i32
    scf.yield %q, %rest : i32, i32
  }
  return %last#0 : i32
}
