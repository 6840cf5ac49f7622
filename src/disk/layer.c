/* The life of a case's disk. */
#include "disk/calls.h"
#include "os/environment.h"
#include "os/os.h"

#include <stdlib.h>

enum { DEFAULT_SECTOR_SIZE = 512, LARGEST_SECTOR_SIZE = 1 << 16 };

gsy_disk_state gsy_the_disk;
const gsy_disk_watcher *gsy_watcher_of_disk;

static struct {
    bool is_held;
    int cancel_state; /* of its holder, since libc lets a thread be cancelled in a system call */
} disk_lock;

/* ThreadSanitizer sees what libc does for the disk, but not the lock. Were it told of that, any two
 * calls on the disk would hide the program's own races. These ignore writes too. */
__attribute__((weak)) void AnnotateIgnoreReadsBegin(const char *file, int line);
__attribute__((weak)) void AnnotateIgnoreReadsEnd(const char *file, int line);

static void take_disk_lock(void) {
    int state;
    gsy_in_engine++;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    while (__atomic_test_and_set(&disk_lock.is_held, __ATOMIC_ACQUIRE))
        GSY_KERNEL(SYS_sched_yield);
    disk_lock.cancel_state = state;
}

static void drop_disk_lock(void) {
    int state = disk_lock.cancel_state;
    __atomic_clear(&disk_lock.is_held, __ATOMIC_RELEASE);
    pthread_setcancelstate(state, NULL);
    gsy_in_engine--;
}

void gsy_lock_disk(void) {
    take_disk_lock();
    if (AnnotateIgnoreReadsBegin) AnnotateIgnoreReadsBegin(__FILE__, __LINE__);
    if (__msan_scoped_disable_interceptor_checks) __msan_scoped_disable_interceptor_checks();
}

void gsy_unlock_disk(void) {
    if (__msan_scoped_enable_interceptor_checks) __msan_scoped_enable_interceptor_checks();
    if (AnnotateIgnoreReadsEnd) AnnotateIgnoreReadsEnd(__FILE__, __LINE__);
    drop_disk_lock();
}

/* A thread gives its stack back after a sanitizer has forgotten it, so this tells none. */
bool gsy_maps_disk_in(const char *start, size_t size) {
    take_disk_lock();
    bool maps = gsy_has_mapping_in(start, size);
    drop_disk_lock();
    return maps;
}

/* ---- What cannot be judged */

#define KEEP_FIRST_REASON(reason, format)                                     \
    do {                                                                      \
        va_list arguments;                                                    \
        va_start(arguments, format);                                          \
        if (!*(reason)) vsnprintf(reason, sizeof(reason), format, arguments); \
        va_end(arguments);                                                    \
    } while (0)

void gsy_doubt_disk(const char *format, ...) { KEEP_FIRST_REASON(gsy_the_disk.doubt, format); }
void gsy_misuse_disk(const char *format, ...) { KEEP_FIRST_REASON(gsy_the_disk.misuse, format); }

/* A step that is left in another way after its power has gone gets no recovery. */
static bool is_stranded(void) {
    return gsy_the_disk.condition && !gsy_the_disk.is_abandoned && !gsy_is_in_stop_block();
}

/* ---- Its end */

/* A failure with no restart before it stands, whatever the disk has missed. */
static void judge_disk(gsy_case *t, bool is_void) {
    gsy_disk_state *disk = &gsy_the_disk;
    uint32_t verdict = t->record.verdict;
    if (*disk->doubt && !*disk->misuse) gsy_doubt(t, disk->doubt);
    if (verdict == GSY_CASE_MISUSED) return;
    if (*disk->misuse) {
        t->record.verdict = GSY_CASE_MISUSED;
        snprintf(t->record.message, GSY_MESSAGE_SIZE, "%s", disk->misuse);
    } else if (is_void ||
               (*disk->doubt && (disk->mirror.restarts || verdict == GSY_CASE_RUNNING))) {
        t->record.verdict = GSY_CASE_DISCARDED;
        t->abandoned = true;
    }
}

static void end_disk(void *data) {
    gsy_case *t = data;
    gsy_disk_state *disk = &gsy_the_disk;
    if (disk->t != t) return;
    gsy_watcher_of_disk->watch(false, false);
    bool has_failed = t->record.verdict == GSY_CASE_FAILED;
    gsy_close_protector();
    if (disk->old_directory) GSY_KERNEL(SYS_chdir, disk->old_directory);
    if (has_failed && t->record.kind != GSY_FAILED_CHECK) { /* the process may be dying */
        disk->t = NULL;
        return;
    }
    gsy_lock_disk();
    if (disk->condition && disk->is_abandoned && !t->record.verdict && !t->discarding)
        gsy_misuse_disk("%s", gsy_missing_restart);
    gsy_verify_and_remove_folder();
    judge_disk(t, is_stranded() && !has_failed);
    memset(disk, 0, sizeof *disk);
    gsy_reset_disk_memory();
    gsy_unlock_disk();
}

/* ---- Its start */

static void mark_durable(const gsy_change *change) {
    gsy_mark_change(change, GSY_MARK_DURABLE, "");
}

static bool begin_disk(gsy_case *t) {
    gsy_disk_state *disk = &gsy_the_disk;
    const gsy_options *options = &t->test->options;
    memset(disk, 0, sizeof *disk);
    gsy_reset_disk_memory();
    if (!gsy_make_case_folder(disk->mirror.folder)) return false;
    disk->t = t;
    disk->heap = (gsy_heap){.t = t, .allocate = gsy_disk_memory};
    gsy_volume_init(&disk->volume, &disk->heap,
                    options->sector_size ? options->sector_size : DEFAULT_SECTOR_SIZE);
    disk->volume.reorders_data = disk->volume.reorders_names = options->strict_posix;
    disk->volume.became_durable = t->tracing ? mark_durable : NULL;
    disk->mirror.replaces = gsy_drop_mappings;
    gsy_open_mirror(&disk->mirror, &disk->volume);
    return true;
}

static void give_case_disk(gsy_case *t) {
    end_disk(t); /* that of an earlier run of the case's steps */
    gsy_layer_state(t, &gsy_disk_layer, 1);
    gsy_lock_disk();
    bool has_begun = begin_disk(t);
    int error = errno;
    gsy_unlock_disk();
    if (!has_begun)
        gsy_misuse(t, "cannot make the disk's folder: %s; set GAINSAY_DISK to a folder for it",
                   strerror(error));
    gsy_defer_to_end(t, end_disk, t);
    gsy_watcher_of_disk->watch(true, false);
    t->threaded |= t->tracing && !gsy_has_controlled_threads(t->test); /* any thread adds notes */
}

static GSY_NORETURN_ void stop_unjudged_disk(gsy_case *t) {
    if (t->record.verdict == GSY_CASE_RUNNING) t->record.verdict = GSY_CASE_DISCARDED;
    t->abandoned = true;
    gsy_leave(t, GSY_STOPPED);
}

/* Teardown may still ask for the folder of a case that has been stopped. */
void gsy_check_disk(gsy_case *t) {
    gsy_disk_state *disk = &gsy_the_disk;
    if (disk->t != t || !t->layer_states[gsy_disk_layer.slot]) give_case_disk(t);
    if (t->record.verdict != GSY_CASE_RUNNING || t->record.place.activity == GSY_IN_TEARDOWN)
        return;
    const char *unseen = gsy_watcher_of_disk->prepare();
    if (unseen) gsy_doubt_disk("%s", unseen);
    if (*disk->misuse) gsy_misuse(t, "%s", disk->misuse);
    if (*disk->doubt || is_stranded()) stop_unjudged_disk(t);
}

const char *gsy_disk(gsy_case *t) {
    gsy_check_disk(t);
    size_t size = strlen(gsy_the_disk.mirror.folder) + 1;
    return memcpy(gsy_alloc(t, size), gsy_the_disk.mirror.folder, size);
}

/* ---- The layer */

/* Whoever abandons a step cuts the power, gsy_lose_power too. */
static void leave_disk(gsy_case *t, gsy_ending ending) {
    if (ending != GSY_ABANDONED || gsy_the_disk.t != t) return;
    gsy_lock_disk();
    if (!gsy_the_disk.condition) {
        gsy_follow_disk_step();
        gsy_collect_stores(NULL);
        gsy_stop_disk(GSY_POWER_IS_OFF);
    }
    gsy_the_disk.is_abandoned = true;
    gsy_unlock_disk();
}

static void validate_disk(gsy_test *test) {
    uint64_t size = test->options.sector_size;
    if (size > LARGEST_SECTOR_SIZE || size & (size - 1))
        gsy_test_refuse(test, ".sector_size must be a power of two, up to %d", LARGEST_SECTOR_SIZE);
    gsy_scratch_folder(); /* before there are workers; gsy_disk says if it has failed */
    gsy_watcher_of_disk->prepare();
}

static void need_disk(gsy_case *t) {
    const gsy_options *options = &t->test->options;
    if (options->strict_posix || options->sector_size) gsy_need(t, gsy_no_restart, false);
}

gsy_layer gsy_disk_layer = {.options = "strict_posix sector_size",
                            .validate = validate_disk,
                            .finish = need_disk,
                            .leave = leave_disk,
                            .shrink = gsy_shrink_losses,
                            .shrink_budget = 3000};

__attribute__((constructor)) static void add_disk_layer(void) { gsy_add_layer(&gsy_disk_layer); }
