//! The limit on the work that one run may do. It counts steps, not time, so a run is repeatable.

/// The steps that any run may take.
const BASE_STEPS: u64 = 300_000_000;

/// The steps that each byte of the test and of the input adds.
const STEPS_PER_BYTE: u64 = 8;

/// How many bytes a vectorised scan, copy or comparison covers in the time of a step.
const BYTES_PER_STEP: usize = 32;

/// The budget is spent, or a search has met another limit, which the budget then names. Nothing is known of the match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exhausted;

/// The other limits of a search, each with its size.
#[derive(Clone, Copy)]
pub enum Limit {
    SearchMebibytes(usize),
    PatternParts(usize),
    PatternMebibytes(usize),
    NumberDigits(usize),
}

pub struct Budget {
    steps_left: u64,
    /// What was last exceeded, if it was not the steps.
    limit: Option<Limit>,
}

impl Budget {
    pub fn for_bytes(bytes: usize) -> Budget {
        // Unoptimised and instrumented builds would take minutes to spend the real budget.
        let base = if cfg!(any(fuzzing, test)) { BASE_STEPS / 100 } else { BASE_STEPS };
        Budget { steps_left: base + STEPS_PER_BYTE * bytes as u64, limit: None }
    }

    /// A budget of this fraction of what is left.
    pub fn share(&self, divisor: u64) -> Budget {
        Budget { steps_left: self.steps_left / divisor, limit: None }
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), Exhausted> {
        self.steps_left = self.steps_left.saturating_sub(steps as u64);
        if self.steps_left == 0 { Err(Exhausted) } else { Ok(()) }
    }

    pub fn exceed(&mut self, limit: Limit) -> Exhausted {
        self.limit = Some(limit);
        Exhausted
    }

    /// Why matching stopped at a pattern.
    pub fn reason(&self) -> String {
        match self.limit.filter(|_| self.steps_left > 0) {
            None => "the budget for matching ran out at this pattern".into(),
            Some(Limit::SearchMebibytes(most)) => {
                format!("this pattern's search needs more memory than the limit of {most} MiB")
            }
            Some(Limit::PatternParts(most)) => {
                format!("this pattern's regexes together have more parts than the limit of {most}")
            }
            Some(Limit::PatternMebibytes(most)) => {
                format!("with its variables filled in, this pattern is longer than the limit of {most} MiB")
            }
            Some(Limit::NumberDigits(most)) => format!("a number here has more digits than the limit of {most}"),
        }
    }

    pub fn spend_on_scan(&mut self, bytes: usize) -> Result<(), Exhausted> {
        self.spend(1 + bytes / BYTES_PER_STEP)
    }
}
