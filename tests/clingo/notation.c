#include "notation.h"

#include "../monitor/quantifiers.h"

#include <stdlib.h>
#include <string.h>

static const char *next_word(notation *text) {
    const char *word = strsep(&text->rest, " ");
    if (!word && !text->problem) text->problem = "(the end)";
    return word ? word : "";
}

static void object_to(notation *text, const char *word) {
    if (!text->problem) text->problem = word;
}

static uint64_t next_number(notation *text, uint64_t max) {
    const char *word = next_word(text);
    char *end;
    uint64_t number = strtoull(word, &end, 10);
    if (end != word && !*end && *word != '-' && number <= max) return number;
    object_to(text, word);
    return 0;
}

static size_t next_length(notation *text) {
    return next_number(text, text->rest ? strlen(text->rest) : 0);
}

static void *allocate_list(size_t count) {
    void *list = calloc(count + 1, sizeof(void *));
    if (!list) abort();
    return list;
}

static gsy_assertion *read_symbols(notation *text, gsy_assertion *(*make)(const char *)) {
    char *list;
    size_t size, count = next_length(text);
    FILE *out = open_memstream(&list, &size);
    if (!out) abort();
    for (size_t i = 0; i < count; i++)
        fprintf(out, "%s%s", i ? ", " : "", next_word(text));
    fclose(out);
    gsy_assertion *assertion = make(list);
    free(list);
    return assertion;
}

static gsy_assertion *read_assertion(notation *text);

static gsy_assertion *read_assertions(notation *text,
                                      gsy_assertion *(*make)(gsy_assertion *const *, size_t)) {
    size_t count = next_length(text);
    gsy_assertion **operands = allocate_list(count);
    for (size_t i = 0; i < count; i++)
        operands[i] = read_assertion(text);
    gsy_assertion *assertion = make(operands, count);
    free(operands);
    return assertion;
}

static gsy_assertion *read_assertion(notation *text) {
    const char *word = next_word(text);
    if (!strcmp(word, "contains")) return gsy_clingo_contains(next_word(text));
    if (!strcmp(word, "equals")) return read_symbols(text, gsy_clingo_equals);
    if (!strcmp(word, "subset_of")) return read_symbols(text, gsy_clingo_subset_of);
    if (!strcmp(word, "superset_of")) return read_symbols(text, gsy_clingo_superset_of);
    if (!strcmp(word, "optimal")) return gsy_clingo_optimal();
    if (!strcmp(word, "true")) return gsy_item_true();
    if (!strcmp(word, "false")) return gsy_item_false();
    if (!strcmp(word, "not")) return gsy_item_not(read_assertion(text));
    if (!strcmp(word, "and")) return read_assertions(text, gsy_item_and);
    if (!strcmp(word, "or")) return read_assertions(text, gsy_item_or);
    if (!strcmp(word, "equivalent")) return read_assertions(text, gsy_item_equivalent);
    if (!strcmp(word, "implies")) {
        gsy_assertion *premise = read_assertion(text);
        return gsy_item_implies(premise, read_assertion(text));
    }
    object_to(text, word);
    return NULL;
}

static gsy_spec *read_quantified(notation *text) {
    const char *word = next_word(text);
    const named_quantifier *quantifier = find_quantifier(word);
    if (!quantifier) {
        object_to(text, word);
        return NULL;
    }
    uint64_t count = quantifier->counted ? next_number(text, UINT64_MAX) : 0;
    return apply_quantifier(quantifier, count, read_assertion(text));
}

static gsy_spec *read_spec(notation *text);

static gsy_spec *read_junction(notation *text, bool is_and) {
    gsy_junction_options options = GSY_INIT(gsy_junction_options, .no_short_circuit = false, );
    options.no_short_circuit = !next_number(text, 1);
    options.feed_certain = !next_number(text, 1);
    text->lingers |= options.no_short_circuit || options.feed_certain;
    size_t count = next_length(text);
    gsy_spec **operands = allocate_list(count);
    for (size_t i = 0; i < count; i++)
        operands[i] = read_spec(text);
    gsy_spec *spec = (is_and ? gsy_and : gsy_or)(operands, count, &options);
    free(operands);
    return spec;
}

static gsy_spec *read_spec(notation *text) {
    const char *word = next_word(text);
    if (!strcmp(word, "ASSERT")) return read_quantified(text);
    if (!strcmp(word, "NOT")) return gsy_not(read_spec(text));
    if (!strcmp(word, "AND") || !strcmp(word, "OR")) return read_junction(text, *word == 'A');
    if (!strcmp(word, "TRUE") || !strcmp(word, "FALSE"))
        return gsy_constant(*word == 'T', next_number(text, 1));
    object_to(text, word);
    return NULL;
}

gsy_spec *read_notation(notation *text) {
    gsy_spec *spec = read_spec(text);
    if (text->rest && *text->rest) object_to(text, text->rest);
    return spec;
}
