/* Memory that a case loses. LeakSanitizer, Valgrind or gainsay-faults looks for blocks that nothing
 * points to. That is slow, so it is done only when allocations and frees do not balance, and ever
 * more rarely while it finds nothing. The runner narrows down a leak that is then found late. */
#include "isolate/worker.h"

#include "case/arena.h"
#include "case/layer.h"
#include "isolate/heap_counter.h"

#include <stdlib.h>
#include <string.h>

/* A search for leaks is due after this share of the cases that have called for one. */
enum { LEAK_SEARCH_SHARE = 32 };

typedef enum { NO_LEAK_FINDER, BY_SANITIZER, BY_VALGRIND, BY_COUNTED_HEAP } leak_finder;

static struct {
    leak_finder finder;
    int64_t balance;
    uint64_t lost;             /* what Valgrind counted last */
    uint64_t calls, unchecked; /* cases that have called for a search: in all, and since the last */
    bool is_exact, has_forgiven, has_run;
    bool has_threads;   /* that were alive at the latest search */
    bool has_abandoned; /* threads, without which the case cannot run again */
    gsy_lost_block block;
} leak_watch;

const gsy_heap_counter *gsy_counted_heap;

void gsy_count_heap_(const gsy_heap_counter *counter) { gsy_counted_heap = counter; }

static int64_t heap_balance(void) {
    return leak_watch.finder == BY_SANITIZER      ? gsy_allocation_balance()
           : leak_watch.finder == BY_COUNTED_HEAP ? gsy_counted_heap->balance()
                                                  : 0;
}

uint64_t gsy_count_host_leaks(const gsy_supervisor *work) {
    size_t start = gsy_capture_size(work);
    if (!gsy_find_leaks()) return 0;
    if (work->in_process) return 1;
    char *output = gsy_read_capture(work, start);
    uint64_t count = gsy_leaked_allocations(output);
    free(output);
    return count ? count : work->channel->host_leaks + 1; /* the report went elsewhere */
}

static void hide_from_valgrind(const void *memory, size_t size) {
    gsy_valgrind_hide(memory, size, true);
}
static void show_to_valgrind(const void *memory, size_t size) {
    gsy_valgrind_hide(memory, size, false);
}

/* A pointer that is left in a machine's state must not hide a leak. The tapes are only large. */
static uint64_t bytes_lost_to_valgrind(const gsy_supervisor *work, bool report) {
    const char *tapes = (const char *)work->decisions;
    size_t tapes_size = (size_t)((const char *)(work->nodes + work->capacity.nodes) - tapes);
    gsy_arena_visit(work->t, hide_from_valgrind);
    hide_from_valgrind(tapes, tapes_size);
    hide_from_valgrind(work->guide, gsy_guide_size(work->capacity));
    uint64_t lost = gsy_valgrind_lost_bytes(report);
    show_to_valgrind(work->guide, gsy_guide_size(work->capacity));
    show_to_valgrind(tapes, tapes_size);
    gsy_arena_visit(work->t, show_to_valgrind);
    return lost;
}

bool gsy_leaks_start(const gsy_supervisor *work) {
    leak_finder finder = work->channel->checks_leaks                   ? BY_SANITIZER
                         : work->ignores_leaks                         ? NO_LEAK_FINDER
                         : gsy_under_valgrind()                        ? BY_VALGRIND
                         : gsy_counted_heap && !gsy_has_leak_checker() ? BY_COUNTED_HEAP
                                                                       : NO_LEAK_FINDER;
    leak_watch = (__typeof__(leak_watch)){.finder = finder};
    if (finder == BY_SANITIZER) gsy_count_allocations();
    if (finder == BY_VALGRIND) leak_watch.lost = bytes_lost_to_valgrind(work, false);
    if (finder == BY_COUNTED_HEAP) gsy_counted_heap->start();
    return finder;
}

void gsy_leaks_before_case(void) {
    if (leak_watch.finder == BY_COUNTED_HEAP) gsy_counted_heap->begin_case();
    leak_watch.balance = heap_balance();
}

static bool loses_counted_block(const gsy_supervisor *work, gsy_lost_block *block) {
    gsy_arena_visit(work->t, gsy_counted_heap->ignore);
    leak_watch.has_threads = gsy_may_have_threads() && gsy_thread_count(0) > 1;
    GSY_EACH_LAYER (layer, work->t->test, visit_idle_stacks) {
        gsy_other_threads others = layer->visit_idle_stacks(gsy_counted_heap->ignore);
        leak_watch.has_threads &= others == GSY_OTHERS_MAY_RUN;
        leak_watch.has_abandoned = others == GSY_OTHERS_ABANDONED;
    }
    return gsy_counted_heap->find_lost(block);
}

static bool loses_block_again(const gsy_supervisor *work) {
    gsy_counted_heap->keep_frames(true);
    bool passed = gsy_run_again(work);
    gsy_counted_heap->keep_frames(false);
    return passed && loses_counted_block(work, &leak_watch.block);
}

/* Running the case again shows where its block is allocated, and overwrites stale copies of its
 * address. Another thread may hold a block's only address in a register, but not ever more. */
static bool has_counted_leak(const gsy_supervisor *work, bool is_last) {
    const gsy_job *job = &work->channel->job;
    bool is_thorough = job->kind != GSY_JOB_SEARCH || job->narrows_leak;
    bool grew = heap_balance() > leak_watch.balance;
    bool lost = loses_counted_block(work, &leak_watch.block), has_threads = leak_watch.has_threads;
    leak_watch.is_exact |= has_threads && lost;
    if (is_last || leak_watch.has_abandoned) return lost && !has_threads;
    if (!lost && !(is_thorough && grew)) return false;
    int64_t balance = heap_balance();
    bool loses = loses_block_again(work);
    /* An ended thread's stack may keep the first run's address for good. */
    if (!loses && !lost && gsy_may_have_threads() && !work->channel->spent &&
        heap_balance() > balance)
        loses = loses_block_again(work);
    if (!loses) return lost && !has_threads;
    return !has_threads || loses_block_again(work);
}

static bool has_valgrind_leak(const gsy_supervisor *work) {
    uint64_t before = leak_watch.lost;
    leak_watch.lost = bytes_lost_to_valgrind(work, work->t->tracing);
    bool is_unclear = leak_watch.has_forgiven;
    leak_watch.has_forgiven = false;
    leak_watch.is_exact |= is_unclear && leak_watch.lost > before;
    return leak_watch.lost > before && !is_unclear;
}

static bool has_sanitizer_leak(const gsy_supervisor *work) {
    if (gsy_count_host_leaks(work) > work->channel->host_leaks) return true;
    if (work->channel->host_leaks) gsy_reset_capture(work);
    return false;
}

static void search_for_leaks(const gsy_supervisor *work, bool is_last) {
    gsy_record *record = &work->t->record;
    bool leaks = leak_watch.finder == BY_SANITIZER  ? has_sanitizer_leak(work)
                 : leak_watch.finder == BY_VALGRIND ? has_valgrind_leak(work)
                                                    : has_counted_leak(work, is_last);
    leak_watch.unchecked = 0;
    leak_watch.has_run = false;
    /* An ended thread's stack may hide this case's leak until a later case has overwritten it. */
    bool may_hide = leak_watch.finder == BY_COUNTED_HEAP && gsy_may_have_threads() &&
                    heap_balance() > leak_watch.balance;
    if (!leaks && !may_hide)
        work->channel->leakless_until = work->channel->index + work->channel->job.stride;
    if (!leaks || !gsy_fail_after_case(work->t, GSY_FAILED_LEAK, "memory leaked")) return;
    if (leak_watch.finder != BY_COUNTED_HEAP) return;
    record->frame_count = (uint32_t)leak_watch.block.frame_count;
    memcpy(record->frames, leak_watch.block.frames, sizeof leak_watch.block.frames);
}

/* What a case left when it was cut off must not be blamed on a later one. */
static void forgive_leaks(const gsy_supervisor *work) {
    if (leak_watch.finder == BY_SANITIZER) work->channel->spent = true;
    if (leak_watch.finder == BY_COUNTED_HEAP) gsy_counted_heap->forgive_case();
    leak_watch.has_forgiven = true;
    if (leak_watch.finder == BY_VALGRIND &&
        (leak_watch.is_exact || leak_watch.calls++ < LEAK_SEARCH_SHARE))
        has_valgrind_leak(work);
}

void gsy_leaks_after_case(const gsy_supervisor *work) {
    const gsy_case *t = work->t;
    const gsy_job *job = &work->channel->job;
    bool is_unbalanced = leak_watch.finder == BY_VALGRIND || heap_balance() != leak_watch.balance;
    if (!leak_watch.finder || t->record.verdict >= GSY_CASE_FAILED) return;
    leak_watch.has_run = true;
    if (t->record.verdict == GSY_CASE_DISCARDED || t->abandoned) {
        if (is_unbalanced) forgive_leaks(work);
        return;
    }
    if (job->ignores_leaks && leak_watch.finder != BY_SANITIZER) return;
    if (job->narrows_leak ? work->channel->index < job->leakless_until
                          : !is_unbalanced && (job->kind == GSY_JOB_SEARCH || job->ignores_leaks))
        return;
    bool is_exact =
        leak_watch.is_exact || (leak_watch.finder == BY_SANITIZER && !job->narrows_leak);
    if (++leak_watch.unchecked > leak_watch.calls++ / LEAK_SEARCH_SHARE || is_exact)
        search_for_leaks(work, false);
}

/* A case may also have lost one block and freed another. */
void gsy_leaks_finish(const gsy_supervisor *work) {
    if (leak_watch.has_run && !work->channel->spent) search_for_leaks(work, true);
}
