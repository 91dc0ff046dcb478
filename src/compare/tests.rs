use super::*;
use crate::cfg::random::Random;
use crate::text::Line;

fn compared(old: &str, new: &str) -> Differences {
    let files = [old, new].map(|text| TestFile::new("t.ll", text));
    Versions::new(files.each_ref()).compare()
}

/// Each change as its lines and its cause, and then each weakening.
fn told(old: &str, new: &str) -> Vec<String> {
    let Differences { changes, weakenings, .. } = compared(old, new);
    let number = |line: Option<Line>| line.map_or("-".into(), |line| line.number.to_string());
    let changes = changes.iter().map(|it| format!("{} {} {}", number(it.lines[0]), number(it.lines[1]), it.cause));
    changes.chain(weakenings.iter().map(|it| format!("! {}", it.message))).collect()
}

fn edited(text: &str, from: &str, to: &str) -> Vec<String> {
    assert!(text.contains(from), "{from}");
    told(text, &text.replacen(from, to, 1))
}

const MODULE: &str = "\
define i32 @f(i32 %0, i32 %1, ptr %p) #0 {
entry:
  %a = sub i32 %0, %1
  %b = load i32, ptr %p, align 4, !range !0
  %c = icmp slt i32 %a, %b
  br i1 %c, label %yes, label %no, !llvm.loop !1
yes:
  br label %no
no:
  %r = phi i32 [ %a, %entry ], [ %b, %yes ]
  ret i32 %r
}
define void @g() {
  ret void
}
attributes #0 = { nounwind }
!0 = !{i32 0, i32 9}
!1 = distinct !{!1, !2}
!2 = !{!\"unroll\"}
";

#[test]
fn each_part_of_a_module_counts() {
    assert_eq!(edited(MODULE, "%0, %1\n", "%1, %0\n"), ["3 3 Two operands changed places"]);
    assert_eq!(edited(MODULE, "define i32", "define internal i32"), ["1 1 `internal` was added to `define`"]);
    assert_eq!(edited(MODULE, "{ nounwind }", "{ cold }"), ["1 1 `nounwind` became `cold` in `define`"]);
    assert_eq!(edited(MODULE, "i32 9}", "i32 8}"), ["4 4 A number changed in `load`"]);
    assert_eq!(edited(MODULE, "unroll", "jam").len(), 1);
    assert_eq!(edited(MODULE, "%yes, label %no", "%no, label %yes"), ["6 6 An edge leads to or from another block"]);
    assert_eq!(edited(MODULE, "= sub", "= mul"), ["3 3 `sub` became `mul`"]);
    assert_eq!(edited(MODULE, "define void @g() {\n  ret void\n}\n", "")[0], "13 - Whole functions were removed");
}

#[test]
fn a_moved_instruction_is_one_change() {
    let moved = MODULE.replace("  %a = sub i32 %0, %1\n", "").replace("  %c =", "  %a = sub i32 %0, %1\n  %c =");
    assert!(matches!(&told(MODULE, &moved)[..], [only] if only.ends_with("lines were moved")));
}

#[test]
fn what_opt_only_reprints_is_hidden_and_counted() {
    let old = "define <2 x i8> @f(i8, ptr nocapture noalias %p) readnone nounwind {\n  %x = add nsw nuw i8 %0, 255\n  \
        store double 1.0, ptr %p\n  call i32 (i8) @\"g\"(i8 %x)\n  ret <2 x i8> <i8 1, i8 1>\n}\n";
    let new = "define <2 x i8> @f(i8 %0, ptr noalias captures(none) %p) #0 {\n  %x = add nuw nsw i8 %0, -1\n  \
        store double 1.000000e+00, ptr %p, align 8\n  %2 = call i32 @g(i8 %x)\n  ret <2 x i8> splat (i8 1)\n}\n\
        attributes #0 = { nounwind memory(none) }\n";
    assert_eq!((told(old, new), compared(old, new).hidden.len()), (Vec::new(), 5));
    for (from, to) in
        [("align 8", "align 4"), ("-1", "-2"), ("(i8 1)", "(i8 2)"), ("none) }", "read) }"), ("e+00", "e+01")]
    {
        assert_eq!(told(old, &new.replace(from, to)).len(), 1, "{to}");
    }
}

const LOOPS: &str = "\
func.func @f(%a: i32, %b: i32, %n: index) {
  scf.for %i = %n to %n step %n {
    %0 = arith.subi %a, %b : i32
    test.use %0 : i32
  }
  scf.for %i = %n to %n step %n {
    %0 = arith.muli %a, %a : i32
  }
  return
}
";

#[test]
fn mlir_regions_and_arguments_count() {
    assert_eq!(edited(LOOPS, "%a, %b : i32", "%b, %a : i32"), ["3 3 Two operands changed places"]);
    assert_eq!(edited(LOOPS, "%a: i32, %b: i32", "%b: i32, %a: i32").len(), 2);
    assert_eq!(edited(LOOPS, "    test.use %0 : i32\n  }\n", "  }\n    test.use %a : i32\n").len(), 2);
    assert_eq!(told(LOOPS, &LOOPS.replace("%0", "%x").replace("%i ", "%k ")), [""; 0]);
}

#[test]
fn a_function_may_start_with_an_operation_that_has_only_a_type() {
    let text = "func.func @f() {\n  test.op : {\n    %c = arith.constant 5 : i32\n  }\n  return\n}\n";
    assert_eq!(compared(text, &text.replace('5', "6")).changes[0].function.as_deref(), Some("f"));
}

#[test]
fn a_region_goes_with_the_one_that_has_its_operations() {
    let first_gone: Vec<&str> =
        LOOPS.lines().enumerate().filter(|(at, _)| !(1..5).contains(at)).map(|it| it.1).collect();
    let files = [TestFile::new("", LOOPS), TestFile::new("", first_gone.join("\n"))];
    let ties = Versions::new(files.each_ref()).ties([FunctionId::new(0); 2]);
    let counterpart =
        |region: usize| ties.counterpart(0, &files[0].module().functions[region], files[1].module(), &Origin::Code);
    assert_eq!([1, 2].map(counterpart), [None, Some(FunctionId::new(1))]);
}

const TEST: &str = "\
; RUN: opt -a %s | FileCheck %s --check-prefixes=CHECK,A
; RUN: opt -b %s | FileCheck %s --check-prefixes=CHECK,B
define i8 @f(i8 %x) {
; CHECK-LABEL: @f(
; CHECK-NEXT:    [[TMP1:%.*]] = add i8 [[X:%.*]], 1
; CHECK-NOT:     udiv
; CHECK:         br i1 [[TMP1]], label %[[BB2:.*]], label %[[BB3:.*]]
; CHECK:       [[BB2]]:
; CHECK-NEXT:    ret i8 [[TMP1]]
; CHECK:       [[BB3]]:
; CHECK-NEXT:    ret i8 0
  ret i8 %x
}
";

#[test]
fn a_test_that_got_weaker_is_said_to_be() {
    let weaker = |from, to| edited(TEST, from, to).into_iter().filter(|it| it.starts_with('!')).collect::<Vec<_>>();
    assert_eq!(weaker("; CHECK-NOT:     udiv\n", ""), ["! A `-NOT` is gone"]);
    assert_eq!(weaker("ret i8 [[TMP1]]", "ret i8 {{.*}}"), ["! A capture became a wildcard"]);
    assert!(weaker("CHECK-NEXT:    ret i8 0", "CHECK: ret i8 0")[0].starts_with("! A `-NEXT` was dropped"));
    assert!(weaker("ret i8 [[TMP1]]", "ret i8 [[TMP1:%.*]]")[0].contains("captured again"));
    assert_eq!(
        weaker("; RUN: opt -a %s | FileCheck %s --check-prefixes=CHECK,A\n", ""),
        ["! A RUN line's FileCheck call is gone"]
    );
    assert_eq!(weaker("define", "; XFAIL: *\ndefine"), ["! The test is now expected to fail on `*`"]);
    let lost = told(TEST, &TEST.replace("; CHECK", "; A"));
    assert_eq!(lost.last().unwrap(), "! The function has lost its checks under `CHECK,B`");
    assert_eq!(weaker("ret i8 0", "ret i8 1"), [""; 0]);
}

#[test]
fn a_prefix_that_is_split_is_no_change() {
    let (start, end) = (TEST.find("; CHECK-LABEL").unwrap(), TEST.find("  ret i8 %x").unwrap());
    let (a, b) =
        (TEST[start..end].replace("CHECK", "A"), TEST[start..end].replace("CHECK", "B").replace("i8 0", "i8 7"));
    assert_eq!(told(TEST, &format!("{}{a}{b}{}", &TEST[..start], &TEST[end..])), ["11 19 A number changed in `ret`"]);
}

#[test]
fn an_edge_is_retargeted_by_lines_other_than_its_own() {
    let swapped = TEST.replace("[[BB2]]:", "[[BBX]]:").replace("[[BB3]]:", "[[BB2]]:").replace("BBX", "BB3");
    assert_eq!(told(TEST, &swapped), ["7 7 An edge leads to or from another block"]);
}

#[test]
fn the_input_is_told_from_the_expectations() {
    let changes =
        compared(TEST, &TEST.replace("ret i8 %x", "ret i8 1").replace("i8 0", "i8 1").replace("-b", "-c")).changes;
    assert_eq!(
        changes.iter().map(|it| it.subject).collect::<Vec<_>>(),
        [Subject::Commands, Subject::Code, Subject::Checks]
    );
}

/// A line, with `$N` for the Nth name.
type Template = (String, bool);

/// Few opcodes and few constants, so that many lines are alike.
fn random_function(random: &mut Random) -> Vec<Template> {
    let (blocks, mut values) = (1 + random.below(5), vec![100, 101]);
    let mut lines = vec![("define i8 @f(i8 %$100, i8 %$101) {".to_owned(), false)];
    for block in 0..blocks {
        lines.push((format!("${block}:"), false));
        for _ in 0..random.below(7) {
            let (opcode, name) = (["sub", "shl", "udiv"][random.below(3)], 100 + values.len());
            let [left, right] = [(); 2].map(|()| values[random.below(values.len())]);
            let right = if random.below(3) == 0 { random.below(2).to_string() } else { format!("%${right}") };
            lines.push((format!("  %${name} = {opcode} i8 %${left}, {right}"), true));
            values.push(name);
        }
        let targets = [(); 2].map(|()| random.below(blocks));
        lines.push((
            format!("  br i1 %${}, label %${}, label %${}", values[random.below(values.len())], targets[0], targets[1]),
            true,
        ));
    }
    lines.push(("}".into(), false));
    lines
}

fn spelled(lines: &[Template], random: &mut Random) -> String {
    let (stem, factor) = (["v", "x.", "t_"][random.below(3)], [1, 7, 13][random.below(3)]);
    let name = |found: &regex::Captures| format!("{stem}{}", found[1].parse::<usize>().unwrap() * factor % 211);
    let text: Vec<&str> = lines.iter().map(|line| line.0.as_str()).collect();
    thread_local!(static NAME: regex::Regex = regex::Regex::new(r"\$(\d+)").unwrap());
    NAME.with(|pattern| pattern.replace_all(&text.join("\n"), name).into_owned())
}

/// Another opcode, flag, operand or target; or swapped operands.
fn edit(line: &str, random: &mut Random) -> String {
    let mut words: Vec<String> = line.replace(',', " ,").split(' ').map(String::from).collect();
    let (last, is_branch) = (words.len() - 1, line.starts_with("  br"));
    match random.below(4) {
        0 if !is_branch => words[4] = "lshr".into(),
        1 if !is_branch => words[4] += " exact",
        2 => words[last] = if is_branch { "%$0" } else { "%$100" }.into(),
        _ => words.swap(last, last - if is_branch { 3 } else { 2 }),
    }
    words.join(" ").replace(" ,", ",")
}

#[test]
fn a_renaming_gives_no_change_and_a_single_edit_gives_that_one() {
    let random = &mut Random::new(15);
    for _ in 0..400 {
        let mut lines = random_function(random);
        let old = spelled(&lines, random);
        assert_eq!(told(&old, &spelled(&lines, random)), [""; 0], "{old}");
        let editable: Vec<usize> = (0..lines.len()).filter(|&at| lines[at].1).collect();
        let at = editable[random.below(editable.len())];
        let (before, is_inserted) = (lines[at].0.clone(), random.below(4) == 0);
        if is_inserted {
            lines.insert(at, ("  %$200 = freeze i8 %$100".into(), true))
        } else {
            lines[at].0 = edit(&before, random)
        }
        let (new, number) = (spelled(&lines, random), Some(at as u32 + 1));
        let found: Vec<_> =
            compared(&old, &new).changes.iter().map(|it| it.lines.map(|line| line.map(|it| it.number))).collect();
        let expected = (lines[at].0 != before).then_some([number.filter(|_| !is_inserted), number]);
        assert_eq!(found, Vec::from_iter(expected), "{old}\n{new}");
    }
}

#[test]
fn what_only_a_test_would_notice_is_a_change() {
    let verified = "// RUN: t -verify-diagnostics %s\n// expected-error @+1 {{bad}}\nf(); // expected-note {{here}}\n";
    for comment in ["// expected-error @+1 {{bad}}\n", " // expected-note {{here}}"] {
        assert_eq!(edited(verified, comment, "").last().unwrap(), "! An expected diagnostic is gone");
    }
    for regex in ["%.*", "%[0-9]+"] {
        let test = format!("; CHECK: ret i32 [[W:{regex}]]\n");
        assert_eq!(edited(&test, regex, ".*").last().unwrap(), "! A pattern was widened to match anything");
    }
    let strict = "; RUN: t | FileCheck %s --strict-whitespace\n; CHECK: a  b\n";
    assert_eq!(edited(strict, "a  b", "a b").len(), 1);
    assert_eq!(edited(&strict.replace(" --strict-whitespace", ""), "a  b", "a b").len(), 0);
}
