/* While a case runs, decisions are recorded in the order they are made, with a new list at each
 * change of kind, so that a crash loses none. */
#include "case/decision.h"
#include "case/arena.h"

#include <string.h>

static gsy_node list_of_decisions(uint32_t label) {
    return (gsy_node){0, 0, UINT64_MAX, label, 0, GSY_NODE_LIST, GSY_FLAG_DECISIONS};
}

static inline size_t write_decided_item(gsy_node *to, const gsy_decision_kind *kind,
                                        const gsy_decision *decision) {
    const uint64_t values[] = {decision->thread, decision->step, decision->point,
                               decision->outcome};
    size_t length = 0;
    to[length++] = (gsy_node){.depth = 1, .kind = GSY_NODE_ITEM};
    for (size_t i = 0; i < GSY_DECISION_COLUMNS; i++)
        if (kind->columns[i])
            to[length++] = (gsy_node){values[i], 0, UINT64_MAX, 0, 2, GSY_NODE_UINT, 0};
    return length;
}

size_t gsy_write_decision(gsy_node *to, const gsy_decision_kind *kind, uint32_t label,
                          gsy_decision decision) {
    *to = list_of_decisions(label);
    return 1 + write_decided_item(to + 1, kind, &decision);
}

void gsy_record_decision(gsy_case *t, const gsy_decision_kind *kind, gsy_decision decision) {
    size_t used = t->record.decision_nodes;
    if (used + 2 + GSY_DECISION_COLUMNS > t->capacity.decisions)
        gsy_misuse(t,
                   "a case passed the limit of about %zu decisions: faults that fire, changes that "
                   "the disk loses and switches of threads; make cases shorter",
                   t->capacity.decisions / (1 + GSY_DECISION_COLUMNS));
    if (!used || t->last_decided != kind)
        t->decisions[used++] = list_of_decisions(gsy_intern(t, kind->label));
    gsy_node *column = &t->decisions[used + 1];
    used += write_decided_item(column - 1, kind, &decision);
    for (size_t i = 0; !gsy_searching(t) && i < GSY_DECISION_COLUMNS; i++)
        if (kind->columns[i]) column++->label = gsy_intern(t, kind->columns[i]);
    t->record.decision_nodes = (uint32_t)used;
    t->last_decided = kind;
}

static gsy_decision read_decision(gsy_case *t, const gsy_decision_kind *kind, size_t item) {
    uint64_t values[GSY_DECISION_COLUMNS] = {0};
    size_t end = gsy_tape_end(&t->plan, item);
    for (size_t i = 0, unlabelled = item; i < GSY_DECISION_COLUMNS; i++) {
        if (!kind->columns[i]) continue;
        uint32_t label = gsy_intern(t, kind->columns[i]);
        unlabelled++;
        for (size_t at = item + 1; at < end; at++) {
            const gsy_node *node = &t->plan.nodes[at];
            if (node->label ? node->label == label : at == unlabelled) values[i] = node->value;
        }
    }
    return (gsy_decision){values[0], values[1], values[2], values[3]};
}

gsy_decision *gsy_planned_decisions(gsy_case *t, const gsy_decision_kind *kind, size_t *count) {
    gsy_decision *decisions = NULL;
    size_t capacity = 0;
    *count = 0;
    if (gsy_searching(t)) return NULL;
    uint32_t label = gsy_intern(t, kind->label);
    bool inside = false;
    for (size_t at = 0; at < t->plan.length; at++) {
        gsy_node *node = &t->plan.nodes[at];
        if (!node->depth) inside = node->kind == GSY_NODE_LIST && node->label == label;
        if (inside) node->flags |= GSY_FLAG_USED;
        if (!inside || node->depth != 1) continue;
        GSY_ARENA_RESERVE(t, decisions, capacity, *count + 1);
        decisions[(*count)++] = read_decision(t, kind, at);
    }
    return decisions;
}

size_t gsy_gather_decisions(const gsy_node *recorded, size_t length, gsy_node *to) {
    enum { MOST_KINDS = 16 };
    uint32_t labels[MOST_KINDS];
    size_t kinds = 0, copied = 0;
    for (size_t first = 0; first < length && kinds < MOST_KINDS; first++) {
        size_t kind = 0;
        while (kind < kinds && labels[kind] != recorded[first].label)
            kind++;
        if (recorded[first].depth || kind < kinds) continue;
        labels[kinds++] = recorded[first].label;
        to[copied++] = recorded[first];
        bool inside = true;
        for (const gsy_node *node = recorded + first + 1;
             node < recorded + length && copied < length; node++)
            if (!node->depth)
                inside = node->label == labels[kind];
            else if (inside)
                to[copied++] = *node;
    }
    return copied;
}

size_t gsy_copy_recorded(const gsy_case *t, gsy_node *to) {
    size_t length = gsy_recorded(t);
    memcpy(to, t->nodes, length * sizeof *to);
    return length + gsy_gather_decisions(t->decisions, t->record.decision_nodes, to + length);
}
