//! What a label of assembly is, by the names that llc gives them in each object format.

use crate::text::holds;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    Block,
    JumpTable,
    FunctionEnd,
    /// A place that a table or a relocation needs, such as `.Ltmp0`.
    Temporary,
    /// Any other local label, such as `.Lloop` in code that a person wrote.
    Local,
    /// A function or data.
    Symbol,
}

const TEMPORARY: &[&str] = &[
    "tmp",
    "BB_END",
    "func_",
    "pcrel",
    "tlsdesc",
    "PC",
    "CPI",
    "loh",
    "exception",
    "cst_",
    "ttbase",
    "cfi",
    "post_",
    "xray",
    "set",
];

pub fn classify(name: &str) -> Label {
    let name = name.trim_matches('"');
    // A pattern may leave the prefix open, as in `{{\.?}}LBB0_1`.
    let open = name.strip_prefix("{{").and_then(|rest| rest.split_once("}}")).map_or(name, |(_, rest)| rest);
    let bare =
        ["$L__", "$.L", ".L", "L..", "L#", "L", "l", "$"].iter().find_map(|it| open.strip_prefix(it)).unwrap_or(open);
    let is_numbered = |start| {
        bare.strip_prefix(start)
            .is_some_and(|it: &str| it.starts_with(|c: char| c.is_ascii_digit() || "{[".contains(c)))
    };
    let is_prefixed = bare.len() < open.len();
    // Windows on ARM has `$MBB0_1`.
    if is_numbered("BB") || is_prefixed && is_numbered("MBB") {
        Label::Block
    } else if is_numbered("JTI") {
        Label::JumpTable
    } else if is_prefixed && bare.starts_with("func_end") {
        Label::FunctionEnd
    } else if holds(name, "$pb")
        || name.ends_with("$local")
        || name.starts_with("GCC_except_table")
        || is_prefixed && TEMPORARY.iter().any(|start| bare.starts_with(start)) && !name.ends_with(char::is_alphabetic)
    {
        Label::Temporary
    } else if open.starts_with(['.', '$']) || open.starts_with(|c: char| c.is_ascii_digit()) {
        Label::Local
    } else {
        Label::Symbol
    }
}
