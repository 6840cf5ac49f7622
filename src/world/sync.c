/* What a sync does for a file's data. The disk is written in whole pages, whichever calls have
 * changed them. A page is dirty from a write until its sync; one that fails drops the page, which
 * no sync then saves until it is written again.
 *
 * Most files only meet whole syncs that succeed, and need no more than their list of changes. For
 * any other kind, each listed change gets spans, which say what of it is dirty and what is dropped.
 * It is durable once it has none, and stays listed while an earlier one is not, to be redone after
 * it. */
#include "world/volume.h"

/* A page's start, or UINT64_MAX for no end. */
typedef struct {
    uint64_t from, to;
} page_range;

static page_range pages_around(uint64_t from, uint64_t to) {
    return (page_range){from - from % GSY_FILE_PAGE_SIZE, gsy_end_of_page(to)};
}

static void make_data_durable(gsy_volume *volume, gsy_data_change *change) {
    change->change.is_durable = true;
    if (volume->became_durable) volume->became_durable(&change->change);
}

static void forget_durable_data(gsy_volume *volume, gsy_file *file) {
    while (file->first && file->first->change.is_durable)
        gsy_forget_data_change(volume, file, file->first);
}

/* ---- Spans */

static void add_span_of(gsy_volume *volume, gsy_span **set, gsy_data_change *change, uint64_t from,
                        uint64_t to) {
    gsy_span *span = gsy_heap_take(volume->heap, sizeof *span);
    *span = (gsy_span){from, to, change, .priority = gsy_hash(0, ++volume->span_count)};
    change->spans++;
    gsy_add_span(set, span);
}

/* Any sync saves a change of size, so its span is everything. Late changes are never synced. */
static void give_changes_spans(gsy_volume *volume, gsy_file *file) {
    for (gsy_data_change *change = file->last;
         change && change->change.serial > file->spanned_serial; change = change->previous)
        if (!change->change.is_durable && !change->change.is_late)
            add_span_of(volume, &file->dirty, change, change->size ? change->offset : 0,
                        change->size ? change->offset + change->size : UINT64_MAX);
    file->spanned_serial = volume->next_change.serial;
}

/* Takes what lies in the pages, of the changes up to a serial number. */
static gsy_span *take_pages(gsy_volume *volume, gsy_span **set, page_range pages, uint64_t serial) {
    gsy_span *taken = gsy_take_spans(set, pages.from, pages.to);
    for (gsy_span **link = &taken, *span; (span = *link);) {
        if (span->change->change.serial > serial) {
            *link = span->next;
            gsy_add_span(set, span);
            continue;
        }
        link = &span->next;
        if (!span->change->size) continue;
        if (span->from < pages.from) add_span_of(volume, set, span->change, span->from, pages.from);
        if (span->to > pages.to) add_span_of(volume, set, span->change, pages.to, span->to);
        span->from = GSY_MAX(span->from, pages.from);
        span->to = GSY_MIN(span->to, pages.to);
    }
    return taken;
}

/* ---- Syncs that succeed */

/* Of a write that is saved only in part, that part is listed again, as a durable write of what is
 * there now. */
static void save_span(gsy_volume *volume, gsy_file *file, gsy_span *span) {
    uint64_t end = GSY_MIN(span->to, file->contents.size);
    if (!--span->change->spans) {
        make_data_durable(volume, span->change);
    } else if (span->from < end) {
        gsy_begin_write(volume, file, span->from, end - span->from);
        file->last->change.is_durable = true;
    }
    gsy_heap_give(volume->heap, span);
}

static void save_pages(gsy_volume *volume, gsy_file *file, page_range pages, uint64_t serial) {
    give_changes_spans(volume, file);
    for (gsy_span *span = take_pages(volume, &file->dirty, pages, serial), *next; span;
         span = next) {
        next = span->next;
        gsy_span *dropped =
            span->change->size
                ? take_pages(volume, &file->dropped, pages_around(span->from, span->to), UINT64_MAX)
                : NULL;
        for (gsy_span *later; dropped; dropped = later) {
            later = dropped->next;
            save_span(volume, file, dropped);
        }
        save_span(volume, file, span);
    }
}

/* The size is saved even where the write that set it stays dropped. */
static void sync_by_spans(gsy_volume *volume, gsy_file *file, uint64_t serial) {
    bool is_whole = file->last->change.serial <= serial;
    save_pages(volume, file, (page_range){0, UINT64_MAX}, serial);
    if (file->dropped && is_whole && !(file->last->change.is_durable && !file->last->size)) {
        gsy_resize_file(volume, file, file->contents.size);
        file->last->change.is_durable = true;
    }
    forget_durable_data(volume, file);
}

void gsy_sync_data(gsy_volume *volume, gsy_file *file, uint64_t serial) {
    if (GSY_UNLIKELY(file->dirty || file->dropped)) {
        sync_by_spans(volume, file, serial);
        return;
    }
    while (file->first && file->first->change.serial <= serial) {
        if (volume->became_durable) volume->became_durable(&file->first->change);
        gsy_forget_data_change(volume, file, file->first);
    }
}

void gsy_sync_range(gsy_volume *volume, gsy_file *file, uint64_t from, uint64_t to) {
    save_pages(volume, file, pages_around(from, to), UINT64_MAX);
    forget_durable_data(volume, file);
}

void gsy_sync_volume(gsy_volume *volume, uint64_t serial) {
    gsy_file **link = &volume->first_changed;
    volume->last_changed = NULL;
    for (gsy_file *file; (file = *link);) {
        gsy_sync_data(volume, file, serial);
        if ((file->is_listed_as_changed = file->first))
            link = &(volume->last_changed = file)->next_changed;
        else
            *link = file->next_changed;
    }
    gsy_sync_names(volume, NULL, false, serial);
}

/* ---- Syncs that fail */

void gsy_drop_unsynced(gsy_volume *volume, gsy_file *file, uint64_t from, uint64_t to,
                       uint64_t serial) {
    give_changes_spans(volume, file);
    for (gsy_span *span = take_pages(volume, &file->dirty, pages_around(from, to), serial); span;
         span = span->next)
        gsy_add_span(span->change->size ? &file->dropped : &file->dirty, span);
}

void gsy_dirty_pages(gsy_volume *volume, gsy_file *file, uint64_t from, uint64_t to) {
    for (gsy_span *span = take_pages(volume, &file->dropped, pages_around(from, to), UINT64_MAX);
         span; span = span->next)
        gsy_add_span(&file->dirty, span);
}

void gsy_forget_spans(gsy_volume *volume, gsy_file *file) {
    gsy_clear_spans(volume->heap, &file->dirty);
    gsy_clear_spans(volume->heap, &file->dropped);
}
