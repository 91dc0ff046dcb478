//! Tests whose checks a script wrote: which script, and what it leaves open in a line.

use std::ops::Range;

use regex_automata::nfa::thompson::{NFA, pikevm::PikeVM};

use crate::text::regex;

use crate::diagnose::generator;
use crate::lit::join_words;

/// What LLVM's scripts write in place of x86's offsets and symbols, and what that stands for in its first group.
const SCRUBS: [(&str, &str); 6] = [
    ("{{[-0-9]+}}(%r{{[sb]}}p)", r"(-?[0-9]+\(%r[sb]p\)).*(?:Spill|Reload)$"),
    ("{{[-0-9]+}}(%e{{[sb]}}p)", r"(-?[0-9]+\(%e[sb]p\)).*(?:Spill|Reload)$"),
    ("{{[0-9]+}}(%rsp)", r"([0-9]+\(%rsp\))"),
    ("{{[0-9]+}}(%esp)", r"([0-9]+\(%esp\))"),
    (r"{{\.?LCPI[0-9]+_[0-9]+}}", r"(\.?LCPI[0-9]+_[0-9]+)"),
    ("{{.*#+}}", r"^ ?[a-z0-9]+ ([^#]+#+) (?:[xyz]mm[0-9]+|mem)[^=]* = "),
];

pub struct Generator {
    script: String,
    /// Whether the script was told to leave lines out.
    pub filters: bool,
    /// Those that the test has.
    scrubs: Vec<(&'static str, PikeVM)>,
}

fn compiled(regex: &str) -> Option<PikeVM> {
    PikeVM::new_from_nfa(regex::nfa(&regex::parse(regex, false).ok()?, NFA::config())?).ok()
}

impl Generator {
    pub fn of(test: &str) -> Option<Generator> {
        let note = generator(test)?;
        let scrubs = SCRUBS.iter().filter(|(spelling, _)| test.contains(spelling));
        Some(Generator {
            script: note.split_whitespace().next()?.into(),
            filters: note.contains("--filter"),
            scrubs: scrubs.filter_map(|&(spelling, regex)| Some((spelling, compiled(regex)?))).collect(),
        })
    }

    /// Whether the script captures nothing, as those for assembly.
    pub fn spells_names(&self) -> bool {
        self.script.contains("update_llc_test") || self.script.contains("update_mc_test")
    }

    /// The scripts read their own arguments back from the test. MLIR's reads the tool's output instead.
    pub fn command(&self, test_name: &str) -> String {
        let (script, name) = (self.script.clone(), if test_name.is_empty() { "TEST" } else { test_name }.to_owned());
        if script.ends_with("generate-test-checks.py") {
            join_words(&[script, "--source".into(), name, "-i".into()]) + " < OUTPUT"
        } else {
            join_words(&[script, name])
        }
    }

    /// The parts of a line that the script would not spell out, each with what it writes.
    pub fn scrubs(&self, line: &[u8]) -> Vec<(Range<usize>, &'static str)> {
        let found = self.scrubs.iter().flat_map(|(spelling, regex)| {
            let mut cache = regex.create_cache();
            regex
                .captures_iter(&mut cache, line)
                .filter_map(|found| Some((found.get_group(1)?.range(), *spelling)))
                .collect::<Vec<_>>()
        });
        found.collect()
    }
}

/// What MIR's script calls the result of an instruction.
pub fn mir_name(opcode: &str) -> &str {
    match opcode.strip_prefix("G_").unwrap_or(opcode) {
        "CONSTANT" | "FCONSTANT" => "C",
        "IMPLICIT_DEF" => "DEF",
        "MERGE_VALUES" => "MV",
        "UNMERGE_VALUES" => "UV",
        name => name,
    }
}
