/* The Core theory. */
#include "maker.h"

const smt_term *smt_draw_boolean(smt_maker *maker, const smt_sort *sort) {
    return smt_apply(maker, gsy_bool(maker->t, "truth") ? "true" : "false", sort, NULL);
}

static const smt_operator operators[] = {
    {"false", "B:", .weight = 0},
    {"true", "B:", .weight = 0},
    {"not", "B:B", .weight = 6},
    {"=", "B:TT", .weight = 24},
    {"distinct", "B:TT+", .weight = 6},
    {"and", "B:BB+", .weight = 3},
    {"or", "B:BB+", .weight = 4},
    {"=>", "B:BB", .weight = 2},
    {"xor", "B:BB", .weight = 2},
    {"ite", "T:BTT", .weight = 3},
    {0},
};

const smt_theory smt_booleans = {"booleans", 0, operators};
