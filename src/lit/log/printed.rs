//! Finds the line that says most in what a failed command printed.

/// What only a program prints that dies. The first ones also say why, and are tried in this order.
const CRASH_REASONS: [&str; 6] =
    ["Assertion", "UNREACHABLE executed", "Sanitizer: ", "internal compiler error", "panicked at", "LLVM ERROR: "];
pub const CRASH_SIGNS: [&str; 6] = [
    "Stack dump:",
    "PLEASE submit a bug report",
    "UNREACHABLE executed",
    "Segmentation fault",
    "Aborted",
    "core dumped",
];
/// The first line with one of these says more than the warnings before it.
pub const ERROR_SIGNS: [&str; 6] = ["error: ", "error[", "Error: ", "ERROR", "Assertion", "command not found"];

pub fn first_with<'a>(lines: &[&'a str], signs: &[&str]) -> Option<&'a str> {
    lines.iter().copied().find(|line| signs.iter().any(|sign| line.contains(sign)))
}

pub fn is_telling(line: &str) -> bool {
    [&ERROR_SIGNS, &CRASH_SIGNS, &CRASH_REASONS].iter().any(|signs| first_with(&[line], *signs).is_some())
}

/// What the program said as it died, or else the last thing that LLVM's stack dump says it was doing.
pub fn crash_reason<'a>(output: &[&'a str]) -> Option<&'a str> {
    let activity = |line: &&'a str| {
        let (number, activity) = line.split_once('.')?;
        (number.parse::<u8>().ok()? > 0).then_some(activity)
    };
    let said = CRASH_REASONS.iter().find_map(|reason| first_with(output, &[reason]));
    said.or_else(|| output.iter().rev().find_map(activity)).or_else(|| first_with(output, &ERROR_SIGNS))
}

/// Whether the lines start as a unified, a context or a plain diff does.
pub fn is_diff(output: &[&str]) -> bool {
    let [first, second, ..] = output else { return false };
    let is_range = |range: &str| range.split(',').all(|number| number.parse::<u32>().is_ok());
    let starts = |old: &str, new: &str| first.starts_with(old) && second.starts_with(new);
    starts("--- ", "+++ ")
        || starts("*** ", "--- ")
        || first.split_once(['a', 'c', 'd']).is_some_and(|(old, new)| is_range(old) && is_range(new))
}

/// The first line that a diff adds or changes, in any of its formats, or else the first that it removes.
pub fn first_difference<'a>(output: &[&'a str]) -> Option<&'a str> {
    let is_heading = |line: &str| line.starts_with("+++ ") || line.starts_with("--- ");
    let marked =
        |lines: &[&'a str], marks: &[char]| lines.iter().copied().find(|it| it.starts_with(marks) && !is_heading(it));
    let new_side = output.iter().position(|line| line.starts_with("--- ") && line.ends_with(" ----")).unwrap_or(0);
    let changed = marked(&output[new_side..], &['+', '>', '!']).or_else(|| marked(output, &['-', '<']));
    changed.or(output.first().copied())
}
