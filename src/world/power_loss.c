/* What a power loss leaves of the changes that are not durable. */
#include "world/volume.h"

/* ---- Data */

enum { SECTORS_IN_GROUP = 64 };

typedef struct {
    GSY_KEYED;
    uint64_t sectors; /* a bit for each */
} sector_group;

typedef struct {
    gsy_volume *volume;
    const gsy_power_loss *loss;
    gsy_file *file;
    /* Unless the volume reorders data, a sector is as it was at some one time, so one that missed a
     * write misses the later ones; and a truncation that is lost holds back its cut's sector and
     * all beyond, or all beyond the old end if it made the file longer. */
    GSY_TABLE(sector_group) stuck_sectors;
    uint64_t lost_cut;
} data_redo;

static void put_back(gsy_volume *volume, gsy_file *file, const gsy_old_bytes *bytes) {
    for (; bytes; bytes = bytes->next)
        gsy_contents_write(volume->heap, &file->contents, bytes->offset, bytes->bytes, bytes->size);
}

static void undo_data_change(gsy_volume *volume, gsy_file *file, gsy_data_change *change) {
    change->written = gsy_copy_extents(volume, file, change->offset, change->offset + change->size);
    gsy_contents_write(volume->heap, &file->contents, change->offset, NULL, change->size);
    put_back(volume, file, change->replaced);
    gsy_contents_resize(volume->heap, &file->contents, change->old_file_size);
}

/* Writes a part again. `*written` moves on to the first bytes that do not lie before it. */
static void redo_part(const data_redo *redo, const gsy_old_bytes **written, uint64_t from,
                      uint64_t to) {
    gsy_heap *heap = redo->volume->heap;
    gsy_contents_write(heap, &redo->file->contents, from, NULL, to - from);
    while (*written && (*written)->offset + (*written)->size <= from)
        *written = (*written)->next;
    for (const gsy_old_bytes *at = *written; at && at->offset < to; at = at->next) {
        uint64_t first = GSY_MAX(from, at->offset), last = GSY_MIN(to, at->offset + at->size);
        gsy_contents_write(heap, &redo->file->contents, first, at->bytes + (first - at->offset),
                           last - first);
    }
}

static void write_junk(const data_redo *redo, uint64_t from, uint64_t to) {
    for (from = GSY_MAX(from, redo->file->contents.size); from < to; from += sizeof from) {
        uint64_t junk = gsy_hash(0, from);
        gsy_contents_write(redo->volume->heap, &redo->file->contents, from, &junk,
                           GSY_MIN(sizeof junk, to - from));
    }
}

static bool is_hole(const gsy_remains *remains, uint64_t sector) {
    for (size_t i = 0; i < remains->hole_count; i++)
        if (remains->holes[i] == sector) return true;
    return false;
}

/* Returns how many bytes are kept. */
static uint64_t redo_by_sectors(data_redo *redo, const gsy_data_change *change,
                                const gsy_remains *remains) {
    const gsy_old_bytes *written = change->written;
    uint64_t end = GSY_MIN(change->offset + change->size, redo->lost_cut), kept = 0;
    uint64_t size = redo->volume->sector_size;
    for (uint64_t from = change->offset, to; from < end; from = to) {
        uint64_t sector = from / size, group = sector / SECTORS_IN_GROUP;
        uint64_t bit = UINT64_C(1) << sector % SECTORS_IN_GROUP;
        const sector_group *stuck = GSY_TABLE_FIND(&redo->stuck_sectors, group);
        to = from < remains->from ? remains->from : from < remains->to ? remains->to : end;
        if (stuck || remains->hole_count)
            to = (sector + 1) * size;
        else if (!redo->volume->reorders_data)
            to = GSY_MIN(to, (group + 1) * SECTORS_IN_GROUP * size);
        to = GSY_MIN(to, end);
        if (remains->from <= from && to <= remains->to && !is_hole(remains, sector) &&
            !(stuck && stuck->sectors & bit)) {
            redo_part(redo, &written, from, to);
            kept += to - from;
            continue;
        }
        if (remains->has_junk) write_junk(redo, from, to);
        if (redo->volume->reorders_data) continue;
        uint64_t last_bit = UINT64_C(1) << (to - 1) / size % SECTORS_IN_GROUP;
        GSY_TABLE_ADD(&redo->stuck_sectors, group)->sectors |= last_bit | (last_bit - bit);
    }
    if (remains->grows) redo->file->contents.size = GSY_MAX(redo->file->contents.size, end);
    return kept;
}

/* A truncation counts as one byte. */
static uint64_t redo_data_change(data_redo *redo, const gsy_data_change *change,
                                 const gsy_remains *remains) {
    bool is_durable = change->change.is_durable;
    const gsy_old_bytes *written = change->written;
    if (change->size && !is_durable) return redo_by_sectors(redo, change, remains);
    if (change->size) {
        redo_part(redo, &written, change->offset, change->offset + change->size);
        return change->size;
    }
    if (is_durable || (remains->from < remains->to && redo->lost_cut == UINT64_MAX)) {
        gsy_contents_resize(redo->volume->heap, &redo->file->contents, change->offset);
        return 1;
    }
    uint64_t cut = change->offset < change->old_file_size
                       ? change->offset - change->offset % redo->volume->sector_size
                       : change->old_file_size;
    if (!redo->volume->reorders_data) redo->lost_cut = GSY_MIN(redo->lost_cut, cut);
    return 0;
}

static bool settle_data_change(data_redo *redo, gsy_data_change *change) {
    const gsy_power_loss *loss = redo->loss;
    uint64_t whole = GSY_MAX(change->size, 1), kept = 0;
    gsy_remains remains = {.from = change->offset, .to = change->offset + whole};
    bool is_at_risk = !change->change.is_durable && !change->change.is_late;
    if (is_at_risk) loss->choose_remains(loss->context, redo->file, change, &remains);
    if (!change->change.is_late) kept = redo_data_change(redo, change, &remains);
    change->change.is_damaged = kept < whole;
    if (is_at_risk) loss->settled_data(loss->context, redo->file, change, kept, &remains);
    return change->change.is_damaged;
}

static void lose_data(data_redo *redo) {
    gsy_file *file = redo->file;
    gsy_data_change *first = NULL;
    for (gsy_data_change *change = file->last;
         change && (change->change.is_late || !redo->loss->keeps_cache); change = change->previous)
        undo_data_change(redo->volume, file, first = change);
    bool is_damaged = false;
    for (gsy_data_change *change = first; change; change = change->next)
        is_damaged |= settle_data_change(redo, change);
    if (is_damaged && redo->loss->rewrite) redo->loss->rewrite(redo->loss->mirror, file);
    if (file->spanned_serial && !redo->loss->keeps_cache) gsy_forget_spans(redo->volume, file);
    for (gsy_data_change *next; first; first = next) {
        next = first->next;
        gsy_forget_data_change(redo->volume, file, first);
    }
}

/* ---- Names. A lost change stamps its entries and folders, for the later ones that need it. */

static bool needs_lost_change(const gsy_volume *volume, const gsy_name_change *change) {
    for (size_t i = 0; i < change->count; i++) {
        const struct gsy_name_part *part = &change->parts[i];
        if (part->entry->stamp == volume->stamp || part->entry->folder->stamp == volume->stamp ||
            (gsy_is_folder(part->before) && !part->before->names &&
             part->before->inner_stamp == volume->stamp))
            return true;
    }
    return change->detailed && change->detailed->stamp == volume->stamp;
}

/* Returns the first that is lost. */
static gsy_name_change *choose_lost_names(gsy_volume *volume, const gsy_power_loss *loss) {
    gsy_name_change *first = NULL;
    bool lost_folder_move = false;
    volume->stamp++;
    for (gsy_name_change *change = volume->first; change; change = change->next) {
        bool is_at_risk = !change->change.is_late && !loss->keeps_cache;
        change->change.is_damaged = change->change.is_late || (first && !volume->reorders_names) ||
                                    needs_lost_change(volume, change) ||
                                    (lost_folder_move && gsy_moves_folder(change)) ||
                                    (is_at_risk && loss->loses_names(loss->context, change));
        if (is_at_risk) loss->settled_names(loss->context, change);
        if (!change->change.is_damaged) continue;
        if (!first) first = change;
        lost_folder_move |= gsy_moves_folder(change);
        for (size_t i = 0; i < change->count; i++)
            change->parts[i].entry->stamp = change->parts[i].entry->folder->inner_stamp =
                volume->stamp;
        if (change->creates) change->parts[0].after->stamp = volume->stamp;
        if (change->detailed) change->detailed->stamp = volume->stamp;
    }
    return first;
}

static void follow_entry(gsy_volume *volume, const gsy_power_loss *loss, gsy_entry *entry,
                         gsy_file *file) {
    if (entry->file == file) return;
    if (loss->set_entry) loss->set_entry(loss->mirror, entry, file);
    gsy_set_entry(volume, entry, file);
}

/* A folder is never in two places. */
static void replay_names(gsy_volume *volume, const gsy_power_loss *loss,
                         const gsy_name_change *change, bool undoes) {
    const struct gsy_name_part *parts = change->parts;
    if (change->detailed && change->change.is_damaged) loss->undo_details(loss->mirror, change);
    for (size_t i = 0; i < change->count; i++)
        follow_entry(volume, loss, parts[i].entry, NULL);
    for (size_t i = 0; i < change->count; i++)
        follow_entry(volume, loss, parts[i].entry, undoes ? parts[i].before : parts[i].after);
}

/* A name can be durable in a folder whose own name is not. */
static void empty_lost_folders(gsy_volume *volume, const gsy_name_change *change) {
    while (change &&
           !(change->change.is_damaged && change->creates && gsy_is_folder(change->parts[0].after)))
        change = change->next;
    for (gsy_entry *entry = volume->entries; change && entry; entry = entry->next)
        if (entry->file && !gsy_is_reachable(entry)) gsy_set_entry(volume, entry, NULL);
}

static void lose_names(gsy_volume *volume, const gsy_power_loss *loss) {
    gsy_name_change *first = choose_lost_names(volume, loss);
    for (const gsy_name_change *change = volume->last; first && change != first->previous;
         change = change->previous)
        replay_names(volume, loss, change, true);
    for (const gsy_name_change *change = first; change; change = change->next)
        if (!change->change.is_damaged) replay_names(volume, loss, change, false);
    empty_lost_folders(volume, first);
    while (volume->last && (volume->last->change.is_late || !loss->keeps_cache))
        gsy_forget_name_change(volume, volume->last);
}

void gsy_lose_unsynced(gsy_volume *volume, const gsy_power_loss *loss) {
    data_redo redo = {volume, loss,
                      .stuck_sectors.table = {.allocate = volume->by_name.table.allocate,
                                              .owner = volume->heap->t}};
    gsy_sort_changed_files(volume);
    for (redo.file = volume->first_changed; redo.file; redo.file = redo.file->next_changed) {
        redo.lost_cut = UINT64_MAX;
        if (redo.stuck_sectors.table.count) GSY_TABLE_CLEAR(&redo.stuck_sectors);
        lose_data(&redo);
        redo.file->is_listed_as_changed = loss->keeps_cache;
    }
    if (!loss->keeps_cache) volume->first_changed = volume->last_changed = NULL;
    lose_names(volume, loss);
    volume->next_change.is_late = false;
}
