/* Finds the handler of a call, and names one that has none. */
#include "programs/calls.h"

/* Linux's numbers, which older headers lack. */
enum { CALL_OPEN_PIDFD = 434, CALL_CLONE_THREE, CALL_OPENAT_TWO = 437, CALL_FCHMODAT_TWO = 452 };

static const gsy_call_handlers *const handler_tables[] = {
    &gsy_transfer_calls,  &gsy_poll_calls,      &gsy_futex_calls, &gsy_identity_calls,
    &gsy_name_calls,      &gsy_lookup_calls,    &gsy_data_calls,  &gsy_socket_calls,
    &gsy_option_calls,    &gsy_control_calls,   &gsy_clock_calls, &gsy_timer_calls,
    &gsy_signal_calls,    &gsy_lifecycle_calls, &gsy_child_calls, &gsy_segment_calls,
    &gsy_semaphore_calls, &gsy_user_calls};

/* Many kernels lack these, so their callers do without. */
static bool is_optional(long number) {
    switch (number) {
    case SYS_statx:
    case SYS_rseq:
    case SYS_mbind:
    case SYS_get_mempolicy:
    case SYS_set_mempolicy:
    case SYS_sched_getattr:
    case SYS_sched_setattr:
    case CALL_OPEN_PIDFD:
    case CALL_CLONE_THREE:
    case CALL_OPENAT_TWO:
    case CALL_FCHMODAT_TWO: return true;
    default: return false;
    }
}

/* Those with no handler, and those that can wait for the real system. */
#define NAMED(name) [SYS_##name] = #name
/* clang-format off */
static const char *const call_names[GSY_PROGRAM_CALLS] = {
    NAMED(read), NAMED(write), NAMED(open), NAMED(connect), NAMED(accept), NAMED(sendto),
    NAMED(recvfrom), NAMED(sendmsg), NAMED(recvmsg), NAMED(msgget), NAMED(msgsnd),
    NAMED(msgrcv), NAMED(msgctl), NAMED(getdents), NAMED(ptrace), NAMED(syslog), NAMED(setfsuid),
    NAMED(setfsgid), NAMED(ustat), NAMED(sysfs), NAMED(sched_rr_get_interval), NAMED(vhangup),
    NAMED(modify_ldt), NAMED(pivot_root), NAMED(adjtimex), NAMED(chroot), NAMED(acct),
    NAMED(settimeofday), NAMED(mount), NAMED(umount2), NAMED(swapon), NAMED(swapoff), NAMED(reboot),
    NAMED(sethostname), NAMED(setdomainname), NAMED(iopl), NAMED(ioperm), NAMED(init_module),
    NAMED(delete_module), NAMED(quotactl), NAMED(set_thread_area), NAMED(io_setup),
    NAMED(io_destroy), NAMED(io_getevents), NAMED(io_submit), NAMED(io_cancel),
    NAMED(get_thread_area), NAMED(remap_file_pages), NAMED(restart_syscall),
    NAMED(clock_settime), NAMED(mq_open), NAMED(mq_unlink), NAMED(mq_timedsend),
    NAMED(mq_timedreceive), NAMED(mq_notify), NAMED(mq_getsetattr), NAMED(kexec_load),
    NAMED(add_key), NAMED(request_key), NAMED(keyctl), NAMED(inotify_init),
    NAMED(inotify_add_watch), NAMED(inotify_rm_watch), NAMED(migrate_pages), NAMED(openat),
    NAMED(unshare), NAMED(splice), NAMED(tee), NAMED(vmsplice), NAMED(move_pages), NAMED(accept4),
    NAMED(inotify_init1), NAMED(perf_event_open), NAMED(recvmmsg), NAMED(fanotify_init),
    NAMED(fanotify_mark), NAMED(name_to_handle_at), NAMED(open_by_handle_at), NAMED(clock_adjtime),
    NAMED(sendmmsg), NAMED(setns), NAMED(process_vm_readv), NAMED(process_vm_writev), NAMED(kcmp),
    NAMED(finit_module), NAMED(seccomp), NAMED(kexec_file_load), NAMED(bpf), NAMED(userfaultfd),
    NAMED(io_pgetevents), [424] = "pidfd_send_signal", [425] = "io_uring_setup",
    [426] = "io_uring_enter", [427] = "io_uring_register", [428] = "open_tree",
    [429] = "move_mount", [430] = "fsopen", [431] = "fsconfig", [432] = "fsmount", [433] = "fspick",
    [438] = "pidfd_getfd", [440] = "process_madvise", [442] = "mount_setattr",
    [443] = "quotactl_fd", [444] = "landlock_create_ruleset", [445] = "landlock_add_rule",
    [446] = "landlock_restrict_self", [447] = "memfd_secret", [448] = "process_mrelease",
    [450] = "set_mempolicy_home_node"};
/* clang-format on */

const char *gsy_name_of_call(long number) {
    static char text[sizeof "system call -9223372036854775808"];
    if ((unsigned long)number < GSY_PROGRAM_CALLS && call_names[number]) return call_names[number];
    snprintf(text, sizeof text, "system call %ld", number);
    return text;
}

long gsy_handle_call(gsy_task *task) {
    long number = task->call.number;
    char name[64];
    for (size_t i = 0; i < GSY_COUNT(handler_tables) && (unsigned long)number < GSY_PROGRAM_CALLS;
         i++)
        if ((*handler_tables[i])[number]) return (*handler_tables[i])[number](task);
    if (is_optional(number)) return -ENOSYS;
    snprintf(name, sizeof name, "`%s`", gsy_name_of_call(number));
    gsy_not_modelled(task, name);
}
