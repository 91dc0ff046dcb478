use super::*;
use crate::filecheck::{self, Options};
use crate::ir::{self, Origin};
use crate::text::Source;

/// The summary, then each marked thing. A text's directives are taken in preference to its code.
fn differences(before: &str, after: &str, with_matcher: bool) -> Vec<String> {
    let sources = [before, after].map(Source::new);
    let modules = sources.each_ref().map(ir::tests::read);
    let sides = [0, 1].map(|own| {
        let functions = &modules[own].functions;
        let function = functions.position(|it| it.origin != Origin::Code).unwrap_or(0.into());
        FunctionView { source: &sources[own], module: &modules[own], function }
    });
    let outcome = filecheck::check(before.as_bytes(), after.as_bytes(), &Options::default());
    let matched = |it: &filecheck::Checked| {
        Some(DirectiveMatch { pattern: it.pattern, found: *it.matches.first()?, holds: true })
    };
    let matches: Vec<_> = outcome.directives.iter().filter(|_| with_matcher).filter_map(matched).collect();
    let comparison = compare(sides[0], sides[1], &matches);

    let mut lines = vec![comparison.summary];
    for (side, changes) in sides.iter().zip(&comparison.sides) {
        let (function, text) = (side.graph(), |span| side.source.slice(span).to_owned());
        let mut note = |change: Option<Change>, what| lines.extend(change.map(|it| format!("{} {what}", it.word())));
        for (id, block) in function.blocks.iter_enumerated() {
            note(changes.blocks[id].change.filter(|&it| it != Change::Changed), format!("{}:", block.name));
            block
                .instructions
                .iter()
                .zip(&changes.instructions[id])
                .for_each(|(it, mark)| note(mark.change, text(it.span)));
        }
        for (edge, mark) in function.edges.iter().zip(&changes.edges) {
            note(mark.change, format!("{} -> {}", function.blocks[edge.from].name, function.blocks[edge.to].name));
        }
        for &((block, phi, operand), change) in &changes.incoming {
            note(Some(change), text(function.blocks[block].phis[phi].incoming[operand].span));
        }
    }
    lines
}

fn function(body: &str) -> String {
    format!("define i32 @f(i32 %n, i1 %c) {{\n{}\n}}\n", body.replace("; ", "\n"))
}

fn between(before: &str, after: &str) -> Vec<String> {
    differences(&function(before), &function(after), false)
}

const COUNTING: &str = "entry:; br label %again; again:; %i = phi i32 [ 0, %entry ], [ %next, %again ]; \
    %next = add i32 %i, 1; br i1 %c, label %again, label %done; done:; ret i32 %next";

const COUNTING_CHECKS: &str = "; CHECK-LABEL: @f(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label [[AGAIN:%.*]]
; CHECK:      again:
; CHECK-NEXT:   [[I:%.*]] = phi i32 [ 0, [[ENTRY:%.*]] ], [ [[NEXT:%.*]], [[AGAIN]] ]
; CHECK-NEXT:   [[NEXT]] = add i{{32|64}} [[I]], 1
; CHECK-NEXT:   br i1 [[C:%.*]], label [[AGAIN]], label [[DONE:%.*]]
; CHECK:      done:
; CHECK-NEXT:   ret i32 [[NEXT]]
";

#[test]
fn renumbering_is_no_change() {
    let before = "%1 = add i32 %n, 1; %2 = mul i32 %1, 3; br i1 %c, label %3, label %5; \
        3:; %4 = sub i32 %2, %1; ret i32 %4; 5:; ret i32 %2";
    let after = "%1 = mul i32 %n, 3; br i1 %c, label %2, label %4; 2:; %3 = sub i32 %1, %n; ret i32 %3; 4:; ret i32 %1";
    assert_eq!(
        between(before, after),
        [
            "2 blocks changed",
            "removed %1 = add i32 %n, 1",
            "changed %2 = mul i32 %1, 3",
            "changed %4 = sub i32 %2, %1",
            "changed %1 = mul i32 %n, 3",
            "changed %3 = sub i32 %1, %n",
        ]
    );
}

#[test]
fn a_new_preheader_moves_an_edge_and_an_operand() {
    let after =
        COUNTING.replacen("br label %again", "br label %pre; pre:; br label %again", 1).replace("%entry", "%pre");
    assert_eq!(
        between(COUNTING, &after),
        [
            "1 block added, 2 changed",
            "changed br label %again",
            "changed %i = phi i32 [ 0, %entry ], [ %next, %again ]",
            "removed entry -> again",
            "removed [ 0, %entry ]",
            "changed br label %pre",
            "added pre:",
            "changed %i = phi i32 [ 0, %pre ], [ %next, %again ]",
            "added entry -> pre",
            "added pre -> again",
            "added [ 0, %pre ]",
        ]
    );
}

#[test]
fn the_order_of_a_phis_operands_is_no_change() {
    let after = COUNTING.replace("[ 0, %entry ], [ %next, %again ]", "[ %next, %again ], [ 0, %entry ]");
    assert_eq!(between(COUNTING, &after), ["The lines that are shown fit"]);
}

#[test]
fn swapped_targets_change_both_edges() {
    let found = between(COUNTING, &COUNTING.replace("label %again, label %done", "label %done, label %again"));
    assert_eq!(found[2..4], ["changed again -> again", "changed again -> done"]);
}

#[test]
fn a_directive_that_fits_is_no_change() {
    for with_matcher in [false, true] {
        assert_eq!(differences(COUNTING_CHECKS, &function(COUNTING), with_matcher), ["The directives fit"]);
    }
}

#[test]
fn a_variable_stands_for_the_value_that_it_was_defined_as() {
    let input = function(&COUNTING.replace("ret i32 %next", "ret i32 %i"));
    let found = differences(&input, COUNTING_CHECKS, false);
    assert_eq!(found, ["1 block changed", "changed ret i32 %i", "changed ret i32 [[NEXT]]"]);
}

#[test]
fn a_few_loose_directives_do_not_say_that_the_rest_is_gone() {
    let checks = "; CHECK-LABEL: @f(\n; CHECK: %i = phi\n; CHECK: ret i\n";
    assert_eq!(differences(checks, &function(COUNTING), true), ["The directives fit"]);
    let checks = "; CHECK-LABEL: @f(\n; CHECK: %i = phi\n; CHECK: %i.1 = phi\n";
    assert_eq!(differences(&function(COUNTING), checks, false), ["1 block changed", "added %i.1 = phi"]);
}

#[test]
fn block_arguments_are_compared_as_phis() {
    let text = |value| {
        format!(
            "func.func @f(%a: i32) {{\n%b = arith.addi %a, %a : i32\ncf.br ^bb1({value} : i32)\n^bb1(%x: i32):\nreturn\n}}"
        )
    };
    let found = differences(&text("%a"), &text("%b"), false);
    assert_eq!(found[..3], ["2 blocks changed", "changed cf.br ^bb1(%a : i32)", "changed %a"]);
}

#[test]
fn against_assembly_only_structure_counts() {
    let input = "entry:; br label %again; again:; br label %latch; latch:; br i1 %c, label %again, label %done; done:; ret i32 0";
    let assembly = "\t.text\n\t.globl\tf\n\t.type\tf,@function\nf:  # @f\n# %bb.0:  # %entry\n\txorl\t%eax, %eax\n\
        .LBB0_1:  # %again\n\ttestb\t$1, %sil\n\tjne\t.LBB0_1\n# %bb.2:  # %done\n\tretq\n.Lfunc_end0:\n";
    assert_eq!(
        differences(&function(input), assembly, false),
        [
            "1 block removed",
            "removed latch:",
            "removed again -> latch",
            "removed latch -> again",
            "removed latch -> done"
        ]
    );
}

#[test]
fn an_insertion_in_a_very_long_block_is_found() {
    let lines = |extra: &str| {
        let line = |at| format!("%v{at} = add i32 %n, {at}; {}", if at == 300 { extra } else { "" });
        (0..500).map(line).collect::<String>() + "ret i32 0"
    };
    assert_eq!(between(&lines(""), &lines("fence acquire; ")), ["1 block changed", "added fence acquire"]);
}
