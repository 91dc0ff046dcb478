//! Work as bytes: a version number, then postcard. Links and the browser's storage both hold these.

use std::fmt;

use super::Work;
use crate::text::MAX_BYTES;

const VERSION: u8 = 1;

/// Far more than a test has FileCheck calls. It keeps a damaged id from sizing a list.
const MAX_FILE_ID: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreadable {
    Damaged,
    Newer,
    TooLarge,
}

impl fmt::Display for Unreadable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Unreadable::Damaged => formatter.write_str("is cut off or damaged"),
            Unreadable::Newer => formatter.write_str("was made by a newer Phiscope than this one"),
            Unreadable::TooLarge => write!(formatter, "holds more than the limit of {} MiB", MAX_BYTES >> 20),
        }
    }
}

pub fn to_bytes(work: &Work) -> Vec<u8> {
    postcard::to_extend(work, vec![VERSION]).expect("plain data always serialises")
}

pub fn from_bytes(bytes: &[u8]) -> Result<Work, Unreadable> {
    let work: Work = match bytes.split_first() {
        Some((&VERSION, rest)) => postcard::from_bytes(rest).map_err(|_| Unreadable::Damaged)?,
        Some((&version, _)) if version > VERSION => return Err(Unreadable::Newer),
        _ => return Err(Unreadable::Damaged),
    };
    let sound = work.settings.runs.iter().all(|run| (1..=MAX_FILE_ID).contains(&run.output));
    if sound { Ok(work) } else { Err(Unreadable::Damaged) }
}
