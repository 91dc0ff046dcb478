//! Reading IR: every span is in the text, every id is valid, and what is linked one way is linked back.

use super::assert_within;
use crate::ir::{self, Function, Module};
use crate::test_file::TestFile;

pub fn ir(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    let test = TestFile::new("", &*text);
    for module in [test.module(), &ir::gather(|sink| ir::read_graphs(&test.source, test.directives(), sink))] {
        let values = module.values.iter().flat_map(|value| value.definition.iter().chain(&value.uses));
        let problems = module.problems.iter().map(|problem| &problem.span);
        values.chain(&module.symbols).chain(problems).for_each(|&span| assert_within(&text, span));
        assert!(module.functions.raw.is_sorted_by_key(|function| function.span.start));
        for (id, function) in module.functions.iter_enumerated() {
            check_function(&text, module, function);
            if let Some(parent) = function.parent {
                assert!(parent.function < id, "{text}");
                let holder = &module.functions[parent.function].blocks[parent.block];
                assert!(parent.instruction < holder.instructions.len(), "{text}");
            }
        }
    }
}

fn check_function(text: &str, module: &Module, function: &Function) {
    assert_within(text, function.span);
    assert!(!function.blocks.is_empty());
    assert_eq!(function.blocks.iter().map(|block| block.successors.len()).sum::<usize>(), function.edges.len());
    for edge in &function.edges {
        assert!(edge.to < function.blocks.len());
        assert!(edge.branch.is_none_or(|branch| branch < function.blocks[edge.from].instructions.len()), "{text}");
        edge.target.into_iter().for_each(|span| assert_within(text, span));
    }
    for (id, block) in function.blocks.iter_enumerated() {
        let rows = block.instructions.iter().flat_map(|it| it.continued.iter().chain([&it.span]));
        rows.chain(&block.mentions).chain(&block.label).chain([&block.span]).for_each(|&it| assert_within(text, it));
        assert!(block.successors.iter().all(|&edge| function.edges[edge].from == id));
        for &(span, from) in block.predecessor_comment.iter().flat_map(|comment| &comment.names) {
            assert_within(text, span);
            assert!(from.is_none_or(|from| from < function.blocks.len()));
        }
        for phi in &block.phis {
            assert_within(text, phi.name);
            assert!(phi.instruction.is_none_or(|index| index < block.instructions.len()));
            for incoming in &phi.incoming {
                assert_within(text, incoming.span);
                assert_within(text, incoming.written);
                assert!(phi.value.iter().chain(&incoming.value).all(|&value| value < module.values.len()));
                let ends = incoming.edge.map(|edge| (Some(function.edges[edge].from), function.edges[edge].to));
                assert!(ends.is_none_or(|ends| ends == (incoming.block, id)), "{text}");
            }
        }
    }
}

#[test]
fn mutated_samples_keep_the_invariants() {
    super::try_mutations(ir, &crate::ir::tests::SAMPLES, 400);
}
