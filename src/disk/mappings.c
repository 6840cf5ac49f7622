/* Shared mappings. A store makes no call, so it is found later, by comparing the real file with the
 * volume's. In a large mapping only the pages that the program has touched are compared: each is
 * taken out of its page tables, which loses nothing, and the kernel tells which have come back. */
#include "disk/calls.h"

#include <sys/mman.h>

enum { SMALL_MAPPING_SIZE = 1 << 18, PAGEMAP_BATCH = 2048, MAPPED_PAGE_SIZE = 4096 };

/* Bits of a page's word in the page map: it is present or swapped out, or write-protected. */
static const uint64_t page_is_in_use = UINT64_C(3) << 62, page_is_protected = UINT64_C(1) << 57;

typedef struct gsy_disk_mapping {
    struct gsy_disk_mapping *next;
    gsy_file *file;
    char *start;
    size_t size;
    uint64_t offset;
    bool is_writable;
    bool is_protected; /* its dropped pages are */
} disk_mapping;

static size_t in_whole_pages(size_t size) {
    return (size + MAPPED_PAGE_SIZE - 1) / MAPPED_PAGE_SIZE * MAPPED_PAGE_SIZE;
}

/* ---- Finding stores */

static void record_stores(gsy_mirror *mirror, gsy_file *file, uint64_t from, uint64_t to) {
    if (gsy_begin_traced_write(file, "store to", from, to - from))
        gsy_contents_write(mirror->volume->heap, &file->contents, from, file->real->view + from,
                           to - from);
}

static void compare_pages(gsy_file *file, uint64_t from, uint64_t to) {
    gsy_find_stores(&gsy_the_disk.mirror, file, from, to, record_stores);
}

/* Returns whether there are any. */
static bool protect_dropped(disk_mapping *mapping) {
    if (!mapping->is_writable ||
        !gsy_first_span(mapping->file->dropped, mapping->offset, mapping->offset + mapping->size))
        return false;
    mapping->is_protected =
        gsy_protect_dropped_pages(mapping->file, mapping->start, mapping->size, mapping->offset);
    return true;
}

/* Another thread may have stored to them since they were last compared. */
void gsy_note_failed_sync(gsy_file *file) {
    for (disk_mapping *mapping = gsy_the_disk.mappings; mapping; mapping = mapping->next) {
        if (mapping->file != file || !protect_dropped(mapping)) continue;
        uint64_t end = GSY_MIN(mapping->offset + mapping->size,
                               GSY_MIN(file->contents.size, file->real->view_size));
        for (uint64_t from, to = mapping->offset; gsy_find_dropped_pages(file, &from, &to, end);)
            compare_pages(file, from, to);
    }
}

static void compare_touched(const disk_mapping *mapping, size_t from, size_t to, size_t size) {
    if (from == to) return;
    uint64_t offset = mapping->offset + from, end = mapping->offset + GSY_MIN(to, size);
    GSY_KERNEL(SYS_madvise, mapping->start + from, to - from, MADV_DONTNEED);
    if (mapping->file->dropped)
        gsy_note_touched_pages(mapping->file, offset, end, mapping->is_protected);
    compare_pages(mapping->file, offset, end);
}

/* A page that cannot be asked about counts as touched. */
static void compare_touched_pages(const disk_mapping *mapping, size_t size) {
    static uint64_t words[PAGEMAP_BATCH];
    long pagemap = GSY_KERNEL(SYS_openat, AT_FDCWD, "/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    size_t pages = in_whole_pages(size) / MAPPED_PAGE_SIZE, run = 0;
    for (size_t first = 0; first < pages; first += PAGEMAP_BATCH) {
        size_t count = GSY_MIN(PAGEMAP_BATCH, pages - first);
        long known =
            GSY_KERNEL(SYS_pread64, pagemap, words, count * sizeof *words,
                       ((uintptr_t)mapping->start / MAPPED_PAGE_SIZE + first) * sizeof *words);
        for (size_t i = 0; (long)(i * sizeof *words) < known; i++) {
            if (words[i] & page_is_in_use &&
                !(mapping->is_protected && words[i] & page_is_protected))
                continue;
            compare_touched(mapping, run, (first + i) * MAPPED_PAGE_SIZE, size);
            run = (first + i + 1) * MAPPED_PAGE_SIZE;
        }
    }
    compare_touched(mapping, run, pages * MAPPED_PAGE_SIZE, size);
    GSY_KERNEL(SYS_close, pagemap);
}

static void collect_from(const disk_mapping *mapping) {
    gsy_file *file = mapping->file;
    if (!mapping->is_writable || mapping->offset >= file->contents.size) return;
    size_t size = GSY_MIN(mapping->size, file->contents.size - mapping->offset);
    if (!gsy_extend_view(file->real, in_whole_pages(mapping->offset + size)))
        gsy_doubt_disk("a mapped file cannot be mapped again, to find its changes; allow the test "
                       "more address space");
    else if (size <= SMALL_MAPPING_SIZE && !file->dropped)
        compare_pages(file, mapping->offset, mapping->offset + size);
    else
        compare_touched_pages(mapping, size);
}

void gsy_collect_stores(gsy_file *file_or_null) {
    if (file_or_null && !file_or_null->real->mappings) return;
    for (const disk_mapping *mapping = gsy_the_disk.mappings; mapping; mapping = mapping->next)
        if (!file_or_null || mapping->file == file_or_null) collect_from(mapping);
}

/* ---- Following the program's mappings */

static disk_mapping *list_mapping(disk_mapping mapping) {
    disk_mapping *listed = gsy_heap_take(&gsy_the_disk.heap, sizeof *listed);
    mapping.next = gsy_the_disk.mappings;
    mapping.file->holders++;
    mapping.file->real->mappings++;
    *listed = mapping;
    return gsy_the_disk.mappings = listed;
}

static void unlist_mapping(disk_mapping **link) {
    disk_mapping *mapping = *link;
    gsy_real_file *real = mapping->file->real;
    *link = mapping->next;
    if (!--real->mappings) GSY_KERNEL(SYS_munmap, real->view, real->view_size);
    gsy_let_file_go(&gsy_the_disk.volume, mapping->file);
    gsy_heap_give(&gsy_the_disk.heap, mapping);
}

void gsy_add_mapping(gsy_file *file, int descriptor, char *start, size_t size, uint64_t offset,
                     bool is_writable) {
    gsy_real_file *real = file->real;
    if (!file->holders) return;
    if (!real->mappings) gsy_open_view(real, descriptor);
    protect_dropped(list_mapping(
        (disk_mapping){NULL, file, start, in_whole_pages(size), offset, is_writable, false}));
}

static bool overlaps(const disk_mapping *mapping, const char *start, size_t size) {
    return (uintptr_t)mapping->start - (uintptr_t)start < size ||
           (uintptr_t)start - (uintptr_t)mapping->start < mapping->size;
}

bool gsy_has_mapping_in(const char *start, size_t size) {
    for (const disk_mapping *mapping = gsy_the_disk.mappings; mapping; mapping = mapping->next)
        if (overlaps(mapping, start, size)) return true;
    return false;
}

/* Afterwards no mapping has this address strictly inside it. */
static void split_mappings_at(const char *at) {
    for (disk_mapping *mapping = gsy_the_disk.mappings; mapping; mapping = mapping->next) {
        size_t head = (uintptr_t)at - (uintptr_t)mapping->start;
        if (!head || head >= mapping->size) continue;
        list_mapping((disk_mapping){NULL, mapping->file, mapping->start + head,
                                    mapping->size - head, mapping->offset + head,
                                    mapping->is_writable, mapping->is_protected});
        mapping->size = head;
        return;
    }
}

void gsy_remove_mappings(const char *start, size_t size) {
    size = in_whole_pages(size);
    split_mappings_at(start);
    split_mappings_at(start + size);
    for (disk_mapping **link = &gsy_the_disk.mappings; *link;) {
        if (!overlaps(*link, start, size)) {
            link = &(*link)->next;
            continue;
        }
        collect_from(*link);
        unlist_mapping(link);
    }
}

void gsy_drop_mappings(const gsy_file *file_or_null) {
    for (disk_mapping **link = &gsy_the_disk.mappings; *link;)
        if (!file_or_null || (*link)->file == file_or_null)
            unlist_mapping(link);
        else
            link = &(*link)->next;
}

void gsy_collect_stores_in(const char *start, size_t size) {
    for (const disk_mapping *mapping = gsy_the_disk.mappings; mapping; mapping = mapping->next)
        if (overlaps(mapping, start, size)) collect_from(mapping);
}

void gsy_make_mappings_writable(const char *start, size_t size) {
    for (disk_mapping *mapping = gsy_the_disk.mappings; mapping; mapping = mapping->next) {
        if (mapping->is_writable || !overlaps(mapping, start, size)) continue;
        mapping->is_writable = true;
        protect_dropped(mapping);
    }
}

/* The old range lies within one mapping of the kernel's, or the call fails. */
long gsy_disk_remap(const gsy_system_call *call) {
    const gsy_argument *given = call->arguments;
    char *start = given[0].pointer;
    size_t size = (size_t)given[1].value;
    disk_mapping moved = {0};
    for (const disk_mapping *mapping = gsy_the_disk.mappings; mapping; mapping = mapping->next)
        if (overlaps(mapping, start, 1)) moved = *mapping;
    gsy_collect_stores_in(start, size);
    gsy_argument result = {gsy_make_call(call)};
    if (result.value < 0 || !moved.file) return result.value;
    moved.offset += (uint64_t)(start - moved.start);
    moved.size = 0; /* it holds the file, and overlaps nothing */
    moved.start = NULL;
    moved.is_protected = false;
    disk_mapping *listed = list_mapping(moved);
    if (size) gsy_remove_mappings(start, size);
    listed->start = result.pointer;
    listed->size = in_whole_pages((size_t)given[2].value);
    protect_dropped(listed);
    return result.value;
}

long gsy_sync_mappings(const char *start, size_t size) {
    long result = 0;
    for (const disk_mapping *mapping = gsy_the_disk.mappings; mapping && !result;
         mapping = mapping->next) {
        if (!overlaps(mapping, start, size)) continue;
        uintptr_t from = GSY_MAX((uintptr_t)start, (uintptr_t)mapping->start);
        uintptr_t to = GSY_MIN((uintptr_t)start + size, (uintptr_t)mapping->start + mapping->size);
        uint64_t offset = mapping->offset + (from - (uintptr_t)mapping->start);
        result = gsy_disk_sync_range(mapping->file, "msync", offset, offset + (to - from));
    }
    return result;
}
