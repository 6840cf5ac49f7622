/* Results, and their formats: one file for each. All strings in a result are raw text that belongs
 * to it; each format escapes them in its own way. */
#ifndef GSY_REPORT_H
#define GSY_REPORT_H

#include "core/core.h"

typedef struct {
    gsy_failure_kind kind;
    char *headline; /* what happened and in which step, with no values */
    char *detail;   /* lines: the check and its values, or where a crash was */
    char *trace;    /* lines, already laid out and escaped */
    char *output;   /* what the case printed, a sanitizer's report included */
    size_t steps, found_steps;
    uint64_t shrink_runs;
    const char *cut_short; /* why shrinking stopped early, or NULL; not owned */
    char *file, *command;  /* either may be NULL */
    char *unsaved;         /* the case itself, if it could not be saved */
} gsy_failure;

typedef struct {
    gsy_tally_kind kind;
    char *group, *name;
    uint64_t hits, rejected;
} gsy_count;

typedef struct {
    char *name;
    const char *kind; /* regular, initial, final, decision or choice; not owned */
    uint64_t visits;
} gsy_graph_state;

typedef struct {
    size_t from, to; /* indexes of states */
    char *action;    /* NULL if it is empty */
    uint32_t priority;
    bool disabled;
    uint64_t taken;
} gsy_graph_transition;

/* A state graph, with the counts of the search. Other tests have no states. */
struct gsy_graph {
    gsy_graph_state *states;
    gsy_graph_transition *transitions;
    size_t state_count, transition_count;
};

typedef enum { GSY_STATUS_PASSED, GSY_STATUS_FAILED, GSY_STATUS_INCONCLUSIVE } gsy_status;

typedef struct {
    const char *name;
    uint64_t seed, cases, discarded, steps;
    double seconds;
    bool brief;  /* the search ended at a failure or never began, so its counts mean little */
    char *doubt; /* why it is inconclusive, or NULL */
    char *error; /* misuse or bad input, which makes the exit status 2, or NULL */
    gsy_failure *failures;
    size_t failure_count, failure_capacity;
    gsy_count *counts;
    size_t count_count;
    gsy_graph graph;
    char **remarks;
    size_t remark_count, remark_capacity;
} gsy_result;

/* ---- result.c */

gsy_status gsy_result_status(const gsy_result *result);
const char *gsy_failure_kind_name(gsy_failure_kind kind);
void gsy_result_remark(gsy_result *result, char *remark); /* takes the string */
void gsy_result_free(gsy_result *result);

/* ---- trace.c */

typedef struct {
    char *bytes;
    size_t size;
} gsy_notes;

/* Steps through notes, which may be damaged. `*at` starts at 0. Returns NULL at the end. */
const char *gsy_next_note(gsy_notes notes, size_t *at, gsy_note_head *head);
char *gsy_trace_text(const gsy_tape *tape, gsy_notes notes, const gsy_names *names);

/* ---- terminal.c */

void gsy_print_failure(FILE *out, const char *test, const gsy_failure *failure);
void gsy_print_summary(FILE *out, const gsy_result *result);
void gsy_print_error(const char *format, ...) GSY_PRINTF_(1, 2);

/* ---- progress.c: one line on standard error that is rewritten, if that is a terminal */

typedef struct {
    uint64_t due_ns;
    bool on_terminal;
    int shown; /* columns */
} gsy_progress;

gsy_progress gsy_progress_start(void);
/* Whether it is time for a line. One that is `worth_logging` is also written, rarely, to a log. */
bool gsy_progress_due(gsy_progress *progress, bool worth_logging);
void gsy_progress_show(gsy_progress *progress, const char *format, ...) GSY_PRINTF_(2, 3);
void gsy_progress_clear(gsy_progress *progress);

/* ---- graphviz.c */

void gsy_write_graphviz_report(FILE *out, const gsy_result *results, size_t count);

/* ---- json.c */

void gsy_write_json_report(FILE *out, const gsy_result *results, size_t count);

#endif
