#include "history/history.h"

#include <stdlib.h>

gsy_history *gsy_history_new(void) {
    gsy_history *history = gsy_allocate(1, sizeof *history);
    gsy_history_clear(history);
    return history;
}

void gsy_history_free(gsy_history *history) {
    if (!history) return;
    gsy_history_search_free(&history->search);
    free(history->entries);
    free(history->sorter.pairs);
    free(history->sorted);
    free(history->parts);
    free(history->order);
    free(history);
}

void gsy_history_forget_result(gsy_history *history) {
    history->checked = history->merged = false;
    history->reason = NULL;
    history->order_count = 0;
    history->blocked = GSY_HISTORY_NONE;
}

void gsy_history_clear(gsy_history *history) {
    history->count = 0;
    history->clock = 0;
    history->shuffled = false;
    history->misuse = NULL;
    gsy_history_forget_result(history);
}

static void note_history_misuse(gsy_history *history, const char *misuse) {
    if (!history->misuse) history->misuse = misuse;
}

static uint64_t next_history_instant(gsy_history *history) {
    if (GSY_LIKELY(history->clock < GSY_HISTORY_NEVER - 1)) return ++history->clock;
    note_history_misuse(history, "there is no time later than one given to gsy_history_add");
    return history->clock;
}

static size_t append_history_entry(gsy_history *history, const void *operation, uint64_t called,
                                   uint64_t returned) {
    size_t number = history->count++;
    GSY_HISTORY_ROOM(history->entries, history->capacity, number);
    history->entries[number] = (gsy_history_entry){
        .data = operation, .called = called, .returned = returned, .number = number};
    return number;
}

size_t gsy_history_call(gsy_history *history, const void *operation) {
    uint64_t now = next_history_instant(history);
    return append_history_entry(history, operation, now, GSY_HISTORY_NEVER);
}

static gsy_history_entry *entry_in_progress(gsy_history *history, size_t number) {
    if (number >= history->count) {
        note_history_misuse(history,
                            "an operation that was never called returned or was cancelled");
        return NULL;
    }
    gsy_history_entry *entry = &history->entries[number];
    if (entry->returned == GSY_HISTORY_NEVER && !entry->cancelled) return entry;
    note_history_misuse(history, "an operation returned or was cancelled after it had ended");
    return NULL;
}

void gsy_history_return(gsy_history *history, size_t number) {
    gsy_history_entry *entry = entry_in_progress(history, number);
    if (entry) entry->returned = next_history_instant(history);
}

void gsy_history_cancel(gsy_history *history, size_t number) {
    gsy_history_entry *entry = entry_in_progress(history, number);
    if (entry) entry->cancelled = true;
}

size_t gsy_history_add(gsy_history *history, const void *operation, uint64_t called,
                       uint64_t returned) {
    if (returned < called) note_history_misuse(history, "an operation returned before its call");
    if (history->count && called < history->entries[history->count - 1].called)
        history->shuffled = true;
    history->clock = GSY_MAX(history->clock, returned == GSY_HISTORY_NEVER ? called : returned);
    return append_history_entry(history, operation, called, returned);
}

size_t gsy_history_count(const gsy_history *history) { return history->count; }

const void *gsy_history_operation(const gsy_history *history, size_t number) {
    return number < history->count ? history->entries[number].data : NULL;
}
