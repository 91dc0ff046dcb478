//! Whole texts and their graphs, written as `block>successor:label`, with `~` for an inferred edge.

mod assembly;
mod code;
mod directives;
mod listings;
mod machine;

use super::*;

/// With the directives that the text's own RUN lines give it.
pub fn read(source: &Source) -> Module {
    super::read(source, &directives_of(source))
}

fn directives_of(source: &Source) -> Directives {
    crate::lit::Script::read(source, "").check_directives(source, None)
}

pub const SAMPLES: [&str; 11] = [
    code::LLVM,
    code::MLIR,
    code::GENERIC,
    directives::GENERATED,
    directives::CLANG,
    directives::MLIR,
    listings::LOOPS,
    listings::BRANCHES,
    machine::MIR,
    machine::X86,
    machine::ARM,
];

fn describe(function: &Function) -> String {
    let name = |block: BlockId| match function.blocks[block].name.as_str() {
        "" => format!("#{block}"),
        name => name.into(),
    };
    let edge = |&id: &EdgeId| {
        let Edge { to, label, evidence, .. } = &function.edges[id];
        let mark = if *evidence == Evidence::Inferred { "~" } else { "" };
        format!("{mark}{}:{label}", name(*to)).trim_end_matches(':').to_owned()
    };
    let block = |(id, block): (BlockId, &Block)| {
        let successors: Vec<_> = block.successors.iter().map(edge).collect();
        format!("{}>{}", name(id), successors.join(",")).trim_end_matches('>').to_owned()
    };
    let prefix = match &function.origin {
        Origin::Code => String::new(),
        Origin::Checks { prefix } => format!("{prefix} "),
    };
    let blocks: Vec<_> = function.blocks.iter_enumerated().map(block).collect();
    format!("{prefix}@{} {}", function.name, blocks.join(" "))
}

/// Also checks that the fast path agrees.
#[track_caller]
fn graphs(text: &str) -> Vec<String> {
    let source = Source::new(text);
    let [full, quick] = [read(&source), gather(|sink| read_graphs(&source, &directives_of(&source), sink))];
    assert_eq!(full.problems, quick.problems);
    let [full, quick] = [full, quick].map(|module| module.functions.iter().map(describe).collect::<Vec<_>>());
    assert_eq!(full, quick);
    full
}

/// Each phi as `name=value@block`, with the line on which each value is defined.
fn phis(text: &str) -> Vec<String> {
    let source = Source::new(text);
    let module = read(&source);
    let mut found = Vec::new();
    for function in &module.functions {
        for phi in function.blocks.iter().flat_map(|block| &block.phis) {
            let operand = |incoming: &Incoming| {
                let definition = incoming.value.and_then(|value| module.values[value].definition);
                let line = definition.map_or(String::new(), |span| format!("({})", source.line_at(span.start).number));
                let edge = incoming.edge.map_or("none", |edge| &function.blocks[function.edges[edge].from].name);
                format!("{}{line}@{edge}", source.slice(incoming.written))
            };
            let operands: Vec<_> = phi.incoming.iter().map(operand).collect();
            found.push(format!("{}={}", source.slice(phi.name), operands.join(" ")));
        }
    }
    found
}

/// Each value as its name, the line of its definition and the lines of its uses.
fn values(text: &str) -> Vec<String> {
    let source = Source::new(text);
    let line = |span: &Span| source.line_at(span.start).number;
    let describe = |value: &Value| {
        let name = source.slice(value.definition.unwrap_or_else(|| value.uses[0]));
        let definition = value.definition.as_ref().map_or(0, line);
        format!("{name} {definition} {:?}", value.uses.iter().map(line).collect::<Vec<_>>())
    };
    read(&source).values.iter().map(describe).collect()
}

fn problem_lines(text: &str) -> Vec<u32> {
    let source = Source::new(text);
    read(&source).problems.iter().map(|problem| source.line_at(problem.span.start).number).collect()
}

#[test]
fn the_samples_have_no_problems() {
    SAMPLES.iter().for_each(|sample| assert_eq!(problem_lines(sample), [0; 0], "{sample}"));
}

#[test]
fn messy_text_gives_the_same_graphs() {
    for sample in SAMPLES {
        let unindented: Vec<_> = sample.lines().map(str::trim_start).collect();
        for messy in [
            sample.replace('\n', "\r\n"),
            sample.replace('\n', "\r"),
            format!("\u{feff}{sample}"),
            sample.replace(' ', "\u{a0}"),
            sample.replace(' ', "\t"),
            sample.replace('\n', "\n    "),
            unindented.join("\n"),
            format!("Voilà, this fails:\n```\n{sample}\n```\nWhy?"),
        ] {
            // A blank inside a quoted name is a part of it.
            let squeezed = |text| graphs(text).concat().replace([' ', '\t'], "");
            assert_eq!(squeezed(&messy), squeezed(sample), "{messy}");
        }
    }
}

#[test]
fn other_text_has_no_graph_and_no_problem() {
    let c = "int f(int a) {\nagain:\n  s.x = a;\n  if (a) goto again;\n  return g(a);\n}\n";
    for text in ["", "Dear all:\nsee below.", c, "error: no\n  %a = b\n  ^~~", "{\"name\": [1, 2]}"] {
        assert_eq!((graphs(text), problem_lines(text)), (vec![], vec![]), "{text}");
    }
}

#[test]
fn deep_nesting_needs_no_deep_stack() {
    let regions = format!("func.func @f() {{\n{}{}", "a.b {\n".repeat(20_000), "}\n".repeat(20_001));
    assert_eq!(read(&Source::new(regions)).functions.len(), 20_000);
    assert_eq!(problem_lines(&format!("define void @f() {{\n ret i32 {}\n}}", "(".repeat(100_000))), [2]);
}

#[test]
fn a_text_past_a_limit_is_refused() {
    let module = read(&Source::new("\n".repeat(Limit::Lines.most() + 1)));
    assert_eq!(module.refusal.as_deref(), Some("the text has more than the limit of 4000000 lines"));
}
