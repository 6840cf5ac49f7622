/* Memory that a crash reclaims. Blocks come from the case's arena in sizes that are powers of two,
 * and are reused. Under ASan each is a malloc of its own, so errors get their usual reports. */
#include "sim/sim.h"

#include <stdlib.h>
#include <string.h>

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
__attribute__((weak)) void __asan_poison_memory_region(const volatile void *start, size_t size);

/* For the functions that touch a block's head, which is poisoned. */
#define HEAP_UNCHECKED __attribute__((no_sanitize("address")))

enum { HEAP_SMALLEST = 16, HEAP_LIVE = 0xa5, HEAP_SCRIBBLE = 0xdd };

struct gsy_heap_block {
    union {
        gsy_heap_block *next_owned;
        size_t live_index;
    };
    uint32_t size;
    uint16_t owner;
    uint8_t size_class, mark;
    _Alignas(16) char bytes[]; /* of a spare block, they start with a pointer to the next */
};

static gsy_heap_block *heap_block_of(void *memory) { return (gsy_heap_block *)memory - 1; }

static void add_spare_block(gsy_heap *heap, gsy_heap_block *block) {
    block->mark = 0;
    memcpy(block->bytes, &heap->spare[block->size_class], sizeof(void *));
    heap->spare[block->size_class] = block;
}

static GSY_COLD HEAP_UNCHECKED gsy_heap_block *take_from_malloc(gsy_heap *heap, size_t size) {
    GSY_ARENA_RESERVE(heap->t, heap->live, heap->live_capacity, heap->live_count + 1);
    gsy_heap_block *block = malloc(sizeof *block + size);
    if (!block) gsy_out_of_memory();
    block->live_index = heap->live_count;
    heap->live[heap->live_count++] = block;
    __asan_poison_memory_region(block, sizeof *block);
    return block;
}

static GSY_COLD gsy_heap_block *take_from_arena(gsy_heap *heap, uint8_t size_class) {
    gsy_heap_block *block = gsy_alloc(heap->t, sizeof *block + ((size_t)1 << size_class));
    block->size_class = size_class;
    block->next_owned = heap->owned;
    return heap->owned = block;
}

HEAP_UNCHECKED void *gsy_heap_take(gsy_heap *heap, size_t size) {
    uint8_t size_class = (uint8_t)(64 - __builtin_clzll(GSY_MAX(size, HEAP_SMALLEST) - 1));
    gsy_heap_block *block = heap->spare[size_class];
    if (GSY_LIKELY(block))
        memcpy(&heap->spare[size_class], block->bytes, sizeof(void *));
    else if (__asan_poison_memory_region)
        block = take_from_malloc(heap, size);
    else
        block = take_from_arena(heap, size_class);
    block->size = (uint32_t)size;
    block->owner = heap->owner;
    block->mark = HEAP_LIVE;
    return block->bytes;
}

HEAP_UNCHECKED void gsy_heap_give(gsy_heap *heap, void *memory) {
    gsy_heap_block *block = heap_block_of(memory);
    if (GSY_LIKELY(!__asan_poison_memory_region)) {
        add_spare_block(heap, block);
        return;
    }
    gsy_heap_block *last = heap->live[--heap->live_count];
    heap->live[last->live_index = block->live_index] = last;
    block->mark = 0;
    free(block);
}

void gsy_heap_clear(gsy_heap *heap, bool scribble) {
    while (heap->live_count)
        free(heap->live[--heap->live_count]);
    for (gsy_heap_block *block = heap->owned; scribble && block; block = block->next_owned) {
        if (!block->mark) continue;
        memset(block->bytes, HEAP_SCRIBBLE, block->size);
        add_spare_block(heap, block);
    }
}

/* ---- For nodes */

void *gsy_sim_alloc(gsy_sim_node *node, size_t size) {
    gsy_sim_may_act(node, __func__);
    if (size > GSY_SIM_SIZE_LIMIT)
        gsy_misuse(node->sim->t, "gsy_sim_alloc: %zu bytes passes the limit of 1 GiB", size);
    return memset(gsy_heap_take(&node->heap, size), 0, size);
}

/* A bad pointer is a bug in the code under test, so it is a failure and not a misuse. */
static HEAP_UNCHECKED size_t size_of_own_block(gsy_sim_node *node, void *memory) {
    const gsy_heap_block *block = heap_block_of(memory);
    if (GSY_UNLIKELY(block->mark != HEAP_LIVE || block->owner != node->heap.owner))
        gsy_sim_fail(node->sim, "memory",
                     gsy_format("node %d released memory that it does not hold", node->id));
    return block->size;
}

void gsy_sim_release(gsy_sim_node *node, void *memory) {
    if (!memory) return;
    size_of_own_block(node, memory);
    gsy_heap_give(&node->heap, memory);
}

void *gsy_sim_realloc(gsy_sim_node *node, void *memory, size_t size) {
    if (!memory) return gsy_sim_alloc(node, size);
    size_t old_size = size_of_own_block(node, memory);
    void *moved = memcpy(gsy_sim_alloc(node, size), memory, GSY_MIN(size, old_size));
    gsy_heap_give(&node->heap, memory);
    return moved;
}
