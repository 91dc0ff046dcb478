//! `phiscope search`.

mod support;

use serde_json::json;
use support::{Run, phiscope};

const TEST: &str = "top:\n  br label %top ; é\n  ret void\n";

fn search(query: &str, text: &[u8]) -> Run {
    phiscope(&["search", query, "a"], &[("a", text)])
}

#[test]
fn the_status_tells_hits_from_none_and_from_a_bad_query() {
    let found = search("-ret", TEST.as_bytes());
    assert_eq!((found.status, found.stdout.as_str()), (0, "Lines Matching -ret\n\n1 top:\n2   br label %top ; é\n"));
    assert_eq!(search("phi", TEST.as_bytes()).status, 1);
    let refused = search("é (top", TEST.as_bytes());
    assert_eq!(refused.status, 2);
    assert!(refused.stderr.contains("column 3 of the query: this `(` is never closed"));
}

#[test]
fn utf16_and_crlf_give_the_same_listing() {
    let saved = format!("\u{feff}{}", TEST.replace('\n', "\r\n"));
    let utf16: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [saved.as_bytes(), &utf16] {
        assert_eq!(search("top", bytes).stdout, search("top", TEST.as_bytes()).stdout);
    }
}

#[test]
fn json_counts_the_bytes_of_the_file() {
    let found = phiscope(&["search", "ret", "a", "--json"], &[("a", format!("\u{feff}{TEST}").as_bytes())]).json();
    assert_eq!(
        found["hits"],
        json!([{"line": 3, "text": "  ret void", "matches": [{"line": 3, "start": 31, "end": 34}]}])
    );
}

#[test]
fn a_file_large_enough_to_be_mapped_keeps_its_line_numbers() {
    let text = format!("{}ret", format!("{:63}\n", "nop").repeat(70_000));
    assert!(search("ret", text.as_bytes()).stdout.ends_with("\n\n70001 ret\n"));
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    assert!(search("ret", "\tret \x1b[2J\u{9b}".as_bytes()).stdout.ends_with("1 \tret <U+001B>[2J<U+009B>\n"));
}

#[test]
fn a_mistyped_flag_is_called_a_flag() {
    for (words, flag) in [
        (&["--jsno", "ret", "a"][..], "--jsno"),
        (&["-w", "ret", "a"], "-w"),
        (&["-void", "-w", "a"], "-w"),
        (&["--jsno", "-void", "a", "--json"], "--jsno"),
        (&["ret", "a", "-json"], "-json"),
    ] {
        let refused = phiscope(&[&["search"], words].concat(), &[("a", TEST.as_bytes())]);
        assert!(refused.status == 2 && refused.stderr.contains(&format!("`{flag}` is not a flag")), "{words:?}");
    }
    assert_eq!(search("-void", TEST.as_bytes()).status, 0);
    assert_eq!(search("-i", TEST.as_bytes()).status, 0);
}
