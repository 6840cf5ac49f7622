/* What each call means to the disk. These need its lock. Those that take a call make it, unless a
 * fault fires, and return what the kernel would. */
#ifndef GSY_DISK_CALLS_H
#define GSY_DISK_CALLS_H

#include "disk/disk.h"

#include <sys/uio.h>

/* ---- data.c */

enum { GSY_AT_POSITION = -1 };

typedef struct {
    gsy_file *file;
    int descriptor;
    const struct iovec *pieces;
    int count, flags; /* those of pwritev2 */
    int64_t offset;
} gsy_file_transfer;

long gsy_make_disk_call(const gsy_system_call *call); /* a real lack of space is no verdict */

/* Before a call that changes a file's data. The descriptor is -1 if the call has a path. */
void gsy_begin_data_call(gsy_file *file, int descriptor);

/* By O_DSYNC or O_SYNC, or by the flags of pwritev2. */
long gsy_sync_if_asked(gsy_file *file, int descriptor, int flags, uint64_t from, uint64_t to);
void gsy_note_descriptor_flags(uint64_t flags); /* that `open` or `fcntl` is about to set */

/* Like gsy_begin_write. Returns false if there is nothing to list. */
bool gsy_begin_traced_write(gsy_file *file, const char *name, uint64_t offset, uint64_t size);

/* Reads bytes of a real file into the volume's, as a write. */
void gsy_import_bytes(gsy_file *file, const char *call, int readable, uint64_t from, uint64_t to);

long gsy_disk_read(const gsy_system_call *call, const gsy_file_transfer *transfer);
long gsy_disk_write(const gsy_system_call *call, const gsy_file_transfer *transfer);

/* The kernel takes the bytes from elsewhere. `offset` is the call's own, or NULL. */
long gsy_disk_copy(const gsy_system_call *call, gsy_file *file, int descriptor,
                   const off_t *offset);

/* The descriptor is -1 if the call has a path. */
long gsy_disk_truncate(const gsy_system_call *call, gsy_file *file, int descriptor, int64_t size);
long gsy_disk_allocate(const gsy_system_call *call, gsy_file *file);
void gsy_record_resize(gsy_file *file, uint64_t size);

long gsy_disk_sync(gsy_file *file, int descriptor, bool is_data_sync);
long gsy_disk_sync_range(gsy_file *file, const char *name, uint64_t from, uint64_t to);
long gsy_disk_write_back(const gsy_system_call *call, gsy_file *file); /* sync_file_range */
void gsy_disk_sync_all(const char *name);

/* ---- clone.c */

/* As FICLONERANGE takes it. A size of 0 means the rest of the source. */
typedef struct {
    int64_t source;
    uint64_t from, size, to;
} gsy_clone_range;

long gsy_disk_clone(gsy_file *target, int descriptor, gsy_clone_range range);

/* ---- names.c. Those that return a bool say whether the call concerns the disk. */

typedef struct {
    int folder;
    const char *text;
} gsy_path;

bool gsy_disk_open(const gsy_system_call *call, gsy_path path, uint64_t flags, long *result);
bool gsy_disk_make(const gsy_system_call *call, const char *name, gsy_path path, long *result);
bool gsy_disk_remove(const gsy_system_call *call, gsy_path path, long *result);
bool gsy_disk_rename(const gsy_system_call *call, gsy_path from, gsy_path to, unsigned flags,
                     long *result);
/* The flags are those of fstatat. `ids` are the owner and group of a `chown`, or NULL. */
bool gsy_disk_change_details(const gsy_system_call *call, const char *name, gsy_path path,
                             long flags, const gsy_argument *ids, long *result);
void gsy_keep_directory(void); /* the working one, to go back to when the case ends */

/* ---- mappings.c. Stores to a shared mapping are found by comparing the file with the volume's. */

void gsy_add_mapping(gsy_file *file, int descriptor, char *start, size_t size, uint64_t offset,
                     bool is_writable);
bool gsy_has_mapping_in(const char *start, size_t size);
void gsy_remove_mappings(const char *start, size_t size); /* before the kernel does */
long gsy_disk_remap(const gsy_system_call *call);
void gsy_make_mappings_writable(const char *start, size_t size);
long gsy_sync_mappings(const char *start, size_t size);

void gsy_collect_stores(gsy_file *file_or_null); /* lists them as writes; of all files for NULL */
void gsy_note_failed_sync(gsy_file *file);
void gsy_collect_stores_in(const char *start, size_t size);
void gsy_drop_mappings(const gsy_file *file_or_null); /* they are the disk's no more */

/* ---- dropped.c */

/* Moves the range on to the next pages that are dropped, from its end up to `end`, if any are. */
bool gsy_find_dropped_pages(const gsy_file *file, uint64_t *from, uint64_t *to, uint64_t end);

/* Makes those of a mapping count as untouched. Returns whether only a store will touch them. */
bool gsy_protect_dropped_pages(const gsy_file *file, char *start, size_t size, uint64_t offset);
void gsy_note_touched_pages(gsy_file *file, uint64_t offset, uint64_t end, bool were_protected);
void gsy_close_protector(void);

#endif
