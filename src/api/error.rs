//! Why a request has no answer.

use std::fmt;

use crate::ir::Module;
use crate::test_file::TestFile;
use crate::text::{Source, refusal};

/// A refusal, in words for the user: a bad query, a text past a limit, a file that is not text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Error {
        Error(message.into())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// The way in for every text that is searched, read or drawn.
pub(crate) fn admit(text: &str) -> Result<Source<'_>, Error> {
    refusal(text).map_or_else(|| Ok(Source::new(text)), |message| Err(Error(message)))
}

pub(crate) fn admit_test<'a>(name: &str, text: &'a str) -> Result<TestFile<'a>, Error> {
    Ok(TestFile::of_source(name, admit(text)?))
}

pub(crate) fn within_limits(module: &Module) -> Result<&Module, Error> {
    module.refusal.as_ref().map_or(Ok(module), |refusal| Err(Error::new(refusal)))
}
