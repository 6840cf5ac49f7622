/* The names of a node's files in order: a treap, kept in step with its volume from the first
 * listing on. */
#include "sim/cluster.h"

typedef struct gsy_listed_name {
    struct gsy_listed_name *sides[2]; /* the names before it, and those after */
    const gsy_entry *entry;
} listed_name;

static uint64_t rank_of_name(const listed_name *listed) { return gsy_mix(listed->entry->number); }

static bool is_after_listed(const char *name, const listed_name *listed) {
    return strcmp(name, listed->entry->name) > 0;
}

static void add_to_listing(gsy_sim_node *node, const gsy_entry *entry) {
    listed_name *added = gsy_heap_take(&node->sim->heap, sizeof *added), **link = &node->listing;
    added->entry = entry;
    while (*link && rank_of_name(*link) > rank_of_name(added))
        link = &(*link)->sides[is_after_listed(entry->name, *link)];
    listed_name **ends[] = {&added->sides[0], &added->sides[1]};
    for (listed_name *below = *link; below;) {
        bool is_earlier = is_after_listed(entry->name, below);
        *ends[!is_earlier] = below;
        ends[!is_earlier] = &below->sides[is_earlier];
        below = below->sides[is_earlier];
    }
    *ends[0] = *ends[1] = NULL;
    *link = added;
}

static void drop_from_listing(gsy_sim_node *node, const gsy_entry *entry) {
    listed_name **link = &node->listing;
    while ((*link)->entry != entry)
        link = &(*link)->sides[is_after_listed(entry->name, *link)];
    listed_name *sides[] = {(*link)->sides[0], (*link)->sides[1]};
    gsy_heap_give(&node->sim->heap, *link);
    while (sides[0] && sides[1]) {
        bool higher = rank_of_name(sides[1]) > rank_of_name(sides[0]);
        *link = sides[higher];
        link = &sides[higher]->sides[!higher];
        sides[higher] = *link;
    }
    *link = sides[0] ? sides[0] : sides[1];
}

static void follow_listed_entry(gsy_volume *volume, const gsy_entry *entry) {
    gsy_sim_node *node = (gsy_sim_node *)((char *)volume - offsetof(gsy_sim_node, disk));
    if (entry->folder == &volume->root)
        (entry->file ? add_to_listing : drop_from_listing)(node, entry);
}

static void begin_listing(gsy_sim_node *node) {
    node->listing = NULL;
    node->disk.came_or_went = follow_listed_entry;
    for (const gsy_entry *entry = node->disk.entries; entry; entry = entry->next)
        if (entry->file) follow_listed_entry(&node->disk, entry);
}

const char *gsy_sim_next_file(gsy_sim *sim, const char *after) {
    gsy_sim_node *node = gsy_sim_caller(sim, __func__);
    const char *next = NULL;
    if (!node->disk.came_or_went) begin_listing(node);
    for (const listed_name *listed = node->listing; listed;) {
        bool is_passed = after && strcmp(listed->entry->name, after) <= 0;
        if (!is_passed) next = listed->entry->name;
        listed = listed->sides[is_passed];
    }
    if (next) gsy_mark_initialised(next, strlen(next) + 1);
    return next;
}
