/* Calls that open files, or change names and modes. The thread makes each itself, with its own
 * umask, and the volume then follows. */
#include "programs/calls.h"
#include "programs/files.h"

#include "sim/storage.h"

#include <fnmatch.h>

/* Where a call has its paths. A path's folder comes just before it, if the call takes folders. */
typedef struct {
    int8_t first, second; /* the second is 0 if there is none */
    bool has_folders;
} path_places;

static path_places places_of(long number) {
    switch (number) {
    case SYS_rename:
    case SYS_link: return (path_places){0, 1, false};
    case SYS_renameat:
    case SYS_renameat2:
    case SYS_linkat: return (path_places){1, 3, true};
    case SYS_symlink: return (path_places){1, 0, false};
    case SYS_symlinkat: return (path_places){2, 0, true};
    case SYS_openat:
    case SYS_mkdirat:
    case SYS_mknodat:
    case SYS_unlinkat:
    case SYS_fchmodat:
    case SYS_futimesat:
    case SYS_utimensat: return (path_places){1, 0, true};
    default: return (path_places){0};
    }
}

typedef struct {
    gsy_system_call call; /* with real paths */
    gsy_program_path first, second;
    int after_path; /* the index of the argument */
} named_call;

static long read_named_call(gsy_task *task, named_call *named) {
    path_places places = places_of(task->call.number);
    named->call = task->call;
    named->after_path = places.first + 1;
    long error = gsy_translate_path(task, places.has_folders ? places.first - 1 : -1, places.first,
                                    &named->first);
    if (error) return error;
    gsy_substitute_path(task, &named->first, 0, &named->call.arguments[places.first]);
    if (!places.second) return 0;
    error = gsy_translate_path(task, places.has_folders ? places.second - 1 : -1, places.second,
                               &named->second);
    if (!error) gsy_substitute_path(task, &named->second, 1, &named->call.arguments[places.second]);
    return error;
}

static gsy_entry *entry_of(const gsy_task *task, const gsy_program_path *path) {
    gsy_computer *computer = task->computer;
    gsy_entry *entry = *path->text ? gsy_entry_at(&computer->disk, AT_FDCWD, path->local) : NULL;
    if (gsy_is_too_deep(entry))
        gsy_misuse(computer->sim->t, "a path of node %d passed the limit of %d bytes",
                   computer->node->id, GSY_INNER_PATH_LIMIT);
    return entry;
}

static long perform_off_disk(gsy_task *task, const named_call *named) {
    gsy_require_inside(task, &named->first);
    return gsy_perform(task, &named->call);
}

static long end_change_off_disk(gsy_task *task, const gsy_program_path *path, long result) {
    const char *slash = strrchr(path->text, '/');
    return gsy_risk_kill(task->computer, slash ? slash + 1 : path->text, result);
}

/* ---- New names */

static void record_node_name(gsy_computer *computer, gsy_entry *entry, gsy_file *file) {
    gsy_touch_file(computer, entry->folder);
    if (entry->file != file) gsy_change_names(&computer->node->disk, entry, file, NULL, NULL);
}

static gsy_file *adopt_file(gsy_computer *computer, const struct stat *status) {
    gsy_file *file = gsy_file_with(&computer->disk, status);
    if (file && file->holders) return file;
    if ((file = gsy_add_file(&computer->disk, status))) gsy_touch_file(computer, file);
    return file;
}

static long make_entry(gsy_task *task, const named_call *named, const gsy_program_path *path) {
    gsy_computer *computer = task->computer;
    gsy_entry *entry = entry_of(task, path);
    struct stat status;
    char target[PATH_MAX];
    if (!GSY_KERNEL(SYS_newfstatat, AT_FDCWD, path->local, &status, AT_SYMLINK_NOFOLLOW))
        return -EEXIST;
    if (!entry) gsy_require_inside(task, path);
    long result = entry ? gsy_risk_change(computer, entry->name) : 0;
    if (result) return result;
    result = gsy_perform(task, &named->call);
    if (!entry && !result) gsy_note_new_name(computer, path->local);
    if (!entry) return end_change_off_disk(task, path, result);
    if (result || GSY_KERNEL(SYS_newfstatat, AT_FDCWD, path->local, &status, AT_SYMLINK_NOFOLLOW))
        return result;
    gsy_file *file = adopt_file(computer, &status);
    long size = GSY_KERNEL(SYS_readlink, path->local, target, sizeof target);
    record_node_name(computer, entry, file);
    if (file && size > 0)
        gsy_contents_write(&computer->sim->heap, &file->contents, 0, target, (size_t)size);
    return gsy_end_change(computer, 0);
}

static long make_name(gsy_task *task) {
    named_call named;
    long number = task->call.number, error = read_named_call(task, &named);
    if (!error && (number == SYS_symlink || number == SYS_symlinkat) &&
        !(error = gsy_translate_path(task, -1, 0, &named.second)))
        gsy_substitute_path(task, &named.second, 1, named.call.arguments);
    return error ? error : make_entry(task, &named, &named.first);
}

/* The disk is a file system of its own. */
static long link_file(gsy_task *task) {
    named_call named;
    long error = read_named_call(task, &named);
    if (error || GSY_KERNEL(SYS_faccessat, AT_FDCWD, named.first.local, F_OK))
        return error ? error : -ENOENT;
    if (!gsy_file_at(&task->computer->disk, AT_FDCWD, named.first.local, 0) !=
        !entry_of(task, &named.second))
        return gsy_has_parent(AT_FDCWD, named.second.local) ? -EXDEV : -ENOENT;
    return make_entry(task, &named, &named.second);
}

/* ---- Opening */

static long create_node_file(gsy_task *task, const named_call *named, gsy_entry *entry_or_null) {
    gsy_computer *computer = task->computer;
    struct stat status;
    long result = gsy_risk_change(computer, entry_or_null ? entry_or_null->name : ".");
    if (result) return result;
    result = gsy_perform(task, &named->call);
    if (result < 0 || GSY_KERNEL(SYS_fstat, gsy_borrow(task, (int)result), &status))
        return gsy_end_change(computer, result);
    gsy_file *file = adopt_file(computer, &status);
    if (entry_or_null)
        record_node_name(computer, entry_or_null, file);
    else
        file->holders++; /* it may be given a name later */
    return gsy_end_change(computer, result);
}

/* The kernel's own files refuse changes, as they do for any user but root. */
static long open_off_disk(gsy_task *task, const named_call *named, int flags,
                          const struct stat *status_or_null) {
    const char *path = named->first.text;
    bool is_harmless = status_or_null && !S_ISREG(status_or_null->st_mode) &&
                       (S_ISDIR(status_or_null->st_mode) || strstr(path, "/fd/") ||
                        gsy_is_memory_device(status_or_null));
    if (fnmatch("/proc/*[0-9]/comm", path, FNM_PATHNAME) == 0) {
        is_harmless = true;
        *task->program->name = 0;
    }
    if (!is_harmless && strcmp(path, "/dev/tty") == 0) return -ENXIO;
    if (!is_harmless && (strncmp(path, "/proc/", 6) == 0 || strncmp(path, "/sys/", 5) == 0 ||
                         strcmp(path, "/dev/console") == 0 || strcmp(path, "/dev/kmsg") == 0))
        return -EACCES;
    if (is_harmless) return gsy_perform(task, &named->call);
    if (status_or_null && S_ISCHR(status_or_null->st_mode))
        gsy_not_modelled(task, strstr(path, "ptmx") ? "a pseudo-terminal" : path);
    long result = perform_off_disk(task, named);
    if (result >= 0 && !status_or_null) gsy_note_new_name(task->computer, named->first.local);
    if (result >= 0 && flags & O_TRUNC)
        gsy_note_changed_contents(task->computer, gsy_borrow(task, (int)result));
    return !status_or_null || flags & O_TRUNC ? end_change_off_disk(task, &named->first, result)
                                              : result;
}

static long open_file(gsy_task *task) {
    gsy_computer *computer = task->computer;
    named_call named;
    struct stat status;
    long result = read_named_call(task, &named);
    if (result) return result;
    int flags = task->call.number == SYS_creat ? O_WRONLY | O_CREAT | O_TRUNC
                                               : gsy_int_of(task, named.after_path);
    if (flags & O_PATH || !(flags & (O_ACCMODE | O_CREAT | O_TRUNC)))
        return named.first.is_changed ? gsy_perform(task, &named.call) : GSY_KERNEL_MAKES_IT;
    long error = GSY_KERNEL(SYS_newfstatat, AT_FDCWD, named.first.local, &status);
    if (error && !(error == -ENOENT && flags & O_CREAT)) return error;
    gsy_file *file = error ? NULL : gsy_file_with(&computer->disk, &status);
    gsy_entry *entry =
        error ? gsy_entry_to_create(&computer->disk, AT_FDCWD, named.first.local) : NULL;
    if (entry || (file && (flags & O_TMPFILE) == O_TMPFILE))
        return create_node_file(task, &named, entry);
    if (!file) return open_off_disk(task, &named, flags, error ? NULL : &status);
    if (!(flags & O_TRUNC) || !file->contents.size) return gsy_perform(task, &named.call);
    gsy_collect_mapped_stores(computer, file);
    if ((result = gsy_risk_change(computer, gsy_sim_name_of_file(file)))) return result;
    if ((result = gsy_perform(task, &named.call)) >= 0) gsy_record_size(computer, file, 0);
    return gsy_end_change(computer, result);
}

/* ---- Removing and moving */

static bool exists(const gsy_program_path *path) {
    return !GSY_KERNEL(SYS_newfstatat, AT_FDCWD, path->local, &(struct stat){0},
                       AT_SYMLINK_NOFOLLOW);
}

static long change_names_off_disk(gsy_task *task, const named_call *named, bool has_second) {
    long result = perform_off_disk(task, named);
    if (!result) gsy_note_changed_name(task->computer, named->first.local);
    if (!result && has_second) gsy_note_changed_name(task->computer, named->second.local);
    return end_change_off_disk(task, &named->first, result);
}

static long remove_name(gsy_task *task) {
    gsy_computer *computer = task->computer;
    named_call named;
    long result = read_named_call(task, &named);
    if (result || !exists(&named.first)) return result ? result : -ENOENT;
    gsy_entry *entry = entry_of(task, &named.first);
    if (gsy_file_at(&computer->disk, AT_FDCWD, named.first.local, AT_SYMLINK_NOFOLLOW) ==
        &computer->node->disk.root)
        return -EBUSY;
    if (!entry || !entry->file) return change_names_off_disk(task, &named, false);
    gsy_keep_details(&computer->disk, entry->file);
    if ((result = gsy_risk_change(computer, entry->name)) ||
        (result = gsy_perform(task, &named.call)))
        return result;
    record_node_name(computer, entry, NULL);
    GSY_SIM_TRACE(computer->sim, GSY_SIM_REMOVE, computer->node->id, GSY_SIM_NOBODY, 0,
                  entry->name);
    return gsy_end_change(computer, 0);
}

static long rename_file(gsy_task *task) {
    gsy_computer *computer = task->computer;
    named_call named;
    long result = read_named_call(task, &named);
    if (result || !exists(&named.first) || !gsy_has_parent(AT_FDCWD, named.second.local))
        return result ? result : -ENOENT;
    gsy_entry *from = entry_of(task, &named.first), *to = entry_of(task, &named.second);
    if (!from != !to) return -EXDEV;
    if (!from) gsy_require_inside(task, &named.second);
    if (!from || from->file == to->file) return change_names_off_disk(task, &named, true);
    gsy_keep_details(&computer->disk, to->file);
    if ((result = gsy_risk_change(computer, from->name)) ||
        (result = gsy_perform(task, &named.call)))
        return result;
    bool exchanges = task->call.number == SYS_renameat2 && gsy_int_of(task, 4) & RENAME_EXCHANGE;
    gsy_touch_file(computer, from->folder);
    gsy_touch_file(computer, to->folder);
    gsy_change_names(&computer->node->disk, from, exchanges ? to->file : NULL, to, from->file);
    GSY_SIM_TRACE(computer->sim, GSY_SIM_RENAME, computer->node->id, GSY_SIM_NOBODY, 0, from->name,
                  to->name, strlen(to->name));
    return gsy_end_change(computer, 0);
}

/* ---- Modes, attributes and times. No crash loses the last, which the volume does not show. */

static void follow_times(gsy_task *task, int index, const struct stat *status) {
    struct timespec times[2] = {{0}, {0, UTIME_NOW}};
    if (task->call.number == SYS_utimensat && gsy_word_of(task, index))
        gsy_fetch(task, gsy_word_of(task, index), times, sizeof times);
    bool is_given = gsy_word_of(task, index) &&
                    (task->call.number != SYS_utimensat || times[1].tv_nsec != UTIME_NOW);
    if (times[1].tv_nsec == UTIME_OMIT) return;
    uint64_t time_ns =
        (uint64_t)status->st_mtim.tv_sec * GSY_SECOND + (uint64_t)status->st_mtim.tv_nsec;
    if (!is_given) gsy_read_computer_clock(task->computer, CLOCK_REALTIME, &time_ns);
    gsy_note_changed_details(task->computer, status, &time_ns);
}

static long change_mode_on_disk(gsy_task *task, const named_call *named, gsy_file *file) {
    gsy_computer *computer = task->computer;
    const char *name = gsy_sim_name_of_file(file);
    long result = gsy_risk_change(computer, name);
    if (result) return result;
    gsy_file_details *old_details = gsy_copy_details(&computer->disk, file);
    if ((result = gsy_perform(task, &named->call))) return result;
    gsy_change_details(&computer->node->disk, file, old_details);
    GSY_SIM_TRACE(computer->sim, GSY_SIM_SET_MODE, computer->node->id, GSY_SIM_NOBODY, 0, name);
    return 0;
}

static long change_details(gsy_task *task) {
    named_call named = {.call = task->call};
    struct stat status;
    long number = task->call.number, result = 0;
    if (number == SYS_fchmod || number == SYS_fsetxattr || number == SYS_fremovexattr)
        gsy_resolve_path(task, gsy_int_of(task, 0), &named.first);
    else if ((result = read_named_call(task, &named)))
        return result;
    if (!GSY_KERNEL(SYS_newfstatat, AT_FDCWD, named.first.local, &status) &&
        S_ISCHR(status.st_mode))
        return 0;
    gsy_file *file = gsy_file_at(&task->computer->disk, AT_FDCWD, named.first.local, 0);
    bool is_of_times = number == SYS_utime || number == SYS_utimes || number == SYS_futimesat ||
                       number == SYS_utimensat;
    bool may_be_lost = file && file->holders && !is_of_times;
    result = may_be_lost ? change_mode_on_disk(task, &named, file) : perform_off_disk(task, &named);
    if (result || GSY_KERNEL(SYS_newfstatat, AT_FDCWD, named.first.local, &status)) return result;
    if (file) file->real->mode = status.st_mode;
    gsy_note_changed_details(task->computer, &status, NULL);
    if (is_of_times) follow_times(task, named.after_path, &status);
    return may_be_lost ? gsy_end_change(task->computer, 0) : 0;
}

const gsy_call_handlers gsy_name_calls = {[SYS_open] = open_file,
                                          [SYS_openat] = open_file,
                                          [SYS_creat] = open_file,
                                          [SYS_mkdir] = make_name,
                                          [SYS_mkdirat] = make_name,
                                          [SYS_mknod] = make_name,
                                          [SYS_mknodat] = make_name,
                                          [SYS_symlink] = make_name,
                                          [SYS_symlinkat] = make_name,
                                          [SYS_link] = link_file,
                                          [SYS_linkat] = link_file,
                                          [SYS_unlink] = remove_name,
                                          [SYS_unlinkat] = remove_name,
                                          [SYS_rmdir] = remove_name,
                                          [SYS_rename] = rename_file,
                                          [SYS_renameat] = rename_file,
                                          [SYS_renameat2] = rename_file,
                                          [SYS_chmod] = change_details,
                                          [SYS_fchmod] = change_details,
                                          [SYS_fchmodat] = change_details,
                                          [SYS_utime] = change_details,
                                          [SYS_utimes] = change_details,
                                          [SYS_futimesat] = change_details,
                                          [SYS_utimensat] = change_details,
                                          [SYS_setxattr] = change_details,
                                          [SYS_lsetxattr] = change_details,
                                          [SYS_fsetxattr] = change_details,
                                          [SYS_removexattr] = change_details,
                                          [SYS_lremovexattr] = change_details,
                                          [SYS_fremovexattr] = change_details};
