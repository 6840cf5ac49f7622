/* Calls that only look at files. What they tell of the disk's inodes and times is the simulation's.
 */
#include "programs/calls.h"
#include "programs/files.h"

#include <sys/vfs.h>

enum { EXT4_MAGIC = 0xef53, SHOWN_BLOCKS = 1 << 24 };

static long tell_status(gsy_task *task) {
    long number = task->call.number;
    int has_folder = number == SYS_newfstatat, flags = has_folder            ? gsy_int_of(task, 3)
                                                       : number == SYS_lstat ? AT_SYMLINK_NOFOLLOW
                                                                             : 0;
    gsy_program_path path;
    struct stat status;
    long error =
        number == SYS_fstat ? 0 : gsy_translate_path(task, has_folder - 1, has_folder, &path);
    if (error) return error;
    if (number == SYS_fstat ||
        (!*path.text && flags & AT_EMPTY_PATH && gsy_int_of(task, 0) != AT_FDCWD))
        error = GSY_KERNEL(SYS_fstat, gsy_borrow(task, gsy_int_of(task, 0)), &status);
    else
        error =
            *path.text || flags & AT_EMPTY_PATH
                ? GSY_KERNEL(SYS_newfstatat, AT_FDCWD, path.local, &status, *path.text ? flags : 0)
                : -ENOENT;
    if (error) return error;
    if (task->credentials && gsy_is_own_inode(task->computer, &status)) {
        status.st_uid = gsy_user_of(task);
        status.st_gid = gsy_group_of(task);
    }
    gsy_disguise_status(task->computer, &status);
    return gsy_deposit(task, gsy_word_of(task, 1 + has_folder), &status, sizeof status);
}

static long tell_file_system(gsy_task *task) {
    const struct statfs shown = {
        EXT4_MAGIC,       GSY_FILE_PAGE_SIZE,    SHOWN_BLOCKS,
        SHOWN_BLOCKS / 2, SHOWN_BLOCKS / 2,      SHOWN_BLOCKS,
        SHOWN_BLOCKS / 2, .f_namelen = NAME_MAX, .f_frsize = GSY_FILE_PAGE_SIZE};
    gsy_program_path path = {.text = ""};
    long error = task->call.number == SYS_statfs ? gsy_translate_path(task, -1, 0, &path) : 0;
    if (task->call.number == SYS_fstatfs) gsy_resolve_path(task, gsy_int_of(task, 0), &path);
    if (!error) error = GSY_KERNEL(SYS_access, path.local, F_OK);
    return error ? error : gsy_deposit(task, gsy_word_of(task, 1), &shown, sizeof shown);
}

/* A descriptor of a pipe or a socket leads to a text such as "pipe:[7]". */
static long read_shown_link(const gsy_task *task, const char *local, char target[PATH_MAX]) {
    struct stat status;
    long size = GSY_KERNEL(SYS_readlink, local, target, PATH_MAX - NAME_MAX);
    if (size < 0) return size;
    target[size] = 0;
    if ((strncmp(target, "pipe:[", 6) == 0 || strncmp(target, "socket:[", 8) == 0) &&
        !GSY_KERNEL(SYS_newfstatat, AT_FDCWD, local, &status)) {
        gsy_disguise_status(task->computer, &status);
        snprintf(strchr(target, '['), NAME_MAX, "[%ju]", (uintmax_t)status.st_ino);
    }
    return (long)gsy_show_path(task->computer, target);
}

static long tell_link(gsy_task *task) {
    int index = task->call.number == SYS_readlinkat;
    gsy_program_path path;
    char target[PATH_MAX];
    long size = gsy_fetch_text(task, gsy_word_of(task, index), target);
    if (!size) size = gsy_translate_path(task, index - 1, index, &path);
    if (size) return size;
    if (strcmp(target, "/proc/self") == 0)
        size = snprintf(target, sizeof target, "%d", task->program->id);
    else if (strcmp(target, "/proc/thread-self") == 0)
        size = snprintf(target, sizeof target, "%d/task/%d", task->program->id, task->id);
    else
        size = read_shown_link(task, path.local, target);
    size = GSY_MIN(size, gsy_int_of(task, index + 2));
    return size > 0 && gsy_deposit(task, gsy_word_of(task, index + 1), target, (size_t)size)
               ? -EFAULT
               : size;
}

static long tell_working_folder(gsy_task *task) {
    gsy_program_path path = {.text = ""};
    char target[PATH_MAX];
    gsy_resolve_path(task, AT_FDCWD, &path);
    long size = read_shown_link(task, path.local, target);
    if (size < 0 || (size_t)size >= gsy_word_of(task, 1)) return size < 0 ? size : -ERANGE;
    return gsy_deposit(task, gsy_word_of(task, 0), target, (size_t)size + 1) ? -EFAULT : size + 1;
}

static long use_path(gsy_task *task) {
    int index = task->call.number == SYS_faccessat || task->call.number == GSY_CALL_FACCESSAT_2;
    gsy_system_call call = task->call;
    gsy_program_path path;
    long error = gsy_translate_path(task, index - 1, index, &path);
    if (error || !path.is_changed) return error ? error : GSY_KERNEL_MAKES_IT;
    gsy_substitute_path(task, &path, 0, &call.arguments[index]);
    return gsy_perform(task, &call);
}

const gsy_call_handlers gsy_lookup_calls = {[SYS_stat] = tell_status,
                                            [SYS_lstat] = tell_status,
                                            [SYS_fstat] = tell_status,
                                            [SYS_newfstatat] = tell_status,
                                            [SYS_statfs] = tell_file_system,
                                            [SYS_fstatfs] = tell_file_system,
                                            [SYS_getdents64] = gsy_list_folder,
                                            [SYS_readlink] = tell_link,
                                            [SYS_readlinkat] = tell_link,
                                            [SYS_getcwd] = tell_working_folder,
                                            [SYS_access] = use_path,
                                            [SYS_faccessat] = use_path,
                                            [GSY_CALL_FACCESSAT_2] = use_path,
                                            [SYS_chdir] = use_path,
                                            [SYS_getxattr] = use_path,
                                            [SYS_lgetxattr] = use_path,
                                            [SYS_listxattr] = use_path,
                                            [SYS_llistxattr] = use_path};
