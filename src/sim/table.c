/* A chained hash table in the case's arena. */
#include "sim/sim.h"

static gsy_sim_entry **bucket_for(const gsy_sim_table *table, uint64_t key) {
    return &table->buckets[key * 0x9e3779b97f4a7c15U >> (64 - table->bits)];
}

static gsy_sim_entry **link_to_entry(const gsy_sim_table *table, uint64_t key) {
    gsy_sim_entry **link = bucket_for(table, key);
    while (*link && (*link)->key != key)
        link = &(*link)->next;
    return link;
}

gsy_sim_entry *gsy_sim_table_find(const gsy_sim_table *table, uint64_t key) {
    return table->count ? *link_to_entry(table, key) : NULL;
}

gsy_sim_entry *gsy_sim_table_remove(gsy_sim_table *table, uint64_t key) {
    if (!table->count) return NULL;
    gsy_sim_entry **link = link_to_entry(table, key), *entry = *link;
    if (!entry) return NULL;
    *link = entry->next;
    table->count--;
    return entry;
}

static GSY_COLD void widen_table(gsy_case *t, gsy_sim_table *table) {
    gsy_sim_table old = *table;
    *table = (gsy_sim_table){.bits = old.bits + 2};
    table->buckets = gsy_alloc(t, sizeof(void *) << table->bits);
    for (size_t i = 0; old.buckets && i < (size_t)1 << old.bits; i++)
        for (gsy_sim_entry *entry = old.buckets[i], *next; entry; entry = next) {
            next = entry->next;
            gsy_sim_table_add(t, table, entry);
        }
}

void gsy_sim_table_add(gsy_case *t, gsy_sim_table *table, gsy_sim_entry *entry) {
    if (!table->buckets || table->count >> table->bits) widen_table(t, table);
    gsy_sim_entry **bucket = bucket_for(table, entry->key);
    entry->next = *bucket;
    *bucket = entry;
    table->count++;
}
