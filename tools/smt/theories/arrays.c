/* Arrays with extensionality, and constant arrays, which most solvers add. */
#include "maker.h"

static bool has_values(const smt_maker *maker, const smt_sort *array) {
    (void)maker;
    return smt_kinds[array->element->kind].draw_value;
}

static const smt_operator operators[] = {
    {"select", "E:AX", .weight = 10},
    {"store", "A:AXE", .weight = 16},
    {"const", "A:e", .weight = 5, .flags = SMT_QUALIFIED, .fits = has_values},
    {0},
};

const smt_theory smt_arrays = {"arrays", 0, operators};
