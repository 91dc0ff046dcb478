//! Files that people bring in place of a test, and what to tell them.

use super::MAX_BYTES;
use super::diff::is_diff;

/// How much of a file's start is looked at.
const SAMPLE_BYTES: usize = 4096;

/// Signatures as they read once decoded, where a byte that is not UTF-8 has become U+FFFD.
const SIGNATURES: &[(&str, &str)] = &[
    ("BC\u{fffd}\u{fffd}", BITCODE),
    ("\u{fffd}\u{fffd}\u{17}\u{b}", BITCODE),
    ("ML\u{fffd}R", "This is MLIR bytecode, not text. Run `mlir-opt FILE` and open what it prints."),
    ("\u{7f}ELF", "This is an ELF object file, not text. Open the assembly that `llc` prints instead."),
    ("PK\u{3}\u{4}", ARCHIVE),
    ("\u{1f}\u{fffd}\u{8}", ARCHIVE),
];
const BITCODE: &str = "This is LLVM bitcode, not text. Run `llvm-dis FILE` and open the `.ll` file that it writes.";
const ARCHIVE: &str = "This is a compressed archive, not text. Unpack it and open the test inside.";
const UTF16: &str = "This looks like UTF-16 with no byte-order mark. Save it as UTF-8 and open it again.";
const BINARY: &str = "This is a binary file, not text. Open a test, or a tool's text output.";
const DIFF: &str = "This is a diff of a test, not the test. `phiscope compare` reviews it; `git show COMMIT:PATH` gives the whole file.";

/// Why a decoded file is not read, if it is not.
pub fn refusal(text: &str) -> Option<String> {
    let too_large = || format!("the text is larger than the limit of {} MiB", MAX_BYTES >> 20);
    if text.len() > MAX_BYTES { Some(too_large()) } else { foreign(text).map(String::from) }
}

/// What to tell the user if a test, or the input that it is checked against, is some other kind of file.
/// A tool may print a diff or stray bytes on purpose, so an input counts only by its signature.
pub fn foreign_pair(test: &[u8], input: &[u8]) -> Option<String> {
    let [test, input] = [test, input].map(|bytes| String::from_utf8_lossy(&bytes[..bytes.len().min(SAMPLE_BYTES)]));
    let of_test = signed(&test).or_else(|| is_diff(&test).then_some(DIFF)).map(|advice| format!("The test: {advice}"));
    of_test.or_else(|| signed(&input).map(|advice| format!("The input: {advice}")))
}

fn signed(start: &str) -> Option<&'static str> {
    SIGNATURES.iter().find(|(signature, _)| start.starts_with(signature)).map(|&(_, advice)| advice)
}

/// What a decoded file is and what to do about it, if it cannot be read as a test or an output.
fn foreign(text: &str) -> Option<&'static str> {
    let start = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    signed(start).or_else(|| binary(start)).or_else(|| is_diff(start).then_some(DIFF))
}

pub fn is_binary(start: &str) -> bool {
    signed(start).or_else(|| binary(start)).is_some()
}

/// A few tests hold a NUL on purpose, so it takes many control characters to make a binary file.
fn binary(start: &str) -> Option<&'static str> {
    let nuls = start.matches('\0').count();
    let unreadable = start.matches(|c: char| c == '\u{fffd}' || (c < '\t')).count();
    if nuls == 0 || unreadable * 10 < start.chars().count() {
        return None;
    }
    Some(if nuls == unreadable && (start.len() * 2 / 5..=start.len() / 2).contains(&nuls) { UTF16 } else { BINARY })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn advice(bytes: &[u8]) -> Option<&'static str> {
        foreign(&String::from_utf8_lossy(bytes))
    }

    #[test]
    fn names_binary_formats() {
        assert_eq!(advice(b"BC\xc0\xde5\x14\0\0"), Some(BITCODE));
        assert_eq!(advice(b"\xde\xc0\x17\x0b\0\0\0\0"), Some(BITCODE));
        assert_eq!(advice(b"r\0e\0t\0 \0v\0o\0i\0d\0"), Some(UTF16));
        assert_eq!(advice(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"), Some(BINARY));
    }

    #[test]
    fn names_a_diff() {
        assert_eq!(
            advice(b"diff --git a/t.ll b/t.ll\n--- a/t.ll\n+++ b/t.ll\n@@ -1,2 +1,2 @@\n-; RUN: a\n"),
            Some(DIFF)
        );
    }

    #[test]
    fn leaves_tests_alone() {
        assert_eq!(advice(b"; RUN: tool | FileCheck %s\n@@ -1,2 +1,2 @@\n"), None);
        assert_eq!(advice(b"@text = constant [1 x i8] c\"\0\" ; a NUL on purpose\n"), None);
    }
}
