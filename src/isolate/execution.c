/* Turning a worker's record, output and fate into an execution. The record was within reach of the
 * code under test, so nothing in it is used unchecked. */
#include "isolate/isolate.h"

#include "case/tally.h"
#include "case/weave.h"

#include <fnmatch.h>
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
           t->nodes == supervisor->nodes && t->decisions == supervisor->decisions &&
           t->names == supervisor->names && t->tallies == supervisor->tallies &&
           used <= supervisor->capacity.nodes * sizeof(gsy_node) && used % sizeof(gsy_node) == 0 &&
           t->plan.length <= supervisor->capacity.plan &&
           memcmp(&t->capacity, &supervisor->capacity, sizeof t->capacity) == 0 &&
           record->decision_nodes <= supervisor->capacity.decisions &&
           record->notes_size <= supervisor->capacity.notes && record->verdict < GSY_CASE_WRECKED &&
           record->kind < GSY_FAILURE_KINDS && record->frame_count <= GSY_FRAME_LIMIT;
}

static bool read_tape(const gsy_supervisor *supervisor, gsy_execution *execution) {
    const gsy_record *record = &supervisor->t->record;
    gsy_tape *tape = &execution->tape;
    gsy_weave(supervisor->t);
    gsy_tape_copy(tape,
                  &(gsy_tape){supervisor->nodes, (size_t)(record->next - supervisor->nodes), 0});
    size_t decision_nodes = record->decision_nodes;
    GSY_RESERVE(tape->nodes, tape->capacity, tape->length + decision_nodes);
    tape->length +=
        gsy_gather_decisions(supervisor->decisions, decision_nodes, tape->nodes + tape->length);
    execution->state = record->state;
    execution->unreached = record->reached ? record->reached - 1 : SIZE_MAX;
    execution->misfits = supervisor->channel->misfits;
    execution->notes_size = record->notes_size;
    if (record->notes_size)
        execution->notes =
            memcpy(gsy_allocate(record->notes_size, 1), supervisor->notes, record->notes_size);
    return is_well_formed(tape);
}

char *gsy_describe_signal(int number) {
    static const char *const names[NSIG] = {
        [SIGSEGV] = "SIGSEGV", [SIGBUS] = "SIGBUS",   [SIGILL] = "SIGILL",   [SIGFPE] = "SIGFPE",
        [SIGABRT] = "SIGABRT", [SIGTRAP] = "SIGTRAP", [SIGKILL] = "SIGKILL", [SIGTERM] = "SIGTERM",
        [SIGPIPE] = "SIGPIPE", [SIGALRM] = "SIGALRM", [SIGINT] = "SIGINT",   [SIGSYS] = "SIGSYS"};
    if (number > 0 && number < NSIG && names[number]) return gsy_copy_string(names[number]);
    return gsy_format("signal %d (%s)", number, strsignal(number));
}

/* Frames in libc or gainsay are passed over, up to the first of the code under test. All but a
 * faulting instruction are return addresses, just past their call. */
static void read_frames(const gsy_channel *channel, const uintptr_t *frames, size_t count,
                        bool starts_at_fault, gsy_execution *execution) {
    static const char *const own_waits[] = {"*pause", "*mutex_*lock", "*rwlock_*lock",
                                            "*spin_lock"};
    execution->frame_count = 0;
    for (size_t i = 0; i < GSY_MIN(count, GSY_FRAME_LIMIT); i++) {
        gsy_code *code = gsy_find_code(frames[i] - (i || !starts_at_fault), &channel->late);
        if (execution->frame_count || !(code->is_runtime || code->is_engine)) {
            execution->frames[execution->frame_count++] = code;
            continue;
        }
        execution->suspects_heap |= code->is_allocator && execution->kind == GSY_FAILED_SIGNAL;
        for (size_t wait = 0; code->function && wait < GSY_COUNT(own_waits); wait++)
            execution->waited_alone &= fnmatch(own_waits[wait], code->function, 0) != 0;
    }
}

/* A race is its two lines in either order, so all those of one `x++` are the same. */
static void locate_race(const gsy_supervisor *supervisor, gsy_execution *execution) {
    execution->site = execution->identity = 0;
    for (size_t i = 0; i < GSY_COUNT(supervisor->t->record.racing_sites); i++) {
        gsy_line_hashes hashes = gsy_hash_line(
            gsy_find_code(supervisor->t->record.racing_sites[i] - 1, &supervisor->channel->late));
        execution->site += hashes.line;
        execution->identity += hashes.function;
    }
}

/* What the worker recorded of its own end. For a signal or an exit, its site is the number. */
static void read_recorded_failure(const gsy_supervisor *supervisor, gsy_execution *execution) {
    const gsy_record *record = &supervisor->t->record;
    execution->kind = record->kind;
    execution->site = record->site;
    execution->identity = record->site ? record->identity : 0;
    if (record->kind == GSY_FAILED_RACE) locate_race(supervisor, execution);
    execution->place = record->failed_place;
    execution->position = record->failed_step;
    read_frames(supervisor->channel, record->frames, record->frame_count,
                record->kind == GSY_FAILED_SIGNAL || record->kind == GSY_FAILED_TIMEOUT, execution);

    char *text = gsy_format("%.*s", GSY_MESSAGE_SIZE - 1, record->message);
    bool is_message = record->kind == GSY_FAILED_CHECK || record->kind == GSY_FAILED_DEADLOCK ||
                      record->kind == GSY_FAILED_RACE;
    if (record->is_elsewhere) {
        size_t size = strcspn(text, "\n");
        execution->message = text[size] ? gsy_copy_string(text + size + 1) : NULL;
        text[size] = 0;
    }
    if (*text)
        *(is_message ? &execution->message : &execution->what) = text;
    else
        free(text);
}

/* The program's own handler may have ended the process, or raised its signal again. */
static void read_unrecorded_failure(const gsy_supervisor *supervisor, gsy_fate fate,
                                    gsy_execution *execution) {
    const gsy_record *record = &supervisor->t->record;
    const gsy_incident *handled = &supervisor->channel->handled;
    bool signalled = WIFSIGNALED(fate.status);
    int number = signalled ? WTERMSIG(fate.status) : WEXITSTATUS(fate.status);
    execution->kind = fate.timed_out || fate.overweight ? GSY_FAILED_TIMEOUT
                      : signalled                       ? GSY_FAILED_SIGNAL
                                                        : GSY_FAILED_EXIT;
    execution->place = record->place;
    execution->position = record->entered ? record->entered : execution->tape.length;
    if (execution->kind != GSY_FAILED_TIMEOUT && handled->signal &&
        handled->serial == supervisor->channel->serial &&
        (!handled->is_over || (signalled && handled->signal == number))) {
        execution->kind = GSY_FAILED_SIGNAL;
        number = handled->signal;
        if (*handled->text)
            execution->what = gsy_format("%.*s", GSY_INCIDENT_TEXT_SIZE, handled->text);
        read_frames(supervisor->channel, handled->frames, handled->frame_count, true, execution);
    }
    execution->site = execution->identity = (uint64_t)number;
}

/* Values must not enter a site, or shrinking them would seem to change the bug. */
static void locate_failure(const gsy_supervisor *supervisor, gsy_fate fate,
                           gsy_execution *execution) {
    int number = (int)execution->site;
    uint64_t place = gsy_hash_place(supervisor->names, execution->place);
    if (execution->kind == GSY_FAILED_TIMEOUT) {
        execution->kind = fate.overweight ? GSY_FAILED_MEMORY : GSY_FAILED_TIMEOUT;
        execution->what =
            fate.overweight ? gsy_format("memory use passed the limit of %ju MiB",
                                         (uintmax_t)supervisor->memory_mb)
                            : gsy_format("no end after %ju ms", (uintmax_t)supervisor->timeout_ms);
        execution->site = execution->identity = place;
        execution->impatient = fate.impatient;
        execution->starved = fate.starved;
        execution->crowded_out = fate.crowded_out;
    } else if (execution->kind == GSY_FAILED_SIGNAL && execution->what) { /* a stack overflow */
        execution->site = execution->identity = place;
        execution->suspects_heap = false;
    } else if (execution->kind == GSY_FAILED_SIGNAL || execution->kind == GSY_FAILED_EXIT ||
               execution->frame_count) {
        bool is_signal = execution->kind == GSY_FAILED_SIGNAL;
        execution->origin = execution->frame_count ? execution->frames[0] : NULL;
        uint64_t where = execution->origin ? execution->origin->hash : place;
        execution->site = is_signal ? gsy_hash(where, (uint64_t)number) : where;
        execution->identity =
            gsy_hash(execution->origin ? 0 : place, is_signal ? (uint64_t)number : 0);
        execution->is_bad_access = is_signal && (number == SIGSEGV || number == SIGBUS);
        if (is_signal) execution->what = gsy_describe_signal(number);
        if (execution->kind == GSY_FAILED_EXIT && !execution->what)
            execution->what = gsy_format("exit(%d)", number);
    }
}

static void read_report(const gsy_supervisor *supervisor, const char *report,
                        gsy_execution *execution) {
    const gsy_channel *channel = supervisor->channel;
    free(execution->message);
    execution->message = NULL;
    execution->frame_count = 0;
    execution->suspects_heap = execution->is_bad_access = false;
    gsy_read_report(report, &channel->late, execution);
    if (execution->kind == GSY_FAILED_LEAK && channel->host_leaks) {
        execution->site = 0;
        execution->origin = NULL;
    }
    if (strcmp(execution->what, "undefined behaviour") != 0) return;
    read_frames(channel, channel->report.frames, channel->report.frame_count, false, execution);
    if (execution->frame_count) execution->origin = execution->frames[0];
    if (!gsy_has_minimal_sanitizer()) return;
    /* That runtime may name no place. */
    uint64_t place = gsy_hash_place(supervisor->names, execution->place);
    execution->site = gsy_hash(execution->site, place);
    execution->identity = gsy_hash(execution->identity, place);
}

static void read_output(const gsy_supervisor *supervisor, gsy_execution *execution) {
    const gsy_incident *incident = &supervisor->channel->report;
    execution->output = gsy_read_capture(supervisor, 0);
    if (*incident->text && !gsy_find_report(execution->output)) {
        free(execution->output);
        execution->output = gsy_format("%.*s", GSY_INCIDENT_TEXT_SIZE, incident->text);
    }
    const char *report = gsy_find_report(execution->output);
    size_t size = strlen(execution->output);
    /* A report during the teardown after a failed check is only a consequence. */
    bool is_cause = execution->kind != GSY_FAILED_CHECK || supervisor->channel->reported_first;
    if (report && is_cause) {
        read_report(supervisor, report, execution);
        return;
    }
    if (execution->what && strcmp(execution->what, "SIGABRT") == 0)
        gsy_read_abort(execution->output, execution);
    if (size <= SHOWN_OUTPUT) return;
    const char *tail = execution->output + size - SHOWN_OUTPUT, *line = strchr(tail, '\n');
    char *shown = gsy_format("...%s", line && line[1] ? line : tail);
    free(execution->output);
    execution->output = shown;
}

/* An invariant only notices a bug, so the step before it tells bugs apart. */
static uint32_t find_culprit(const gsy_record *record, const gsy_execution *execution) {
    if (execution->kind == GSY_FAILED_LEAK || execution->kind == GSY_FAILED_RACE) return 0;
    if (execution->place.activity == GSY_IN_STANDING_INVARIANT) return record->culprit;
    if (execution->place.activity != GSY_IN_INVARIANT) return 0;
    if (record->culprit) return record->culprit;
    if (execution->kind == GSY_FAILED_CHECK && !execution->site) return 0; /* a front merged them */
    for (size_t at = GSY_MIN(execution->position, execution->tape.length); at--;) {
        const gsy_node *node = &execution->tape.nodes[at];
        if (node->kind == GSY_NODE_STEP && !(node->flags & GSY_FLAG_REJECTED)) return node->label;
    }
    return 0;
}

static void blame_overwrite(gsy_execution *execution) {
    gsy_execution_clear(execution);
    execution->verdict = GSY_CASE_FAILED;
    execution->kind = GSY_FAILED_SIGNAL;
    execution->wrecked = true;
    execution->what = gsy_copy_string("a wild write destroyed gainsay's record of the case");
}

/* A search must still step past the case, so there it stays a failure until the runner has it. */
static void excuse_failure(const gsy_supervisor *supervisor, gsy_execution *execution) {
    execution->excuse = supervisor->t->record.excuse;
    if (supervisor->job.kind == GSY_JOB_SEARCH) return;
    execution->verdict = GSY_CASE_DISCARDED;
    if (supervisor->job.mode == GSY_REPLAYING_SAVED)
        gsy_doubt(supervisor->t, gsy_names_text(supervisor->names, execution->excuse));
}

void gsy_read_execution(const gsy_supervisor *supervisor, gsy_fate fate, gsy_execution *execution) {
    const gsy_record *record = &supervisor->t->record;
    bool ended_badly = fate.died || fate.timed_out || fate.overweight;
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
    if (!failed && kind != GSY_JOB_REPLAY && kind != GSY_JOB_DECODE && !supervisor->job.tracing)
        return;
    if (!read_tape(supervisor, execution)) {
        blame_overwrite(execution);
        return;
    }
    if (!failed) return;
    execution->verdict = GSY_CASE_FAILED;
    execution->waited_alone = fate.timed_out && fate.waited_alone;
    execution->lacked_descriptors = supervisor->channel->lacks_descriptors;
    if (record->verdict == GSY_CASE_FAILED)
        read_recorded_failure(supervisor, execution);
    else
        read_unrecorded_failure(supervisor, fate, execution);
    if (record->verdict != GSY_CASE_FAILED || !record->is_elsewhere)
        locate_failure(supervisor, fate, execution);
    read_output(supervisor, execution);
    if (strstr(execution->output, "LeakSanitizer has encountered a fatal error")) {
        execution->verdict = GSY_CASE_MISUSED;
        execution->is_unjudged = true;
        return;
    }
    execution->culprit = find_culprit(record, execution);
    if (execution->kind == GSY_FAILED_CHECK) execution->traits = record->traits;
    if (record->excuse && execution->kind != GSY_FAILED_RACE) excuse_failure(supervisor, execution);
}

void gsy_observe_paused(const gsy_supervisor *supervisor, const gsy_job *job) {
    gsy_execution execution = {.verdict = supervisor->t->record.verdict};
    if (gsy_is_intact(supervisor) && read_tape(supervisor, &execution) &&
        execution.verdict < GSY_CASE_FAILED)
        job->observe(job->observer, &execution, supervisor->channel->paused_after_ns);
    supervisor->channel->paused_after_ns = 0;
    gsy_execution_free(&execution);
}
