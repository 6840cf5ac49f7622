/* What instrumented code gets in place of libc's memory functions. */
#ifndef GSY_MEMORY_H
#define GSY_MEMORY_H

#include "sched/state.h"

/* ---- heap.c. Outside a scheduled thread nothing is noted or kept. */

enum { GSY_ANY_ALIGNMENT = 1 }; /* malloc's */

typedef struct {
    size_t size;
    size_t alignment; /* 0 for a block that is not to be reused */
} gsy_block_request;

typedef void gsy_deallocator(void *memory);

extern bool gsy_allocator_tells_sizes; /* whether malloc_usable_size knows its blocks */

/* Returns whether it has answered the request, with NULL for an injected fault. If not, allocate
 * what the request now says, and note that. */
bool gsy_reuse_block(gsy_block_request *request, void **memory);
void *gsy_note_block(void *memory, gsy_block_request request); /* returns the memory */

/* The write that a free is, at a point unless the site is NULL. One of the next two follows. */
void gsy_reach_free(void *memory, const void *site);
void gsy_free_block(void *memory, gsy_deallocator *release); /* now, or later */
void gsy_drop_block(const void *memory);                     /* which the caller is to free */

/* Tells the leak checker who asked for a block, which it would take for the scheduler, or for
 * whoever had it before. Returns the block. */
void *gsy_hand_out_block(void *memory, const void *caller);

void *gsy_heap_allocate(size_t size, bool is_zeroed);
void *gsy_heap_resize(void *memory, size_t size, const void *site);
size_t gsy_size_of_block(uintptr_t address); /* 0 if none is known to start there */
void gsy_release_heap(void);

/* ---- lifetimes.c */

enum { GSY_FREED_GRAIN = 8 };

void gsy_flip_freed(const void *memory, size_t size); /* marks a block as freed, or unmarks it */
bool gsy_is_freed(const void *address);

void gsy_end_stack(const gsy_thread *thread);
void gsy_renew_stack(const gsy_carrier *carrier); /* for another thread of the same run */

static inline bool gsy_is_in_span(gsy_address_span span, const void *address) {
    return (uintptr_t)address - span.start < span.size;
}

/* If not, a run that is not watched can do without gsy_check_memory. */
static inline bool gsy_may_be_dead(const void *address) {
    return gsy_is_in_span(gsy_this_run.freed, address) ||
           gsy_is_in_span(gsy_this_run.ended_stacks, address);
}

/* ---- copies.c. Each returns `to`. */

void *gsy_copy_in_halves(char *to, const char *from, size_t size, const void *site);
void *gsy_fill_in_halves(char *to, int byte, size_t size, const void *site);

#endif
