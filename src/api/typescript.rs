//! Keeps `www/reports.ts`, the npm package's types, in step with the reports. The file is committed,
//! so that building the package needs no native build.

use std::collections::BTreeMap;
use std::{env, fs};

use ts_rs::{Config, TS, TypeVisitor};

use super::{
    CallsReport, CfgReport, CheckReport, DraftReport, ExplainReport, FixReport, LintReport, LogReport, SearchReport,
    StrengthReport,
};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/www/reports.ts");
const COMMAND: &str = "UPDATE_TYPES=1 cargo test --lib typescript";

/// The declaration of each type that is reached, by its name.
#[derive(Default)]
struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let config = Config::default();
        let is_ours = T::output_path().is_some();
        if is_ours && !self.0.contains_key(&T::ident(&config)) {
            let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&config));
            self.0.insert(T::ident(&config), declaration);
            T::visit_dependencies(self);
        }
    }
}

/// Leaves out Rust's spelling of links and of nothing, and lays out the fields.
fn tidied(declarations: &str) -> String {
    let rules = [
        (r"\[(`[^`]*`)\](\([^)]*\))?", "$1"),
        ("`None`", "`null`"),
        (r"/\*\*\n \* (.*)\n \*/", "/** $1 */"),
        (r", \};", ",\n};"),
        (r"(?m) +$", ""),
        (r"(?m)^(/\*\*.*\*/)\n([a-z_]+:)", "  $1\n  $2"),
    ];
    let replace = |text: String, (pattern, with): (&str, &str)| {
        regex::Regex::new(pattern).unwrap().replace_all(&text, with).into_owned()
    };
    rules.into_iter().fold(declarations.to_owned(), replace)
}

#[test]
fn the_committed_types_are_those_of_the_reports() {
    let mut declarations = Declarations::default();
    declarations.visit::<CheckReport>();
    declarations.visit::<ExplainReport>();
    declarations.visit::<FixReport>();
    declarations.visit::<CallsReport>();
    declarations.visit::<StrengthReport>();
    declarations.visit::<DraftReport>();
    declarations.visit::<CfgReport>();
    declarations.visit::<SearchReport>();
    declarations.visit::<LintReport>();
    declarations.visit::<super::TriageReport>();
    declarations.visit::<LogReport>();
    declarations.visit::<super::CompareReport>();
    declarations.visit::<super::PassesReport>();
    let body = tidied(&declarations.0.into_values().collect::<Vec<_>>().join("\n"));
    let generated = format!("// Generated from src/api by `{COMMAND}`.\n\n{body}");
    if env::var_os("UPDATE_TYPES").is_some() {
        fs::write(PATH, &generated).unwrap();
    }
    assert!(fs::read_to_string(PATH).unwrap() == generated, "www/reports.ts is out of date: run `{COMMAND}`");
}
