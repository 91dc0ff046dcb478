//! Which function each line of code, and each directive, belongs to.

use crate::filecheck::{Kind, Outline, PieceKind, pieces};
use crate::ir::{self, Function, FunctionId, Language, Module, Origin};
use crate::test_file::TestFile;
use crate::text::{Source, Span, diff};

/// Whose a stretch of text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Owner<'a> {
    Function(&'a str),
    Outside,
    /// A diff's hunk, by its number, that does not show which function it is in.
    Unknown(usize),
}

impl<'a> Owner<'a> {
    pub fn name(self) -> Option<&'a str> {
        if let Owner::Function(name) = self { Some(name) } else { None }
    }
}

/// A run of lines with one owner.
#[derive(Clone, Copy, Debug)]
pub struct Part<'a> {
    pub owner: Owner<'a>,
    pub span: Span,
    pub language: Language,
}

/// In order, and covering the text.
pub fn parts<'a>(file: &'a TestFile) -> Vec<Part<'a>> {
    let (source, module) = (&file.source, file.module());
    let code = module.functions.iter().find(|function| function.origin == Origin::Code);
    let language = code.map_or_else(|| guess_language(source), |function| function.language);
    if source.is_listing() {
        return parts_with_gaps(source, language);
    }
    let (mut parts, mut done) = (Vec::new(), 0);
    for function in definitions(source, module) {
        if function.span.end <= done {
            continue;
        }
        let start = source.line_at(header_start(source, module, function)).span.start.max(done);
        let end = source.line_at(function.span.end.saturating_sub(1)).span.end.max(start);
        // Functions that share a line part where the first one ends.
        let end = if source.slice(Span { start: function.span.end.min(end), end }).contains('@') {
            function.span.end
        } else {
            end
        };
        parts.push(Part { owner: Owner::Outside, span: Span { start: done, end: start }, language });
        parts.push(Part {
            owner: Owner::Function(&function.name),
            span: Span { start, end },
            language: function.language,
        });
        done = end;
    }
    parts.push(Part { owner: Owner::Outside, span: Span::new(done as usize, source.text().len()), language });
    parts
}

/// The bodies that are no nested region, and no module.
fn definitions<'a>(source: &'a Source, module: &'a Module) -> impl Iterator<Item = &'a Function> {
    let functions = &module.functions;
    let is_body = |it: &Function| it.parent.is_none_or(|parent| functions[parent.function].name != it.name);
    let mut is_module = index_vec::index_vec![false; functions.len()];
    for function in functions.iter().filter(|function| is_body(function)) {
        let ancestors = std::iter::successors(function.parent, |parent| functions[parent.function].parent);
        ancestors.for_each(|parent| is_module[parent.function] = true);
    }
    let is_definition = move |&(id, function): &(FunctionId, &Function)| {
        let is_named = function.language != Language::Mlir || !function.name.is_empty();
        let is_function = || {
            source
                .slice(function.span)
                .split([' ', '('])
                .next()
                .is_some_and(|it| it.trim_matches('"').ends_with("func"))
        };
        function.origin == Origin::Code && is_body(function) && is_named && (!is_module[id] || is_function())
    };
    functions.iter_enumerated().filter(is_definition).map(|(_, function)| function)
}

/// A dump says what a header's `#0` holds in the comment before it.
fn header_start(source: &Source, module: &Module, function: &Function) -> u32 {
    let holder = function.parent.map(|it| &module.functions[it.function].blocks[it.block].instructions[it.instruction]);
    let start = holder.map_or(function.span.start, |it| it.span.start.min(function.span.start));
    let before = source.line_index(start).checked_sub(1).map(|at| source.lines()[at].span);
    before
        .filter(|&line| source.slice(line).starts_with(super::llvm::ATTRIBUTES_COMMENT))
        .map_or(start, |line| line.start)
}

/// All that matters of a text with no function is how its comments open.
fn guess_language(source: &Source) -> Language {
    let has_llvm = |line: &str| [";", "declare ", "target ", "@", "attributes #"].iter().any(|it| line.starts_with(it));
    if source.lines().iter().any(|line| has_llvm(source.slice(line.span))) { Language::Llvm } else { Language::Mlir }
}

fn parts_with_gaps<'a>(source: &'a Source, language: Language) -> Vec<Part<'a>> {
    let (mut parts, mut hunks): (Vec<Part>, _) = (Vec::new(), 0);
    let mut owner = Owner::Unknown(0);
    for line in source.lines() {
        let text = source.slice(line.span);
        if let Some(heading) = diff::heading_above(source, *line) {
            hunks += 1;
            owner = defined_on(heading).map_or(Owner::Unknown(hunks), Owner::Function);
        }
        owner = defined_on(text).map_or(owner, Owner::Function);
        match parts.last_mut() {
            Some(last) if last.owner == owner => last.span.end = line.span.end,
            _ => parts.push(Part { owner, span: line.span, language }),
        }
        if text.trim_ascii_end() == "}" && owner.name().is_some() {
            owner = Owner::Unknown(hunks);
        }
    }
    parts.extend(parts.is_empty().then_some(Part { owner, span: Span::default(), language }));
    parts
}

fn defined_on(line: &str) -> Option<&str> {
    let first = line.split_ascii_whitespace().next()?;
    (first == "define" || first.ends_with(".func")).then(|| symbol_in(line))?
}

fn symbol_in(text: &str) -> Option<&str> {
    let after = &text[text.find('@')? + 1..];
    let name = match after.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next()?,
        None => &after[..ir::name_length(after.as_bytes(), true)],
    };
    (!name.is_empty()).then_some(name)
}

/// The owner of each directive: the function of the label before it, until that function's code has ended.
pub fn owners_of_directives<'a>(source: &'a Source, parts: &[Part<'a>], outlines: &[Outline]) -> Vec<Owner<'a>> {
    let has_labels = outlines.iter().any(|outline| outline.kind == Kind::Label);
    let is_function = |part: &Part| part.owner.name().is_some();
    let mut label: Option<(Owner, usize)> = None;
    let owner = |outline: &Outline| {
        let at = parts.partition_point(|part| part.span.end <= outline.head.start).min(parts.len() - 1);
        if outline.kind == Kind::Label {
            let enclosing = parts[at].owner.name().filter(|_| !source.is_listing());
            label = Some((Owner::Function(labelled(source, outline, enclosing)), at));
        }
        label.take_if(|(owner, since)| match source.is_listing() {
            true => *since != at && parts[at].owner != *owner,
            false => parts[*since..at].iter().any(is_function),
        });
        let next = || parts[at..].iter().find(|part| is_function(part)).filter(|_| !has_labels && !source.is_listing());
        label.map(|(owner, _)| owner).or_else(|| next().map(|part| part.owner)).unwrap_or(parts[at].owner)
    };
    outlines.iter().map(owner).collect()
}

/// The function that a `-LABEL` names. Inside a function's code, a label with no `@` may be a block's.
fn labelled<'a>(source: &'a Source, outline: &Outline, enclosing: Option<&'a str>) -> &'a str {
    let texts = pieces(source.text(), outline).into_iter().filter(|piece| piece.kind == PieceKind::Text);
    let texts: Vec<&str> = texts.map(|piece| source.slice(piece.span)).collect();
    let last_word =
        || texts.iter().flat_map(|text| text.split([' ', '\t', ':', '(', ')', '"'])).rfind(|it| !it.is_empty());
    let symbol = texts.iter().find_map(|text| symbol_in(text));
    symbol.or(enclosing).or_else(last_word).unwrap_or(source.slice(outline.pattern))
}
