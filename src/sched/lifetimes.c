/* Memory that is used after its life has ended. */
#include "os/os.h"
#include "sched/memory.h"

#include "sched/order.h"

/* ---- Freed blocks. A mask has a bit for each of 64 grains. A grain of the next level is as long
 * as a whole mask, so a block of any size takes a few masks, and a look-up one for each level. */

enum { MASK_BITS = 64, MASK_LEVELS = 8 };

typedef struct {
    GSY_KEYED; /* by its number and level */
    uint64_t bits;
} freed_mask;

static GSY_TABLE(freed_mask) freed_masks = {
    .table = {.allocate = gsy_map_table, .release = gsy_unmap_table}};

static void widen_span(gsy_address_span *span, uintptr_t start, uintptr_t end) {
    if (span->size) {
        end = GSY_MAX(end, span->start + span->size);
        start = GSY_MIN(start, span->start);
    }
    *span = (gsy_address_span){start, end - start};
}

static uint64_t mask_key(uintptr_t grain, unsigned level) {
    return grain / MASK_BITS * MASK_LEVELS + level;
}

static void flip_grains(uintptr_t first, uintptr_t end, unsigned level) {
    if (first == end) return;
    freed_mask *mask = GSY_TABLE_ADD(&freed_masks, mask_key(first, level));
    mask->bits ^= UINT64_MAX >> (MASK_BITS - (end - first)) << first % MASK_BITS;
    if (!mask->bits) GSY_TABLE_REMOVE(&freed_masks, mask);
    gsy_this_run.freed_levels = GSY_MAX(gsy_this_run.freed_levels, level + 1);
}

void gsy_flip_freed(const void *memory, size_t size) {
    uintptr_t first = (uintptr_t)memory / GSY_FREED_GRAIN,
              end = first + (size + GSY_FREED_GRAIN - 1) / GSY_FREED_GRAIN;
    widen_span(&gsy_this_run.freed, first * GSY_FREED_GRAIN, end * GSY_FREED_GRAIN);
    for (unsigned level = 0; first < end; level++) {
        uintptr_t first_whole = (first + MASK_BITS - 1) / MASK_BITS, end_whole = end / MASK_BITS;
        flip_grains(first, GSY_MIN(end, first_whole * MASK_BITS), level);
        if (first_whole <= end_whole) flip_grains(end_whole * MASK_BITS, end, level);
        first = first_whole;
        end = end_whole;
    }
}

bool gsy_is_freed(const void *address) {
    uintptr_t grain = (uintptr_t)address / GSY_FREED_GRAIN;
    if (!gsy_is_in_span(gsy_this_run.freed, address)) return false;
    for (unsigned level = 0; level < gsy_this_run.freed_levels; level++, grain /= MASK_BITS) {
        const freed_mask *mask = GSY_TABLE_FIND(&freed_masks, mask_key(grain, level));
        if (mask && mask->bits >> grain % MASK_BITS & 1) return true;
    }
    return false;
}

/* ---- Stacks */

/* libc puts a thread's own record at the top of its stack, next to its thread-locals. */
void gsy_end_stack(const gsy_thread *thread) {
    if (thread != gsy_this_run.slots)
        widen_span(&gsy_this_run.ended_stacks, gsy_bottom_of_stack(thread->carrier),
                   thread->stack_top);
}

void gsy_renew_stack(const gsy_carrier *carrier) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a pthread_t is an integer
    gsy_forget_memory((const void *)gsy_bottom_of_stack(carrier), carrier->stack_size);
}

static bool is_on_stack_of(const gsy_thread *thread, const void *address) {
    return (uintptr_t)address < thread->stack_top &&
           (uintptr_t)address >= gsy_bottom_of_stack(thread->carrier);
}

/* A failure stops threads where they stand, which ends no variable's life. */
static bool is_on_ended_stack(const void *address) {
    if (!gsy_is_in_span(gsy_this_run.ended_stacks, address) || !gsy_is_tracking()) return false;
    for (size_t slot = 1; slot < gsy_this_run.slot_count; slot++)
        if (gsy_this_run.slots[slot].ended && is_on_stack_of(&gsy_this_run.slots[slot], address))
            return true;
    return false;
}

bool gsy_is_on_dead_stack(const gsy_event *event) {
    return event->size &&
           (uintptr_t)event->object - gsy_this_run.dead_stack < gsy_this_run.dead_stack_size;
}

/* ---- The checks */

/* Some lock-free code reads a node that may be gone, and then discards what it read. */
static bool is_excused_read(const gsy_event *event) {
    const gsy_schedule *schedule = gsy_this_run.schedule;
    return gsy_only_reads(event) &&
           (gsy_self->view.ignored_reads ||
            (schedule->allows && schedule->allows(schedule->context, event->site)));
}

/* Instrumented code cannot always have AddressSanitizer's own checks as well. */
static void check_addressable(const gsy_event *event) {
    void *bad = __asan_region_is_poisoned((void *)event->object, event->size);
    if (!bad || is_excused_read(event)) return;
    gsy_schedule_halt();
    void *frame = __builtin_frame_address(0);
    __asan_report_error((void *)event->site, frame, frame, bad, !gsy_only_reads(event),
                        event->size);
}

void gsy_check_memory(const gsy_event *event) {
    if (!event->size) return;
    if (__asan_report_error) check_addressable(event);
    if (gsy_is_freed(event->object) && !is_excused_read(event))
        gsy_raise_error(GSY_THREADS_FREED_MEMORY,
                        event->operation == GSY_OP_FREE
                            ? "a thread freed memory that had been freed"
                        : gsy_only_reads(event) ? "a thread read memory that had been freed"
                                                : "a thread wrote to memory that had been freed");
    if (is_on_ended_stack(event->object) && !is_excused_read(event))
        gsy_raise_error(GSY_THREADS_DEAD_STACK,
                        "a thread used a local variable of another after that one had ended");
    if (gsy_is_on_dead_stack(event))
        gsy_raise_error(GSY_THREADS_DEAD_STACK,
                        "a thread used a local variable of the test after the test had returned");
}
