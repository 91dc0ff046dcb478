//! Takes off what CI services and lit put before the lines of a log.
//!
//! A margin is learned from what stands before a landmark: a line that FileCheck or a harness starts in
//! its first column. The lines after it share that margin but for their numbers, up to a landmark that
//! has another. Only GitHub's margin is known beforehand, since it changes with each job and step.

use super::{annotation, harness, plain};

const LIT_MARGIN: &str = "# | ";
const LANDMARKS: [&str; 2] = ["Check file: ", "FileCheck command line: "];
/// GitHub puts these after its margin, on a line that a problem matcher has picked out.
const GITHUB_MARKS: [&str; 2] = ["##[error]", "##[warning]"];
const COMMENT_MARKS: [char; 5] = [';', '/', '#', '!', '*'];

/// The lines of a log, as FileCheck and the harness wrote them.
#[derive(Default)]
pub struct Lines<'a> {
    pub texts: Vec<&'a str>,
    /// For each line, whether lit's margin says that a command printed it.
    pub is_output: Vec<bool>,
}

/// `log` must be plain.
pub fn lines(log: &str) -> Lines<'_> {
    let given: Vec<&str> = plain::split_lines(log).into_iter().map(without_github_margin).collect();
    let has_run_line = given.iter().any(|line| is_run_line(line));
    let margin_at = |index: usize| margin_before_landmark(&given[index..]).filter(|it| is_margin(it, has_run_line));
    let first = (0..given.len()).find_map(margin_at);
    let mut margin = first.or_else(|| margin_before_heading(log).filter(|it| is_margin(it, has_run_line)));
    let mut earlier = None;
    let mut lines = Lines::default();
    for (index, line) in given.iter().enumerate() {
        let inner = margin.and_then(|margin| without_margin(line, margin));
        if let Some(new) = margin_at(index).filter(|new| is_change(line, new, inner)) {
            earlier = margin.replace(new);
        }
        let bare = [margin, earlier].into_iter().find_map(|margin| without_margin(line, margin?)).unwrap_or(line);
        let bare = GITHUB_MARKS.iter().find_map(|mark| bare.strip_prefix(mark)).unwrap_or(bare);
        let output = bare.strip_prefix(LIT_MARGIN).or((bare == LIT_MARGIN.trim_ascii_end()).then_some(""));
        lines.texts.push(output.unwrap_or(bare));
        lines.is_output.push(output.is_some());
    }
    lines
}

/// `gh run view --log` writes the job, a tab, the step, a tab and the time. Each step has a byte-order mark.
fn without_github_margin(line: &str) -> &str {
    let line = line.trim_start_matches('\u{feff}');
    let stamped = line.splitn(3, '\t').nth(2).map(|rest| rest.trim_start_matches('\u{feff}'));
    let text = stamped.and_then(|stamped| without_margin(stamped, "1-1-1T1:1:1.1Z "));
    text.unwrap_or(line)
}

/// What stands before the landmark that starts `lines`, if one does.
fn margin_before_landmark<'a>(lines: &[&'a str]) -> Option<&'a str> {
    let line = lines[0].trim_ascii_end();
    let before_dump = || line.strip_suffix("<<<<<<").or(line.strip_suffix(">>>>>>")).filter(|it| !it.ends_with('<'));
    let before_words = || LANDMARKS.iter().find(|it| line.contains(*it)).and_then(|it| Some(&line[..line.find(it)?]));
    let margin = harness::margin_before(line)
        .or_else(before_dump)
        .or_else(before_words)
        .or_else(|| annotation::margin_before(line))
        .or_else(|| margin_before_message(line, lines.get(2)?))?;
    let margin = margin.strip_suffix(LIT_MARGIN).unwrap_or(margin);
    Some(GITHUB_MARKS.iter().find_map(|mark| margin.strip_suffix(mark)).unwrap_or(margin))
}

/// A message's margin is what its heading shares with its caret line, which holds nothing else.
fn margin_before_message<'a>(heading: &'a str, carets: &str) -> Option<&'a str> {
    let shared = carets.trim_end_matches([' ', '~']).strip_suffix('^')?.trim_end_matches([' ', '^']);
    let rest = without_margin(heading, shared)?.trim_start_matches(' ');
    rest.contains(':').then(|| &heading[..heading.len() - rest.len()])
}

/// The last resort, for a log that has no more than a heading.
fn margin_before_heading(log: &str) -> Option<&str> {
    let at = [": note: ", ": error: "].into_iter().find_map(|severity| log.find(severity))?;
    let start = without_github_margin(log[..at].rsplit(['\n', '\r']).next()?);
    let margin = start.trim_end_matches(|last: char| !" \t".contains(last));
    Some(margin.strip_suffix(LIT_MARGIN).unwrap_or(margin))
}

/// Whether `new` replaces the margin that leaves `inner` of the line. A dump's row may quote a landmark.
fn is_change(line: &str, new: &str, inner: Option<&str>) -> bool {
    let Some(inner) = inner else { return true };
    let added = new.get(line.len() - inner.len()..);
    added.is_none_or(|added| !added.is_empty() && !added.starts_with(LIT_MARGIN) && !is_row(added))
}

fn is_row(start: &str) -> bool {
    start.starts_with(' ') && start.split_once(':').is_some_and(|(number, _)| number.trim().parse::<u32>().is_ok())
}

/// A test that quotes FileCheck's messages would be a log, if its comment marks or its `CHECK:`s were a
/// margin. Some harnesses do write `# ` before each line.
fn is_margin(start: &str, has_run_line: bool) -> bool {
    (!is_text_of_test(start) || (start == "# " && !has_run_line)) && !start.ends_with(['"', '\''])
}

fn is_run_line(line: &str) -> bool {
    line.starts_with("# RUN:") && !line.contains("RUN: at line")
}

/// Whether a line that starts so is a comment or a directive.
pub fn is_text_of_test(start: &str) -> bool {
    let start = start.trim_ascii_start();
    let after_marks = start.trim_start_matches(COMMENT_MARKS);
    let is_comment = after_marks.len() < start.len() && after_marks.starts_with(' ') && !start.starts_with("# |");
    is_comment || is_directive(start)
}

/// Whether a word in capitals with a colon opens the line, or a comment in it.
pub fn is_directive(start: &str) -> bool {
    let is_head = |text: &str| {
        let head = text.trim_ascii_start().split_once(':').map_or("", |(head, _)| head);
        let is_word = head.bytes().all(|byte| !byte.is_ascii_lowercase() && byte != b' ');
        is_word
            && head.starts_with(|first: char| first.is_ascii_uppercase())
            && head.len() > 1
            && !matches!(head, "DEBUG" | "INFO")
    };
    start.split([';', '/', '#', '!', '*', '@']).any(is_head)
}

/// A number fits any other, however it is padded. A line that has nothing but a margin may have lost its blanks.
fn without_margin<'a>(line: &'a str, mut margin: &str) -> Option<&'a str> {
    let after_number = |text: &str| {
        let digits = text.trim_start_matches(' ');
        let rest = digits.trim_start_matches(|next: char| next.is_ascii_digit());
        (rest.len() < digits.len()).then_some(text.len() - rest.len())
    };
    let mut rest = line;
    while let Some(expected) = margin.chars().next() {
        (margin, rest) = match (after_number(margin), rest.strip_prefix(expected)) {
            (Some(length), _) => (&margin[length..], &rest[after_number(rest)?..]),
            (None, Some(after)) => (&margin[expected.len_utf8()..], after),
            (None, None) if rest.is_empty() && margin.trim_ascii_start().is_empty() => break,
            (None, None) => return None,
        };
    }
    Some(rest)
}
