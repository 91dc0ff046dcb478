use super::*;
use crate::filecheck::check;

/// Each group's title, then each mismatch as `line kind [expected marks] [found marks]`.
fn told(test: &str, input: &str, flags: &str) -> Vec<String> {
    let options = Options::parse(&flags.split_whitespace().map(String::from).collect::<Vec<_>>()).unwrap();
    let outcome = check(test.as_bytes(), input.as_bytes(), &options);
    describe(test, input, explain(test.as_bytes(), input.as_bytes(), &options, &outcome))
}

fn describe(test: &str, input: &str, explanation: Explanation) -> Vec<String> {
    let marks = |text: &str, marks: &[Span]| marks.iter().map(|mark| &text[mark.range()]).collect::<Vec<_>>().join("|");
    let mismatches = explanation.mismatches.iter().map(|it| {
        let line = it.directive.map_or(0, |index| index + 1);
        format!("{line} {:?} [{}] [{}]", it.kind, marks(test, &it.expected_marks), marks(input, &it.found_marks))
    });
    explanation.groups.iter().map(|group| group.title.clone()).chain(mismatches).collect()
}

/// A `CHECK`, then a `-NEXT` for each other line.
fn run_of(lines: &str) -> String {
    format!("CHECK: {}", lines.replace('\n', "\nCHECK-NEXT: "))
}

#[test]
fn a_changed_a_missing_and_an_extra_line_are_three_mismatches() {
    let test = run_of("top:\n[[A:%.*]] = add i32 1, 2\n[[B:%.*]] = icmp eq i32 [[A]], 0\ncall @f([[A]])\nret i1 [[B]]");
    let input = "top:\n  %a = add nsw i32 1, 2\n  call @f(%a)\n  fence\n  ret i1 true\n";
    let groups = ["`nsw` was added", "1 `icmp` line is missing", "1 `fence` line is extra"];
    assert_eq!(told(&test, input, ""), [groups, ["2 Changed [] [nsw]", "3 Missing [] []", "5 Extra [] []"]].concat());
}

#[test]
fn pointer_types_of_any_shape_are_one_cause() {
    let test = run_of("top:\nload i8, { i8, i8 }* %p\nstore void (i8*)* %f, i8 addrspace(1)* %q\ncall @llvm.x.p0i8()");
    let input = "top:\nload i8, ptr %p\nstore ptr %f, ptr addrspace(1) %q\ncall @llvm.x.p0()\n";
    let expected = [
        "Typed pointers became `ptr` in 3 places",
        "2 Changed [{ i8, i8 }*] [ptr]",
        "3 Changed [void (i8*)*|i8 addrspace(1)*] [ptr|ptr addrspace(1)]",
        "4 Changed [@llvm.x.p0i8] [@llvm.x.p0]",
    ];
    assert_eq!(told(&test, input, ""), expected);
}

#[test]
fn an_edit_near_the_end_of_a_pattern_is_told_whole() {
    let cases = [
        ("define void @f(ptr %p) {", "define void @f(ptr %p) #0 {", "`#0` was added"),
        ("#0 = { nounwind readnone }", "#0 = { nounwind memory(none) }", "`readnone` became `memory(none)`"),
        ("%c = icmp eq i32 %a, %b", "%c = icmp eq i32 %b, %a", "Two operands changed places"),
        ("add w8, w8, w9", "add w9, w9, w8", "`w8` became `w9`; `w9` became `w8`"),
        ("load i32, ptr %p", "load i64, ptr %p, align 8", "`i32` became `i64`"),
    ];
    for (pattern, line, title) in cases {
        assert_eq!(told(&format!("CHECK: {pattern}"), line, "")[0], title);
    }
}

#[test]
fn an_instruction_that_takes_over_an_operand_is_extra() {
    let told = told(&run_of("top:\nret i32 %b"), "top:\n%f = freeze i32 %b\nret i32 %f\n}\n", "");
    assert!(
        told.contains(&"2 Changed [%b] [%f]".into()) && told.contains(&"1 `freeze` line is extra".into()),
        "{told:?}"
    );
}

#[test]
fn a_same_that_fails_does_not_blame_the_match_before_it() {
    let input = "!DISubprogram(name: \"f\", line: 4)\n!DISubprogram(name: \"g\", line: 30)\n";
    let told = told("CHECK: !DISubprogram(name: \"f\"\nCHECK-SAME: line: 3", input, "");
    assert_eq!(told, ["`3` became `4`", "2 Changed [3] [4]"]);
}

#[test]
fn an_opcode_that_gained_a_dialect_is_still_found() {
    let told = told("CHECK-DAG: %[[C:.*]] = constant 0", "%c = arith.constant 0\n", "");
    assert_eq!(told[0], "`constant` became `arith.constant`");
}

#[test]
fn a_line_out_of_order_has_moved() {
    let (test, input) =
        (run_of("top:\npush rbp\nmov eax, 1\nxor ecx, ecx\nret"), "top:\nmov eax, 1\nxor ecx, ecx\npush rbp\nret");
    assert_eq!(told(&test, input, ""), ["1 line has moved", "2 Moved [] []"]);
}

#[test]
fn a_directive_that_matches_too_far_down_takes_the_blame() {
    let test = "CHECK: load i32 %p\nCHECK: first call\nCHECK: second call";
    let input = "load i64 %p\nfirst call\nsecond call\nload i32 %p\n";
    assert_eq!(told(test, input, ""), ["`i32` became `i64`", "1 Changed [i32] [i64]"]);
}

#[test]
fn causes_that_lie_before_the_error_are_named() {
    let cases = [
        (
            "CHECK: f(%[[A:.*]]: i8\nCHECK-SAME: %[[B:.*]]: i8)\nCHECK: use %[[A]];",
            "f(%x: i8, %y: i8)\nuse %x;",
            "A greedy regex took too much",
        ),
        ("CHECK: mov [[R:.*]],\nCHECK: push [[R]]", "mov r1, r2, r3\npush r1", "A greedy regex took too much"),
        (
            "CHECK: [[V:%.]] = load\nCHECK: ret [[V]]",
            "%a = load\n%b = load\nret %b",
            "A variable was bound on the wrong line",
        ),
        ("CHECK-LABEL: @f(\nCHECK: ret\nCHECK-LABEL: @g(", "def @f(\ncall @g(\nret\ndef @g(", "A label matched a call"),
        (
            "CHECK: loop:\nCHECK-NEXT: dec r1",
            "; loop: next\nnop\nnop\nnop\nnop\nnop\nloop:\ndec r1",
            "A directive matched too early",
        ),
        ("CHECK-LABEL: beta:\nCHECK-LABEL: alpha:", "alpha:\nbeta:", "Labels are out of order"),
        ("CHECK: ret [[V]]", "ret %a", "A variable is not defined"),
        ("CHECK: add r1, r2", "add r1,r2", "Only white space differs"),
        ("CHECK: add r1, r2", "ADD r1, r2", "Only the case of letters differs"),
    ];
    for (test, input, cause) in cases {
        let told = told(test, input, "");
        assert!(told[0] == cause && told.len() == 2, "{told:?}");
    }
}

#[test]
fn invisible_characters_are_named() {
    let cases = [
        ("CHECK: ret void", "ret\u{a0}void", "", "The input has a no-break space (U+00A0)"),
        ("CHECK: ret\u{a0}void", "ret void", "", "The test has a no-break space (U+00A0)"),
        ("CHECK:\u{a0}ret void", "ret void", "", "The test has a no-break space (U+00A0)"),
        ("CHECK: {{^}}ret void", "\u{feff}ret void", "", "The input has a byte-order mark (U+FEFF)"),
        ("CHECK: ret void", "ret void\rend", "--match-full-lines", "The input has a carriage return"),
        ("CHECK: ret void{{$}}", "ret void\r\r\n", "", "The input has a carriage return"),
        ("CHECK: ret void", "\x1b[1mret\x1b[0m void", "", "The input has a terminal's colour code"),
        ("CHECK: ret void", "r\0e\0t\0 \0v\0o\0i\0d\0", "", "The input is UTF-16"),
    ];
    for (test, input, flags, cause) in cases {
        assert_eq!(told(test, input, flags)[0], cause, "{test:?} on {input:?}");
    }
}

#[test]
fn blocks_beyond_a_lost_label_are_still_compared() {
    let test = "CHECK-LABEL: gone:\nCHECK-NEXT: nop\nCHECK-LABEL: main:\nCHECK-DAG: mov a, 1\nCHECK-DAG: mov b, 2\n\
        CHECK: ret\nCHECK-NOT: trap";
    let told = told(test, "main:\nmov b, 3\nmov a, 1\nret\ntrap\n", "");
    assert_eq!(told[0], "The label `gone:` is not found");
    assert_eq!(told[3..], ["1 Missing [] []", "5 Changed [2] [3]", "7 Excluded [] [trap]"]);
}

#[test]
fn a_flag_can_be_what_fails() {
    let told = told("CHECK: ret", "call\nret\n", "--implicit-check-not=call");
    assert_eq!(told, ["The excluded `--implicit-check-not` `call` appears", "0 Excluded [] [call]"]);
}

#[test]
fn a_long_run_is_aligned_window_by_window() {
    let line = |index: usize| format!("op{} r{}, {index};", index % 7, index % 13);
    let test = run_of(&(0..1500).map(line).collect::<Vec<_>>().join("\n"));
    let edited = (0..1500).filter(|index| index % 100 != 50).map(|index| match index {
        1010 => "spill\n".repeat(700) + &line(index),
        _ => line(index),
    });
    let told = told(&test, &edited.collect::<Vec<_>>().join("\n"), "");
    let missing = (0..15).map(|hundred| format!("{} Missing [] []", hundred * 100 + 51));
    let mut expected: Vec<String> = missing.collect();
    expected.insert(10, "1011 Extra [] []".into());
    assert_eq!(told.into_iter().filter(|line| line.ends_with(']')).collect::<Vec<_>>(), expected);
}

#[test]
fn a_recorded_failure_is_never_aligned_across_a_gap() {
    let test = run_of("top:\nload i32 %p\nstore i32 %q");
    let recorded = |input: &str| {
        let outcome = check(test.as_bytes(), input.as_bytes(), &Options::default());
        describe(&test, input, explain_recorded(test.as_bytes(), input.as_bytes(), &outcome))
    };
    assert_eq!(recorded("top:\nload i64 %p\nstore i64 %q"), ["`i32` became `i64`", "2 Changed [i32] [i64]"]);
    assert_eq!(recorded("top:\n\n\nload i64 %p\n"), ["A pattern is not found", "2 Missing [] []"]);
}

#[test]
fn a_later_use_says_which_line_a_definition_has_become() {
    let input = "%z = ub.poison : i8\n%k = arith.constant 7 : i8\nyield %z : i8\n";
    for kind in ["CHECK", "CHECK-DAG"] {
        let told = told(&format!("{kind}: %[[V:.*]] = arith.constant 3 : i8\nCHECK: yield %[[V]] : i8"), input, "");
        assert_eq!(told[0], "`arith.constant` became `ub.poison`");
    }
}

#[test]
fn one_long_operand_is_a_smaller_change_than_two_short_ones() {
    let test = "CHECK: br i1 %c, label %while.end.loopexit.unr-lcssa, label %a\nCHECK: ret";
    let input = "br i1 %c, label %p, label %a\nbr i1 %d, label %while.end.loopexit.unr-lcssa, label %b\nret";
    assert_eq!(told(test, input, "")[1], "1 Changed [%while.end.loopexit.unr-lcssa] [%p]");
}

#[test]
fn a_clause_before_a_closing_mark_was_added() {
    let told = told("CHECK: loop (%i) {", "x.loop (%i) unroll(2, 4) hint(a, b, c) {", "");
    assert_eq!(told[0], "`unroll(2, 4) hint(a, b, c)` was added");
}

#[test]
fn a_pattern_that_is_misread_is_the_cause() {
    let cases = [
        ("CHECK: [[clang::pure]] int f();", "[[clang::pure]] int f();", "Plain text is read as a variable or a regex"),
        ("CHECK: [[noreturn]] void f();", "[[noreturn]] void f();", "Plain text is read as a variable or a regex"),
        ("CHECK: call {{f(x)}} here", "call f(x) here", "Plain text is read as a variable or a regex"),
        ("CHECK: push x{{\\d+}}, sp", "push x29, sp", "FileCheck's regexes have no `\\d`"),
        ("CHECK: sub i8 [[N:%.*]], [[N]]", "sub i8 %a, %b", "`N` is used on the line that captures it"),
        ("CHECK: %[[N:.*]] = neg %[[N]] :", "%b = neg %a : i8", "`N` is used on the line that captures it"),
    ];
    for (test, input, cause) in cases {
        assert_eq!(told(test, input, "")[0], cause, "{test}");
    }
}

#[test]
fn the_place_is_kept_across_thousands_of_lookalikes() {
    let line = |index: usize| format!("add r{}, r{}, {index};", index % 7, index % 13);
    let test = run_of(&(0..2000).map(line).collect::<Vec<_>>().join("\n"));
    let text = |indexes: &mut dyn Iterator<Item = usize>| indexes.map(line).collect::<Vec<_>>().join("\n");
    let told_of = |input: String| told(&test, &input, "").into_iter().filter(|line| line.ends_with(']'));
    let inserted = told_of(text(&mut (0..100).chain(5000..8000).chain(100..2000)));
    assert_eq!(inserted.collect::<Vec<_>>(), ["101 Extra [] []"]);
    let lost = (101..=300).map(|line| format!("{line} Missing [] []"));
    assert_eq!(told_of(text(&mut (0..100).chain(300..2000))).collect::<Vec<_>>(), lost.collect::<Vec<_>>());
}

#[test]
fn an_explanation_that_is_cut_short_says_so_and_keeps_what_it_found() {
    let lines = |word: &str| (0..400).map(|index| format!("{word} {index} {}", "x, ".repeat(40))).collect::<Vec<_>>();
    let (test, input) = (run_of(&lines("old").join("\n")), lines("new").join("\n"));
    let outcome = check(test.as_bytes(), input.as_bytes(), &Options::default());
    let budget = Budget::for_bytes(0).share(50);
    let explanation = explain_within(test.as_bytes(), input.as_bytes(), &Options::default(), &outcome, &budget);
    assert!(explanation.cut_short_at.is_some_and(|first| first > 1 && first == explanation.mismatches.len()));
}

#[test]
fn a_lost_line_does_not_take_the_line_of_the_directive_after_it() {
    let test =
        "CHECK: gl.unary.Atan %{{.*}}: f32\nCHECK: gl.unary.Cos %{{.*}}: f32\nCHECK: gl.unary.Exp %{{.*}}: f32\n";
    let input = "%1 = gl.unary.Cos %a : f32\n%2 = gl.unary.Exp %a : f32\n";
    let options = Options::default();
    let outcome = crate::filecheck::check(test.as_bytes(), input.as_bytes(), &options);
    let mismatches = explain(test.as_bytes(), input.as_bytes(), &options, &outcome).mismatches;
    assert_eq!(
        mismatches.iter().map(|it| (it.directive, it.kind)).collect::<Vec<_>>(),
        [(Some(0), MismatchKind::Missing)]
    );
}
