//! The names that a text defines, for `defs:`.

use crate::test_file::TestFile;
use crate::text::Span;

const SIGILS: [char; 6] = ['%', '@', '^', '!', '#', '$'];

/// A name without what is written around it.
#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub sigil: Option<char>,
    pub bare: &'a str,
}

pub struct Definition<'a> {
    pub start: u32,
    pub written: &'a str,
    pub name: Name<'a>,
}

impl<'a> Name<'a> {
    /// Takes a name as IR defines it or as a user pastes it: `%x`, `@"a b"`, `exit:`, `%[[X:.*]]`.
    pub fn of(written: &'a str) -> Name<'a> {
        let sigil = written.chars().next().filter(|first| SIGILS.contains(first));
        let name = &written[usize::from(sigil.is_some())..];
        match name.strip_prefix("[[") {
            Some(inside) => Name::of(inside.split([':', ']', '[']).next().unwrap_or(inside)),
            None => Name { sigil, bare: name.trim_end_matches([':', '(', ',']).trim_matches('"') },
        }
    }

    /// A label is defined as `exit:` and used as `%exit`.
    pub fn has_sigil(self, wanted: Option<char>) -> bool {
        wanted.is_none_or(|wanted| self.sigil.unwrap_or('%') == wanted)
    }
}

/// In the text's order.
pub fn definitions<'a>(test: &'a TestFile) -> Vec<Definition<'a>> {
    let (source, module, directives) = (&test.source, test.module(), test.directives());
    let labels = module.functions.iter().flat_map(|function| &function.blocks).filter_map(|block| block.label);
    let values = module.values.iter().filter_map(|value| value.definition);
    let mut spans: Vec<Span> = module.symbols.iter().copied().chain(labels).chain(values).collect();
    // Where a directive spells a name with a variable, it is the variable that is defined.
    spans.retain(|&span| !source.slice(span).contains("[["));
    let pieces = directives.outlines.indices().flat_map(|id| directives.pieces(source, id));
    spans.extend(pieces.filter_map(|piece| piece.kind.names().0));
    spans.sort_unstable();
    spans.dedup();
    let definition = |span: Span| {
        let written = source.slice(span);
        let before = source.text()[..span.start as usize].chars().next_back().filter(|last| SIGILS.contains(last));
        let name = Name::of(written);
        Definition { start: span.start, written, name: Name { sigil: name.sigil.or(before), ..name } }
    };
    spans.into_iter().map(definition).collect()
}
