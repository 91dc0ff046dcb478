//! Drawing and comparing whatever the readers make of a text.

use crate::cfg::{Analysis, FunctionView, compare};
use crate::layout::{Focus, Marks, Picture, dot};
use crate::test_file::TestFile;

pub fn drawings(data: &[u8]) {
    let test = TestFile::new("", String::from_utf8_lossy(data));
    let (source, module) = (&test.source, test.module());
    let side = |function| FunctionView { source, module, function };
    for id in module.functions.indices().take(8) {
        let sides = [side(id), side((id + 1) % module.functions.len())];
        let comparison = compare(sides[0], sides[1], &[]);
        for (own, changes) in comparison.sides[0].blocks.iter_enumerated() {
            assert!(changes.other.is_none_or(|other| comparison.sides[1].blocks[other].other == Some(own)));
        }
        for (side, changes) in sides.into_iter().zip(&comparison.sides) {
            let analysis = Analysis::new(side.graph());
            let Ok(picture) = Picture::new(side, &analysis, &Focus::default()) else { continue };
            let markup =
                picture.items(side, Marks { changes: Some(changes), ..Marks::default() }, None, false).concat();
            assert!(!markup.contains(char::is_control), "{markup:?}");
            assert!(!dot(side, &analysis, &Focus::default()).contains(|it: char| it.is_control() && it != '\n'));
        }
    }
}

#[test]
fn mutated_functions_are_drawn_and_compared() {
    let samples = [
        "; CHECK-LABEL: @f(\n; CHECK: [[L:.*]]:\n; CHECK-NEXT: [[I:%.*]] = phi i{{8|16}} [ 0, %e ], [ [[I]], %[[L]] ]\n\
         define i8 @f() {\ne:\n br label %l\nl:\n %i = phi i8 [ 0, %e ],\n [ %i, %l ]\n switch i8 %i, label %l [\n i8 1, label %e\n ]\n}",
        "func.func @f(%a: i1) {\n cf.cond_br %a, ^b(%a : i1), ^c\n^b(%x: i1):\n scf.if %x {\n t.é\n }\n cf.br ^b(%x : i1)\n^c:\n return\n}",
        "name: f\nbody: |\n  bb.0.entry:\n    successors: %bb.1\n  bb.1:\n    %1:gr = PHI %0, %bb.0, %1, %bb.1\n    JMP_1 %bb.1\n",
        "Lines Matching top\n\n7 br label %top\n9 top: ; preds = %a, %top\n10 %i = phi i8 [ 0, %a ], [ 1, %top ]\n",
    ];
    super::try_mutations(drawings, &samples, 150);
}
