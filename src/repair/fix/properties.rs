//! What must hold of any repair, on random functions that have been changed at random.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::Choice;
use super::tests::repaired_with;
use crate::filecheck::{Options, Verdict, check};

/// An opcode, and for each operand how many values back it lies, or a constant if that is too far.
type Instruction = (usize, usize, usize);

const OPCODES: [&str; 6] = ["add", "add nsw", "sub", "mul", "xor", "shl"];

fn instruction() -> impl Strategy<Value = Instruction> {
    (0..OPCODES.len(), 0..3_usize, 0..9_usize)
}

/// `value` spells a value by its number, and by whether this is its definition. The argument is the first.
fn body(instructions: &[Instruction], value: impl Fn(usize, bool) -> String) -> Vec<String> {
    let line = |(at, &(opcode, left, right)): (usize, &Instruction)| {
        let operand = |back: usize| at.checked_sub(back).map_or(back.to_string(), |number| value(number, false));
        format!("{} = {} i8 {}, {}", value(at + 1, true), OPCODES[opcode], operand(left), operand(right))
    };
    instructions.iter().enumerate().map(line).chain([format!("ret i8 {}", value(instructions.len(), false))]).collect()
}

fn output(functions: &[Vec<Instruction>], stem: &str) -> String {
    let function = |(index, instructions): (usize, &Vec<Instruction>)| {
        let body = body(instructions, |number, _| format!("%{stem}{number}")).join("\n  ");
        format!("define i8 @f{index}(i8 %{stem}0) {{\n  {body}\n}}\n\n")
    };
    functions.iter().enumerate().map(function).collect()
}

fn test(functions: &[Vec<Instruction>], suffix: &str, line_end: &str) -> String {
    let mut test = String::new();
    for (index, instructions) in functions.iter().enumerate() {
        test += &format!("; CHECK-LABEL: @f{index}(\n; CHECK-SAME: i8 [[V0:%[a-z0-9]+]])\n");
        let value = |number, is_defined| format!("[[V{number}{}]]", if is_defined { ":%.*" } else { "" });
        test.extend(body(instructions, value).iter().map(|line| format!("; CHECK{suffix}: {line}\n")));
        test += "; CHECK-NOT: udiv\ndeclare void @code()\n";
    }
    test.replace('\n', line_end)
}

fn passes(test: &str, output: &str) -> bool {
    check(test.as_bytes(), output.as_bytes(), &Options::default()).verdict == Verdict::Pass
}

proptest! {
    #![proptest_config(Config { cases: 128, rng_seed: RngSeed::Fixed(14), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_repaired_test_passes_under_any_names_and_needs_no_second_repair(
        old in prop::collection::vec(prop::collection::vec(instruction(), 1..8), 1..3),
        changes in prop::collection::vec((0..4, any::<prop::sample::Index>(), instruction()), 1..5),
        suffix in prop::sample::select(&["", "-NEXT"][..]),
        line_end in prop::sample::select(&["\n", "\r\n"][..]),
    ) {
        let mut new = old.clone();
        for (turn, (kind, index, instruction)) in changes.into_iter().enumerate() {
            let function = &mut new[turn % old.len()];
            let at = index.index(function.len());
            match kind {
                0 => function.insert(at, instruction),
                1 if function.len() > 1 => _ = function.remove(at),
                2 => function.swap(at, at.saturating_sub(1)),
                _ => function[at] = instruction,
            }
        }
        let (before, printed) = (test(&old, suffix, line_end), output(&new, ""));
        let (after, repairs) = repaired_with(&before, &printed, &[], &Choice::All);
        prop_assert!(passes(&after, &printed), "{before}\n{printed}\n{after}\n{:?}", repairs.left);
        prop_assert!(passes(&after, &output(&new, "7")), "{before}\n{printed}\n{after}");
        prop_assert_eq!(&repaired_with(&after, &printed, &[], &Choice::All).0, &after);

        let fixed = |test: &str| -> Vec<String> {
            test.split_inclusive('\n').filter(|line| line.contains("-NOT") || !line.contains("CHECK")).map(String::from).collect()
        };
        prop_assert_eq!(fixed(&before), fixed(&after));
        prop_assert_eq!(after.matches('\r').count(), if line_end == "\n" { 0 } else { after.lines().count() });

        // One repair can be taken now, and the others later.
        let partly = repaired_with(&before, &printed, &[], &Choice::Only(vec![0])).0;
        prop_assert!(passes(&repaired_with(&partly, &printed, &[], &Choice::All).0, &printed), "{partly}\n{printed}");
    }
}
