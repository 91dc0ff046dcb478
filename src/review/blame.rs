//! For each directive that a function's last state fails, the pass after which it stopped matching.

use super::timeline::{PassEffect, Timeline};
use crate::filecheck::{self, Options, Verdict};
use crate::test_file::TestFile;
use crate::text::Line;
use crate::{compare, diagnose};

pub struct Blame {
    /// Of the test.
    pub line: Line,
    /// `None` if it is not known to have matched after any step.
    pub step: Option<usize>,
}

/// The directives are those of the first call that checks the function. `None` if none does.
pub fn blame(timeline: &Timeline, test: &TestFile) -> Option<Vec<Blame>> {
    let (source, own) = (&test.source, compare::directives_of(test, &timeline.function));
    let checks_it =
        |prefixes: &[String]| own.iter().any(|it| prefixes.iter().any(|prefix| prefix == source.slice(it.prefix)));
    let flags = match test.script().calls.iter().find(|call| checks_it(&call.prefixes())) {
        Some(call) => call.flags.clone(),
        None => vec![format!("--check-prefix={}", source.slice(own.first()?.prefix))],
    };
    let options = Options::parse(&[flags, vec!["--allow-unused-prefixes".into()]].concat()).ok()?;
    // Its own directives alone, each where it stands in the test.
    let mut checks = vec![b'\n'; source.text().len()];
    for span in own.iter().map(|outline| outline.head.join(outline.pattern)) {
        checks[span.range()].copy_from_slice(source.slice(span).as_bytes());
    }
    // `None` where not all is known.
    let at_fault = |step: usize| -> Option<Vec<Line>> {
        let input = timeline.steps[step].file.source.given().as_bytes();
        let outcome = filecheck::check(&checks, input, &options);
        let explanation = diagnose::explain(&checks, input, &options, &outcome);
        let lines = explanation.mismatches.iter().filter_map(|it| it.expected);
        let is_lost = |span: &crate::text::Span| {
            own.iter().any(|it| it.kind == filecheck::Kind::Label && it.pattern.overlaps(*span))
        };
        let lines: Vec<_> = lines.collect();
        (outcome.verdict != Verdict::Error && explanation.cut_short_at.is_none() && !lines.iter().any(is_lost))
            .then(|| lines.iter().map(|span| source.line_at(span.start)).collect())
    };
    let mut states = (0..timeline.steps.len()).rev().filter(|&at| timeline.steps[at].effect != PassEffect::Unchanged);
    let mut later = states.next()?;
    let mut blamed: Vec<Blame> = at_fault(later)?.into_iter().map(|line| Blame { line, step: None }).collect();
    blamed.dedup_by_key(|it| it.line);
    for step in states {
        if blamed.iter().all(|it| it.step.is_some()) {
            break;
        }
        let Some(faults) = at_fault(step) else { break };
        blamed
            .iter_mut()
            .filter(|it| it.step.is_none() && !faults.contains(&it.line))
            .for_each(|it| it.step = Some(later));
        later = step;
    }
    Some(blamed)
}
