/* Drawing whole arrays and byte strings. */
#include "core/core.h"

#define NARROW_INTO(type, items, nodes, count) \
    for (size_t i = 0; i < (count); i++)       \
    ((type *)(items))[i] = (type)(nodes)[i].value

static void store_integers(void *items, size_t item_size, const gsy_node *nodes, size_t count) {
    switch (item_size) {
    case 1: NARROW_INTO(uint8_t, items, nodes, count); break;
    case 2: NARROW_INTO(uint16_t, items, nodes, count); break;
    case 4: NARROW_INTO(uint32_t, items, nodes, count); break;
    default: NARROW_INTO(uint64_t, items, nodes, count); break;
    }
}

static size_t draw_array(gsy_case *t, const char *label, void *items, size_t item_size,
                         size_t min_count, size_t max_count, gsy_node_kind kind, gsy_number min,
                         gsy_number max) {
    if (item_size != 1 && item_size != 2 && item_size != 4 && item_size != 8)
        gsy_misuse(t, "array `%s`: items have 1, 2, 4 or 8 bytes, not %zu", label, item_size);
    if (min > max) gsy_misuse(t, "array `%s`: min is above max", label);
    gsy_number values = (gsy_number)1 << (8 * item_size - (min < 0));
    if (min < -values || max >= values)
        gsy_misuse(t, "array `%s`: the bounds do not fit in items of %zu bytes", label, item_size);
    gsy_scope_ list = gsy_list_open(t, label, min_count, max_count, 0);
    const gsy_node *nodes = gsy_draw_integers(t, kind, list.left, (uint64_t)min, (uint64_t)max);
    store_integers(items, item_size, nodes, list.left);
    gsy_scope_close_(&list);
    return list.left;
}

size_t gsy_int_array(gsy_case *t, const char *label, void *items, size_t item_size,
                     size_t min_count, size_t max_count, int64_t min, int64_t max) {
    return draw_array(t, label, items, item_size, min_count, max_count, GSY_NODE_INT, min, max);
}

size_t gsy_uint_array(gsy_case *t, const char *label, void *items, size_t item_size,
                      size_t min_count, size_t max_count, uint64_t min, uint64_t max) {
    return draw_array(t, label, items, item_size, min_count, max_count, GSY_NODE_UINT, min, max);
}

size_t gsy_double_array(gsy_case *t, const char *label, double *items, size_t min_count,
                        size_t max_count, double min, double max) {
    if (!(min <= max)) gsy_misuse(t, "array `%s`: min is above max, or a bound is NaN", label);
    gsy_scope_ list = gsy_list_open(t, label, min_count, max_count, 0);
    for (size_t i = 0; i < list.left; i++)
        items[i] = gsy_double(t, NULL, min, max);
    gsy_scope_close_(&list);
    return list.left;
}

uint8_t *gsy_bytes(gsy_case *t, const char *label, size_t min, size_t max, size_t *size) {
    gsy_scope_ list = gsy_list_open(t, label, min, max, GSY_FLAG_BYTES);
    uint8_t *bytes = gsy_alloc(t, list.left);
    store_integers(bytes, 1, gsy_draw_integers(t, GSY_NODE_UINT, list.left, 0, 255), list.left);
    gsy_scope_close_(&list);
    if (size) *size = list.left;
    return bytes;
}
