/* Quantifiers, each over one variable of any sort. */
#include "maker.h"

static void shape_binder(smt_maker *maker, smt_term *term) {
    const smt_symbol *variable = smt_new_symbol(maker, SMT_VARIABLE, smt_draw_sort(maker));
    smt_add_argument(term, smt_symbol_term(maker, variable));
    maker->variables[maker->variable_count++] = variable;
    smt_add_argument(term, smt_draw_term(maker, term->sort));
    maker->variable_count--;
}

static const smt_operator operators[] = {
    {"forall", "B:TB", .weight = 14, .flags = SMT_QUANTIFIED, .shape = shape_binder},
    {"exists", "B:TB", .weight = 8, .flags = SMT_QUANTIFIED, .shape = shape_binder},
    {0},
};

const smt_theory smt_quantifiers = {"quantifiers", 0, operators};
