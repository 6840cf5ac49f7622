/* What a back end is: something that runs SMT-LIB's commands, given as data. */
#ifndef SMT_SOLVER_H
#define SMT_SOLVER_H

#include "profile.h"

typedef enum {
    SMT_SET_OPTION, /* name, value */
    SMT_SET_LOGIC,  /* name */
    SMT_DECLARE_SORT,
    SMT_DECLARE_SYMBOL,
    SMT_MAKE_TERM, /* one term; only an API has anything to do */
    SMT_ASSERT,    /* one term, and a name if it may be in a core */
    SMT_CHECK,     /* the terms are the assumptions; or, in Z3, tactics */
    SMT_GET_REASON,
    SMT_GET_VALUE, /* one term; with a value, of whether the term equals that */
    SMT_GET_MODEL,
    SMT_GET_CORE,
    SMT_GET_ASSUMPTIONS,
    SMT_PUSH, /* count */
    SMT_POP,  /* count */
    SMT_RESET_ASSERTIONS,
    SMT_RESET,
    SMT_SIMPLIFY, /* one term; Z3's own */
    SMT_VERBS
} smt_verb;

typedef struct {
    smt_verb verb;
    const char *name, *value;
    const smt_sort *sort;
    const smt_symbol *symbol;
    const smt_term *const *terms;
    size_t count;
    const char *const *tactics;        /* ends with NULL */
    const smt_term *const *assertions; /* all that tactics apply to */
    size_t assertion_count;
} smt_command;

typedef enum {
    SMT_DONE,
    SMT_SAT,
    SMT_UNSAT,
    SMT_UNKNOWN,
    SMT_TRUE, /* the value asked for; any other value is SMT_DONE */
    SMT_FALSE,
    SMT_ERROR,
    SMT_BROKEN, /* it died, or answered nonsense */
} smt_outcome;

/* The text is a message, a reason, a list of names or a model. It lasts until the next command. */
typedef struct {
    smt_outcome outcome;
    const char *text;
} smt_reply;

/* What a solver lacks, by its back end's own account. */
typedef struct {
    smt_theory_set theories;
    smt_logic_set logics;
    bool operators[SMT_MAX_OPERATORS], verbs[SMT_VERBS];
} smt_gaps;

/* Adds the theories that have lost their literals or all their operators, and those that need them.
 */
void smt_spread_gaps(smt_gaps *gaps);

/* A solver is kept from one case to the next, which is what makes cases cheap. */
typedef struct smt_solver smt_solver;
struct smt_solver {
    const char *name;
    smt_profile profile;
    smt_gaps gaps;
    bool prints_values; /* the text of a value or a model is SMT-LIB, and may be sent back */
    void (*begin)(smt_solver *solver, gsy_case *t); /* may be NULL */
    smt_reply (*run)(smt_solver *solver, const smt_command *command);
    void (*end)(smt_solver *solver, bool is_reset); /* unless it is, the next case starts anew */
    void (*release)(smt_solver *solver);

    /* Adds to the profile the options and tactics that the solver lists and the profile wants. */
    void (*read_lists)(smt_solver *solver);

    /* Outside a case: whether it would refuse to set the option. */
    bool (*refuses_option)(smt_solver *solver, const char *name, const char *value);

    /* Optional: finds the gaps again, since options that the profile now requires may close some.
     */
    void (*probe)(smt_solver *solver);

    /* Optional: says that the last reply shows a defect, for a program that reproduces it. With
     * NULL, the defect is the other solver's. */
    void (*blame)(smt_solver *solver, const char *message);
};

/* Serves the profile's `listed`, once, so that a later list of options can replace what it adds. */
void smt_take_listed(smt_solver *solver);

/* Asks about the options that the user has named. One to vary that the solver refuses is left out,
 * with a note; one that every case sets is a problem. */
bool smt_try_options(smt_solver *solver, smt_problem *problem);

smt_solver *smt_z3_new(void);
smt_solver *smt_cvc5_new(void); /* only in a build with SMT_HAS_CVC5 */

/* Starts the command once, to see that it speaks SMT-LIB. If not, returns NULL and says why. */
smt_solver *smt_pipe_new(const char *command, smt_problem *problem);

/* ---- print.c */

extern const char *const smt_verb_names[SMT_VERBS];

/* Returns the command as SMT-LIB, empty if it has no such form. The caller frees it. */
char *smt_command_text(const smt_command *command);

#endif
