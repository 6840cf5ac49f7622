/* Atomic operations under RC11 (Lahav and others, 2017). Each usually reads or follows the last
 * store of its place, which is always allowed. It may instead miss the latest few, if its thread
 * has not seen them; a store that misses others goes before them. Since RC11 has no cycles of
 * program order and reading, some schedule and some such choices give each of its executions. */
#include "os/instruction.h"
#include "sched/stores.h"
#include "sched/strategy.h"

enum { ORDER_BITS = 0x7fff, KEPT_LINKS = 64 }; /* compilers put hints above an order */

/* Until a weak operation has been met, only one run in so many keeps what a departure needs. */
enum { UNPROMPTED_RUNS = 16 };

typedef struct {
    gsy_weak_link link;
    uint32_t loaded;          /* a time */
    uint32_t stored, carried; /* the store's time, and how much of its thread it released */
} kept_link;

static struct {
    bool may_depart;
    bool has_weak_reads;   /* between threads, with an end that is not seq_cst */
    uint32_t rarity, left; /* of departures, in a run that is not exact */
    size_t link_count;
    kept_link links[KEPT_LINKS];
} weak;

void gsy_begin_weak_run(void) {
    const gsy_schedule *schedule = gsy_this_run.schedule;
    weak.has_weak_reads = false;
    weak.link_count = weak.rarity = 0;
    weak.left = UINT32_MAX;
    if (gsy_this_run.strategy->exact) {
        weak.may_depart =
            schedule->weak_departure_count || gsy_this_run.strategy == &gsy_exhaustive_strategy;
    } else {
        weak.may_depart =
            gsy_all_runs.profile.has_weak_orders ? gsy_roll(4) : !gsy_roll(UNPROMPTED_RUNS);
        weak.rarity = 1U << gsy_roll(4);
        if (gsy_roll(2)) weak.left = 1 + (uint32_t)gsy_roll(3);
    }
    weak.may_depart &= schedule->weakened && !schedule->is_sequential;
}

void gsy_forget_weak_past(void) { gsy_clear_events(); }

static int effective_order(int order) {
    return gsy_this_run.schedule->is_sequential ? __ATOMIC_SEQ_CST : order & ORDER_BITS;
}

static bool acquires(int order) { return order != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE; }
static bool releases(int order) { return order >= __ATOMIC_RELEASE; }

/* ---- One way for an operation to go. Its outcome is twice the stores that it misses, plus one if
 * it fails spuriously. */

typedef struct {
    uint32_t index; /* of the store that it reads or follows */
    bool stores;
    int order;
    gsy_atomic_event event;
} atomic_way;

static inline __attribute__((always_inline)) atomic_way
way_of(const gsy_atomic *atomic, const gsy_place_history *history, uint32_t outcome) {
    atomic_way way = {.index = history->count - 1 - outcome / 2};
    const gsy_past_store *base = history->stores[way.index];
    bool fails =
        atomic->kind >= GSY_ATOMIC_COMPARE && (outcome % 2 || ~base->inverted != atomic->expected);
    way.stores = atomic->kind != GSY_ATOMIC_LOAD && !fails;
    way.order = effective_order(fails ? atomic->failure_order : atomic->order);
    way.event = (gsy_atomic_event){history->serial, UINT32_MAX,
                                   way.stores ? gsy_rank_after(history, way.index) : base->rank + 1,
                                   way.order == __ATOMIC_SEQ_CST};
    for (uint32_t i = way.index + 1; i < history->count; i++)
        way.event.overtaken = GSY_MIN(way.event.overtaken, history->stores[i]->witnesses[0].time);
    return way;
}

/* Another schedule gives the same result, and is easier to read: until the first weak read, all
 * reading between threads is part of psc, so the events that lead to it can run in psc's order. */
static bool is_another_schedule(const gsy_place_history *history, const atomic_way *way) {
    for (uint32_t i = way->index + 1; i < history->count; i++)
        if (history->stores[i]->order != __ATOMIC_SEQ_CST) return false;
    return way->event.is_seq_cst && !weak.has_weak_reads;
}

static bool is_allowed(gsy_thread *self, const gsy_atomic *atomic, const gsy_place_history *history,
                       uint32_t outcome) {
    atomic_way way = way_of(atomic, history, outcome);
    if (outcome < 2) return true;
    if (way.stores && (history->stores[way.index + 1]->is_update || !way.event.rank)) return false;
    bool learns = atomic->kind != GSY_ATOMIC_STORE && acquires(way.order);
    return !is_another_schedule(history, &way) &&
           gsy_may_follow(self, way.event, learns ? &history->stores[way.index]->clock : NULL);
}

/* A bit for each outcome but the usual one that coherence allows. A spin sees the latest. */
static uint32_t coherent_outcomes(const gsy_thread *self, const gsy_atomic *atomic,
                                  const gsy_place_history *history) {
    uint32_t outcomes = 0;
    for (uint32_t missed = 0; missed < history->count && !self->spinning; missed++) {
        const gsy_past_store *store = history->stores[history->count - 1 - missed];
        bool may_fail =
            atomic->kind == GSY_ATOMIC_COMPARE_WEAKLY && ~store->inverted == atomic->expected;
        outcomes |= (may_fail ? 3U : 1U) << 2 * missed;
        if (gsy_has_seen(self, store)) break;
    }
    return outcomes & ~1U;
}

/* ---- Choosing */

static uint32_t roll_outcome(uint32_t outcomes) {
    if (gsy_roll(weak.rarity + 1)) return 0;
    for (uint64_t skip = gsy_roll((uint64_t)__builtin_popcount(outcomes)); skip; skip--)
        outcomes &= outcomes - 1;
    return (uint32_t)__builtin_ctz(outcomes);
}

static uint32_t choose_outcome(gsy_thread *self, const gsy_atomic *atomic,
                               const gsy_place_history *history) {
    if (!weak.left) return 0;
    uint32_t outcomes = coherent_outcomes(self, atomic, history);
    if (!outcomes || !gsy_may_depart()) return 0;
    uint32_t outcome =
        gsy_this_run.strategy->exact ? gsy_planned_outcome(self) : roll_outcome(outcomes);
    if (outcome >= 2 * GSY_KEPT_STORES || !(outcomes >> outcome & 1) ||
        !is_allowed(self, atomic, history, outcome))
        outcome = 0;
    if (gsy_this_run.strategy != &gsy_exhaustive_strategy || !gsy_may_explore_outcomes())
        return outcome;
    for (uint32_t other = 1; outcomes >> other; other++)
        if (outcomes >> other & 1 && !is_allowed(self, atomic, history, other))
            outcomes &= ~(1U << other);
    return gsy_explore_outcomes(outcome, outcomes | 1);
}

static GSY_COLD void record_outcome(const gsy_thread *self, const gsy_atomic *atomic,
                                    const gsy_place_history *history, uint32_t outcome) {
    const gsy_schedule *schedule = gsy_this_run.schedule;
    const gsy_past_store *base = history->stores[history->count - 1 - outcome / 2],
                         *last = history->stores[history->count - 1];
    bool stores = way_of(atomic, history, outcome).stores;
    gsy_wide left = stores ? gsy_value_after(atomic, ~base->inverted) : ~base->inverted;
    weak.left--;
    gsy_this_run.result.departures++;
    if (schedule->weakened)
        schedule->weakened(schedule->context,
                           &(gsy_weakness){.departure = gsy_departure_to(self, outcome),
                                           .value = ~base->inverted,
                                           .missed_value = ~last->inverted,
                                           .left = left,
                                           .missed_site = last->site,
                                           .missed_thread = last->thread});
}

/* ---- The links that were too weak */

static GSY_COLD void keep_link(const gsy_thread *self, const gsy_atomic *atomic,
                               const gsy_past_store *store, int order) {
    uintptr_t object = -(uintptr_t)atomic->word;
    gsy_operation reading = atomic->kind == GSY_ATOMIC_LOAD ? GSY_OP_LOAD : GSY_OP_UPDATE;
    weak.links[weak.link_count++ % KEPT_LINKS] = (kept_link){
        {.store = {store->thread, 0, atomic->size, store->is_update ? GSY_OP_UPDATE : GSY_OP_STORE,
                   object, store->site},
         .load = {self->number, 0, atomic->size, reading, object, atomic->site},
         .store_order = (int)store->order,
         .load_order = order},
        gsy_order_of_run.now,
        store->witnesses[0].time,
        gsy_lane_of(&store->clock, store->witnesses[0].lane).happened};
}

/* The best is from the thread of the one access to that of the other, and the latest of those. */
void gsy_find_weak_link(gsy_race *race, uint32_t earlier_time) {
    int best = 1;
    for (size_t i = weak.link_count - GSY_MIN(weak.link_count, KEPT_LINKS); i < weak.link_count;
         i++) {
        const kept_link *kept = &weak.links[i % KEPT_LINKS];
        bool leaves = kept->link.store.thread == race->earlier.thread;
        int merit = leaves + (kept->link.load.thread == race->later.thread);
        if (kept->stored < earlier_time || merit < best) continue;
        best = merit;
        race->link = kept->link;
        race->link.store_is_weak = kept->carried < (leaves ? earlier_time : kept->stored);
        bool is_fenced = kept->link.load.thread == gsy_self->number &&
                         gsy_self->view.acquire_fence > kept->loaded;
        race->link.load_is_weak = !acquires(kept->link.load_order) && !is_fenced;
    }
}

/* ---- Carrying it out */

static inline __attribute__((always_inline)) void
read_store(gsy_thread *self, const gsy_atomic *atomic, gsy_past_store *store, int order) {
    gsy_view *view = &self->view;
    uint32_t lane = store->witnesses[0].lane, time = store->witnesses[0].time;
    weak.has_weak_reads |= time && lane != view->lane &&
                           (order != __ATOMIC_SEQ_CST || store->order != __ATOMIC_SEQ_CST);
    if (lane != view->lane && gsy_this_run.slots[lane].view.unread_release == time)
        gsy_this_run.slots[lane].view.unread_release = 0;
    if (time && store->thread == self->number && acquires((int)store->order)) return;
    gsy_join_vector(&gsy_order_of_run.of_threads, acquires(order) ? &view->known : &view->unclaimed,
                    &store->clock);
    if (time <= gsy_lane_of(&view->known, lane).happened) return;
    gsy_witness(self, store);
    if (gsy_this_run.schedule->explains) keep_link(self, atomic, store, order);
}

static inline void write_store(gsy_thread *self, const gsy_atomic *atomic,
                               gsy_place_history *history, const atomic_way *way) {
    gsy_scratch *scratch = &gsy_order_of_run.of_memory;
    const gsy_past_store *base = history->stores[way->index];
    gsy_wide value = gsy_value_after(atomic, atomic->found);
    if (atomic->size < sizeof value)
        value = (uint64_t)value & UINT64_MAX >> (64 - 8 * atomic->size);
    if (way->index + 1 == history->count) gsy_write_word(atomic->word, atomic->size, value);
    gsy_past_store *store =
        gsy_insert_store(self, history, way->index, weak.may_depart ? GSY_KEPT_STORES : 1);
    store->rank = way->event.rank;
    store->inverted = ~value;
    store->site = atomic->site;
    store->thread = self->number;
    store->order = (uint32_t)way->order;
    store->is_update = atomic->kind != GSY_ATOMIC_STORE;
    gsy_vector *head =
        releases(way->order) || history->heads ? gsy_release_head_of(self, history) : NULL;
    if (releases(way->order) || self->view.fenced.count)
        self->view.unread_release = gsy_order_of_run.now;
    if (releases(way->order)) gsy_copy_vector(scratch, head, &self->view.known);
    gsy_copy_vector(scratch, &store->clock, head ? head : &self->view.fenced);
    if (head && !releases(way->order)) gsy_join_vector(scratch, &store->clock, &self->view.fenced);
    if (store->is_update && !(releases(way->order) && acquires(way->order)))
        gsy_join_vector(scratch, &store->clock, &base->clock);
}

static __attribute__((noinline)) void perform_tracked(gsy_thread *self, gsy_atomic *atomic,
                                                      bool may_depart) {
    gsy_place_history *history = gsy_history_of(self, atomic->word, atomic->size);
    gsy_tick(self);
    uint32_t outcome = may_depart ? choose_outcome(self, atomic, history) : 0;
    if (outcome) record_outcome(self, atomic, history, outcome);
    atomic_way way = way_of(atomic, history, outcome);
    atomic->found = ~history->stores[way.index]->inverted;
    atomic->has_stored = way.stores;
    if (atomic->kind != GSY_ATOMIC_STORE)
        read_store(self, atomic, history->stores[way.index], way.order);
    if (way.stores) write_store(self, atomic, history, &way);
    if (weak.may_depart) gsy_log_event(self, way.event);
    gsy_operation operation = !way.stores                        ? GSY_OP_LOAD
                              : atomic->kind == GSY_ATOMIC_STORE ? GSY_OP_STORE
                                                                 : GSY_OP_UPDATE;
    gsy_record_access(self, &(gsy_event){operation, atomic->size, atomic->word, atomic->site});
}

/* The same, for the commonest case: it is seq_cst, and no older store is kept. */
static inline void perform_in_order(gsy_thread *self, gsy_atomic *atomic) {
    gsy_place_history *history = gsy_history_of(self, atomic->word, atomic->size);
    gsy_past_store *store = history->stores[0];
    gsy_view *view = &self->view;
    uint32_t now = gsy_tick(self);
    atomic->found = ~store->inverted;
    atomic->has_stored = atomic->kind != GSY_ATOMIC_LOAD;
    if (atomic->kind != GSY_ATOMIC_STORE) read_store(self, atomic, store, __ATOMIC_SEQ_CST);
    gsy_operation operation = GSY_OP_LOAD;
    if (atomic->has_stored) {
        gsy_write_word(atomic->word, atomic->size, gsy_value_after(atomic, atomic->found));
        store->inverted = ~gsy_read_word(atomic->word, atomic->size);
        store->site = atomic->site;
        store->thread = self->number;
        store->order = __ATOMIC_SEQ_CST;
        store->is_update = atomic->kind != GSY_ATOMIC_STORE;
        store->witness_count = 1;
        store->witnesses[0].lane = view->lane;
        store->witnesses[0].time = view->unread_release = now;
        gsy_copy_vector(&gsy_order_of_run.of_memory, &store->clock, &view->known);
        gsy_copy_vector(&gsy_order_of_run.of_memory, gsy_release_head_of(self, history),
                        &view->known);
        operation = store->is_update ? GSY_OP_UPDATE : GSY_OP_STORE;
    }
    gsy_record_access(self, &(gsy_event){operation, atomic->size, atomic->word, atomic->site});
}

/* A thread that is alone can miss nothing, but its compare-and-exchange can still fail. */
static void perform_alone(gsy_thread *self, gsy_atomic *atomic, bool may_depart) {
    uint32_t outcome = 0;
    atomic->found = gsy_read_word(atomic->word, atomic->size);
    if (may_depart && atomic->kind == GSY_ATOMIC_COMPARE_WEAKLY &&
        gsy_this_run.result.threads == 1) {
        gsy_past_store only = {~atomic->found, .witness_count = 1};
        gsy_place_history history = {.count = 1, .stores = (gsy_past_store *[]){&only}};
        outcome = choose_outcome(self, atomic, &history);
        if (outcome) record_outcome(self, atomic, &history, outcome);
    }
    atomic->has_stored = atomic->kind >= GSY_ATOMIC_COMPARE
                             ? !outcome && atomic->found == atomic->expected
                             : atomic->kind != GSY_ATOMIC_LOAD;
    if (atomic->has_stored)
        gsy_write_word(atomic->word, atomic->size, gsy_value_after(atomic, atomic->found));
}

static inline void perform(gsy_thread *self, gsy_atomic *atomic, bool may_depart) {
    if (!gsy_is_tracking())
        perform_alone(self, atomic, may_depart);
    else if (!weak.may_depart && atomic->order == __ATOMIC_SEQ_CST &&
             atomic->kind < GSY_ATOMIC_COMPARE)
        perform_in_order(self, atomic);
    else
        perform_tracked(self, atomic, may_depart);
}

void gsy_perform_atomic(gsy_thread *self, gsy_atomic *atomic) { perform(self, atomic, false); }

void gsy_run_atomic(gsy_thread *self, gsy_atomic *atomic) {
    gsy_point(self,
              atomic->kind == GSY_ATOMIC_LOAD    ? GSY_OP_LOAD
              : atomic->kind == GSY_ATOMIC_STORE ? GSY_OP_STORE
                                                 : GSY_OP_UPDATE,
              atomic->word, atomic->size, atomic->site);
    gsy_all_runs.profile.has_weak_orders |=
        atomic->order != __ATOMIC_SEQ_CST || atomic->kind >= GSY_ATOMIC_COMPARE;
    if (!GSY_READS_CODE && gsy_is_tracking() && effective_order(atomic->order) != __ATOMIC_SEQ_CST)
        gsy_doubt_ordering(
            "weak memory orders are explored only on x86-64; test there, or set .seq_cst");
    perform(self, atomic, weak.may_depart && !gsy_in_engine);
}

void gsy_fence(gsy_thread *self, int order) {
    gsy_view *view = &self->view;
    if (!gsy_is_tracking() || (order & ORDER_BITS) == __ATOMIC_RELAXED) return;
    order = effective_order(order);
    gsy_tick(self);
    if (acquires(order)) gsy_learn(self, &view->unclaimed);
    if (acquires(order)) view->acquire_fence = gsy_order_of_run.now;
    if (releases(order)) gsy_copy_vector(&gsy_order_of_run.of_threads, &view->fenced, &view->known);
    if (weak.may_depart)
        gsy_log_event(self, (gsy_atomic_event){0, UINT32_MAX, 0, order == __ATOMIC_SEQ_CST});
}
