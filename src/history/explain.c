#include "history/history.h"

enum { EXPLAINED_STEPS = 12 };

/* The order holds one key after another. Within a key, each operation can take effect at the latest
 * call so far, and sorting by those instants respects both every key's order and real time. */
static void merge_keys(gsy_history *history) {
    const gsy_history_spec *spec = &history->spec;
    gsy_history_pair *pairs = gsy_history_pairs(&history->sorter, history->order_count);
    uint64_t instant = 0, previous_key = 0;
    for (size_t i = 0; i < history->order_count; i++) {
        const gsy_history_entry *entry = &history->entries[history->order[i]];
        uint64_t key = spec->key(entry->data, spec->data);
        instant = key == previous_key ? GSY_MAX(instant, entry->called) : entry->called;
        previous_key = key;
        pairs[i] = (gsy_history_pair){instant, entry->number};
    }
    gsy_history_sort(&history->sorter, history->order_count);
    for (size_t i = 0; i < history->order_count; i++)
        history->order[i] = pairs[i].index;
    history->merged = true;
}

const size_t *gsy_history_order(gsy_history *history, size_t *count) {
    if (history->order_count && history->verdict == GSY_HISTORY_LINEARIZABLE &&
        history->part_count > 1 && !history->merged)
        merge_keys(history);
    *count = history->order_count;
    return history->order;
}

size_t gsy_history_blocked(const gsy_history *history) { return history->blocked; }

const char *gsy_history_reason(const gsy_history *history) { return history->reason; }

static void write_history_entry(FILE *out, const gsy_history *history,
                                const gsy_history_entry *entry) {
    const gsy_history_spec *spec = &history->spec;
    bool known = entry->returned != GSY_HISTORY_NEVER;
    fputs("    ", out);
    if (history->write_numbered)
        history->write_numbered(out, entry->number, history->writer_data);
    else if (spec->describe_operation)
        spec->describe_operation(out, entry->data, known, spec->data);
    else
        fprintf(out, "operation %zu", entry->number);
    if (!known) fputs(" (result unknown)", out);
}

static void write_longest_order(gsy_history *history, FILE *out) {
    const gsy_history_spec *spec = &history->spec;
    size_t count = history->order_count, hidden = count - GSY_MIN(count, EXPLAINED_STEPS);
    fprintf(out, "  the longest valid order%s has %zu operation%s%s\n",
            history->reason ? " that was found" : "", count, count == 1 ? "" : "s",
            hidden  ? ", and ends:"
            : count ? ":"
                    : "");
    gsy_history_states *states = &history->search.states;
    gsy_history_push_initial(states, history->failed_key);
    void *state = gsy_history_state(states, 0);
    for (size_t i = 0; i < count; i++) {
        const gsy_history_entry *entry = &history->entries[history->order[i]];
        if (spec->describe_state)
            spec->step(state, entry->data, entry->returned != GSY_HISTORY_NEVER, spec->data);
        if (i < hidden) continue;
        write_history_entry(out, history, entry);
        if (spec->describe_state) {
            fputs("  leaves ", out);
            spec->describe_state(out, state, spec->data);
        }
        fputc('\n', out);
    }
    gsy_history_pop_to(states, 0);
}

void gsy_history_explain(gsy_history *history, FILE *out) {
    if (!history->checked) {
        fputs("not checked\n", out);
    } else if (history->verdict == GSY_HISTORY_LINEARIZABLE) {
        fputs("linearizable\n", out);
    } else if (history->verdict == GSY_HISTORY_VIOLATION) {
        fputs("not linearizable\n", out);
        write_longest_order(history, out);
        fputs(history->reason ? "  the first to return of those it lacks:\n"
                              : "  this cannot come next:\n",
              out);
        write_history_entry(out, history, &history->entries[history->blocked]);
        fputc('\n', out);
    } else {
        fprintf(out, "%s: %s\n", history->verdict == GSY_HISTORY_UNKNOWN ? "unknown" : "misuse",
                history->reason);
    }
}
