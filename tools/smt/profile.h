/* Profiles: what a solver can do, which options to try on it, and how to read its complaints. */
#ifndef SMT_PROFILE_H
#define SMT_PROFILE_H

#include "term.h"

enum { SMT_MAX_ENTRIES = 1024, SMT_MAX_VALUES = 32 };

typedef struct {
    char *items[SMT_MAX_ENTRIES];
    size_t count;
} smt_words;

/* The first value of each option is the solver's default. */
typedef struct {
    smt_words names;
    char *values[SMT_MAX_ENTRIES][SMT_MAX_VALUES];
    size_t value_counts[SMT_MAX_ENTRIES];
} smt_options;

/* All zero is a profile that allows everything and sets nothing. */
typedef struct {
    smt_theory_set missing_theories;
    smt_theory_set named_theories;    /* by the last list that was read */
    bool excluded[SMT_MAX_OPERATORS]; /* by the indexes of smt_operators */
    smt_options required, optional;
    smt_options limits; /* on the work of a check; each case draws their values */
    smt_words listed,
        unlisted; /* globs: which of the solver's own options to vary, and which not */
    smt_words tactics;
    smt_words untried;     /* options that the user has named, until the solver has been asked */
    bool is_guess;         /* nobody has described this solver */
    smt_words unsupported; /* parts of error messages that admit a limitation */
    smt_words internal;    /* parts of reasons for "unknown" that betray a defect */
} smt_profile;

typedef struct {
    char text[1024];
} smt_problem;

/* Returns false, for the caller to pass on. */
bool smt_complain(smt_problem *problem, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Returns its argument, unless that is NULL for lack of memory: then it says so and exits. */
void *smt_need(void *memory) __attribute__((returns_nonnull));

/* Each adds to `profile`: restrictions accumulate, and so do required options and messages, but a
 * list of optional ones or of limits replaces the earlier list. `solver` is a name from
 * (get-info :name). */
void smt_profile_add_builtin(smt_profile *profile, const char *solver);
bool smt_profile_add_json(smt_profile *profile, const char *json, smt_problem *problem);

/* For what a solver says that it has. The first says whether the profile wants an option and lacks
 * it, and the second adds it: `values` has the default first, and ends with NULL. */
bool smt_profile_wants(const smt_profile *profile, const char *option);
void smt_profile_add_option(smt_profile *profile, const char *option, const char *const *values);
void smt_profile_add_switch(smt_profile *profile, const char *option, const char *usual_value);
void smt_profile_add_tactic(smt_profile *profile, const char *tactic);

void smt_free_words(smt_words *words);
void smt_remove_option(smt_options *options, size_t index);

/* From a list of names separated by commas. */
bool smt_profile_limit_theories(smt_profile *profile, const char *list, smt_problem *problem);
bool smt_profile_exclude(smt_profile *profile, const char *list, smt_problem *problem);
bool smt_profile_limit_options(smt_profile *profile, const char *list, smt_problem *problem);

void smt_profile_free(smt_profile *profile);

/* The first of `parts` that occurs in `text`, whatever its case, or NULL. */
const char *smt_find_part(const smt_words *parts, const char *text);

#endif
