/* The seccomp filter. It lets through the calls that never wait, and whose results depend on
 * nothing but the process and its descriptors. All others stop the thread. */
#include "programs/computer.h"

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>

enum { CALL_RANGE_CLOSE = 436, MAY_SPECULATE = 4 };

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define STOP BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE)
#define IF_EQUAL(value, skipped_if_not) \
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, skipped_if_not)
#define LET(value) IF_EQUAL(value, 1), ALLOW

/* clang-format off */
static const struct sock_filter node_filter[] = {
    LOAD(arch), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AUDIT_ARCH_X86_64, 1, 0), STOP,
    LOAD(nr),

    /* Unless it shares a file. */
    IF_EQUAL(SYS_mmap, 5), LOAD(args[3]), BPF_STMT(BPF_ALU | BPF_AND | BPF_K, MAP_SHARED | MAP_ANONYMOUS),
    IF_EQUAL(MAP_SHARED, 1), STOP, ALLOW,

    IF_EQUAL(SYS_fcntl, 8), LOAD(args[1]), BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, F_SETFL, 1, 0), ALLOW,
    LET(F_SETLK), LET(F_DUPFD_CLOEXEC), STOP,

    LET(SYS_close), LET(SYS_epoll_ctl), LET(SYS_lseek), LET(SYS_mprotect), LET(SYS_munmap),
    LET(SYS_madvise), LET(SYS_brk), LET(SYS_mremap), LET(SYS_mincore), LET(SYS_membarrier),
    LET(SYS_rt_sigaction), LET(SYS_rt_sigprocmask), LET(SYS_rt_sigreturn), LET(SYS_rt_sigpending),
    LET(SYS_sigaltstack), LET(SYS_arch_prctl), LET(SYS_set_robust_list), LET(SYS_umask),
    LET(SYS_dup), LET(SYS_dup2), LET(SYS_dup3), LET(CALL_RANGE_CLOSE), LET(SYS_pipe), LET(SYS_pipe2),
    LET(SYS_socketpair), LET(SYS_eventfd), LET(SYS_eventfd2), LET(SYS_epoll_create),
    LET(SYS_epoll_create1), LET(SYS_memfd_create), LET(SYS_fchdir), LET(SYS_fadvise64),
    LET(SYS_readahead), LET(SYS_fgetxattr), LET(SYS_flistxattr),
    LET(SYS_getrlimit), LET(SYS_setrlimit), LET(SYS_personality),
    LET(SYS_sched_get_priority_min), LET(SYS_sched_get_priority_max), LET(SYS_pkey_alloc),
    LET(SYS_pkey_free), LET(SYS_pkey_mprotect),
    STOP};
/* clang-format on */

__attribute__((no_sanitize("address", "thread"))) long gsy_install_filter(void) {
    static const struct sock_fprog program = {GSY_COUNT(node_filter),
                                              (struct sock_filter *)node_filter};
    GSY_KERNEL(SYS_prctl, PR_SET_NO_NEW_PRIVS, 1);
    return GSY_KERNEL(SYS_seccomp, SECCOMP_SET_MODE_FILTER, MAY_SPECULATE, &program);
}
