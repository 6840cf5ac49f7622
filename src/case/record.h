/* The record: the part of a case that its supervisor reads, even after a crash. */
#ifndef GSY_RECORD_H
#define GSY_RECORD_H

#include "case/traits.h"
#include "tape/tape.h"

typedef enum {
    GSY_CASE_RUNNING,
    GSY_CASE_PASSED,
    GSY_CASE_DISCARDED,
    GSY_CASE_FAILED,
    GSY_CASE_MISUSED, /* the test broke a rule of the API, or passed a limit */
    GSY_CASE_WRECKED, /* this or any later value: the record was overwritten */
} gsy_case_verdict;

typedef enum {
    GSY_FAILED_CHECK,
    GSY_FAILED_SIGNAL,
    GSY_FAILED_EXIT,
    GSY_FAILED_TIMEOUT,
    GSY_FAILED_SANITIZER,
    GSY_FAILED_LEAK,
    GSY_FAILED_DEADLOCK,
    GSY_FAILED_FLAKY,
    GSY_FAILED_MEMORY,
    GSY_FAILED_RACE,
    GSY_FAILURE_KINDS
} gsy_failure_kind;

typedef enum {
    GSY_IN_BODY,
    GSY_IN_SETUP,
    GSY_IN_STEP,
    GSY_IN_INVARIANT,
    GSY_IN_GUARD,
    GSY_IN_TEARDOWN,
    GSY_IN_CLEAN_UP,
    GSY_IN_STANDING_INVARIANT, /* one that the last step has no special part in */
} gsy_activity;

/* What the case is doing, and the name of the rule or invariant if there is one. */
typedef struct {
    uint16_t activity, name;
} gsy_place;

uint64_t gsy_hash_place(const gsy_names *names, gsy_place place); /* the same in every run */

enum { GSY_MESSAGE_SIZE = 8192, GSY_FRAME_LIMIT = 32 };

typedef struct {
    gsy_node *next; /* the end of the tape */
    gsy_place place;
    uint32_t entered, reached; /* see gsy_step_enter; a node's index plus one */
    uint32_t decision_nodes, notes_size;
    uint32_t misfits; /* planned values that were out of bounds */
    uint32_t beats;   /* see gsy_made_progress */
    uint32_t culprit; /* a name to put a broken invariant down to, if not the last step's */
    uint32_t verdict;
    /* While the test itself may be at fault for a failure, the name that says why; otherwise 0.
     * Such a case is discarded, with that as a doubt. A data race is a failure all the same. */
    uint16_t excuse;
    uint64_t state;          /* see gsy_mark_state */
    uint64_t reruns;         /* executions beyond the first that fronts have made within cases */
    uint64_t learning_ns;    /* that cases have spent on learning, which a budget need not count */
    bool asks_about_tracing; /* some traced case has called gsy_tracing */

    /* The first failure. Failures of one kind with the same site are the same bug. */
    uint32_t kind, failed_step, frame_count;
    gsy_place failed_place;
    uint64_t site;
    uint64_t identity; /* like the site, but the same after an edit that moves lines */
    bool is_elsewhere; /* see gsy_stop_elsewhere */
    gsy_traits traits;
    uintptr_t frames[GSY_FRAME_LIMIT];
    uintptr_t racing_sites[2]; /* of a data race, as return addresses */
    char message[GSY_MESSAGE_SIZE];
} gsy_record;

#endif
