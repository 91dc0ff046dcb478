//! One text, and what it says: its calls, its directives and its functions. Each is read on first use,
//! and once. Everything below this module asks here, and reads nothing itself.

mod digest;
mod edited;
mod logged;

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use memchr::memmem;

use crate::filecheck::{Directives, Prefixes};
use crate::ir::{self, Module};
use crate::lit::{Script, Suite};
use crate::text::{Source, Span};

/// A test, or any other text that may hold IR. `TestFile<'static>` owns its text.
#[derive(Debug)]
pub struct TestFile<'a> {
    /// What `%s` stands for. Empty for a text that was pasted.
    pub name: String,
    pub source: Source<'a>,
    suite: Suite,
    script: OnceCell<Script>,
    directives: OnceCell<Rc<Directives>>,
    /// Those for the prefixes that the user gave last, where they differ from the test's own.
    given_directives: RefCell<Rc<Directives>>,
    module: OnceCell<Module>,
    code: OnceCell<Module>,
    code_digest: OnceCell<u64>,
}

impl<'a> TestFile<'a> {
    /// `text` must be no longer than [`crate::text::MAX_BYTES`].
    pub fn new(name: impl Into<String>, text: impl Into<Cow<'a, str>>) -> TestFile<'a> {
        TestFile::of_source(name, Source::new(text))
    }

    pub fn of_source(name: impl Into<String>, source: Source<'a>) -> TestFile<'a> {
        let (script, directives, given_directives, module, code, code_digest) = Default::default();
        TestFile {
            name: name.into(),
            source,
            suite: Suite::default(),
            script,
            directives,
            given_directives,
            module,
            code,
            code_digest,
        }
    }

    /// The same test with the flags that its suite adds to each call.
    pub fn in_suite(self, suite: Suite) -> TestFile<'a> {
        TestFile { suite, ..TestFile::of_source(self.name, self.source) }
    }

    pub fn suite(&self) -> &Suite {
        &self.suite
    }

    /// What the RUN lines say.
    pub fn script(&self) -> &Script {
        self.script.get_or_init(|| {
            let name = if self.name.is_empty() { pasted_name(self.source.text()) } else { &self.name };
            Script::read_in(&self.suite, &self.source, name)
        })
    }

    /// The same for two texts that differ only in their directives, comments and RUN lines.
    pub fn code_digest(&self) -> u64 {
        *self.code_digest.get_or_init(|| digest::of_code(&self.source, self.directives(), Span::ALL))
    }

    /// The check prefixes of all calls, or those that were guessed.
    pub fn prefixes(&self) -> &[String] {
        &self.directives().prefixes
    }

    /// The directives of all of [`Self::prefixes`].
    pub fn directives(&self) -> &Rc<Directives> {
        self.directives.get_or_init(|| Rc::new(self.script().check_directives(&self.source, None)))
    }

    /// The same, and those of one more call, whose flags the user has typed.
    pub fn directives_beside(&self, given: &Prefixes) -> Rc<Directives> {
        let own = self.directives();
        if own.covers(given) {
            return own.clone();
        }
        let fits = |read: &Directives| read.calls.split_last() == Some((given, &own.calls));
        self.given_directives(fits, || self.script().check_directives(&self.source, Some(given)))
    }

    /// Only the directives that a call with these prefixes sees, whatever the RUN lines say.
    pub fn directives_instead(&self, given: &Prefixes) -> Rc<Directives> {
        let fits = |read: &Directives| read.calls == std::slice::from_ref(given) && read.prefixes == given.check;
        match self.directives.get().filter(|own| fits(own)) {
            Some(own) => own.clone(),
            None => self.given_directives(fits, || Directives::read(&self.source, vec![given.clone()], Vec::new())),
        }
    }

    /// The functions of the code, and those that each of [`Self::prefixes`] spells out.
    pub fn module(&self) -> &Module {
        self.module.get_or_init(|| ir::read(&self.source, self.directives()))
    }

    /// A module with the functions of the code and their `preds` comments, but perhaps no values. It is sooner read
    /// where nothing else will ask for the rest.
    pub fn code(&self) -> &Module {
        let read = || match memmem::find(self.source.text().as_bytes(), b"pred") {
            Some(_) => ir::read(&self.source, &Directives::default()),
            None => ir::gather(|sink| ir::read_graphs(&self.source, &Directives::default(), sink)),
        };
        self.module.get().unwrap_or_else(|| self.code.get_or_init(read))
    }

    fn given_directives(&self, fits: impl Fn(&Directives) -> bool, read: impl Fn() -> Directives) -> Rc<Directives> {
        let mut last = self.given_directives.borrow_mut();
        if !fits(&last) {
            *last = Rc::new(read());
        }
        last.clone()
    }
}

/// What the commands call a test that has no name. Reading its IR would hold up the verdict.
fn pasted_name(text: &str) -> &'static str {
    let signs = [("; RUN:", "pasted.ll"), ("func.func", "pasted.mlir"), ("\nbody:", "pasted.mir")];
    let is_found = |(sign, _): &(&str, &str)| memmem::find(text.as_bytes(), sign.as_bytes()).is_some();
    signs.into_iter().find(is_found).map_or("pasted.test", |(_, name)| name)
}

#[cfg(test)]
mod tests;
