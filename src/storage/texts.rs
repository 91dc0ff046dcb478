//! The texts that a piece of work holds: whether other work has them too, and how to tell it from its like.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashSet;

use super::{TEST, Work};
use crate::text::counted;

/// How much of a line is quoted to tell one piece of work from another.
const QUOTED_CHARS: usize = 48;

/// A larger text is not hashed to be found. It is most often a collection's, which two pieces of work share.
const LARGE_BYTES: usize = 1 << 20;

impl Work {
    /// All that the user brought or typed. A log's excerpts are not among it, since the log gives them again.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let logged = self.log.iter().flat_map(|log| &log.tests).flat_map(|it| it.edited.iter().chain([&it.brought]));
        let collected = self.collection.iter().flat_map(|it| it.files.iter().map(AsRef::as_ref).chain(&it.edited));
        let files = self.files.iter().chain(&self.suite).chain(logged).chain(collected).filter(|file| !file.is_excerpt);
        let flags = self.settings.calls.slots.iter().filter_map(|slot| slot.flags.as_ref());
        let texts = files.map(|file| &file.text).chain(self.log.iter().map(|log| &log.text)).chain(flags);
        texts.map(String::as_str).filter(|text| !text.is_empty())
    }

    /// Whether nothing is lost if this takes the place of `other`.
    pub fn holds_all_of(&self, other: &Work) -> bool {
        let (large, own): (Vec<&str>, Vec<&str>) = self.texts().partition(|text| text.len() > LARGE_BYTES);
        let own: FxHashSet<&str> = own.into_iter().collect();
        let has_large = |text: &str| large.iter().any(|&it| std::ptr::eq(it, text) || it == text);
        other.texts().all(|text| if text.len() > LARGE_BYTES { has_large(text) } else { own.contains(text) })
    }

    /// The same for two pieces of work that differ only in what is chosen. Another release may give another.
    pub fn digest(&self) -> String {
        let mut hasher = DefaultHasher::new();
        self.texts().for_each(|text| text.hash(&mut hasher));
        let named = self.files.iter_enumerated().filter(|(_, file)| file.exists() && !file.is_excerpt);
        named.for_each(|(id, file)| (id, &file.name, &file.bytes).hash(&mut hasher));
        format!("{:016x}", hasher.finish())
    }

    pub fn title(&self) -> String {
        let first = self.collection.as_ref().and_then(|it| it.files.first());
        match (&first.map_or(self.file(TEST), AsRef::as_ref).name, self.function()) {
            (name, _) if !name.is_empty() => name.clone(),
            (_, Some(function)) => format!("Pasted text with {function}"),
            (_, None) => "Pasted text".to_owned(),
        }
    }

    /// What sets it apart from other work of the same title.
    pub fn details(&self) -> String {
        let test = self.file(TEST);
        let outputs = self.files.iter().skip(1).filter(|file| file.exists() && !file.is_excerpt);
        let outputs: Vec<&str> = outputs.map(|it| if it.name.is_empty() { "an output" } else { &it.name }).collect();
        let edited = self.last_edit.map(|(id, number)| {
            let line = self.file(id).text.lines().nth(number.saturating_sub(1) as usize).unwrap_or_default();
            format!("{}line {number} edited: {}", if id == TEST { "" } else { "output " }, start_of(line))
        });
        let first_line = || test.text.lines().map(start_of).find(|line| !line.is_empty());
        let details = [
            self.log.as_ref().map(|_| "from a log".to_owned()),
            self.collection.as_ref().map(|it| {
                if it.files.is_empty() { "two versions".into() } else { format!("at {}", start_of(&test.name)) }
            }),
            self.function().filter(|_| !test.name.is_empty()),
            Some(counted(test.text.lines().count(), "line")),
            (!outputs.is_empty()).then(|| format!("with {}", start_of(&outputs.join(", ")))),
            edited.or_else(first_line),
        ];
        details.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }

    fn function(&self) -> Option<String> {
        let name = &self.settings.graphs.graph.as_ref()?.name;
        (!name.is_empty()).then(|| format!("@{}", start_of(name)))
    }
}

fn start_of(line: &str) -> String {
    let line = line.trim();
    line.char_indices().nth(QUOTED_CHARS).map_or_else(|| line.to_owned(), |(cut, _)| format!("{}…", &line[..cut]))
}
