//! MIR and assembly.

use super::*;

pub const MIR: &str = "--- |
  define void @f() {
    ret void
  }
...
---
name: f
stack:
  - { id: 0, name: slot }
body: |
  bb.0.entry:
    liveins: $edi
    %0:gr32 = COPY $edi
    JCC_1 %bb.2, 4, implicit $eflags

  bb.1 (%ir-block.side):
    successors: %bb.2.join(0x80000000)
    %1:gr32 = MOV32rm %stack.0.slot

  bb.2.join:
    %2:gr32 = PHI %0.sub_8bit, %bb.0, undef %1, %bb.1
    RET 0
  bb.3:
...
";

pub const X86: &str = "  .globl _f
_f: ## @f
## %bb.0: ## %entry
  leaq LJTI0_0(%rip), %rcx
  jmpq *%rax
LBB0_1: ## %one
Ltmp0:
  callq _g
Ltmp1:
LBB0_2: ## %two
  jne LBB0_1
## %bb.3:
  jmp _h ## TAILCALL
LBB0_4: ## %lpad
Ltmp2:
  callq __Unwind_Resume
Lfunc_end0:
LJTI0_0:
  .long LBB0_1-LJTI0_0
  .long LBB0_2-LJTI0_0
  .uleb128 Ltmp1-Ltmp0 ## Call between Ltmp0 and Ltmp1
  .uleb128 Ltmp2-Lfunc_begin0 ## jumps to Ltmp2
";

pub const ARM: &str = "  .globl f
f:
  cmp r0, #0
  bxeq lr
  bne .LBB0_2
  mov r0, #1 @ one
  pop {r4, pc}
.LBB0_2:
  b.w .LBB0_2
";

#[test]
fn mir_comes_with_its_ir() {
    assert_eq!(graphs(MIR), ["@f 0", "@f bb.0.entry>bb.2.join:T,~bb.1:F bb.1>bb.2.join bb.2.join bb.3"]);
    assert_eq!(phis(MIR), ["%2=%0.sub_8bit(13)@bb.0.entry undef %1(18)@bb.1"]);
    assert_eq!(values(MIR), ["%0 13 [21]", "%1 18 [21]", "%2 21 []"]);
}

#[test]
fn blocks_know_the_ir_blocks_that_they_came_from() {
    let names = |text| {
        let last = read(&Source::new(text)).functions.pop().unwrap();
        last.blocks.into_iter().map(|block| block.source_name.unwrap_or_default()).collect::<Vec<_>>()
    };
    assert_eq!(names(MIR), ["entry", "side", "join", ""]);
    assert_eq!(names(X86), ["entry", "one", "two", "", "lpad"]);
}

#[test]
fn a_dump_lists_all_successors() {
    let dump = "# *** IR Dump After X ***:\n# Machine code for function f: IsSSA\n0B\tbb.0:\n\t  successors: %bb.1; %bb.1(100.00%)
16B\tbb.1:\n\t; predecessors: %bb.0\n32B\t  TRAP\n48B\tbb.2:\n# End machine code for function f.\n";
    assert_eq!(graphs(dump), ["@f bb.0>bb.1 bb.1 bb.2"]);
}

#[test]
fn tables_give_edges_too() {
    assert_eq!(graphs(X86), ["@f bb.0>LBB0_1,LBB0_2 LBB0_1>LBB0_4:unwind,~LBB0_2 LBB0_2>LBB0_1:T,bb.3:F bb.3 LBB0_4"]);
}

#[test]
fn without_comments_a_block_starts_after_a_branch() {
    assert_eq!(graphs(ARM), ["@f #0>.LBB0_2:T,#1:F #1 .LBB0_2>.LBB0_2"]);
}

#[test]
fn a_prologue_before_the_first_mark_is_in_the_entry() {
    assert_eq!(graphs(".globl f\nf:\n  addis 2, 12, 0\n# %bb.0:\n  blr\n"), ["@f bb.0"]);
}
