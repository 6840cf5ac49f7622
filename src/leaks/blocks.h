/* The blocks that cases have allocated, for finding those that nothing points to. See
 * gsy_heap_counter. Nothing here allocates, and addresses are kept inverted, so that no table here
 * points to a block. */
#ifndef GSY_BLOCKS_H
#define GSY_BLOCKS_H

#include "base/hash_table.h"
#include "isolate/heap_counter.h"

typedef struct {
    GSY_KEYED; /* by its address, inverted */
    size_t size;
    uint64_t serial;
    uintptr_t frames[GSY_BLOCK_FRAMES]; /* ending with 0, if they are fewer */
} gsy_followed_block;

typedef GSY_TABLE(gsy_followed_block) gsy_block_table;

/* ---- blocks.c */

extern bool gsy_follows_blocks;

void gsy_start_following(void);
void gsy_stop_following(void);
void gsy_follow_block(const void *memory, size_t size, const void *caller);
void gsy_attribute_block(const void *memory, const void *caller);
size_t gsy_forget_block(const void *memory); /* its size, or 0 */
int64_t gsy_followed_count(void);
void gsy_keep_block_frames(bool on);
void gsy_begin_blocks(void);
void gsy_forgive_blocks(void);

/* Other threads' allocations wait between these two. */
const gsy_block_table *gsy_lock_blocks(void);
void gsy_unlock_blocks(void);

void *gsy_map_room(struct gsy_case *unused,
                   size_t size); /* zeroed, and never searched for pointers */

/* ---- reach.c */

void gsy_ignore_pointers_in(const void *memory, size_t size);
bool gsy_find_lost_block(gsy_lost_block *oldest);

#endif
