//! All the directives of a test, as its FileCheck calls together see them.

use std::cell::OnceCell;

use index_vec::{IndexSlice, IndexVec};
use rustc_hash::FxHashSet;

use super::mentions::{Piece, pieces};
use super::options::Prefixes;
use super::outline::{Outline, outline_with};
use crate::text::{SharedSort, Source};

/// Finding directives takes a pass over the text for each prefix.
pub const MAX_PREFIXES: usize = 1000;

index_vec::define_index_type! {
    /// A directive among those of every prefix.
    pub struct OutlineId = u32;
}

#[derive(Debug, Default)]
pub struct Directives {
    /// Those of each call.
    pub calls: Vec<Prefixes>,
    /// The check prefixes of the calls and then the others, each once.
    pub prefixes: Vec<String>,
    /// In the text's order. Only the first [`MAX_PREFIXES`] prefixes have any.
    pub outlines: IndexVec<OutlineId, Outline>,
    pieces: OnceCell<Pieces>,
}

#[derive(Debug)]
struct Pieces {
    all: Vec<Piece>,
    /// Where each directive's start in `all`, and where the last one's end.
    starts: Vec<u32>,
}

impl Directives {
    /// `others` are check prefixes that no call names. A line is a directive if it is one to any call.
    pub fn read(source: &Source, calls: Vec<Prefixes>, others: Vec<String>) -> Directives {
        #[cfg(test)]
        crate::text::Readings::count(|readings| &mut readings.directives);
        let others = Prefixes::checking(others);
        let (mut prefixes, mut passes) = (Vec::new(), Vec::<Prefixes>::new());
        let (mut named, mut searched) = (FxHashSet::default(), FxHashSet::default());
        for Prefixes { check, comment } in calls.iter().chain([&others]) {
            for prefix in check {
                let is_new = named.insert(prefix);
                prefixes.extend(is_new.then(|| prefix.clone()));
                let is_called = !std::ptr::eq(check, &others.check);
                if (is_new || is_called) && searched.len() < MAX_PREFIXES && searched.insert((prefix, comment)) {
                    match passes.iter_mut().find(|pass| pass.comment == *comment) {
                        Some(pass) => pass.check.push(prefix.clone()),
                        None => passes.push(Prefixes { check: vec![prefix.clone()], comment: comment.clone() }),
                    }
                }
            }
        }
        let mut outlines: Vec<Outline> = passes.iter().flat_map(|pass| outline_with(source, pass)).collect();
        if passes.len() > 1 {
            outlines.sort_stably_by(|outline| outline.head.start);
            outlines.dedup_by(|next, kept| next.head.start < kept.pattern.end);
        }
        Directives { calls, prefixes, outlines: outlines.into(), pieces: OnceCell::new() }
    }

    /// Whether a call with these prefixes would see no directive that is not here.
    pub fn covers(&self, wanted: &Prefixes) -> bool {
        wanted.check.iter().all(|prefix| {
            let mut calls = self.calls.iter().filter(|call| call.check.contains(prefix)).peekable();
            match calls.peek() {
                Some(_) => calls.any(|call| call.comment == wanted.comment),
                None => self.prefixes.contains(prefix) && wanted.comment == Prefixes::default().comment,
            }
        })
    }

    /// `source` must be the one that was read. The first call splits every pattern.
    pub fn pieces(&self, source: &Source, id: OutlineId) -> &[Piece] {
        let Pieces { all, starts } = self.pieces.get_or_init(|| Pieces::of(source, &self.outlines));
        &all[starts[id.index()] as usize..starts[id.index() + 1] as usize]
    }
}

impl Pieces {
    fn of(source: &Source, outlines: &IndexSlice<OutlineId, [Outline]>) -> Pieces {
        let (mut all, mut starts) = (Vec::new(), vec![0]);
        for outline in outlines {
            all.extend(pieces(source.text(), outline));
            starts.push(all.len() as u32);
        }
        Pieces { all, starts }
    }
}
