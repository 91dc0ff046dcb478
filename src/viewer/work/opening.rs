//! Takes in files and pasted text. What the user aimed at decides what they are. Where they aimed at nothing,
//! a file's content decides; and where that is a guess, the other way to open it is kept at hand.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::OpenWork;
use super::collection::is_collection;
use super::outputs::Doubt;
use crate::analysis::placement::{Likeness, is_mostly_in, likeness, share_a_function};
use crate::analysis::{Document, File, Log, is_log};
use crate::lit::{self, Tie};
use crate::storage::{TEST, Work};
use crate::text::{MAX_BYTES, refusal};
use crate::viewer::action::Aim;

#[derive(Default)]
pub struct Opening {
    /// Whether anything was opened.
    pub is_done: bool,
    pub is_other_test: bool,
    pub reopening: Option<Reopening>,
    /// One piece of work for each file that found no place.
    pub set_aside: Vec<Work>,
    pub refusals: Vec<String>,
}

/// What a file was taken for, where it might have been the other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Guess {
    pub name: String,
    pub is_output: bool,
}

pub struct Reopening {
    pub guess: Guess,
    before: OpenWork,
    files: Vec<Rc<Document>>,
    aim: Aim,
}

impl OpenWork {
    pub fn open(&mut self, mut files: Vec<File>, aim: Aim) -> Opening {
        let mut refusals = Vec::new();
        // A tool may print anything, so what the user calls an output is taken whatever it holds.
        files.retain(|file| {
            let error = refusal(&file.text)
                .filter(|_| aim != Aim::Output && !(file.text.len() <= MAX_BYTES && is_collection(&file.text)));
            let subject = if file.name.is_empty() { String::new() } else { format!("`{}`: ", file.name) };
            error.map(|error| refusals.push(format!("{subject}{error}"))).is_none()
        });
        let files: Vec<_> = files.into_iter().map(|file| Rc::new(Document::new(file))).collect();
        // A whole piece of work that is dropped on the page lands on one pane or another.
        let is_stray = aim == Aim::Output && (self.is_example || files.len() > 1) && files.iter().any(|it| leads(it));
        let mut opening = self.take_in(files, if is_stray { Aim::Nothing } else { aim });
        opening.refusals.splice(..0, refusals);
        opening
    }

    pub fn reopen(&mut self, Reopening { before, files, aim, .. }: Reopening) -> Opening {
        *self = before;
        Opening { is_other_test: true, reopening: None, ..self.take_in(files, aim) }
    }

    fn take_in(&mut self, files: Vec<Rc<Document>>, aim: Aim) -> Opening {
        let (before, is_whole) = (self.clone(), matches!(aim, Aim::Whole | Aim::Example));
        let mut opening = Opening { is_done: !files.is_empty(), ..Opening::default() };
        if !opening.is_done {
            return opening;
        }
        if let Some(mut opening) = self.take_collection(&files, aim) {
            self.is_example = if opening.is_done { aim == Aim::Example } else { before.is_example };
            self.set_rest_aside(&files, &mut opening, |_| Some("it is no part of what was opened with it"));
            return opening;
        }
        if is_whole || self.is_pair() {
            (*self, opening.is_other_test) = (OpenWork::default(), true);
        }
        let mut rest = files.clone();
        let is_settings = |file: &mut Rc<Document>| aim != Aim::Output && lit::is_settings(&file.name, file.text());
        let settings: Vec<File> = rest.extract_if(.., is_settings).map(|file| file.file()).collect();

        opening.is_other_test |= self.take_log(&mut rest, aim);
        opening.is_other_test |= self.take_logged_tests(&mut rest, aim);
        // What comes with a log is one of its tests or an output, whatever else it could be.
        let is_logged = self.log.is_some() && rest.len() + settings.len() < files.len();
        let test = if is_logged { None } else { self.test_among(&rest, aim) };
        if let Some((guess, files, aim)) = before.guess(&rest, test, aim).filter(|_| !is_logged) {
            opening.reopening = Some(Reopening { guess, before, files, aim });
        }
        if let Some(test) = test.map(|at| rest.remove(at)) {
            opening.is_other_test |= !self.take_test(test);
        }
        self.take_settings(settings);
        let (outputs, others): (Vec<_>, Vec<_>) =
            rest.into_iter().partition(|file| aim == Aim::Output || (is_whole && !is_logged) || !is_test_or_log(file));
        self.take_outputs(outputs, aim);
        self.is_example = aim == Aim::Example;

        let reason = if is_logged { "the log does not speak of it" } else { "one test is open at a time" };
        self.set_rest_aside(&files, &mut opening, |file| {
            others.iter().any(|other| Rc::ptr_eq(other, file)).then_some(reason)
        });
        opening
    }

    /// Puts the files that found no place under Recent. The user is told of those that have a `reason`.
    fn set_rest_aside(
        &self,
        files: &[Rc<Document>],
        opening: &mut Opening,
        reason: impl Fn(&Rc<Document>) -> Option<&'static str>,
    ) {
        let held = self.to_work();
        for file in files.iter().filter(|file| !file.text().is_empty() && held.texts().all(|it| it != file.text())) {
            let mut alone = OpenWork::default();
            if opening.is_done && files.len() > 1 || !is_collection(file.text()) {
                alone.take_in(vec![Rc::clone(file)], Aim::Whole);
            }
            let kept = Some(alone.to_work()).filter(|work| work.texts().next().is_some());
            opening.set_aside.push(kept.unwrap_or_else(|| Work::unsorted(vec![file.file()])));
            opening.refusals.extend(
                reason(file)
                    .filter(|_| opening.is_done)
                    .map(|it| format!("`{}` is kept under Recent: {it}.", file.name)),
            );
        }
    }

    /// FileCheck's own tests check its errors, so a log that is aimed at the output may be one.
    fn take_log(&mut self, files: &mut Vec<Rc<Document>>, aim: Aim) -> bool {
        let is_meant = |log: &Log| {
            aim != Aim::Output || self.log.is_some() || log.failure_of(self.test(), 0, Tie::OtherVersion).is_some()
        };
        let found = files.iter().enumerate().find_map(|(at, it)| Some((at, Log::read(it.text()).filter(is_meant)?)));
        let Some((at, log)) = found else { return false };
        files.remove(at);
        self.start_log(log, !self.is_example && !files.iter().any(|file| is_test_or_log(file)));
        true
    }

    /// The first that the log speaks of is shown.
    fn take_logged_tests(&mut self, files: &mut Vec<Rc<Document>>, aim: Aim) -> bool {
        let count = files.len();
        for at in (0..count).rev() {
            let file = self.as_revision(&files[at]).unwrap_or_else(|| Rc::clone(&files[at]));
            if aim != Aim::Output && likeness(&file) > Likeness::Bare && self.add_logged_test(&file) {
                files.remove(at);
            }
        }
        files.len() < count
    }

    fn test_among(&self, files: &[Rc<Document>], aim: Aim) -> Option<usize> {
        let (at, best) = files.iter().map(|file| likeness(file)).enumerate().rev().max_by_key(|&(_, it)| it)?;
        let is_test = match (aim, best) {
            (Aim::Whole | Aim::Example, _) => return Some(0),
            (Aim::Output, _) => false,
            (Aim::Test | Aim::Version, _) | (_, Likeness::HasDirectives | Likeness::HasRunLines) => true,
            (_, Likeness::NamedAsOutput) => !self.test().exists() && self.log.is_none(),
            (_, Likeness::Bare) => !files.iter().any(|file| self.could_have_made(file)),
        };
        is_test.then_some(at)
    }

    fn could_have_made(&self, output: &Document) -> bool {
        let is_quoted = || self.log.as_ref().is_some_and(|open| open.log.failure_quoting(output, 0).is_some());
        is_quoted() || share_a_function(output, self.test()) || self.suits_a_call(output)
    }

    /// What there is to doubt in taking `test` for the test of `files`, and how to open them otherwise.
    fn guess(&self, files: &[Rc<Document>], test: Option<usize>, aim: Aim) -> Option<(Guess, Vec<Rc<Document>>, Aim)> {
        let file = files.get(test.unwrap_or_default())?;
        let (is_bare, has_checks) = (!is_test_or_log(file), !self.is_example && !self.test().prefixes().is_empty());
        let (files, other) = match (aim, test, files) {
            (Aim::Output, ..) if leads(file) => (files.to_vec(), Aim::Test),
            (Aim::Nothing, None, [_]) if !self.is_named_after_test(file) => (files.to_vec(), Aim::Whole),
            (Aim::Nothing, Some(_), _) if is_bare && has_checks => (files.to_vec(), Aim::Output),
            (Aim::Nothing, Some(at), [_, _]) if files.iter().all(|it| likeness(it) == Likeness::Bare) => {
                (vec![Rc::clone(&files[1 - at]), Rc::clone(file)], Aim::Whole)
            }
            _ => return None,
        };
        Some((Guess { name: file.name.clone(), is_output: test.is_none() }, files, other))
    }

    /// The text under the open test's name, if it has no other and most of its lines are that test's.
    fn as_revision(&self, test: &Rc<Document>) -> Option<Rc<Document>> {
        let old = self.emptied.as_ref().unwrap_or(self.test());
        let is_revision = !old.is_excerpt() && [&old.name, ""].contains(&test.name.as_str()) && is_mostly_in(test, old);
        is_revision.then(|| Rc::new(old.revised(File { name: old.name.clone(), ..test.file() })))
    }

    /// Tells whether it continues what was open.
    fn take_test(&mut self, test: Rc<Document>) -> bool {
        if let Some(revision) = self.as_revision(&test).filter(|_| self.log.is_none()) {
            self.put(TEST, revision);
            self.emptied = None;
            self.align_slots();
            return true;
        }
        // An output may come before its test.
        let (mut early, had_test) = (self.outputs(), self.test().exists() || self.emptied.is_some());
        early.retain(|output| !had_test || (is_named_after(output, &test) && !self.is_named_after_test(output)));
        if had_test {
            self.suite.clear();
        }
        self.start_test(&test);
        self.place_outputs(early, Doubt::Ask);
        false
    }

    fn take_settings(&mut self, settings: Vec<File>) {
        if !settings.is_empty() {
            self.suite.retain(|old| settings.iter().all(|new| new.name != old.name));
            self.suite.extend(settings);
            self.put(TEST, Rc::new(Document::in_suite(self.test().file(), &self.suite)));
            self.align_slots();
        }
    }

    fn take_outputs(&mut self, outputs: Vec<Rc<Document>>, aim: Aim) {
        match (aim, &outputs[..]) {
            _ if self.log.is_some() => self.add_logged_outputs(outputs, aim != Aim::Output),
            (Aim::Output, [output]) => self.put_output(self.calls.chosen, Rc::clone(output)),
            (Aim::Whole | Aim::Example, _) => self.place_outputs(outputs, Doubt::Guess),
            _ => self.place_outputs(outputs, Doubt::Ask),
        }
        self.align_slots();
    }

    fn is_named_after_test(&self, output: &Document) -> bool {
        is_named_after(output, self.test())
    }
}

fn is_named_after(output: &Document, test: &Document) -> bool {
    !test.name.is_empty() && output.name.strip_prefix(&test.name).is_some_and(|ending| ending.starts_with('.'))
}

fn is_test_or_log(file: &Document) -> bool {
    likeness(file) >= Likeness::HasDirectives || is_log(file.text())
}

/// Whether it is plainly what a piece of work starts from.
fn leads(file: &Document) -> bool {
    is_collection(file.text()) || likeness(file) == Likeness::HasRunLines || is_log(file.text())
}
