//! Unified diffs, as git and `diff -u` write them.
//!
//! A diff alone is two texts with gaps. Each is given as a listing, with a row for each hunk's heading.

mod write;

use std::fmt::Write;

use super::{Line, Source, Span};
pub use write::unified;

/// Opens the row that stands before each hunk in an excerpt.
pub(super) const HEADING: &str = "@@ …";

/// What a diff says of one file.
#[derive(Debug, Default)]
pub struct FileDiff<'a> {
    /// Before and after, without git's `a/` and `b/`. `None` where there is no such file, or the diff does not name it.
    pub paths: [Option<String>; 2],
    hunks: Vec<Hunk<'a>>,
    /// Why some of its changes cannot be read.
    pub problem: Option<&'static str>,
}

#[derive(Debug)]
struct Hunk<'a> {
    /// The number of its first line, on each side.
    starts: [u32; 2],
    heading: &'a str,
    /// Each with whether the old and the new side have it.
    lines: Vec<([bool; 2], &'a str)>,
}

/// Whether a hunk starts before any line that only a test or a log would have. A commit's message may have any line.
pub fn is_diff(text: &str) -> bool {
    let mut lines =
        text.lines().map(|line| line.trim_start_matches(['\u{feff}', ' ', '\t', '>'])).filter(|line| !line.is_empty());
    let is_commit =
        lines.clone().take(2).any(|line| ["commit ", "From ", "diff --"].iter().any(|it| line.starts_with(it)));
    let is_of_test = |line: &str| !is_commit && (line.contains("RUN:") || line.starts_with("define "));
    let is_header = |line: &str| is_commit && line.starts_with("diff --git ");
    let mut start = lines.by_ref().take(if is_commit { 10_000 } else { 100 });
    let found = start.find(|line| line.starts_with("@@") || is_header(line) || is_of_test(line));
    found.is_some_and(|line| ranges(line).is_some() || is_header(line) || line.starts_with("@@@ -"))
}

/// The first line and the length on each side, and the heading.
fn ranges(line: &str) -> Option<([(u32, u32); 2], &str)> {
    let (ranges, heading) = line.strip_prefix("@@ -")?.split_once(" @@")?;
    let range = |text: &str| {
        let (start, length) = text.split_once(',').unwrap_or((text, "1"));
        let (start, length): (u32, u32) = (start.parse().ok()?, length.parse().ok()?);
        start.checked_add(length)?.checked_add(1).map(|_| (start + u32::from(length == 0), length))
    };
    let (old, new) = ranges.split_once(" +")?;
    Some(([range(old)?, range(new)?], heading.trim_ascii()))
}

/// In the diff's order. A series of commits may have a file several times.
pub fn read<'a>(source: &'a Source) -> Vec<FileDiff<'a>> {
    // A fence in a commit's message or in a hunk is no fence around the diff, so all lines are read.
    let mut lines = source.text().lines().peekable();
    let mut files: Vec<FileDiff> = Vec::new();
    while let Some(indented) = lines.next() {
        let line = indented.trim_ascii_start();
        let is_next_file = files.last().is_none_or(|file| !file.hunks.is_empty());
        if let Some(names) = line.strip_prefix("diff --git ").or(line.strip_prefix("diff --cc ")) {
            let name = path(names.rfind(" b/").or(names.rfind(" \"b/")).map_or(names, |at| &names[at + 1..]));
            files.push(FileDiff { paths: [name.clone(), name], ..FileDiff::default() });
        } else if let Some(old) = line.strip_prefix("--- ")
            && let Some(new) = lines.peek().and_then(|next| next.trim_ascii_start().strip_prefix("+++ "))
        {
            files.extend(is_next_file.then(FileDiff::default));
            files.last_mut().expect("one was added").paths = [path(old), path(new)];
        } else if let Some((ranges, heading)) = ranges(line) {
            files.extend(files.is_empty().then(FileDiff::default));
            let file = files.last_mut().expect("one was added");
            let (mut left, mut hunk) =
                (ranges.map(|it| it.1), Hunk { starts: ranges.map(|it| it.0), heading, lines: Vec::new() });
            let margin = indented.len() - line.len();
            while let Some((sides, text)) = lines.peek().and_then(|line| hunk_line(line, margin, left)) {
                lines.next();
                (0..2).for_each(|own| left[own] -= u32::from(sides[own]));
                hunk.lines.extend((sides != [false; 2]).then_some((sides, text)));
            }
            // Blank lines of context at the end are easily lost in copying.
            if left[0] != left[1] || left[0] > 3 {
                file.problem = Some("the diff is cut off or damaged here");
            }
            let is_in_order =
                |last: &Hunk| (0..2).all(|own| last.starts[own] + last.side(own).count() as u32 <= hunk.starts[own]);
            match file.hunks.last().is_none_or(is_in_order) {
                true => file.hunks.push(hunk),
                false => files.push(FileDiff { hunks: vec![hunk], ..FileDiff::default() }),
            }
        } else if let Some(file) = files.last_mut() {
            if line.starts_with("@@@ -") {
                file.problem = Some("a merge's combined diff is not read; make a diff against one parent");
            } else if line.starts_with("Binary files ") || line == "GIT binary patch" {
                file.problem = Some("it is binary");
            }
        }
    }
    files
}

/// `None` ends the hunk. `left` is how many lines each side still lacks.
fn hunk_line(line: &str, margin: usize, left: [u32; 2]) -> Option<([bool; 2], &str)> {
    let line = line.get(margin..).unwrap_or_default();
    let sides = match line.as_bytes().first() {
        Some(b'\\') => [false; 2],
        Some(b'-') => [true, false],
        Some(b'+') => [false, true],
        Some(b' ') | None => [true; 2],
        Some(_) => return None,
    };
    (0..2).all(|own| !sides[own] || left[own] > 0).then(|| (sides, line.get(1..).unwrap_or_default()))
}

fn path(written: &str) -> Option<String> {
    let name = written.split('\t').next().unwrap_or_default().trim_ascii().trim_matches('"');
    let name = name.strip_prefix("a/").or(name.strip_prefix("b/")).unwrap_or(name);
    (name != "/dev/null").then(|| name.to_owned())
}

impl<'a> Hunk<'a> {
    fn side(&self, side: usize) -> impl Iterator<Item = &'a str> {
        self.lines.iter().filter(move |line| line.0[side]).map(|line| line.1)
    }
}

impl FileDiff<'_> {
    pub fn name(&self) -> &str {
        self.paths.iter().rev().flatten().next().map_or("", String::as_str)
    }

    pub fn changed_lines(&self) -> usize {
        self.hunks.iter().flat_map(|hunk| &hunk.lines).filter(|line| line.0 != [true; 2]).count()
    }

    /// The lines that the diff shows of each version.
    pub fn excerpts(&self) -> [String; 2] {
        [0, 1].map(|own| {
            let mut excerpt = String::new();
            for hunk in &self.hunks {
                let _ = writeln!(excerpt, "{HEADING} {}", hunk.heading);
                hunk.side(own)
                    .zip(hunk.starts[own]..)
                    .for_each(|(line, number)| _ = writeln!(excerpt, "{number} {line}"));
            }
            excerpt
        })
    }

    /// Both versions, if the file is new or deleted, so that the diff has all of it.
    pub fn whole(&self) -> Option<[String; 2]> {
        let is_whole = self.paths.iter().flatten().count() == 1 && self.problem.is_none();
        is_whole.then(|| {
            [0, 1].map(|own| self.hunks.iter().flat_map(|hunk| hunk.side(own)).flat_map(|line| [line, "\n"]).collect())
        })
    }

    /// Both versions, if `given` is either of them.
    pub fn rebuilt(&self, given: &Source) -> Option<[String; 2]> {
        let lines: Vec<&str> = given.lines().iter().map(|line| given.slice(line.span)).collect();
        let fits = |own: usize, hunk: &Hunk| {
            let there = lines.get(hunk.starts[own].saturating_sub(1) as usize..).unwrap_or_default();
            let is_same = |(one, other): (&str, &&str)| one.split_ascii_whitespace().eq(other.split_ascii_whitespace());
            hunk.starts[own] as usize + hunk.side(own).count() <= lines.len() + 1
                && hunk.side(own).zip(there).all(is_same)
        };
        // A version that ends where the other goes on fits both, so the side that shows more lines is tried first.
        let shown = |own: usize| self.hunks.iter().map(|hunk| hunk.side(own).count()).sum::<usize>();
        let sides = if shown(0) > shown(1) { [0, 1] } else { [1, 0] };
        let has = sides.into_iter().find(|&own| shown(own) > 0 && self.hunks.iter().all(|hunk| fits(own, hunk)))?;
        self.problem.is_none().then(|| {
            [0, 1].map(|own| {
                let (mut text, mut done) = (Vec::new(), 0);
                for hunk in &self.hunks {
                    let start = (hunk.starts[has] as usize).saturating_sub(1).max(done);
                    text.extend(lines[done..start].iter().copied().chain(hunk.side(own)));
                    done = (start + hunk.side(has).count()).min(lines.len());
                }
                text.iter().chain(&lines[done..]).flat_map(|line| [line, "\n"]).collect()
            })
        })
    }
}

/// The heading of the hunk that starts with this line of an excerpt.
pub fn heading_above<'a>(source: &'a Source, line: Line) -> Option<&'a str> {
    let mut rows = source.slice(Span { start: 0, end: line.span.start }).rsplit('\n');
    rows.nth(1)?.strip_prefix(HEADING)
}

#[cfg(test)]
mod tests {
    use super::*;

    const COMMIT: &str = "commit 1\n\n    Say RUN: less\n\ndiff --git a/t.ll b/t.ll\n--- a/t.ll\n+++ b/t.ll\n\
        @@ -2,3 +2,3 @@ define void @f() {\n b\n--- c\n+C\n\n@@ -6,0 +7 @@\n+G\n\\ No newline at end of file\n\
        diff --git a/new.ll b/new.ll\n--- /dev/null\n+++ b/new.ll\n@@ -0,0 +1 @@\n+x\n-- \n2.39\n";

    #[test]
    fn a_diff_gives_two_listings_however_it_is_pasted() {
        let indented: String = COMMIT.lines().map(|line| format!("    {line}\r\n")).collect();
        for text in [COMMIT.to_owned(), indented, format!("```diff\n{COMMIT}```\n")] {
            let source = Source::new(text);
            let files = read(&source);
            assert!(is_diff(source.given()) && files.iter().all(|file| file.problem.is_none()));
            assert_eq!(files[0].excerpts()[1], "@@ … define void @f() {\n2 b\n3 C\n4 \n@@ … \n7 G\n");
            assert_eq!((files[1].name(), files[1].whole()), ("new.ll", Some([String::new(), "x\n".into()])));
        }
    }

    #[test]
    fn either_version_gives_the_other_and_another_file_gives_none() {
        let (source, versions) = (Source::new(COMMIT), ["a\nb\n-- c\n\ne\nf\n", "a\nb\nC\n\ne\nf\nG\n"]);
        let file = &read(&source)[0];
        for version in versions {
            assert_eq!(file.rebuilt(&Source::new(version)), Some(versions.map(String::from)));
        }
        assert_eq!(file.rebuilt(&Source::new("a\nb\nX\n\ne\nf\n")), None);
    }

    #[test]
    fn a_hunk_that_is_cut_off_is_said_to_be() {
        assert!(read(&Source::new("@@ -1,9 +1,8 @@\n a\n"))[0].problem.is_some());
        assert!(!is_diff("; RUN: tool | FileCheck %s\n@@ -1,2 +1,2 @@\n"));
    }
}
