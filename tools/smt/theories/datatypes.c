/* Algebraic datatypes, recursive ones too. A selector is open on the wrong constructor. */
#include "maker.h"

#include <string.h>

typedef struct {
    smt_symbol *all[SMT_MAX_CONSTRUCTORS * (2 + SMT_MAX_ARITY)];
    size_t count;
} new_symbols;

static smt_symbol *add_symbol(smt_maker *maker, new_symbols *symbols, smt_role role,
                              const smt_sort *argument, const smt_sort *range) {
    smt_symbol *symbol = smt_new_symbol(maker, role, range);
    if (argument) symbol->domain[symbol->arity++] = argument;
    return symbols->all[symbols->count++] = symbol;
}

/* The first constructor never recurs, so the datatype has values. */
static const smt_sort *draw_field_sort(smt_maker *maker, const smt_sort *datatype) {
    if (datatype->constructor_count && gsy_bool(maker->t, "recurs")) return datatype;
    smt_theory_set theories = maker->theories;
    if (!smt_has_symbol(maker, SMT_CONSTRUCTOR, NULL)) maker->theories &= ~SMT_BIT(SMT_DATATYPES);
    const smt_sort *sort = smt_draw_sort(maker);
    maker->theories = theories;
    return sort;
}

static smt_constructor draw_constructor(smt_maker *maker, new_symbols *symbols,
                                        const smt_sort *datatype) {
    smt_symbol *make = add_symbol(maker, symbols, SMT_CONSTRUCTOR, NULL, datatype);
    smt_symbol *test =
        add_symbol(maker, symbols, SMT_TESTER, datatype, smt_plain_sort(maker, SMT_BOOL));
    memcpy(test->name, make->name, sizeof test->name);
    smt_constructor constructor = {.make = make, .test = test};
    GSY_EACH (maker->t, "fields", 0, 2) {
        const smt_sort *sort = draw_field_sort(maker, datatype);
        constructor.fields[make->arity] = add_symbol(maker, symbols, SMT_SELECTOR, datatype, sort);
        make->domain[make->arity++] = sort;
    }
    return constructor;
}

const smt_sort *smt_draw_datatype(smt_maker *maker) {
    smt_sort *datatype = smt_new_sort(maker, SMT_DATATYPE);
    new_symbols symbols = {.count = 0};
    GSY_EACH (maker->t, "constructors", 1, SMT_MAX_CONSTRUCTORS) {
        smt_constructor constructor = draw_constructor(maker, &symbols, datatype);
        datatype->constructors[datatype->constructor_count++] = constructor;
    }
    smt_declare_sort(maker, datatype);
    for (size_t i = 0; i < symbols.count; i++)
        smt_declare_symbol(maker, symbols.all[i]);
    return datatype;
}

static void shape_construct(smt_maker *maker, smt_term *term) {
    smt_draw_call(maker, term, smt_pick_symbol(maker, SMT_CONSTRUCTOR, term->sort));
}

static bool has_selector(const smt_maker *maker, const smt_sort *sort) {
    return smt_has_symbol(maker, SMT_SELECTOR, sort);
}

static void shape_select(smt_maker *maker, smt_term *term) {
    const smt_symbol *selector = smt_pick_symbol(maker, SMT_SELECTOR, term->sort);
    if (selector->domain[0]->constructor_count > 1) term->flags |= SMT_OPEN;
    smt_draw_call(maker, term, selector);
}

static void shape_test(smt_maker *maker, smt_term *term) {
    if (!smt_has_symbol(maker, SMT_TESTER, NULL)) smt_draw_datatype(maker);
    smt_draw_call(maker, term, smt_pick_symbol(maker, SMT_TESTER, NULL));
}

static const smt_operator operators[] = {
    {"constructor", "D:", .weight = 16, .shape = shape_construct},
    {"selector", "T:D", .weight = 6, .shape = shape_select, .fits = has_selector},
    {"tester", "B:D", .weight = 10, .shape = shape_test},
    {0},
};

const smt_theory smt_datatypes = {"datatypes", 0, operators};
