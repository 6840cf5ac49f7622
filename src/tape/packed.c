#include "tape/packed.h"

#include <string.h>

gsy_number gsy_load_item(const void *items, gsy_item_type type, size_t index) {
    uint64_t value = 0;
    unsigned unused = 64 - 8U * type.width;
    memcpy(&value, (const char *)items + index * type.width, type.width);
    return type.is_signed ? (gsy_number)((int64_t)(value << unused) >> unused) : value;
}

void gsy_store_item(void *items, gsy_item_type type, size_t index, gsy_number value) {
    memcpy((char *)items + index * type.width, &(uint64_t){(uint64_t)value}, type.width);
}

void gsy_pack(gsy_node *nodes, uint16_t depth, const void *items, gsy_item_type type,
              size_t count) {
    const char *bytes = items, *end = bytes + count * type.width;
    gsy_node node = {.label = gsy_packed_label(type, (size_t)GSY_PACKED_SIZE / type.width),
                     depth,
                     GSY_NODE_PACKED};
    for (; end - bytes >= GSY_PACKED_SIZE; bytes += GSY_PACKED_SIZE, nodes++) {
        memcpy(nodes, bytes, GSY_PACKED_SIZE);
        memcpy(&nodes->label, &node.label, sizeof node - GSY_PACKED_SIZE);
    }
    node.label = gsy_packed_label(type, (size_t)(end - bytes) / type.width);
    if (bytes < end) *nodes = *(gsy_node *)memcpy(&node, bytes, (size_t)(end - bytes));
}

gsy_item_range gsy_range_of_type(gsy_item_type type) {
    gsy_number values = (gsy_number)1 << (8 * type.width - type.is_signed);
    return (gsy_item_range){type, type.is_signed ? -values : 0, values - 1};
}

size_t gsy_unpack(const gsy_node *first, const gsy_node *end, void *items, size_t room,
                  const gsy_item_range *range, uint32_t *misfits) {
    gsy_item_range whole = gsy_range_of_type(range->type);
    size_t count = 0, full = GSY_PACKED_SIZE / range->type.width;
    uint32_t copied_label = whole.min == range->min && whole.max == range->max
                                ? gsy_packed_label(range->type, full)
                                : 0;
    for (const gsy_node *node = first; node < end && node->depth >= first->depth && count < room;
         node++) {
        bool is_packed = node->kind == GSY_NODE_PACKED;
        if (is_packed && node->label == copied_label && room - count >= full) {
            memcpy((char *)items + count * range->type.width, node, GSY_PACKED_SIZE);
            count += full;
            continue;
        }
        for (size_t i = 0;
             node->depth == first->depth && i < gsy_element_count(node) && count < room; i++) {
            gsy_number value = is_packed            ? gsy_load_item(node, gsy_packed_type(node), i)
                               : gsy_is_whole(node) ? gsy_node_value(node)
                                                    : 0;
            *misfits += value < range->min || value > range->max;
            gsy_store_item(items, range->type, count++,
                           GSY_MAX(range->min, GSY_MIN(value, range->max)));
        }
    }
    return count;
}

size_t gsy_tape_elements(const gsy_tape *tape, size_t list) {
    size_t count = 0, depth = tape->nodes[list].depth;
    for (size_t i = list + 1; i < tape->length && tape->nodes[i].depth > depth; i++)
        if (tape->nodes[i].depth == depth + 1) count += gsy_element_count(&tape->nodes[i]);
    return count;
}

size_t gsy_tape_weight(const gsy_tape *tape) {
    size_t weight = 0;
    for (size_t i = 0; i < tape->length; i++)
        weight += GSY_MAX(gsy_element_count(&tape->nodes[i]), 1);
    return weight;
}

/* From the end, so that nothing is overwritten before it is read. */
void gsy_tape_unpack(gsy_tape *tape) {
    size_t weight = gsy_tape_weight(tape), to = weight;
    GSY_RESERVE(tape->nodes, tape->capacity, weight);
    for (size_t from = tape->length; from < to;) {
        const gsy_node node = tape->nodes[--from];
        gsy_item_range range = gsy_range_of_type(gsy_packed_type(&node));
        if (node.kind != GSY_NODE_PACKED) tape->nodes[--to] = node;
        for (size_t i = GSY_MAX(gsy_element_count(&node), 1); node.kind == GSY_NODE_PACKED && i--;)
            tape->nodes[--to] = (gsy_node){(uint64_t)gsy_load_item(&node, range.type, i),
                                           (uint64_t)range.min,
                                           (uint64_t)range.max,
                                           0,
                                           node.depth,
                                           range.type.is_signed ? GSY_NODE_INT : GSY_NODE_UINT,
                                           0};
    }
    tape->length = weight;
}
