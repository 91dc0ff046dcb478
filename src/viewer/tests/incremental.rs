//! What is taken over across an edit is what a fresh start would find.

use std::fmt::Write;

use super::*;
use crate::analysis::Analysis;
use crate::cfg::random::Random;
use crate::ir::Module;
use crate::text::Readings;
use crate::viewer::work::OpenWork;

const SCRAPS: [&str; 22] = [
    "",
    "1",
    " ",
    "\n",
    "}",
    "{",
    "%x",
    "é",
    "x:\n",
    "[[",
    "[[#N:]]",
    "[[SUM]]",
    "[[ATTR]]",
    "[[SUM:.*]]",
    "[[ATTR:%.*]]",
    "\n; CHECK: add",
    "\n; CHECK-NOT: ret",
    "\n; CHECK-DAG: br",
    "\n; B-NEXT: br label %exit",
    "\n; CHECK-LABEL: @f",
    "\ndefine void @new() {\n",
    "\n  br label %loop",
];

/// A RUN line, what each function has in the test, and what in the output. `N` stands for its number.
const STYLES: [[&str; 3]; 4] = [
    [
        "; RUN: opt %s | FileCheck %s --check-prefixes=CHECK,A\n; RUN: opt -O1 %s | FileCheck %s --check-prefixes=CHECK,B\n\
         ; CHECK: target #[[ATTR:[0-9]+]]\n",
        "define i32 @fN(i1 %c) {\n; CHECK-LABEL: @fN(\n; CHECK-SAME: #[[ATTR]] {\n; CHECK-NEXT: top:\n\
         ; CHECK-NEXT: br label [[HEAD:%.*]]\n; CHECK: loop:\n; A-NEXT: [[I:%.*]] = phi i32 [ 0, %top ], [ [[SUM:%.*]], [[HEAD]] ]\n\
         ; A-NEXT: [[SUM]] = add i32 [[I]], N\n; B: mul\n; CHECK: br i1 %c, label [[HEAD]], label [[OUT:%.*]]\n\
         ; CHECK: exit:\n; CHECK-NOT: call\n; CHECK: ret i32\ntop:\n  br label %loop\nloop: ; preds = %top, %loop\n\
         \x20 %i = phi i32 [ 0, %top ], [ %s, %loop ]\n  %s = add i32 %i, N\n  br i1 %c, label %loop, label %exit\n\
         exit:\n  ret i32 %s\n}\n\n",
        "define i32 @fN(i1 %c) #7 {\ntop:\n  br label %loop\nloop:\n  %iN = phi i32 [ 0, %top ], [ %sN, %loop ]\n\
         \x20 %sN = add i32 %iN, N\n  br i1 %c, label %loop, label %exit\nexit:\n  ret i32 %sN\n}\n",
    ],
    [
        "// RUN: mlir-opt %s | FileCheck %s --enable-var-scope --implicit-check-not=call\n",
        "// CHECK-LABEL: func @fN(\n// CHECK-DAG: [[SUM:%.*]] = arith.addi\n// CHECK-DAG: arith.muli\n// CHECK: cf.br ^[[NEXT:.*]]([[SUM]]\n\
         // CHECK: ^[[NEXT]]\nfunc.func @fN(%a: i32) {\n  %s = arith.addi %a, %a : i32\n  scf.if %c {\n    scf.yield\n  }\n\
         \x20 cf.br ^bb1(%s : i32)\n^bb1(%r: i32):\n  return\n}\n\n",
        "func.func @fN(%a: i32) {\n  %m = arith.muli %a, %a : i32\n  %N = arith.addi %a, %a : i32\n  cf.br ^bb1(%N : i32)\n\
         ^bb1(%r: i32):\n  return\n}\n",
    ],
    [
        "; RUN: llc -mtriple=x86_64 < %s | FileCheck %s\n",
        "define void @fN() {\n; CHECK-LABEL: fN:\n; CHECK: # %bb.0:\n; CHECK-COUNT-2: addl\n; CHECK-NEXT: .LBBN_1:\n\
         ; CHECK-NEXT: jne .LBBN_1\n; CHECK-NEXT: retq\n  ret void\n}\n",
        "\t.globl fN\nfN:\n\t.cfi_startproc\n# %bb.0:\n\taddl %eax, %ecx\n\taddl %eax, %edx\n.LBBN_1:\n\tjne .LBBN_1\n\tretq\n\t.cfi_endproc\n",
    ],
    [
        "; RUN: opt %s | FileCheck %s -DSUM=x0\n",
        "; CHECK-LABEL: @fN\n; CHECK: add i32 [[SUM]]\n; CHECK: ret i32 [[SUM:x.*]]\ndefine i32 @fN() {\n  ret i32 0\n}\n",
        "define i32 @fN() {\n  add i32 x0, N\n  ret i32 x0\n}\n",
    ],
];

fn opened([run, tested, printed]: [&str; 3], functions: usize) -> OpenWork {
    let numbered = |piece: &str, number: usize| {
        let is_word = |part: &str| part.starts_with(|it: char| it.is_ascii_uppercase());
        let mut parts = piece.split('N');
        let first = parts.next().unwrap().to_owned();
        parts.fold(first, |text, part| match is_word(part) || text.ends_with("COU") {
            true => format!("{text}N{part}"),
            false => format!("{text}{number}{part}"),
        })
    };
    let all = |piece| (0..functions).map(|number| numbered(piece, number)).collect::<String>();
    work_of(&(run.to_owned() + &all(tested)), &("; target #7\n".to_owned() + &all(printed)))
}

fn work_of(test: &str, output: &str) -> OpenWork {
    let mut work = OpenWork::default();
    work.open(vec![file("t.ll", test)], Aim::Test);
    work.open(vec![file("t.out", output)], Aim::Output);
    work.move_output(0.into());
    work
}

/// With each value in place of its id.
fn spelled(module: &Module) -> String {
    let mut values: Vec<_> = module.values.iter().map(|value| (value.definition, &value.uses)).collect();
    values.retain(|(definition, uses)| definition.is_some() || !uses.is_empty());
    values.sort();
    let mut text = format!("{:?}\n{:?}\n{values:?}\n", module.symbols, module.problems);
    for function in &module.functions {
        let mut function = function.clone();
        for phi in function.blocks.iter_mut().flat_map(|block| &mut block.phis) {
            let ids = phi.incoming.iter_mut().map(|incoming| incoming.value.take()).chain([phi.value.take()]);
            ids.flatten().for_each(|id| writeln!(text, "{:?}", module.values[id]).unwrap());
        }
        writeln!(text, "{function:?}").unwrap();
    }
    text
}

/// The first thing in which two analyses differ.
fn difference(one: &Analysis, other: &Analysis) -> Option<String> {
    let facts = |it: &Analysis| {
        let (directives, source) = (it.test.directives(), &it.test.source);
        let pieces: Vec<_> = directives.outlines.indices().map(|id| directives.pieces(source, id)).collect();
        [
            ("directives", format!("{:?}\n{pieces:?}", directives.outlines)),
            ("outcome", format!("{:?}", it.matching().map(|matching| (&matching.outcome, &matching.explanation)))),
            ("digest", it.test.code_digest().to_string()),
            ("test", spelled(it.test.module())),
            ("followed test", spelled(it.module(Pane::Test))),
            ("output", spelled(it.module(Pane::Output))),
        ]
    };
    let ((what, ours), (_, fresh)) = facts(one).into_iter().zip(facts(other)).find(|(ours, fresh)| ours != fresh)?;
    let at = ours.bytes().zip(fresh.bytes()).take_while(|(ours, fresh)| ours == fresh).count().saturating_sub(200);
    let [ours, fresh] = [ours, fresh].map(|text| text.chars().skip(at).take(400).collect::<String>());
    Some(format!("{what}:\n{ours}\nand afresh\n{fresh}"))
}

/// Types a scrap, cuts some text, or pastes some from elsewhere.
fn random_edit(random: &mut Random, text: &str) -> Edit {
    let units: Vec<u16> = text.encode_utf16().collect();
    let place = |random: &mut Random| {
        let at = random.below(units.len() + 1);
        let line_end = units[at..].iter().position(|&unit| unit == u16::from(b'\n')).map_or(units.len(), |it| at + it);
        if random.below(2) == 0 { at } else { line_end }
    };
    let (from, source) = (place(random), place(random));
    let end = |start: usize, random: &mut Random| units.len().min(start + [1, 4, 60, 700][random.below(4)]);
    let (to, insert) = match random.below(4) {
        0 => (end(from, random), String::new()),
        1 => (from, String::from_utf16_lossy(&units[source..end(source, random)])),
        _ => (from, SCRAPS[random.below(SCRAPS.len())].to_owned()),
    };
    Edit { from: from as u32, to: to as u32, insert }
}

/// Makes random edits, and takes most of them back. Gives how many had no text read whole, or the first difference.
fn edit_at_random(work: &mut OpenWork, random: &mut Random, count: usize) -> Result<usize, String> {
    let mut in_part = 0;
    let mut apply = |work: &mut OpenWork, id, edit: &Edit, is_compared: bool| {
        let readings = Readings::during(|| {
            work.edit(id, edit);
            _ = is_compared.then(|| work.analysis().catalog().first().is_some());
        });
        in_part += usize::from(is_compared && readings.ir + readings.matches == 0);
        let fresh = is_compared.then(|| OpenWork::new(work.to_work(), false).analysis());
        fresh.and_then(|it| difference(&work.analysis(), &it)).map_or(Ok(()), |it| Err(format!("after {edit:?}, {it}")))
    };
    work.analysis().catalog();
    for _ in 0..count {
        let id = if random.below(4) == 0 { work.calls().output() } else { storage::TEST };
        let old = work.document(id).text().to_owned();
        let edit = random_edit(random, &old);
        apply(work, id, &edit, random.below(8) > 0)?;
        if random.below(5) > 0 {
            let gone: Vec<u16> = old.encode_utf16().take(edit.to as usize).skip(edit.from as usize).collect();
            let to = edit.from + edit.insert.encode_utf16().count() as u32;
            apply(work, id, &Edit { from: edit.from, to, insert: String::from_utf16_lossy(&gone) }, true)?;
        }
    }
    Ok(in_part)
}

#[test]
fn edits_give_what_a_fresh_start_gives() {
    for (style, seed) in STYLES.into_iter().flat_map(|style| (0..12).map(move |seed| (style, seed))) {
        let mut work = opened(style, 6);
        assert_eq!(
            work.analysis().matching().unwrap().outcome.verdict,
            crate::filecheck::Verdict::Pass,
            "{}",
            style[0]
        );
        edit_at_random(&mut work, &mut Random::new(seed), 12).unwrap_or_else(|it| panic!("{} {seed}: {it}", style[0]));
    }
}

#[test]
fn a_key_in_a_function_has_nothing_read_or_matched_whole() {
    for (style, pane) in STYLES.into_iter().flat_map(|style| Pane::BOTH.map(|pane| (style, pane))) {
        let mut screen = Screen::default();
        // Large enough that repairs wait to be asked for.
        screen.client.load(opened(style, 500).to_work(), false);
        let text = screen.settle().text(pane);
        let at = text.find("f4").and_then(|start| Some(start + text[start..].find("add")?)).unwrap() as u32;
        for (to, insert, standing) in [(at + 1, "x", Standing::Unwanted), (at + 1, "a", Standing::Wanted)] {
            let readings =
                Readings::during(|| _ = screen.edit(pane, Edit { from: at, to, insert: insert.into() }).settle());
            assert_eq!((readings.directives, readings.ir, readings.matches), (0, 0, 0), "{} {pane:?}", style[0]);
            assert_eq!(screen.verdict.as_ref().unwrap().standing, standing);
        }
    }
}

#[test]
#[ignore = "needs CASES, a file of JSON lines with a `check`, an `input` and `args` each"]
fn edits_of_real_tests_give_what_a_fresh_start_gives() {
    let cases = std::fs::read_to_string(std::env::var("CASES").unwrap()).unwrap();
    let (mut faults, mut in_part) = (Vec::new(), 0);
    for (seed, line) in cases.lines().enumerate() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let (Some(test), Some(output)) = (case["check"].as_str(), case["input"].as_str()) else { continue };
        let (mut work, flags) = (work_of(test, output), serde_json::from_value::<Vec<String>>(case["args"].clone()));
        work.set_flags(work.calls().output(), Some(crate::lit::join_words(&flags.unwrap())));
        match edit_at_random(&mut work, &mut Random::new(seed as u64), 6) {
            Ok(count) => in_part += count,
            Err(fault) => faults.push(format!("{}: {fault}\n", case["id"])),
        }
    }
    assert!(in_part > 0 && faults.is_empty(), "{} differ, {in_part} in part\n{}", faults.len(), faults.concat());
    println!("{in_part} edits had nothing read or matched whole");
}

#[test]
fn a_key_sends_only_the_marks_that_it_changes() {
    let mut screen = Screen::default();
    screen.client.load(opened(STYLES[0], 12).to_work(), false);
    let all = std::mem::take(&mut screen.settle().sent_marks);
    let at = screen.text(Pane::Test).find("add i32 [[I]], 5").unwrap() as u32;
    screen.edit(Pane::Test, Edit { from: at, to: at + 3, insert: "sub\n; é".into() }).settle();
    assert!((1..all / 6).contains(&screen.sent_marks), "{} of {all}", screen.sent_marks);
    screen.assert_same_as(&screen.shared());

    let mut random = Random::new(7);
    for _ in 0..60 {
        let pane = Pane::BOTH[random.below(2)];
        let from = random.below(screen.text(pane).len() / 2) as u32;
        let insert = SCRAPS[random.below(SCRAPS.len())].into();
        screen.edit(pane, Edit { from, to: from + random.below(3).pow(4) as u32, insert }).deliver(random.below(3));
        if random.below(3) == 0 {
            screen.settle();
            assert_eq!(screen.marks, screen.shared().marks);
        }
    }
}
