/* System V's shared memory. A segment is a file in memory that the simulator keeps open, and to
 * attach it is to map that. The processes' maps tell who has done so, through any fork, exec or
 * munmap. */
#include "programs/calls.h"
#include "programs/files.h"
#include "programs/ipc.h"

#include <sys/mman.h>
#include <sys/shm.h>

enum { MOST_SEGMENTS = 4096 };

typedef struct {
    gsy_ipc_object object;
    int file;
    struct stat status;
    int creator, last_user;
    time_t attached, detached;
} shared_segment;

static bool maps_segment(const gsy_mapping *mapping, const shared_segment *segment) {
    return mapping->inode == segment->status.st_ino && mapping->device == segment->status.st_dev;
}

/* Linux counts mappings too. A child of vfork has none of its own. */
static shmatt_t count_attachments(const gsy_computer *computer, const shared_segment *segment) {
    shmatt_t count = 0;
    gsy_mapping mapping;
    for (const gsy_program *program = computer->programs; program; program = program->next) {
        if (program->has_ended || program->lender) continue;
        FILE *maps = gsy_open_maps(program);
        while (gsy_next_mapping(maps, &mapping))
            count += maps_segment(&mapping, segment);
        fclose(maps);
    }
    return count;
}

static void destroy_segment(gsy_computer *computer, const shared_segment *segment) {
    GSY_KERNEL(SYS_close, segment->file);
    gsy_remove_ipc_object(&computer->segments, &segment->object);
}

void gsy_forget_segments(gsy_computer *computer) {
    while (computer->segments.first)
        destroy_segment(computer, (shared_segment *)computer->segments.first);
    computer->segments.next_id = 0;
}

/* One that has been removed goes with its last attachment, which is noticed only here. */
static bool is_destroyed(gsy_computer *computer, const shared_segment *segment) {
    if (!(segment->object.rights.mode & SHM_DEST) || count_attachments(computer, segment))
        return false;
    destroy_segment(computer, segment);
    return true;
}

static shared_segment *segment_of_call(const gsy_task *task) {
    shared_segment *segment =
        (shared_segment *)gsy_ipc_object_with(&task->computer->segments, gsy_int_of(task, 0));
    return segment && !is_destroyed(task->computer, segment) ? segment : NULL;
}

/* A node has no huge pages. */
static long get_segment(gsy_task *task) {
    gsy_computer *computer = task->computer;
    size_t size = gsy_word_of(task, 1);
    for (const gsy_ipc_object *object = computer->segments.first; object; object = object->next)
        is_destroyed(computer, (const shared_segment *)object);
    long result = gsy_find_ipc_key(task, &computer->segments, size, MOST_SEGMENTS);
    if (result != GSY_IPC_IS_NEW) return result;
    if (size > LONG_MAX - GSY_FILE_PAGE_SIZE) return -EINVAL;
    if (gsy_int_of(task, 2) & SHM_HUGETLB) return -ENOMEM;
    const char *action = "get shared memory";
    shared_segment *segment = gsy_alloc(computer->sim->t, sizeof *segment);
    segment->file =
        (int)gsy_must(computer, GSY_KERNEL(SYS_memfd_create, "SYSV", MFD_CLOEXEC), action);
    segment->creator = task->program->id;
    result = gsy_add_ipc_object(task, &computer->segments, &segment->object, size);
    gsy_must(computer, GSY_KERNEL(SYS_ftruncate, segment->file, size), action);
    GSY_KERNEL(SYS_fstat, segment->file, &segment->status);
    return gsy_risk_kill(computer, "its shared memory", result);
}

static long attach_segment(gsy_task *task) {
    shared_segment *segment = segment_of_call(task);
    uintptr_t address = gsy_word_of(task, 1);
    int flags = gsy_int_of(task, 2);
    bool writes = !(flags & SHM_RDONLY), executes = flags & SHM_EXEC;
    if (flags & SHM_RND) address -= address % GSY_FILE_PAGE_SIZE;
    if (!segment || address % GSY_FILE_PAGE_SIZE || (!address && flags & SHM_REMAP)) return -EINVAL;
    if (!gsy_ipc_allows(&segment->object,
                        S_IRUSR | (writes ? S_IWUSR : 0U) | (executes ? S_IXUSR : 0U)))
        return -EACCES;
    long file = gsy_lend(task, segment->file, writes ? O_RDWR : O_RDONLY);
    long result = GSY_PERFORM(task, SYS_mmap, address, segment->object.size,
                              PROT_READ | (writes ? PROT_WRITE : 0) | (executes ? PROT_EXEC : 0),
                              MAP_SHARED | (flags & SHM_REMAP ? MAP_FIXED
                                            : address         ? MAP_FIXED_NOREPLACE
                                                              : 0),
                              file);
    GSY_PERFORM(task, SYS_close, file);
    if (result < 0) return result == -EEXIST ? -EINVAL : result;
    segment->attached = gsy_ipc_time(task->computer);
    segment->last_user = task->program->id;
    return result;
}

/* Finds a piece of what was attached at the address; mprotect or munmap may have split it. */
static shared_segment *find_attached(const gsy_task *task, gsy_mapping *mapping) {
    gsy_ipc_object *object = NULL;
    FILE *maps = gsy_open_maps(task->program);
    while (!object && gsy_next_mapping(maps, mapping)) {
        if (mapping->start - mapping->offset != gsy_word_of(task, 0)) continue;
        object = task->computer->segments.first;
        while (object && !maps_segment(mapping, (shared_segment *)object))
            object = object->next;
    }
    fclose(maps);
    return (shared_segment *)object;
}

static long detach_segment(gsy_task *task) {
    gsy_mapping mapping;
    shared_segment *segment = find_attached(task, &mapping);
    if (!segment) return -EINVAL;
    do {
        long error = GSY_PERFORM(task, SYS_munmap, mapping.start, mapping.end - mapping.start);
        if (error) return error;
    } while (find_attached(task, &mapping) == segment);
    segment->detached = gsy_ipc_time(task->computer);
    segment->last_user = task->program->id;
    is_destroyed(task->computer, segment);
    return 0;
}

static long tell_of_segment(const gsy_task *task, const shared_segment *segment) {
    if (!gsy_ipc_allows(&segment->object, S_IRUSR)) return -EACCES;
    struct shmid_ds told = {.shm_perm = segment->object.rights,
                            .shm_segsz = segment->object.size,
                            .shm_atime = segment->attached,
                            .shm_dtime = segment->detached,
                            .shm_ctime = segment->object.changed,
                            .shm_cpid = segment->creator,
                            .shm_lpid = segment->last_user,
                            .shm_nattch = count_attachments(task->computer, segment)};
    return gsy_deposit(task, gsy_word_of(task, 2), &told, sizeof told);
}

static long control_segment(gsy_task *task) {
    int command = gsy_int_of(task, 1);
    if (command == IPC_INFO || command > SHM_UNLOCK)
        gsy_not_modelled(task, "`shmctl` to list segments");
    shared_segment *segment = segment_of_call(task);
    if (!segment) return -EINVAL;
    switch (command) {
    case IPC_STAT: return tell_of_segment(task, segment);
    case IPC_SET: return gsy_set_ipc_rights(task, &segment->object, gsy_word_of(task, 2));
    case IPC_RMID:
        segment->object.rights.__key = IPC_PRIVATE;
        segment->object.rights.mode |= SHM_DEST;
        is_destroyed(task->computer, segment);
        return 0;
    case SHM_LOCK:
    case SHM_UNLOCK: return 0;
    default: return -EINVAL;
    }
}

const gsy_call_handlers gsy_segment_calls = {[SYS_shmget] = get_segment,
                                             [SYS_shmat] = attach_segment,
                                             [SYS_shmdt] = detach_segment,
                                             [SYS_shmctl] = control_segment};
