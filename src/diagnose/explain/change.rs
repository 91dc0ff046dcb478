//! What is wrong, as data. Titles, groups and the grades of repairs are all made from this.
//!
//! A change leaves out its surroundings, so that equal changes in two directives, or in two tests, are one cause.

/// Tokens of a pattern or of a line. Each hole of a pattern is a [`HOLE`](super::tokens::HOLE).
pub type Tokens = Box<[u8]>;

/// Where a field is `None`, any change of the kind is meant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Change {
    /// One side is empty where tokens were added or lost.
    Tokens {
        expected: Tokens,
        found: Tokens,
    },
    Numbers,
    Operands,
    TypedPointers,
    PhiOrder,
    SwappedOperands,
    /// Whole lines, and the opcode that they share.
    Lines(Fate, Option<Tokens>),
    ExtraEmptyLines,
    MissingEmptyLine,
    /// Nothing is left of its line for a `-SAME`.
    ShortLine,
    TooFewMatches,
    /// The pattern of a `-NOT` or of an `--implicit-check-not` that matches.
    Excluded(Option<Tokens>),
    ExcludedByFlag(Option<Tokens>),
    /// The regex that cannot take the token in its place.
    Regex(Option<Tokens>),
    /// The tokens all agree, and yet the line does not match.
    Unclear,
    /// FileCheck's own errors, where nothing more is known.
    NotFound,
    WrongLine,
    Cause(Cause),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fate {
    Changed,
    /// By a line with another opcode.
    Replaced,
    Missing,
    Extra,
    Moved,
}

/// A change that says why a directive fails, where the others only describe how.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    WhiteSpace,
    Case,
    GreedyRegex,
    BoundOnWrongLine,
    LabelMatchedCall,
    LabelTooEarly,
    DirectiveTooEarly,
    MissingLabel(Option<Tokens>),
    LabelOrder,
    UndefinedVariable,
    NoValue,
    /// A directive uses the variable that it has just captured, where the line has another value.
    SameLineCapture(Tokens),
    /// Text that the input has is read as a variable or as a regex.
    UnescapedText,
    /// With its letter: `\d` and its kin.
    ForeignEscape(char),
    /// With the character's name.
    InvisibleInTest(&'static str),
    InvisibleInInput(&'static str),
    Utf16,
}

/// One change of a mismatch, narrowly and broadly. The grouping takes whichever says more.
#[derive(Clone, Debug, PartialEq)]
pub struct Topic {
    pub narrow: Change,
    pub broad: Change,
    /// How many lines or places it counts for.
    pub count: usize,
}

impl Topic {
    pub fn new(narrow: Change, broad: Change) -> Topic {
        Topic { narrow, broad, count: 1 }
    }

    /// Whether the narrow change needs most of the broad one's mismatches to be worth a group.
    pub fn is_often_chance(&self) -> bool {
        matches!(self.broad, Change::Numbers | Change::Operands)
    }
}

impl From<Change> for Topic {
    fn from(narrow: Change) -> Topic {
        let broad = match &narrow {
            Change::Lines(fate, _) => Change::Lines(*fate, None),
            Change::ExtraEmptyLines => Change::Lines(Fate::Extra, None),
            Change::Excluded(_) | Change::ExcludedByFlag(Some(_)) => Change::Excluded(None),
            Change::Regex(_) => Change::Regex(None),
            Change::Cause(Cause::MissingLabel(_)) => Change::Cause(Cause::MissingLabel(None)),
            same => same.clone(),
        };
        Topic::new(narrow, broad)
    }
}

impl From<Cause> for Topic {
    fn from(cause: Cause) -> Topic {
        Change::Cause(cause).into()
    }
}
