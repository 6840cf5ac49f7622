/* What the worker asks of a library that follows the blocks of malloc, to find leaks. */
#ifndef GSY_HEAP_COUNTER_H
#define GSY_HEAP_COUNTER_H

#include "base/base.h"

enum { GSY_BLOCK_FRAMES = 8 };

/* Where a block was allocated, as return addresses. */
typedef struct {
    size_t frame_count;
    uintptr_t frames[GSY_BLOCK_FRAMES];
} gsy_lost_block;

typedef struct {
    bool (*refuses)(void); /* a fault point like malloc's, for a block that is reused instead */
    void (*attribute)(const void *memory, const void *caller); /* to who has just been given it */

    /* Between these two, blocks are followed from their allocation until they are freed. */
    void (*start)(void), (*stop)(void);
    int64_t (*balance)(void);     /* how many there are */
    void (*keep_frames)(bool on); /* it is slow; otherwise only a block's caller is kept */
    void (*begin_case)(void), (*forgive_case)(void); /* the latter stops following its blocks */

    /* Whether any block is one that nothing points to, ignoring pointers in the memory that was
     * named since the last search. Gives the oldest, and stops following them. */
    void (*ignore)(const void *memory, size_t size);
    bool (*find_lost)(gsy_lost_block *oldest);
} gsy_heap_counter;

extern const gsy_heap_counter *gsy_counted_heap; /* or NULL */
GSY_API void gsy_count_heap_(const gsy_heap_counter *counter);

#endif
