//! `%if feature %{ ... %} %else %{ ... %}`.
//!
//! Only the suite knows which features hold, so a command is read once for each way in which its
//! conditions can fall. Conditions are compared as text and never evaluated.

/// The most different conditions in one command. Each may double the number of its variants.
const MAX_CONDITIONS: usize = 8;

/// A condition, and whether it is taken to hold.
pub type Assumption = (String, bool);

/// One variant of a command.
pub struct Variant {
    pub text: String,
    pub assumptions: Vec<Assumption>,
}

enum Step<'a> {
    Text(&'a str),
    If(&'a str),
    Else,
    End,
}

/// A command, parsed into a flat list of steps.
pub struct Conditional<'a> {
    steps: Vec<Step<'a>>,
    conditions: Vec<&'a str>,
}

impl<'a> Conditional<'a> {
    pub fn parse(command: &'a str) -> Result<Conditional<'a>, String> {
        let mut parsed = Conditional { steps: Vec::new(), conditions: Vec::new() };
        let (mut rest, mut depth) = (command, 0_usize);
        while let Some(at) = rest.find('%') {
            parsed.steps.push(Step::Text(&rest[..at]));
            rest = &rest[at..];
            if let Some(after) = rest.strip_prefix("%if ") {
                rest = parsed.open(after)?;
                depth += 1;
            } else if let Some(after) = rest.strip_prefix("%}").filter(|_| depth > 0) {
                let otherwise = after.trim_ascii_start().strip_prefix("%else");
                rest = otherwise.map_or(Ok(after), inside_else)?;
                depth -= usize::from(otherwise.is_none());
                parsed.steps.push(if otherwise.is_some() { Step::Else } else { Step::End });
            } else {
                let (percents, after) = rest.split_at(if rest.starts_with("%%") { 2 } else { 1 });
                parsed.steps.push(Step::Text(percents));
                rest = after;
            }
        }
        parsed.steps.push(Step::Text(rest));
        if depth == 0 { Ok(parsed) } else { Err("a `%{` of this `%if` has no `%}`".into()) }
    }

    /// Reads a condition and its `%{`, and returns what follows.
    fn open(&mut self, text: &'a str) -> Result<&'a str, String> {
        let (condition, rest) = text.split_once("%{").ok_or("`%if` needs `%{` after its condition")?;
        let condition = condition.trim_ascii();
        if !self.conditions.contains(&condition) {
            self.conditions.push(condition);
        }
        if self.conditions.len() > MAX_CONDITIONS {
            return Err(format!("this command has more than the limit of {MAX_CONDITIONS} `%if` conditions"));
        }
        self.steps.push(Step::If(condition));
        Ok(rest)
    }

    /// Starts with the variant in which every condition holds. Nested conditions give some twice.
    pub fn variants(&self) -> impl Iterator<Item = Variant> {
        (0..1_u32 << self.conditions.len()).map(|failing| self.variant(failing))
    }

    /// `failing` has a bit set for each condition that does not hold.
    fn variant(&self, failing: u32) -> Variant {
        let mut text = String::new();
        let mut reached = 0_u32;
        // How many of the enclosing `%if`s there are, counted from the outermost branch not taken.
        let mut skipping = 0_usize;
        for step in &self.steps {
            match (step, skipping) {
                (Step::Text(part), 0) => text.push_str(part),
                (Step::If(condition), 0) => {
                    let bit = 1 << self.conditions.iter().take_while(|known| *known != condition).count();
                    reached |= bit;
                    skipping = usize::from(failing & bit != 0);
                }
                (Step::If(_), _) => skipping += 1,
                (Step::Else, 0 | 1) => skipping = 1 - skipping,
                (Step::End, _) => skipping = skipping.saturating_sub(1),
                (Step::Text(_) | Step::Else, _) => {}
            }
        }
        let assumptions = (self.conditions.iter().enumerate())
            .filter(|(index, _)| reached >> index & 1 == 1)
            .map(|(index, condition)| (condition.to_string(), failing >> index & 1 == 0))
            .collect();
        Variant { text, assumptions }
    }
}

fn inside_else(after_else: &str) -> Result<&str, &'static str> {
    after_else.trim_ascii_start().strip_prefix("%{").ok_or("`%else` needs `%{` after it")
}

/// The assumptions as one of lit's Boolean expressions; `None` where there are none.
pub fn describe(assumptions: &[Assumption]) -> Option<String> {
    let term = |(condition, holds): &Assumption| {
        let bare = !condition.contains(['&', '|']) || (*holds && assumptions.len() == 1);
        let sign = if *holds { "" } else { "!" };
        if bare { format!("{sign}{condition}") } else { format!("{sign}({condition})") }
    };
    (!assumptions.is_empty()).then(|| assumptions.iter().map(term).collect::<Vec<_>>().join(" && "))
}
