//! Diffs, dumps of passes, recordings and suites' settings.

use super::assert_within;
use crate::lit::{Selection, Suite};
use crate::review::{Dump, Review, Timeline};
use crate::test_file::TestFile;
use crate::triage::Run;

/// A diff, and after a `~` a version of its file.
pub fn diffs(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    let (diff, version) = text.split_once('~').unwrap_or((&text, ""));
    let review = Review::of_diff(diff, &[("t.ll", version)]);
    for file in &review.files {
        for (change, side) in file.differences.changes.iter().flat_map(|change| [(change, 0), (change, 1)]) {
            let spans = change.lines[side].iter().map(|line| line.span).chain(change.marks[side].iter().copied());
            spans.for_each(|span| assert_within(&file.texts[side], span));
        }
    }
    assert!(!review.summary().is_empty());
    let same = TestFile::new("t.ll", version);
    assert!(Review::of_files([&same, &same], true).files[0].differences.changes.is_empty());
}

pub fn dumps(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    let dump = Dump::read(&text);
    for function in (0..dump.functions.len()).take(3) {
        let timeline = Timeline::new(&text, &dump, function);
        for step in 0..timeline.steps.len().min(4) {
            let offset = timeline.steps[step].file.source.text().find('%').unwrap_or_default() as u32;
            let last = timeline.steps.len() - 1;
            let length = timeline.steps[last].file.source.text().len() as u32;
            assert!(timeline.follow(step, offset, last).is_none_or(|found| found <= length));
        }
    }
}

pub fn recordings(data: &[u8]) {
    let Ok(run) = Run::read(data) else { return };
    assert!(run.causes().iter().flat_map(|cause| &cause.tests).all(|&test| run.tests[test].has_failed()));
    run.patch(&(0..run.causes().len()).collect::<Vec<_>>(), |_| None, &mut || {});
}

pub fn settings(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    Selection::read([&*text]).takes("a/t.ll");
    let suite = Suite::read([("lit.cfg.py", &*text), ("a/lit.local.cfg", &*text)], "a/t.ll");
    let test = TestFile::new("a/t.ll", "; RUN: t | FileCheck %s\n").in_suite(suite);
    test.script().calls.iter().for_each(|call| assert_within(test.source.text(), call.span));
}

#[test]
fn mutated_collections_keep_the_invariants() {
    let diff = concat!(include_str!("../../www/examples/find.diff"), "~", include_str!("../../www/examples/fill.ll"));
    super::try_mutations(diffs, &[diff], 100);
    super::try_mutations(dumps, &[include_str!("../../www/examples/sum.dump")], 20);
    super::try_mutations(recordings, &[include_str!("../../www/examples/upgrade.run")], 10);
    let cfg = "config.suffixes = ['.ll']\nconfig.environment['FILECHECK_OPTS'] = '-v'\n\
        config.substitutions.append(('FileCheck', 'FileCheck --allow-unused-prefixes'))\n";
    super::try_mutations(settings, &[cfg], 300);
}
