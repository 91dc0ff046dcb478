//! How much a repair matters, and why.

use std::fmt;

use serde::Serialize;

use crate::diagnose::Change;
use crate::diagnose::engine::title;

/// Whether a repair can be taken without a thought. The graver is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Grade {
    /// A name, an order or a spelling has changed.
    Cosmetic,
    /// Another opcode, constant, flag or edge, or a line more or less. It may be the compiler's bug.
    Substantive,
}

impl fmt::Display for Grade {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Grade::Cosmetic => "cosmetic",
            Grade::Substantive => "changes what is tested",
        })
    }
}

/// One thing that an edit does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    pub grade: Grade,
    pub concern: Concern,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Concern {
    Change(Change),
    /// A directive loses its `-NEXT` or its `-SAME`.
    Untied,
    /// Only where or how a variable is defined has changed.
    Rebound,
}

impl Remark {
    pub fn of(change: &Change, is_cosmetic: bool) -> Remark {
        let grade = if is_cosmetic { Grade::Cosmetic } else { Grade::Substantive };
        Remark { grade, concern: Concern::Change(change.clone()) }
    }
}

/// The gravest grade, and in words the first few things that earn it.
pub fn summary(remarks: &[&Remark]) -> (Grade, String) {
    const MOST_TOLD: usize = 3;
    let Some(grade) = remarks.iter().map(|remark| remark.grade).max() else {
        return (Grade::Cosmetic, "A directive's suffix changes".into());
    };
    let (mut told, mut untold) = (Vec::<(&Concern, usize)>::new(), 0);
    for Remark { concern, .. } in remarks.iter().filter(|remark| remark.grade == grade) {
        match told.iter().position(|(other, _)| *other == concern) {
            Some(at) => told[at].1 += 1,
            None if told.len() < MOST_TOLD => told.push((concern, 1)),
            None => untold += 1,
        }
    }
    let words = told.into_iter().map(|(concern, count)| match concern {
        Concern::Change(change) => title(std::slice::from_ref(change), count, false),
        Concern::Untied => "A directive is no longer tied to the line before".into(),
        Concern::Rebound => "A capture is bound again".into(),
    });
    (grade, words.chain((untold > 0).then(|| format!("and {untold} more"))).collect::<Vec<_>>().join("; "))
}
