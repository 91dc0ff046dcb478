//! Work as bytes: a version number, then postcard. Links and the browser's storage both hold these.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Deserialize, Deserializer, Error, SeqAccess, Visitor};

use super::{Work, version_1, version_2};
use crate::text::MAX_BYTES;

const LATEST: u8 = 2;

/// Far more than a test has FileCheck calls, or a picture has loops. It bounds file ids too, which size a list.
pub const MAX_LIST_LENGTH: usize = 100_000;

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
    postcard::to_allocvec(&(LATEST, version_2::Work::from(work))).expect("plain data always serialises")
}

pub fn from_bytes(bytes: &[u8]) -> Result<Work, Unreadable> {
    let stored: Result<version_2::Work, _> = match bytes.split_first() {
        Some((1, rest)) => postcard::from_bytes::<version_1::Work>(rest).map(Into::into),
        Some((2, rest)) => postcard::from_bytes(rest),
        Some((&version, _)) if version > LATEST => return Err(Unreadable::Newer),
        _ => return Err(Unreadable::Damaged),
    };
    let work = Work::from(stored.map_err(|_| Unreadable::Damaged)?);
    let is_sound = work.settings.calls.slots.iter().all(|slot| (1..=MAX_LIST_LENGTH).contains(&slot.output.index()));
    if is_sound { Ok(work) } else { Err(Unreadable::Damaged) }
}

/// An empty item takes a byte or so here and dozens in memory, so the limit on bytes does not bound a list.
pub fn bounded_list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    struct Bounded<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for Bounded<T> {
        type Value = Vec<T>;

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("a list")
        }

        fn visit_seq<Items: SeqAccess<'de>>(self, mut items: Items) -> Result<Vec<T>, Items::Error> {
            let mut list = Vec::new();
            while let Some(item) = items.next_element()? {
                if list.len() > MAX_LIST_LENGTH {
                    return Err(Error::custom("too long a list"));
                }
                list.push(item);
            }
            Ok(list)
        }
    }

    deserializer.deserialize_seq(Bounded(PhantomData))
}
