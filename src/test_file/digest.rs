//! A digest of what a tool reads of a test, to tell when an output was made from other code.

use crate::filecheck::Directives;
use crate::text::{Source, Span, holds};

/// Of the lines that start within `span`, without comment lines, RUN lines, directives and indentation.
///
/// It is FNV-1a, and it is stored with the work: another result for the same text would make stored outputs stale.
pub fn of_code(source: &Source, directives: &Directives, span: Span) -> u64 {
    let mut heads = directives.within(span).map(|id| directives.outlines[id].head.start).peekable();
    let lines = source.lines()[source.line_index(span.start)..].iter().map(|line| line.span);
    let mut digest = 0xcbf2_9ce4_8422_2325_u64;
    for line in lines.skip_while(|line| line.end < span.start).take_while(|line| line.start < span.end) {
        let head = std::iter::from_fn(|| heads.next_if(|&head| head < line.end)).min().map(|it| it.max(line.start));
        let code = match head {
            Some(end) => source.slice(Span { end, ..line }).trim_end_matches([';', '/', '#', '@', '*', '!', ' ', '\t']),
            None => source.slice(line),
        };
        let code = code.trim_ascii();
        let is_comment =
            matches!(code.as_bytes(), [] | [b';', ..] | [b'/', b'/', ..] | [b'#'] | [b'#', b' ' | b'#', ..]);
        if !is_comment && !holds(code, "RUN:") {
            for byte in code.bytes().chain([b'\n']) {
                digest = (digest ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
            }
        }
    }
    digest
}

#[test]
fn only_code_counts() {
    let digest = |text: &str| super::TestFile::new("", text).code_digest();
    assert_eq!(digest("a"), 0x089b_dc07_b544_e7b2);
    let plain = digest("#map = 1\nret i8 0\n");
    assert_eq!(
        digest("RUN: t | FileCheck %s\r\n# why\n  #map = 1\n\n; so\n@ CHECK: x\nret i8 0 // CHECK: ret\n"),
        plain
    );
    for other in ["#map = 2\nret i8 0\n", "ret i8 0\n#map = 1\n", "#map = 1\nret i8 1 // CHECK: ret\n"] {
        assert_ne!(digest(other), plain);
    }
}
