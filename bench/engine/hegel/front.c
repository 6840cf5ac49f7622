/* It opens spans and reports rejected rules as libhegel's own TypeScript front does. */
#include "../peer.h"
#include "gainsay/gainsay.h"
#include "libhegel.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

enum {
    DEEPEST = 1024,
    POOL_ROOM = 256,
    MOST_TESTS = 32,
    TRACE_ROOM = 1 << 16,
    ARENA_ROOM = 1 << 16
};

struct gsy_pool {
    gsy_case *t;
    hegel_pool *ids;
    void *objects[POOL_ROOM];
};

struct gsy_case {
    hegel_context *context;
    hegel_case *source;
    hegel_machine *machine;
    gsy_pool pool;
    jmp_buf *exit;
    hegel_status status;
    int steps;
    struct scope {
        hegel_collection *list; /* NULL for a group */
        uint64_t label;
        size_t items;
    } scopes[DEEPEST];
    size_t depth, allocated;
    _Alignas(max_align_t) char arena[ARENA_ROOM];
    bool tracing; /* only from the first failure on, so that the workloads do not pay for it */
    char trace[TRACE_ROOM];
    size_t trace_size;
};

static front_test *tests[MOST_TESTS];
static size_t test_count;

void front_register(front_test *test) { tests[test_count++] = test; }

void front_add_rule(front_test *test, const char *name, front_action *action) {
    test->rules[test->rule_count].name = name;
    test->rules[test->rule_count++].action = action;
}

static _Noreturn void leave(gsy_case *t, hegel_status status) {
    t->status = status;
    longjmp(*t->exit, 1);
}

void front_fail(gsy_case *t) { leave(t, HEGEL_INTERESTING); }

void gsy_assume(gsy_case *t, bool condition) {
    if (!condition) leave(t, HEGEL_INVALID);
}

static void must(gsy_case *t, int result) {
    if (result == 0) return;
    if (result == HEGEL_STOP_TEST) leave(t, HEGEL_OVERRUN);
    if (result == HEGEL_ASSUME) leave(t, HEGEL_INVALID);
    hegel_text error = hegel_context_last_error(t->context);
    fprintf(stderr, "libhegel: %.*s\n", (int)error.size, error.data);
    exit(2);
}

void *gsy_alloc(gsy_case *t, size_t size) {
    void *memory = t->arena + t->allocated;
    t->allocated += (size + 15) / 16 * 16;
    if (t->allocated > ARENA_ROOM) leave(t, HEGEL_OVERRUN);
    return memset(memory, 0, size);
}

/* ---- The trace, in gainsay's notation */

static __attribute__((format(printf, 2, 3))) void trace(gsy_case *t, const char *format, ...) {
    if (!t->tracing || t->trace_size >= TRACE_ROOM) return;
    va_list arguments;
    va_start(arguments, format);
    t->trace_size +=
        (size_t)vsnprintf(t->trace + t->trace_size, TRACE_ROOM - t->trace_size, format, arguments);
    va_end(arguments);
}

static void trace_label(gsy_case *t, const char *label, const char *after) {
    const struct scope *scope = t->depth ? &t->scopes[t->depth - 1] : NULL;
    if (scope && scope->list)
        trace(t, "%s", scope->items > 1 ? ", " : "");
    else
        trace(t, "%s%s%s", t->trace_size && (!scope || scope->items) ? " " : "", label, after);
    if (scope && !scope->list) t->scopes[t->depth - 1].items++;
}

/* ---- Draws */

static int64_t draw(gsy_case *t, int64_t min, int64_t max) {
    int64_t value;
    must(t, hegel_generate_integer(t->context, t->source, min, max, &value));
    return value;
}

int64_t gsy_int(gsy_case *t, const char *label, int64_t min, int64_t max) {
    int64_t value = draw(t, min, max);
    if (!t->tracing) return value;
    trace_label(t, label, "=");
    trace(t, "%" PRId64, value);
    return value;
}

uint64_t gsy_uint(gsy_case *t, const char *label, uint64_t min, uint64_t max) {
    return (uint64_t)gsy_int(t, label, (int64_t)min, (int64_t)max);
}

size_t front_choice(gsy_case *t, const char *label, const char *const *names) {
    int64_t count = 0;
    while (names[count])
        count++;
    size_t index = (size_t)draw(t, 0, count - 1);
    trace_label(t, label, "=");
    trace(t, "%s", names[index]);
    return index;
}

static struct scope *open_scope(gsy_case *t, const char *label) {
    if (t->depth == DEEPEST) leave(t, HEGEL_OVERRUN);
    struct scope *scope = &t->scopes[t->depth++];
    *scope = (struct scope){0};
    while (*label)
        scope->label = scope->label * 131 + (unsigned char)*label++;
    must(t, hegel_start_span(t->context, t->source, scope->label));
    return scope;
}

gsy_case *front_open_group(gsy_case *t, const char *label) {
    trace_label(t, label, "(");
    open_scope(t, label);
    return t;
}

void front_close_group(gsy_case *const *t) {
    (*t)->depth--;
    trace(*t, ")");
    hegel_stop_span((*t)->context, (*t)->source, false);
}

void front_open_list(gsy_case *t, const char *label, size_t min, size_t max) {
    trace_label(t, label, "=");
    trace(t, "[");
    must(t, hegel_new_collection(t->context, t->source, min, max, &open_scope(t, label)->list));
}

bool front_next_item(gsy_case *t) {
    struct scope *scope = &t->scopes[t->depth - 1];
    bool more;
    if (scope->items++) must(t, hegel_stop_span(t->context, t->source, false));
    must(t, hegel_collection_more(t->context, t->source, scope->list, &more));
    if (more) {
        must(t, hegel_start_span(t->context, t->source, ~scope->label));
        return true;
    }
    hegel_collection_free(t->context, scope->list);
    t->depth--;
    trace(t, "]");
    must(t, hegel_stop_span(t->context, t->source, false));
    return false;
}

size_t gsy_int_array(gsy_case *t, const char *label, int32_t *items, size_t item_size,
                     size_t min_count, size_t max_count, int64_t min, int64_t max) {
    size_t count = 0;
    if (item_size != sizeof *items) abort();
    GSY_EACH (t, label, min_count, max_count) {
        items[count++] = (int32_t)gsy_int(t, label, min, max);
    }
    return count;
}

/* ---- One pool for each case */

gsy_pool *gsy_pool_new(gsy_case *t, const char *label FRONT_UNUSED) {
    t->pool.t = t;
    must(t, hegel_new_pool(t->context, t->source, &t->pool.ids));
    return &t->pool;
}

void gsy_pool_add(gsy_pool *pool, void *object) {
    int64_t id;
    must(pool->t, hegel_pool_add(pool->t->context, pool->t->source, pool->ids, &id));
    if (id < 0 || id >= POOL_ROOM) abort();
    pool->objects[id] = object;
}

static void *from_pool(gsy_pool *pool, bool consume) {
    int64_t id;
    must(pool->t, hegel_pool_generate(pool->t->context, pool->t->source, pool->ids, consume, &id));
    return pool->objects[id];
}

void *gsy_pool_pick(gsy_pool *pool) { return from_pool(pool, false); }
void *gsy_pool_take(gsy_pool *pool) { return from_pool(pool, true); }

/* ---- Running */

static hegel_status attempt(gsy_case *t, front_action *action, void *state) {
    jmp_buf here, *outer = t->exit;
    t->exit = &here;
    t->status = HEGEL_VALID;
    if (!setjmp(here)) action(t, state);
    t->exit = outer;
    return t->status;
}

static const front_test *chosen;

/* Returns whether a rule of the round was rejected. */
static bool run_round(gsy_case *t, void *state) {
    for (bool rejected = false;;) {
        int64_t rule;
        must(t, hegel_state_machine_next_rule(t->context, t->source, t->machine, 0, &rule));
        if (rule == HEGEL_DONE) return rejected;
        hegel_status status = attempt(t, chosen->rules[rule].action, state);
        t->steps += status != HEGEL_INVALID;
        if (status == HEGEL_VALID) continue;
        if (status != HEGEL_INVALID) {
            hegel_stop_span(t->context, t->source, false);
            leave(t, status);
        }
        must(t, hegel_state_machine_rule_rejected(t->context, t->source, t->machine, 0));
        t->status = HEGEL_VALID;
        rejected = true;
    }
}

static void run_test(gsy_case *t, void *state) {
    enum { RULE_LABEL = 1 };
    int64_t group = 0, concurrency;
    if (chosen->setup) chosen->setup(t, state);
    if (!chosen->rule_count) return;
    must(t, hegel_new_state_machine(t->context, t->source, 1, 1, chosen->max_steps, &t->machine));
    for (size_t i = 0; i < chosen->rule_count; i++) {
        hegel_text name = {chosen->rules[i].name, strlen(chosen->rules[i].name)};
        must(t,
             hegel_state_machine_add_rule(t->context, t->source, t->machine, name, 1, &group, 1));
    }
    must(t, hegel_state_machine_start(t->context, t->source, t->machine, &concurrency));
    while (group != HEGEL_DONE) {
        must(t, hegel_start_span(t->context, t->source, RULE_LABEL));
        must(t, hegel_state_machine_next_group(t->context, t->source, t->machine, &group,
                                               &concurrency));
        must(t, hegel_stop_span(t->context, t->source, group != HEGEL_DONE && run_round(t, state)));
    }
}

static hegel_status run_case(gsy_case *t) {
    static const hegel_text origin = {"check", 5};
    t->steps = 0;
    t->allocated = t->trace_size = 0;
    void *state = gsy_alloc(t, chosen->state_size);
    hegel_status status = attempt(t, run_test, state);
    if (chosen->teardown) chosen->teardown(t, state);
    for (; t->depth; t->depth--)
        if (t->scopes[t->depth - 1].list)
            hegel_collection_free(t->context, t->scopes[t->depth - 1].list);
    if (t->machine) hegel_state_machine_free(t->context, t->machine);
    if (t->pool.ids) hegel_pool_free(t->context, t->pool.ids);
    t->machine = NULL;
    t->pool.ids = NULL;
    must(t, hegel_mark_complete(t->context, t->source, status,
                                status == HEGEL_INTERESTING ? &origin : NULL));
    hegel_test_case_free(t->context, t->source);
    return status;
}

static hegel_run *start_run(gsy_case *t, const request *asked) {
    hegel_settings *settings;
    hegel_run *run;
    t->context = hegel_context_new();
    must(t, hegel_settings_new(t->context, &settings));
    must(t, hegel_settings_set_test_cases(t->context, settings, asked->cases));
    must(t, hegel_settings_set_seed(t->context, settings, asked->seed, true));
    must(t, hegel_settings_set_verbosity(t->context, settings, HEGEL_QUIET));
    must(t, hegel_settings_set_database(t->context, settings, &(hegel_text){"", 0}));
    must(t,
         hegel_settings_set_suppress_health_check(t->context, settings, HEGEL_ALL_HEALTH_CHECKS));
    must(t, hegel_settings_set_report_multiple_failures(t->context, settings, false));
    must(t, hegel_run_start(t->context, settings, NULL, NULL, &run));
    return run;
}

int gsy_main(int argc, char **argv) {
    static gsy_case running;
    static char shrunk[TRACE_ROOM];
    gsy_case *t = &running;
    request asked = read_request(argc, argv);
    for (size_t i = 0; i < test_count; i++)
        if (strcmp(tests[i]->name, asked.name) == 0) chosen = tests[i];
    if (!chosen) return 2;

    /* A run that fails ends by replaying its simplest failure. */
    long runs = 0;
    int steps = 0;
    for (hegel_run *run = start_run(t, &asked);;) {
        must(t, hegel_next_test_case(t->context, run, &t->source));
        if (!t->source) break;
        runs += t->tracing;
        if (run_case(t) != HEGEL_INTERESTING) continue;
        t->tracing = true;
        steps = t->steps;
        memcpy(shrunk, t->trace, strlen(t->trace) + 1);
    }
    return t->tracing ? report_failure(&asked, shrunk, steps, runs) : 0;
}
