/* Hands the system calls that may concern the disk to it. */
#include "disk/calls.h"
#include "os/trap.h"
#include "posix/detour.h"

#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

/* Numbers that every platform shares, and older headers lack. */
enum { CALL_URING_SETUP = 425, CALL_URING_ENTER, CALL_CLONE_3 = 435, CALL_OPENAT_2 = 437 };
enum { CALL_FCHMODAT_2 = 452, CALL_SETXATTRAT = 463, CALL_REMOVEXATTRAT = 466 };

const char gsy_posix_linked;

#ifdef __x86_64__

enum { CLONES_FILE = _IOW(0x94, 9, int), CLONES_RANGE = _IOW(0x94, 13, gsy_clone_range) };

static const short reading_calls[] = {SYS_read, SYS_pread64, SYS_readv, SYS_preadv, SYS_preadv2};

static const short changing_calls[] = {
    SYS_write,     SYS_pwrite64,  SYS_writev,          SYS_pwritev,      SYS_pwritev2,
    SYS_sendfile,  SYS_splice,    SYS_copy_file_range, SYS_truncate,     SYS_ftruncate,
    SYS_fallocate, SYS_fsync,     SYS_fdatasync,       SYS_sync,         SYS_syncfs,
    SYS_open,      SYS_creat,     SYS_openat,          CALL_OPENAT_2,    SYS_mkdir,
    SYS_mkdirat,   SYS_mknod,     SYS_mknodat,         SYS_link,         SYS_linkat,
    SYS_symlink,   SYS_symlinkat, SYS_unlink,          SYS_unlinkat,     SYS_rmdir,
    SYS_rename,    SYS_renameat,  SYS_renameat2,       SYS_chdir,        SYS_fchdir,
    SYS_mmap,      SYS_munmap,    SYS_mremap,          SYS_mprotect,     SYS_madvise,
    SYS_msync,     SYS_fork,      SYS_vfork,           SYS_clone,        CALL_CLONE_3,
    SYS_execve,    SYS_execveat,  SYS_io_submit,       CALL_URING_SETUP, CALL_URING_ENTER,
    SYS_ioctl,     SYS_fcntl,     SYS_sync_file_range};

static gsy_path path_from(gsy_argument folder, gsy_argument text) {
    return (gsy_path){(int)folder.value, text.pointer};
}

static gsy_path path_here(gsy_argument text) { return (gsy_path){AT_FDCWD, text.pointer}; }

static gsy_file *plain_file(gsy_file *file) {
    return file && file->kind == GSY_PLAIN_FILE ? file : NULL;
}

static bool take_transfer(const gsy_system_call *call, bool writes, bool is_vector, bool has_offset,
                          long *result) {
    const gsy_argument *given = call->arguments;
    bool has_flags = call->number == SYS_preadv2 || call->number == SYS_pwritev2;
    if ((!writes && !gsy_may_meet_disk_faults() && !(gsy_the_disk.special_flags & O_DIRECT)) ||
        (has_offset && given[3].value < -(long)has_flags))
        return false;
    struct iovec only = {given[1].pointer, (size_t)given[2].value};
    gsy_file_transfer transfer = {
        plain_file(gsy_file_open_as(&gsy_the_disk.mirror, (int)given[0].value)),
        (int)given[0].value,
        is_vector ? given[1].pointer : &only,
        is_vector ? (int)given[2].value : 1,
        has_flags ? (int)given[5].value : 0,
        has_offset ? given[3].value : GSY_AT_POSITION};
    if (transfer.file) *result = (writes ? gsy_disk_write : gsy_disk_read)(call, &transfer);
    return transfer.file;
}

static bool take_descriptor_change(const gsy_system_call *call, long *result) {
    const gsy_argument *given = call->arguments;
    bool is_third = call->number == SYS_splice || call->number == SYS_copy_file_range;
    int descriptor = (int)given[is_third ? 2 : 0].value;
    gsy_file *file = gsy_file_open_as(&gsy_the_disk.mirror, descriptor);
    if (!file) return false;
    if (call->number == SYS_syncfs)
        *result = GSY_KERNEL(SYS_fcntl, descriptor, F_GETFL) & O_PATH
                      ? -EBADF
                      : (gsy_disk_sync_all("syncfs"), 0);
    else if (call->number == SYS_fsync || call->number == SYS_fdatasync)
        *result = gsy_disk_sync(file, descriptor, call->number == SYS_fdatasync);
    else if (!plain_file(file))
        return false;
    else if (call->number == SYS_ftruncate)
        *result = gsy_disk_truncate(call, file, descriptor, given[1].value);
    else if (call->number == SYS_sync_file_range)
        *result = gsy_disk_write_back(call, file);
    else if (call->number == SYS_fallocate)
        *result = gsy_disk_allocate(call, file);
    else
        *result = gsy_disk_copy(call, file, descriptor, is_third ? given[3].pointer : NULL);
    return true;
}

static bool take_clone(const gsy_system_call *call, long *result) {
    const gsy_argument *given = call->arguments;
    unsigned request = (unsigned)given[1].value;
    if (request != CLONES_FILE && (request != CLONES_RANGE || !given[2].pointer)) return false;
    gsy_file *file = gsy_file_open_as(&gsy_the_disk.mirror, (int)given[0].value);
    gsy_clone_range range = {.source = (int)given[2].value};
    if (!file) return false;
    if (request == CLONES_RANGE) memcpy(&range, given[2].pointer, sizeof range);
    *result = gsy_disk_clone(file, (int)given[0].value, range);
    return true;
}

static bool take_data_call(const gsy_system_call *call, long *result) {
    gsy_file *file;
    switch (call->number) {
    case SYS_read: return take_transfer(call, false, false, false, result);
    case SYS_pread64: return take_transfer(call, false, false, true, result);
    case SYS_readv: return take_transfer(call, false, true, false, result);
    case SYS_preadv:
    case SYS_preadv2: return take_transfer(call, false, true, true, result);
    case SYS_write: return take_transfer(call, true, false, false, result);
    case SYS_pwrite64: return take_transfer(call, true, false, true, result);
    case SYS_writev: return take_transfer(call, true, true, false, result);
    case SYS_pwritev:
    case SYS_pwritev2: return take_transfer(call, true, true, true, result);
    case SYS_sendfile:
    case SYS_splice:
    case SYS_copy_file_range:
    case SYS_ftruncate:
    case SYS_fallocate:
    case SYS_fsync:
    case SYS_fdatasync:
    case SYS_sync_file_range:
    case SYS_syncfs: return take_descriptor_change(call, result);
    case SYS_ioctl: return take_clone(call, result);
    case SYS_fcntl: gsy_note_descriptor_flags((unsigned)call->arguments[2].value); return false;
    case SYS_sync: *result = (gsy_disk_sync_all("sync"), 0); return true;
    case SYS_truncate:
        file =
            plain_file(gsy_file_at(&gsy_the_disk.mirror, AT_FDCWD, call->arguments[0].pointer, 0));
        if (file) *result = gsy_disk_truncate(call, file, -1, call->arguments[1].value);
        return file;
    default: return false;
    }
}

static bool take_name_call(const gsy_system_call *call, long *result) {
    const gsy_argument *given = call->arguments;
    gsy_path first = path_here(given[0]), first_at = path_from(given[0], given[1]);
    gsy_path second_at = path_from(given[2], given[3]);
    switch (call->number) {
    case SYS_open: return gsy_disk_open(call, first, (unsigned)given[1].value, result);
    case SYS_creat: return gsy_disk_open(call, first, O_CREAT | O_TRUNC, result);
    case SYS_openat: return gsy_disk_open(call, first_at, (unsigned)given[2].value, result);
    case CALL_OPENAT_2:
        return given[2].pointer &&
               gsy_disk_open(call, first_at, *(uint64_t *)given[2].pointer, result);
    case SYS_mkdir: return gsy_disk_make(call, "mkdir", first, result);
    case SYS_mkdirat: return gsy_disk_make(call, "mkdir", first_at, result);
    case SYS_mknod: return gsy_disk_make(call, "mknod", first, result);
    case SYS_mknodat: return gsy_disk_make(call, "mknod", first_at, result);
    case SYS_link: return gsy_disk_make(call, "link", path_here(given[1]), result);
    case SYS_linkat: return gsy_disk_make(call, "link", second_at, result);
    case SYS_symlink: return gsy_disk_make(call, "symlink", path_here(given[1]), result);
    case SYS_symlinkat:
        return gsy_disk_make(call, "symlink", path_from(given[1], given[2]), result);
    case SYS_unlink:
    case SYS_rmdir: return gsy_disk_remove(call, first, result);
    case SYS_unlinkat: return gsy_disk_remove(call, first_at, result);
    case SYS_rename: return gsy_disk_rename(call, first, path_here(given[1]), 0, result);
    case SYS_renameat: return gsy_disk_rename(call, first_at, second_at, 0, result);
    case SYS_renameat2:
        return gsy_disk_rename(call, first_at, second_at, (unsigned)given[4].value, result);
    case SYS_chdir:
    case SYS_fchdir: gsy_keep_directory(); return false;
    default: return false;
    }
}

typedef enum { BY_PATH, BY_LINK, BY_DESCRIPTOR, BY_FOLDER_AND_PATH } file_naming;

static const struct {
    long number;
    const char *name;
    file_naming naming;
    int flags_argument, ids_argument; /* or 0; the latter is an owner, which a group follows */
} detail_calls[] = {{SYS_chmod, "chmod", BY_PATH, 0, 0},
                    {SYS_fchmod, "chmod", BY_DESCRIPTOR, 0, 0},
                    {SYS_fchmodat, "chmod", BY_FOLDER_AND_PATH, 0, 0},
                    {CALL_FCHMODAT_2, "chmod", BY_FOLDER_AND_PATH, 3, 0},
                    {SYS_chown, "chown", BY_PATH, 0, 1},
                    {SYS_lchown, "chown", BY_LINK, 0, 1},
                    {SYS_fchown, "chown", BY_DESCRIPTOR, 0, 1},
                    {SYS_fchownat, "chown", BY_FOLDER_AND_PATH, 4, 2},
                    {SYS_utime, "utimes", BY_PATH, 0, 0},
                    {SYS_utimes, "utimes", BY_PATH, 0, 0},
                    {SYS_futimesat, "utimes", BY_FOLDER_AND_PATH, 0, 0},
                    {SYS_utimensat, "utimes", BY_FOLDER_AND_PATH, 3, 0},
                    {SYS_setxattr, "setxattr", BY_PATH, 0, 0},
                    {SYS_lsetxattr, "setxattr", BY_LINK, 0, 0},
                    {SYS_fsetxattr, "setxattr", BY_DESCRIPTOR, 0, 0},
                    {CALL_SETXATTRAT, "setxattr", BY_FOLDER_AND_PATH, 2, 0},
                    {SYS_removexattr, "removexattr", BY_PATH, 0, 0},
                    {SYS_lremovexattr, "removexattr", BY_LINK, 0, 0},
                    {SYS_fremovexattr, "removexattr", BY_DESCRIPTOR, 0, 0},
                    {CALL_REMOVEXATTRAT, "removexattr", BY_FOLDER_AND_PATH, 2, 0}};

static bool take_detail_call(const gsy_system_call *call, long *result) {
    const gsy_argument *given = call->arguments;
    for (size_t i = 0; i < GSY_COUNT(detail_calls); i++) {
        if (detail_calls[i].number != call->number) continue;
        file_naming naming = detail_calls[i].naming;
        int flags_argument = detail_calls[i].flags_argument;
        int ids_argument = detail_calls[i].ids_argument;
        gsy_path path = naming == BY_DESCRIPTOR        ? (gsy_path){(int)given[0].value, ""}
                        : naming == BY_FOLDER_AND_PATH ? path_from(given[0], given[1])
                                                       : path_here(given[0]);
        long flags = flags_argument      ? given[flags_argument].value
                     : naming == BY_LINK ? AT_SYMLINK_NOFOLLOW
                                         : 0;
        return gsy_disk_change_details(call, detail_calls[i].name, path, flags,
                                       ids_argument ? given + ids_argument : NULL, result);
    }
    return false;
}

static bool take_mmap(const gsy_system_call *call, long *result) {
    const gsy_argument *given = call->arguments;
    long flags = given[3].value;
    if (flags & MAP_FIXED && gsy_has_mapping_in(given[0].pointer, (size_t)given[1].value))
        gsy_remove_mappings(given[0].pointer, (size_t)given[1].value);
    if (!(flags & MAP_SHARED) || flags & MAP_ANONYMOUS) return false;
    gsy_file *file = plain_file(gsy_file_open_as(&gsy_the_disk.mirror, (int)given[4].value));
    /* Linux treats a mapping of a descriptor that is only for reading as private, even in msync. */
    if (!file || (GSY_KERNEL(SYS_fcntl, given[4].value, F_GETFL) & O_ACCMODE) != O_RDWR)
        return false;
    gsy_argument mapped = { *result = gsy_make_call(call)};
    if (*result >= 0)
        gsy_add_mapping(file, (int)given[4].value, mapped.pointer, (size_t)given[1].value,
                        (uint64_t)given[5].value, given[2].value & PROT_WRITE);
    return true;
}

static bool take_memory_call(const gsy_system_call *call, long *result) {
    const gsy_argument *given = call->arguments;
    const char *start = given[0].pointer;
    size_t size = (size_t)given[1].value;
    long number = call->number;
    if (number == SYS_mmap) return take_mmap(call, result);
    if ((number != SYS_munmap && number != SYS_mremap && number != SYS_mprotect &&
         number != SYS_madvise && number != SYS_msync) ||
        given[0].value % GSY_FILE_PAGE_SIZE || (!size && number != SYS_mremap) ||
        !gsy_has_mapping_in(start, size))
        return false;
    if (number == SYS_munmap) gsy_remove_mappings(start, size);
    if (number == SYS_mprotect && given[2].value & PROT_WRITE)
        gsy_make_mappings_writable(start, size);
    if (number == SYS_madvise || number == SYS_mprotect) gsy_collect_stores_in(start, size);
    *result = number == SYS_mremap ? gsy_disk_remap(call) : gsy_make_call(call);
    if (number == SYS_msync && !*result && given[2].value & MS_SYNC)
        *result = gsy_sync_mappings(start, size);
    return true;
}

/* libc's own `clone` has no frame rules, and so no detour. The child of posix_spawn gives itself
 * away by its `execve`, since it shares the process's memory until then. */
static void doubt_unseen_way(const gsy_system_call *call) {
    const gsy_argument *given = call->arguments;
    long number = call->number;
    if (number == SYS_fork || number == SYS_vfork || number == SYS_execve ||
        number == SYS_execveat || (number == SYS_clone && !(given[0].value & CLONE_THREAD)) ||
        (number == CALL_CLONE_3 && given[0].pointer &&
         !(*(uint64_t *)given[0].pointer & CLONE_THREAD)))
        gsy_doubt_disk(
            "a case with a disk started a child process, whose calls the disk cannot see; "
            "do that work in the test's own process, or on a thread");
    else if (number == CALL_URING_SETUP || number == CALL_URING_ENTER || number == SYS_io_submit)
        gsy_doubt_disk("a case with a disk used %s, whose calls the disk cannot see; configure the "
                       "code to use plain calls",
                       number == SYS_io_submit ? "io_submit" : "io_uring");
}

static const char *prepare_disk_calls(void);

/* A module that has just been loaded may make calls of its own. Its files are opened first, and
 * never from within malloc. */
static bool opens_to_write(const gsy_system_call *call) {
    return call->number == SYS_creat ||
           (call->number == SYS_open && call->arguments[1].value & O_ACCMODE) ||
           (call->number == SYS_openat && call->arguments[2].value & O_ACCMODE);
}

static bool watch_call(const gsy_system_call *call, long *result) {
    if (gsy_in_engine || (unsigned long)call->number >= GSY_CALL_NUMBERS ||
        !gsy_detoured_calls[call->number])
        return false;
    if (call->number == SYS_fcntl && (int)call->arguments[1].value != F_SETFL) return false;
    const gsy_case *t = gsy_the_disk.t;
    if (!t || gsy_forks != t->forks) return false;
    if ((call->number == SYS_madvise || call->number == SYS_munmap ||
         call->number == SYS_mprotect) &&
        !gsy_maps_disk_in(call->arguments[0].pointer, (size_t)call->arguments[1].value))
        return false;
    int saved_errno = errno;
    if (opens_to_write(call)) prepare_disk_calls();
    gsy_lock_disk();
    bool is_taken =
        gsy_the_disk.t && (take_data_call(call, result) || take_name_call(call, result) ||
                           take_memory_call(call, result) || take_detail_call(call, result));
    if (!is_taken && gsy_the_disk.t) doubt_unseen_way(call);
    gsy_unlock_disk();
    errno = saved_errno;
    return is_taken;
}

/* What the disk takes never reaches the trap, so the scheduler is asked first. Its own calls come
 * back through gsy_make_call. */
static bool take_detoured_call(gsy_system_call *call, long *result) {
    if (gsy_trap_is_armed && !gsy_disarms_trap(call) && gsy_trap_taker(call, result)) return true;
    return watch_call(call, result);
}

static bool is_listed_call(const short *calls, size_t count, long number) {
    while (count && calls[count - 1] != number)
        count--;
    return count;
}

static bool may_concern_disk(long number) {
    for (size_t i = 0; i < GSY_COUNT(detail_calls); i++)
        if (detail_calls[i].number == number) return true;
    return is_listed_call(reading_calls, GSY_COUNT(reading_calls), number) ||
           is_listed_call(changing_calls, GSY_COUNT(changing_calls), number);
}

static void watch_disk_calls(bool changes, bool reads) {
    if (gsy_detoured_calls[*changing_calls] != changes) {
        for (size_t i = 0; i < GSY_COUNT(changing_calls); i++)
            gsy_detoured_calls[changing_calls[i]] = changes;
        for (size_t i = 0; i < GSY_COUNT(detail_calls); i++)
            gsy_detoured_calls[detail_calls[i].number] = changes;
    }
    for (size_t i = 0; i < GSY_COUNT(reading_calls); i++)
        gsy_detoured_calls[reading_calls[i]] = reads;
    gsy_detour_taker = take_detoured_call;
    gsy_call_watcher = watch_call;
}

#else

static bool may_concern_disk(long number GSY_UNUSED_) { return false; }
static void watch_disk_calls(bool changes GSY_UNUSED_, bool reads GSY_UNUSED_) {}

#endif

static const char *prepare_disk_calls(void) { return gsy_lay_detours(may_concern_disk); }

/* Code is best rewritten before the program has threads. */
__attribute__((constructor(101))) static void offer_disk_watcher(void) {
    static const gsy_disk_watcher watcher = {prepare_disk_calls, watch_disk_calls};
    gsy_watcher_of_disk = &watcher;
    prepare_disk_calls();
}
