//! Entries for cargo-fuzz. Each takes any bytes, runs one parser and asserts what must hold of its result.

mod collections;
mod directives;
mod drawings;
mod ir;
mod links;
mod logs;
mod queries;
mod run_lines;

pub use collections::{diffs, dumps, recordings, settings};
pub use directives::{directives, regexes};
pub use drawings::drawings;
pub use ir::ir;
pub use links::links;
pub use logs::logs;
pub use queries::queries;
pub use run_lines::run_lines;

use crate::text::Span;

/// The span must be in bounds and on character boundaries.
#[track_caller]
fn assert_within(text: &str, span: Span) {
    assert!(text.get(span.range()).is_some(), "{span:?} is not a slice of {text:?}");
}

/// Feeds `entry` each sample, and seeded mutations of it: parts cut out, repeated, or taken from another sample.
#[cfg(test)]
fn try_mutations(entry: fn(&[u8]), samples: &[&str], rounds: u32) {
    let mut state = 0x9e37_79b9_7f4a_7c15_u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % bound
    };
    let donor = samples.concat() + "é\u{a0}\r\0";
    for sample in samples {
        entry(sample.as_bytes());
        for _ in 0..rounds {
            let mut data = sample.as_bytes().to_vec();
            for _ in 0..=below(6) {
                let (at, from) = (below(data.len() + 1), below(donor.len()));
                let (end, to) = (data.len().min(at + below(8)), donor.len().min(from + below(12)));
                data.splice(at..end, donor.as_bytes()[from..to].iter().copied());
            }
            entry(&data);
        }
    }
}
