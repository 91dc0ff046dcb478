//! Text as people really bring it: every way of saving or pasting a test, and what is brought in place of one.

mod support;

use serde_json::Value;
use support::phiscope;

const LLVM: &str = include_str!("../www/examples/count-positive.ll");
const MLIR: &str = include_str!("../www/examples/gcd.mlir");
const WITH_WARNINGS: &str = include_str!("../www/examples/clamp.ll");
const PROSE: &str = "Why does this stay? Voilà, 漢字 🙂\n\n```llvm\n";

/// Each form's name, its bytes, and how many lines it puts before the test.
fn forms(clean: &str) -> Vec<(&'static str, Vec<u8>, u64)> {
    let crlf = clean.replace('\n', "\r\n");
    let utf16 = |unit: fn(u16) -> [u8; 2]| format!("\u{feff}{crlf}").encode_utf16().flat_map(unit).collect();
    let each_line = |change: fn(&str) -> String| clean.lines().map(|line| change(line) + "\n").collect::<String>();
    let fenced = format!("{PROSE}{clean}```\nThanks.\n");
    let prose_lines = PROSE.lines().count() as u64;
    vec![
        ("crlf.ll", crlf.clone().into(), 0),
        ("mixed.ll", clean.replace(":\n", ":\r\n").into(), 0),
        ("marked.ll", format!("\u{feff}{clean}").into(), 0),
        ("powershell.ll", utf16(u16::to_le_bytes), 0),
        ("big-endian.ll", utf16(u16::to_be_bytes), 0),
        ("tabs.ll", clean.replace(' ', "\t").into(), 0),
        ("indented.ll", each_line(|line| format!("      {line}")).into(), 0),
        ("flush.ll", each_line(|line| line.trim_start().into()).into(), 0),
        ("no-extension", clean.into(), 0),
        ("web.txt", clean.replace(' ', "\u{a0}").into(), 0),
        ("fenced.md", fenced.clone().into(), prose_lines),
        ("all.md", format!("\u{feff}{fenced}").replace('\n', "\r\n").replace(' ', "\u{a0}").into(), prose_lines),
    ]
}

/// Drops what depends on a line's white space, and counts lines from the test's first.
fn normalise(value: &mut Value, lines_before: u64) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| normalise(item, lines_before)),
        Value::Object(fields) => {
            fields.retain(|name, _| !["file", "start", "end", "column", "fix"].contains(&name.as_str()));
            for (name, field) in fields {
                match field.as_u64() {
                    Some(line) if name == "line" => *field = (line - lines_before).into(),
                    _ => normalise(field, lines_before),
                }
            }
        }
        Value::String(text) => *text = text.trim_matches('\u{feff}').split_whitespace().collect::<Vec<_>>().join(" "),
        _ => {}
    }
}

/// `list` is the field of the report that the clean file must fill.
fn assert_same_in_every_form(command: &[&str], clean: &str, list: &str) {
    let report = |name: &str, bytes: &[u8], lines_before| {
        let mut report = phiscope(&[command, &[name, "--json"]].concat(), &[(name, bytes)]).json();
        normalise(&mut report, lines_before);
        report
    };
    let expected = report("clean.ll", clean.as_bytes(), 0);
    assert!(!expected[list].as_array().unwrap().is_empty(), "{command:?}");
    for (name, bytes, lines_before) in forms(clean) {
        assert_eq!(report(name, &bytes, lines_before), expected, "{command:?} {name}");
    }
}

#[test]
fn every_form_has_the_same_graphs() {
    assert_same_in_every_form(&["cfg"], LLVM, "graphs");
    assert_same_in_every_form(&["cfg"], MLIR, "graphs");
}

#[test]
fn every_form_has_the_same_hits() {
    for query in ["\"phi i32\" OR RUN", "refs:next", "defs:%step OR defs:[[STEP]]"] {
        assert_same_in_every_form(&["search", query], LLVM, "hits");
    }
}

#[test]
fn every_form_has_the_same_warnings() {
    assert_same_in_every_form(&["lint"], WITH_WARNINGS, "findings");
}

fn assert_refused(commands: &[&[&str]], file: &str, bytes: &[u8], expected: &str) {
    for command in commands {
        let run = phiscope(&[command, &[file][..]].concat(), &[("brought", bytes), ("t.ll", LLVM.as_bytes())]);
        assert!(
            run.status == 2 && run.stdout.is_empty() && run.stderr.contains(expected),
            "{command:?} {}",
            run.stderr
        );
    }
}

const READERS: [&[&str]; 5] = [&["cfg"], &["cfg", "--svg"], &["search", "ret"], &["lint"], &["view"]];

#[test]
fn a_diff_and_bitcode_are_named() {
    let diff =
        "diff --git a/t.ll b/t.ll\n--- a/t.ll\n+++ b/t.ll\n@@ -1,2 +1,2 @@\n ; RUN: opt %s\n-; CHECK: a\n+; CHECK: b\n";
    assert_refused(&READERS[..4], "brought", diff.as_bytes(), "diff of a test");
    assert_refused(&READERS, "brought", b"BC\xc0\xde5\x14\0\0", "llvm-dis");
}

#[test]
fn a_file_over_64_mib_is_refused_without_being_read() {
    // The file is sparse, and far too large to read.
    let huge = tempfile::NamedTempFile::new().unwrap();
    let matchers: [&[&str]; 4] = [
        &["check", "t.ll", "--input-file"],
        &["check", "--input-file", "t.ll"],
        &["explain", "t.ll", "--input-file"],
        &["log"],
    ];
    for size in [(64 << 20) + 1, 64 << 30] {
        huge.as_file().set_len(size).unwrap();
        assert_refused(&[&READERS[..], &matchers].concat(), huge.path().to_str().unwrap(), b"", "limit of 64 MiB");
    }
}
