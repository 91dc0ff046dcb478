//! `phiscope cfg`.

mod support;

use serde_json::json;
use support::phiscope;

const SPIN: &str = "define void @spin() {\nentry:\n  br label %top\ntop:\n  %i = phi i8 [ 0, %entry ], [ %i, %top ]\n  br label %top\n}\n";

#[test]
fn json_has_blocks_dominators_loops_and_phis() {
    let report = phiscope(&["cfg", "a", "--json"], &[("a", SPIN.as_bytes())]).json();
    let phi = json!({"name": "%i", "incoming": [{"block": 0, "value": "0"}, {"block": 1, "value": "%i"}]});
    let blocks = json!([
        {"name": "entry", "line": 2, "successors": [1], "idom": null, "loop_depth": 0, "phis": []},
        {"name": "top", "line": 4, "successors": [1], "idom": 0, "loop_depth": 1, "phis": [phi]},
    ]);
    let graph = json!({"name": "spin", "origin": "code", "prefix": null, "line": 1, "blocks": blocks, "irreducible_cycles": []});
    assert_eq!(report, json!({"graphs": [graph], "problems": []}));
}

#[test]
fn utf_16_is_read_like_utf_8() {
    let bytes: Vec<u8> = format!("\u{feff}{SPIN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(
        phiscope(&["cfg", "a"], &[("a", &bytes)]).stdout,
        "@spin (code, line 1)\n  entry -> top\n  top -> top\n"
    );
}

#[test]
fn a_problem_is_a_warning_and_a_missing_function_an_error() {
    let files = [("a", SPIN.trim_end_matches("}\n").as_bytes())];
    let run = phiscope(&["cfg", "a"], &files);
    assert_eq!((run.status, run.stderr.as_str()), (0, "a:1: warning: This function has no closing `}`.\n"));
    assert_eq!(phiscope(&["cfg", "a", "--function", "other"], &files).status, 2);
}
