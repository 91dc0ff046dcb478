//! Requests in, plain data out. Nothing here reads a file, starts a thread or keeps any state.
//!
//! | Request | Result | The command that prints it |
//! | --- | --- | --- |
//! | [`check`] | [`CheckReport`] | `phiscope check --json` |
//! | [`explain`] | [`ExplainReport`] | `phiscope explain --json` |
//! | [`fix`] | [`FixReport`] | `phiscope fix --json` |
//! | [`strength`] | [`StrengthReport`] | `phiscope strength --json` |
//! | [`tighten`], [`draft`] | [`DraftReport`] | `phiscope tighten --json`, `phiscope draft --json` |
//! | [`compare()`], [`compare_files`], [`compare_diff`] | [`CompareReport`] | `phiscope compare --json` |
//! | [`passes()`] | [`PassesReport`] | `phiscope passes --json` |
//! | [`log`] | [`LogReport`] | `phiscope log --json` |
//! | [`triage()`], of a [`Recording`] | [`TriageReport`] | `phiscope run --json`, `phiscope triage --json` |
//! | [`calls`] | [`CallsReport`] | `phiscope calls --json` |
//! | [`lint`], [`lint_in`] | [`LintReport`] | `phiscope lint --json` |
//! | [`cfg()`] | [`CfgReport`] | `phiscope cfg --json` |
//! | [`svg`], [`dot`] | a drawing | `phiscope cfg --svg`, `--dot` |
//! | [`search`] | [`SearchReport`] | `phiscope search --json` |
//! | [`Searcher`] | [`Hit`]s, a file at a time | `phiscope search` on a folder |
//! | [`listing`] | [`Listing`] | `phiscope search` |
//! | [`link`], [`link_in`] | an address | `phiscope view` |
//!
//! A report serialises to exactly that JSON. [`check`] and [`explain`] take bytes, as FileCheck
//! does, and always give a report: what cannot be used is a [`Verdict`]. The others give an [`Error`].
//! Lines and columns count from 1; offsets and columns count UTF-8 bytes. Later versions may add
//! fields and variants, and may reword any message.
//!
//! ```
//! use phiscope::api::{self, Verdict};
//!
//! let test = "; CHECK: entry:\n; CHECK-NEXT: ret i32 1\n";
//! let output = "define i32 @one() {\nentry:\n  ret i32 2\n}\n";
//!
//! let report = api::explain(test.as_bytes(), output.as_bytes(), &[]);
//! assert_eq!(report.verdict, Verdict::Fail);
//! let difference = report.mismatches[0].found_marks[0];
//! assert_eq!((difference.line, &output[difference.range()]), (3, "2"));
//!
//! assert_eq!(api::cfg(output)?.graphs[0].blocks[0].name, "entry");
//! # Ok::<(), api::Error>(())
//! ```

mod calls;
mod cfg;
mod check;
mod compare;
mod draft;
mod drawing;
mod error;
mod explain;
mod fix;
mod link;
mod lint;
mod location;
mod log;
mod passes;
mod recording;
mod search;
mod span;
mod strength;
mod suite;
mod tree;
#[cfg(test)]
mod typescript;

pub use crate::compare::{ChangeKind as LineChange, HiddenKind, Subject};
pub use crate::diagnose::MismatchKind;
pub use crate::filecheck::{Status, Verdict};
pub use crate::lit::FailureKind;
pub use crate::lit::split_arguments;
pub use crate::repair::fix::{Grade, LeftReason};
pub use crate::repair::strength::ChangeKind;
pub use crate::review::PassEffect;
pub use calls::{Call, CallsReport, FlagGroup, calls};
pub use cfg::{Block, CfgReport, Graph, GraphOrigin, Incoming, Phi, ReadingProblem, cfg};
pub use check::{CheckArguments, CheckError, CheckReport, CheckedDirective, check};
pub use compare::{
    ChangeCause, ChangedLine, CompareReport, ComparedFile, HiddenLine, LinePair, Weakening, compare, compare_diff,
    compare_files, diff_paths, write_diff,
};
pub use draft::{DraftReport, draft, tighten};
pub use drawing::{GraphChoice, dot, svg};
pub use error::Error;
pub use explain::{ExplainReport, Mismatch, MismatchGroup, explain};
pub use fix::{Accept, Evidence, FixReport, Repair, Unrepaired, fix};
pub use link::{link, link_in};
pub use lint::{Edit, Finding, Fix, LintReport, Severity, is_test, lint, lint_in, lint_rules};
pub use location::{Location, Note, TextRole};
pub use log::{LogReport, LoggedFailure, TestVersion, log, log_with_test};
pub use passes::{FailingDirective, FunctionPasses, Pass, PassEvent, PassesReport, PassesRequest, passes};
pub use recording::{Cause, DiagnosedTest, RecordedFix, RecordedTest, Recording, TriageReport, triage};
pub use search::{Hit, Listing, SearchReport, listing, listing_in, search, search_in};
pub use span::Span;
pub use strength::{StrengthReport, UnnoticedChange, WeakSpot, strength};
pub use suite::Suite;
pub use tree::Searcher;

/// The size in bytes of the largest text that is read.
pub const MAX_BYTES: usize = crate::text::MAX_BYTES;
