//! What the assembler's directives and the compiler's comments say of a function.

use super::Reader;
use super::labels::{Label, classify};
use super::targets::Flow;
use crate::ir::input::{Line, Program, Token, after_phrase};

/// How many lines after a label are looked through for what it labels.
const LOOKAHEAD: usize = 8;

const DATA: &str = ".byte .2byte .4byte .8byte .short .hword .half .value .word .long .int .quad .xword .dword \
    .gpword .gpdword .uaword .ascii .asciz .string .zero .uleb128";

/// What comes next after a label, alignment and debug information aside.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Follower {
    Data,
    NumberedLabel,
    Other,
}

pub fn follower(program: &Program, later: &[Line]) -> Follower {
    let words =
        later.iter().take(LOOKAHEAD).filter_map(|line| program.slice(line.span).split_ascii_whitespace().next());
    let judge = |word: &str| match word.strip_suffix(':').map(classify) {
        Some(Label::Numbered) => Some(Follower::NumberedLabel),
        // `.LC0` labels a constant.
        Some(Label::Temporary) if !word.trim_end_matches(|c: char| !c.is_alphabetic()).ends_with("LC") => None,
        None if DATA.split(' ').any(|data| data == word) => Some(Follower::Data),
        None if word.starts_with(['.', '#', '@']) && word != ".section" => None,
        _ => Some(Follower::Other),
    };
    words.filter_map(judge).next().unwrap_or(Follower::Other)
}

impl<'a> Reader<'a> {
    pub(super) fn directive(&mut self, tokens: &[Token]) {
        let program = self.builder.program;
        let find = |wanted: fn(Label) -> bool| tokens[1..].iter().find(|it| wanted(classify(program.slice(it.span))));
        match self.text(&tokens[0]) {
            ".cfi_endproc" | ".seh_endproc" | ".fnend" => self.function.is_over = true,
            name if name.ends_with("_metadata") => self.in_metadata = !name.starts_with(".end"),
            ".inst" | ".inst.n" if self.decode(tokens).is_some_and(|it| self.flow(&it) == Flow::Leave) => {
                self.instruction(tokens, "");
            }
            ".size" | ".type" | ".section" => {}
            ".uleb128" | ".long" | ".word" if self.call_site(tokens) => {}
            _ => {
                if let Some(entry) = find(Label::is_block) {
                    let table = find(|label| label == Label::JumpTable).map(|table| self.text(table));
                    self.function.tables.add_entry(entry.span, table);
                }
            }
        }
    }

    /// Takes a line of gcc's call-site table: the length of a range of calls, or its landing pad.
    fn call_site(&mut self, tokens: &[Token]) -> bool {
        let program = self.builder.program;
        let tables = &mut self.function.tables;
        match tokens {
            [_, end, _, start] if program.slice(end.span).contains("LEHE") => {
                tables.start_call_site(program.slice(start.span), program.slice(end.span));
                true
            }
            [_, pad, ..] => {
                tables.end_call_site((classify(program.slice(pad.span)) == Label::Numbered).then_some(pad.span))
            }
            _ => false,
        }
    }

    pub(super) fn comment(&mut self, text: &'a str) {
        let is = |phrase| after_phrase(text, phrase) == Some("");
        match text {
            "" => {}
            _ if is("APP") || is("InlineAsm Start") => self.function.in_inline_assembly = true,
            _ if is("NO_APP") || is("InlineAsm End") => self.function.in_inline_assembly = false,
            _ if is("Block address taken") => self.function.next_is_taken = true,
            _ if is("-- End function") => self.function.is_over = true,
            _ => self.function.tables.comment(text),
        }
        let block = self.builder.block().map(|it| &mut it.block).filter(|block| block.instructions.is_empty());
        if let (Some(name), Some(block)) = (text.strip_prefix('%'), block) {
            block.source_name.get_or_insert_with(|| name.trim_matches('"').into());
        }
    }
}
