/* Linear real arithmetic, and its bridges to the integers. */
#include "maker.h"

static const smt_operator operators[] = {
    {"-:negate-real", "R:R", .weight = 2},
    {"+:real", "R:RR+", .weight = 6},
    {"-:real", "R:RR", .weight = 4},
    {"*:scale-real", "R:rR", .weight = 4},
    {"<:real", "B:RR", .weight = 5},
    {"<=:real", "B:RR", .weight = 5},
    {">:real", "B:RR", .weight = 5},
    {">=:real", "B:RR", .weight = 5},
    {"to_real", "R:I", .weight = 3},
    {"to_int", "I:R", .weight = 3},
    {"is_int", "B:R", .weight = 2, .needs = SMT_BIT(SMT_INTEGERS)},
    {0},
};

const smt_theory smt_reals = {"reals", 0, operators};
