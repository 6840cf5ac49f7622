/* Calls that read, write and sync a file. */
#include "disk/calls.h"

#include <unistd.h>

enum { WRITE_FAULTS = GSY_DISK_EIO | GSY_DISK_ENOSPC | GSY_DISK_EINTR };

/* Linux's numbers, which older headers lack. */
enum { WRITES_DATA_SYNC = 2, WRITES_SYNC = 4, WRITES_APPEND = 16, WRITES_NO_APPEND = 32 };

static bool has_room(gsy_file *file, uint64_t end) {
    if (end > GSY_DISK_FILE_LIMIT)
        gsy_misuse_disk("the file `%s` passed the disk's limit of 64 GiB",
                        file->entry ? file->entry->name : "");
    return end <= GSY_DISK_FILE_LIMIT && file->holders;
}

static long unless_full(long result) {
    if (result == -ENOSPC || result == -EDQUOT)
        gsy_doubt_disk(
            "the file system that holds the disk's folder is full; set GAINSAY_DISK to a "
            "folder with more room");
    return result;
}

long gsy_make_disk_call(const gsy_system_call *call) { return unless_full(gsy_make_call(call)); }

void gsy_begin_data_call(gsy_file *file, int descriptor) {
    if (descriptor >= 0 && gsy_is_old_descriptor(descriptor))
        gsy_misuse_disk("`%s` was changed through a descriptor from before a restart; close the "
                        "store before gsy_disk_restart, and open it again afterwards",
                        file->entry ? file->entry->name : "a file");
    gsy_collect_stores(file);
    gsy_risk_power();
    if (file->holders) gsy_keep_times(&gsy_the_disk.mirror, file);
}

bool gsy_begin_traced_write(gsy_file *file, const char *name, uint64_t offset, uint64_t size) {
    if (!size || !has_room(file, offset + size)) return false;
    gsy_begin_change();
    gsy_trace_disk(GSY_MARK_UNSYNCED, name, gsy_shown_entry(file), ", %ju byte%s at %ju",
                   (uintmax_t)size, size == 1 ? "" : "s", (uintmax_t)offset);
    gsy_begin_write(&gsy_the_disk.volume, file, offset, size);
    return true;
}

void gsy_import_bytes(gsy_file *file, const char *call, int readable, uint64_t from, uint64_t to) {
    if (gsy_begin_traced_write(file, call, from, to - from) &&
        !gsy_read_real_bytes(&gsy_the_disk.mirror, file, readable, from, to))
        gsy_doubt_disk("a file that was copied or moved to the disk cannot be read back; let its "
                       "owner read it");
}

void gsy_record_resize(gsy_file *file, uint64_t size) {
    if (size == file->contents.size || !has_room(file, size)) return;
    gsy_begin_change();
    gsy_trace_disk(GSY_MARK_UNSYNCED, "truncate", gsy_shown_entry(file), " to %ju",
                   (uintmax_t)size);
    gsy_resize_file(&gsy_the_disk.volume, file, size);
}

/* ---- The flags of descriptors. Most cases never set one that matters, and need not ask. */

void gsy_note_descriptor_flags(uint64_t flags) {
    gsy_the_disk.special_flags |= (int)(flags & (O_APPEND | O_DIRECT | O_DSYNC | O_PATH));
    if (flags & O_DIRECT) gsy_watcher_of_disk->watch(true, true);
}

/* Returns all its flags if it has this one, and otherwise 0. */
static long flags_with(int descriptor, int flag) {
    long flags = gsy_the_disk.special_flags & flag ? GSY_KERNEL(SYS_fcntl, descriptor, F_GETFL) : 0;
    return flags & flag ? flags : 0;
}

/* Gives 0, or the error of one of these faults. */
static long risk_sync(gsy_file *file, unsigned faults, const char *name, uint64_t from,
                      uint64_t to) {
    unsigned fault = gsy_risk_faults(faults, name, gsy_shown_entry(file));
    if (fault == GSY_DISK_FAILED_SYNC) {
        gsy_drop_unsynced(&gsy_the_disk.volume, file, from, to, UINT64_MAX);
        gsy_note_failed_sync(file);
    }
    return fault ? gsy_error_of_fault(fault) : 0;
}

long gsy_sync_if_asked(gsy_file *file, int descriptor, int flags, uint64_t from, uint64_t to) {
    long mode = flags_with(descriptor, O_DSYNC);
    if (!mode && !(flags & (WRITES_DATA_SYNC | WRITES_SYNC))) return 0;
    gsy_risk_power();
    long error = risk_sync(file, GSY_DISK_FAILED_SYNC, "the sync of a write to", from, to);
    if (error || gsy_the_disk.condition) return error;
    gsy_sync_range(&gsy_the_disk.volume, file, from, to);
    gsy_sync_names(&gsy_the_disk.volume, file, (mode & O_SYNC) != O_SYNC && !(flags & WRITES_SYNC),
                   UINT64_MAX);
    return 0;
}

/* In Linux, O_APPEND prevails even over an offset. */
static bool appends(const gsy_file_transfer *transfer) {
    return !(transfer->flags & WRITES_NO_APPEND) &&
           (transfer->flags & WRITES_APPEND || flags_with(transfer->descriptor, O_APPEND));
}

static bool has_pieces(const gsy_file_transfer *transfer) {
    return transfer->count >= 1 && transfer->count <= IOV_MAX && transfer->pieces;
}

static bool is_misaligned(const gsy_file_transfer *transfer, bool writes) {
    long mode = flags_with(transfer->descriptor, O_DIRECT);
    if (!mode || (mode & O_ACCMODE) == (writes ? O_RDONLY : O_WRONLY) || !has_pieces(transfer))
        return false;
    uint64_t offset = writes && appends(transfer) ? transfer->file->contents.size
                      : transfer->offset == GSY_AT_POSITION
                          ? (uint64_t)GSY_KERNEL(SYS_lseek, transfer->descriptor, 0, SEEK_CUR)
                          : (uint64_t)transfer->offset;
    if (!gsy_is_misaligned(transfer->file, offset, transfer->pieces, (size_t)transfer->count,
                           writes))
        return false;
    gsy_trace_disk(GSY_MARK_NONE, writes ? "write" : "read", gsy_shown_entry(transfer->file),
                   " fails with EINVAL: O_DIRECT needs multiples of %d", GSY_DIRECT_ALIGNMENT);
    return true;
}

/* ---- Reads and writes */

/* A transfer is cut at a multiple of this, so that the rest of a direct one is still aligned. */
static size_t grain_of(const gsy_file_transfer *transfer) {
    return flags_with(transfer->descriptor, O_DIRECT) ? GSY_DIRECT_ALIGNMENT : 1;
}

/* Of the first pieces alone, since the kernel has not checked them yet. */
static bool can_be_cut(const gsy_file_transfer *transfer) {
    if (!has_pieces(transfer)) return false;
    size_t size = 0, least = 2 * grain_of(transfer);
    for (int i = 0; i < transfer->count && size < least; i++)
        size += transfer->pieces[i].iov_len;
    return size >= least;
}

/* Transfers half of the first piece that has bytes, or its one grain. */
static long transfer_part(long number, const gsy_file_transfer *transfer) {
    struct iovec part = *transfer->pieces;
    for (int i = 1; !part.iov_len; i++)
        part = transfer->pieces[i];
    size_t grain = grain_of(transfer);
    part.iov_len = GSY_MAX(part.iov_len / 2 / grain, 1) * grain;
    return GSY_KERNEL(number, transfer->descriptor, &part, 1, transfer->offset, 0, transfer->flags);
}

long gsy_disk_read(const gsy_system_call *call, const gsy_file_transfer *transfer) {
    if (is_misaligned(transfer, false)) return -EINVAL;
    unsigned faults =
        GSY_DISK_EIO | GSY_DISK_EINTR | (can_be_cut(transfer) ? GSY_DISK_SHORT_READ : 0);
    unsigned fault = gsy_risk_faults(faults, "read", gsy_shown_entry(transfer->file));
    if (fault == GSY_DISK_SHORT_READ) return transfer_part(SYS_preadv2, transfer);
    return fault ? gsy_error_of_fault(fault) : gsy_make_call(call);
}

/* Space runs out at the start of a write, or in its middle. */
static long attempt_write(const gsy_system_call *call, const gsy_file_transfer *transfer) {
    gsy_disk_state *disk = &gsy_the_disk;
    bool can_be_short = can_be_cut(transfer);
    const gsy_entry *entry = gsy_shown_entry(transfer->file);
    if (disk->filled == transfer->file && gsy_may_meet_disk_faults()) {
        disk->filled = NULL;
        gsy_trace_disk(GSY_MARK_FAULT, "write", entry, " fails with ENOSPC");
        return -ENOSPC;
    }
    unsigned fault =
        gsy_risk_faults(WRITE_FAULTS | (can_be_short ? GSY_DISK_SHORT_WRITE : 0), "write", entry);
    if (fault && fault != GSY_DISK_SHORT_WRITE) return gsy_error_of_fault(fault);
    if (!fault && can_be_short &&
        (fault = gsy_risk_faults(GSY_DISK_ENOSPC, "the second half of a write to", entry)))
        disk->filled = transfer->file;
    return fault ? transfer_part(SYS_pwritev2, transfer) : gsy_make_disk_call(call);
}

static uint64_t start_of_written(int descriptor, long size) {
    return (uint64_t)(GSY_KERNEL(SYS_lseek, descriptor, 0, SEEK_CUR) - size);
}

static uint64_t start_of_transfer(const gsy_file_transfer *transfer, long size) {
    uint64_t offset = (uint64_t)transfer->offset, end = transfer->file->contents.size;
    if (transfer->offset == GSY_AT_POSITION) return start_of_written(transfer->descriptor, size);
    return offset != end && appends(transfer) ? end : offset;
}

long gsy_disk_write(const gsy_system_call *call, const gsy_file_transfer *transfer) {
    gsy_file *file = transfer->file;
    if (is_misaligned(transfer, true)) return -EINVAL;
    gsy_begin_data_call(file, transfer->descriptor);
    long result = attempt_write(call, transfer);
    if (result <= 0) return result;
    uint64_t from = start_of_transfer(transfer, result), to = from + (uint64_t)result;
    if (!gsy_begin_traced_write(file, "write", from, to - from)) return result;
    const struct iovec *piece = transfer->pieces;
    for (uint64_t at = from, size; at < to; at += size, piece++)
        if ((size = GSY_MIN(piece->iov_len, to - at)))
            gsy_contents_write(&gsy_the_disk.heap, &file->contents, at, piece->iov_base, size);
    long error = gsy_sync_if_asked(file, transfer->descriptor, transfer->flags, from, to);
    if (error && transfer->offset == GSY_AT_POSITION)
        GSY_KERNEL(SYS_lseek, transfer->descriptor, from, SEEK_SET);
    return error ? error : result;
}

long gsy_disk_copy(const gsy_system_call *call, gsy_file *file, int descriptor,
                   const off_t *offset) {
    gsy_begin_data_call(file, descriptor);
    unsigned fault = gsy_risk_faults(WRITE_FAULTS, "copy to", gsy_shown_entry(file));
    long result = fault ? gsy_error_of_fault(fault) : gsy_make_disk_call(call);
    if (result <= 0) return result;
    uint64_t from = offset ? (uint64_t)(*offset - result) : start_of_written(descriptor, result);
    long readable = gsy_reopen(descriptor, O_RDONLY);
    gsy_import_bytes(file, "copy to", (int)readable, from, from + (uint64_t)result);
    GSY_KERNEL(SYS_close, readable);
    long error = gsy_sync_if_asked(file, descriptor, 0, from, from + (uint64_t)result);
    return error ? error : result;
}

/* ---- Sizes */

long gsy_disk_truncate(const gsy_system_call *call, gsy_file *file, int descriptor, int64_t size) {
    gsy_begin_data_call(file, descriptor);
    unsigned fault =
        gsy_risk_faults(GSY_DISK_EIO | GSY_DISK_EINTR, "truncate", gsy_shown_entry(file));
    long result = fault ? gsy_error_of_fault(fault) : gsy_make_disk_call(call);
    if (!result) gsy_record_resize(file, (uint64_t)size);
    return result;
}

long gsy_disk_allocate(const gsy_system_call *call, gsy_file *file) {
    const gsy_argument *given = call->arguments;
    int mode = (int)given[1].value, zeroes = FALLOC_FL_PUNCH_HOLE | FALLOC_FL_ZERO_RANGE;
    uint64_t from = (uint64_t)given[2].value, to = from + (uint64_t)given[3].value;
    gsy_begin_data_call(file, (int)given[0].value);
    unsigned fault = gsy_risk_faults(WRITE_FAULTS, "fallocate", gsy_shown_entry(file));
    long result = fault ? gsy_error_of_fault(fault)
                        : unless_full(gsy_allocate_real((int)given[0].value, mode, given[2].value,
                                                        given[3].value));
    if (result) return result;
    uint64_t end = GSY_MIN(to, file->contents.size);
    if (mode & zeroes && from < end && gsy_begin_traced_write(file, "zero", from, end - from))
        gsy_contents_write(&gsy_the_disk.heap, &file->contents, from, NULL, end - from);
    if (!(mode & FALLOC_FL_KEEP_SIZE) && to > file->contents.size) gsy_record_resize(file, to);
    return 0;
}

/* ---- Syncs. The real ones would do nothing that the volume does not. */

static long attempt_sync(gsy_file *file, const char *name, uint64_t from, uint64_t to) {
    gsy_collect_stores(file);
    gsy_risk_power();
    long error = risk_sync(file, GSY_DISK_FAILED_SYNC | GSY_DISK_EINTR, name, from, to);
    if (!error)
        gsy_trace_disk(GSY_MARK_NONE, name, gsy_shown_entry(file), "%s",
                       gsy_is_folder(file) && file->entry ? "/" : "");
    return error;
}

long gsy_disk_sync(gsy_file *file, int descriptor, bool is_data_sync) {
    if (flags_with(descriptor, O_PATH)) return -EBADF;
    long result = attempt_sync(file, is_data_sync ? "fdatasync" : "fsync", 0, UINT64_MAX);
    if (result || gsy_the_disk.condition) return result;
    gsy_sync_data(&gsy_the_disk.volume, file, UINT64_MAX);
    gsy_sync_names(&gsy_the_disk.volume, file, is_data_sync, UINT64_MAX);
    return 0;
}

long gsy_disk_sync_range(gsy_file *file, const char *name, uint64_t from, uint64_t to) {
    long result = attempt_sync(file, name, from, to);
    if (result || gsy_the_disk.condition) return result;
    gsy_sync_range(&gsy_the_disk.volume, file, from, to);
    gsy_sync_names(&gsy_the_disk.volume, file, true, UINT64_MAX);
    return 0;
}

long gsy_disk_write_back(const gsy_system_call *call, gsy_file *file) {
    uint64_t from, to;
    long result = gsy_make_call(call);
    if (result || !gsy_awaits_write_back(call, &from, &to)) return result;
    gsy_collect_stores(file);
    return risk_sync(file, GSY_DISK_FAILED_SYNC, "sync_file_range", from, to);
}

void gsy_disk_sync_all(const char *name) {
    gsy_collect_stores(NULL);
    gsy_risk_power();
    if (gsy_the_disk.condition) return;
    gsy_trace_disk(GSY_MARK_NONE, name, NULL, "%s", "");
    gsy_sync_volume(&gsy_the_disk.volume, UINT64_MAX);
}
