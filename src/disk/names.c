/* Calls that make, remove and move names. */
#include "disk/calls.h"
#include "os/folder.h"

enum { NAME_FAULTS = GSY_DISK_EIO | GSY_DISK_ENOSPC };

static bool refuses_path(const gsy_entry *entry) {
    if (!gsy_is_too_deep(entry)) return false;
    gsy_misuse_disk("a path passed the disk's limit of %d bytes", GSY_INNER_PATH_LIMIT);
    return true;
}

static long attempt_name_change(const gsy_system_call *call, unsigned faults, const char *name,
                                const gsy_entry *entry) {
    if (refuses_path(entry)) return -ENAMETOOLONG;
    gsy_risk_power();
    unsigned fault = gsy_risk_faults(faults, name, entry);
    return fault ? gsy_error_of_fault(fault) : gsy_make_disk_call(call);
}

static void record_name(const char *name, gsy_entry *entry, gsy_file *file) {
    if (entry->file == file) return;
    gsy_begin_change();
    gsy_trace_disk(GSY_MARK_UNSYNCED, name, entry, "%s", "");
    gsy_change_names(&gsy_the_disk.volume, entry, file, NULL, NULL);
}

/* ---- New names */

static void import_extent(int descriptor, uint64_t from, uint64_t to, void *file) {
    gsy_import_bytes(file, "bring in", descriptor, from, to);
}

/* What comes from outside the disk counts as written just now. */
static void import_contents(gsy_file *file, gsy_path path, const struct stat *status) {
    if (file->kind == GSY_SYMBOLIC_LINK) {
        static char target[PATH_MAX];
        long size = GSY_KERNEL(SYS_readlinkat, path.folder, path.text, target, sizeof target);
        gsy_contents_write(&gsy_the_disk.heap, &file->contents, 0, target,
                           (size_t)GSY_MAX(size, 0));
    } else if (file->kind == GSY_PLAIN_FILE && status->st_size) {
        long readable = GSY_KERNEL(SYS_openat, path.folder, path.text, O_RDONLY | O_CLOEXEC);
        gsy_visit_extents((int)readable, import_extent, file);
        GSY_KERNEL(SYS_close, readable);
        gsy_record_resize(file, (uint64_t)status->st_size);
    }
}

/* Gives the entry whatever the real path now leads to. */
static void adopt_name(const char *name, gsy_entry *entry, gsy_path path) {
    struct stat status = {0};
    GSY_KERNEL(SYS_newfstatat, path.folder, path.text, &status, AT_SYMLINK_NOFOLLOW);
    gsy_file *known = gsy_file_with(&gsy_the_disk.mirror, &status);
    if (known && !known->holders) known = NULL; /* its inode has been used again */
    gsy_file *file = known ? known : gsy_add_file(&gsy_the_disk.mirror, &status);
    record_name(name, entry, file);
    if (file && !known) import_contents(file, path, &status);
}

bool gsy_disk_make(const gsy_system_call *call, const char *name, gsy_path path, long *result) {
    gsy_entry *entry = gsy_entry_at(&gsy_the_disk.mirror, path.folder, path.text);
    if (!entry || entry->file) return false;
    *result = attempt_name_change(call, NAME_FAULTS, name, entry);
    if (!*result) adopt_name(name, entry, path);
    return true;
}

/* ---- Opening */

static long create_file(const gsy_system_call *call, gsy_entry *entry_or_null) {
    long result = attempt_name_change(call, NAME_FAULTS | GSY_DISK_EINTR, "create", entry_or_null);
    struct stat status = {0};
    if (result < 0 || GSY_KERNEL(SYS_fstat, result, &status)) return result;
    gsy_file *file = gsy_add_file(&gsy_the_disk.mirror, &status);
    if (entry_or_null)
        record_name("create", entry_or_null, file);
    else
        file->holders++; /* it may be given a name later */
    return result;
}

bool gsy_disk_open(const gsy_system_call *call, gsy_path path, uint64_t flags, long *result) {
    gsy_note_descriptor_flags(flags);
    if (flags & O_PATH) return false;
    bool is_unnamed = (flags & O_TMPFILE) == O_TMPFILE;
    if (!is_unnamed && !(flags & (O_CREAT | O_TRUNC)) && !gsy_may_meet_disk_faults()) return false;
    struct stat status;
    long error = GSY_KERNEL(SYS_newfstatat, path.folder, path.text, &status);
    gsy_file *file = error ? NULL : gsy_file_with(&gsy_the_disk.mirror, &status);
    gsy_entry *entry = error == -ENOENT && flags & O_CREAT
                           ? gsy_entry_to_create(&gsy_the_disk.mirror, path.folder, path.text)
                           : NULL;
    if (entry || (file && is_unnamed)) {
        *result = create_file(call, entry);
        return true;
    }
    if (!file) return false;
    bool empties = flags & O_TRUNC && file->kind == GSY_PLAIN_FILE && file->contents.size;
    if (empties) {
        gsy_collect_stores(file);
        gsy_risk_power();
    }
    if (flags & O_TRUNC && file->holders) gsy_keep_times(&gsy_the_disk.mirror, file);
    unsigned fault = gsy_risk_faults(GSY_DISK_EIO | GSY_DISK_EINTR, "open", file->entry);
    *result = fault ? gsy_error_of_fault(fault) : gsy_make_call(call);
    if (*result >= 0 && empties) gsy_record_resize(file, 0);
    return true;
}

/* ---- Removing and moving */

bool gsy_disk_remove(const gsy_system_call *call, gsy_path path, long *result) {
    gsy_entry *entry = gsy_entry_at(&gsy_the_disk.mirror, path.folder, path.text);
    if (!entry || !entry->file) {
        if (gsy_file_at(&gsy_the_disk.mirror, path.folder, path.text, AT_SYMLINK_NOFOLLOW) !=
            &gsy_the_disk.volume.root)
            return false;
        *result = -EBUSY; /* as for any mount point */
        return true;
    }
    const char *name = gsy_is_folder(entry->file) ? "rmdir" : "unlink";
    gsy_keep_details(&gsy_the_disk.mirror, entry->file);
    *result = attempt_name_change(call, GSY_DISK_EIO, name, entry);
    if (!*result) record_name(name, entry, NULL);
    return true;
}

/* The disk is a file system of its own, which nothing can be renamed into or out of. */
bool gsy_disk_rename(const gsy_system_call *call, gsy_path from, gsy_path to, unsigned flags,
                     long *result) {
    gsy_entry *source = gsy_entry_at(&gsy_the_disk.mirror, from.folder, from.text);
    gsy_entry *target = gsy_entry_at(&gsy_the_disk.mirror, to.folder, to.text);
    if (!source && !target) {
        *result = -EBUSY;
        return gsy_file_at(&gsy_the_disk.mirror, from.folder, from.text, AT_SYMLINK_NOFOLLOW) ==
               &gsy_the_disk.volume.root;
    }
    if (!source || !target) {
        gsy_path outside = source ? to : from;
        *result = gsy_has_parent(outside.folder, outside.text) ? -EXDEV : gsy_make_call(call);
        return true;
    }
    gsy_file *moved = source->file, *replaced = target->file;
    if (moved == replaced) return false;
    gsy_keep_details(&gsy_the_disk.mirror, replaced);
    *result = refuses_path(target) ? -ENAMETOOLONG
                                   : attempt_name_change(call, NAME_FAULTS, "rename", source);
    if (*result) return true;
    gsy_begin_change();
    gsy_trace_renaming(flags & RENAME_EXCHANGE ? "exchange" : "rename", source, target);
    gsy_change_names(&gsy_the_disk.volume, source, flags & RENAME_EXCHANGE ? replaced : NULL,
                     target, moved);
    return true;
}

/* ---- The rest */

/* As root, SQLite gives each journal the owner that it has already. */
static bool keeps_owner(const gsy_argument *ids, const struct stat *status) {
    return (uid_t)ids[0].value == status->st_uid && (gid_t)ids[1].value == status->st_gid &&
           !(status->st_mode & (S_ISUID | S_ISGID));
}

bool gsy_disk_change_details(const gsy_system_call *call, const char *name, gsy_path path,
                             long flags, const gsy_argument *ids, long *result) {
    struct stat status = {0};
    const char *text = path.text ? path.text : "";
    int lookup = AT_EMPTY_PATH | (int)(flags & AT_SYMLINK_NOFOLLOW);
    if (GSY_KERNEL(SYS_newfstatat, path.folder, text, &status, lookup)) return false;
    gsy_file *file = gsy_file_with(&gsy_the_disk.mirror, &status);
    if (!file || !file->holders || (ids && keeps_owner(ids, &status))) return false;
    gsy_risk_power();
    gsy_file_details *old_details = gsy_copy_details(&gsy_the_disk.mirror, file);
    if ((*result = gsy_make_call(call))) return true;
    gsy_begin_change();
    gsy_trace_disk(GSY_MARK_UNSYNCED, name, file->entry, "%s", "");
    gsy_change_details(&gsy_the_disk.volume, file, old_details);
    if (!GSY_KERNEL(SYS_newfstatat, path.folder, text, &status, lookup))
        file->real->mode = status.st_mode;
    return true;
}

void gsy_keep_directory(void) {
    if (gsy_the_disk.old_directory) return;
    gsy_the_disk.old_directory = gsy_disk_memory(NULL, PATH_MAX);
    GSY_KERNEL(SYS_getcwd, gsy_the_disk.old_directory, PATH_MAX);
}
