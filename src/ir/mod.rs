//! Reads LLVM IR, MLIR, MIR and assembly, as code or as directives spell it, into one model.
//!
//! There is one reader for each language. `input` makes a pattern look like IR with holes and a
//! listing like IR with gaps; `graph` turns what any reader saw into the model. Reading never
//! fails: it gives what was understood, and problems for the rest.

mod assembly;
mod captures;
pub mod colour;
mod excerpt;
mod graph;
mod input;
mod llvm;
mod mir;
mod mlir;
mod model;
mod reread;
pub mod symbols;
#[cfg(test)]
pub mod tests;

pub use captures::{follow_captures, refollow_captures};
pub use excerpt::read_excerpt;
pub use input::{Kind as TokenKind, Token, first_token, name_length, tokens};
pub use llvm::{is_opcode, precedes_type};
pub use model::*;
pub use reread::reread;

use crate::filecheck::Directives;
use crate::text::{Problem, SharedSort, Source, Span};
use graph::{Builder, Limit, Output};
use input::{Captures, EnclosingFunctions, Program};

/// Takes each function as soon as it has been read: those of the code, then those of each prefix.
pub type Sink<'a> = &'a mut dyn FnMut(Function);

/// The functions of the text's code, and those that each check prefix spells out.
pub fn read(source: &Source, directives: &Directives) -> Module {
    gather(|sink| read_into(source, directives, Span::ALL, None, Output::new(false), sink))
}

/// The same blocks, edges and phis, sooner: values, mentions and `preds` comments may be left out, and
/// the functions go to `sink` instead of into the module, so that each can reuse the memory of the last.
pub fn read_graphs(source: &Source, directives: &Directives, sink: Sink) -> Module {
    read_into(source, directives, Span::ALL, None, Output::new(true), sink)
}

/// Reads the lines that start `within` as if there were no others.
fn read_into(
    source: &Source,
    directives: &Directives,
    within: Span,
    captures: Option<&Captures>,
    mut output: Output,
    sink: Sink,
) -> Module {
    if within == Span::ALL {
        #[cfg(test)]
        crate::text::Readings::count(|readings| &mut readings.ir);
        output.count(Limit::Lines, memchr::memchr_iter(b'\n', source.text().as_bytes()).count());
    }
    if output.module.refusal.is_none() {
        read_program(&Program::of_code_within(source, within), &mut output, sink);
    }
    if output.module.refusal.is_none() {
        let enclosing = EnclosingFunctions::of(&output.extents, &output.module.symbols);
        let problem = input::for_each_prefix(source, directives, within, captures, &enclosing, &mut |program| {
            read_program(program, &mut output, sink)
        });
        output.module.problems.extend(problem);
    }
    finished(output)
}

/// A text that is past a limit has no functions, and that is its one problem.
fn finished(output: Output) -> Module {
    let Some(refusal) = output.module.refusal else { return output.module };
    let problems = vec![Problem::new(Span::default(), format!("No graph is drawn: {refusal}."))];
    Module { problems, refusal: Some(refusal), ..Module::default() }
}

/// Cuts a line of the text's code into the tokens that its language's reader sees: strings whole, and no comment.
pub fn line_lexer<'a>(source: &'a Source) -> impl Fn(Span, Language) -> Vec<Token> + 'a {
    let program = Program::of_code(source);
    move |line, language| {
        let mut tokens = Vec::new();
        input::lex(&program, line, language, &mut tokens);
        tokens
    }
}

/// The first function with several blocks, else the first, in the version that says most: its code where the
/// directives give only a fragment, and its machine code rather than the IR that is embedded for it.
pub fn first_shown(module: &Module) -> Option<FunctionId> {
    let functions = &module.functions;
    let has_machine_code = functions.iter().any(|it| it.language == Language::Mir && it.origin == Origin::Code);
    let first = |fits: &dyn Fn(&Function) -> bool| {
        let fits = |it: &Function| fits(it) && !(has_machine_code && it.language == Language::Llvm);
        functions.position(|it| fits(it) && it.blocks.len() > 1).or_else(|| functions.position(fits))
    };
    let id = first(&|_| true)?;
    let (shown, size) =
        (&functions[id], |it: &Function| it.blocks.iter().map(|it| it.instructions.len()).sum::<usize>());
    if shown.origin == Origin::Code {
        return Some(id);
    }
    let has_gaps = shown.blocks.iter().any(|it| it.evidence == Evidence::Inferred || it.instructions.is_empty());
    let code = first(&|it| it.origin == Origin::Code && it.name == shown.name)
        .or_else(|| first(&|it| it.origin == Origin::Code));
    let says_more = |&code: &FunctionId| size(&functions[code]) > size(shown) * if has_gaps { 2 } else { 4 };
    code.filter(says_more).or(Some(id))
}

fn read_program(program: &Program, output: &mut Output, sink: Sink) {
    for (language, lines) in input::sections(program) {
        read_section(program, language, lines, output, sink);
    }
}

fn read_section(program: &Program, language: Language, lines: &[input::Line], output: &mut Output, sink: Sink) {
    let builder = Builder::new(program, language, output, sink);
    match language {
        Language::Llvm => llvm::read(builder, lines),
        Language::Mlir => mlir::read(builder, lines),
        Language::Mir => mir::read(builder, lines),
        Language::Assembly => assembly::read(builder, lines),
    }
}

/// The module that `read` gives, with the functions that it passes on, in the text's order.
pub fn gather(read: impl FnOnce(Sink) -> Module) -> Module {
    let mut functions = Vec::new();
    let mut module = read(&mut |function| functions.push((functions.len(), function)));
    functions.sort_stably_by(|(_, function)| function.span.start);
    module.symbols.sort_stably();
    module.problems.sort_stably_by(|problem| problem.span.start);
    let mut places = index_vec::index_vec![FunctionId::new(0); functions.len()];
    functions.iter().enumerate().for_each(|(place, &(id, _))| places[FunctionId::new(id)] = place.into());
    for (_, mut function) in functions.into_iter().filter(|_| module.refusal.is_none()) {
        function.parent.iter_mut().for_each(|parent| parent.function = places[parent.function]);
        module.functions.push(function);
    }
    module
}
