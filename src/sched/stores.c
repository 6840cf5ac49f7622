#include "sched/stores.h"

static uint32_t history_serials;

static bool overlaps(const gsy_place_history *history, uintptr_t start, size_t size) {
    return ~history->inverted_start < start + size &&
           start < ~history->inverted_start + history->size;
}

void gsy_end_histories(gsy_place_history *list, uintptr_t start, size_t size) {
    for (; list; list = list->next)
        if (overlaps(list, start, size)) list->count = 0;
}

void gsy_acquire_latest(gsy_thread *self, const gsy_place_history *list, uintptr_t start) {
    for (; list; list = list->next) {
        if (!list->count || !overlaps(list, start, 1)) continue;
        gsy_witness(self, list->stores[list->count - 1]);
        gsy_learn(self, &list->stores[list->count - 1]->clock);
    }
}

gsy_past_store *gsy_new_store(void) {
    gsy_past_store *store = gsy_take_scratch(&gsy_order_of_run.of_memory, sizeof *store);
    store->clock = (gsy_vector){store->few_lanes, 0, GSY_FEW_LANES};
    return store;
}

/* It starts from what memory holds, which a volatile write may have released. Objects of different
 * sizes in one place have no meaning in C11, so a change of size is a fog. */
static GSY_COLD void restart_history(gsy_thread *self, gsy_place_history *list,
                                     gsy_place_history *history, const char *word) {
    history->count = 0;
    for (; list; list = list->next) {
        if (!list->count || !overlaps(list, (uintptr_t)word, history->size)) continue;
        list->count = 0;
        gsy_hide_past(self);
    }
    gsy_past_store *first = gsy_spare_store(history);
    *first = (gsy_past_store){~gsy_read_word(word, history->size), first->clock, GSY_RANK_SPACING,
                              .order = __ATOMIC_SEQ_CST, .witness_count = 1};
    const gsy_vector *released = gsy_find_clock(word - (uintptr_t)word % sizeof(uint64_t));
    gsy_copy_vector(&gsy_order_of_run.of_memory, &first->clock,
                    released ? released : &(gsy_vector){0});
    history->count = 1;
    history->serial = ++history_serials ? history_serials : ++history_serials;
    for (gsy_release_head *head = history->heads; head; head = head->next)
        head->clock.count = 0;
}

gsy_place_history *gsy_history_of(gsy_thread *self, const void *word, uint32_t size) {
    gsy_place_history **list = gsy_histories_near(word), *history = *list;
    while (history && (history->inverted_start != ~(uintptr_t)word || history->size != size))
        history = history->next;
    if (!history) {
        history = gsy_take_scratch(&gsy_order_of_run.of_memory, sizeof *history);
        history->next = *list;
        history->inverted_start = ~(uintptr_t)word;
        history->size = size;
        history->stores = history->slots;
        *list = history;
    }
    if (history->count &&
        ~history->stores[history->count - 1]->inverted == gsy_read_word(word, size))
        return history;
    if (history->count) gsy_hide_past(self); /* the runtime has changed it, unseen */
    restart_history(self, *list, history, word);
    return history;
}

void gsy_witness(const gsy_thread *self, gsy_past_store *store) {
    if (gsy_has_seen(self, store)) return;
    bool is_full = store->witness_count == GSY_KEPT_WITNESSES;
    store->witness_count += !is_full;
    store->witnesses[store->witness_count - 1].lane = self->view.lane;
    store->witnesses[store->witness_count - 1].time = is_full ? 0 : gsy_order_of_run.now;
}

gsy_vector *gsy_add_release_head(const gsy_thread *self, gsy_place_history *history) {
    gsy_release_head *head = gsy_take_scratch(&gsy_order_of_run.of_memory, sizeof *head);
    *head = (gsy_release_head){.next = history->heads, .lane = self->view.lane};
    history->heads = head;
    return &head->clock;
}
