//! A change to many files, and a function's way through many passes. Both are made of `compare`'s answers.

mod blame;
mod dump;
mod markdown;
mod snapshot;
#[cfg(test)]
mod tests;
mod timeline;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::compare::{Cause, Change, Differences, HiddenKind, Subject, Versions};
use crate::ir::Origin;
use crate::test_file::TestFile;
use crate::text::{SharedSort, Source, counted, diff};
pub use blame::{Blame, blame};
pub use dump::{Dump, is_dump};
pub use timeline::{PassEffect, Step, Timeline};

#[derive(Default)]
pub struct Review {
    pub files: Vec<ReviewedFile>,
}

pub struct ReviewedFile {
    pub name: String,
    /// The old version and the new. Where a diff is all that is known, they are listings.
    pub texts: [String; 2],
    pub has_gaps: bool,
    /// Why it, or some of it, is not compared.
    pub problem: Option<String>,
    pub differences: Differences,
}

/// The changes that have one cause.
pub struct Group<'a> {
    pub subject: Subject,
    pub cause: &'a Cause,
    /// Each with the index of its file.
    pub changes: Vec<(usize, &'a Change)>,
}

impl ReviewedFile {
    /// With `only_tests`, a file that has neither IR nor directives is not compared.
    pub fn new(name: &str, texts: [String; 2], only_tests: bool) -> ReviewedFile {
        let files = texts.each_ref().map(|text| TestFile::new(name, text.as_str()));
        let is_named_as_test = [".ll", ".mlir", ".mir", ".s", ".test"].iter().any(|ending| name.ends_with(ending));
        let is_test = |file: &TestFile| !file.directives().outlines.is_empty() || !file.script().directives.is_empty();
        let problem = match only_tests && !is_named_as_test && !name.is_empty() && !files.iter().any(is_test) {
            true => Some("it is no test".to_owned()),
            false => files.iter().find_map(|file| file.module().refusal.clone()),
        };
        let differences =
            if problem.is_some() { Differences::default() } else { Versions::new(files.each_ref()).compare() };
        let has_gaps = files.iter().any(|file| file.source.is_listing());
        // Lines are of the cleaned texts.
        let texts = files.each_ref().map(|file| file.source.text().to_owned());
        ReviewedFile { name: name.to_owned(), texts, has_gaps, problem, differences }
    }

    /// The text of a change's line.
    pub fn line(&self, side: usize, line: crate::text::Line) -> &str {
        self.texts[side][line.span.range()].trim_ascii()
    }
}

impl Review {
    /// Of two texts that have been read. Unless `is_whole`, only their code is compared.
    pub fn of_files(files: [&TestFile; 2], is_whole: bool) -> Review {
        let languages = |file: &TestFile| {
            file.module().functions.iter().rfind(|it| it.origin == Origin::Code).map(|it| it.language)
        };
        let problem = match files.map(languages) {
            [Some(before), Some(after)] if before != after => Some("they are in different languages".to_owned()),
            _ => files.iter().find_map(|file| file.module().refusal.clone()),
        };
        let compare = |versions: Versions| if is_whole { versions.compare() } else { versions.compare_only_code() };
        let differences = if problem.is_some() { Differences::default() } else { compare(Versions::new(files)) };
        let (texts, has_gaps) =
            (files.map(|file| file.source.text().to_owned()), files.iter().any(|file| file.source.is_listing()));
        Review { files: vec![ReviewedFile { name: files[1].name.clone(), texts, has_gaps, problem, differences }] }
    }

    /// `versions` are whole files that may be either version of one in the diff, each with its name.
    pub fn of_diff(text: &str, versions: &[(&str, &str)]) -> Review {
        let source = Source::new(text);
        let file = |diff: diff::FileDiff| {
            let last_name = |path: &'_ str| path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
            let mut candidates: Vec<_> = versions.iter().collect();
            candidates.sort_stably_by(|it| (it.0 != diff.name(), last_name(it.0) != last_name(diff.name())));
            let rebuilt = || candidates.iter().take(8).find_map(|it| diff.rebuilt(&Source::new(it.1)));
            let mut file =
                ReviewedFile::new(diff.name(), diff.whole().or_else(rebuilt).unwrap_or_else(|| diff.excerpts()), true);
            let is_unedited =
                (diff.changed_lines() == 0).then_some("no line of it changed; its name or its mode may have");
            file.problem = diff.problem.or(is_unedited).map(String::from).or(file.problem);
            file
        };
        Review { files: diff::read(&source).into_iter().map(file).collect() }
    }

    /// By subject. Within one, edges that lead elsewhere come first, and then the largest.
    pub fn groups(&self) -> Vec<Group<'_>> {
        let mut groups: FxHashMap<(Subject, &Cause), Vec<_>> = FxHashMap::default();
        for (at, file) in self.files.iter().enumerate() {
            file.differences
                .changes
                .iter()
                .for_each(|it| groups.entry((it.subject, &it.cause)).or_default().push((at, it)));
        }
        let mut groups: Vec<_> =
            groups.into_iter().map(|((subject, cause), changes)| Group { subject, cause, changes }).collect();
        groups
            .sort_stably_by(|it| (it.subject, *it.cause != Cause::Retargeted, usize::MAX - it.changes.len(), it.cause));
        groups
    }

    /// Sentences on how much has changed, what is hidden, and what is not known.
    pub fn summary(&self) -> Vec<String> {
        let differences: Vec<_> = self.files.iter().map(|file| &file.differences).collect();
        let count = |holds: fn(&ReviewedFile) -> bool| self.files.iter().filter(|file| holds(file)).count();
        let (gapped, skipped) =
            (count(|file| file.has_gaps && file.problem.is_none()), count(|file| file.problem.is_some()));
        let mut sentences = summary(&differences, gapped + skipped == 0);
        let whose = if self.files.len() == 1 { "the file".to_owned() } else { counted(gapped, "file") };
        sentences.extend((gapped > 0).then(|| {
            format!("Of {whose}, only the diff's lines are known. With either whole version, all is compared.")
        }));
        sentences
            .extend((skipped > 0).then(|| format!("Not compared, or only in part: {}.", counted(skipped, "file"))));
        sentences
    }
}

/// The sentences on the changes and on what is hidden. `is_whole` says that nothing was left out of the comparison.
pub fn summary(files: &[&Differences], is_whole: bool) -> Vec<String> {
    let changes: Vec<_> =
        files.iter().enumerate().flat_map(|(at, it)| it.changes.iter().map(move |it| (at, it))).collect();
    let hidden = |(kind, fate): (HiddenKind, &str)| {
        let count = files.iter().flat_map(|it| &it.hidden).filter(|it| it.kind == kind).count();
        (count > 0).then(|| format!("{} {fate}", counted(count, "line")))
    };
    let fates = [
        (HiddenKind::Renamed, "only renamed or renumbered"),
        (HiddenKind::Reprinted, "only reprinted"),
        (HiddenKind::Comment, "of comments"),
    ];
    let hidden: Vec<String> = fates.into_iter().filter_map(hidden).collect();
    let first = match changes.len() {
        0 if !is_whole => "Nothing that was compared has changed in meaning.".to_owned(),
        0 if hidden.is_empty() => "No differences.".to_owned(),
        0 => "No differences in meaning.".to_owned(),
        _ => format!("Changed in meaning: {}.", extent(&changes)),
    };
    [first].into_iter().chain((!hidden.is_empty()).then(|| format!("Hidden: {}.", hidden.join(", ")))).collect()
}

/// Such as "12 lines in 3 functions of 2 files".
pub fn extent(changes: &[(usize, &Change)]) -> String {
    let functions: FxHashSet<_> =
        changes.iter().filter_map(|(file, it)| Some((file, it.function.as_deref()?))).collect();
    let files = changes.iter().map(|it| it.0).collect::<FxHashSet<_>>().len();
    let is_within = changes.iter().all(|it| it.1.function.is_some());
    let place = match functions.iter().next() {
        Some((_, name)) if functions.len() == 1 && is_within && !name.is_empty() => format!(" in {}", symbol(name)),
        Some(_) if is_within => format!(" in {}", counted(functions.len(), "function")),
        _ => String::new(),
    };
    let joint = if place.is_empty() { "in" } else { "of" };
    format!(
        "{}{place}{}",
        counted(changes.len(), "line"),
        if files > 1 { format!(" {joint} {files} files") } else { String::new() }
    )
}

pub fn symbol(function: &str) -> String {
    crate::filecheck::quoted(format!("@{function}").as_bytes())
}

impl Subject {
    pub(crate) fn title(self) -> &'static str {
        ["RUN lines", "Code", "Expectations"][self as usize]
    }
}
