/* Memory that lasts for one case. It is mapped, not from malloc, so that a leak check neither
 * counts it nor follows the pointers left in it. Blocks are kept for the next case. */
#include "case/arena.h"

#include "os/os.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

/* NOLINTBEGIN(bugprone-reserved-identifier) */
__attribute__((weak)) void __asan_poison_memory_region(const volatile void *start, size_t size);
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void *start, size_t size);
/* NOLINTEND(bugprone-reserved-identifier) */

enum { ARENA_ALIGNMENT = 16, ARENA_WIDE_ALIGNMENT = 64, ARENA_BLOCK_SIZE = 1 << 18 };

struct gsy_block {
    gsy_block *next;
    size_t size;
    _Alignas(ARENA_WIDE_ALIGNMENT) char bytes[];
};

static bool is_watched; /* by ASan or Valgrind */

static void poison(const void *memory, size_t size, bool poisoned) {
    if (__asan_poison_memory_region)
        (poisoned ? __asan_poison_memory_region : __asan_unpoison_memory_region)(memory, size);
    gsy_valgrind_hide(memory, size, poisoned);
}

static void use_block(gsy_case *t, gsy_block *block) {
    t->block = block;
    t->free_start = block->bytes;
    t->free_end = block->bytes + block->size;
}

/* The block at `link`, made large enough; or NULL, with errno set. */
static GSY_COLD gsy_block *block_with_room(gsy_block **link, size_t size) {
    if (*link && (*link)->size < size) {
        gsy_block *small = *link;
        *link = small->next;
        poison(small->bytes, small->size, false);
        munmap(small, sizeof *small + small->size);
    }
    if (!*link || (*link)->size < size) {
        size_t room = GSY_MAX(size + size / 4, ARENA_BLOCK_SIZE);
        gsy_block *block = mmap(NULL, sizeof *block + room, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (block == MAP_FAILED) return NULL;
        block->next = *link;
        block->size = room;
        poison(block->bytes, room, true);
        is_watched = __asan_poison_memory_region || gsy_under_valgrind();
        *link = block;
    }
    return *link;
}

static GSY_COLD void find_room(gsy_case *t, size_t size) {
    gsy_block *block = block_with_room(t->block ? &t->block->next : &t->blocks, size);
    if (!block) gsy_misuse(t, "gsy_alloc: %zu bytes: %s", size, strerror(errno));
    use_block(t, block);
}

void *gsy_alloc(gsy_case *t, size_t size) {
    if (size > SIZE_MAX / 4) gsy_misuse(t, "gsy_alloc: %zu bytes is too many", size);
    if (GSY_UNLIKELY(t->threaded)) gsy_lock_case(t);
    /* There is always slack after an allocation: it is something to poison. */
    size_t room = size + ARENA_WIDE_ALIGNMENT + ARENA_ALIGNMENT;
    if (GSY_UNLIKELY(room > (size_t)(t->free_end - t->free_start))) find_room(t, room);
    uintptr_t alignment = size % ARENA_WIDE_ALIGNMENT ? ARENA_ALIGNMENT : ARENA_WIDE_ALIGNMENT;
    char *memory = t->free_start + (-(uintptr_t)t->free_start & (alignment - 1));
    t->free_start = memory + size + ARENA_ALIGNMENT;
    if (GSY_UNLIKELY(t->tracing)) gsy_list_allocation(t, memory, size);
    if (GSY_UNLIKELY(t->threaded)) gsy_unlock_case(t);
    if (GSY_UNLIKELY(is_watched)) poison(memory, size, false);
    return memset(memory, 0, size);
}

void *gsy_alloc_lasting(gsy_case *t, size_t size) {
    size_t room = (size + sizeof(uint64_t) - 1) & -sizeof(uint64_t);
    if (size % ARENA_ALIGNMENT == 0) t->lasting.used += -t->lasting.used % ARENA_ALIGNMENT;
    gsy_block *block = t->lasting.block;
    if (!block || t->lasting.used + room > block->size) {
        block = block_with_room(block ? &block->next : &t->lasting.blocks, room);
        if (!block) gsy_out_of_memory();
        t->lasting.block = block;
        t->lasting.used = 0;
    }
    char *memory = block->bytes + t->lasting.used;
    t->lasting.used += room;
    if (GSY_UNLIKELY(is_watched)) poison(memory, size, false);
    return memset(memory, 0, size);
}

GSY_COLD void gsy_list_allocation(gsy_case *t, const void *start, size_t size) {
    gsy_allocation *listed = gsy_alloc_lasting(t, sizeof *listed);
    *listed = (gsy_allocation){(uintptr_t)start, size, t->lasting.allocations};
    t->lasting.allocations = listed;
}

static bool is_in_blocks(const gsy_block *block, uintptr_t address) {
    while (block && address - (uintptr_t)block->bytes > block->size)
        block = block->next;
    return block;
}

/* After a rewind several may hold the address, and the latest is the live one. */
const gsy_allocation *gsy_find_allocation(const gsy_case *t, uintptr_t address) {
    if (!is_in_blocks(t->blocks, address) && !is_in_blocks(t->lasting.blocks, address)) return NULL;
    const gsy_allocation *listed = t->lasting.allocations;
    while (listed && address - listed->start >= GSY_MAX(listed->size, 1))
        listed = listed->earlier;
    return listed;
}

void *gsy_arena_grow(gsy_case *t, void *items, size_t *capacity, size_t count, size_t size) {
    if (items && count <= *capacity) return items;
    size_t room = GSY_MAX(count, *capacity * 2 + 8);
    void *moved = gsy_alloc(t, room * size);
    if (items) memcpy(moved, items, *capacity * size);
    *capacity = room;
    return moved;
}

static GSY_COLD void poison_since(gsy_case *t, gsy_arena_mark mark) {
    char *start = mark.free_start + (-(uintptr_t)mark.free_start & (ARENA_ALIGNMENT - 1));
    for (gsy_block *block = mark.block; block != t->block;
         block = block->next, start = block->bytes)
        if (start < block->bytes + block->size)
            poison(start, (size_t)(block->bytes + block->size - start), true);
    if (start < t->free_start) poison(start, (size_t)(t->free_start - start), true);
}

void gsy_arena_rewind(gsy_case *t, gsy_arena_mark mark) {
    if (GSY_UNLIKELY(is_watched)) poison_since(t, mark);
    t->block = mark.block;
    t->free_start = mark.free_start;
    t->free_end = mark.free_end;
}

__attribute__((no_sanitize("address"))) /* it reads the slack between allocations too */
uint64_t
gsy_arena_hash(gsy_arena_mark from, gsy_arena_mark to) {
    uint64_t hash = 0;
    const volatile char *at = from.free_start;
    if (is_watched) gsy_valgrind_mute(true);
    for (const gsy_block *block = from.block;; block = block->next, at = block->bytes) {
        for (; at < (block == to.block ? to.free_start : block->bytes + block->size); at++)
            hash = (hash ^ (uint8_t)*at) * 0x100000001b3U;
        if (block == to.block) break;
    }
    if (is_watched) gsy_valgrind_mute(false);
    return hash;
}

static void forget_lasting(gsy_case *t) {
    for (gsy_block *block = t->lasting.blocks; is_watched && block != t->lasting.block->next;
         block = block->next)
        poison(block->bytes, block == t->lasting.block ? t->lasting.used : block->size, true);
    t->lasting = (__typeof__(t->lasting)){.blocks = t->lasting.blocks};
}

void gsy_arena_reset(gsy_case *t) {
    gsy_block *first = t->blocks;
    if (first)
        gsy_arena_rewind(t, (gsy_arena_mark){first, first->bytes, first->bytes + first->size});
    if (t->lasting.block) forget_lasting(t);
}

static void unmap_blocks(gsy_block *block) {
    for (gsy_block *next; block; block = next) {
        next = block->next;
        poison(block->bytes, block->size, false);
        munmap(block, sizeof *block + block->size);
    }
}

void gsy_arena_free(gsy_case *t) {
    unmap_blocks(t->blocks);
    unmap_blocks(t->lasting.blocks);
    t->blocks = t->block = NULL;
    memset(&t->lasting, 0, sizeof t->lasting);
}

static void visit_blocks(const gsy_block *block, void (*visit)(const void *block, size_t size)) {
    for (const gsy_block *next; block; block = next) {
        next = block->next;
        visit(block->bytes, block->size);
    }
}

void gsy_arena_visit(const gsy_case *t, void (*visit)(const void *block, size_t size)) {
    visit_blocks(t->blocks, visit);
    visit_blocks(t->lasting.blocks, visit);
}
