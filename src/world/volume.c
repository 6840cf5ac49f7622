/* Changes to a file's data. */
#include "world/volume.h"

void gsy_volume_init(gsy_volume *volume, gsy_heap *heap, size_t sector_size) {
    *volume =
        (gsy_volume){.heap = heap,
                     .sector_size = sector_size,
                     .root = {GSY_FOLDER, .names = 1, .holders = 1},
                     .by_name.table = {.allocate = heap->allocate ? heap->allocate : gsy_alloc,
                                       .owner = heap->t}};
}

gsy_file *gsy_new_file(gsy_volume *volume, gsy_file_kind kind) {
    gsy_file *file = gsy_heap_take(volume->heap, sizeof *file);
    *file = (gsy_file){.kind = kind};
    return file;
}

void gsy_let_file_go(gsy_volume *volume, gsy_file *file) {
    if (--file->holders) return;
    if (file->spanned_serial) gsy_forget_spans(volume, file);
    while (file->first)
        gsy_forget_data_change(volume, file, file->first);
    gsy_contents_resize(volume->heap, &file->contents, 0);
    if (file->contents.pages) gsy_heap_give(volume->heap, file->contents.pages);
    file->contents = (gsy_file_contents){0};
}

/* ---- Changes */

gsy_old_bytes *gsy_copy_extents(gsy_volume *volume, const gsy_file *file, uint64_t from,
                                uint64_t to) {
    gsy_old_bytes *first = NULL, **link = &first;
    gsy_extent extent;
    for (to = GSY_MIN(to, file->contents.size); from < to; from += extent.size) {
        extent = gsy_extent_at(&file->contents, from, to);
        if (!extent.bytes) continue;
        gsy_old_bytes *copy = gsy_heap_take(volume->heap, sizeof *copy);
        *copy = (gsy_old_bytes){NULL, from, extent.size, gsy_heap_take(volume->heap, extent.size)};
        memcpy(copy->bytes, extent.bytes, extent.size);
        *link = copy;
        link = &copy->next;
    }
    return first;
}

static void list_as_changed(gsy_volume *volume, gsy_file *file) {
    gsy_file *last = volume->last_changed;
    volume->has_unsorted_files |= last && last->number > file->number;
    *(last ? &last->next_changed : &volume->first_changed) = volume->last_changed = file;
    file->next_changed = NULL;
    file->is_listed_as_changed = true;
}

void gsy_begin_write(gsy_volume *volume, gsy_file *file, uint64_t offset, uint64_t size) {
    gsy_data_change *change = gsy_heap_take(volume->heap, sizeof *change);
    volume->next_change.serial++;
    *change = (gsy_data_change){volume->next_change, .previous = file->last, .offset = offset,
                                .size = size, .old_file_size = file->contents.size};
    if (offset < file->contents.size)
        change->replaced =
            gsy_copy_extents(volume, file, offset, size ? offset + size : UINT64_MAX);
    *(file->last ? &file->last->next : &file->first) = change;
    file->last = change;
    if (GSY_UNLIKELY(!file->is_listed_as_changed)) list_as_changed(volume, file);
}

void gsy_resize_file(gsy_volume *volume, gsy_file *file, uint64_t size) {
    gsy_begin_write(volume, file, size, 0);
    gsy_contents_resize(volume->heap, &file->contents, size);
}

static void give_old_bytes(gsy_volume *volume, gsy_old_bytes *bytes) {
    for (gsy_old_bytes *next; bytes; bytes = next) {
        next = bytes->next;
        gsy_heap_give(volume->heap, bytes->bytes);
        gsy_heap_give(volume->heap, bytes);
    }
}

void gsy_forget_data_change(gsy_volume *volume, gsy_file *file, gsy_data_change *change) {
    *(change->previous ? &change->previous->next : &file->first) = change->next;
    *(change->next ? &change->next->previous : &file->last) = change->previous;
    give_old_bytes(volume, change->replaced);
    give_old_bytes(volume, change->written);
    gsy_heap_give(volume->heap, change);
}

/* ---- The order of files */

/* Sorts so many files from `*rest` on, which moves past them. */
static gsy_file *sort_files(gsy_file **rest, size_t count) {
    gsy_file *first = *rest, **link = &first;
    if (count == 1) {
        *rest = first->next_changed;
        first->next_changed = NULL;
        return first;
    }
    gsy_file *one = sort_files(rest, count / 2), *other = sort_files(rest, count - count / 2);
    while (one && other) {
        gsy_file **least = other->number < one->number ? &other : &one;
        *link = *least;
        link = &(*least)->next_changed;
        *least = *link;
    }
    *link = one ? one : other;
    return first;
}

void gsy_sort_changed_files(gsy_volume *volume) {
    gsy_file *rest = volume->first_changed;
    size_t count = 0;
    if (!volume->has_unsorted_files || !rest) return;
    for (const gsy_file *file = rest; file; file = file->next_changed)
        count++;
    volume->first_changed = sort_files(&rest, count);
    while (volume->last_changed->next_changed)
        volume->last_changed = volume->last_changed->next_changed;
    volume->has_unsorted_files = false;
}
