/* Processes and threads: their start and their end. They have the simulation's
 * ids, and all stay in one real process group. */
#include "programs/calls.h"
#include "programs/files.h"
#include "programs/ipc.h"

#include <sched.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

enum { CALL_PIDFD_OPEN = 434, TASK_LIMIT = 4096 };

gsy_program *gsy_add_program(gsy_computer *computer, gsy_program *parent, pid_t real) {
    gsy_program *program = gsy_alloc(computer->sim->t, sizeof *program);
    int id = ++computer->last_id;
    *program = (gsy_program){computer->programs,
                             parent,
                             computer,
                             real,
                             id,
                             parent ? parent->group : id,
                             parent ? parent->session : id,
                             .handle = (int)GSY_KERNEL(CALL_PIDFD_OPEN, real),
                             .scratch = parent ? parent->scratch : 0,
                             .start_ns = gsy_uptime_ns(computer)};
    computer->programs = program;
    gsy_must(computer, program->handle, "get a process");
    return program;
}

gsy_program *gsy_program_with_id(const gsy_computer *computer, int id) {
    gsy_program *program = computer->programs;
    while (program && program->id != id)
        program = program->next;
    return program;
}

gsy_task *gsy_task_with_id(const gsy_computer *computer, int id) {
    gsy_task *task = computer->tasks;
    while (task && task->id != id)
        task = task->next;
    return task;
}

int gsy_id_of_real(const gsy_computer *computer, pid_t real) {
    for (const gsy_program *program = computer->programs; program; program = program->next)
        if (program->real == real) return program->id;
    return real == computer->last_waited_real ? computer->last_waited_id : 0;
}

/* ---- Ends */

static void remove_task(gsy_task *task) {
    gsy_task **link = &task->computer->tasks;
    while (*link != task)
        link = &(*link)->next;
    *link = task->next;
    task->state = GSY_TASK_ENDED;
    gsy_return_borrowed(task);
}

static void remove_tasks_of(const gsy_program *program, const gsy_task *spared) {
    for (gsy_task *task = program->computer->tasks; task; task = task->next)
        if (task->program == program && task != spared) remove_task(task);
}

void gsy_remove_program(gsy_program *program) {
    gsy_program **link = &program->computer->programs;
    while (*link && *link != program)
        link = &(*link)->next;
    if (*link) *link = program->next;
}

static void return_from_clone(gsy_task *task, int child);

static void release_lender(gsy_program *program) {
    gsy_task *lender = program->lender;
    program->lender = NULL;
    if (lender && lender->state == GSY_TASK_LENDING) return_from_clone(lender, program->id);
}

/* Its children that have ended are now the simulator's to wait for. */
static void orphan_children(const gsy_program *parent) {
    for (gsy_program *child = parent->computer->programs; child; child = child->next) {
        if (child->parent != parent) continue;
        child->parent = NULL;
        if (!child->has_ended) continue;
        GSY_KERNEL(SYS_wait4, child->real, NULL, __WALL | WNOHANG);
        gsy_remove_program(child);
    }
}

static void signal_orphans(const gsy_computer *computer) {
    for (gsy_program *child = computer->programs; child && computer->sim->running;
         child = child->next) {
        if (child->parent || !child->death_signal) continue;
        siginfo_t info = {.si_signo = child->death_signal, .si_code = SI_USER};
        child->death_signal = 0;
        gsy_signal_program(child, NULL, &info);
    }
}

void gsy_note_end(gsy_program *program, int status, bool was_killed) {
    gsy_computer *computer = program->computer;
    if (gsy_is_debugged_program(program)) gsy_dismiss_debugger(computer, status);
    remove_tasks_of(program, NULL);
    GSY_KERNEL(SYS_close, program->handle);
    program->has_ended = true;
    program->status = status;
    computer->beats++;
    orphan_children(program);
    gsy_forget_timers(program, false);
    gsy_undo_semaphores(program);
    if (program->parent)
        gsy_note_signal(program->parent, SIGCHLD);
    else
        gsy_remove_program(program);
    if (!was_killed || !computer->tasks || program->handled_crash)
        gsy_judge_end(program, !computer->tasks);
    release_lender(program);
    signal_orphans(computer);
    gsy_recheck_futexes(computer);
}

void gsy_kill_program(gsy_program *program) {
    gsy_task *task = program->computer->tasks;
    while (task->program != program)
        task = task->next;
    gsy_abandon_all_mutexes(program);
    GSY_KERNEL(SYS_kill, program->real, SIGKILL);
    gsy_note_end(program, gsy_await_stop(task, PTRACE_CONT, GSY_ANY_TASK), true);
}

void gsy_kill_all_programs(gsy_computer *computer) {
    while (computer->tasks)
        remove_task(computer->tasks);
    if (computer->programs) GSY_KERNEL(SYS_kill, -computer->real_group, SIGKILL);
    while (computer->programs &&
           GSY_KERNEL(SYS_wait4, -computer->real_group, NULL, __WALL) != -ECHILD)
        gsy_made_progress(computer->sim->timed);
    for (; computer->programs; computer->programs = computer->programs->next) {
        if (!computer->programs->has_ended) GSY_KERNEL(SYS_close, computer->programs->handle);
        gsy_undo_semaphores(computer->programs);
    }
}

static long end_process(gsy_task *task) {
    gsy_note_exit(task);
    gsy_abandon_all_mutexes(task->program);
    gsy_stage_call(task,
                   &(gsy_system_call){SYS_exit_group, .arguments = {task->call.arguments[0]}});
    gsy_note_end(task->program, gsy_resume_task(task, PTRACE_CONT, 0, GSY_ANY_TASK), false);
    return GSY_TASK_IS_HELD;
}

/* A process's first thread only seems to end, since its descriptors are reached through it. */
static long end_thread(gsy_task *task) {
    const gsy_task *other = task->computer->tasks;
    while (other && (other == task || other->program != task->program))
        other = other->next;
    if (!other) return end_process(task);
    gsy_abandon_mutexes(task);
    remove_task(task);
    if (task->real != task->program->real)
        gsy_resume_task(task, PTRACE_CONT, 0, 0);
    else if (task->cleared_at_end)
        gsy_deposit(other, task->cleared_at_end, &(int){0}, sizeof(int));
    task->computer->beats++;
    gsy_recheck_futexes(task->computer);
    return GSY_TASK_IS_HELD;
}

static long set_cleared_address(gsy_task *task) {
    task->cleared_at_end = gsy_word_of(task, 0);
    if (task->real != task->program->real) gsy_perform(task, &task->call);
    return task->id;
}

/* ---- Starts */

static unsigned long clone_flags_of(const gsy_task *task) {
    return task->call.number == SYS_clone   ? gsy_word_of(task, 0)
           : task->call.number == SYS_vfork ? CLONE_VM | CLONE_VFORK
                                            : 0;
}

static void return_from_clone(gsy_task *task, int child) {
    gsy_resume_task(task, PTRACE_SYSCALL, 0, 0);
    gsy_finish_call(task, child);
    task->state = GSY_TASK_READY;
}

static gsy_task *adopt_child(gsy_task *task, unsigned long flags) {
    gsy_computer *computer = task->computer;
    unsigned long real = 0;
    GSY_KERNEL(SYS_ptrace, PTRACE_GETEVENTMSG, task->real, 0, &real);
    gsy_program *program = flags & CLONE_THREAD
                               ? task->program
                               : gsy_add_program(computer, task->program, (pid_t)real);
    gsy_task *child = gsy_add_task(program, (pid_t)real,
                                   flags & CLONE_THREAD ? ++computer->last_id : program->id);
    gsy_await_stop(child, PTRACE_CONT, GSY_MAY_BE_BUSY);
    gsy_plan_hold_up(child);
    child->barred_processors = task->barred_processors;
    child->credentials = task->credentials;
    child->may_have_signals = flags & CLONE_THREAD && task->may_have_signals;
    if (flags & CLONE_PARENT_SETTID)
        gsy_deposit(task, gsy_word_of(task, 2), &child->id, sizeof child->id);
    if (flags & CLONE_CHILD_SETTID)
        gsy_deposit(child, gsy_word_of(task, 3), &child->id, sizeof child->id);
    if (flags & CLONE_CHILD_CLEARTID) child->cleared_at_end = gsy_word_of(task, 3);
    if (!(flags & CLONE_VM) && gsy_has_debugger(task)) gsy_hide_breakpoints(child);
    return child;
}

static long start_child(gsy_task *task) {
    const unsigned long unusual =
        CLONE_UNTRACED | CLONE_PARENT | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWUSER;
    unsigned long flags = clone_flags_of(task);
    size_t count = 0;
    if (flags & unusual)
        gsy_not_modelled(task, "`clone` with a namespace, or with another parent or tracer");
    for (const gsy_task *other = task->computer->tasks; other; other = other->next)
        count++;
    if (count == TASK_LIMIT)
        gsy_cannot_judge(task->computer, "passed the limit of 4,096 threads; start fewer");
    gsy_stage_call(task, &task->call);
    while (!gsy_event_of(gsy_resume_task(task, PTRACE_SYSCALL, 0, 0))) {
        long error = gsy_result_at_stop(task);
        if (error != GSY_RESTARTS_ALWAYS || !task->may_be_interrupted) return error;
        gsy_stage_call(task, &task->call);
    }
    gsy_task *child = adopt_child(task, flags);
    task->state = GSY_TASK_LENDING;
    if (flags & CLONE_VFORK)
        child->program->lender = task;
    else
        return_from_clone(task, child->id);
    return GSY_TASK_IS_HELD;
}

static long replace_image(gsy_task *task) {
    gsy_program *program = task->program;
    gsy_system_call call = task->call;
    int index = call.number == SYS_execveat;
    gsy_program_path path;
    long error = gsy_translate_path(task, index - 1, index, &path);
    if (error) return error;
    gsy_substitute_path(task, &path, 0, &call.arguments[index]);
    gsy_stage_call(task, &call);
    int status = gsy_resume_task(task, PTRACE_SYSCALL, 0, GSY_ANY_TASK);
    if (!WIFSTOPPED(status)) gsy_must(task->computer, -ENOEXEC, "run another program");
    if (gsy_event_of(status) != PTRACE_EVENT_EXEC) return gsy_result_at_stop(task);
    remove_tasks_of(program, task);
    task->real = program->real;
    task->id = program->id;
    *program->name = 0;
    gsy_forget_timers(program, true);
    gsy_prepare_image(task);
    if (gsy_has_debugger(task)) gsy_dismiss_debugger(task->computer, 0);
    release_lender(program);
    return GSY_TASK_IS_HELD;
}

const gsy_call_handlers gsy_lifecycle_calls = {
    [SYS_clone] = start_child,      [SYS_fork] = start_child,
    [SYS_vfork] = start_child,      [SYS_execve] = replace_image,
    [SYS_execveat] = replace_image, [SYS_exit] = end_thread,
    [SYS_exit_group] = end_process, [SYS_set_tid_address] = set_cleared_address};
