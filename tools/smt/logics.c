/* Logics of SMT-LIB. A solver picks its tactics by the logic, so a narrow one reaches other code.
 */
#include "session.h"

enum {
    BV = SMT_BIT(SMT_BIT_VECTORS),
    IA = SMT_BIT(SMT_INTEGERS),
    RA = SMT_BIT(SMT_REALS),
    N = SMT_BIT(SMT_NONLINEAR),
    FP = SMT_BIT(SMT_FLOATS),
    S = SMT_BIT(SMT_STRINGS),
    UF = SMT_BIT(SMT_FUNCTIONS),
    DT = SMT_BIT(SMT_DATATYPES),
    Q = SMT_BIT(SMT_QUANTIFIERS),
};

/* The array logics are missing, since they allow only some sorts of array, and no constant ones. */
static const struct {
    const char *name;
    smt_theory_set theories;
} logics[] = {
    {"ALL", SMT_ALL_THEORIES},
    {"QF_UF", UF},
    {"QF_BV", BV},
    {"QF_UFBV", UF | BV},
    {"QF_LIA", IA},
    {"QF_LRA", RA},
    {"QF_NIA", N | IA},
    {"QF_NRA", N | RA},
    {"QF_UFLIA", UF | IA},
    {"QF_UFLRA", UF | RA},
    {"QF_UFNRA", UF | N | RA},
    {"QF_FP", FP},
    {"QF_BVFP", BV | FP},
    {"QF_SLIA", S | IA},
    {"QF_DT", DT},
    {"UF", Q | UF},
    {"BV", Q | BV},
    {"UFBV", Q | UF | BV},
    {"LIA", Q | IA},
    {"LRA", Q | RA},
    {"NIA", Q | N | IA},
    {"NRA", Q | N | RA},
    {"UFNIA", Q | UF | N | IA},
};

const char *smt_draw_logic(gsy_case *t, smt_theory_set theories) {
    const char *names[SMT_COUNT(logics)];
    size_t count = 0;
    theories &= ~SMT_BIT(SMT_BOOLEANS);
    for (size_t i = 0; i < SMT_COUNT(logics); i++)
        if (!i || logics[i].theories == theories) names[count++] = logics[i].name;
    return names[gsy_choice(t, "logic", count, names, NULL)];
}
