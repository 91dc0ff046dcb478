// Inputs of any size. Every whole function here passes LLVM's verifier.

const repeated = (count, piece) => Array.from({ length: count }, (_, at) => piece(at)).join("");

const body = (at) => `entry:
  %empty = icmp slt i64 %count, 1
  br i1 %empty, label %exit, label %loop

loop:
  %index = phi i64 [ 0, %entry ], [ %next, %latch ]
  %total = phi i32 [ ${at}, %entry ], [ %merged, %latch ]
  %address = getelementptr inbounds i32, ptr %source, i64 %index
  %element = load i32, ptr %address, align 4
  %positive = icmp sgt i32 %element, 0
  br i1 %positive, label %then, label %latch

then:
  %scaled = mul nsw i32 %element, ${at + 2}
  %added = add nsw i32 %total, %scaled
  store i32 %added, ptr %address, align 4
  br label %latch

latch:
  %merged = phi i32 [ %added, %then ], [ %total, %loop ]
  %next = add nuw nsw i64 %index, 1
  %done = icmp eq i64 %next, %count
  br i1 %done, label %exit, label %loop

exit:
  %result = phi i32 [ 0, %entry ], [ %merged, %latch ]
  ret i32 %result
`;

const definition = (at, checks = "") => `define i32 @sum${at}(ptr %source, i64 %count) {\n${checks}${body(at)}}\n\n`;

/** A function's directives, in the style of LLVM's update_test_checks.py. */
function directives(at) {
  const seen = new Set();
  const variable = (_, name) => `[[${name.toUpperCase()}${seen.has(name) ? "" : (seen.add(name), ":%.*")}]]`;
  const blocks = body(at)
    .trimEnd()
    .replaceAll(/%(\w+)/g, variable)
    .split("\n\n");
  const checked = (block) => `; CHECK:       ${block.replaceAll("\n", "\n; CHECK-NEXT:  ")}\n`;
  return `; CHECK-LABEL: @sum${at}(\n${blocks.map(checked).join("")};\n`;
}

/** Functions of five blocks, to at least this many bytes. */
export const moduleOf = (bytes) => repeated(Math.ceil(bytes / definition(0).length), definition);

/** A test of at least this many lines, and an output that passes it. */
export function testOf(lines) {
  const tested = (at) => definition(at, directives(at));
  const count = Math.ceil(lines / (tested(0).split("\n").length - 1));
  const run = "; RUN: opt -S -passes=verify < %s | FileCheck %s\n\n";
  return { test: run + repeated(count, tested), output: repeated(count, definition) };
}

/** One function of this many blocks: a row of loops, each around a diamond, with a way out to one last block. */
export function functionOf(blocks) {
  const count = blocks / 5;
  const loop = (at) => `head${at}:
  %i${at} = phi i32 [ 0, %${at ? `guard${at - 1}` : "entry"} ], [ %v${at}, %join${at} ]
  br i1 %c, label %left${at}, label %right${at}
left${at}:
  br label %join${at}
right${at}:
  br label %join${at}
join${at}:
  %v${at} = phi i32 [ 1, %left${at} ], [ %i${at}, %right${at} ]
  br i1 %c, label %head${at}, label %guard${at}
guard${at}:
  br ${at % 20 === 0 ? `i1 %c, label %head${count}, ` : ""}label %head${at + 1}
`;
  return `define void @f(i1 %c) {\nentry:\n  br label %head0\n${repeated(count, loop)}head${count}:\n  ret void\n}\n`;
}

const functionWith = (blocks) => `define void @f(i1 %c) {\nentry:\n  br label %b0\n${blocks}exit:\n  ret void\n}\n`;

/** Loops, each within the last, to this many blocks. */
export function loopNestOf(blocks) {
  const depth = blocks / 2;
  const loop = (at) => `b${at}:
  br label %${at + 1 < depth ? `b${at + 1}` : `latch${at}`}
latch${at}:
  br i1 %c, label %b${at}, label %${at ? `latch${at - 1}` : "exit"}
`;
  return functionWith(repeated(depth, loop));
}

/** `if`s, each within the last, to this many blocks. */
export function nestedIfsOf(blocks) {
  const depth = blocks / 2;
  const choice = (at) => `b${at}:
  br ${at + 1 < depth ? `i1 %c, label %b${at + 1}, ` : ""}label %end${at}
end${at}:
  br label %${at ? `end${at - 1}` : "exit"}
`;
  return functionWith(repeated(depth, choice));
}

/** Blocks that each lead to the next and to any other. */
export function randomEdgesOf(blocks) {
  let state = 1;
  const any = () => (state = (state * 48271) % 2147483647) % blocks;
  const block = (at) => `b${at}:\n  br i1 %c, label %${at + 1 < blocks ? `b${at + 1}` : "exit"}, label %b${any()}\n`;
  return functionWith(repeated(blocks, block));
}

/** One run of `-NEXT` directives, and an output in which every tenth line is changed, missing or extra. */
export function driftOf(count) {
  const line = (at) => `  %v${at + 1} = add i32 %v${at}, ${at % 97}\n`;
  const faults = [(at) => line(at).replace("add", "sub"), () => "", (at) => `  fence seq_cst\n${line(at)}`];
  const drifted = (at) => (at % 10 === 9 ? faults[at % 3] : line)(at);
  const test = `; CHECK: entry:\n${repeated(count, (at) => `; CHECK-NEXT:${line(at)}`)}`;
  return { test, output: `entry:\n${repeated(count, drifted)}` };
}
