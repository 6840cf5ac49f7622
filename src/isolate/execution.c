/* Turning a worker's record, output and fate into an execution. The record was within reach of the
 * code under test, so nothing in it is used unchecked. */
#include "isolate/isolate.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

enum { SHOWN_OUTPUT = 4000 };

void gsy_execution_clear(gsy_execution *execution) {
    free(execution->what);
    free(execution->message);
    free(execution->output);
    free(execution->notes);
    *execution = (gsy_execution){.tape = {execution->tape.nodes, 0, execution->tape.capacity}};
}

void gsy_execution_free(gsy_execution *execution) {
    gsy_execution_clear(execution);
    gsy_tape_free(&execution->tape);
}

static bool is_well_formed(const gsy_tape *tape) {
    size_t deepest = 0;
    for (size_t i = 0; i < tape->length; i++) {
        const gsy_node *node = &tape->nodes[i];
        if (node->kind >= GSY_NODE_KINDS || node->depth > deepest) return false;
        deepest = node->depth + (size_t)gsy_is_scope(node);
    }
    return true;
}

bool gsy_is_intact(const gsy_supervisor *supervisor) {
    const gsy_case *t = supervisor->t;
    const gsy_record *record = &t->record;
    uintptr_t used = (uintptr_t)record->next - (uintptr_t)supervisor->nodes;
    return gsy_is_sealed(supervisor->channel) && gsy_is_sealed(supervisor->home) &&
           supervisor->guide->t == t && t->test == supervisor->test &&
           t->plan.nodes == supervisor->plan && t->notes == supervisor->notes &&
           t->nodes == supervisor->nodes && t->aside == supervisor->aside &&
           t->names == supervisor->names && t->tallies == supervisor->tallies &&
           used <= GSY_NODE_LIMIT * sizeof(gsy_node) && used % sizeof(gsy_node) == 0 &&
           t->plan.length <= GSY_NODE_LIMIT + GSY_ASIDE_LIMIT &&
           record->aside_length <= GSY_ASIDE_LIMIT && record->notes_size <= GSY_NOTES_SIZE &&
           record->verdict < GSY_CASE_WRECKED && record->kind < GSY_FAILURE_KINDS &&
           record->frame_count <= GSY_FRAME_LIMIT;
}

static bool read_tape(const gsy_supervisor *supervisor, gsy_execution *execution) {
    const gsy_record *record = &supervisor->t->record;
    gsy_tape *tape = &execution->tape;
    gsy_tape_copy(tape,
                  &(gsy_tape){supervisor->nodes, (size_t)(record->next - supervisor->nodes), 0});
    gsy_tape_insert(tape, tape->length, supervisor->aside, record->aside_length, 0);
    execution->unreached = record->reached ? record->reached - 1 : SIZE_MAX;
    execution->misfits = record->misfits;
    for (size_t i = 0; supervisor->t->mode == GSY_REPLAYING_SAVED && i < supervisor->t->plan.length;
         i++)
        execution->misfits += !(supervisor->plan[i].flags & GSY_FLAG_USED);
    execution->notes_size = record->notes_size;
    if (record->notes_size)
        execution->notes =
            memcpy(gsy_allocate(record->notes_size, 1), supervisor->notes, record->notes_size);
    return is_well_formed(tape);
}

static char *describe_signal(int number) {
    static const char *const names[NSIG] = {
        [SIGSEGV] = "SIGSEGV", [SIGBUS] = "SIGBUS",   [SIGILL] = "SIGILL",   [SIGFPE] = "SIGFPE",
        [SIGABRT] = "SIGABRT", [SIGTRAP] = "SIGTRAP", [SIGKILL] = "SIGKILL", [SIGTERM] = "SIGTERM",
        [SIGPIPE] = "SIGPIPE", [SIGALRM] = "SIGALRM", [SIGINT] = "SIGINT",   [SIGSYS] = "SIGSYS"};
    if (number > 0 && number < NSIG && names[number]) return gsy_copy_string(names[number]);
    return gsy_format("signal %d (%s)", number, strsignal(number));
}

/* What the worker recorded of its own end. For a signal or an exit, its site is the number. */
static void read_recorded_failure(const gsy_record *record, gsy_execution *execution) {
    execution->kind = record->kind;
    execution->site = record->site;
    execution->place = record->failed_place;
    execution->position = record->failed_step;
    for (size_t i = 0; i < record->frame_count; i++)
        if (execution->frame_count || !gsy_is_runtime_code(record->frames[i]))
            /* All but a faulting instruction are return addresses, just past their call. */
            execution->frames[execution->frame_count++] =
                record->frames[i] - (i || record->kind == GSY_FAILED_EXIT);

    char *text = gsy_format("%.*s", GSY_MESSAGE_SIZE - 1, record->message);
    bool is_message = record->kind == GSY_FAILED_CHECK || record->kind == GSY_FAILED_DEADLOCK;
    if (*text)
        *(is_message ? &execution->message : &execution->what) = text;
    else
        free(text);
}

static void read_unrecorded_failure(const gsy_record *record, gsy_fate fate,
                                    gsy_execution *execution) {
    bool signalled = WIFSIGNALED(fate.status);
    execution->kind = fate.timed_out ? GSY_FAILED_TIMEOUT
                      : signalled    ? GSY_FAILED_SIGNAL
                                     : GSY_FAILED_EXIT;
    execution->site = (uint64_t)(signalled ? WTERMSIG(fate.status) : WEXITSTATUS(fate.status));
    execution->place = record->place;
    execution->position = record->entered ? record->entered : execution->tape.length;
}

/* Values must not enter a site, or shrinking them would seem to change the bug. */
static void locate_failure(const gsy_supervisor *supervisor, gsy_fate fate,
                           gsy_execution *execution) {
    int number = (int)execution->site;
    uint64_t place = gsy_hash_place(supervisor->names, execution->place);
    uint64_t where = execution->frame_count ? gsy_hash_code(execution->frames[0]) : place;
    if (execution->kind == GSY_FAILED_TIMEOUT) {
        execution->what = gsy_format("no end after %ju ms", (uintmax_t)supervisor->timeout_ms);
        execution->site = fate.stalled ? place : 0;
        execution->impatient = fate.impatient;
    } else if (execution->kind == GSY_FAILED_EXIT) {
        if (!execution->what) execution->what = gsy_format("exit(%d)", number);
        execution->site = where;
    } else if (execution->kind == GSY_FAILED_SIGNAL) {
        execution->site = execution->what ? place : gsy_hash(where, execution->site);
        if (!execution->what) execution->what = describe_signal(number);
    } else if (execution->frame_count) {
        execution->site = where;
    }
}

static void read_output(const gsy_supervisor *supervisor, gsy_execution *execution) {
    execution->output = gsy_read_capture(supervisor);
    const char *report = gsy_find_report(execution->output);
    size_t size = strlen(execution->output);
    /* A report during the teardown after a failed check is only a consequence. */
    bool is_cause = execution->kind != GSY_FAILED_CHECK || supervisor->channel->reported_first;
    if (report && is_cause) {
        free(execution->message);
        execution->message = NULL;
        execution->frame_count = 0;
        gsy_read_report(report, execution);
        if (execution->kind == GSY_FAILED_LEAK && supervisor->channel->host_leaks)
            execution->site = 0;
    } else if (size > SHOWN_OUTPUT) {
        const char *tail = execution->output + size - SHOWN_OUTPUT, *line = strchr(tail, '\n');
        char *shown = gsy_format("...%s", line && line[1] ? line : tail);
        free(execution->output);
        execution->output = shown;
    }
}

static void blame_overwrite(gsy_execution *execution) {
    gsy_execution_clear(execution);
    execution->verdict = GSY_CASE_FAILED;
    execution->kind = GSY_FAILED_SIGNAL;
    execution->wrecked = true;
    execution->what = gsy_copy_string("a wild write destroyed gainsay's record of the case");
}

void gsy_read_execution(const gsy_supervisor *supervisor, gsy_fate fate, gsy_execution *execution) {
    const gsy_record *record = &supervisor->t->record;
    bool ended_badly = fate.died || fate.timed_out;
    if (!gsy_is_intact(supervisor)) {
        blame_overwrite(execution);
        return;
    }
    execution->verdict = record->verdict;
    if (record->verdict == GSY_CASE_MISUSED) {
        execution->message = gsy_format("%.*s", GSY_MESSAGE_SIZE - 1, record->message);
        return;
    }
    bool failed = record->verdict == GSY_CASE_FAILED || ended_badly;
    gsy_job_kind kind = supervisor->job.kind;
    if (!failed && kind != GSY_JOB_REPLAY && kind != GSY_JOB_DECODE) return;
    if (!read_tape(supervisor, execution)) {
        blame_overwrite(execution);
        return;
    }
    if (!failed) return;
    execution->verdict = GSY_CASE_FAILED;
    if (record->verdict == GSY_CASE_FAILED)
        read_recorded_failure(record, execution);
    else
        read_unrecorded_failure(record, fate, execution);
    locate_failure(supervisor, fate, execution);
    read_output(supervisor, execution);
}

void gsy_observe_paused(const gsy_supervisor *supervisor, const gsy_job *job) {
    gsy_execution execution = {.verdict = supervisor->t->record.verdict};
    if (gsy_is_intact(supervisor) && read_tape(supervisor, &execution) &&
        execution.verdict < GSY_CASE_FAILED)
        job->observe(job->observer, &execution, supervisor->channel->paused_after_ns);
    supervisor->channel->paused_after_ns = 0;
    gsy_execution_free(&execution);
}
