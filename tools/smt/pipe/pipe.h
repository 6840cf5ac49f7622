/* A solver on a pipe. */
#ifndef SMT_PIPE_H
#define SMT_PIPE_H

#include "pipe/child.h"

#include <wordexp.h>

enum { SMT_PATIENCE_MS = 5000 }; /* for an answer outside a case */

typedef struct {
    smt_solver base;
    char name[64];
    bool is_stranger;     /* it has no built-in profile */
    bool outlives_errors; /* by its own account */
    bool has_crashed;     /* in a probe */
    wordexp_t words;
    smt_child child;
    smt_problem problem;
} smt_pipe;

/* ---- solver.c. A probe is a process that serves no case. */

bool smt_pipe_start(smt_pipe *pipe, bool is_probe);

/* After a command that got no answer: whether it died of a defect, rather than on purpose. */
bool smt_pipe_is_crash(const smt_pipe *pipe);

/* After a probe has refused a command: reads past whatever else it says, or stops it. */
void smt_pipe_recover(smt_pipe *pipe);

/* ---- probe.c. Each of these and of the next leaves no process running. */

void smt_pipe_probe(smt_solver *solver);
bool smt_pipe_refuses_option(smt_solver *solver, const char *name, const char *value);
void smt_pipe_drop_refused(smt_pipe *pipe); /* of the profile's required options and limits */

/* ---- lists.c */

/* Adds the options and tactics that the solver lists to its profile. */
void smt_pipe_read_lists(smt_solver *solver);

/* These cut up the text that the solver has printed. */
void smt_read_option_names(smt_pipe *pipe, char *text,
                           void (*found)(smt_pipe *pipe, const char *name));
void smt_read_tactics(smt_profile *profile, char *text);

/* ---- samples.c: commands that a solver accepts if it has some theories or an operator, one on
 * each line. An operator's need the constants of its theories. The caller frees the text. */

char *smt_sample_constants(smt_theory_set theories);
char *smt_sample_of_operator(const smt_operator *op, smt_theory_set theories);

#endif
