//! All the directives of a test, as its FileCheck calls together see them.

use std::cell::OnceCell;
use std::ops::Range;

use index_vec::IndexVec;
use rustc_hash::FxHashSet;

use super::mentions::{Piece, PieceKind, pieces};
use super::options::Prefixes;
use super::outline::{Outline, outline_with};
use crate::text::{SharedSort, Source, Span, Splice};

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
    /// The searches that find them.
    passes: Vec<Prefixes>,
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
        let unread = Directives::unread(calls, others);
        Directives { outlines: unread.find(source, Span::ALL).into(), ..unread }
    }

    /// Those of the text after an edit, if it has left the prefixes as they were.
    pub fn edited(
        mut self,
        source: &Source,
        calls: Vec<Prefixes>,
        others: Vec<String>,
        splice: Splice,
    ) -> Option<Directives> {
        let unread = Directives::unread(calls, others);
        if (&unread.calls, &unread.prefixes) != (&self.calls, &self.prefixes) {
            return None;
        }
        let (old, new) = (splice.replaced(&self.outlines.raw, |it| it.head.start), self.find(source, splice.after()));
        if let Some(pieces) = self.pieces.get_mut() {
            pieces.splice(old.clone(), Pieces::of(source, &new), splice);
        }
        for Outline { prefix, head, pattern, .. } in &mut self.outlines.raw[old.end..] {
            splice.carry(prefix);
            splice.carry(head);
            splice.carry(pattern);
        }
        self.outlines.raw.splice(old, new);
        Some(self)
    }

    fn unread(calls: Vec<Prefixes>, others: Vec<String>) -> Directives {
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
        Directives { calls, prefixes, passes, ..Directives::default() }
    }

    fn find(&self, source: &Source, within: Span) -> Vec<Outline> {
        let mut outlines: Vec<Outline> = self.passes.iter().flat_map(|it| outline_with(source, it, within)).collect();
        if self.passes.len() > 1 {
            outlines.sort_stably_by(|outline| outline.head.start);
            outlines.dedup_by(|next, kept| next.head.start < kept.pattern.end);
        }
        outlines
    }

    /// Those that start in `span`.
    pub fn within(&self, span: Span) -> impl DoubleEndedIterator<Item = OutlineId> + use<> {
        Splice::in_place(span).replaced(&self.outlines.raw, |outline| outline.head.start).map(OutlineId::new)
    }

    /// The text of each definition of a variable in `span`, with its name and its directive's prefix.
    pub fn definitions<'a>(&self, source: &'a Source, span: Span) -> Vec<[&'a str; 3]> {
        let mut definitions = Vec::new();
        for id in self.within(span) {
            for piece in self.pieces(source, id) {
                let spans = piece.kind.names().0.map(|name| [piece.span, name, self.outlines[id].prefix]);
                definitions.extend(spans.map(|spans| spans.map(|span| source.slice(span))));
            }
        }
        definitions
    }

    /// The last use, from `start` on, of one of these [`Self::definitions`] before it is defined anew.
    pub fn last_use(&self, source: &Source, mut definitions: Vec<[&str; 3]>, start: u32) -> Option<Span> {
        let mut last = None;
        for id in self.within(Span { start, ..Span::ALL }) {
            for piece in self.pieces(source, id) {
                let (defines, uses) = piece.kind.names();
                if uses.iter().any(|&used| definitions.iter().any(|it| it[1] == source.slice(used))) {
                    last = Some(piece.span);
                }
                if let Some(name) = defines {
                    definitions
                        .retain(|it| it[1] != source.slice(name) || it[2] != source.slice(self.outlines[id].prefix));
                }
            }
            if definitions.is_empty() {
                break;
            }
        }
        last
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
        let Pieces { all, starts } = self.pieces.get_or_init(|| Pieces::of(source, &self.outlines.raw));
        &all[starts[id.index()] as usize..starts[id.index() + 1] as usize]
    }
}

impl Pieces {
    fn of(source: &Source, outlines: &[Outline]) -> Pieces {
        let (mut all, mut starts) = (Vec::new(), vec![0]);
        for outline in outlines {
            all.extend(pieces(source.text(), outline));
            starts.push(all.len() as u32);
        }
        Pieces { all, starts }
    }

    fn splice(&mut self, directives: Range<usize>, new: Pieces, splice: Splice) {
        let (start, end) = (self.starts[directives.start], self.starts[directives.end]);
        for Piece { span, kind } in &mut self.all[end as usize..] {
            splice.carry(span);
            match kind {
                PieceKind::Text => {}
                PieceKind::Regex { regex: span } | PieceKind::Use { name: span } => splice.carry(span),
                PieceKind::Define { name, regex } => (splice.carry(name), splice.carry(regex)).0,
                PieceKind::Numeric { defines, uses } => defines.iter_mut().chain(uses).for_each(|it| splice.carry(it)),
            }
        }
        self.starts[directives.end + 1..].iter_mut().for_each(|it| *it = *it - end + start + new.all.len() as u32);
        self.starts.splice(directives.start..=directives.end, new.starts.iter().map(|it| start + it));
        self.all.splice(start as usize..end as usize, new.all);
    }
}
