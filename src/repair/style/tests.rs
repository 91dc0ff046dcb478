use super::*;
use crate::filecheck::engine::{Directive, Plan};
use crate::filecheck::{Kind, Options, Verdict, check};
use crate::ir::Language;

fn with_directives<T>(test: &str, ask: impl FnOnce(&[Directive]) -> T) -> T {
    ask(&Plan::read(test.as_bytes(), &Options::default()).directives[..])
}

fn next_line(test: &str, kind: Kind) -> String {
    with_directives(test, |directives| Layout::near(directives, directives.len() - 1).line(kind, "x"))
}

#[test]
fn a_new_line_is_aligned_as_its_neighbours_are() {
    assert_eq!(next_line("  // CHECK: a\r\n  // CHECK-NEXT: b\r\n", Kind::Dag), "  // CHECK-DAG: x\r\n");
    assert_eq!(next_line("; CHECK:      a\n; CHECK-NEXT:   b\n", Kind::Plain), "; CHECK:      x\n");
    assert_eq!(next_line("// CHECK-LABEL: a\n//       CHECK: b\n", Kind::Next), "//  CHECK-NEXT: x\n");
    assert_eq!(next_line("\tnop ;CHECK{LITERAL}: a", Kind::Count(2)), "\t;CHECK-COUNT-2: x\n");
    assert_eq!(next_line("CHECK: a", Kind::Same), "CHECK-SAME: x\n");
}

#[test]
fn escaped_text_matches_itself_alone() {
    let options = Options { match_full_lines: true, ..Options::default() };
    for text in ["dense<[[[1], [2]]]>", "{{{a}}}", "{[[x]]}", "[{{", "RUN: a"] {
        let test = format!("CHECK: {}", escaped(text));
        assert_eq!(check(test.as_bytes(), text.as_bytes(), &options).verdict, Verdict::Pass, "{test}");
        assert_eq!(check(test.as_bytes(), &text.as_bytes()[1..], &options).verdict, Verdict::Fail, "{test}");
    }
    let mut pattern = escaped("m[");
    push_block(&mut pattern, "[[I]]");
    assert_eq!(pattern, r"m{{\[}}[[I]]");
}

#[test]
fn a_capture_is_spelled_as_most_of_the_others_where_that_matches() {
    let spelled = |test, name| {
        let style = with_directives(test, |it| CaptureStyle::of(it, Language::Llvm));
        (style.holds_sigil, style.regex_for(name).to_owned())
    };
    assert_eq!(spelled("CHECK: a", "x"), (true, ".*".into()));
    assert_eq!(spelled("CHECK: %[[A:.+]] %[[B:.+]] [[C:%.*]]", "x"), (false, ".+".into()));
    assert_eq!(spelled("CHECK: [[A:%[0-9]+]]", "7"), (true, "[0-9]+".into()));
    assert_eq!(spelled("CHECK: [[A:%[0-9]+]]", "x"), (true, "[-a-zA-Z0-9_.$]+".into()));
}

#[test]
fn a_fresh_name_is_in_the_files_case_and_is_not_taken() {
    let mut names = with_directives("CHECK: [[ADD:.*]] [[TMP5]]", FreshNames::beside);
    let fresh = ["%add", "%5", "%for.body", "%\"é\""].map(|value| names.fresh(value, "TMP"));
    assert_eq!(fresh, ["ADD1", "TMP5_1", "FOR_BODY", "TMP"]);
    assert_eq!(with_directives("CHECK: [[a:.*]]", FreshNames::beside).fresh("%0", "VAL_"), "val_0");
}
