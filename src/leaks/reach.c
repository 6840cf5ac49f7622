/* Finding the followed blocks that nothing points to. Any word of private, writable memory outside
 * those blocks may be a pointer: so are globals, stacks, thread-local data, blocks from before the
 * first case, and what the program has mapped for itself. A pointer into a block counts. */
#include "leaks/blocks.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SCAN_CHUNK = 1 << 16, MOST_IGNORED = 1024, SPARSE_MAPPING = 1 << 22, SMALLEST_PAGE = 4096 };

/* The top bits of a pointer may hold a tag. */
#define ADDRESS_BITS ((UINT64_C(1) << 48) - 1)

typedef struct {
    uintptr_t hidden; /* inverted, as in blocks.h */
    size_t size;
    const gsy_followed_block *block; /* NULL for memory that is only to be passed over */
    bool is_reached;
} scan_range;

typedef struct {
    scan_range *ranges; /* in the order of their addresses */
    size_t count, unreached;
    size_t *pending, pending_count;
    size_t stride; /* between the words that are looked at */
    int memory;    /* this process's, which can be read even while other threads unmap it */
    char *chunk;
} reach_scan;

static scan_range ignored_ranges[MOST_IGNORED];
static size_t ignored_count;

void gsy_ignore_pointers_in(const void *memory, size_t size) {
    if (ignored_count < MOST_IGNORED - 1)
        ignored_ranges[ignored_count++] = (scan_range){~(uintptr_t)memory, size, NULL, true};
}

static int by_address(const void *left, const void *right) {
    uintptr_t a = ((const scan_range *)left)->hidden, b = ((const scan_range *)right)->hidden;
    return (a < b) - (a > b);
}

/* The first range that ends at `address` or later. */
static size_t range_from(const reach_scan *scan, uintptr_t address) {
    size_t low = 0, high = scan->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (~scan->ranges[middle].hidden + scan->ranges[middle].size < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void scan_words(reach_scan *scan, const char *bytes, size_t size) {
    for (size_t at = 0; at + sizeof(uintptr_t) <= size && scan->unreached; at += scan->stride) {
        uintptr_t address;
        memcpy(&address, bytes + at, sizeof address);
        if ((address &= ADDRESS_BITS) < ~scan->ranges[0].hidden) continue;
        size_t index = range_from(scan, address);
        scan_range *range = &scan->ranges[index];
        if (index == scan->count || address < ~range->hidden || range->is_reached) continue;
        range->is_reached = true;
        scan->unreached--;
        scan->pending[scan->pending_count++] = index;
    }
}

static bool is_resident(uintptr_t start, size_t size) {
    unsigned char pages[SCAN_CHUNK / SMALLEST_PAGE + 2] = {0};
    uintptr_t first = start & -(uintptr_t)getpagesize();
    mincore((void *)first, start + size - first, pages); /* NOLINT(performance-no-int-to-ptr) */
    return memchr(pages, 1, sizeof pages);
}

/* Chunks overlap by a word, for a pointer that is not aligned. */
static void scan_memory(reach_scan *scan, uintptr_t start, uintptr_t end) {
    bool is_sparse = end - start > SPARSE_MAPPING;
    for (; start < end && scan->unreached; start += SCAN_CHUNK - sizeof(uintptr_t)) {
        size_t size = GSY_MIN(end - start, SCAN_CHUNK);
        if (is_sparse && !is_resident(start, size)) continue;
        ssize_t got = pread(scan->memory, scan->chunk, size, (off_t)start);
        if (got > 0) scan_words(scan, scan->chunk, (size_t)got);
    }
}

static void scan_around_ranges(reach_scan *scan, uintptr_t start, uintptr_t end) {
    for (size_t i = range_from(scan, start); i < scan->count && ~scan->ranges[i].hidden < end;
         i++) {
        uintptr_t gap_end = ~scan->ranges[i].hidden;
        /* A gap of a few words is only libc's note of a block's size. */
        if (start + 4 * sizeof(uintptr_t) < gap_end) scan_memory(scan, start, gap_end);
        start = GSY_MAX(start, (gap_end + scan->ranges[i].size + 7) & -(uintptr_t)8);
    }
    if (start < end) scan_memory(scan, start, end);
}

/* Of this thread's stack, only what lies above `frame` is alive. */
static bool scan_process(reach_scan *scan, uintptr_t frame) {
    FILE *maps = fopen("/proc/self/maps", "re");
    char line[256];
    for (bool starts_line = true; maps && scan->unreached && fgets(line, sizeof line, maps);
         starts_line = strchr(line, '\n')) {
        if (!starts_line) continue;
        char *rest;
        uintptr_t start = strtoull(line, &rest, 16), end = strtoull(rest + 1, &rest, 16);
        if (strncmp(rest, " rw", 3) != 0 || rest[4] != 'p') continue;
        scan_around_ranges(
            scan, start < frame && frame < end && strstr(rest, "[stack]") ? frame : start, end);
    }
    while (scan->pending_count && scan->unreached) {
        const scan_range *range = &scan->ranges[scan->pending[--scan->pending_count]];
        if (range->size > SCAN_CHUNK)
            scan_memory(scan, ~range->hidden, ~range->hidden + range->size);
        else // NOLINTNEXTLINE(performance-no-int-to-ptr)
            scan_words(scan, (const char *)~range->hidden, range->size);
    }
    return maps && fclose(maps) == 0;
}

static void take_lost_blocks(const reach_scan *scan, gsy_lost_block *oldest) {
    const gsy_followed_block *first = NULL;
    for (const scan_range *range = scan->ranges; range < scan->ranges + scan->count; range++)
        if (!range->is_reached && (!first || range->block->serial < first->serial))
            first = range->block;
    for (oldest->frame_count = 0;
         first && oldest->frame_count < GSY_BLOCK_FRAMES && first->frames[oldest->frame_count];
         oldest->frame_count++)
        oldest->frames[oldest->frame_count] = first->frames[oldest->frame_count];
    for (const scan_range *range = scan->ranges; range < scan->ranges + scan->count; range++)
        if (!range->is_reached)
            gsy_forget_block((const void *)~range->hidden); /* NOLINT(performance-no-int-to-ptr) */
}

/* Pointers in packed structs are looked for only if aligned ones leave a block unreached. */
static __attribute__((noinline)) bool scan_for_lost(reach_scan *scan, uintptr_t frame) {
    for (scan->stride = sizeof(uintptr_t); scan->stride; scan->stride /= sizeof(uintptr_t)) {
        scan->unreached = scan->pending_count = 0;
        for (size_t i = 0; i < scan->count; i++)
            scan->unreached += !(scan->ranges[i].is_reached = !scan->ranges[i].block);
        if (!scan_process(scan, frame) || !scan->unreached) return false;
    }
    return true;
}

bool gsy_find_lost_block(gsy_lost_block *oldest) {
    __builtin_unwind_init(); /* puts the callers' registers on the stack */
    const gsy_block_table *blocks = gsy_lock_blocks();
    size_t most = (size_t)gsy_followed_count() + ignored_count;
    size_t room_size = SCAN_CHUNK + most * (sizeof(scan_range) + sizeof(size_t));
    reach_scan scan = {.chunk = gsy_map_room(NULL, room_size),
                       .memory = open("/proc/self/mem", O_RDONLY | O_CLOEXEC)};
    scan.ranges = (scan_range *)(scan.chunk + SCAN_CHUNK);
    scan.pending = (size_t *)(scan.ranges + most);
    for (; ignored_count; ignored_count--)
        scan.ranges[scan.count++] = ignored_ranges[ignored_count - 1];
    for (size_t i = 0; i < blocks->table.capacity; i++) {
        const gsy_followed_block *block = GSY_TABLE_AT(blocks, i);
        if (block) scan.ranges[scan.count++] = (scan_range){block->key, block->size, block, false};
    }
    qsort(scan.ranges, scan.count, sizeof *scan.ranges, by_address);
    bool lost = scan.memory >= 0 && scan_for_lost(&scan, (uintptr_t)&scan);
    if (lost) take_lost_blocks(&scan, oldest);
    if (scan.memory >= 0) close(scan.memory);
    munmap(scan.chunk, room_size);
    gsy_unlock_blocks();
    return lost;
}
