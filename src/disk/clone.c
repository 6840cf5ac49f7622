/* FICLONE and FICLONERANGE, which XFS and btrfs have, and the file system that holds the folder may
 * not. The bytes are copied, and are at risk like those of any write. */
#include "disk/calls.h"

enum { CLONED_BLOCK_SIZE = 4096 };

static bool is_open_for(int descriptor, int access) {
    long flags = GSY_KERNEL(SYS_fcntl, descriptor, F_GETFL);
    return !(flags & O_PATH) && ((flags & O_ACCMODE) == access || (flags & O_ACCMODE) == O_RDWR) &&
           !(access == O_WRONLY && flags & O_APPEND);
}

/* Only the source's last block may be partial, and it may not land within the target. */
static bool can_be_cloned(const gsy_file *source, const gsy_file *target, gsy_clone_range range) {
    uint64_t size = source->contents.size;
    if (range.from > size || range.size > size - range.from || range.to > INT64_MAX - range.size)
        return false;
    bool has_last_block =
        range.from + range.size == size && range.to + range.size >= target->contents.size;
    bool overlaps = source == target && range.to < range.from + range.size &&
                    range.from < range.to + range.size;
    return !overlaps && (range.from | range.to) % CLONED_BLOCK_SIZE == 0 &&
           (range.size % CLONED_BLOCK_SIZE == 0 || has_last_block);
}

static long copy_blocks(const gsy_file *source, gsy_file *target, int descriptor,
                        gsy_clone_range range) {
    static char block[CLONED_BLOCK_SIZE];
    bool is_listed = gsy_begin_traced_write(target, "clone to", range.to, range.size);
    if (range.to + range.size > GSY_DISK_FILE_LIMIT) return -EFBIG;
    for (uint64_t done = 0; done < range.size; done += sizeof block) {
        size_t size = GSY_MIN(sizeof block, range.size - done);
        gsy_contents_read(&source->contents, range.from + done, block, size);
        long result = gsy_make_disk_call(&(gsy_system_call){
            .number = SYS_pwrite64,
            .arguments = {
                {descriptor}, {.pointer = block}, {(long)size}, {(long)(range.to + done)}}});
        if (result < 0) return result;
        if (is_listed)
            gsy_contents_write(&gsy_the_disk.heap, &target->contents, range.to + done, block, size);
    }
    return 0;
}

long gsy_disk_clone(gsy_file *target, int descriptor, gsy_clone_range range) {
    gsy_file *source = gsy_file_open_as(&gsy_the_disk.mirror, (int)range.source);
    if (!source) return GSY_KERNEL(SYS_fcntl, range.source, F_GETFL) < 0 ? -EBADF : -EXDEV;
    if (gsy_is_folder(source) || gsy_is_folder(target)) return -EISDIR;
    if (!is_open_for((int)range.source, O_RDONLY) || !is_open_for(descriptor, O_WRONLY))
        return -EBADF;
    if (!range.size && range.from == source->contents.size) return 0;
    if (!range.size) range.size = source->contents.size - range.from;
    if (!can_be_cloned(source, target, range)) return -EINVAL;
    gsy_collect_stores(source);
    gsy_begin_data_call(target, descriptor);
    unsigned fault = gsy_risk_faults(GSY_DISK_EIO | GSY_DISK_ENOSPC, "clone to", target->entry);
    if (fault) return gsy_error_of_fault(fault);
    long result = copy_blocks(source, target, descriptor, range);
    return result ? result
                  : gsy_sync_if_asked(target, descriptor, 0, range.to, range.to + range.size);
}
