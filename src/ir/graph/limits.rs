//! The limits of reading. Together they keep the model of any text well within 2 GiB.

/// Something that is counted, with how many are allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Lines,
    Blocks,
    /// Branch targets, phi operands and the names in lists of predecessors and successors.
    References,
    Values,
    /// In one instruction, so this one is never summed.
    Tokens,
}

impl Limit {
    pub const COUNT: usize = Limit::Tokens as usize + 1;

    pub const fn most(self) -> usize {
        match self {
            Limit::Blocks => 500_000,
            Limit::References => 2_000_000,
            Limit::Lines => 4_000_000,
            Limit::Tokens => crate::ir::input::MAX_TOKENS,
            Limit::Values => 8_000_000,
        }
    }

    pub fn refusal(self) -> String {
        let things = match self {
            Limit::Lines => "lines",
            Limit::Blocks => "blocks",
            Limit::References => "branch targets and phi operands",
            Limit::Values => "mentions of values",
            Limit::Tokens => "tokens in one instruction",
        };
        format!("the text has more than the limit of {} {things}", self.most())
    }
}
