#include "world/heap.h"
#include "case/arena.h"

#include <stdlib.h>

/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
__attribute__((weak)) void __asan_poison_memory_region(const volatile void *start, size_t size);

enum { HEAP_SCRIBBLE = 0xdd };

void *gsy_heap_take_new(gsy_heap *heap, size_t size, uint8_t size_class) {
    gsy_heap_block head = {.size = (uint32_t)size,
                           .owner = heap->owner,
                           .size_class = size_class,
                           .mark = GSY_HEAP_LIVE};
    if (heap->allocate || !__asan_poison_memory_region) {
        head.next_owned = heap->owned;
        heap->owned = (heap->allocate ? heap->allocate : gsy_alloc)(
            heap->t, sizeof head + ((size_t)1 << size_class));
        *heap->owned = head;
        return heap->owned->bytes;
    }
    GSY_ARENA_RESERVE(heap->t, heap->live, heap->live_capacity, heap->live_count + 1);
    gsy_in_engine++;
    gsy_heap_block *block = malloc(sizeof head + size);
    gsy_in_engine--;
    if (!block) gsy_out_of_memory();
    head.live_index = heap->live_count;
    *block = head;
    heap->live[heap->live_count++] = block;
    __asan_poison_memory_region(block, sizeof head);
    return block->bytes;
}

static GSY_HEAP_UNCHECKED void free_marked(gsy_heap_block *block) {
    *(volatile uint8_t *)&block->mark = 0; /* for a second release to see */
    free(block);
}

GSY_HEAP_UNCHECKED void gsy_heap_free_block(gsy_heap *heap, gsy_heap_block *block) {
    gsy_heap_block *last = heap->live[--heap->live_count];
    heap->live[last->live_index = block->live_index] = last;
    free_marked(block);
}

void gsy_heap_clear(gsy_heap *heap, bool scribble) {
    for (size_t i = 0; i < heap->live_count; i++)
        free_marked(heap->live[i]);
    heap->live_count = 0;
    for (gsy_heap_block *block = heap->owned, *next; scribble && block; block = next) {
        next = block->next_owned;
        if (!block->mark) continue;
        memset(block->bytes, HEAP_SCRIBBLE, block->size);
        gsy_heap_give(heap, block->bytes);
    }
}
