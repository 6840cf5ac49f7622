/* Uninterpreted functions. This theory also brings uninterpreted sorts. */
#include "maker.h"

const smt_symbol *smt_draw_function(smt_maker *maker, const smt_sort *range) {
    smt_symbol *function = smt_new_symbol(maker, SMT_FUNCTION, range);
    GSY_EACH (maker->t, "domain", 1, 3)
        function->domain[function->arity++] = smt_draw_sort(maker);
    return smt_declare_symbol(maker, function);
}

static void shape_call(smt_maker *maker, smt_term *term) {
    bool exists = smt_has_symbol(maker, SMT_FUNCTION, term->sort);
    smt_draw_call(maker, term,
                  exists ? smt_pick_symbol(maker, SMT_FUNCTION, term->sort)
                         : smt_draw_function(maker, term->sort));
}

static const smt_operator operators[] = {
    {"call", "T:", .weight = 10, .shape = shape_call},
    {0},
};

const smt_theory smt_functions = {"functions", 0, operators};
