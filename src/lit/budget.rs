//! A bound on the text that reading one test's RUN lines may make.
//!
//! Substitutions that use each other, `%if`s side by side and commands that depend on all those
//! before them each make far more text than the test holds.

pub const MAX_EXPANSION_BYTES: usize = 8 << 20;

pub struct Budget {
    bytes_left: usize,
}

#[derive(Debug)]
pub struct Exhausted;

impl Budget {
    pub fn new() -> Budget {
        Budget { bytes_left: MAX_EXPANSION_BYTES }
    }

    pub fn spend(&mut self, bytes: usize) -> Result<(), Exhausted> {
        self.bytes_left = self.bytes_left.checked_sub(bytes).ok_or(Exhausted)?;
        Ok(())
    }
}
