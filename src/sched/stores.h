/* The latest stores to one atomic object, in their modification order. Memory holds the last. */
#ifndef GSY_STORES_H
#define GSY_STORES_H

#include "sched/order.h"

enum { GSY_KEPT_STORES = 12, GSY_KEPT_WITNESSES = 6, GSY_RANK_SPACING = 1 << 20 };

typedef struct {
    gsy_wide inverted; /* its value, which as a pointer would hide a leak from a checker */
    gsy_vector clock;  /* what a load that acquires it learns */
    uint64_t rank;
    const void *site;
    uint32_t thread, order;
    bool is_update;
    /* Its writer, and then readers that had not seen it. Time 0 is known to all. */
    uint32_t witness_count;
    struct {
        uint32_t lane, time;
    } witnesses[GSY_KEPT_WITNESSES];
    gsy_lane few_lanes[GSY_FEW_LANES]; /* the clock's, until it outgrows them */
} gsy_past_store;

/* A thread's latest release to the object, which its later stores carry on. */
typedef struct gsy_release_head {
    struct gsy_release_head *next;
    uint32_t lane;
    gsy_vector clock;
} gsy_release_head;

struct gsy_place_history {
    gsy_place_history *next;
    uintptr_t inverted_start;
    uint32_t size, serial;
    uint32_t count;          /* 0 once something else has written there */
    gsy_past_store **stores; /* up to GSY_KEPT_STORES + 1; those past the count are spare */
    gsy_release_head *heads;
    gsy_past_store *slots[2 * GSY_KEPT_STORES]; /* along which the stores slide */
};

static inline gsy_wide gsy_read_word(const void *word, uint32_t size) {
    gsy_wide wide;
    switch (size) {
    case 1: return *(const volatile uint8_t *)word;
    case 2: return *(const volatile uint16_t *)word;
    case 4: return *(const volatile uint32_t *)word;
    case 8: return *(const volatile uint64_t *)word;
    default: return memcpy(&wide, word, sizeof wide), wide;
    }
}

static inline void gsy_write_word(void *word, uint32_t size, gsy_wide value) {
    switch (size) {
    case 1: *(volatile uint8_t *)word = (uint8_t)value; break;
    case 2: *(volatile uint16_t *)word = (uint16_t)value; break;
    case 4: *(volatile uint32_t *)word = (uint32_t)value; break;
    case 8: *(volatile uint64_t *)word = (uint64_t)value; break;
    default: memcpy(word, &value, sizeof value);
    }
}

gsy_place_history *gsy_history_of(gsy_thread *self, const void *word,
                                  uint32_t size); /* never empty */
gsy_past_store *gsy_new_store(void);
void gsy_witness(const gsy_thread *self, gsy_past_store *store);
gsy_vector *gsy_add_release_head(const gsy_thread *self, gsy_place_history *history);

static inline gsy_vector *gsy_release_head_of(const gsy_thread *self, gsy_place_history *history) {
    for (gsy_release_head *head = history->heads; head; head = head->next)
        if (head->lane == self->view.lane) return &head->clock;
    return gsy_add_release_head(self, history);
}

static inline bool gsy_has_seen(const gsy_thread *self, const gsy_past_store *store) {
    if (store->witnesses[0].time <= gsy_order_of_run.floor) return true;
    for (uint32_t i = 0; i < store->witness_count; i++)
        if (store->witnesses[i].time <=
            gsy_lane_of(&self->view.known, store->witnesses[i].lane).visible)
            return true;
    return false;
}

/* Of a store that would come just after the `index`th; 0 if there is no room. */
static inline uint64_t gsy_rank_after(const gsy_place_history *history, uint32_t index) {
    uint64_t before = history->stores[index]->rank;
    if (index + 1 == history->count) return before + GSY_RANK_SPACING;
    uint64_t gap = history->stores[index + 1]->rank - before;
    return gap > 2 ? before + gap / 2 : 0;
}

static inline gsy_past_store *gsy_spare_store(gsy_place_history *history) {
    gsy_past_store **spare = &history->stores[history->count];
    return *spare ? *spare : (*spare = gsy_new_store());
}

/* Only its witness is set. Its clock is some other's. The oldest gives way if there are `kept`. */
static inline gsy_past_store *gsy_insert_store(const gsy_thread *self, gsy_place_history *history,
                                               uint32_t index, uint32_t kept) {
    gsy_past_store **stores = history->stores, *store = gsy_spare_store(history);
    store->witness_count = 1;
    store->witnesses[0].lane = self->view.lane;
    store->witnesses[0].time = gsy_order_of_run.now;
    for (uint32_t i = history->count; i > index + 1; i--)
        stores[i] = stores[i - 1];
    stores[index + 1] = store;
    if (history->count < kept) return history->count++, store;
    if (stores + kept + 1 == history->slots + GSY_COUNT(history->slots))
        stores = memmove(history->slots, stores, (kept + 1) * sizeof(gsy_past_store *));
    stores[kept + 1] = stores[0];
    history->stores = stores + 1;
    return store;
}

#endif
