/* The bytes of a file, in pages, so that a gap costs nothing. Past its end there are only zeros. */
#ifndef GSY_WORLD_CONTENTS_H
#define GSY_WORLD_CONTENTS_H

#include "world/heap.h"

enum { GSY_FILE_PAGE_SIZE = 4096 };

typedef struct {
    char **pages; /* NULL for one of zeros */
    size_t page_count;
    uint64_t size;
} gsy_file_contents;

/* The bytes from `offset` to `end` or to the end of their page. `bytes` is NULL in a gap. */
typedef struct {
    char *bytes;
    size_t size;
} gsy_extent;

static inline gsy_extent gsy_extent_at(const gsy_file_contents *contents, uint64_t offset,
                                       uint64_t end) {
    uint64_t index = offset / GSY_FILE_PAGE_SIZE, within = offset % GSY_FILE_PAGE_SIZE;
    if (index >= contents->page_count) return (gsy_extent){NULL, end - offset};
    char *page = contents->pages[index];
    return (gsy_extent){page ? page + within : NULL,
                        GSY_MIN(end - offset, GSY_FILE_PAGE_SIZE - within)};
}

/* Rounds up to a whole page, or to UINT64_MAX. */
static inline uint64_t gsy_end_of_page(uint64_t end) {
    uint64_t rounded = end + -end % GSY_FILE_PAGE_SIZE;
    return rounded < end ? UINT64_MAX : rounded;
}

void gsy_contents_read(const gsy_file_contents *contents, uint64_t offset, void *bytes,
                       size_t size);
bool gsy_contents_equal(const gsy_file_contents *contents, uint64_t offset, const char *bytes,
                        size_t size);

/* Extends the file if need be. With NULL for `bytes` it writes zeros. */
void gsy_contents_write(gsy_heap *heap, gsy_file_contents *contents, uint64_t offset,
                        const void *bytes, size_t size);
void gsy_contents_resize(gsy_heap *heap, gsy_file_contents *contents, uint64_t size);

#endif
