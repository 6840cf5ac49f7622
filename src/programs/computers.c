/* A run's computers, from its start to its end, and what the simulator asks of them. */
#include "programs/files.h"
#include "programs/ipc.h"
#include "programs/network.h"

#include "case/layer.h"
#include "case/tally.h"
#include "isolate/isolate.h"
#include "os/folder.h"

#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>

enum { DOUBT_SIZE = 600, IDS_APART = 1000, DOUBTS_FOR_A_CASE = 8 };

const char gsy_programs_linked;

/* The run is inconclusive already, and a search that hardly ever gets through a case will not find
 * a failure either. */
static void end_futile_search(gsy_case *t, const char *doubt) {
    gsy_search_state *search = gsy_this_worker.search;
    if (!t->in_search || !t->counting || !search) return;
    uint64_t cases = 1 + search->index / GSY_MAX(gsy_this_worker.stride, 1);
    if (gsy_tally_find(t, GSY_TALLY_DOUBT, NULL, doubt)->hits >= DOUBTS_FOR_A_CASE * cases)
        search->is_exhausted = true;
}

void gsy_cannot_judge(const gsy_computer *computer, const char *format, ...) {
    gsy_sim *sim = computer->sim;
    char *text = gsy_alloc(sim->t, DOUBT_SIZE);
    int start = snprintf(text, DOUBT_SIZE, "inconclusive: ");
    int used =
        start + snprintf(text + start, DOUBT_SIZE - (size_t)start, "node %d ", computer->node->id);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, DOUBT_SIZE - (size_t)used, format, arguments);
    va_end(arguments);
    sim->doubt = text;
    gsy_doubt(sim->timed, text + start);
    end_futile_search(sim->timed, text + start);
    gsy_reject_(sim->t);
}

void gsy_not_modelled(const gsy_task *task, const char *what) {
    gsy_cannot_judge(
        task->computer,
        "used %s, which the simulation does not model; configure its program to do without", what);
}

long gsy_must(const gsy_computer *computer, long result, const char *action) {
    if (result < 0)
        gsy_cannot_judge(computer,
                         "could not %s (%s); run the test where ptrace and seccomp are allowed, on "
                         "Linux 5.9 or later, "
                         "with memory and descriptors to spare",
                         action, strerror((int)-result));
    return result;
}

char *gsy_borrow_buffer(gsy_computer *computer, size_t size) {
    GSY_RESERVE(computer->all->buffer, computer->all->buffer_size, size + 1);
    return computer->all->buffer;
}

/* No stream outlasts a millisecond, so to delete a step changes little elsewhere. */
uint64_t gsy_roll(gsy_computer *computer, uint64_t count) {
    uint64_t now_ms = computer->sim->queue.now_ms;
    if (computer->random_ms != now_ms + 1)
        computer->random =
            gsy_hash(gsy_hash(computer->sim->seed_key, now_ms), (uint64_t)computer->node->id);
    computer->random_ms = now_ms + 1;
    return gsy_scale(gsy_random(&computer->random), count);
}

bool gsy_has_jitter(const gsy_computer *computer) {
    return computer->sim->config.jitter && !computer->sim->settling && !computer->is_asked;
}

bool gsy_jitters(gsy_computer *computer, uint64_t one_in) {
    return gsy_has_jitter(computer) && !gsy_roll(computer, one_in);
}

/* ---- The run */

/* Orphans come to this process, which can then see to it that none is left. */
static void prepare_own_process(void) {
    struct rlimit limit;
    GSY_KERNEL(SYS_prctl, PR_SET_CHILD_SUBREAPER, 1);
    GSY_KERNEL(SYS_getrlimit, RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    GSY_KERNEL(SYS_setrlimit, RLIMIT_NOFILE, &limit);
}

static void open_computers(gsy_sim *sim) {
    if (gsy_has_controlled_threads(sim->timed->test))
        gsy_misuse(sim->t, "a simulation with .program cannot be .scheduled");
    gsy_computers *all = gsy_alloc(sim->t, sizeof *all);
    if (!gsy_make_case_folder(all->folder))
        gsy_misuse(sim->t,
                   "cannot make a folder for the nodes: %s; set GAINSAY_DISK to a folder for it",
                   strerror(errno));
    all->pollables.table = (gsy_table){.allocate = gsy_alloc, .owner = sim->t};
    all->listener = all->opened_folder = -1;
    for (gsy_sim_node *node = sim->nodes; node < sim->nodes + sim->node_count; node++) {
        node->computer = gsy_alloc(sim->t, sizeof *node->computer);
        *node->computer = (gsy_computer){all, sim, node, .clock_file = -1, .closings = -1};
        node->computer->ports.table = (gsy_table){.allocate = gsy_alloc, .owner = sim->t};
    }
    prepare_own_process();
    gsy_begin_ticks();
    gsy_open_listener(sim->nodes->computer);
}

static void power_down(gsy_computer *computer) {
    gsy_dismiss_debugger(computer, SIGKILL);
    gsy_kill_all_programs(computer);
    while (computer->pollables)
        gsy_hang_up(computer->pollables);
    computer->timers = NULL;
    computer->alarm = NULL;
}

static void close_computers(gsy_sim *sim) {
    gsy_computers *all = sim->nodes->computer ? sim->nodes->computer->all : NULL;
    if (!all || all->is_closed) return;
    all->is_closed = true;
    for (gsy_sim_node *node = sim->nodes; node < sim->nodes + sim->node_count; node++) {
        gsy_computer *computer = node->computer;
        power_down(computer);
        gsy_forget_mapped_files(computer);
        gsy_forget_segments(computer);
        if (computer->clock) GSY_KERNEL(SYS_munmap, computer->clock, sizeof *computer->clock);
        GSY_KERNEL(SYS_close, computer->clock_file);
        GSY_KERNEL(SYS_close, computer->closings);
    }
    gsy_end_ticks();
    GSY_KERNEL(SYS_close, all->listener);
    GSY_KERNEL(SYS_close, all->opened_folder);
    gsy_remove_folder(all->folder);
    free(all->buffer);
    free(all->polled);
}

/* ---- One node */

static void assemble_computer(gsy_computer *computer) {
    const char *action = "get a clock";
    computer->closings =
        (int)gsy_must(computer, GSY_KERNEL(SYS_epoll_create1, EPOLL_CLOEXEC), action);
    computer->clock_file =
        (int)gsy_must(computer, GSY_KERNEL(SYS_memfd_create, "clock", MFD_CLOEXEC), action);
    gsy_must(computer, GSY_KERNEL(SYS_ftruncate, computer->clock_file, sizeof *computer->clock),
             action);
    gsy_argument page = {GSY_KERNEL(SYS_mmap, NULL, sizeof *computer->clock, PROT_READ | PROT_WRITE,
                                    MAP_SHARED, computer->clock_file)};
    gsy_must(computer, page.value, action);
    computer->clock = page.pointer;
    computer->inodes.table = (gsy_table){.allocate = gsy_alloc, .owner = computer->sim->t};
    computer->output = gsy_alloc(computer->sim->t, 2 * GSY_KEPT_OUTPUT + 1);
}

static void start_computer(gsy_computer *computer, bool is_first_on_disk) {
    if (!computer->clock) assemble_computer(computer);
    computer->output_size = computer->line_start = 0;
    computer->entropy = gsy_hash(gsy_hash(~computer->sim->seed_key, (uint64_t)computer->node->id),
                                 (uint64_t)computer->starts++);
    if (computer->is_off || is_first_on_disk) {
        computer->last_id = IDS_APART * (computer->node->id + 1);
        computer->boot_ns = computer->sim->queue.now_ms * GSY_MILLISECOND;
        computer->lingering = NULL;
        computer->semaphores = (gsy_ipc_list){0};
        gsy_forget_segments(computer);
        computer->boot_key = ~computer->entropy;
    }
    computer->is_off = computer->had_disk_error = false;
    gsy_set_clock(computer);
    if (is_first_on_disk) gsy_install_computer_disk(computer);
    gsy_launch(computer, computer->node->command_line);
}

static void handle_event(gsy_sim_node *node, const gsy_sim_pending *pending) {
    gsy_computer *computer = node->computer;
    if (pending == computer->alarm) computer->alarm = NULL;
    computer->is_running = true;
    if (pending->kind == GSY_SIM_START) start_computer(computer, !pending->recovers);
    if (pending->kind == GSY_SIM_REQUEST) gsy_send_command(computer, pending);
    gsy_run_computer(computer);
}

static void end_computer(gsy_sim_node *node, bool loses_power) {
    gsy_computer *computer = node->computer;
    for (const gsy_task *task = computer->tasks; task && !loses_power; task = task->next)
        gsy_abandon_mutexes(task);
    power_down(computer);
    computer->is_off = loses_power && node->is_program;
    gsy_drop_sockets(computer, loses_power);
    if (!node->is_program) return;
    gsy_flush_output(computer);
    gsy_collect_mapped_stores(computer, NULL);
    gsy_forget_mapped_files(computer);
}

__attribute__((constructor(101))) static void offer_programs(void) {
    static const gsy_sim_program_hooks hooks = {
        gsy_offer_debugger_flag, open_computers,      close_computers, handle_event,
        gsy_carry_packet,        gsy_send_to_program, end_computer,    gsy_break_connections,
        gsy_lose_computer_disk};
    gsy_sim_programs = &hooks;
}
