//! The lines in which a test harness gives its results: lit, compiletest, and LLVM's report in Markdown.

use super::reason::FailureKind;

/// lit's results: the code, the headings of its list in new and old versions, and the kind of failure.
const FAILED_RESULTS: [(&str, [&str; 2], FailureKind); 4] = [
    ("FAIL: ", ["Failed Tests (", "Failing Tests ("], FailureKind::Unknown),
    ("XPASS: ", ["Unexpectedly Passed Tests (", "Unexpected Passing Tests ("], FailureKind::UnexpectedPass),
    ("UNRESOLVED: ", ["Unresolved Tests (", "Unresolved Tests ("], FailureKind::Unresolved),
    ("TIMEOUT: ", ["Timed Out Tests (", "Timed Out Tests ("], FailureKind::Timeout),
];
/// With `--show-all`, lit prints the output of these as well.
const GOOD_RESULTS: [&str; 4] = ["XFAIL: ", "FLAKYPASS: ", "PASS: ", "UNSUPPORTED: "];
/// lit ends a test's output with this line.
const END_MARK: &str = "********************";
const BANNER: &str = "* TEST '";
const SUITE_MARK: &str = " :: ";
/// Each failure of a test has a copy of its name.
const MAX_LINE_BYTES: usize = 4096;

#[derive(Debug, PartialEq, Eq)]
pub enum Event<'a> {
    /// A test's result. Its output may follow.
    Failed(String, FailureKind),
    /// The same without lit's count of tests, which alone would not make a text a log.
    Named(&'a str),
    Passed,
    /// The output of a failed test follows.
    Output(Option<String>),
    End,
    /// The names of failed tests follow, indented, one a line.
    List(FailureKind),
}

/// Reads the event that starts `lines`.
pub fn parse<'a>(lines: &[&'a str]) -> Option<Event<'a>> {
    let line = Some(lines[0].trim_ascii_end()).filter(|line| line.len() <= MAX_LINE_BYTES)?;
    let is_coming = |start: &str| lines.iter().skip(1).take(4).any(|next| next.starts_with(start));
    if let Some(name) = line.strip_prefix("<summary>") {
        let is_test = ["Exit Code: ", "Script", "Test has "].into_iter().any(is_coming);
        let name = name.split(['<', ' ']).next()?;
        return name
            .rsplit_once('/')
            .filter(|_| is_test)
            .map(|(class, file)| Event::Output(Some(lit_name(class, file))));
    }
    if line.starts_with("Exit Code: ") && is_coming("Command Output (") {
        return Some(Event::Output(None));
    }
    of_lit(line).or_else(|| of_compiletest(line))
}

fn of_lit(line: &str) -> Option<Event<'_>> {
    if line == END_MARK || line == "</details>" || line.starts_with("Testing Time: ") {
        return Some(Event::End);
    }
    if line.starts_with('*') {
        let name = line.split_once(BANNER)?.1.rsplit_once("' FAILED")?.0;
        return Some(Event::Output(Some(name.into())));
    }
    for (code, headings, kind) in FAILED_RESULTS {
        if let Some(rest) = line.strip_prefix(code).filter(|rest| rest.contains(SUITE_MARK)) {
            return Some(without_count(rest).map_or(Event::Named(rest), |name| Event::Failed(name.into(), kind)));
        }
        if headings.iter().any(|heading| line.starts_with(heading)) && line.ends_with("):") {
            return Some(Event::List(kind));
        }
    }
    (GOOD_RESULTS.iter().any(|code| line.starts_with(code)) && line.contains(SUITE_MARK)).then_some(Event::Passed)
}

/// The kind of failure that a code of lit's stands for.
pub fn failed_result(code: &str) -> Option<FailureKind> {
    FAILED_RESULTS.iter().find(|(known, ..)| known.strip_suffix(": ") == Some(code)).map(|&(.., kind)| kind)
}

/// What stands before ` (2 of 9)` or ` (2 of 9, 3 of 3 attempts)`.
fn without_count(result: &str) -> Option<&str> {
    let (name, count) = result.strip_suffix(')')?.rsplit_once(" (")?;
    count.split_once(" of ")?.0.parse::<u32>().is_ok().then_some(name)
}

fn of_compiletest(line: &str) -> Option<Event<'_>> {
    if let Some(heading) = line.strip_prefix("---- ").filter(|heading| is_compiletest_name(heading)) {
        let name = heading.strip_suffix(" stdout ----");
        return Some(name.map_or(Event::End, |name| Event::Output(Some(name.into()))));
    }
    if line == "failures:" {
        return Some(Event::List(FailureKind::Unknown));
    }
    let name = line.strip_suffix(" ... FAILED").or(line.strip_suffix(" ... F"))?;
    let name = name.strip_prefix("test ").unwrap_or(name);
    is_compiletest_name(name).then(|| Event::Failed(name.into(), FailureKind::Unknown))
}

/// Such as `[codegen] tests/codegen-llvm/a.rs#REVISION`.
pub fn is_compiletest_name(name: &str) -> bool {
    name.strip_prefix('[').and_then(|rest| rest.split_once("] ")).is_some_and(|(_, path)| path.contains(['/', '\\']))
}

/// The name on a line of a list. lit indents its own by two, and can be asked to print paths instead.
pub fn listed_name(line: &str) -> Option<&str> {
    let name = Some(line.trim_ascii()).filter(|_| line.len() <= MAX_LINE_BYTES)?;
    let is_path = line.strip_prefix("  ") == Some(name) && name.contains('.') && !name.contains(' ');
    (name.contains(SUITE_MARK) || is_compiletest_name(name) || is_path).then_some(name)
}

/// What stands before an event on `line`.
pub fn margin_before(line: &str) -> Option<&str> {
    let before = |start: &str| line.find(start).map(|at| &line[..at]);
    let margin = match line.as_bytes().last()? {
        b'*' => before(BANNER)?.trim_end_matches('*'),
        b')' if line.contains(SUITE_MARK) => {
            let codes = FAILED_RESULTS.iter().map(|(code, ..)| *code).chain(GOOD_RESULTS);
            codes.filter_map(before).min_by_key(|margin| margin.len())?
        }
        b':' if line.ends_with("):") => {
            let headings = FAILED_RESULTS.iter().flat_map(|(_, headings, _)| *headings);
            let margin = before("Command Output (").or_else(|| headings.into_iter().find_map(before));
            return margin.filter(|margin| !margin.ends_with("Expectedly "));
        }
        b'-' => before("---- [")?,
        b'D' => before("test [")?,
        _ => return None,
    };
    parse(&[&line[margin.len()..]]).is_some_and(|event| !matches!(event, Event::Named(_))).then_some(margin)
}

/// lit's name for a test of its xunit report, whose class is the suite, a dot, and the folder or the suite again.
pub fn lit_name(class: &str, file: &str) -> String {
    match class.split_once('.') {
        Some((suite, folder)) if suite != folder => format!("{suite}{SUITE_MARK}{folder}/{file}"),
        Some((suite, _)) => format!("{suite}{SUITE_MARK}{file}"),
        None if class.is_empty() => file.into(),
        None => format!("{class}{SUITE_MARK}{file}"),
    }
}

/// The path in a test's name, without its suite and its revision.
pub fn path_in_name(name: &str) -> &str {
    match name.split_once("] ").filter(|_| is_compiletest_name(name)) {
        Some((_, path)) => path.split('#').next().unwrap_or(path),
        None => name.split_once(SUITE_MARK).map_or(name, |(_, path)| path),
    }
}
