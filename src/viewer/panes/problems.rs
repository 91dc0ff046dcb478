//! The Problems pane: each problem with its places, and a mismatch as its two lines.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::colouring::{self, TextRun};
use super::repairs::{self, RepairOffer, RepairSummary};
use crate::analysis::{Analysis, Document, Mending, Pane, Site};
use crate::diagnose::MismatchKind;
use crate::text::{self, Severity, SharedSort, Span};
use crate::viewer::action::Edit;
use crate::viewer::work::OpenWork;

/// How many problems, and how many places of each, are shown at first; and how many more a click shows.
const FIRST_PROBLEMS: usize = 30;
const FIRST_PLACES: usize = 1;
const MORE: usize = 30;

/// Up to this size of a test and its output, repairs are looked for after every keystroke.
const REPAIRED_UNASKED_BYTES: usize = 64 << 10;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Problems {
    pub count: usize,
    pub shown: Vec<Problem>,
    pub repairs: RepairSummary,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub severity: Severity,
    pub title: String,
    pub rule: Option<String>,
    /// Its title, and its edits to the test.
    pub fix: Option<(String, Vec<Edit>)>,
    pub repair: Option<RepairOffer>,
    pub places: Vec<Place>,
    /// How many more places there are.
    pub more: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub pane: Pane,
    pub offset: u32,
    /// Where its line starts.
    pub row: u32,
    pub line: u32,
    /// Otherwise `expected` only quotes the line.
    pub is_mismatch: bool,
    /// Whether `expected` is what must not be found.
    pub is_excluded: bool,
    pub expected: Vec<TextRun>,
    pub found: Vec<TextRun>,
    pub notes: Vec<String>,
    /// Where the problem has other repairs too.
    pub repair: Option<RepairOffer>,
}

#[derive(Default)]
pub struct ProblemsPane {
    /// How often more has been asked for: of one problem's places or, under `None`, of the problems.
    asked: FxHashMap<Option<usize>, usize>,
    pub always_repairs: bool,
}

impl ProblemsPane {
    pub fn show_more(&mut self, problem: Option<usize>) {
        *self.asked.entry(problem).or_default() += 1;
    }

    fn limit(&self, problem: Option<usize>) -> usize {
        problem.map_or(FIRST_PROBLEMS, |_| FIRST_PLACES) + MORE * self.asked.get(&problem).unwrap_or(&0)
    }

    pub fn present(&self, analysis: &Analysis, work: &OpenWork) -> Problems {
        let is_on_request = analysis.wants_repair() && !self.always_repairs && work.size() > REPAIRED_UNASKED_BYTES;
        let tried = (analysis.wants_repair() && !is_on_request).then(|| work.mending());
        let mending = tried.as_deref().and_then(|it| it.as_ref().ok());
        let offer = |sites: &[Site]| {
            let mismatch = |site: &Site| if let Site::Mismatch(index) = site { Some(*index) } else { None };
            RepairOffer::of_mismatches(mending?, &sites.iter().filter_map(mismatch).collect::<Vec<_>>())
        };
        let mut problems: Vec<_> = analysis.problems().iter().map(|it| (it, offer(&it.sites))).collect();
        // What may be the compiler's bug comes before what is only cosmetic.
        let errors = problems.iter().rposition(|(_, repair)| repair.is_some()).map_or(0, |last| last + 1);
        problems[..errors].sort_stably_by(|(_, repair)| repair.as_ref().is_some_and(|it| it.is_cosmetic));
        let shown = problems.iter().enumerate().take(self.limit(None)).map(|(index, (problem, repair))| {
            let place = |site| {
                let own = offer(std::slice::from_ref(site)).filter(|own| Some(own) != repair.as_ref());
                Some(Place { repair: own, ..place(analysis, mending, site)? })
            };
            let (diagnostic, sites) = (&problem.diagnostic, problem.sites.iter().take(self.limit(Some(index))));
            // The command's messages follow `error:`, and here they stand alone.
            let mut title = diagnostic.message.clone();
            title.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
            Problem {
                severity: diagnostic.severity,
                title,
                rule: diagnostic.code.rule().map(String::from),
                fix: diagnostic.fix.as_ref().map(|fix| (fix.title.clone(), Edit::all(&analysis.test, &fix.edits))),
                more: problem.sites.len() - sites.len(),
                places: sites.filter_map(place).collect(),
                repair: repair.clone(),
            }
        });
        let summary = tried.as_deref().map(|it| RepairSummary::new(it.as_ref().map_err(|why| *why)));
        let repairs = RepairSummary { is_on_request, ..summary.unwrap_or_default() };
        Problems { count: problems.len(), shown: shown.collect(), repairs }
    }
}

/// The line of the first mark or else of `span`, without its indentation.
pub(super) fn quote(document: &Document, span: Span, marks: &[Span]) -> Vec<TextRun> {
    let row = document.row(marks.first().map_or(span.start, |mark| mark.start));
    let indent = document.source.slice(row).len() - document.source.slice(row).trim_start().len();
    colouring::runs(document, Span { start: row.start + indent as u32, end: row.end }, marks)
}

impl Place {
    /// With nothing quoted yet.
    pub(super) fn at(analysis: &Analysis, pane: Pane, offset: u32) -> Place {
        let document = analysis.document(pane);
        let (row, line) = (document.unit(document.row(offset).start), document.line_number(offset));
        Place { pane, offset: document.unit(offset), row, line, ..Place::default() }
    }
}

fn place(analysis: &Analysis, mending: Option<&Mending>, site: &Site) -> Option<Place> {
    let notes = |notes: &[(text::Place, String)]| -> Vec<String> {
        notes.iter().map(|(place, it)| note(analysis, *place, it)).collect()
    };
    Some(match *site {
        Site::Text(pane, span, ref labels) => Place {
            expected: quote(analysis.document(pane), span, &[span]),
            notes: notes(labels),
            ..Place::at(analysis, pane, span.start)
        },
        Site::Mismatch(index) => {
            let matching = analysis.matching()?;
            let it = &matching.explanation.mismatches[index];
            let head = |directive: usize| (Pane::Test, matching.outcome.directives[directive].head);
            let (pane, span) = it.directive.map_or((Pane::Output, it.near), head);
            Place {
                is_mismatch: true,
                is_excluded: it.kind == MismatchKind::Excluded,
                expected: it.expected.map(|span| quote(&analysis.test, span, &it.expected_marks)).unwrap_or_default(),
                found: it.found.map(|span| quote(&analysis.output, span, &it.found_marks)).unwrap_or_default(),
                notes: notes(&it.causes)
                    .into_iter()
                    .chain(mending.and_then(|it| repairs::reason_left(it, index)))
                    .collect(),
                ..Place::at(analysis, pane, span.start)
            }
        }
    })
}

pub(super) fn note(analysis: &Analysis, place: text::Place, note: &str) -> String {
    let Some((pane, span)) = Pane::of(place) else { return note.to_owned() };
    format!("{pane:?} line {}: {note}", analysis.document(pane).line_number(span.start))
}
