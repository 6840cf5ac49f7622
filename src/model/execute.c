/* Running a program on the system. */
#include "model/program.h"

#include "core/fault.h"

#include <string.h>

/* A race on free-running threads shows only now and then, so a replay tries long and hard, and the
 * one that is reported hardest. */
enum { SEARCH_REPEATS = 8, SHRINK_REPEATS = 2000, SHRINK_MS = 150, TRACED_MS = 2000 };

/* What happens now belongs to the tape's first node, which is setup, or else to its end. */
static void leave_steps(gsy_case *t, gsy_activity activity) {
    gsy_tape tape = {t->nodes, gsy_recorded(t), 0};
    t->record.entered = activity == GSY_IN_SETUP ? (uint32_t)gsy_tape_end(&tape, 0) : 0;
    gsy_doing(t, activity, 0);
}

void gsy_system_start(gsy_program *program) {
    const gsy_model_parts *parts = program->model->parts;
    memset(program->self, 0, parts->system_size);
    memset(program->reals, 0, (gsy_pool_size(program->refs) + 1) * sizeof(void *));
    leave_steps(program->t, GSY_IN_SETUP);
    if (parts->setup) parts->setup(program->t, program->initial, program->self, parts->data);
}

void gsy_system_stop(gsy_program *program) {
    const gsy_model_parts *parts = program->model->parts;
    leave_steps(program->t, GSY_IN_TEARDOWN);
    if (parts->teardown) parts->teardown(program->t, program->initial, program->self, parts->data);
}

GSY_PLUMBING void gsy_run_step(gsy_program *program, gsy_program_step *step) {
    gsy_case *t = program->t;
    const gsy_command *command = step->call.command;
    size_t notes_size = t->record.notes_size;
    memset(step->call.result, 0, command->result_size);
    step->called = __atomic_add_fetch(&program->clock, 1, __ATOMIC_SEQ_CST);
    command->run(t, program->self, &step->call);
    step->returned = __atomic_add_fetch(&program->clock, 1, __ATOMIC_SEQ_CST);
    if (t->tracing) gsy_show_result(t, step, notes_size);
}

void gsy_check_model_invariants(gsy_program *program, const void *state) {
    gsy_check_invariants(program->t, &program->model->invariants, (void *)state);
}

static void run_prefix(gsy_case *t, gsy_program *program) {
    size_t size = program->model->parts->model_size;
    void *before = t->tracing ? gsy_alloc(t, size) : NULL;
    memcpy(program->state, program->initial, size);
    gsy_check_model_invariants(program, program->state);
    for (size_t i = 0; i < program->starts[0]; i++) {
        gsy_program_step *step = &program->steps[i];
        gsy_step_enter(t, step->node);
        t->faultless = false;
        gsy_run_step(program, step);
        t->faultless = true;
        if (step->call.command->ensure) step->call.command->ensure(t, program->state, &step->call);
        if (before) memcpy(before, program->state, size);
        gsy_call_update(&step->call, program->state);
        if (before) gsy_note_change(t, program->model, before, program->state);
        gsy_check_model_invariants(program, program->state);
    }
}

static bool has_rest(const gsy_program *program) { return program->starts[0] < program->count; }

/* Faults fire in the real calls alone. */
static void run_on_system(gsy_case *t, void *data) {
    gsy_program *program = data;
    gsy_system_start(program);
    run_prefix(t, program);
    if (!has_rest(program)) return;
    program->clock = 0;
    t->faultless = false;
    gsy_run_threads(program);
    for (size_t i = gsy_tail_start(program); i < program->count; i++) {
        gsy_step_enter(t, program->steps[i].node);
        gsy_run_step(program, &program->steps[i]);
    }
    t->faultless = true;
    if (!program->model->is_own_spec || program->model->invariants.count)
        gsy_judge_by_model(program);
}

static void run_once(gsy_case *t, void *data) {
    gsy_program *program = data;
    size_t recorded = gsy_recorded(t);
    gsy_ending ending = gsy_protect(t, run_on_system, program);
    if (gsy_recorded(t) != recorded)
        gsy_misuse(t, "only a model's initial state and its generators may draw");
    gsy_system_stop(program);
    if (ending != GSY_RETURNED) gsy_leave(t, ending);
    /* A replica would not meet the same faults. */
    if (program->model->is_own_spec && has_rest(program) && !gsy_any_fault_fired(t))
        gsy_judge_by_replicas(program);
}

static void run_repeatedly(gsy_case *t, void *data) {
    const gsy_program *program = data;
    const gsy_options *options = &program->model->test->options;
    uint64_t repeats = options->repeats ? options->repeats : SEARCH_REPEATS, patience_ms = 0;
    if (!gsy_exploring(t)) {
        repeats = t->tracing ? UINT64_MAX : GSY_MAX(repeats, SHRINK_REPEATS);
        patience_ms = GSY_MIN(t->tracing ? TRACED_MS : SHRINK_MS, t->timeout_ms / 2);
    }
    if (program->starts[0] == gsy_tail_start(program)) repeats = 1;
    uint64_t deadline = gsy_now_ns() + (patience_ms ? patience_ms : t->timeout_ms / 2) * 1000000;
    gsy_arena_mark mark = gsy_arena_here(t);
    for (uint32_t notes_size = t->record.notes_size;; t->record.notes_size = notes_size) {
        run_once(t, data);
        if (!--repeats || gsy_now_ns() > deadline) return;
        gsy_run_deferred(t);
        gsy_arena_rewind(t, mark);
        t->faults = NULL;
        t->record.aside_length = 0;
    }
}

void gsy_execute_program(gsy_program *program) {
    gsy_case *t = program->t;
    gsy_model *model = program->model;
    program->self = gsy_alloc(t, model->parts->system_size);
    program->reals = gsy_alloc(t, (gsy_pool_size(program->refs) + 1) * sizeof(void *));
    for (size_t i = 0; model->epoch != t->epoch && i < model->invariants.count; i++)
        model->invariants.items[i].label = gsy_intern(t, model->invariants.items[i].name);
    model->epoch = t->epoch;
    gsy_steps_hold(t);
    if (!model->test->options.threads || model->test->options.scheduled) {
        run_once(t, program);
        return;
    }
    gsy_ending ending = gsy_protect(t, run_repeatedly, program);
    /* Which check notices a race is chance here, so it cannot tell bugs apart. */
    if (t->record.verdict == GSY_CASE_FAILED && t->record.kind == GSY_FAILED_CHECK)
        t->record.site = 0;
    if (ending != GSY_RETURNED) gsy_leave(t, ending);
}
