/* Calls that change or sync the contents of a file on a computer's disk. */
#include "programs/calls.h"
#include "programs/files.h"

#include "sim/storage.h"

#include <sys/mman.h>
#include <sys/resource.h>

enum { WITH_DATA_SYNC = 2, WITH_SYNC = 4, WITH_APPEND = 16 }; /* flags of pwritev2 */

#define FILE_SIZE_LIMIT (UINT64_C(1) << 36)

typedef struct gsy_mapped_file {
    struct gsy_mapped_file *next;
    gsy_file *file;
} mapped_file;

/* A file that has no name, and can never get one back, needs no record. */
static bool is_recorded(const gsy_computer *computer, const gsy_file *file, uint64_t end) {
    if (end > FILE_SIZE_LIMIT)
        gsy_misuse(computer->sim->t, "a file of node %d passed the limit of 64 GiB",
                   computer->node->id);
    return file->holders;
}

static void record_write(gsy_computer *computer, gsy_file *file, uint64_t offset, const char *bytes,
                         size_t size) {
    gsy_touch_file(computer, file);
    if (!size || !is_recorded(computer, file, offset + size)) return;
    gsy_begin_write(&computer->node->disk, file, offset, size);
    gsy_contents_write(&computer->sim->heap, &file->contents, offset, bytes, size);
    GSY_SIM_TRACE(computer->sim, GSY_SIM_WRITE, computer->node->id, GSY_SIM_NOBODY, (int64_t)offset,
                  gsy_sim_name_of_file(file), bytes, bytes ? size : 0);
}

void gsy_record_size(gsy_computer *computer, gsy_file *file, uint64_t size) {
    gsy_touch_file(computer, file);
    if (size == file->contents.size || !is_recorded(computer, file, size)) return;
    gsy_resize_file(&computer->node->disk, file, size);
    GSY_SIM_TRACE(computer->sim, GSY_SIM_TRUNCATE, computer->node->id, GSY_SIM_NOBODY,
                  (int64_t)size, gsy_sim_name_of_file(file));
}

static gsy_file *file_of_call(gsy_task *task, int index, int *borrowed) {
    return gsy_file_open_as(&task->computer->disk,
                            *borrowed = gsy_borrow(task, gsy_int_of(task, index)));
}

static long as_disk_error(gsy_computer *computer, int error) {
    computer->had_disk_error |= error != 0;
    return -error;
}

/* ---- Mappings. Their stores are found at a sync, and when the processes end. */

static void record_node_stores(gsy_mirror *mirror, gsy_file *file, uint64_t from, uint64_t to) {
    gsy_computer *computer = (gsy_computer *)((char *)mirror - offsetof(gsy_computer, disk));
    file->real->has_had_stores = true;
    record_write(computer, file, from, file->real->view + from, to - from);
}

void gsy_collect_mapped_stores(gsy_computer *computer, const gsy_file *file_or_null) {
    for (const mapped_file *mapped = computer->mapped; mapped; mapped = mapped->next) {
        gsy_file *file = mapped->file;
        if (file_or_null && file != file_or_null) continue;
        gsy_must(computer, gsy_extend_view(file->real, file->contents.size) ? 0 : -ENOMEM,
                 "have a mapped file read");
        gsy_find_stores(&computer->disk, file, 0, file->contents.size, record_node_stores);
    }
}

/* A store of the same bytes makes a dropped page dirty again, and no comparison shows it. */
static void excuse_unseen_stores(const gsy_computer *computer, const gsy_file *file_or_null) {
    gsy_case *t = computer->sim->t;
    for (const mapped_file *mapped = computer->mapped; mapped; mapped = mapped->next)
        if ((!file_or_null || mapped->file == file_or_null) && mapped->file->dropped &&
            mapped->file->real->has_had_stores)
            t->record.excuse = (uint16_t)gsy_intern(
                t, "a case failed after a program had synced a mapped file whose earlier sync had "
                   "failed. That is safe only if it stored to those pages again, which cannot be "
                   "seen in a node; test that code under gsy_disk, and add sync_error to .without");
}

void gsy_forget_mapped_files(gsy_computer *computer) {
    for (; computer->mapped; computer->mapped = computer->mapped->next) {
        gsy_file *file = computer->mapped->file;
        GSY_KERNEL(SYS_munmap, file->real->view, file->real->view_size);
        file->real->mappings = 0;
        file->real->has_had_stores = false;
        gsy_let_file_go(&computer->node->disk, file);
    }
}

/* A mapping of a descriptor that is open for writing can be made writable later. */
static long map_file(gsy_task *task) {
    gsy_computer *computer = task->computer;
    int borrowed;
    gsy_file *file = file_of_call(task, 4, &borrowed);
    if (!file || file->kind != GSY_PLAIN_FILE || !file->holders || file->real->mappings ||
        (GSY_KERNEL(SYS_fcntl, borrowed, F_GETFL) & O_ACCMODE) != O_RDWR)
        return GSY_KERNEL_MAKES_IT;
    mapped_file *mapped = gsy_alloc(computer->sim->t, sizeof *mapped);
    *mapped = (mapped_file){computer->mapped, file};
    computer->mapped = mapped;
    file->holders++;
    file->real->mappings = 1;
    gsy_open_view(file->real, borrowed);
    return GSY_KERNEL_MAKES_IT;
}

/* ---- Reads, writes and sizes */

static uint64_t offset_of_transfer(const gsy_io_call *transfer) {
    return (uint64_t)(transfer->offset < 0 ? GSY_KERNEL(SYS_lseek, transfer->borrowed, 0, SEEK_CUR)
                                           : transfer->offset);
}

long gsy_read_from_disk(gsy_computer *computer, const gsy_io_call *transfer) {
    const gsy_file *file = gsy_file_with(&computer->disk, &transfer->status);
    if (!file) return GSY_KERNEL_MAKES_IT;
    long mode = GSY_KERNEL(SYS_fcntl, transfer->borrowed, F_GETFL);
    if (mode & O_DIRECT && (mode & O_ACCMODE) != O_WRONLY &&
        gsy_is_misaligned(file, offset_of_transfer(transfer), transfer->pieces, transfer->count,
                          false))
        return -EINVAL;
    int error =
        gsy_sim_risk_disk_error(computer->node, GSY_SIM_READ_ERROR, gsy_sim_name_of_file(file));
    return error ? as_disk_error(computer, error) : GSY_KERNEL_MAKES_IT;
}

static long risk_writing(gsy_computer *computer, const gsy_file *file, uint64_t from, uint64_t to) {
    long error = gsy_risk_change(computer, gsy_sim_name_of_file(file));
    if (error || !computer->node->disk_faults.is_full) return error;
    return as_disk_error(computer, gsy_sim_risk_full_disk(computer->node, file, from, to));
}

static void sync_pages(gsy_computer *computer, gsy_file *file, uint64_t from, uint64_t to,
                       bool is_data_sync) {
    gsy_sync_range(&computer->node->disk, file, from, to);
    gsy_sync_names(&computer->node->disk, file, is_data_sync, UINT64_MAX);
}

/* For a sync that takes no time. */
static long risk_write_back(gsy_computer *computer, gsy_file *file, uint64_t from, uint64_t to) {
    int error =
        gsy_sim_risk_disk_error(computer->node, GSY_SIM_SYNC_ERROR, gsy_sim_name_of_file(file));
    if (error) gsy_drop_unsynced(&computer->node->disk, file, from, to, UINT64_MAX);
    return as_disk_error(computer, error);
}

/* At that size the kernel refuses the thread's own call, and sends SIGXFSZ. */
static uint64_t size_limit_of(const gsy_task *task) {
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    GSY_KERNEL(SYS_prlimit64, task->real, RLIMIT_FSIZE, NULL, &limit);
    return limit.rlim_cur;
}

/* In Linux, O_APPEND prevails even over an offset. */
long gsy_write_to_disk(gsy_task *task, gsy_file *file, const gsy_io_call *transfer) {
    gsy_computer *computer = task->computer;
    long mode = GSY_KERNEL(SYS_fcntl, transfer->borrowed, F_GETFL);
    uint64_t from = mode & O_APPEND || transfer->file_flags & WITH_APPEND
                        ? (uint64_t)transfer->status.st_size
                        : offset_of_transfer(transfer);
    uint64_t limit = size_limit_of(task);
    if (!transfer->size || (mode & O_ACCMODE) == O_RDONLY || from >= limit)
        return GSY_KERNEL_MAKES_IT;
    if (mode & O_DIRECT && gsy_is_misaligned(file, from, transfer->pieces, transfer->count, true))
        return -EINVAL;
    size_t size = GSY_MIN(transfer->size, limit - from);
    long result = risk_writing(computer, file, from, from + size);
    const char *bytes = gsy_gather(task, transfer, 0, size);
    if (result || !bytes) return result ? result : -EFAULT;
    result = GSY_KERNEL(SYS_pwritev2, transfer->borrowed, (&(struct iovec){(char *)bytes, size}), 1,
                        transfer->offset, 0, transfer->file_flags);
    if (result > 0) record_write(computer, file, from, bytes, (size_t)result);
    result = gsy_end_change(computer, result);
    if (result <= 0 || !(mode & O_DSYNC || transfer->file_flags & (WITH_DATA_SYNC | WITH_SYNC)))
        return result;
    long error = risk_write_back(computer, file, from, from + (uint64_t)result);
    if (error && transfer->offset < 0) GSY_KERNEL(SYS_lseek, transfer->borrowed, from, SEEK_SET);
    if (error) return error;
    sync_pages(computer, file, from, from + (uint64_t)result,
               (mode & O_SYNC) != O_SYNC && !(transfer->file_flags & WITH_SYNC));
    return result;
}

static long truncate_off_disk(gsy_task *task, const gsy_system_call *call, gsy_program_path *path) {
    struct stat status;
    uint64_t now_ns = 0;
    long result = gsy_perform(task, call);
    if (call->number == SYS_ftruncate) {
        *path->text = 0;
        gsy_resolve_path(task, gsy_int_of(task, 0), path);
    }
    gsy_read_computer_clock(task->computer, CLOCK_REALTIME, &now_ns);
    if (!result && !GSY_KERNEL(SYS_newfstatat, AT_FDCWD, path->local, &status))
        gsy_note_changed_details(task->computer, &status, &now_ns);
    return result;
}

static long truncate_file(gsy_task *task) {
    gsy_computer *computer = task->computer;
    gsy_system_call call = task->call;
    gsy_program_path path;
    int borrowed;
    long result = call.number == SYS_truncate ? gsy_translate_path(task, -1, 0, &path) : 0;
    if (result) return result;
    if (call.number == SYS_truncate) {
        gsy_require_inside(task, &path);
        gsy_substitute_path(task, &path, 0, call.arguments);
    }
    gsy_file *file = call.number == SYS_truncate
                         ? gsy_file_at(&computer->disk, AT_FDCWD, path.local, 0)
                         : file_of_call(task, 0, &borrowed);
    if (!file) return truncate_off_disk(task, &call, &path);
    gsy_collect_mapped_stores(computer, file);
    if ((result = gsy_risk_change(computer, gsy_sim_name_of_file(file)))) return result;
    if (!(result = gsy_perform(task, &call))) gsy_record_size(computer, file, gsy_word_of(task, 1));
    return gsy_end_change(computer, result);
}

static long allocate_range(gsy_task *task) {
    gsy_computer *computer = task->computer;
    int borrowed, mode = gsy_int_of(task, 1), zeroes = FALLOC_FL_PUNCH_HOLE | FALLOC_FL_ZERO_RANGE;
    uint64_t from = gsy_word_of(task, 2), to = from + gsy_word_of(task, 3);
    gsy_file *file = file_of_call(task, 0, &borrowed);
    if (!file) gsy_note_changed_contents(computer, borrowed);
    if (!file) return GSY_KERNEL_MAKES_IT;
    if (!(mode & FALLOC_FL_KEEP_SIZE) && to > GSY_MAX(size_limit_of(task), file->contents.size))
        return GSY_KERNEL_MAKES_IT;
    long result = risk_writing(computer, file, from, mode & zeroes ? from : to);
    if (result) return result;
    if ((result = gsy_allocate_real(borrowed, mode, (int64_t)from, gsy_value_of(task, 3))))
        return gsy_end_change(computer, result);
    if (mode & zeroes && from < file->contents.size)
        record_write(computer, file, from, NULL, GSY_MIN(to, file->contents.size) - from);
    if (!(mode & FALLOC_FL_KEEP_SIZE) && to > file->contents.size)
        gsy_record_size(computer, file, to);
    return gsy_end_change(computer, 0);
}

/* ---- Syncs. Each takes time, and covers the changes before its start. */

/* Gives 0 once that time has passed. The call's progress is then the serial number that it covers.
 * If it fails, it drops those of the file's pages. */
static long await_sync(gsy_task *task, gsy_file *file_or_null, uint64_t from, uint64_t to) {
    gsy_computer *computer = task->computer;
    const gsy_scenario_config *config = &computer->sim->config;
    const char *name = file_or_null ? gsy_sim_name_of_file(file_or_null) : ".";
    if (!task->has_waited) {
        gsy_collect_mapped_stores(computer, file_or_null);
        if (gsy_sim_is_struck(computer->node, GSY_BEFORE_SYNC)) return GSY_TASK_IS_HELD;
        task->progress = computer->node->disk.next_change.serial;
        GSY_SIM_TRACE(computer->sim, GSY_SIM_SYNC, computer->node->id, GSY_SIM_NOBODY, task->id,
                      name);
    }
    uint64_t takes_ms =
        config->sync_min_ms + gsy_roll(computer, config->sync_max_ms - config->sync_min_ms + 1);
    if (gsy_wait_in_call(task,
                         (gsy_task_wait){.timeout_ns = takes_ms * GSY_MILLISECOND -
                                                       computer->clock->now_ns % GSY_MILLISECOND}))
        return GSY_TASK_IS_HELD;
    int error =
        file_or_null ? gsy_sim_risk_disk_error(computer->node, GSY_SIM_SYNC_ERROR, name) : 0;
    if (error) gsy_drop_unsynced(&computer->node->disk, file_or_null, from, to, task->progress);
    GSY_SIM_TRACE(computer->sim, GSY_SIM_SYNCED, computer->node->id, GSY_SIM_NOBODY, task->id, name,
                  .reason = error ? GSY_SIM_FAILED : GSY_SIM_NO_REASON);
    return as_disk_error(computer, error);
}

static bool is_only_a_path(int borrowed) {
    return borrowed < 0 || GSY_KERNEL(SYS_fcntl, borrowed, F_GETFL) & O_PATH;
}

/* Pipes, sockets and the like have no sync. */
static long sync_off_disk(int borrowed) {
    struct stat status = {0};
    GSY_KERNEL(SYS_fstat, borrowed, &status);
    return S_ISREG(status.st_mode) || S_ISDIR(status.st_mode) ? 0 : -EINVAL;
}

/* Another thread may close the descriptor meanwhile. */
static long sync_file(gsy_task *task) {
    gsy_volume *volume = &task->computer->node->disk;
    if (!task->has_waited) {
        int borrowed;
        task->synced = file_of_call(task, 0, &borrowed);
        if (is_only_a_path(borrowed)) return -EBADF;
        if (!task->synced) return sync_off_disk(borrowed);
    }
    long result = await_sync(task, task->synced, 0, UINT64_MAX);
    if (result) return result;
    gsy_sync_data(volume, task->synced, task->progress);
    gsy_sync_names(volume, task->synced, task->call.number == SYS_fdatasync, task->progress);
    excuse_unseen_stores(task->computer, task->synced);
    return 0;
}

static long write_back(gsy_task *task) {
    int borrowed;
    uint64_t from, to;
    gsy_file *file = file_of_call(task, 0, &borrowed);
    if (!file || !gsy_awaits_write_back(&task->call, &from, &to)) return 0;
    gsy_collect_mapped_stores(task->computer, file);
    return risk_write_back(task->computer, file, from, to);
}

static long sync_all(gsy_task *task) {
    gsy_volume *volume = &task->computer->node->disk;
    if (task->call.number == SYS_syncfs && !task->has_waited) {
        int borrowed;
        const gsy_file *file = file_of_call(task, 0, &borrowed);
        if (is_only_a_path(borrowed)) return -EBADF;
        if (!file) return 0; /* it is of another file system */
    }
    if (await_sync(task, NULL, 0, 0)) return GSY_TASK_IS_HELD;
    gsy_sync_volume(volume, task->progress);
    excuse_unseen_stores(task->computer, NULL);
    return 0;
}

typedef struct {
    gsy_file *file;
    uint64_t from, to;
} mapped_part;

/* The next part of a file on the disk that lies in the call's range; or no file. */
static mapped_part next_mapped_part(const gsy_task *task, FILE *maps) {
    uintptr_t from = gsy_word_of(task, 0), to = from + gsy_word_of(task, 1);
    for (gsy_mapping one; gsy_next_mapping(maps, &one);)
        for (const mapped_file *mapped = task->computer->mapped;
             mapped && one.start < to && from < one.end; mapped = mapped->next)
            if (one.is_shared && mapped->file->real->inode == one.inode)
                return (mapped_part){mapped->file,
                                     one.offset + GSY_MAX(from, one.start) - one.start,
                                     one.offset + GSY_MIN(to, one.end) - one.start};
    return (mapped_part){0};
}

/* Only its first part can fail, and Linux then stops. */
static long sync_mapping(gsy_task *task) {
    gsy_computer *computer = task->computer;
    if (!(gsy_int_of(task, 2) & MS_SYNC) || !computer->mapped ||
        gsy_word_of(task, 0) % GSY_FILE_PAGE_SIZE)
        return GSY_KERNEL_MAKES_IT;
    if (!task->has_waited) gsy_collect_mapped_stores(computer, NULL);
    FILE *maps = gsy_open_maps(task->program);
    mapped_part part = next_mapped_part(task, maps);
    fclose(maps);
    long result = await_sync(task, part.file, part.from, part.to);
    if (result) return result;
    for (maps = gsy_open_maps(task->program); (part = next_mapped_part(task, maps)).file;) {
        sync_pages(computer, part.file, part.from, part.to, true);
        excuse_unseen_stores(computer, part.file);
    }
    fclose(maps);
    return 0;
}

const gsy_call_handlers gsy_data_calls = {
    [SYS_mmap] = map_file,           [SYS_truncate] = truncate_file,
    [SYS_ftruncate] = truncate_file, [SYS_fallocate] = allocate_range,
    [SYS_fsync] = sync_file,         [SYS_fdatasync] = sync_file,
    [SYS_sync] = sync_all,           [SYS_syncfs] = sync_all,
    [SYS_msync] = sync_mapping,      [SYS_sync_file_range] = write_back};
