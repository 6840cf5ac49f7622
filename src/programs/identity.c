/* What a program learns of itself and its computer, and its random bytes. */
#include "programs/calls.h"

#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <sys/times.h>
#include <sys/utsname.h>

enum { INIT_ID = 1, MOST_RANDOM_BYTES = 1 << 25, ALL_PROCESSORS = (1 << GSY_SHOWN_PROCESSORS) - 1 };

/* ---- Ids */

int gsy_parent_id(const gsy_program *program) {
    return program->parent ? program->parent->id : INIT_ID;
}

static long tell_process(gsy_task *task) { return task->program->id; }
static long tell_thread(gsy_task *task) { return task->id; }
static long tell_parent(gsy_task *task) { return gsy_parent_id(task->program); }

static gsy_program *named_program(const gsy_task *task) {
    bool is_own = task->call.number == SYS_getpgrp || !gsy_int_of(task, 0);
    return is_own ? task->program : gsy_program_with_id(task->computer, gsy_int_of(task, 0));
}

static long tell_group(gsy_task *task) {
    const gsy_program *program = named_program(task);
    return !program ? -ESRCH : task->call.number == SYS_getsid ? program->session : program->group;
}

static long set_group(gsy_task *task) {
    gsy_program *program = named_program(task);
    if (program) program->group = gsy_int_of(task, 1) ? gsy_int_of(task, 1) : program->id;
    return program ? 0 : -ESRCH;
}

static long begin_session(gsy_task *task) {
    return task->program->group = task->program->session = task->program->id;
}

/* For a call whose first argument is a thread, or 0 for the caller. */
static long ask_of_thread(gsy_task *task) {
    if (!gsy_int_of(task, 0)) return GSY_KERNEL_MAKES_IT;
    const gsy_task *named = gsy_task_with_id(task->computer, gsy_int_of(task, 0));
    return named ? gsy_perform_with(task, 0, named->real) : -ESRCH;
}

static long tell_capabilities(gsy_task *task) {
    struct __user_cap_header_struct header;
    if (gsy_fetch(task, gsy_word_of(task, 0), &header, sizeof header) || header.pid <= 0)
        return GSY_KERNEL_MAKES_IT;
    const gsy_task *named = gsy_task_with_id(task->computer, header.pid);
    if (!named) return -ESRCH;
    uintptr_t address = gsy_word_of(task, 0) + offsetof(struct __user_cap_header_struct, pid);
    gsy_deposit(task, address, &named->real, sizeof header.pid);
    long result = gsy_perform(task, &task->call);
    gsy_deposit(task, address, &header.pid, sizeof header.pid);
    return result;
}

/* What would change nothing that a run can show. */
static long pretend(gsy_task *task GSY_UNUSED_) { return 0; }

static long control_process(gsy_task *task) {
    switch (gsy_int_of(task, 0)) {
    case PR_SET_SECCOMP: gsy_not_modelled(task, "`seccomp`");
    case PR_SET_PDEATHSIG:
        if (gsy_word_of(task, 1) >= NSIG) return -EINVAL;
        task->program->death_signal = task->program->parent ? gsy_int_of(task, 1) : 0;
        return 0;
    case PR_SET_NAME: *task->program->name = 0; return GSY_KERNEL_MAKES_IT;
    case PR_SET_DUMPABLE: /* the simulator could no longer read its memory */
    case PR_SET_CHILD_SUBREAPER:
    case PR_SET_TSC: return 0;
    default: return GSY_KERNEL_MAKES_IT;
    }
}

/* ---- The computer */

static gsy_task *named_thread(gsy_task *task) {
    return gsy_int_of(task, 0) ? gsy_task_with_id(task->computer, gsy_int_of(task, 0)) : task;
}

static long tell_processors(gsy_task *task) {
    const gsy_task *named = named_thread(task);
    if (!named) return -ESRCH;
    uint64_t mask = ALL_PROCESSORS ^ named->barred_processors;
    if ((unsigned)gsy_int_of(task, 1) < sizeof mask) return -EINVAL;
    return gsy_deposit(task, gsy_word_of(task, 2), &mask, sizeof mask) ? -EFAULT
                                                                       : (long)sizeof mask;
}

static long set_processors(gsy_task *task) {
    gsy_task *named = named_thread(task);
    uint8_t mask = 0;
    if (gsy_fetch(task, gsy_word_of(task, 2), &mask, gsy_int_of(task, 1) != 0)) return -EFAULT;
    if (!named || !(mask & ALL_PROCESSORS)) return named ? -EINVAL : -ESRCH;
    named->barred_processors = ALL_PROCESSORS & ~mask;
    return 0;
}

static long tell_processor(gsy_task *task) {
    const unsigned told[] = {(unsigned)__builtin_ctz(~(unsigned)task->barred_processors), 0};
    for (int i = 0; i < 2; i++)
        if (gsy_word_of(task, i) && gsy_deposit(task, gsy_word_of(task, i), &told[i], sizeof *told))
            return -EFAULT;
    return 0;
}

static long tell_priority(gsy_task *task GSY_UNUSED_) { return NZERO; }

static long tell_names(gsy_task *task) {
    struct utsname names = {
        .sysname = "Linux", .release = "5.10.0", .version = "#1", .machine = "x86_64"};
    snprintf(names.nodename, sizeof names.nodename, "node%d", task->computer->node->id);
    return gsy_deposit(task, gsy_word_of(task, 0), &names, sizeof names);
}

static long tell_system(gsy_task *task) {
    struct sysinfo info = {.uptime = (long)(gsy_uptime_ns(task->computer) / GSY_SECOND),
                           .totalram = GSY_SHOWN_MEMORY,
                           .freeram = GSY_SHOWN_MEMORY / 2,
                           .mem_unit = 1};
    return gsy_deposit(task, gsy_word_of(task, 0), &info, sizeof info);
}

static long tell_usage(gsy_task *task) {
    return gsy_deposit(task, gsy_word_of(task, 1), &(struct rusage){0}, sizeof(struct rusage));
}

static long tell_times(gsy_task *task) {
    if (gsy_word_of(task, 0) &&
        gsy_deposit(task, gsy_word_of(task, 0), &(struct tms){0}, sizeof(struct tms)))
        return -EFAULT;
    return (long)(gsy_uptime_ns(task->computer) / (GSY_SECOND / GSY_TICKS_A_SECOND));
}

/* ---- Randomness */

void gsy_fill_with_entropy(gsy_computer *computer, char *bytes, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint64_t))
        memcpy(bytes + at, &(uint64_t){gsy_random(&computer->entropy)},
               GSY_MIN(sizeof(uint64_t), size - at));
}

static long give_random_bytes(gsy_task *task) {
    size_t size = GSY_MIN(gsy_word_of(task, 1), MOST_RANDOM_BYTES);
    char *bytes = gsy_borrow_buffer(task->computer, size);
    gsy_fill_with_entropy(task->computer, bytes, size);
    return gsy_deposit(task, gsy_word_of(task, 0), bytes, size) ? -EFAULT : (long)size;
}

const gsy_call_handlers gsy_identity_calls = {[SYS_getpid] = tell_process,
                                              [SYS_gettid] = tell_thread,
                                              [SYS_getppid] = tell_parent,
                                              [SYS_getpgrp] = tell_group,
                                              [SYS_getpgid] = tell_group,
                                              [SYS_getsid] = tell_group,
                                              [SYS_setpgid] = set_group,
                                              [SYS_setsid] = begin_session,
                                              [SYS_prlimit64] = ask_of_thread,
                                              [SYS_get_robust_list] = ask_of_thread,
                                              [SYS_sched_getparam] = ask_of_thread,
                                              [SYS_sched_getscheduler] = ask_of_thread,
                                              [SYS_sched_setaffinity] = set_processors,
                                              [SYS_sched_setparam] = pretend,
                                              [SYS_sched_setscheduler] = pretend,
                                              [SYS_setpriority] = pretend,
                                              [SYS_ioprio_set] = pretend,
                                              [SYS_ioprio_get] = pretend,
                                              [SYS_mlock] = pretend,
                                              [SYS_mlock2] = pretend,
                                              [SYS_munlock] = pretend,
                                              [SYS_mlockall] = pretend,
                                              [SYS_munlockall] = pretend,
                                              [SYS_capget] = tell_capabilities,
                                              [SYS_capset] = pretend,
                                              [SYS_prctl] = control_process,
                                              [SYS_sched_getaffinity] = tell_processors,
                                              [SYS_getcpu] = tell_processor,
                                              [SYS_getpriority] = tell_priority,
                                              [SYS_uname] = tell_names,
                                              [SYS_sysinfo] = tell_system,
                                              [SYS_getrusage] = tell_usage,
                                              [SYS_times] = tell_times,
                                              [SYS_getrandom] = give_random_bytes};
