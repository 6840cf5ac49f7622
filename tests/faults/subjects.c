/* Tests for faults.c to run, with and without ASan. */
#include <gainsay/faults.h>
#include <gainsay/fsm.h>
#include <gainsay/model.h>
#include <gainsay/monitor.h>
#include <gainsay/sim.h>

#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* NOLINTBEGIN(clang-analyzer-unix.Malloc): they leak on purpose */

/* ---- Fault points */

GSY_MACHINE(two_faults, int);
GSY_RULE(two_faults, idle) { gsy_fault("harmless"); }
GSY_RULE(two_faults, work) {
    for (int i = 0; i < 5; i++)
        *self += gsy_fault(i == 3 ? "fourth" : "harmless") && i == 3;
    GSY_CHECK(t, *self < 2);
}

GSY_TEST(narrated) {
    if (gsy_tracing(t)) gsy_note(t, "the log is %s", gsy_fault("log") ? "lost" : "kept");
    GSY_CHECK(t, !gsy_fault("work"));
}

static int failures_in_a_row(void) {
    int tries = 0;
    while (tries < 1000 && gsy_fault("retry"))
        tries++;
    return tries;
}
GSY_TEST(lasting, .lasting_faults = true) { GSY_CHECK(t, failures_in_a_row() < 1000); }
GSY_TEST(not_lasting) { GSY_CHECK(t, failures_in_a_row() < 1000); }

GSY_MACHINE(only_in_steps, int);
GSY_SETUP(only_in_steps) { GSY_CHECK(t, !gsy_fault("setup")); }
GSY_TEARDOWN(only_in_steps) { GSY_CHECK(t, !gsy_fault("teardown")); }
GSY_INVARIANT(only_in_steps, calm) { GSY_CHECK(t, !gsy_fault("invariant")); }
GSY_RULE(only_in_steps, work) {
    GSY_CHECK(t, !gsy_fault_fired(t));
    bool fired = gsy_fault("step");
    GSY_CHECK_EQ(t, gsy_fault_fired(t), fired);
    gsy_sometimes(t, "fired", fired);
}

GSY_TEST(forks, .cases = 30) {
    int status = 1;
    pid_t child = fork();
    if (!child) _exit(gsy_fault("child"));
    waitpid(child, &status, 0);
    GSY_CHECK(t, status == 0 && !gsy_fault_fired(t));
    gsy_sometimes(t, "fired", gsy_fault("parent"));
}

GSY_MACHINE(inner, int, .nested = true, .max_steps = 5);
GSY_RULE(inner, work) { *self += gsy_fault("inner"); }
GSY_TEST(outer, .cases = 500) {
    int faults = 0;
    GSY_RUN(t, inner, &faults);
    GSY_CHECK_EQ(t, gsy_fault_fired(t), faults > 0);
}

GSY_TEST(swept, .sweep_faults = true) {
    FILE *log = fopen("points", "a");
    for (int i = 1; i <= 40; i++)
        if (gsy_fault("point")) fprintf(log, "%d ", i);
    fclose(log);
}

GSY_TEST(deep_point) {
    for (int i = 1; i <= 3000; i++)
        GSY_CHECK(t, !gsy_fault("point") || i != 2718);
}

/* ---- Allocations */

static void *allocate_by(size_t function) {
    void *memory = NULL;
    switch (function) {
    case 0: return malloc(10);
    case 1: return calloc(2, 5);
    case 2: return realloc(NULL, 10);
    case 3: return reallocarray(NULL, 2, 5);
    case 4: return aligned_alloc(64, 64);
    case 5: return memalign(64, 10);
    case 6: return strdup("text");
    case 7: return strndup("text", 2);
    default: errno = posix_memalign(&memory, 64, 10); return memory;
    }
}

GSY_TEST(family, .cases = 3000) {
    size_t function = gsy_uint(t, "function", 0, 8);
    void *memory = NULL;
    GSY_FAILING_ALLOCATIONS(t) { memory = allocate_by(function); }
    GSY_CHECK_EQ(t, memory == NULL, gsy_fault_fired(t));
    GSY_CHECK(t, memory || errno == ENOMEM);
    gsy_sometimes(t, (char[]){(char)('0' + function), 0}, !memory);
    free(memory);
}

GSY_TEST(unchecked) {
    GSY_FAILING_ALLOCATIONS(t) {
        char *volatile memory = malloc(10);
        memory[0] = 1;
        free(memory);
    }
}

/* A rejected step leaves its block without running to its end. */
GSY_MACHINE(only_when_asked, int, .cases = 2000);
GSY_RULE(only_when_asked, rejected) {
    GSY_FAILING_ALLOCATIONS(t) { gsy_assume(t, gsy_bool(t, "stay")); }
}
GSY_RULE(only_when_asked, plain) {
    void *memory = malloc(10);
    GSY_CHECK(t, memory);
    free(memory);
}

GSY_TEST(engine_is_spared, .cases = 2000) {
    GSY_FAILING_ALLOCATIONS(t) {
        gsy_pool *pool = gsy_pool_new(t, "pool");
        GSY_EACH (t, "items", 0, 300) {
            gsy_pool_add(pool, gsy_text(t, "text", 0, 100));
        }
        gsy_alloc(t, 1 << 18);
        gsy_label(t, "label");
        gsy_spec_free(gsy_all(gsy_item_true()));
        gsy_note(t, "%5000d", 1);
    }
    GSY_CHECK(t, !gsy_fault_fired(t));
}

GSY_TEST(check_inside_block) {
    GSY_FAILING_ALLOCATIONS(t) { GSY_CHECK_TEXT(t, gsy_text_from(t, "text", "ab", 0, 5), ""); }
}

/* ---- Leaks */

static void *volatile lost;

static __attribute__((noinline)) void lose_a_block(void) {
    lost = malloc(24);
    lost = NULL;
}

GSY_TEST(leaks) {
    if (gsy_int(t, "x", 0, 1000) >= 500) lose_a_block();
}

/* More than any number of runs would fill, held in each way that programs hold a block. */
static volatile struct __attribute__((packed)) {
    char tag;
    void *block;
} packed_holder;

GSY_TEST(keeps_for_ever, .cases = 3000) {
    static void **volatile list, **volatile mapped, *volatile by_its_end;
    static _Thread_local void *volatile own;
    void **link = malloc(3 * sizeof *link);
    link[2] = list;
    list = link;
    if (own) return;
    own = malloc(8);
    char *start = malloc(24);
    by_its_end = start + 24;
    GSY_CHECK(t, by_its_end);
    mapped = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mapped[9] = malloc(8);
    packed_holder.block = malloc(8);
}

/* The searches for leaks have become rare by then. */
GSY_TEST(leaks_behind_a_cache) {
    static void **volatile list;
    void **link = malloc(sizeof *link);
    *link = list;
    list = link;
    if (gsy_uint(t, "x", 0, 4000) == 1234) lose_a_block();
}

GSY_TEST(leaks_once) {
    static bool has_leaked;
    if (gsy_int(t, "x", 0, 1000) < 500 || has_leaked) return;
    has_leaked = true;
    lose_a_block();
}

GSY_TEST(leaks_whole_pages) {
    static void *volatile page;
    page = pvalloc(1);
    GSY_CHECK(t, page);
    page = NULL;
}

GSY_TEST(caches, .cases = 3000) {
    static void *by_key[1000], *latest[500];
    static size_t next;
    int64_t key = gsy_int(t, "key", 0, 999);
    if (!by_key[key]) by_key[key] = malloc(8);
    free(latest[next % 500]);
    latest[next++ % 500] = malloc(8);
    printf("stdio has a buffer\n");
}

/* ---- Power loss */

static void lose_power_or_not(gsy_case *t, void *progress) {
    (void)t;
    void *memory = malloc(8);
    if (gsy_fault("power")) gsy_lose_power();
    free(memory);
    *(int *)progress = 1;
}

GSY_TEST(abandons, .cases = 200) {
    int progress = 0;
    bool powered = gsy_stays_powered(t, lose_power_or_not, &progress);
    GSY_CHECK_EQ(t, powered, progress);
    gsy_sometimes(t, "lost", !powered);
    gsy_sometimes(t, "kept", powered);
}

GSY_MACHINE(loses_power_twice, int);
GSY_RULE(loses_power_twice, work) {
    *self = 0;
    if (gsy_fault("working")) gsy_lose_power();
}
GSY_RECOVERY(loses_power_twice) {
    GSY_CHECK(t, ++*self == 1);
    if (gsy_fault("recovering")) gsy_lose_power();
}

GSY_MACHINE(has_no_recovery, int);
GSY_RULE(has_no_recovery, work) { gsy_lose_power(); }

/* ---- Models and simulations */

static void expect_no_fault(gsy_case *t) { GSY_CHECK(t, !gsy_fault("a check")); }

GSY_MODEL(only_in_calls, int, gsy_none, .threads = 2, .repeats = 1, .cases = 100);
GSY_COMMAND(only_in_calls, work, int, int) { gsy_sometimes(t, "fired", gsy_fault("call")); }
GSY_GENERATE(only_in_calls, work) { expect_no_fault(t); }
GSY_UPDATE(only_in_calls, work) { *model += gsy_fault("the model"); }
GSY_ENSURE(only_in_calls, work) {
    expect_no_fault(t);
    GSY_CHECK_EQ(t, *model, 0);
}

static void start_node(gsy_sim *sim, void *self) { (void)sim, (void)self; }

static void serve(gsy_sim *sim, void *self, uint64_t request, const char *bytes, size_t size) {
    (void)self;
    char *copy = NULL;
    GSY_FAILING_ALLOCATIONS(gsy_sim_case(sim)) {
        copy = strdup(bytes);
        if (copy) gsy_sim_write(sim, "file", 0, copy, size);
    }
    GSY_CHECK(gsy_sim_case(sim), copy || !gsy_sim_data(sim));
    if (copy)
        gsy_sim_answer(sim, request, "ok", 2);
    else
        gsy_sim_refuse(sim, request);
    free(copy);
}

static void refuse_on_fault(gsy_sim *sim, void *self, uint64_t request, const char *bytes,
                            size_t size) {
    void *memory = malloc(1);
    GSY_CHECK(gsy_sim_case(sim), memory);
    free(memory);
    if (gsy_fault("node"))
        gsy_sim_refuse(sim, request);
    else
        serve(sim, self, request, bytes, size);
}

static size_t draw_word(gsy_case *t, char *bytes, size_t room, void *data) {
    (void)data;
    expect_no_fault(t);
    return (size_t)snprintf(bytes, room, "word");
}

static void check_calmly(gsy_case *t, gsy_sim *sim) {
    (void)sim;
    expect_no_fault(t);
}

static void observe_calmly(gsy_case *t, gsy_sim *sim, const gsy_sim_event *event) {
    (void)event;
    check_calmly(t, sim);
}

#define CLUSTER(...) \
    GSY_INIT(gsy_sim_system, .start = start_node, .draw_command = draw_word, __VA_ARGS__)

GSY_SIM(only_in_nodes,
        CLUSTER(.command = refuse_on_fault, .setup = check_calmly, .invariant = check_calmly,
                .finish = check_calmly, .observe = observe_calmly, .run_twice = true,
                .settle_ms = 100, .probe = "probe"),
        .cases = 200, .lasting_faults = true);

GSY_SIM(node_needs_memory, CLUSTER(.command = serve, .data = "strict"));

/* NOLINTEND(clang-analyzer-unix.Malloc) */

/* ---- A graph whose one step is a fault point, by either of two actions */

static void log_action(gsy_case *t, void *self, void *name) {
    (void)t, (void)self;
    FILE *log = fopen("actions", "a");
    fputs(name, log);
    fclose(log);
    gsy_fault("action");
}

static gsy_test *steered_graph(void) {
    gsy_fsm *fsm = gsy_fsm_new("steered", 1, &GSY_INIT(gsy_options, .sweep_faults = true));
    gsy_state *start =
        gsy_fsm_state(fsm, "start", &GSY_INIT(gsy_state_options, .kind = GSY_STATE_INITIAL));
    gsy_fsm_state(fsm, "end", &GSY_INIT(gsy_state_options, .kind = GSY_STATE_FINAL));
    gsy_fsm_action(fsm, "a", NULL, log_action, "a");
    gsy_fsm_action(fsm, "b", NULL, log_action, "b");
    gsy_state_transition(start, "a", "end", 1);
    gsy_state_transition(start, "b", "end", 1);
    gsy_fsm_may_idle(fsm, "a");
    gsy_fsm_may_idle(fsm, "b");
    gsy_fsm_favour_unvisited(fsm, true);
    return gsy_fsm_test(fsm);
}

int main(int argc, char **argv) {
    gsy_register(steered_graph());
    return gsy_main(argc, argv);
}
