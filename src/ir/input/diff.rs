//! The diffs that `-print-changed=diff` and `=cdiff` print, read as the code after each pass.

use super::Line;
use super::lexer::colour_code_length;

/// How the banner before each diff begins.
pub const BANNER: &str = "*** IR ";

/// Drops the lines that a pass removed, and the mark of those that it added. No IR begins with either mark.
pub fn keep_new_side(text: &str, lines: &mut Vec<Line>) {
    let mut follows_banner = false;
    lines.retain_mut(|line| {
        let written = text[line.span.range()].trim_ascii_start();
        follows_banner |= written.starts_with(BANNER);
        let colour =
            if follows_banner && written.starts_with('\x1b') { colour_code_length(written.as_bytes()) } else { 0 };
        let mark = written.as_bytes().get(colour).filter(|_| follows_banner);
        if mark == Some(&b'+') {
            line.span.start = line.span.end - (written.len() - colour - 1) as u32;
        }
        mark != Some(&b'-')
    });
}
