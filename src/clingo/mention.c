/* A misspelt atom makes "no model has it" true. These warnings say so. */
#include "clingo/solver.h"

#include <stdlib.h>

enum { MENTION_WARNINGS_MAX = 20 };

typedef const gsy_symbol_set *mention_reader(const gsy_assertion *assertion);

typedef struct {
    mention_reader *read;
    clingo_symbol_t *symbols;
    size_t count, capacity;
} mention_list;

static void mentions_in_assertion(mention_list *list, const gsy_assertion *assertion) {
    const gsy_symbol_set *set = list->read(assertion);
    for (size_t i = 0; set && i < set->count; i++) {
        GSY_RESERVE(list->symbols, list->capacity, list->count + 1);
        list->symbols[list->count++] = set->sorted[i];
    }
    for (size_t i = 0; i < assertion->part.count; i++)
        mentions_in_assertion(list, (const gsy_assertion *)assertion->part.operands[i]);
}

static void mentions_in_place(mention_list *list, const gsy_spec_place *place) {
    for (size_t i = 0; i < place->spec->assertion_count; i++)
        mentions_in_assertion(list, place->checks[i].assertion);
    for (size_t i = 0; i < place->count; i++)
        mentions_in_place(list, &place->operands[i]);
}

static gsy_symbol_set *mentioned_symbols(const gsy_monitor *monitor, mention_reader *read) {
    mention_list list = {.read = read};
    mentions_in_place(&list, &monitor->top);
    gsy_symbol_set *set = gsy_symbol_set_new(list.symbols, list.count);
    free(list.symbols);
    return set;
}

static bool observe_shown_atom(clingo_symbol_t symbol, clingo_atom_t atom, void *data) {
    (void)atom;
    gsy_solving *solving = data;
    solving->can_show[gsy_symbol_set_find(solving->shown, symbol)] = true;
    return true;
}

static bool observe_shown_term(clingo_symbol_t symbol, const clingo_literal_t *condition,
                               size_t size, void *data) {
    (void)condition, (void)size;
    return observe_shown_atom(symbol, 0, data);
}

bool gsy_solving_collect_mentions(gsy_solving *solving) {
    static const clingo_ground_program_observer_t observer = {.output_atom = observe_shown_atom,
                                                              .output_term = observe_shown_term};
    solving->atoms = mentioned_symbols(solving->monitor, gsy_assertion_atoms);
    solving->shown = mentioned_symbols(solving->monitor, gsy_assertion_shown);
    solving->can_show = gsy_allocate(solving->shown->count + 1, sizeof(bool));
    return !solving->shown->count ||
           gsy_solving_check(solving, clingo_control_register_observer(solving->control, &observer,
                                                                       false, solving));
}

static void warn_of_symbol(gsy_solving *solving, const char *words, clingo_symbol_t symbol,
                           size_t number) {
    if (number > MENTION_WARNINGS_MAX) return;
    char *text = gsy_symbol_text(symbol);
    char *line = gsy_format("the program %s %s%s", words, text,
                            number == MENTION_WARNINGS_MAX ? "; no more of these are listed" : "");
    gsy_monitor_warn_(solving->monitor, line);
    free(line);
    free(text);
}

void gsy_solving_warn_of_atoms(gsy_solving *solving) {
    clingo_literal_t literal;
    for (size_t i = 0, warned = 0; i < solving->atoms->count; i++)
        if (!gsy_symbol_literal(solving->control, solving->atoms->sorted[i], &literal))
            warn_of_symbol(solving, "has no atom", solving->atoms->sorted[i], ++warned);
}

void gsy_solving_warn_of_shown(gsy_solving *solving) {
    for (size_t i = 0, warned = 0; i < solving->shown->count; i++)
        if (!solving->can_show[i])
            warn_of_symbol(solving, "never shows", solving->shown->sorted[i], ++warned);
}
