/* clingo as a source of items for a monitor. */
#ifndef GSY_CLINGO_SOLVER_H
#define GSY_CLINGO_SOLVER_H

#include "monitor/monitor.h"

#include <gainsay/clingo.h>

#include <pthread.h>

/* ---- symbol.c */

/* A set of symbols. clingo interns them, so they are ordered and compared as plain numbers. */
typedef struct {
    size_t count;
    clingo_symbol_t sorted[];
} gsy_symbol_set;

gsy_symbol_set *gsy_symbol_set_new(const clingo_symbol_t *symbols, size_t count);
size_t gsy_symbol_set_find(const gsy_symbol_set *set, clingo_symbol_t symbol); /* or its count */

/* Returns NULL, or else clingo's message, which the caller frees. */
char *gsy_symbol_parse(const char *text, clingo_symbol_t *symbol);
char *gsy_symbol_text(clingo_symbol_t symbol); /* the caller frees it */

/* Whether the ground program has the atom, and if so its literal. */
bool gsy_symbol_literal(const clingo_control_t *control, clingo_symbol_t atom,
                        clingo_literal_t *literal);

/* ---- model.c */

void gsy_model_print(FILE *out, const void *item, void *data);

/* The symbols that the assertion expects of the program as atoms, or as shown; else NULL. */
const gsy_symbol_set *gsy_assertion_atoms(const gsy_assertion *assertion);
const gsy_symbol_set *gsy_assertion_shown(const gsy_assertion *assertion);

/* ---- solve.c */

typedef struct {
    gsy_monitor *monitor;
    gsy_clingo_options options;
    clingo_control_t *control;
    pthread_mutex_t lock; /* clingo's threads report one at a time */
    char *complaints;     /* the errors that clingo has logged */
    clingo_literal_t *assumptions;
    size_t assumption_count;
    bool skips_worse_models, saw_costs;
    gsy_symbol_set *atoms, *shown; /* all that the specification mentions */
    bool *can_show;                /* for each of `shown` */
} gsy_solving;

/* ---- load.c. A false result leaves an error in the monitor. */

bool gsy_solving_check(gsy_solving *solving, bool succeeded); /* of a call to clingo */
bool gsy_solving_prepare(gsy_solving *solving);

/* ---- mention.c: warnings about symbols that the specification has and the program lacks */

bool gsy_solving_collect_mentions(gsy_solving *solving); /* before grounding */
void gsy_solving_warn_of_atoms(gsy_solving *solving);    /* before solving */
void gsy_solving_warn_of_shown(gsy_solving *solving);    /* after it */

/* ---- hooks.c */

typedef enum {
    GSY_SOLVER_LOWER_BOUND,
    GSY_SOLVER_STATISTICS,
    GSY_SOLVER_CORE,
    GSY_SOLVER_RESULT
} gsy_solver_topic;

typedef struct {
    gsy_solver_topic topic;
    const int64_t *bound;
    const char *const *core;
    size_t count; /* of either */
    const clingo_statistics_t *step, *accumulated;
    clingo_solve_result_bitset_t result;
} gsy_solver_news;

void gsy_solving_tell(gsy_solving *solving, gsy_solver_news news);

#endif
