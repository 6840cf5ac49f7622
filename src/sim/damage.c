/* What a crash does to a node's disk, as the scenario's seed has it. */
#include "sim/programs.h"
#include "sim/storage.h"
#include "sim/trace.h"

typedef enum { CHANGE_KEPT, CHANGE_LOST, CHANGE_TORN, CHANGE_FATES } change_fate;

typedef struct {
    gsy_sim_node *node;
    uint64_t style; /* with many changes, fates drawn one by one would seldom all be the same */
    const gsy_name_change *first_lost;
} node_crash;

static uint64_t crash_bits(gsy_sim_node *node) {
    return gsy_sim_random_bits(node, GSY_FOR_CRASH, 0);
}

static change_fate draw_fate(const node_crash *crash) {
    if (crash->style < 3) return crash->style ? CHANGE_LOST : CHANGE_KEPT;
    return (change_fate)(crash_bits(crash->node) % CHANGE_FATES);
}

/* Narrows a write to one side of a boundary between sectors, if it crosses any. */
static bool tear_write(uint64_t bits, size_t sector, gsy_remains *remains) {
    uint64_t first = remains->from / sector + 1, last = (remains->to - 1) / sector;
    if (first > last) return false;
    *(bits % 4 ? &remains->to : &remains->from) =
        (first + gsy_scale(bits, last - first + 1)) * sector;
    return true;
}

/* Takes a few sectors out of what is left of a write. */
static void punch_holes(gsy_sim_node *node, gsy_remains *remains) {
    size_t sector = node->disk.sector_size;
    uint64_t first = remains->from / sector, last = (remains->to - 1) / sector;
    uint64_t most = GSY_MIN(last - first, GSY_MOST_HOLES);
    if (!most) return;
    remains->hole_count = crash_bits(node) % 2 ? 1 : gsy_sim_between(crash_bits(node), 1, most);
    for (size_t i = 0; i < remains->hole_count; i++)
        remains->holes[i] = gsy_sim_between(crash_bits(node), first, last);
}

/* A write within one sector stays whole or absent, since systems say so by their .sector_size. */
static void damage_harshly(gsy_sim_node *node, const gsy_data_change *change, change_fate fate,
                           gsy_remains *remains) {
    uint64_t end = change->offset + change->size, bits = crash_bits(node);
    size_t sector = node->disk.sector_size;
    if (!change->size || change->offset / sector == (end - 1) / sector) return;
    remains->grows = end > change->old_file_size && bits % 2;
    if (fate != CHANGE_TORN || bits & 2) return;
    if (bits & 12) remains->from = change->offset, remains->to = end;
    punch_holes(node, remains);
}

static void choose_node_remains(void *context, const gsy_file *file GSY_UNUSED_,
                                const gsy_data_change *change, gsy_remains *remains) {
    const node_crash *crash = context;
    change_fate fate = draw_fate(crash);
    uint64_t bits = crash_bits(crash->node);
    if (fate == CHANGE_KEPT) return;
    if (fate == CHANGE_LOST || !tear_write(bits, crash->node->disk.sector_size, remains))
        remains->to = remains->from;
    if (crash->node->sim->config.harsh_crashes) damage_harshly(crash->node, change, fate, remains);
}

/* All that follow a lost one are lost too, so each place to stop is made as likely as any other. */
static bool node_loses_names(void *context, const gsy_name_change *change) {
    const node_crash *crash = context;
    return change == crash->first_lost;
}

static const gsy_name_change *choose_first_lost(gsy_sim_node *node) {
    uint64_t count = 0;
    for (const gsy_name_change *change = node->disk.first; change; change = change->next)
        count++;
    if (!count) return NULL;
    uint64_t bits = crash_bits(node), kept = bits % 4 ? gsy_scale(bits, count + 1) : count;
    const gsy_name_change *change = node->disk.first;
    while (change && kept--)
        change = change->next;
    return change;
}

static void trace_lost_data(void *context, const gsy_file *file, const gsy_data_change *change,
                            uint64_t kept, const gsy_remains *remains) {
    const gsy_sim_node *node = ((const node_crash *)context)->node;
    if (!change->change.is_damaged) return;
    const char *sort = change->size ? NULL : "truncation";
    GSY_SIM_TRACE(node->sim, GSY_SIM_UNDO, node->id, GSY_SIM_NOBODY, (int64_t)change->offset,
                  gsy_sim_name_of_file(file), sort, sort ? strlen(sort) : 0,
                  .reason = kept || remains->grows ? GSY_SIM_TORN : GSY_SIM_LOST);
}

static void trace_lost_names(void *context, const gsy_name_change *change) {
    const gsy_sim_node *node = ((const node_crash *)context)->node;
    if (!change->change.is_damaged) return;
    const char *new_name = change->count == 2 ? change->parts[1].entry->name : NULL;
    gsy_sim_kind kind = new_name           ? GSY_SIM_RENAME
                        : change->detailed ? GSY_SIM_SET_MODE
                        : change->creates  ? GSY_SIM_WRITE
                                           : GSY_SIM_REMOVE;
    GSY_SIM_TRACE(node->sim, GSY_SIM_UNDO_NAME, node->id, GSY_SIM_NOBODY, kind,
                  change->detailed ? gsy_sim_name_of_file(change->detailed)
                                   : change->parts[0].entry->name,
                  new_name, new_name ? strlen(new_name) : 0, .reason = GSY_SIM_LOST);
}

void gsy_sim_lose_unsynced(gsy_sim_node *node) {
    node_crash crash = {node, .style = crash_bits(node) % 8};
    crash.first_lost = choose_first_lost(node);
    gsy_power_loss loss = {&crash, .choose_remains = choose_node_remains,
                           .loses_names = node_loses_names, .settled_data = trace_lost_data,
                           .settled_names = trace_lost_names};
    if (node->is_program)
        gsy_sim_programs->lose_unsynced(node, &loss);
    else
        gsy_lose_unsynced(&node->disk, &loss);
}
