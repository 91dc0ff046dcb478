//! One round of repair, for one call: align the directives with the output, and rewrite those that do not hold.
//!
//! [`pairing`] gives each directive its line, [`order`] puts them in the order of those lines, [`pass`] makes each
//! pattern match there, [`grading`] says what each change means, and [`writing`] turns it all into edits.

mod attempts;
mod chain;
mod gap;
mod grading;
mod habits;
mod hints;
mod likeness;
mod lines;
mod naming;
mod offers;
mod order;
mod pairing;
mod pass;
mod phis;
mod refit;
mod renaming;
mod rewrite;
mod sections;
mod seeking;
mod shares;
mod spelling;
mod steps;
mod variables;
mod writing;

use std::cell::Cell;

pub use lines::OutputLines;
pub use sections::Sections;
pub use variables::text_of;

use super::generated::Generator;
use super::revision::Alteration;
use crate::diagnose::Explanation;
use crate::filecheck::Options;
use crate::filecheck::engine::{Directive, Plan};
use crate::ir::Language;
use crate::repair::style::FreshNames;
use habits::Habits;
use hints::Hints;
use lines::Named;
use pass::Pass;

/// How MIR's script spells a line of blanks.
const BLANK_LINE: &str = "{{  $}}";
/// The prefix under which a new pattern is read on its own.
const PROBE_PREFIX: &str = "CHECK";
/// A pass is made again while it learns something that it could have used.
const MOST_PASSES: usize = 4;

/// What one repair may still spend on comparing patterns with lines, in cells of their tables.
pub struct Effort(Cell<usize>);

impl Default for Effort {
    fn default() -> Effort {
        Effort(Cell::new(100_000_000))
    }
}

impl Effort {
    /// Says whether there was enough.
    pub fn spend(&self, cells: usize) -> bool {
        self.0.set(self.0.get().saturating_sub(cells));
        !self.is_spent()
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() == 0
    }
}

/// What stays the same from one round to the next.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub options: &'a Options,
    pub output: &'a OutputLines<'a>,
    pub generator: Option<&'a Generator>,
    pub effort: &'a Effort,
    /// The directives from which the test's style is read: all that it had at first.
    pub examples: &'a [Directive<'a>],
}

/// All that a round knows before it changes anything.
struct Scene<'a> {
    options: &'a Options,
    output: &'a OutputLines<'a>,
    generator: Option<&'a Generator>,
    effort: &'a Effort,
    plan: &'a Plan<'a>,
    explanation: &'a Explanation,
    sections: &'a Sections,
    habits: &'a Habits,
    names: FreshNames,
    probe_options: &'a Options,
}

/// `explanation` is that of `test` in this setting.
pub fn mend(test: &str, setting: Setting, explanation: &Explanation) -> Vec<Alteration> {
    let Setting { options, output, generator, effort, examples } = setting;
    let plan = Plan::read(test.as_bytes(), options);
    if plan.directives.len() != explanation.places.len() {
        return Vec::new();
    }
    let sections = Sections::new(&plan.directives, explanation);
    let habits = Habits::of(&plan.directives, &sections, examples, output.language(0).unwrap_or(Language::Llvm));
    let probe_options = Options {
        match_full_lines: options.match_full_lines,
        strict_whitespace: options.strict_whitespace,
        ..Options::default()
    };
    let scene = Scene {
        options,
        output,
        generator,
        effort,
        plan: &plan,
        explanation,
        sections: &sections,
        habits: &habits,
        names: FreshNames::beside(&plan.directives),
        probe_options: &probe_options,
    };
    let (mut pairings, mut hints, mut passes) = (pairing::pair(&scene), Hints::default(), 0);
    loop {
        let (known, mut entries) = (hints.count(), order::arrange(&scene, &pairings, &hints.lines));
        let verdicts = Pass::new(&scene, &mut hints).run(&mut entries);
        passes += 1;
        if hints.count() == known || passes == MOST_PASSES {
            return writing::alterations(&scene, &entries, &verdicts);
        }
        pairing::pair_by_uses(&scene, &hints, &mut pairings);
    }
}

/// Where these take a directive, they answer for its section.
impl<'a> Scene<'a> {
    fn directives(&self) -> &'a [Directive<'a>] {
        &self.plan.directives
    }

    /// Whether a variable may take this name: one of its kind, whose line has what the variable is named for.
    fn suits(&self, directive: usize, variable: &str, name: Named) -> bool {
        let Some(definition) = self.sections.of(directive).definitions.get(variable) else { return true };
        let line = self.output.defining_line(name).map(|line| self.output.bytes(self.output.lines.span(line)));
        definition.sigil.is_none_or(|sigil| sigil == self.output.sigil(name))
            && definition.motto.as_ref().zip(line).is_none_or(|(motto, line)| sections::has_motto(line, motto))
    }

    fn was_value(&self, directive: usize, variable: &str) -> bool {
        self.sections.of(directive).definitions.get(variable).is_some_and(|definition| definition.sigil == Some(b'%'))
    }

    fn regex_of(&self, directive: usize, variable: &str) -> Option<String> {
        self.sections.of(directive).definitions.get(variable).map(|definition| definition.regex.clone())
    }

    fn is_used(&self, directive: usize, variable: &str) -> bool {
        self.sections.of(directive).used.contains(variable) || self.sections.shared.contains(variable)
    }

    /// A variable that takes only numbers is named for no value.
    fn is_named_for(&self, directive: usize, variable: &str, value: &str) -> bool {
        let takes_numbers =
            || self.regex_of(directive, variable).is_some_and(|it| it.trim_start_matches('%').starts_with("[0-9]"));
        spelling::is_named_for(variable, value) && !takes_numbers()
    }

    /// The variable that is named for this value of LLVM IR.
    fn namesake(&self, directive: usize, value: &str) -> Option<String> {
        let (name, defined) = (spelling::script_name(value), &self.sections.of(directive).defined);
        let is_named = |variable: &String| defined.contains(variable) && self.is_named_for(directive, variable, value);
        let has_names = self.output.language(0) == Some(Language::Llvm);
        [name.to_ascii_lowercase(), name].into_iter().rfind(is_named).filter(|_| has_names)
    }
}
