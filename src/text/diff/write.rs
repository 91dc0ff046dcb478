//! A change to a file as a diff that `git apply` takes.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, Hunk, InternedInput};

/// How many unchanged lines stand around a change.
const CONTEXT: u32 = 3;

/// Empty if the texts are the same. `imara-diff` has a printer too, but for UTF-8 alone, and it does not mark a
/// missing last line end.
pub fn unified(path: &str, old: &[u8], new: &[u8]) -> Vec<u8> {
    let input = InternedInput::new(old, new);
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_lines(&input);
    let (hunks, mut out): (Vec<Hunk>, _) = (diff.hunks().collect(), Vec::new());
    if !hunks.is_empty() {
        out.extend(format!("--- {}\n+++ {}\n", header_name('a', path), header_name('b', path)).bytes());
    }
    for group in hunks.chunk_by(|one, next| next.before.start - one.before.end <= 2 * CONTEXT) {
        let (first, last) = (&group[0], &group[group.len() - 1]);
        let lead = first.before.start.min(CONTEXT);
        let trail = (input.before.len() as u32 - last.before.end).min(CONTEXT);
        let before = first.before.start - lead..last.before.end + trail;
        let after = first.after.start - lead..last.after.end + trail;
        let place = |lines: &Range<u32>| format!("{},{}", lines.start + u32::from(!lines.is_empty()), lines.len());
        out.extend(format!("@@ -{} +{} @@\n", place(&before), place(&after)).bytes());
        let mut write_lines = |sign: u8, lines: Range<u32>| {
            let side = if sign == b'+' { &input.after } else { &input.before };
            for line in side[lines.start as usize..lines.end as usize].iter().map(|&token| input.interner[token]) {
                let end: &[u8] = if line.ends_with(b"\n") { b"" } else { b"\n\\ No newline at end of file\n" };
                out.extend([&[sign], line, end].concat());
            }
        };
        let mut at = before.start;
        for hunk in group {
            write_lines(b' ', at..hunk.before.start);
            write_lines(b'-', hunk.before.clone());
            write_lines(b'+', hunk.after.clone());
            at = hunk.before.end;
        }
        write_lines(b' ', at..before.end);
    }
    out
}

/// The path as git wants it: with no `./` or leading `/`, and quoted if it is odd.
fn header_name(side: char, path: &str) -> String {
    let parts = path.split('/').filter(|part| !matches!(*part, "" | "."));
    let name = parts.fold(side.to_string(), |name, part| format!("{name}/{part}"));
    if !name.contains(|c: char| c.is_control() || "\"\\ ".contains(c)) {
        return name;
    }
    let spelled = |byte: u8| match byte {
        b' '..=b'~' if !b"\"\\".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", name.bytes().map(spelled).collect::<String>())
}

#[cfg(test)]
mod tests {
    fn diff(path: &str, old: &str, new: &str) -> String {
        String::from_utf8(super::unified(path, old.as_bytes(), new.as_bytes())).unwrap()
    }

    #[test]
    fn a_diff_keeps_line_ends_and_marks_a_missing_one() {
        let hunk = "@@ -1,2 +1,2 @@\n a\r\n-b\n\\ No newline at end of file\n+c\r\n";
        assert_eq!(diff("./d/t.ll", "a\r\nb", "a\r\nc\r\n"), format!("--- a/d/t.ll\n+++ b/d/t.ll\n{hunk}"));
        assert_eq!(diff("a b", "", "x\n"), "--- \"a/a b\"\n+++ \"b/a b\"\n@@ -0,0 +1,1 @@\n+x\n");
        assert_eq!(diff("t.ll", "a\n", "a\n"), "");
    }

    #[test]
    fn changes_far_apart_have_hunks_of_their_own() {
        let diff = diff("t", "a\n1\n2\n3\n4\n5\n6\n7\nb\n", "1\n2\n3\n4\n5\n6\n7\nc\n");
        assert!(diff.ends_with("@@ -1,4 +1,3 @@\n-a\n 1\n 2\n 3\n@@ -6,4 +5,4 @@\n 5\n 6\n 7\n-b\n+c\n"), "{diff}");
    }
}
