//! What holds more than the panes show at once: two versions, a diff, a dump of passes or a recording.
//! Choosing one of its items fills the panes.

mod passes;
mod recording;

use std::rc::Rc;
use std::sync::Arc;

use super::{OpenWork, Opening};
use crate::analysis::placement::{Likeness, is_mostly_in, likeness, share_a_function};
use crate::analysis::{Document, File, is_log};
use crate::review::{self, Review};
use crate::storage::{Collection, ListChoice, SlotId, TEST};
use crate::text::diff;
use crate::triage::Run;
use crate::viewer::action::{Aim, Item};
use crate::{lit, text};
pub use passes::Passes;

/// How much of a file's start tells a log from the dump that it quotes.
const SAMPLE_BYTES: usize = 64 << 10;

#[derive(Clone)]
pub struct OpenCollection {
    pub stored: Collection,
    pub choice: ListChoice,
    pub content: Rc<Content>,
}

pub enum Content {
    /// The two texts in the editors.
    Versions,
    Diff(Review),
    Dump(Box<Passes>),
    Recording(Run),
}

/// Whether a text is a diff, a dump of passes or a recording.
pub fn is_collection(text: &str) -> bool {
    let has_shape = diff::is_diff(text) || review::is_dump(text);
    lit::is_recording(text.as_bytes()) || has_shape && !is_log(&text[..text.floor_char_boundary(SAMPLE_BYTES)])
}

impl OpenCollection {
    /// The first file says what it is. The error is in words for the user.
    pub fn new(stored: Collection, choice: ListChoice) -> Result<OpenCollection, String> {
        let content = match &stored.files[..] {
            [] => Content::Versions,
            [first, ..] if lit::is_recording(first.text.as_bytes()) => Content::Recording(Run::read(
                stored.files.iter().map(|it| &*it.text).collect::<Vec<_>>().join("\n").as_bytes(),
            )?),
            [first, others @ ..] if diff::is_diff(&first.text) => {
                let versions: Vec<_> = others.iter().map(|it| (&*it.name, &*it.text)).collect();
                Content::Diff(Review::of_diff(&first.text, &versions))
            }
            [first, others @ ..] => {
                Content::Dump(Passes::new(Arc::clone(first), others.first().map(Arc::as_ref))?.into())
            }
        };
        Ok(OpenCollection { stored, choice, content: Rc::new(content) })
    }
}

impl OpenWork {
    /// Whether the editors hold two versions of one text, rather than a test and its output.
    pub fn is_pair(&self) -> bool {
        self.collection.as_ref().is_some_and(|open| !matches!(*open.content, Content::Recording(_)))
    }

    /// Opens the files as a collection, or adds them to the one that is open. `None` if they are neither.
    pub(super) fn take_collection(&mut self, files: &[Rc<Document>], aim: Aim) -> Option<Opening> {
        let is_whole = matches!(aim, Aim::Whole | Aim::Example);
        let (mut leading, others): (Vec<_>, Vec<_>) =
            files.iter().cloned().partition(|file| is_collection(file.text()));
        let open_test =
            Some(Rc::clone(self.test())).filter(|it| !is_whole && !self.is_example && !it.is_excerpt() && it.exists());
        let Some(first) = leading.first().map(|it| it.text()).filter(|_| aim != Aim::Output) else {
            return self.take_versions(files, aim);
        };
        let is_recording = lit::is_recording(first.as_bytes());
        let mut others = if others.is_empty() { open_test.into_iter().collect() } else { others };
        // A test of what a tool prints about its passes takes a dump as its output.
        if review::is_dump(first)
            && others.iter().any(|test| test.script().calls.iter().any(|call| call.producer.contains("-print-")))
        {
            return None;
        }
        if is_recording {
            leading.retain(|file| lit::is_recording(file.text().as_bytes()));
            others.clear();
        } else {
            others.retain(|file| belongs_with(first, file));
            leading.truncate(1);
        }
        Some(self.start_collection(
            leading.iter().chain(&others).map(|it| Arc::new(it.file())).collect(),
            ListChoice::default(),
        ))
    }

    fn take_versions(&mut self, files: &[Rc<Document>], aim: Aim) -> Option<Opening> {
        let are_kin = |one: &Document, other: &Document| share_a_function(one, other) || is_mostly_in(one, other);
        let is_test = |file: &Document| {
            likeness(file) >= Likeness::HasDirectives && !file.source.is_listing() && !is_log(file.text())
        };
        let open = self
            .collection
            .clone()
            .filter(|_| self.is_pair() && !self.is_example && !matches!(aim, Aim::Whole | Aim::Example));
        let held = |id| Rc::new(Document::new(File { is_excerpt: false, ..self.document(id).file() }));
        let versions = match (files, aim) {
            _ if aim != Aim::Version
                && let Some(OpenCollection { stored, choice, .. }) = &open
                && stored
                    .files
                    .first()
                    .is_some_and(|first| files.iter().all(|file| belongs_with(&first.text, file))) =>
            {
                let added = files.iter().map(|file| Arc::new(file.file()));
                let all = stored.files[..1].iter().cloned().chain(added).chain(stored.files[1..].iter().cloned());
                return Some(self.start_collection(all.collect(), choice.clone()));
            }
            ([new], Aim::Version) => [held(TEST), Rc::clone(new)],
            ([new], Aim::Output) if open.is_some() => [held(TEST), Rc::clone(new)],
            ([old], Aim::Test) if open.is_some() && are_kin(old, self.test()) => {
                [Rc::clone(old), held(self.calls.output())]
            }
            ([one, other], _)
                if aim == Aim::Version
                    || is_test(one)
                        && is_test(other)
                        && self.log.is_none()
                        && one.text() != other.text()
                        && are_kin(one, other)
                        && is_mostly_alike(one, other) =>
            {
                let age = |file: &Document| {
                    ["old", "orig", "before"].iter().any(|it| file.name.contains(it)) as i8
                        - ["new", "after"].iter().any(|it| file.name.contains(it)) as i8
                };
                if age(other) > age(one) { [other, one] } else { [one, other] }.map(Rc::clone)
            }
            _ => return None,
        };
        Some(self.start_versions(versions))
    }

    fn start_versions(&mut self, versions: [Rc<Document>; 2]) -> Opening {
        let content = Rc::new(Content::Versions);
        let open = OpenCollection { stored: Collection::default(), choice: ListChoice::default(), content };
        *self = OpenWork { collection: Some(open), is_example: self.is_example, ..OpenWork::default() };
        self.show_pair(versions);
        Opening { is_done: true, is_other_test: true, ..Opening::default() }
    }

    fn start_collection(&mut self, files: Vec<Arc<File>>, choice: ListChoice) -> Opening {
        let open = match OpenCollection::new(Collection { files, edited: Vec::new() }, choice.clone()) {
            Ok(open) => open,
            Err(why) => {
                return Opening { refusals: vec![format!("That cannot be opened: {why}.")], ..Opening::default() };
            }
        };
        let content = Rc::clone(&open.content);
        *self = OpenWork { collection: Some(open), ..OpenWork::default() };
        match &*content {
            Content::Diff(review) => {
                let first = review.groups().first().map_or(0, |group| group.changes[0].0);
                self.show_file(review, if choice == ListChoice::default() { first } else { choice.item });
            }
            Content::Dump(passes) => self.show_function(passes, passes.first_function(choice.function)),
            // The viewer first finds its causes, which may be slow.
            Content::Recording(_) | Content::Versions => {}
        }
        Opening { is_done: true, is_other_test: true, ..Opening::default() }
    }

    pub fn choose_item(&mut self, item: Item) -> Opening {
        let texts = [TEST, self.calls.output()].map(|id| Rc::clone(self.document(id)));
        let Some(OpenCollection { content, choice, .. }) = self.collection.clone() else { return Opening::default() };
        match (item, &*content) {
            (Item::Swapped, Content::Versions) => return self.start_versions([1, 0].map(|own| Rc::clone(&texts[own]))),
            (Item::File(at), Content::Diff(review)) if at != choice.item || !texts.iter().all(|it| it.is_excerpt()) => {
                self.show_file(review, at)
            }
            (Item::Function(at), Content::Dump(passes)) => self.show_function(passes, at),
            (Item::Step(step), Content::Dump(passes)) => self.show_step(passes, ListChoice { item: step, ..choice }),
            (Item::Base(base), Content::Dump(passes)) => self.show_step(passes, ListChoice { base, ..choice }),
            (Item::Test(at), Content::Recording(run)) if at < run.tests.len() => self.show_recorded(run, at),
            _ => return Opening::default(),
        }
        Opening { is_done: true, is_other_test: !matches!(item, Item::Step(_) | Item::Base(_)), ..Opening::default() }
    }

    fn show_file(&mut self, review: &Review, at: usize) {
        let Some(file) = review.files.get(at) else { return };
        self.collection.iter_mut().for_each(|open| open.choice.item = at);
        self.show_pair(file.texts.each_ref().map(|text| derived(&file.name, text)));
    }

    fn show_pair(&mut self, [before, after]: [Rc<Document>; 2]) {
        self.put(TEST, before);
        self.put_output(SlotId::default(), after);
    }
}

/// A text that the collection can give again.
fn derived(name: &str, text: &str) -> Rc<Document> {
    Rc::new(Document::new(File { is_excerpt: true, ..File::new(name, text.to_owned(), None) }))
}

/// Two tests may both have a `@test`. Versions of one have much of their code, or one name, in common too.
fn is_mostly_alike(one: &Document, other: &Document) -> bool {
    let names = |file: &Document| {
        file.module().functions.iter().map(|it| it.name.clone()).collect::<rustc_hash::FxHashSet<_>>()
    };
    is_mostly_in(one, other)
        || is_mostly_in(other, one)
        || one.name == other.name
        || names(one).intersection(&names(other)).count() > 1
}

/// Whether a file is a version of one in a diff, or a test of a function in a dump.
fn belongs_with(collection: &str, file: &Document) -> bool {
    if diff::is_diff(collection) {
        return diff::read(&text::Source::new(collection)).iter().any(|diff| diff.rebuilt(&file.source).is_some());
    }
    let mut names = file.module().functions.iter().map(|function| &function.name).filter(|name| !name.is_empty());
    likeness(file) >= Likeness::HasDirectives && names.any(|name| collection.contains(&format!("@{name}(")))
}
