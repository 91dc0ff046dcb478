//! How often this thread has read or matched a whole text, for the tests that nothing is read twice.

use std::cell::Cell;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Readings {
    pub run_lines: u32,
    pub directives: u32,
    pub ir: u32,
    pub matches: u32,
}

thread_local!(static READINGS: Cell<Readings> = Cell::default());

impl Readings {
    /// Each reader calls this as it starts.
    pub fn count(kind: fn(&mut Readings) -> &mut u32) {
        let mut readings = READINGS.get();
        *kind(&mut readings) += 1;
        READINGS.set(readings);
    }

    pub fn during(action: impl FnOnce()) -> Readings {
        READINGS.take();
        action();
        READINGS.take()
    }
}
