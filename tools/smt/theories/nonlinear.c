/* The arithmetic that SMT-LIB's linear logics leave out. Division by zero is left open. */
#include "maker.h"

static const smt_operator operators[] = {
    {"*:int", "I:II+", .weight = 5},
    {"abs", "I:I", .weight = 2},
    {"div:by-number", "I:Ii", .weight = 3, .shape = smt_shape_by_nonzero},
    {"mod:by-number", "I:Ii", .weight = 3, .shape = smt_shape_by_nonzero},
    {"div", "I:II", .weight = 1, .flags = SMT_OPEN},
    {"mod", "I:II", .weight = 1, .flags = SMT_OPEN},
    {"*:real", "R:RR+", .weight = 5},
    {"/:by-number", "R:Rr", .weight = 2, .shape = smt_shape_by_nonzero},
    {"/", "R:RR", .weight = 1, .flags = SMT_OPEN},
    {0},
};

const smt_theory smt_nonlinear = {"nonlinear", 0, operators};
