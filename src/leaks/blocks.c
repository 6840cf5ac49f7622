/* The table of the blocks that are being followed. */
#include "leaks/blocks.h"

#include <execinfo.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>

bool gsy_follows_blocks;

static struct {
    gsy_block_table blocks;
    uint64_t serial, case_serial;
    bool keeps_frames, locked;
} followed;

/* Not gsy_in_engine, since the engine's blocks are followed too: they are wiped when freed. */
static _Thread_local bool is_in_table;

/* Shared mappings are not searched, and this one is shared with no process that uses it. */
void *gsy_map_room(struct gsy_case *unused GSY_UNUSED_, size_t size) {
    void *room = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED) gsy_out_of_memory();
    return room;
}

static void unmap_room(void *room, size_t size) { munmap(room, size); }

const gsy_block_table *gsy_lock_blocks(void) {
    gsy_in_engine++;
    while (__atomic_test_and_set(&followed.locked, __ATOMIC_ACQUIRE))
        sched_yield();
    is_in_table = true;
    return &followed.blocks;
}

void gsy_unlock_blocks(void) {
    is_in_table = false;
    __atomic_clear(&followed.locked, __ATOMIC_RELEASE);
    gsy_in_engine--;
}

void gsy_stop_following(void) { gsy_follows_blocks = false; }

void gsy_start_following(void) {
    static bool stops_in_children;
    if (!stops_in_children) stops_in_children = pthread_atfork(NULL, NULL, gsy_stop_following) == 0;
    GSY_TABLE_FREE(&followed.blocks);
    followed =
        (__typeof__(followed)){.blocks.table = {.allocate = gsy_map_room, .release = unmap_room}};
    gsy_follows_blocks = true;
}

void gsy_follow_block(const void *memory, size_t size, const void *caller) {
    if (is_in_table) return;
    void *frames[GSY_BLOCK_FRAMES + 1] = {NULL, (void *)caller};
    if (followed.keeps_frames) {
        is_in_table = true;
        gsy_in_engine++;
        backtrace(frames, (int)GSY_COUNT(frames));
        gsy_in_engine--;
    }
    gsy_lock_blocks();
    gsy_followed_block *block = GSY_TABLE_ADD(&followed.blocks, ~(uintptr_t)memory);
    block->size = size;
    block->serial = ++followed.serial;
    memcpy(block->frames, frames + 1, sizeof block->frames);
    gsy_unlock_blocks();
}

void gsy_attribute_block(const void *memory, const void *caller) {
    enum { MOST_OWN_FRAMES = 6 };
    void *frames[MOST_OWN_FRAMES + GSY_BLOCK_FRAMES] = {(void *)caller};
    if (!gsy_follows_blocks || is_in_table) return;
    gsy_lock_blocks();
    if (followed.keeps_frames) backtrace(frames, (int)GSY_COUNT(frames));
    size_t first = 0;
    while (first < MOST_OWN_FRAMES && frames[first] != caller)
        first++;
    gsy_followed_block *block = GSY_TABLE_FIND(&followed.blocks, ~(uintptr_t)memory);
    if (block) {
        block->serial = ++followed.serial;
        memcpy(block->frames, frames + first, sizeof block->frames);
    }
    gsy_unlock_blocks();
}

size_t gsy_forget_block(const void *memory) {
    bool is_locked = is_in_table;
    if (!is_locked) gsy_lock_blocks();
    const gsy_followed_block *block = GSY_TABLE_FIND(&followed.blocks, ~(uintptr_t)memory);
    size_t size = block ? block->size : 0;
    if (block) GSY_TABLE_REMOVE(&followed.blocks, block);
    if (!is_locked) gsy_unlock_blocks();
    return size;
}

int64_t gsy_followed_count(void) {
    return (int64_t)__atomic_load_n(&followed.blocks.table.count, __ATOMIC_RELAXED);
}

void gsy_keep_block_frames(bool on) { followed.keeps_frames = on; }

void gsy_begin_blocks(void) {
    followed.case_serial = __atomic_load_n(&followed.serial, __ATOMIC_RELAXED);
}

void gsy_forgive_blocks(void) {
    const gsy_followed_block *block;
    gsy_lock_blocks();
    for (size_t at = 0; at < followed.blocks.table.capacity; at++)
        while ((block = GSY_TABLE_AT(&followed.blocks, at)) && block->serial > followed.case_serial)
            GSY_TABLE_REMOVE(&followed.blocks, block);
    gsy_unlock_blocks();
}
