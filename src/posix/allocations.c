/* The heap calls of instrumented code, which sched/renames.h sends here. */
#include "posix/scheduled.h"

#include <stdlib.h>

GSY_STAND_IN void *gsy_scheduled_malloc(size_t size) {
    return gsy_hand_out_block(gsy_heap_allocate(size, false), GSY_CALLER);
}

GSY_STAND_IN void *gsy_scheduled_calloc(size_t count, size_t size) {
    size_t total = 0;
    bool is_plain = !gsy_self || __builtin_mul_overflow(count, size, &total);
    return gsy_hand_out_block(is_plain ? calloc(count, size) : gsy_heap_allocate(total, true),
                              GSY_CALLER);
}

GSY_STAND_IN void *gsy_scheduled_realloc(void *memory, size_t size) {
    return gsy_hand_out_block(gsy_heap_resize(memory, size, GSY_CALLER), GSY_CALLER);
}

GSY_STAND_IN void gsy_scheduled_free(void *memory) {
    gsy_reach_free(memory, GSY_CALLER);
    gsy_free_block(memory, free);
}
