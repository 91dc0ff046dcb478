//! What a label of assembly is, by the names that llc and gcc give them in each object format.

use crate::text::holds;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// llc's `.LBB0_1`.
    Block,
    /// gcc's `.L4`: a block, or a table.
    Numbered,
    /// The start of a section into which a part of a function was moved, such as `f.cold`.
    Section,
    JumpTable,
    FunctionEnd,
    /// A place that a table or a relocation needs, such as `.Ltmp0`.
    Temporary,
    /// Any other local label, such as `.Lloop` in code that a person wrote.
    Local,
    /// A function or data.
    Symbol,
}

impl Label {
    pub fn is_block(self) -> bool {
        matches!(self, Label::Block | Label::Numbered | Label::Section)
    }
}

const LLC_TEMPORARIES: &str = "tmp BB_END func_ pcrel tlsdesc PC CPI loh exception cst_ ttbase cfi post_ xray set";
/// Each is followed by a number.
const GCC_TEMPORARIES: &str =
    "FB FE FSB BB BE BI VL VU CFI EHB EHE C COLDB COLDE HOTB HOTE PIC A ANCHOR rtx rtxb text etext LSDA LSDAC M";

pub fn classify(name: &str) -> Label {
    let name = name.trim_matches('"');
    // A pattern may leave the prefix open, as in `{{\.?}}LBB0_1`.
    let open = name.strip_prefix("{{").and_then(|rest| rest.split_once("}}")).map_or(name, |(_, rest)| rest);
    let prefixes = ["$L__", "$.L", "$L", ".L", "L..", "L#", "L", "l", "$"];
    let bare = prefixes.iter().find_map(|it| open.strip_prefix(it)).unwrap_or(open);
    let is_numbered = |start| {
        bare.strip_prefix(start)
            .is_some_and(|it: &str| it.starts_with(|c: char| c.is_ascii_digit() || "{[".contains(c)))
    };
    let prefix = &open[..open.len() - bare.len()];
    let stem = bare.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_gccs = prefix.ends_with('L') && stem.len() < bare.len();
    if is_gccs && stem.is_empty() {
        Label::Numbered
    } else if is_gccs && GCC_TEMPORARIES.split(' ').any(|it| it == stem) {
        Label::Temporary
    } else if is_numbered("BB") || !prefix.is_empty() && is_numbered("MBB") {
        // Windows on ARM has `$MBB0_1`.
        Label::Block
    } else if is_numbered("JTI") {
        Label::JumpTable
    } else if !prefix.is_empty() && bare.starts_with("func_end") {
        Label::FunctionEnd
    } else if holds(name, "$pb")
        || name.ends_with("$local")
        || name.starts_with("GCC_except_table")
        || !prefix.is_empty()
            && LLC_TEMPORARIES.split(' ').any(|start| bare.starts_with(start))
            && !name.ends_with(char::is_alphabetic)
    {
        Label::Temporary
    } else if function_of_section(name).is_some() {
        Label::Section
    } else if open.starts_with(['.', '$']) || open.starts_with(|c: char| c.is_ascii_digit()) {
        Label::Local
    } else {
        Label::Symbol
    }
}

/// The `f` of `f.cold`, `f.eh` and `f.__part.1`. Demangled, they are like `f() [clone .cold]` or `f() (.cold)`.
pub fn function_of_section(name: &str) -> Option<&str> {
    let name = name.trim_matches('"').trim_end_matches([']', ')']);
    let part = || name.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix(".__part.");
    let function = name.strip_suffix(".cold").or(name.strip_suffix(".eh")).or_else(part)?;
    let function = function.strip_suffix(" [clone ").or(function.strip_suffix(" (")).unwrap_or(function);
    (!function.is_empty()).then_some(function)
}
