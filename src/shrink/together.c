/* Lowers values that are equal, or nearly so, by the same amount. */
#include "shrink/passes.h"

#include <stdlib.h>

enum { NEARLY_EQUAL = 16 };

typedef struct {
    gsy_indexes nodes;
    gsy_number nearest; /* the least distance of any from its origin */
    bool flips;         /* all of them are negative and may be positive */
} value_cluster;

static void shift_cluster(gsy_tape *draft, gsy_number nearest, void *data) {
    const value_cluster *cluster = data;
    for (size_t i = 0; i < cluster->nodes.count; i++) {
        gsy_node *node = &draft->nodes[cluster->nodes.at[i]];
        gsy_set_distance(node, gsy_distance(node) - cluster->nearest + nearest);
    }
}

/* Finds the values near the one at `first`, unless an earlier one is among them. */
static bool find_cluster(const gsy_tape *tape, size_t first, gsy_number reach,
                         value_cluster *cluster) {
    const gsy_node *centre = &tape->nodes[first];
    bool spread = false;
    cluster->nodes.count = 0;
    cluster->nearest = gsy_distance(centre);
    cluster->flips = true;
    for (size_t at = 0; at < tape->length; at++) {
        const gsy_node *node = &tape->nodes[at];
        bool comparable =
            node->kind == centre->kind || (gsy_is_integer(node) && gsy_is_integer(centre));
        if (!comparable || !gsy_distance(node)) continue;
        gsy_number gap = gsy_magnitude(gsy_node_value(node) - gsy_node_value(centre));
        if (gap > reach) continue;
        if (at < first && !gap) return false;
        gsy_indexes_add(&cluster->nodes, at);
        cluster->nearest = GSY_MIN(cluster->nearest, gsy_distance(node));
        cluster->flips &= gsy_node_value(node) < 0 && gsy_node_allows(node, -gsy_node_value(node));
        spread |= gap > 0;
    }
    return cluster->nodes.count > 1 && (spread || !reach);
}

static bool try_flipping(gsy_shrinker *s, const value_cluster *cluster) {
    gsy_tape *draft = gsy_draft(s);
    for (size_t i = 0; i < cluster->nodes.count; i++) {
        gsy_node *node = &draft->nodes[cluster->nodes.at[i]];
        gsy_node_set(node, -gsy_node_value(node));
    }
    return gsy_try(s);
}

static void lower_cluster(gsy_shrinker *s, size_t at, bool loosely, value_cluster *cluster) {
    if (at >= s->best.length || !gsy_is_whole(&s->best.nodes[at])) return;
    gsy_number distance = gsy_distance(&s->best.nodes[at]);
    /* Small values are all near each other, and cannot creep for long. */
    gsy_number reach = loosely ? GSY_MIN(NEARLY_EQUAL, distance / NEARLY_EQUAL) : 0;
    if (!distance || (loosely && !reach) || !find_cluster(&s->best, at, reach, cluster)) return;
    if (cluster->flips && try_flipping(s, cluster))
        lower_cluster(s, at, loosely, cluster);
    else
        gsy_minimize(s, cluster->nearest, true, shift_cluster, cluster);
}

void gsy_pass_together(gsy_shrinker *s) {
    value_cluster cluster = {0};
    for (size_t at = 0; at < s->best.length && gsy_may_try(s); at++) {
        lower_cluster(s, at, true, &cluster);
        lower_cluster(s, at, false, &cluster);
    }
    free(cluster.nodes.at);
}
