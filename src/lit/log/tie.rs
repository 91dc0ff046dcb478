//! Whether a given test is the one that failed, and where it has the lines that the log speaks of.

use std::borrow::Borrow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::failure::{Failure, UNNAMED, base_name};
use super::given::{GivenTest, outline_on, without_blanks};
use crate::text::Source;

/// How surely a test is the one that failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tie {
    /// It is another test.
    None,
    /// The log quotes no line, and there are no two names to compare.
    Possible,
    /// It is that test, but not the version that ran. It has the name and not the quoted lines, or it has
    /// no name and has those lines at other numbers.
    OtherVersion,
    /// It has the quoted lines where the log quotes them, under another name or none.
    Quoted,
    /// It has the name too.
    Named,
}

impl Tie {
    pub fn is_other_version(self) -> bool {
        self == Tie::OtherVersion
    }
}

/// Where a test has the lines of the check file.
pub(super) enum Placement {
    /// After so many lines: the check file may be in a fence or a `split-file` part.
    After(u32),
    /// Each quoted line that another version still has, with its number there.
    Moved(FxHashMap<u32, u32>),
}

impl Placement {
    pub fn line(&self, logged: u32) -> Option<u32> {
        match self {
            Placement::After(shift) => logged.checked_add(*shift),
            Placement::Moved(lines) => lines.get(&logged).copied(),
        }
    }
}

/// For each failure, the index of the first of `tests` that is most surely its own, and how surely.
/// A test goes only to the failures that have the best claim to it, and to others of their name.
pub fn join_tests(failures: &[impl Borrow<Failure>], tests: &[GivenTest]) -> Vec<Option<(usize, Tie)>> {
    let failures: Vec<&Failure> = failures.iter().map(Borrow::borrow).collect();
    let mut joined = vec![None; failures.len()];
    for (index, test) in tests.iter().enumerate() {
        let ties: Vec<Tie> = failures.iter().map(|failure| failure.tie_to(test)).collect();
        let best = ties.iter().copied().max().unwrap_or(Tie::None);
        let claims = || failures.iter().zip(ties.iter().copied());
        let owners: FxHashSet<&str> = claims().filter(|(_, tie)| *tie == best).map(|(it, _)| it.file_name()).collect();
        for ((failure, tie), joined) in claims().zip(&mut joined) {
            if tie > joined.map_or(Tie::None, |(_, tie)| tie) && owners.contains(failure.file_name()) {
                *joined = Some((index, tie));
            }
        }
    }
    joined
}

impl Failure {
    /// `file_name` is empty if unknown.
    pub fn tie(&self, file_name: &str, test: &Source) -> Tie {
        self.tie_to(&GivenTest::new(file_name, test))
    }

    fn tie_to(&self, test: &GivenTest) -> Tie {
        let is_named = [self.file_name(), base_name(&self.test_path)].contains(&base_name(test.name));
        let (quoted, may_be_own) = (self.test.known.len(), test.name.is_empty() || self.name == UNNAMED);
        match self.placement(test) {
            _ if test.source.text().trim_ascii().is_empty() => Tie::None,
            Placement::After(_) if is_named => Tie::Named,
            Placement::After(_) if quoted > 0 => Tie::Quoted,
            Placement::After(_) if may_be_own => Tie::Possible,
            Placement::Moved(_) if is_named && !test.all_outlines().is_empty() => Tie::OtherVersion,
            Placement::Moved(found) if may_be_own && 2 * found.len() > quoted && self.has_symbols_of(test) => {
                Tie::OtherVersion
            }
            _ => Tie::None,
        }
    }

    pub(super) fn placement(&self, test: &GivenTest) -> Placement {
        if test.source.given() == self.test.text {
            return Placement::After(0);
        }
        let path = self.test_path.replace('\\', "/");
        let mut endings = std::iter::once(0).chain(path.match_indices('/').map(|(at, _)| at + 1));
        let part = endings.find_map(|start| test.parts().get(&path[start..]));
        let starts = part.into_iter().chain(test.source.bodies().first());
        let shifts = starts.map(|body| test.source.line_at(body.start).number.saturating_sub(1));
        let shift = [0].into_iter().chain(shifts).find(|&shift| self.fits_after(test, shift));
        shift.map_or_else(|| Placement::Moved(self.moved_lines(test)), Placement::After)
    }

    fn fits_after(&self, test: &GivenTest, shift: u32) -> bool {
        let line = |number: u32| test.line(number.saturating_add(shift));
        if !self.test.known.is_empty() {
            let reads_as = |line: &str, quoted: &str| match quoted.split_once(':') {
                Some((_, pattern)) if self.report.quotes_patterns_only => line.ends_with(pattern),
                _ => line == quoted,
            };
            return self.test.lines().all(|(number, quoted)| {
                let line = line(number).map(|line| without_blanks(test.source.slice(line.span)));
                line.is_some_and(|line| reads_as(&line, &without_blanks(quoted)))
            });
        }
        // With nothing quoted, it takes a text that has RUN lines or directives, and one on each line that failed.
        let outlines = test.all_outlines();
        let mut failed = self.report.errors.iter().filter_map(|error| error.line);
        let is_test = !outlines.is_empty() || !test.script().directives.is_empty();
        is_test && failed.all(|number| line(number).and_then(|line| outline_on(outlines, line)).is_some())
    }

    /// Finds the quoted lines in their order. Of like lines, each takes the one that has moved as the last did.
    fn moved_lines(&self, test: &GivenTest) -> FxHashMap<u32, u32> {
        let mut moved = FxHashMap::default();
        let mut last = (0, 0);
        for (number, quoted) in self.test.lines() {
            let like = test.lines_like(quoted);
            let later = &like[like.partition_point(|&line| line <= last.1)..];
            let expected = (number - last.0).saturating_add(last.1);
            let nearest = later.partition_point(|&line| line < expected).saturating_sub(1);
            if let Some(&line) = later.iter().skip(nearest).take(2).min_by_key(|line| line.abs_diff(expected)) {
                last = (number, line);
                moved.insert(number, line);
            }
        }
        moved
    }

    /// Many tests have a line such as `CHECK: ret void`, so one must also name a function that the input defines.
    fn has_symbols_of(&self, test: &GivenTest) -> bool {
        const MOST_SYMBOLS: usize = 4;
        let headers = self.input.lines().filter(|(_, line)| line.starts_with("define ") || line.contains("func @"));
        let symbols = headers.filter_map(|(_, line)| line[line.find('@')?..].split('(').next());
        let mut symbols = symbols.take(MOST_SYMBOLS).peekable();
        // C and Rust have no `@`.
        symbols.peek().is_none() || symbols.any(|symbol| test.source.text().contains(&symbol[1..]))
    }
}
