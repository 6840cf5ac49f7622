/* Judging how a process ended. */
#include "programs/network.h"

#include "isolate/isolate.h"
#include "os/elf_file.h"

#include <stdlib.h>
#include <sys/wait.h>

enum { DEEPEST_HANDLER_PAGES = 64 };

static bool is_crash(int signal) {
    return signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE ||
           signal == SIGABRT || signal == SIGTRAP || signal == SIGSYS;
}

/* A module's first mapping is at its bias. */
const char *gsy_module_at(const gsy_task *task, uintptr_t address, uintptr_t *offset) {
    const char *module = NULL;
    uintptr_t bias = 0;
    FILE *maps = gsy_open_maps(task->program);
    for (gsy_mapping one; !module && gsy_next_mapping(maps, &one);) {
        if (!one.offset) bias = one.start < UINT32_MAX ? 0 : one.start;
        if (!one.path || address - one.start >= one.end - one.start) continue;
        module = memcpy(gsy_alloc(task->computer->sim->t, strlen(one.path) + 1), one.path,
                        strlen(one.path));
        *offset = address - bias;
    }
    fclose(maps);
    return module;
}

/* The first is reported, since a handler may raise it again. */
void gsy_note_fault(gsy_task *task, int signal, const struct user_regs_struct *registers) {
    gsy_program *program = task->program;
    if (!is_crash(signal)) return;
    task->crash_signal = signal;
    task->crash_place[0] = registers->rsp;
    task->crash_place[1] = registers->rip;
    if (signal == SIGABRT || program->fault_signal == signal) return;
    program->fault_signal = signal;
    program->fault_module = gsy_module_at(task, registers->rip, &program->fault_offset);
}

/* ---- Handlers of crashes. A runtime may fault on purpose, and return or jump out of its handler.
 */

static bool has_frame_of_crash(const gsy_task *task) {
    uint64_t words[GSY_FILE_PAGE_SIZE / sizeof(uint64_t)], last = 0;
    uintptr_t at = task->registers.rsp - task->registers.rsp % sizeof *words;
    for (int page = 0; page < DEEPEST_HANDLER_PAGES; page++) {
        size_t size = sizeof words - at % sizeof words;
        if (gsy_fetch(task, at, words, size)) break;
        for (size_t i = 0; i < size / sizeof *words; last = words[i++])
            if (last == task->crash_place[0] && words[i] == task->crash_place[1]) return true;
        at += size;
    }
    return false;
}

/* A frame may be left over, but the signal is then no longer blocked. */
void gsy_note_exit(gsy_task *task) {
    int signal = task->crash_signal;
    struct {
        uint64_t handler, flags;
    } action = {0};
    if (!signal || !has_frame_of_crash(task)) return;
    long told = gsy_in_scratch(task, 0, NULL, 0);
    GSY_PERFORM(task, SYS_rt_sigaction, signal, NULL, told, sizeof(gsy_signals));
    gsy_fetch(task, (uintptr_t)told, &action, sizeof action);
    if (action.flags & SA_NODEFER || gsy_signal_state_of(task).blocked & GSY_SIGNAL(signal))
        task->program->handled_crash = signal;
}

/* ---- Verdicts */

typedef struct {
    uintptr_t offset;
    char name[200];
} wanted_function;

static void find_function(const gsy_elf_symbol *symbol, void *data) {
    wanted_function *wanted = data;
    if (symbol->is_function && wanted->offset - symbol->offset < symbol->size)
        snprintf(wanted->name, sizeof wanted->name, " %s", symbol->name);
}

static GSY_NORETURN_ void fail_by_signal(const gsy_program *program, int signal) {
    wanted_function wanted = {program->fault_offset, ""};
    char *name = gsy_describe_signal(signal), *what;
    if (program->fault_module) {
        gsy_visit_symbols_in(program->fault_module, find_function, &wanted);
        what = gsy_format("died of %s in%s (%s+%#jx)", name, wanted.name,
                          strrchr(program->fault_module, '/') + 1, (uintmax_t)wanted.offset);
    } else {
        what = gsy_format("died of %s", name);
    }
    free(name);
    uint64_t place =
        *wanted.name ? gsy_hash_bytes(0, wanted.name, strlen(wanted.name)) : wanted.offset;
    gsy_fail_program(program->computer, GSY_FAILED_SIGNAL, gsy_hash(place, (uint64_t)signal), what);
}

static bool is_any_listening(gsy_computer *computer) {
    gsy_notice_closings(computer);
    const gsy_socket *socket = computer->sockets;
    while (socket && socket->state != GSY_LISTENING)
        socket = socket->next;
    return socket;
}

static bool is_first_running(const gsy_computer *computer) {
    const gsy_program *program = computer->programs;
    while (program && program->real != computer->real_group)
        program = program->next;
    return program;
}

/* A child's end is its parent's business. The first process may be a script that starts and stops
 * daemons. With a status of 0, one that leaves others running may only be making way for them. */
static bool is_end_of_service(const gsy_program *program) {
    gsy_computer *computer = program->computer;
    if (program->parent) return false;
    bool has_failed = program->status && program->has_listened && !program->was_told_to_end;
    if (has_failed || is_first_running(computer)) return has_failed;
    if (program->status && program->is_main) return true;
    return program->has_accepted && !is_any_listening(computer);
}

/* Of several, only those that listen are known for servers. */
static void appoint_daemon(const gsy_computer *computer) {
    gsy_program *orphan = NULL;
    for (gsy_program *program = computer->programs; program; program = program->next) {
        if (program->parent) continue;
        if (orphan) return;
        orphan = program;
    }
    if (orphan) orphan->is_main = true;
}

/* After an error of its disk, a program is right to give up. */
void gsy_judge_end(gsy_program *program, bool is_last) {
    gsy_computer *computer = program->computer;
    int status = program->status, signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (program->handled_crash) signal = program->handled_crash;
    if (!is_last && !is_crash(signal) && !is_end_of_service(program)) {
        if (program->is_main) appoint_daemon(computer);
        return;
    }
    gsy_flush_output(computer);
    if (computer->had_disk_error && (!signal || signal == SIGABRT)) {
        gsy_sim_halt(computer->sim);
        return;
    }
    if (signal) fail_by_signal(program, signal);
    gsy_fail_program(computer, GSY_FAILED_EXIT, (uint64_t)status,
                     gsy_format("exited with status %d%s", WEXITSTATUS(status),
                                computer->starts > 1 ? " since its restart" : ""));
}
