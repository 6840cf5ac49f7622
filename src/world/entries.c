/* Changes of names, and what makes them durable. */
#include "world/volume.h"

gsy_entry *gsy_entry_of(gsy_volume *volume, gsy_file *folder, const char *name, size_t size) {
    for (uint64_t key = gsy_hash_bytes((uintptr_t)folder, name, size);; key++) {
        gsy_entry **slot = &GSY_TABLE_ADD(&volume->by_name, key)->entry, *entry = *slot;
        if (!entry) {
            entry = gsy_heap_take(volume->heap, sizeof *entry + size + 1);
            *entry = (gsy_entry){folder, .next = volume->entries, .number = ++volume->entry_count};
            *((char *)memcpy(entry->name, name, size) + size) = 0;
            return *slot = volume->entries = entry;
        }
        if (entry->folder == folder && strncmp(entry->name, name, size) == 0 && !entry->name[size])
            return entry;
    }
}

void gsy_set_entry(gsy_volume *volume, gsy_entry *entry, gsy_file *file) {
    gsy_file *before = entry->file;
    entry->file = file;
    if (volume->came_or_went && !file != !before) volume->came_or_went(volume, entry);
    if (file) {
        if (!file->number) file->number = entry->number;
        entry->older_name = file->entry;
        file->entry = entry;
        file->names++;
        file->holders++;
    }
    if (!before) return;
    before->names--;
    if (before->names && before->entry == entry && entry->older_name &&
        entry->older_name->file == before)
        before->entry = entry->older_name;
    for (gsy_entry *other = volume->entries; before->names && before->entry->file != before;
         other = other->next)
        if (other->file == before) before->entry = other;
    gsy_let_file_go(volume, before);
}

bool gsy_is_reachable(const gsy_entry *entry) {
    while (entry->folder->entry && entry->folder->names)
        entry = entry->folder->entry;
    return entry->folder->names;
}

static void hold_for_change(gsy_file *file) {
    if (!file) return;
    file->holders++;
    file->unsynced_names++;
}

static void release_from_change(gsy_volume *volume, gsy_file *file) {
    if (!file) return;
    file->unsynced_names--;
    gsy_let_file_go(volume, file);
}

static gsy_name_change *list_name_change(gsy_volume *volume, gsy_name_change made) {
    gsy_name_change *change = gsy_heap_take(volume->heap, sizeof *change);
    volume->next_change.serial++;
    *change = made;
    change->change = volume->next_change;
    change->previous = volume->last;
    *(volume->last ? &volume->last->next : &volume->first) = change;
    return volume->last = change;
}

void gsy_change_details(gsy_volume *volume, gsy_file *file, struct gsy_file_details *old_details) {
    file->last_change =
        list_name_change(volume, (gsy_name_change){.detailed = file, .old_details = old_details});
    hold_for_change(file);
    file->unsynced_details++;
}

void gsy_change_names(gsy_volume *volume, gsy_entry *entry, gsy_file *file, gsy_entry *other_entry,
                      gsy_file *other_file) {
    gsy_name_change *change = list_name_change(
        volume, (gsy_name_change){.count = other_entry ? 2 : 1,
                                  .parts = {{entry, NULL, file}, {other_entry, NULL, other_file}},
                                  .creates = file && !file->entry});
    for (struct gsy_name_part *part = change->parts; part < change->parts + change->count; part++) {
        part->before = part->entry->file;
        part->entry->unsynced++;
        hold_for_change(part->before);
        hold_for_change(part->after);
        if (part->after) part->after->last_change = change;
        gsy_set_entry(volume, part->entry, NULL);
    }
    for (size_t i = 0; i < change->count; i++)
        gsy_set_entry(volume, change->parts[i].entry, change->parts[i].after);
}

void gsy_forget_name_change(gsy_volume *volume, gsy_name_change *change) {
    *(change->previous ? &change->previous->next : &volume->first) = change->next;
    *(change->next ? &change->next->previous : &volume->last) = change->previous;
    for (struct gsy_name_part *part = change->parts; part < change->parts + change->count; part++) {
        part->entry->unsynced--;
        if (part->after && part->after->last_change == change) part->after->last_change = NULL;
        release_from_change(volume, part->before);
        release_from_change(volume, part->after);
    }
    if (change->detailed && change->detailed->last_change == change)
        change->detailed->last_change = NULL;
    if (change->detailed) change->detailed->unsynced_details--;
    release_from_change(volume, change->detailed);
    gsy_heap_give(volume->heap, change);
}

/* ---- Syncs. A durable change needs the earlier ones that made it possible. Going back in time, it
 * stamps the entries and files whose changes those are, and the folders that it has removed. */

static bool is_stamped_change(const gsy_volume *volume, const gsy_name_change *change) {
    for (size_t i = 0; i < change->count; i++) {
        const struct gsy_name_part *part = &change->parts[i];
        /* POSIX promises a renaming only to a sync of the folder that it leads to. */
        bool counts = part->after || change->count == 1 || !volume->reorders_names ||
                      !part->entry->folder->names;
        if (part->entry->stamp == volume->stamp ||
            (counts && part->entry->folder->inner_stamp == volume->stamp) ||
            (part->after && part->after->stamp == volume->stamp))
            return true;
    }
    return change->detailed && change->detailed->stamp == volume->stamp;
}

/* Details of a file that is gone for good would otherwise be listed for ever. */
static bool is_moot_change(const gsy_name_change *change) {
    const gsy_file *file = change->detailed;
    return file && !file->names && file->entry && file->unsynced_names == file->unsynced_details;
}

/* A sync ends early once no listed change mentions anything that it has stamped. */
typedef struct {
    uint64_t mentions;
    bool is_open_ended; /* it wants changes that are not counted, as those in a folder */
} sync_search;

static void stamp_file(const gsy_volume *volume, gsy_file *file, sync_search *search) {
    if (file->stamp != volume->stamp) search->mentions += file->unsynced_names;
    file->stamp = volume->stamp;
}

static void stamp_needs(const gsy_volume *volume, const gsy_name_change *change,
                        sync_search *search) {
    const struct gsy_name_part *end = change->parts + change->count;
    for (const struct gsy_name_part *part = change->parts; part < end; part++) {
        if (part->entry->stamp != volume->stamp) search->mentions += part->entry->unsynced;
        part->entry->stamp = volume->stamp;
        if (gsy_is_folder(part->before) && !part->before->names) {
            part->before->inner_stamp = volume->stamp;
            search->is_open_ended = true;
        }
        if (volume->reorders_names) continue;
        stamp_file(volume, part->entry->folder, search);
        if (part->after) stamp_file(volume, part->after, search);
    }
}

static uint64_t count_mentions(const gsy_volume *volume, const gsy_name_change *change) {
    uint64_t count = change->detailed && change->detailed->stamp == volume->stamp;
    for (size_t i = 0; i < change->count; i++) {
        const struct gsy_name_part *part = &change->parts[i];
        count += 1U + (part->before && part->before->stamp == volume->stamp) +
                 (part->after && part->after->stamp == volume->stamp);
    }
    return count;
}

void gsy_sync_names(gsy_volume *volume, gsy_file *file, bool is_data_sync, uint64_t serial) {
    bool saves_own_name = file && file->unsynced_names && !volume->reorders_names;
    if (file && !gsy_is_folder(file) && !saves_own_name &&
        (is_data_sync || !file->unsynced_details))
        return;
    sync_search search = {.is_open_ended = !saves_own_name || gsy_is_folder(file)};
    volume->stamp++;
    if (gsy_is_folder(file)) file->inner_stamp = volume->stamp;
    if (saves_own_name && !is_data_sync) stamp_file(volume, file, &search);
    bool moves_folders = false; /* out of order, two such moves could make a cycle */
    gsy_name_change *change =
        search.is_open_ended || !file->last_change ? volume->last : file->last_change;
    for (gsy_name_change *previous; change; change = previous) {
        previous = change->previous;
        bool is_wanted = !file || is_stamped_change(volume, change) ||
                         (change->detailed == file && !is_data_sync) ||
                         (saves_own_name && change->creates && change->parts[0].after == file) ||
                         (moves_folders && gsy_moves_folder(change));
        if (!(is_wanted || is_moot_change(change)) || change->change.serial > serial) continue;
        moves_folders |= gsy_moves_folder(change);
        stamp_needs(volume, change, &search);
        search.mentions -= count_mentions(volume, change);
        if (volume->became_durable) volume->became_durable(&change->change);
        gsy_forget_name_change(volume, change);
        if (is_wanted && !search.mentions && !search.is_open_ended && !moves_folders) return;
    }
}
