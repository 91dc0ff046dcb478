//! `phiscope cfg --svg` and `--dot`.

use std::io::Write;
use std::process::{Command, Stdio};

const TWO_FUNCTIONS: &str = "; RUN: opt -S %s | FileCheck %s
define void @flat() {
only:
  ret void
}
; CHECK-LABEL: define void @forked(
; CHECK-NEXT: merged:
; CHECK-NEXT: ret void
define void @forked(i1 %c) {
top:
  br i1 %c, label %top.left, label %right
top.left:
  ret void
right:
  ret void
}";

const HOSTILE: &str = "define void @\"</title><script>\"() {
\"a<b>&amp;\\N\u{1b}\\\":
  call void asm \"]]></style>\u{1}\u{ffff} \\\\\", \"\"()
  br label %\"a<b>&amp;\\N\u{1b}\\\"
}";

/// The standard output, or the standard error of a refusal.
fn cfg(text: &str, flags: &[&str]) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_phiscope"));
    command.args(["cfg", "-"]).args(flags).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    match output.status.code() {
        Some(0) => Ok(String::from_utf8(output.stdout).unwrap()),
        Some(2) => Err(String::from_utf8(output.stderr).unwrap()),
        _ => panic!("{output:?}"),
    }
}

fn blocks_drawn(text: &str, flags: &[&str]) -> Vec<String> {
    let svg = cfg(text, &[&["--svg"], flags].concat()).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert!(document.descendants().all(|node| !node.has_tag_name("script")));
    document.descendants().filter_map(|node| node.attribute("data-block")).map(str::to_owned).collect()
}

#[test]
fn the_graph_is_chosen_by_function_and_prefix() {
    assert_eq!(blocks_drawn(TWO_FUNCTIONS, &[]), ["top", "top.left", "right"]);
    assert_eq!(blocks_drawn(TWO_FUNCTIONS, &["--function", "@flat"]), ["only"]);
    assert_eq!(blocks_drawn(TWO_FUNCTIONS, &["--check-prefix", "CHECK"]), ["merged"]);
}

#[test]
fn a_graph_that_is_not_there_is_refused() {
    let refusal = cfg(TWO_FUNCTIONS, &["--dot", "--function", "flat", "--check-prefix", "CHECK"]).unwrap_err();
    assert!(refusal.contains("no function named `flat` in the `CHECK` directives"), "{refusal}");
    assert!(cfg("just words", &["--svg"]).unwrap_err().contains("no function with a body"));
}

#[test]
fn markup_in_names_stays_text_in_svg() {
    assert_eq!(blocks_drawn(HOSTILE, &[]), ["a<b>&amp;\\N\\1B\\"]);
}

#[test]
fn quotes_backslashes_and_entities_stay_text_in_dot() {
    let dot = cfg(HOSTILE, &["--dot"]).unwrap();
    assert!(dot.contains(r#"b0 [label="a<b>&amp;amp;\\N\\1B\\:  (header, latch)\l""#), "{dot}");
    assert!(dot.contains(r#"+ "  call void asm \"]]></style>␁� \\\\\", \"\"()\l""#), "{dot}");
}

#[test]
fn loops_nested_past_the_limit_are_refused() {
    let depth = 4001;
    let heads = (0..depth).map(|at| format!("h{at}:\n br label %h{}\n", at + 1));
    let latches = (0..depth)
        .map(|at| format!("h{}:\n br i1 %c, label %h{}, label %h{}\n", depth + at, depth - 1 - at, depth + at + 1));
    let text =
        format!("define void @f(i1 %c) {{\n{}h{}:\n ret void\n}}", heads.chain(latches).collect::<String>(), 2 * depth);
    assert!(cfg(&text, &["--svg"]).unwrap_err().contains("nested more than 4000 deep"));
}
