/* Machine code does not say where a call through a pointer leads, so it is noted as it is made. */
#include "sched/indirect_calls.h"

#include "sched/thunks.h" /* for a file of C++20 that includes no header of libc's */

const char gsy_indirect_calls_linked;

#ifdef __x86_64__

_Static_assert(sizeof gsy_indirect_calls.ring == 256,
               "one byte of the size is a place in the ring");

/* The target is on the stack, below the return address. A computed goto comes here too, so no
 * register or flag may change; it has no return address, and counts as hidden synchronisation. gdb
 * steps through a function of this name. */
__asm__(".pushsection gsy_hooks, \"ax\", @progbits\n"
        ".globl __x86_indirect_thunk\n"
        ".type __x86_indirect_thunk, @function\n"
        ".p2align 4\n"
        "__x86_indirect_thunk:\n"
        "    .cfi_startproc\n"
        "    .cfi_def_cfa_offset 16\n"
        "    endbr64\n"
        "    push %rcx; .cfi_def_cfa_offset 24\n"
        "    push %rax; .cfi_def_cfa_offset 32\n"
        "    mov gsy_self@gottpoff(%rip), %rcx; mov %fs:(%rcx), %rcx\n"
        "    jrcxz 1f\n"
        "    mov gsy_indirect_calls@gottpoff(%rip), %rax\n"
        "    mov %fs:(%rax), %rcx; lea 16(%rcx), %rcx; mov %rcx, %fs:(%rax)\n"
        "    lea -16(%rcx), %ecx; movzbl %cl, %ecx; lea (%rax, %rcx), %rax\n"
        "    mov 16(%rsp), %rcx; mov %rcx, %fs:8(%rax)\n"
        "    mov 24(%rsp), %rcx; mov %rcx, %fs:16(%rax)\n"
        "1:  pop %rax; .cfi_def_cfa_offset 24\n"
        "    pop %rcx; .cfi_def_cfa_offset 16\n"
        "    lea 8(%rsp), %rsp; .cfi_def_cfa_offset 8\n"
        "    jmp *-8(%rsp)\n"
        "    .cfi_endproc\n"
        ".size __x86_indirect_thunk, . - __x86_indirect_thunk\n"
        ".popsection");

#endif
