//! A text's code as units. Every token outside a comment is in some statement, whatever the readers made of it.

use rustc_hash::FxHashMap;

use super::aliases::Aliases;
use super::llvm;
use super::parts::{self, Owner, Part};
use super::unit::{NameId, Statement, Term, Unit, Word};
use crate::ir::{self, Language, Origin, Token, TokenKind};
use crate::test_file::TestFile;
use crate::text::{SharedSort, Span};

/// Where a value or a block is named.
#[derive(Clone, Copy)]
struct Mention {
    span: Span,
    /// Where its definition starts, which tells it from every other.
    definition: u32,
}

pub struct Code<'a> {
    pub file: &'a TestFile<'a>,
    pub parts: Vec<Part<'a>>,
    /// Of each part.
    tokens: Vec<std::cell::OnceCell<Vec<Token>>>,
    owners: std::cell::OnceCell<Vec<Owner<'a>>>,
    lex: Box<dyn Fn(Span, Language) -> Vec<Token> + 'a>,
    /// All ascending.
    mentions: Vec<Mention>,
    starts: Vec<u32>,
    /// Where each block starts, with its label.
    blocks: Vec<(u32, Option<Span>)>,
    /// Directives and RUN lines, which are no code even where the language has no such comment.
    commented: Vec<Span>,
}

/// What the two sides know of each other's definitions outside functions.
pub struct Context<'a> {
    pub aliases: Aliases<'a>,
    pub layout: llvm::Layout<'a>,
}

impl<'a> Code<'a> {
    pub fn new(file: &'a TestFile<'a>) -> Code<'a> {
        let (module, parts) = (file.module(), parts::parts(file));
        let (mut mentions, mut starts, mut blocks) = (Vec::new(), Vec::new(), Vec::new());
        for value in &module.values {
            let Some(own) = value.definition else { continue };
            mentions.extend(value.uses.iter().chain([&own]).map(|&span| Mention { span, definition: own.start }));
        }
        for function in module.functions.iter().filter(|function| function.origin == Origin::Code) {
            starts.push(function.span.end.saturating_sub(1));
            for block in &function.blocks {
                starts.extend(block.instructions.iter().map(|instruction| instruction.span.start));
                let Some(first) = block.label.or(block.instructions.first().map(|it| it.span)) else { continue };
                if block.label.is_some() || !file.source.is_listing() {
                    // No value is defined at the last offsets, so those tell blocks from values.
                    let definition = u32::MAX - first.start;
                    mentions
                        .extend(block.mentions.iter().chain(&block.label).map(|&span| Mention { span, definition }));
                    blocks.push((first.start, block.label));
                }
            }
        }
        mentions.sort_stably_by(|mention| mention.span);
        starts.retain(|&start| file.source.text().is_char_boundary(start as usize));
        starts.sort_stably();
        blocks.sort_stably();
        let directives = file.directives().outlines.iter().map(|it| it.head.join(it.pattern));
        let mut commented: Vec<Span> = directives.chain(super::calls::command_lines(file)).collect();
        commented.sort_stably();
        let (tokens, lex) = (vec![Default::default(); parts.len()], Box::new(ir::line_lexer(&file.source)));
        Code { file, parts, tokens, owners: Default::default(), lex, mentions, starts, blocks, commented }
    }

    pub fn text(&self, span: Span) -> &'a str {
        self.file.source.slice(span)
    }

    /// Of each of the file's directives.
    pub fn owners_of_directives(&self) -> &[Owner<'a>] {
        self.owners.get_or_init(|| {
            parts::owners_of_directives(&self.file.source, &self.parts, &self.file.directives().outlines.raw)
        })
    }

    /// Whether the line holds neither code nor a directive.
    pub fn is_comment(&self, line: Span) -> bool {
        let part = &self.parts[self.parts.partition_point(|it| it.span.end < line.end).min(self.parts.len() - 1)];
        !self.text(line).trim_ascii().is_empty()
            && self.comment_in(line).is_none()
            && self.lex_line(line, part).is_empty()
    }

    fn comment_in(&self, line: Span) -> Option<Span> {
        let next = self.commented.get(self.commented.partition_point(|it| it.end <= line.start));
        next.copied().filter(|it| it.overlaps(line))
    }

    fn lex_line(&self, mut line: Span, part: &Part) -> Vec<Token> {
        if let Some(comment) = self.comment_in(line) {
            let before = self.text(Span { end: comment.start.max(line.start), ..line });
            line.end = line.start + before.trim_end_matches([' ', '\t', ';', '/', '#', '!', '@', '*']).len() as u32;
        }
        let is_comment = ["# ", "//"].iter().any(|mark| self.text(line).trim_ascii_start().starts_with(mark));
        if is_comment { Vec::new() } else { (self.lex)(line, part.language) }
    }

    fn tokens(&self, part: usize) -> &[Token] {
        self.tokens[part].get_or_init(|| {
            let (part, source) = (&self.parts[part], &self.file.source);
            let lines = source.lines()[source.line_index(part.span.start)..].iter().map(|line| line.span);
            let lines = lines.take_while(|line| line.start < part.span.end).filter(|line| line.overlaps(part.span));
            let clipped =
                |line: Span| Span { start: line.start.max(part.span.start), end: line.end.min(part.span.end) };
            lines.flat_map(|line| self.lex_line(clipped(line), part)).collect()
        })
    }

    /// The tokens of each statement of a part.
    pub fn statements(&self, part: usize) -> Vec<&[Token]> {
        let Part { owner, language, .. } = self.parts[part];
        let is_parsed = matches!(language, Language::Llvm | Language::Mlir) && !self.file.source.is_listing();
        let mut depth = 0;
        let mut starts = move |last: &Token, next: &Token| {
            depth = last.depth_after(depth);
            let is_known = self.starts.binary_search(&next.span.start).is_ok() && (next.is(b'}') || !next.closes());
            match owner {
                _ if !is_parsed => next.starts_line,
                Owner::Function(_) => is_known || self.block_at(next.span).is_some(),
                _ if language == Language::Llvm => next.starts_line && depth == 0 && !last.is(b',') && !last.is(b'='),
                _ => next.starts_line && (depth == 0 || is_known || last.is(b'{')),
            }
        };
        self.tokens(part).chunk_by(move |last, next| !starts(last, next)).collect()
    }

    /// The block whose label or first instruction is at this token.
    fn block_at(&self, token: Span) -> Option<(u32, Option<Span>)> {
        let next = self.blocks.get(self.blocks.partition_point(|block| block.0 < token.start));
        next.copied().filter(|block| token.contains(block.0))
    }

    /// `parts` are indexes, and have one owner.
    pub fn unit(&self, parts: &[usize], context: &Context<'a>) -> Unit<'a> {
        let mut reader = Reader {
            code: self,
            context,
            unit: Unit { is_unordered: true, ..Unit::default() },
            names: FxHashMap::default(),
            nodes: FxHashMap::default(),
            slots: Vec::new(),
        };
        for &part in parts {
            let Part { owner, language, span } = self.parts[part];
            reader.unit.is_unordered &= owner == Owner::Outside && language == Language::Llvm;
            let mut blocks = self.blocks[self.blocks.partition_point(|block| block.0 < span.start)..].iter().peekable();
            for tokens in self.statements(part) {
                let is_keyword = ["declare", "attributes", "target", "module"].contains(&self.text(tokens[0].span));
                reader.unit.is_unordered &= is_keyword || tokens.get(1).is_some_and(|second| second.is(b'='));
                let mut is_label = false;
                while let Some(&(start, label)) = blocks.next_if(|block| block.0 < tokens[0].span.end) {
                    is_label = label.is_some_and(|label| label.overlaps(tokens[0].span));
                    if !is_label && owner.name().is_some() {
                        reader.imply_label(start, label);
                    }
                }
                reader.add(tokens, is_label, &self.parts[part]);
            }
        }
        reader.unit
    }
}

struct Reader<'a, 'b> {
    code: &'b Code<'a>,
    context: &'b Context<'a>,
    unit: Unit<'a>,
    names: FxHashMap<u32, NameId>,
    /// Metadata nodes and their like, by their spelling.
    nodes: FxHashMap<&'a str, NameId>,
    /// The parameters that have no name, by the numbers that their uses give them.
    slots: Vec<Option<NameId>>,
}

impl<'a> Reader<'a, '_> {
    fn name(&mut self, definition: u32, spelling: &'a str) -> NameId {
        let stem = spelling.trim_start_matches(['%', '^']).trim_end_matches(|it: char| it.is_ascii_digit());
        *self.names.entry(definition).or_insert_with(|| self.unit.add_name(spelling, ["", "bb", "arg"].contains(&stem)))
    }

    fn imply_label(&mut self, start: u32, label: Option<Span>) {
        let (name, span) = (self.name(u32::MAX - start, ""), label.unwrap_or(Span { start, end: start }));
        let words = vec![Word { term: Term::Name(name), span }, Word::new(":", span)];
        self.unit.push(Statement { span, words, defines: vec![name], is_label: true, ..Statement::default() });
    }

    fn add(&mut self, tokens: &[Token], is_label: bool, part: &Part) {
        let (code, mut words, mut defines) = (self.code, Vec::with_capacity(tokens.len()), Vec::new());
        let span = tokens[0].span.join(tokens[tokens.len() - 1].span);
        let first = code.text(tokens[0].span);
        // A dump of machine code may number its instructions, as `16B`.
        let is_numbered =
            part.language == Language::Mir && first.strip_suffix('B').is_some_and(|it| it.parse::<u32>().is_ok());
        if part.owner == Owner::Outside && self.context.aliases.is_defined_by(code, tokens) {
            return;
        }
        let mut mentions =
            code.mentions[code.mentions.partition_point(|it| it.span.end <= span.start)..].iter().peekable();
        for token in &tokens[usize::from(is_numbered)..] {
            while mentions.next_if(|it| it.span.end <= token.span.start).is_some() {}
            let text = code.text(token.span);
            match mentions.peek().filter(|it| it.span.overlaps(token.span)) {
                Some(&&Mention { span, definition }) => {
                    let name = self.name(definition, text);
                    defines.extend([definition, u32::MAX - definition].contains(&span.start).then_some(name));
                    words.push(Word { term: Term::Name(name), span: token.span });
                }
                None if token.kind == TokenKind::Attribute => self.expand(text, token.span, part, &mut words),
                None => {
                    let slot =
                        text.strip_prefix('%').and_then(|number| *self.slots.get(number.parse::<usize>().ok()?)?);
                    words.push(Word {
                        term: slot.map_or_else(|| Term::Text(llvm::unquoted(text)), Term::Name),
                        span: token.span,
                    });
                }
            }
        }
        if part.language == Language::Llvm && first == "define" {
            defines = self.parameters(&words);
        }
        if part.owner == Owner::Outside && tokens.get(1).is_some_and(|it| it.is(b'=')) {
            defines.extend(words.first().and_then(Word::name));
        }
        if part.language == Language::Llvm && !is_label {
            llvm::normalise(&mut words, &self.context.layout);
        }
        if words.is_empty() {
            return;
        }
        let mut statement = Statement { is_label, ..Statement::new(span, words, defines) };
        if self.unit.is_unordered {
            let symbol = tokens.iter().find(|it| matches!(it.kind, TokenKind::Global | TokenKind::Local));
            statement.subject = symbol
                .filter(|_| statement.defines.is_empty())
                .map(|it| code.text(it.span).into())
                .or(statement.subject);
        }
        self.unit.push(statement);
    }

    /// Those of an LLVM header, named or not.
    fn parameters(&mut self, header: &[Word]) -> Vec<NameId> {
        let parameter = |name: Option<NameId>| {
            let is_numbered = name.is_none_or(|name| self.unit.names[name].spelling[1..].parse::<u32>().is_ok());
            let own = name.unwrap_or_else(|| self.unit.add_name("", true));
            self.slots.extend(is_numbered.then_some(name.is_none().then_some(own)));
            own
        };
        llvm::parameter_names(header).into_iter().map(parameter).collect()
    }

    /// Writes what an attribute group, a metadata node or an alias stands for.
    fn expand(&mut self, alias: &'a str, span: Span, part: &Part, words: &mut Vec<Word<'a>>) {
        let aliases = &self.context.aliases;
        let comment = self.code.text(part.span).lines().next().and_then(|it| it.strip_prefix(llvm::ATTRIBUTES_COMMENT));
        if let Some(comment) =
            comment.filter(|_| self.unit.statements.is_empty() && alias.starts_with('#') && !aliases.has(alias))
        {
            return words.extend(ir::tokens(comment.as_bytes()).map(|token| Word::new(&comment[token], span)));
        }
        for &text in aliases.expansion(alias).unwrap_or(&[alias]) {
            if !aliases.is_node(text) || self.code.file.source.is_listing() && !aliases.has(text) {
                words.push(Word::new(text, span));
                continue;
            }
            let name = *self.nodes.entry(text).or_insert_with(|| self.unit.add_name(text, true));
            words.push(Word { term: Term::Name(name), span });
            words.extend(aliases.content(text).filter(|_| part.owner != Owner::Outside).map(|it| Word::new(it, span)));
        }
    }
}
