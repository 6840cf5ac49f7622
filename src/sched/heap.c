/* The blocks that scheduled threads allocate. One that they free is kept from the allocator, so
 * that any use of it is known for one. They are all the allocator's own blocks, so any code may
 * still free or resize them.
 *
 * Which address malloc returns depends on every earlier case, so a bug that needs a freed address
 * to come back (ABA) would not replay. The code under test therefore gets kept blocks again, latest
 * first, in any thread. libc does not, since it allocates more in the first case than in others. */
#include "sched/memory.h"

#include "isolate/heap_counter.h"
#include "sched/order.h"

#include <malloc.h>
#include <stdlib.h>

enum {
    HEAP_GRAIN = 16,
    SMALL_BLOCK_MAX = 4096,
    STEPS_PER_DOUBLING = 8,
    FREED_BYTE = 0xdd,
    FILLED_BYTES_MAX = 1 << 14,
    KEPT_BYTES_MAX = 1 << 26,
    BLOCK_OVERHEAD = 256, /* what the allocator and these tables may spend on one */
};

/* Addresses are inverted, so as to hide no leak from a checker. */
typedef struct {
    GSY_KEYED;          /* by its address */
    uint32_t alignment; /* for which it may be reused, or 0 */
    size_t size;
    uintptr_t below;          /* the next in its pile */
    gsy_deallocator *release; /* NULL unless it is kept */
} run_block;

typedef struct {
    GSY_KEYED;     /* see pile_key */
    uintptr_t top; /* 0 if it is empty */
} block_pile;

static struct {
    GSY_TABLE(run_block) blocks;
    GSY_TABLE(block_pile) piles;
    size_t kept_bytes;
} run_heap = {.blocks.table = {.allocate = gsy_map_table, .release = gsy_unmap_table},
              .piles.table = {.allocate = gsy_map_table, .release = gsy_unmap_table}};

bool gsy_allocator_tells_sizes;

/* The blocks of gainsay-faults are libc's. */
static bool knows_usable_sizes(void) { return gsy_allocator_tells_sizes || gsy_counted_heap; }

static uint64_t pile_key(size_t size, size_t alignment) {
    return alignment ? (uint64_t)alignment << 32 | size : 0;
}

/* AddressSanitizer reuses nothing for a long while, and has to see every call. */
static bool may_keep(size_t size) { return !__asan_report_error && size <= KEPT_BYTES_MAX; }

static size_t rounded_size(size_t size) {
    size_t step = size <= SMALL_BLOCK_MAX
                      ? HEAP_GRAIN
                      : ((size_t)1 << (63 - __builtin_clzll(size))) / STEPS_PER_DOUBLING;
    return (size + step - 1) / step * step;
}

static run_block *take_top_block(block_pile *pile, void **memory) {
    run_block *block = GSY_TABLE_FIND(&run_heap.blocks, pile->top);
    *memory = (void *)~pile->top; // NOLINT(performance-no-int-to-ptr): it was inverted
    pile->top = block->below;
    run_heap.kept_bytes -= block->size + BLOCK_OVERHEAD;
    gsy_flip_freed(*memory, block->size);
    return block;
}

/* The allocator may be instrumented, and then other threads run while it is called. */
static void release_kept_blocks(void) {
    for (size_t i = 0; run_heap.kept_bytes && i < run_heap.piles.table.capacity; i++) {
        for (block_pile *pile; (pile = GSY_TABLE_AT(&run_heap.piles, i)) && pile->top;) {
            void *memory;
            run_block *block = take_top_block(pile, &memory);
            gsy_deallocator *release = block->release;
            gsy_forget_memory(memory, block->size);
            GSY_TABLE_REMOVE(&run_heap.blocks, block);
            release(memory);
        }
    }
}

void gsy_release_heap(void) {
    release_kept_blocks();
    if (run_heap.blocks.table.count) GSY_TABLE_CLEAR(&run_heap.blocks);
    if (run_heap.piles.table.count) GSY_TABLE_CLEAR(&run_heap.piles);
    gsy_this_run.freed = (gsy_address_span){0}; /* which would hide a leak from a checker */
}

bool gsy_reuse_block(gsy_block_request *request, void **memory) {
    if (!gsy_self || !request->size || !may_keep(GSY_MAX(request->size, request->alignment)))
        request->alignment = 0;
    if (!request->alignment) return false;
    request->size = rounded_size(request->size);
    block_pile *pile = GSY_TABLE_FIND(&run_heap.piles, pile_key(request->size, request->alignment));
    if (!pile || !pile->top) return false;
    *memory = NULL;
    if (gsy_counted_heap && gsy_counted_heap->refuses()) return true;
    take_top_block(pile, memory)->release = NULL;
    gsy_forget_memory(*memory, request->size);
    return true;
}

void *gsy_note_block(void *memory, gsy_block_request request) {
    if (!gsy_self || !memory) return memory;
    gsy_forget_memory(memory, request.size);
    if (gsy_in_engine && !request.alignment) return gsy_drop_block(memory), memory;
    run_block *block = GSY_TABLE_ADD(&run_heap.blocks, ~(uintptr_t)memory);
    if (block->release) return memory; /* something that is not followed has freed it again */
    block->size = request.size;
    block->alignment = (uint32_t)request.alignment;
    return memory;
}

void *gsy_hand_out_block(void *memory, const void *caller) {
    if (gsy_counted_heap && memory) gsy_counted_heap->attribute(memory, caller);
    return memory;
}

void gsy_drop_block(const void *memory) {
    run_block *block = gsy_self ? GSY_TABLE_FIND(&run_heap.blocks, ~(uintptr_t)memory) : NULL;
    if (!block || block->release) return;
    gsy_forget_memory(memory, block->size);
    GSY_TABLE_REMOVE(&run_heap.blocks, block);
}

size_t gsy_size_of_block(uintptr_t address) {
    const run_block *block = GSY_TABLE_FIND(&run_heap.blocks, ~address);
    return block ? block->size : 0;
}

/* 0 if it is unknown. Code that is not followed may have put a smaller block in its place. */
static size_t checked_size(void *memory) {
    size_t size = gsy_size_of_block((uintptr_t)memory);
    return size && knows_usable_sizes() && malloc_usable_size(memory) < size ? 0 : size;
}

static void keep_freed_block(void *memory, size_t size, gsy_deallocator *release) {
    if (run_heap.kept_bytes + size > KEPT_BYTES_MAX) release_kept_blocks();
    run_block *block = GSY_TABLE_ADD(&run_heap.blocks, ~(uintptr_t)memory);
    block_pile *pile = GSY_TABLE_ADD(&run_heap.piles, pile_key(size, block->alignment));
    memset(memory, FREED_BYTE, GSY_MIN(size, FILLED_BYTES_MAX));
    block->size = size;
    block->release = release;
    block->below = pile->top;
    pile->top = block->key;
    run_heap.kept_bytes += size + BLOCK_OVERHEAD;
    gsy_flip_freed(memory, size);
}

void gsy_reach_free(void *memory, const void *site) {
    if (!gsy_self || !memory) return;
    if (site) gsy_point(gsy_self, GSY_OP_FREE, memory, checked_size(memory), site);
    if (gsy_is_freed(memory)) gsy_check_memory(&(gsy_event){GSY_OP_FREE, 1, memory, site});
}

void gsy_free_block(void *memory, gsy_deallocator *release) {
    size_t size = gsy_self ? checked_size(memory) : 0;
    if (size && may_keep(size) && (uintptr_t)memory % GSY_FREED_GRAIN == 0) {
        keep_freed_block(memory, size, release);
        return;
    }
    gsy_drop_block(memory);
    release(memory);
}

/* ---- For instrumented code */

void *gsy_heap_allocate(size_t size, bool is_zeroed) {
    gsy_block_request request = {size, GSY_ANY_ALIGNMENT};
    void *memory;
    if (!gsy_self) return is_zeroed ? calloc(1, size) : malloc(size);
    if (gsy_reuse_block(&request, &memory))
        return memory && is_zeroed ? memset(memory, 0, size) : memory;
    return gsy_note_block(is_zeroed ? calloc(1, request.size) : malloc(request.size), request);
}

/* Whether libc would move the block depends on earlier cases. Here it moves when it outgrows its
 * rounded size. */
void *gsy_heap_resize(void *memory, size_t size, const void *site) {
    if (!gsy_self) return realloc(memory, size);
    if (!memory) return gsy_heap_allocate(size, false);
    gsy_reach_free(memory, site);
    size_t room = checked_size(memory);
    if (!room || !may_keep(GSY_MAX(room, size))) {
        gsy_drop_block(memory);
        return gsy_note_block(realloc(memory, size), (gsy_block_request){size, 0});
    }
    if (size && size <= room) return memory;
    void *moved = size ? gsy_heap_allocate(size, false) : NULL; /* as glibc does */
    if (size && !moved) return NULL;
    if (knows_usable_sizes()) room = malloc_usable_size(memory); /* it may all be in use */
    if (moved) memcpy(moved, memory, GSY_MIN(size, room));
    gsy_free_block(memory, free);
    return moved;
}
