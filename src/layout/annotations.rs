//! What a picture folds away unless it is asked for all: debug records, metadata and attributes.

use std::ops::Range;

use crate::ir::{self, Language};

/// Those of parameters, results and calls. Flags such as `nsw` and `inbounds` are what passes change, so they stay.
const ATTRIBUTES: &[&str] = &[
    "align",
    "alignstack",
    "captures",
    "dead_on_return",
    "dead_on_unwind",
    "dereferenceable",
    "dereferenceable_or_null",
    "immarg",
    "initializes",
    "noalias",
    "nocapture",
    "nofpclass",
    "nofree",
    "nonnull",
    "noundef",
    "range",
    "readnone",
    "readonly",
    "returned",
    "signext",
    "writable",
    "writeonly",
    "zeroext",
];

/// Whether the instruction only tells a debugger something.
pub fn is_debug_record(instruction: &str) -> bool {
    let call = instruction.strip_prefix("tail ").unwrap_or(instruction);
    ["#dbg_", "DBG_", "call void @llvm.dbg.", "llvm.intr.dbg."].iter().any(|start| call.starts_with(start))
}

/// The stretches of an instruction's line that are left out, in order.
pub fn folded(line: &str, language: Language) -> Vec<Range<usize>> {
    let tokens: Vec<Range<usize>> = ir::tokens(line.as_bytes()).collect();
    let word = |at: usize| tokens.get(at).map_or("", |token| &line[token.clone()]);
    let after_brackets = |open: usize| {
        let mut depth = 0;
        let closes = |&at: &usize| {
            depth += i32::from(word(at) == "(") - i32::from(word(at) == ")");
            depth == 0
        };
        (open..tokens.len()).find(closes).map_or(tokens.len(), |close| close + 1)
    };
    let is_call = (0..tokens.len().min(8)).any(|at| matches!(word(at), "call" | "invoke" | "callbr"));
    let (mut folded, mut at, mut is_quoted) = (Vec::new(), 0, false);
    while at < tokens.len() {
        let rest = &line[tokens[at].start..];
        let starts =
            |mark: &str, next: fn(char) -> bool| rest.strip_prefix(mark).is_some_and(|it| it.starts_with(next));
        is_quoted ^= word(at) == "\"";
        // A word may also be a part of a name, as in `%loop.range`.
        let is_call = is_call && line[..tokens[at].start].ends_with([' ', '\t', '(', ')']);
        let end = match (language, word(at)) {
            _ if is_quoted => at,
            (Language::Llvm, ",")
                if rest[1..].trim_start().strip_prefix('!').is_some_and(|it| it.starts_with(char::is_alphabetic)) =>
            {
                tokens.len()
            }
            (Language::Llvm, _) if is_call && starts("#", |it| it.is_ascii_digit()) => {
                at + 1 + usize::from(word(at) == "#")
            }
            (Language::Llvm, "align") if is_call && word(at + 1) != "(" => at + 2,
            (Language::Llvm, name) if is_call && ATTRIBUTES.contains(&name) => {
                if word(at + 1) == "(" && tokens[at + 1].start == tokens[at].end {
                    after_brackets(at + 1)
                } else {
                    at + 1
                }
            }
            (Language::Mlir, "loc") if word(at + 1) == "(" => after_brackets(at + 1),
            (Language::Mir, _) if rest.trim_start_matches([',', ' ']).starts_with("debug-location") => {
                (at..tokens.len()).find(|&end| line[tokens[end].start..].starts_with("::")).unwrap_or(tokens.len())
            }
            _ => at,
        };
        if end > at {
            let start = line[..tokens[at].start].trim_end().len();
            let start = if line[..start].ends_with('(') { tokens[at].start } else { start };
            folded.push(
                start.max(folded.last().map_or(0, |last: &Range<usize>| last.end))
                    ..tokens[end.min(tokens.len()) - 1].end,
            );
        }
        at = end.max(at + 1);
    }
    folded
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(line: &str, language: Language) -> String {
        let mut text = line.to_owned();
        folded(line, language).into_iter().rev().for_each(|range| text.replace_range(range, ""));
        text
    }

    #[test]
    fn attributes_and_metadata_go_and_flags_stay() {
        let call =
            "%r = tail call noundef i8 @f(ptr noundef nonnull align 8 dereferenceable(24) %p, i8 %align) #3, !dbg !7";
        assert_eq!(shown(call, Language::Llvm), "%r = tail call i8 @f(ptr %p, i8 %align)");
        assert_eq!(
            shown("%a = load i8, ptr %p, align 1, !tbaa !4, !dbg !5", Language::Llvm),
            "%a = load i8, ptr %p, align 1"
        );
        let named = "call void @f.range(i8 %a.align, i8 %\"a nonnull, !x\") [ \"nonnull\"(ptr %p) ]";
        assert_eq!(shown(named, Language::Llvm), named);
        assert_eq!(shown("%a = add nsw i8 %x, 1", Language::Llvm), "%a = add nsw i8 %x, 1");
        assert_eq!(
            shown("call void @g(metadata !1, metadata !\"x\")", Language::Llvm),
            "call void @g(metadata !1, metadata !\"x\")"
        );
        assert_eq!(shown("return %0 : i8 loc(fused[\"a\"(1)])", Language::Mlir), "return %0 : i8");
        assert_eq!(
            shown("$w0 = LDRWui $sp, 3, debug-location !9 :: (load (s32))", Language::Mir),
            "$w0 = LDRWui $sp, 3 :: (load (s32))"
        );
    }
}
