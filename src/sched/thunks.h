/* With the scheduler's flags, a call through a pointer goes to the thunk of the register that holds
 * it. That pushes the register and jumps to posix/indirect_calls.c. Each module has thunks of its
 * own, since a lazy binding would overwrite r10 and r11. They are bytes, to suit -masm=intel too.
 */
#if !defined(GSY_THUNKS_H) && !defined(__ASSEMBLER__) && defined(__x86_64__)
#define GSY_THUNKS_H
#pragma GCC system_header

#define GSY_THUNK_(name, push)                                                           \
    ".weak " name "; .hidden " name "; .type " name ", @function\n" name ": .byte " push \
    ", 0xff, 0x25; .long .Lgsy_past_thunks - . - 4\n"                                    \
    ".size " name ", . - " name "\n"
#define GSY_THUNK_OF_(place, push) GSY_THUNK_("__x86_indirect_thunk_" #place, push)

/* clang-format off */
__asm__(".ifndef .Lgsy_past_thunks\n"
        ".pushsection .data.rel.ro.gsy_thunks, \"aw\", @progbits\n"
        ".p2align 3\n"
        ".Lgsy_past_thunks: .quad __x86_indirect_thunk\n"
        ".popsection\n"
        ".pushsection .text.gsy_thunks, \"ax\", @progbits\n"
        GSY_THUNK_OF_(rax, "0x50") GSY_THUNK_OF_(rcx, "0x51") GSY_THUNK_OF_(rdx, "0x52")
        GSY_THUNK_OF_(rbx, "0x53") GSY_THUNK_OF_(rbp, "0x55") GSY_THUNK_OF_(rsi, "0x56")
        GSY_THUNK_OF_(rdi, "0x57") GSY_THUNK_OF_(r8, "0x41, 0x50") GSY_THUNK_OF_(r9, "0x41, 0x51")
        GSY_THUNK_OF_(r10, "0x41, 0x52") GSY_THUNK_OF_(r11, "0x41, 0x53")
        GSY_THUNK_OF_(r12, "0x41, 0x54") GSY_THUNK_OF_(r13, "0x41, 0x55")
        GSY_THUNK_OF_(r14, "0x41, 0x56") GSY_THUNK_OF_(r15, "0x41, 0x57")
        ".popsection\n"
        ".endif");
/* clang-format on */

#endif
