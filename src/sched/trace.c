/* The schedule of a failure, with a column for each thread. A turn is what one thread did between
 * two switches. The worker keeps the first and the latest turns in a note, updating it as it goes,
 * so that the supervisor finds it complete even after a crash. */
#include "sched/attach.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_TURNS = 24,
    LATEST_TURNS = 40,
    TURN_STEPS = 12, /* the latest of each turn */
    TABLE_WIDTH = 72,
    COLUMN_WIDTH_MAX = 24,
    COLUMN_WIDTH_MIN = 10,
};

typedef struct {
    gsy_moment moment;
    uint32_t cause; /* a gsy_wake for a step; a gsy_switch_reason for the end of a turn */
} traced_step;

typedef struct {
    uint32_t thread, is_over;
    uint64_t step_count;
    traced_step steps[TURN_STEPS], end;
} traced_turn;

typedef struct {
    uint64_t turn_count, preemptions, thread_count;
    traced_turn turns[FIRST_TURNS + LATEST_TURNS];
} traced_run;

static size_t turn_index(uint64_t turn) {
    return turn < FIRST_TURNS ? turn : FIRST_TURNS + (turn - FIRST_TURNS) % LATEST_TURNS;
}

/* ---- In the worker */

static traced_run *current_trace;

void gsy_trace_begin(gsy_case *t) {
    current_trace = gsy_note_space(t, GSY_NOTE_SCHEDULE, sizeof *current_trace);
}

static traced_turn *open_turn(uint32_t thread) {
    traced_run *run = current_trace;
    traced_turn *last = &run->turns[turn_index(run->turn_count - !!run->turn_count)];
    if (run->turn_count && last->thread == thread && !last->is_over) return last;
    traced_turn *turn = &run->turns[turn_index(run->turn_count++)];
    *turn = (traced_turn){.thread = thread};
    run->thread_count = GSY_MAX(run->thread_count, thread + UINT64_C(1));
    return turn;
}

void gsy_trace_step(void *context, const gsy_moment *moment, gsy_wake wake) {
    const gsy_case *t = context;
    if (t->record.verdict != GSY_CASE_RUNNING) return;
    traced_turn *turn = open_turn(moment->thread);
    /* What the first thread does alone at the start is in the case's own trace. */
    if (current_trace->turn_count == 1 && !turn->step_count && moment->operation != GSY_OP_CREATE)
        return;
    turn->steps[turn->step_count++ % TURN_STEPS] = (traced_step){*moment, wake};
}

void gsy_trace_switch(const gsy_case *t, const gsy_moment *next, gsy_switch_reason why) {
    if (t->record.verdict != GSY_CASE_RUNNING) return;
    traced_turn *turn = open_turn(next->thread);
    turn->end = (traced_step){*next, why};
    turn->is_over = true;
    current_trace->preemptions += why == GSY_SWITCH_PREEMPTED;
}

/* ---- In the supervisor */

typedef struct {
    uintptr_t address;
    char *place;
} known_place;

typedef struct {
    FILE *out;
    int column_width, column_count;
    known_place *places;
    size_t place_count, place_capacity;
} table_writer;

/* "file:line", or as much as is known. */
static const char *place_of_moment(table_writer *writer, const gsy_moment *moment) {
    if (!moment->site) return "";
    uintptr_t address = (uintptr_t)moment->site - (moment->operation != GSY_OP_START);
    for (size_t i = 0; i < writer->place_count; i++)
        if (writer->places[i].address == address) return writer->places[i].place;
    char *code = gsy_describe_code(address);
    const char *bracket = strrchr(code, '(');
    char *place =
        bracket ? gsy_format("%.*s", (int)strlen(bracket) - 2, bracket + 1) : gsy_copy_string(code);
    free(code);
    GSY_RESERVE(writer->places, writer->place_capacity, writer->place_count + 1);
    writer->places[writer->place_count++] = (known_place){address, place};
    return place;
}

static void begin_cell(const table_writer *writer, uint32_t thread) {
    int column = (int)(thread % (uint32_t)writer->column_count);
    fprintf(writer->out, "    %*s", column * writer->column_width, "");
    if (thread >= (uint32_t)writer->column_count) fprintf(writer->out, "[%" PRIu32 "] ", thread);
}

static void write_operation(FILE *out, const gsy_moment *moment) {
    fputs(gsy_operation_name(moment->operation), out);
    if (moment->operation >= GSY_OP_COMMAND && moment->operation <= GSY_OP_CANCEL)
        fprintf(out, " %" PRIu32, moment->subject);
}

static void write_place(FILE *out, const char *place) {
    gsy_write_plain(out, place, strlen(place));
    if (*place) fputs("  ", out);
}

/* Steps on one line of source share a row. A run of the same step is written once. */
static void write_turn_steps(table_writer *writer, const traced_turn *turn) {
    uint64_t first = turn->step_count - GSY_MIN(turn->step_count, TURN_STEPS);
    if (first) {
        begin_cell(writer, turn->thread);
        fprintf(writer->out, "(%" PRIu64 " more)\n", first);
    }
    const traced_step *previous = NULL;
    for (uint64_t i = first; i < turn->step_count; i++) {
        const traced_step *step = &turn->steps[i % TURN_STEPS];
        const char *place = place_of_moment(writer, &step->moment);
        if (previous && *place && !strcmp(place, place_of_moment(writer, &previous->moment))) {
            if (step->moment.operation == previous->moment.operation &&
                step->moment.subject == previous->moment.subject && step->cause == previous->cause)
                continue;
            fputs(", ", writer->out);
        } else {
            if (previous) fputc('\n', writer->out);
            begin_cell(writer, turn->thread);
            write_place(writer->out, place);
        }
        write_operation(writer->out, &step->moment);
        if (step->cause == GSY_WAKE_SPURIOUS) fputs(" ends spuriously", writer->out);
        if (step->cause == GSY_WAKE_TIMED_OUT && step->moment.operation != GSY_OP_SLEEP)
            fputs(" times out", writer->out);
        previous = step;
    }
    if (previous) fputc('\n', writer->out);
}

static void write_turn_end(table_writer *writer, const traced_turn *turn) {
    static const char *const reasons[] = {
        [GSY_SWITCH_PREEMPTED] = "PREEMPTED before ", [GSY_SWITCH_WAITS] = "waits at ",
        [GSY_SWITCH_YIELDS] = "gives way at ",        [GSY_SWITCH_SPINS] = "spins at ",
        [GSY_SWITCH_TURN_OVER] = "out of time at ",   [GSY_SWITCH_ENDS] = "",
    };
    if (!turn->is_over || turn->end.cause >= GSY_COUNT(reasons)) return;
    const gsy_moment *moment = &turn->end.moment;
    begin_cell(writer, turn->thread);
    write_place(writer->out, place_of_moment(writer, moment));
    /* The thread exists by the time that its creator comes to that point. */
    bool after = moment->operation == GSY_OP_CREATE && turn->end.cause == GSY_SWITCH_PREEMPTED;
    fputs(after ? "PREEMPTED in " : reasons[turn->end.cause], writer->out);
    write_operation(writer->out, moment);
    fputc('\n', writer->out);
}

static void write_table_head(table_writer *writer, const traced_run *run) {
    writer->column_count =
        (int)GSY_MIN(GSY_MAX(run->thread_count, 1), TABLE_WIDTH / COLUMN_WIDTH_MIN + 4);
    int width = TABLE_WIDTH / writer->column_count;
    writer->column_width = GSY_MAX(GSY_MIN(width, COLUMN_WIDTH_MAX), COLUMN_WIDTH_MIN);
    fprintf(writer->out, "  schedule, with %" PRIu64 " preemption%s:\n    ", run->preemptions,
            run->preemptions == 1 ? "" : "s");
    for (int thread = 0; thread < writer->column_count; thread++) {
        bool last = thread + 1 == writer->column_count;
        fprintf(writer->out, "thread %-*d", last ? 0 : writer->column_width - 7, thread);
    }
    fputc('\n', writer->out);
}

void gsy_write_trace(FILE *out, const char *note, size_t size) {
    if (size != sizeof(traced_run)) return;
    traced_run *run = memcpy(gsy_allocate(1, size), note, size);
    table_writer writer = {.out = out};
    if (run->turn_count > 1 || run->turns[0].is_over) write_table_head(&writer, run);
    for (uint64_t i = 0; writer.column_count && i < run->turn_count; i++) {
        if (i == FIRST_TURNS && run->turn_count > GSY_COUNT(run->turns)) {
            i = run->turn_count - LATEST_TURNS;
            fprintf(out, "    (%" PRIu64 " more turns)\n", i - FIRST_TURNS);
        }
        write_turn_steps(&writer, &run->turns[turn_index(i)]);
        write_turn_end(&writer, &run->turns[turn_index(i)]);
    }
    for (size_t i = 0; i < writer.place_count; i++)
        free(writer.places[i].place);
    free(writer.places);
    free(run);
}
