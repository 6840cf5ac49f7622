/* What a solver has and lacks, by its own account. */
#include "solver.h"

#include <string.h>

static bool has_lost_theory(const smt_gaps *gaps, smt_theory_id theory) {
    bool has_some = !smt_theories[theory]->operators->name;
    for (const smt_operator *op = smt_theories[theory]->operators; op->name; op++) {
        bool is_missing = gaps->operators[smt_find_operator(op->name)];
        if (is_missing && !op->weight) return true;
        has_some |= !is_missing;
    }
    return !has_some || smt_theories[theory]->needs & gaps->theories;
}

/* A theory needs only those before it. */
void smt_spread_gaps(smt_gaps *gaps) {
    for (smt_theory_id theory = SMT_BOOLEANS + 1; theory < SMT_THEORY_COUNT; theory++)
        if (has_lost_theory(gaps, theory)) gaps->theories |= SMT_BIT(theory);
}

void smt_take_listed(smt_solver *solver) {
    if (solver->profile.listed.count) solver->read_lists(solver);
    smt_free_words(&solver->profile.listed);
}

static bool is_refused(smt_solver *solver, const smt_options *options, size_t at) {
    const smt_words *untried = &solver->profile.untried;
    const char *name = options->names.items[at];
    size_t word = 0, value = 0;
    while (word < untried->count && strcmp(untried->items[word], name) != 0)
        word++;
    while (word < untried->count && value < options->value_counts[at] &&
           solver->refuses_option(solver, name, options->values[at][value]))
        value++;
    return value == options->value_counts[at];
}

bool smt_try_options(smt_solver *solver, smt_problem *problem) {
    smt_profile *profile = &solver->profile;
    const smt_options *always_set[] = {&profile->required, &profile->limits};
    bool is_fine = true;
    for (size_t i = 0; i < SMT_COUNT(always_set); i++)
        for (size_t at = 0; is_fine && at < always_set[i]->names.count; at++)
            is_fine = !is_refused(solver, always_set[i], at) ||
                      smt_complain(problem,
                                   "%s refuses the option `%s` under the profile's `%s`, so no "
                                   "case could run; check its spelling and its value",
                                   solver->name, always_set[i]->names.items[at],
                                   i ? "limits" : "required");
    for (size_t at = profile->optional.names.count; is_fine && at--;) {
        if (!is_refused(solver, &profile->optional, at)) continue;
        fprintf(stderr,
                "gainsay-smt: %s refuses the profile's option `%s`, so it is left out; check its "
                "spelling and its values\n",
                solver->name, profile->optional.names.items[at]);
        smt_remove_option(&profile->optional, at);
    }
    smt_free_words(&profile->untried);
    return is_fine;
}
