/* Where every detour leads. A system call changes no register but rax, rcx and r11, so this saves
 * the others that C may change, the vector registers among them. */
#include "posix/detour.h"

#include <errno.h>

__attribute__((used)) volatile bool gsy_detoured_calls[GSY_CALL_NUMBERS];
bool (*gsy_detour_taker)(gsy_system_call *call, long *result);

#ifdef __x86_64__

typedef struct {
    long number_or_result;
    gsy_argument arguments[6];
} saved_call;

bool gsy_offer_detoured_call(saved_call *saved, const void *site);
__attribute__((used)) bool gsy_offer_detoured_call(saved_call *saved, const void *site) {
    if (gsy_in_engine) return false;
    gsy_system_call call = {saved->number_or_result, .site = site};
    for (size_t i = 0; i < GSY_COUNT(call.arguments); i++)
        call.arguments[i] = saved->arguments[i];
    int saved_errno = errno;
    long result = 0;
    bool is_taken = gsy_detour_taker(&call, &result);
    if (is_taken) saved->number_or_result = result;
    errno = saved_errno;
    return is_taken;
}

/* An unwinder goes from here straight to the site, past the detour, which has no frame rules. The
 * mask 0xe6 is SSE, AVX and AVX-512, whose standard form ends at byte 2,688; xsave wants its header
 * zeroed. Of fcntl (72), which takes each lock of a store, only F_SETFL (4) is worth the saving. */
__asm__(".pushsection .text\n"
        ".globl gsy_detour_entry\n"
        ".hidden gsy_detour_entry, gsy_detoured_calls, gsy_offer_detoured_call\n"
        ".type gsy_detour_entry, @function\n"
        "gsy_detour_entry:\n"
        ".cfi_startproc\n"
        ".cfi_def_cfa_offset 136\n"
        ".cfi_register %rip, %rcx\n"
        "    endbr64\n"
        "    cmp $512, %rax\n"
        "    jae 1f\n"
        "    cmp $72, %eax\n"
        "    jne 3f\n"
        "    cmp $4, %esi\n"
        "    jne 1f\n"
        "3:  lea gsy_detoured_calls(%rip), %r11\n"
        "    cmpb $0, (%r11, %rax)\n"
        "    jne 2f\n"
        "1:  xor %r11d, %r11d\n"
        "    ret\n"
        "2:  push %rcx\n"
        ".cfi_def_cfa_offset 144\n"
        ".cfi_offset %rip, -144\n"
        "    push %rbp\n"
        ".cfi_def_cfa_offset 152\n"
        ".cfi_offset %rbp, -152\n"
        "    mov %rsp, %rbp\n"
        ".cfi_def_cfa_register %rbp\n"
        "    push %r9; push %r8; push %r10; push %rdx; push %rsi; push %rdi; push %rax\n"
        "    sub $2688, %rsp\n"
        "    and $-64, %rsp\n"
        "    xor %edx, %edx\n"
        ".irp at, 512, 520, 528, 536, 544, 552, 560, 568\n"
        "    mov %rdx, \\at(%rsp)\n"
        ".endr\n"
        "    mov $0xe6, %eax\n"
        "    xsave (%rsp)\n"
        "    lea -56(%rbp), %rdi\n"
        "    mov %rcx, %rsi\n"
        "    call gsy_offer_detoured_call\n"
        "    mov %eax, %r11d\n"
        "    mov $0xe6, %eax\n"
        "    xor %edx, %edx\n"
        "    xrstor (%rsp)\n"
        "    lea -56(%rbp), %rsp\n"
        "    pop %rax; pop %rdi; pop %rsi; pop %rdx; pop %r10; pop %r8; pop %r9; pop %rbp\n"
        ".cfi_def_cfa %rsp, 144\n"
        ".cfi_restore %rbp\n"
        "    pop %rcx\n"
        ".cfi_def_cfa_offset 136\n"
        ".cfi_register %rip, %rcx\n"
        "    test %r11b, %r11b\n"
        "    ret\n"
        ".cfi_endproc\n"
        ".size gsy_detour_entry, . - gsy_detour_entry\n"
        ".popsection\n");

#endif
