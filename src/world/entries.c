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

/* ---- Listing changes */

enum { LINKS_OF_PART = 3 };

static gsy_name_change *list_name_change(gsy_volume *volume, size_t part_count) {
    gsy_name_change *change = gsy_heap_take(
        volume->heap, sizeof *change + (LINKS_OF_PART * part_count + 1) * sizeof *change->links);
    volume->next_change.serial++;
    *change = (gsy_name_change){volume->next_change, .previous = volume->last, .count = part_count};
    *(volume->last ? &volume->last->next : &volume->first) = change;
    return volume->last = change;
}

static void join_chain(gsy_name_change *change, gsy_chain *chain) {
    gsy_chain_link *link = &change->links[change->link_count++];
    *link = (gsy_chain_link){NULL, chain->last, chain, change};
    *(chain->last ? &chain->last->next : &chain->first) = link;
    chain->last = link;
}

static void leave_chains(gsy_name_change *change) {
    while (change->link_count) {
        const gsy_chain_link *link = &change->links[--change->link_count];
        *(link->previous ? &link->previous->next : &link->chain->first) = link->next;
        *(link->next ? &link->next->previous : &link->chain->last) = link->previous;
    }
}

void gsy_change_details(gsy_volume *volume, gsy_file *file, struct gsy_file_details *old_details) {
    gsy_name_change *change = list_name_change(volume, 0);
    change->detailed = file;
    change->old_details = old_details;
    join_chain(change, &file->own_changes);
    hold_for_change(file);
    file->unsynced_details++;
}

/* POSIX promises a renaming only to a sync of the folder that it leads to. */
static void join_chains_of(const gsy_volume *volume, gsy_name_change *change,
                           const struct gsy_name_part *part) {
    gsy_file *folder = part->entry->folder;
    bool is_departure = volume->reorders_names && change->count == 2 && !part->after;
    join_chain(change, &part->entry->changes);
    join_chain(change, is_departure ? &folder->departures : &folder->inner_changes);
    if (part->after && !volume->reorders_names) join_chain(change, &part->after->own_changes);
}

void gsy_change_names(gsy_volume *volume, gsy_entry *entry, gsy_file *file, gsy_entry *other_entry,
                      gsy_file *other_file) {
    gsy_name_change *change = list_name_change(volume, other_entry ? 2 : 1);
    change->parts[0] = (struct gsy_name_part){entry, NULL, file};
    change->parts[1] = (struct gsy_name_part){other_entry, NULL, other_file};
    if ((change->creates = file && !file->entry)) file->creation = change;
    if (gsy_moves_folder(change)) join_chain(change, &volume->folder_moves);
    for (struct gsy_name_part *part = change->parts; part < change->parts + change->count; part++) {
        part->before = part->entry->file;
        hold_for_change(part->before);
        hold_for_change(part->after);
        join_chains_of(volume, change, part);
        gsy_set_entry(volume, part->entry, NULL);
    }
    for (size_t i = 0; i < change->count; i++)
        gsy_set_entry(volume, change->parts[i].entry, change->parts[i].after);
}

void gsy_forget_name_change(gsy_volume *volume, gsy_name_change *change) {
    *(change->previous ? &change->previous->next : &volume->first) = change->next;
    *(change->next ? &change->next->previous : &volume->last) = change->previous;
    leave_chains(change);
    if (change->creates) change->parts[0].after->creation = NULL;
    for (struct gsy_name_part *part = change->parts; part < change->parts + change->count; part++) {
        release_from_change(volume, part->before);
        release_from_change(volume, part->after);
    }
    if (change->detailed) change->detailed->unsynced_details--;
    release_from_change(volume, change->detailed);
    gsy_heap_give(volume->heap, change);
}

/* ---- Syncs. A durable change needs the earlier ones that made it possible, and those are always
 * the start of some chain. They wait in a list until their own needs have been seen to. */

static void save_name_change(gsy_name_change **saved, gsy_name_change *change) {
    leave_chains(change);
    change->next_saved = *saved;
    *saved = change;
}

static void save_chain(gsy_name_change **saved, const gsy_chain *chain, uint64_t serial) {
    while (chain->first && chain->first->change->change.serial <= serial)
        save_name_change(saved, chain->first->change);
}

static void save_inside(gsy_name_change **saved, const gsy_file *folder, uint64_t serial) {
    save_chain(saved, &folder->inner_changes, serial);
    if (!folder->names) save_chain(saved, &folder->departures, serial);
}

static void save_needs(const gsy_volume *volume, gsy_name_change **saved,
                       const gsy_name_change *change) {
    uint64_t serial = change->change.serial;
    /* Out of order, two such moves could make a cycle. */
    if (gsy_moves_folder(change)) save_chain(saved, &volume->folder_moves, serial);
    for (size_t i = 0; i < change->count; i++) {
        const struct gsy_name_part *part = &change->parts[i];
        save_chain(saved, &part->entry->changes, serial);
        if (gsy_is_folder(part->before) && !part->before->names)
            save_inside(saved, part->before, serial);
        if (volume->reorders_names) continue;
        save_chain(saved, &part->entry->folder->own_changes, serial);
        if (part->after) save_chain(saved, &part->after->own_changes, serial);
    }
}

/* Details of a file that is gone for good would otherwise be listed for ever. */
static void save_moot_details(gsy_name_change **saved, const gsy_file *file, uint64_t serial) {
    if (file && !file->names && file->unsynced_names == file->unsynced_details)
        save_chain(saved, &file->own_changes, serial);
}

void gsy_sync_names(gsy_volume *volume, gsy_file *file, bool is_data_sync, uint64_t serial) {
    gsy_name_change *saved = NULL;
    if (!file) {
        for (gsy_name_change *at = volume->first; at && at->change.serial <= serial; at = at->next)
            save_name_change(&saved, at);
    } else if (!is_data_sync) {
        save_chain(&saved, &file->own_changes, serial);
    } else if (file->creation && file->creation->change.serial <= serial &&
               !volume->reorders_names) {
        save_name_change(&saved, file->creation);
    }
    if (gsy_is_folder(file)) save_inside(&saved, file, serial);
    for (gsy_name_change *change; (change = saved);) {
        const struct gsy_name_part parts[] = {change->parts[0], change->parts[1]};
        saved = change->next_saved;
        save_needs(volume, &saved, change);
        if (volume->became_durable) volume->became_durable(&change->change);
        gsy_forget_name_change(volume, change);
        for (size_t i = 0; i < GSY_COUNT(parts); i++) {
            save_moot_details(&saved, parts[i].before, serial);
            save_moot_details(&saved, parts[i].after, serial);
        }
    }
}
