/* A volume: files and folders in memory, and which changes to them are not durable yet.
 *
 * Each such change is listed with what it replaced. A power loss undoes them all, and redoes each
 * wholly, in part or not at all. docs/disk.md states the rules, and their sources. */
#ifndef GSY_WORLD_VOLUME_H
#define GSY_WORLD_VOLUME_H

#include "base/hash_table.h"
#include "world/contents.h"
#include "world/spans.h"

typedef struct gsy_volume gsy_volume;
typedef struct gsy_file gsy_file;

/* What every change has. The volume's owner gives meaning to `origin`. */
typedef struct {
    struct {
        uint32_t thread, step, planned_step, point, note;
    } origin;
    uint64_t serial;
    bool is_late; /* it was made after the power had gone */
    bool is_durable, is_damaged;
} gsy_change;

typedef struct gsy_old_bytes {
    struct gsy_old_bytes *next;
    uint64_t offset;
    size_t size;
    char *bytes; /* apart, so that a page's copy takes no more room than a page */
} gsy_old_bytes;

typedef struct gsy_data_change {
    gsy_change change;
    struct gsy_data_change *next, *previous;
    uint64_t offset, size; /* with no size, it moves the file's end to the offset */
    uint64_t old_file_size;
    gsy_old_bytes *replaced; /* gaps are left out */
    gsy_old_bytes *written;  /* likewise, during a power loss */
    uint32_t spans;          /* that its file has of it */
} gsy_data_change;

/* The unsynced changes of names that concern one thing, oldest first. */
typedef struct {
    struct gsy_chain_link *first, *last;
} gsy_chain;

typedef struct gsy_chain_link {
    struct gsy_chain_link *next, *previous;
    gsy_chain *chain;
    struct gsy_name_change *change;
} gsy_chain_link;

/* A name in a folder, which need not be in use. */
typedef struct gsy_entry {
    gsy_file *folder, *file;
    struct gsy_entry *next;
    struct gsy_entry *older_name; /* what its file's `entry` was before, if anything */
    uint64_t number, stamp;
    gsy_chain changes;
    char name[];
} gsy_entry;

typedef enum { GSY_PLAIN_FILE, GSY_FOLDER, GSY_SYMBOLIC_LINK } gsy_file_kind;

/* It lasts as long as its volume, but loses its contents when nothing holds it. */
struct gsy_file {
    gsy_file_kind kind;
    gsy_file_contents contents; /* what reads see */
    gsy_data_change *first, *last;
    gsy_span *dirty, *dropped; /* of the changes up to `spanned_serial`; see sync.c */
    uint64_t spanned_serial;
    gsy_entry *entry;        /* one of its names, or the last that it had */
    uint32_t names, holders; /* the latter are its names, unsynced changes of them, and others */
    uint32_t unsynced_names, unsynced_details; /* the former counts the latter too */
    struct gsy_name_change *creation;          /* while it is listed */
    gsy_chain own_changes;                     /* those that a sync of it saves */
    gsy_chain inner_changes, departures;       /* of a folder; its sync leaves out the latter */
    uint64_t number, stamp, inner_stamp;
    gsy_file *next_changed;
    bool is_listed_as_changed;
    struct gsy_real_file *real; /* for the owner */
};

/* It happens wholly or not at all. A renaming has two parts. A change of a file's details, such
 * as its mode, has none; it is listed here since a journal orders it with the names. */
typedef struct gsy_name_change {
    gsy_change change;
    struct gsy_name_change *next, *previous;
    size_t count;
    struct gsy_name_part {
        gsy_entry *entry;
        gsy_file *before, *after;
    } parts[2];
    bool creates;
    gsy_file *detailed;
    struct gsy_file_details *old_details; /* for the owner */
    struct gsy_name_change *next_saved;   /* during a sync */
    size_t link_count;
    gsy_chain_link links[];
} gsy_name_change;

struct gsy_volume {
    gsy_heap *heap; /* it must outlive every crash */
    size_t sector_size;
    /* Writes to one sector, and a truncation and what follows it, may reach the disk in any order.
     */
    bool reorders_data;
    /* So may changes of names, and to sync a file does nothing for its name. */
    bool reorders_names;
    void (*became_durable)(const gsy_change *change);                 /* or NULL */
    void (*came_or_went)(gsy_volume *volume, const gsy_entry *entry); /* a name; or NULL */

    gsy_change next_change; /* the owner sets its origin, and whether it is late */
    gsy_file root;
    gsy_entry *entries;
    GSY_TABLE(struct {
        GSY_KEYED;
        gsy_entry *entry;
    })
    by_name;
    gsy_name_change *first, *last;
    gsy_chain folder_moves;
    gsy_file *first_changed, *last_changed;
    bool has_unsorted_files;
    uint64_t entry_count, span_count, stamp;
};

/* ---- volume.c: data */

void gsy_volume_init(gsy_volume *volume, gsy_heap *heap, size_t sector_size);
gsy_file *gsy_new_file(gsy_volume *volume, gsy_file_kind kind); /* it has no holder yet */
void gsy_let_file_go(gsy_volume *volume, gsy_file *file);       /* one holder less */

/* Lists a write of at least one byte, which the caller then makes with gsy_contents_write. */
void gsy_begin_write(gsy_volume *volume, gsy_file *file, uint64_t offset, uint64_t size);
void gsy_resize_file(gsy_volume *volume, gsy_file *file, uint64_t size);

void gsy_sort_changed_files(
    gsy_volume *volume); /* by number, the order in which they meet a loss */

gsy_old_bytes *gsy_copy_extents(gsy_volume *volume, const gsy_file *file, uint64_t from,
                                uint64_t to);
void gsy_forget_data_change(gsy_volume *volume, gsy_file *file, gsy_data_change *change);

/* ---- sync.c */

/* Make durable the changes up to a serial number, of a file or of all files and names; or all that
 * lies in some pages, and the size. */
void gsy_sync_data(gsy_volume *volume, gsy_file *file, uint64_t serial);
void gsy_sync_volume(gsy_volume *volume, uint64_t serial);
void gsy_sync_range(gsy_volume *volume, gsy_file *file, uint64_t from, uint64_t to);

/* A sync of some pages has failed, so no later one saves them; and a store undoes that. */
void gsy_drop_unsynced(gsy_volume *volume, gsy_file *file, uint64_t from, uint64_t to,
                       uint64_t serial);
void gsy_dirty_pages(gsy_volume *volume, gsy_file *file, uint64_t from, uint64_t to);

void gsy_forget_spans(gsy_volume *volume, gsy_file *file); /* when all its changes are forgotten */

/* ---- entries.c: names */

gsy_entry *gsy_entry_of(gsy_volume *volume, gsy_file *folder, const char *name, size_t size);

bool gsy_is_reachable(const gsy_entry *entry);

/* Gives each entry its file, or none. The second entry may be NULL. */
void gsy_change_names(gsy_volume *volume, gsy_entry *entry, gsy_file *file, gsy_entry *other_entry,
                      gsy_file *other_file);
void gsy_change_details(gsy_volume *volume, gsy_file *file, struct gsy_file_details *old_details);
void gsy_set_entry(gsy_volume *volume, gsy_entry *entry,
                   gsy_file *file); /* with no change listed */

/* What a sync of this file or folder does for names. With NULL, all become durable. */
void gsy_sync_names(gsy_volume *volume, gsy_file *file, bool is_data_sync, uint64_t serial);
void gsy_forget_name_change(gsy_volume *volume, gsy_name_change *change);

static inline bool gsy_is_folder(const gsy_file *file) { return file && file->kind == GSY_FOLDER; }

static inline bool gsy_moves_folder(const gsy_name_change *change) {
    return change->count == 2 &&
           (gsy_is_folder(change->parts[0].after) || gsy_is_folder(change->parts[1].after));
}

/* ---- power_loss.c */

enum { GSY_MOST_HOLES = 8 };

/* What is left of a change to data. A truncation is lost if `from` and `to` are equal. */
typedef struct {
    uint64_t from, to;              /* the bytes that are kept */
    uint64_t holes[GSY_MOST_HOLES]; /* but for these sectors of the file */
    size_t hole_count;
    bool grows;    /* the file gets its new size all the same */
    bool has_junk; /* where it grew without its data, rather than zeros */
} gsy_remains;

typedef struct {
    void *context;
    bool keeps_cache; /* only the process died: what is late is undone, and nothing is synced */

    /* These are asked of each change that is neither durable nor late. `remains` starts as all. */
    void (*choose_remains)(void *context, const gsy_file *file, const gsy_data_change *change,
                           gsy_remains *remains);
    bool (*loses_names)(void *context, const gsy_name_change *change);

    /* These are told of each; `kept` counts bytes. */
    void (*settled_data)(void *context, const gsy_file *file, const gsy_data_change *change,
                         uint64_t kept, const gsy_remains *remains);
    void (*settled_names)(void *context, const gsy_name_change *change);

    /* For a copy of the volume to follow, or NULL. A file's damaged changes are still listed. */
    struct gsy_mirror *mirror;
    void (*rewrite)(struct gsy_mirror *mirror, gsy_file *file);
    void (*set_entry)(struct gsy_mirror *mirror, gsy_entry *entry, gsy_file *file); /* before it */
    void (*undo_details)(struct gsy_mirror *mirror, const gsy_name_change *change);
} gsy_power_loss;

void gsy_lose_unsynced(gsy_volume *volume, const gsy_power_loss *loss);

#endif
