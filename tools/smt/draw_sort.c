/* Drawing sorts. A built-in sort is always drawn by its parts, with weights that favour what the
 * case has used. A term thus keeps its sorts when the steps before it are deleted. */
#include "maker.h"

#include <stdlib.h>

enum { FAMILIAR = 12 };

typedef struct {
    const char *label;
    size_t count;
    const char *const *names;
    const uint32_t *weights;
} size_menu;

#define MENU(label, names, weights) \
    { label, SMT_COUNT(names), names, weights }

/* Small sizes solve fast and have all the corner cases; large ones cross word boundaries. */
static const char *const widths[] = {"1", "2",  "3",  "4",  "5",  "7",
                                     "8", "16", "32", "33", "64", "65"};
static const uint32_t width_weights[] = {6, 8, 8, 8, 4, 3, 6, 2, 1, 1, 1, 1};
static const char *const exponents[] = {"2", "3", "4", "5", "8", "11"};
static const uint32_t exponent_weights[] = {24, 24, 16, 6, 1, 1};
static const char *const significands[] = {"2", "3", "4", "5", "6", "8", "11", "24", "53"};
static const uint32_t significand_weights[] = {2, 20, 24, 20, 16, 8, 4, 1, 1};

static bool has_used(const smt_maker *maker, smt_sort_kind kind, unsigned width,
                     unsigned exponent) {
    for (const smt_sort *sort = maker->last_sort; sort; sort = sort->earlier)
        if (sort->kind == kind && (!width || sort->width == width) &&
            (!exponent || sort->exponent == exponent))
            return true;
    return false;
}

static unsigned size_named(const char *name) { return (unsigned)strtoul(name, NULL, 10); }

static unsigned draw_size(smt_maker *maker, size_menu menu, smt_sort_kind kind) {
    uint32_t weights[SMT_COUNT(widths)];
    bool is_exponent = menu.names == exponents;
    for (size_t i = 0; i < menu.count; i++) {
        unsigned size = size_named(menu.names[i]);
        bool familiar = has_used(maker, kind, is_exponent ? 0 : size, is_exponent ? size : 0);
        weights[i] = menu.weights[i] * (familiar ? FAMILIAR * FAMILIAR / 3 : 1);
    }
    return size_named(
        menu.names[gsy_choice(maker->t, menu.label, menu.count, menu.names, weights)]);
}

static bool is_of_kind(const void *object, void *data) {
    return ((const smt_sort *)object)->kind == *(const smt_sort_kind *)data;
}

static const smt_sort *declare_new(smt_maker *maker, smt_sort_kind kind) {
    if (kind == SMT_DATATYPE) return smt_draw_datatype(maker);
    return smt_declare_sort(maker, smt_new_sort(maker, kind));
}

static const smt_sort *draw_element(smt_maker *maker, const char *label) {
    GSY_GROUP(maker->t, label);
    return smt_draw_plain_sort(maker);
}

const smt_sort *smt_draw_sort_of_kind(smt_maker *maker, smt_sort_kind kind) {
    smt_sort sort = {.kind = kind};
    switch (kind) {
    case SMT_BIT_VECTOR:
        sort.width = draw_size(maker, (size_menu)MENU("width", widths, width_weights), kind);
        break;
    case SMT_FLOAT:
        sort.exponent = draw_size(maker, (size_menu)MENU("eb", exponents, exponent_weights), kind);
        sort.width =
            draw_size(maker, (size_menu)MENU("sb", significands, significand_weights), kind);
        break;
    case SMT_ARRAY:
        sort.index = draw_element(maker, "index");
        sort.element = draw_element(maker, "element");
        break;
    case SMT_SEQUENCE: sort.element = draw_element(maker, "element"); break;
    case SMT_UNINTERPRETED:
    case SMT_DATATYPE:
        if (!smt_pool_has(maker->sorts, is_of_kind, &kind)) return declare_new(maker, kind);
        return gsy_pool_pick_if(maker->sorts, is_of_kind, &kind);
    default: break;
    }
    return smt_sort_like(maker, sort);
}

static smt_sort_kind draw_kind(smt_maker *maker, smt_sort_kind end) {
    const char *names[SMT_SORT_KINDS];
    uint32_t weights[SMT_SORT_KINDS];
    for (smt_sort_kind kind = 0; kind < end; kind++) {
        bool is_minor = kind == SMT_BOOL || kind == SMT_ROUNDING_MODE;
        names[kind] = smt_kinds[kind].name;
        weights[kind] = is_minor ? 3 : has_used(maker, kind, 0, 0) ? 2 * FAMILIAR : FAMILIAR;
        if (!(maker->theories & SMT_BIT(smt_kinds[kind].theory))) weights[kind] = 0;
    }
    return (smt_sort_kind)gsy_choice(maker->t, "sort", end, names, weights);
}

const smt_sort *smt_draw_sort(smt_maker *maker) {
    return smt_draw_sort_of_kind(maker, draw_kind(maker, SMT_REGEX));
}

const smt_sort *smt_draw_plain_sort(smt_maker *maker) {
    return smt_draw_sort_of_kind(maker, draw_kind(maker, SMT_ARRAY));
}

const smt_sort *smt_draw_new_sort(smt_maker *maker) {
    smt_sort_kind kind = draw_kind(maker, SMT_REGEX);
    if (kind == SMT_UNINTERPRETED || kind == SMT_DATATYPE) return declare_new(maker, kind);
    return smt_draw_sort_of_kind(maker, kind);
}
