/* Leaks, by counting blocks, where there is no LeakSanitizer. A block that a case leaves behind may
 * be a cache or a buffer, so a leak is a case that leaves more behind every time it is run. */
#include "isolate/isolate.h"

#include "core/fault.h"

#include <string.h>

/* A cache of the last so many items takes that many runs to fill. Shrinking can be hasty. */
enum { LEAST_LEAKY_RUNS = 3, HASTY_LEAKY_RUNS = 8, LEAKY_RUNS = 1100, LEAK_PATIENCE_MS = 1000 };

static void record_leak(gsy_case *t) {
    gsy_record *record = &t->record;
    uintptr_t frames[GSY_BLOCK_FRAMES];
    size_t count = gsy_counted_heap->oldest(frames);
    record->verdict = GSY_CASE_RUNNING;
    gsy_record_failure(t, GSY_FAILED_LEAK, 0, "memory leaked");
    memcpy(record->frames, frames, count * sizeof *frames);
    record->frame_count = (uint32_t)count;
}

void gsy_confirm_counted_leak(const gsy_supervisor *work) {
    gsy_case *t = work->t;
    uint64_t counting = t->counting, deadline = gsy_now_ns() + LEAK_PATIENCE_MS * UINT64_C(1000000);
    size_t enough =
        t->tracing || work->channel->job.kind != GSY_JOB_REPLAY ? LEAKY_RUNS : HASTY_LEAKY_RUNS;
    bool leaks = true;
    t->counting = 0;
    for (size_t run = 0; leaks && run < enough; run++) {
        if (run >= LEAST_LEAKY_RUNS && gsy_now_ns() > deadline) break;
        if (t->tracing && !work->in_process) gsy_reset_capture(work);
        t->plan.length = gsy_copy_recorded(t, t->plan.nodes);
        int64_t balance = gsy_counted_heap->balance();
        gsy_counted_heap->follow(run == 1);
        work->channel->serial++;
        work->channel->in_case = true;
        gsy_case_replay(t, GSY_REPLAYING);
        work->channel->in_case = false;
        gsy_counted_heap->follow(false);
        leaks = t->record.verdict == GSY_CASE_PASSED && gsy_counted_heap->balance() > balance;
    }
    t->counting = counting;
    if (leaks) record_leak(t);
}
