//! Assembly and disassembly, in the forms that gcc, llc, c++filt and the disassemblers print.

use super::*;

fn problems(text: &str) -> Vec<String> {
    read(&Source::new(text)).problems.into_iter().map(|problem| problem.message).collect()
}

#[test]
fn each_of_gccs_tables_belongs_to_its_own_jump() {
    let text = ".globl f\nf:\n.LFB0:\n  jmp *.L3(,%rdi,8)\n  .section .rodata\n.L3:\n  .quad .L4\n  .quad .L5\n  .text
.L4:\n  leaq .L6(%rip), %rdx\n  notrack jmp *%rax\n  .section .rodata\n.L6:\n  .long .L7-.L6\n  .long .L4-.L6\n  .text
.L5:\n  ret\n.L7:\n  ret\n";
    assert_eq!(graphs(text), ["@f #0>.L4,.L5 .L4>.L7,.L4 .L5 .L7"]);
}

#[test]
fn demangled_names_start_functions_and_their_cold_parts_do_not() {
    let text = "n::A<int>::operator()(int) const:\n  test edi, edi\n  js .L2\n  ret
n::A<int>::operator()(int) const [clone .cold]:\n.L2:\n  call std::terminate()\nn::g(char*):\n  xor eax, eax\n  ret\n";
    assert_eq!(graphs(text), ["@n::A<int>::operator()(int) const #0>.L2:T,#1:F #1 .L2", "@n::g(char*) #0"]);
}

#[test]
fn a_function_in_a_section_for_each_block_is_one_graph() {
    let text = "  .globl f\nf: # @f\n# %bb.0:\n  testl %edi, %edi\n  je f.__part.2\n  jmp f.__part.1\n.LBB_END0_0:
  .cfi_endproc\n  .section .text.f,\"ax\",@progbits,unique,1\nf.__part.1:\n  .cfi_startproc\n  jmp f.__part.2
  .size f.__part.1, .LBB_END0_1-f.__part.1\n  .cfi_endproc\nf.__part.2:\n  retq\n.Lfunc_end0:\n";
    assert_eq!(graphs(text), ["@f bb.0>f.__part.2:T,f.__part.1:F f.__part.1>f.__part.2 f.__part.2"]);
}

#[test]
fn disassembly_is_cut_at_the_addresses_that_branches_name() {
    let gnu = "0000000000001100 <f>:\n    1100:\t85 ff\ttest   %edi,%edi\n    1102:\t74 04\tje     1108 <f+0x8>
    1104:\tff cf\tdec    %edi\n    1106:\t75 fc\tjne    1104 <f+0x4>\n    1108:\tc3\tret\n    1109:\t0f 1f 00\tnopl   (%rax)\n";
    assert_eq!(graphs(gnu), ["@f 1100>1108:T,1104:F 1104>1104:T,1108:F 1108"]);
    let llvm = "a.o:\tfile format elf64-littleaarch64\n\n0000000000000000 <g>:\n  0: 34000040  cbz w0, 0x8 <g+0x8>
  4: 52800020  mov w0, #0x1\n  8: d65f03c0  ret\n";
    assert_eq!(graphs(llvm), ["@g 0>8:T,4:F 4>8 8"]);
}

#[test]
fn a_jump_that_the_linker_will_fill_in_makes_no_edge() {
    let text = "0000000000000000 <f>:\n 0:\t85 ff\ttest %edi,%edi\n 2:\t74 05\tje 9 <f+0x9>
 4:\te9 00 00 00 00\tjmp 9 <f+0x9>\n 9:\tc3\tret\n";
    assert_eq!(graphs(text), ["@f 0>9:T,4:F 4 9"]);
}

#[test]
fn a_branch_of_webassembly_counts_its_scopes() {
    let text = "f:\n  .functype f (i32) -> ()\n# %bb.0:\n  block\n.LBB0_1:\n  loop\n  block\n  local.get 0
  br_table {0, 1, 2}\n.LBB0_2:\n  end_block\n  br 0\n.LBB0_3:\n  end_loop\n  end_block\n  end_function\n";
    assert_eq!(graphs(text), ["@f bb.0>.LBB0_1 .LBB0_1>.LBB0_1,.LBB0_2,.LBB0_3 .LBB0_2>.LBB0_1 .LBB0_3"]);
}

#[test]
fn one_mnemonic_means_what_its_target_makes_of_it() {
    assert_eq!(graphs(".globl f\nf:\n  mov w0, #1\n  bl g\n  ret\n"), ["@f #0"]);
    let sparc = ".globl f\nf:\n  cmp %o0, 0\n  bl .LBB0_1\n  nop\n  retl\n  mov 1, %o0\n.LBB0_1:\n  retl\n  nop\n";
    assert_eq!(graphs(sparc), ["@f #0>.LBB0_1:T,#1:F #1 .LBB0_1"]);
}

#[test]
fn an_unknown_target_gets_a_problem_and_no_graph() {
    let text = ".globl f\nf:\n; %bb.0:\n  tst r12\n  jeq .LBB0_2\n; %bb.1:\n  clr r12\n.LBB0_2:\n  ret\n";
    assert_eq!(graphs(text), [""; 0]);
    assert_eq!(problems(text), ["No graph is drawn: the target of this assembly is unknown."]);
}

#[test]
fn a_type_is_not_taken_for_a_register() {
    assert_eq!(graphs("; CHECK-LABEL: f:\n; CHECK: takes i32, i64\n"), [""; 0]);
    assert_eq!(graphs("; CHECK-LABEL: f:\n; CHECK: takes r3, r4\n").len(), 1);
}

#[test]
fn avr_is_told_from_the_targets_whose_registers_it_shares() {
    let text = ".globl f\nf:\n  cpi r24, 0\n  breq .LBB0_2\n  rcall g\n  rjmp .LBB0_2\n.LBB0_2:\n  ldi r24, 1\n  ret\n";
    assert_eq!(graphs(text), ["@f #0>.LBB0_2:T,#1:F #1>.LBB0_2 .LBB0_2"]);
}

#[test]
fn a_target_is_told_from_very_little() {
    assert_eq!(graphs(".globl f\nf:\n.LBB0_1:\n  b .LBB0_1\n"), ["@f .LBB0_1>.LBB0_1"]);
    assert_eq!(graphs(".attribute arch, \"rv32i\"\nf:\n.L1:\n  bnez a1, .L1\n  ret\n"), ["@f .L1>.L1:T,#1:F #1"]);
    let commented =
        format!(".globl f\nf:\n{}.LBB0_1:\n  cbz w0, .LBB0_1\n  ret\n", "  ;DEBUG_VALUE: a <- 0\n".repeat(9));
    assert_eq!(graphs(&commented).len(), 1);
}
