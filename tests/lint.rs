//! `phiscope lint`.

mod support;

use serde_json::json;
use support::phiscope;

const FILES: [(&str, &[u8]); 2] = [
    ("slip.ll", b"; ARM: add\r\n; ARM-NOT udiv \x1b\r\n"),
    ("weak.ll", b"; CHECK: br i1 %c, label [[A:%.*]], label [[B:%.*]]\n"),
];

#[test]
fn a_warning_is_shown_at_its_place() {
    let run = phiscope(&["lint", "slip.ll", "-check-prefix=ARM"], &FILES);
    let expected = "slip.ll:2:3: warning: `ARM-NOT` has no colon right after it, so FileCheck ignores this line \
                    [missing-colon]\n; ARM-NOT udiv <U+001B>\n  ^^^^^^^\n";
    assert_eq!((run.status, run.stdout.as_str()), (1, expected));
}

#[test]
fn json_has_the_fix() {
    let report = phiscope(&["lint", "--json", "--check-prefixes", "ARM", "slip.ll"], &FILES).json();
    let edits = json!([{"span": {"line": 2, "start": 21, "end": 21}, "text": ":"}]);
    assert_eq!((&report["findings"][0]["file"], &report["findings"][0]["fix"]["edits"]), (&json!("slip.ll"), &edits));
}

#[test]
fn a_note_leaves_the_status_alone_and_a_missing_file_does_not() {
    assert_eq!(phiscope(&["lint", "weak.ll"], &FILES).status, 0);
    let run = phiscope(&["lint", "gone.ll", "weak.ll"], &FILES);
    assert_eq!(run.status, 2);
    assert!(run.stderr.contains("gone.ll") && run.stdout.starts_with("weak.ll:1:26: note: "));
}
