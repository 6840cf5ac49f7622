/* Tests with a disk, whose verdicts disk.c knows. */
#include <gainsay/disk.h>
#include <gainsay/fsm.h>
#include <gainsay/model.h>

#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/xattr.h>
#include <unistd.h>

static bool is_broken;

static void enter_disk(gsy_case *t) { GSY_CHECK_EQ(t, chdir(gsy_disk(t)), 0); }

/* Returns whether it is durable, or if broken, written. */
static bool put(int value) {
    int file = open("file", O_WRONLY | O_CREAT, 0600);
    bool is_put = write(file, &value, sizeof value) == sizeof value && (is_broken || !fsync(file));
    close(file);
    return is_put;
}

static int get(void) {
    int value = 0, file = open("file", O_RDONLY);
    if (read(file, &value, sizeof value) != sizeof value) value = 0;
    close(file);
    return value;
}

/* ---- Each front. These pass, and fail with --broken. */

typedef struct {
    int saved, saving;
    FILE *stream;
} values;

static void put_powered(gsy_case *t, void *value) {
    GSY_POWER_MAY_FAIL(t) { put(*(int *)value); }
}

GSY_TEST(property) {
    int value = (int)gsy_int(t, "value", 1, 9);
    enter_disk(t);
    bool is_put = gsy_stays_powered(t, put_powered, &value);
    gsy_disk_restart(t);
    GSY_CHECK(t, get() == value || (!is_put && !get()));
}

GSY_MODEL(model, int, char);
GSY_MODEL_SETUP(model) { enter_disk(t); }
GSY_COMMAND(model, put, int, bool) {
    GSY_FAILING_DISK_WITH(t, GSY_DISK_SHORT_READ | GSY_DISK_EIO) {
        GSY_POWER_MAY_FAIL(t) { *result = put(*args); }
    }
}
GSY_GENERATE(model, put) { *args = (int)gsy_int(t, "value", 1, 9); }
GSY_UPDATE(model, put) { *model = *args; }
GSY_UPDATE_FROM_RESULT(model, put) { *model = faulted ? *model : *args; }
GSY_MODEL_RECOVERY(model) {
    gsy_disk_restart(t);
    GSY_CHECK(t, get() == *model || get() == *updated);
    *model = get();
}

static void walk_enter(gsy_case *t, void *self GSY_UNUSED_, void *data GSY_UNUSED_) {
    enter_disk(t);
}

static void walk_put(gsy_case *t, void *state, void *data GSY_UNUSED_) {
    values *self = state;
    self->saving = (int)gsy_int(t, "value", 1, 9);
    put_powered(t, &self->saving);
    self->saved = self->saving;
}

static void walk_recover(gsy_case *t, void *state, void *data GSY_UNUSED_) {
    values *self = state;
    gsy_disk_restart(t);
    GSY_CHECK(t, get() == self->saved || get() == self->saving);
    self->saved = get();
}

static void declare_graph(void) {
    gsy_fsm *fsm = gsy_fsm_new("graph", sizeof(values), NULL);
    gsy_fsm_setup(fsm, walk_enter, NULL);
    gsy_state *open =
        gsy_fsm_state(fsm, "open", &GSY_INIT(gsy_state_options, .kind = GSY_STATE_INITIAL));
    gsy_fsm_state(fsm, "closed", &GSY_INIT(gsy_state_options, .kind = GSY_STATE_FINAL));
    gsy_fsm_action(fsm, "put", NULL, walk_put, NULL);
    gsy_state_transition(open, "put", NULL, 1);
    gsy_state_transition(open, NULL, "closed", 5);
    gsy_fsm_recovery(fsm, walk_recover, NULL, NULL);
    gsy_register(gsy_fsm_test(fsm));
}

/* ---- Kinds of loss */

/* What a crash of the process leaves is there, synced or not. */
GSY_MACHINE(crash, values);
GSY_SETUP(crash) { enter_disk(t); }
GSY_RULE(crash, put) {
    self->saving = (int)gsy_int(t, "value", 1, 9);
    FILE *file = self->stream = fopen("file", self->saved ? "r+" : "w");
    GSY_PROCESS_MAY_BE_KILLED(t) {
        fwrite(&self->saving, sizeof self->saving, 1, file);
        if (!is_broken) fflush(file);
    }
    self->saved = self->saving;
    self->stream = NULL;
    GSY_PROCESS_MAY_BE_KILLED(t) { fclose(file); }
}
GSY_RECOVERY(crash) {
    if (self->stream) fclose(self->stream);
    gsy_disk_restart(t);
    GSY_CHECK(t, get() == self->saved || get() == self->saving);
    self->saved = get();
}

/* Linux saves a new file's name with the file, and POSIX does not say so. */
static void save_new_file(gsy_case *t) {
    enter_disk(t);
    put(1);
    gsy_disk_restart(t);
    GSY_CHECK_EQ(t, get(), 1);
}
GSY_TEST(new_file, .cases = 100) { save_new_file(t); }
GSY_TEST(new_file_strictly, .strict_posix = true) { save_new_file(t); }

static void write_record(gsy_case *t, off_t offset, size_t size) {
    char record[1024], found[sizeof record] = "";
    enter_disk(t);
    int file = open("file", O_RDWR | O_CREAT, 0600);
    GSY_CHECK_EQ(t, ftruncate(file, 8192) | fsync(file), 0);
    GSY_CHECK_EQ(t, pwrite(file, memset(record, 'x', size), size, offset), size);
    gsy_disk_restart(t);
    GSY_CHECK_EQ(t, pread(file, found, size, offset) + close(file), size);
    GSY_CHECK_EQ(t, found[0], found[size - 1]);
}
GSY_TEST(within_a_sector, .cases = 200) { write_record(t, 512, 512); }
GSY_TEST(across_sectors) { write_record(t, 500, 20); }
GSY_TEST(within_a_large_sector, .cases = 200, .sector_size = 4096) { write_record(t, 500, 1000); }

/* Recovery that removes its journal before it has synced the repair fails only at a second loss. */
GSY_MACHINE(second_loss, char);
GSY_SETUP(second_loss) {
    enter_disk(t);
    GSY_CHECK_EQ(t, mkdir("journal", 0700), 0);
    sync();
}
GSY_RULE(second_loss, idle) {
    GSY_POWER_MAY_FAIL(t) {}
}
GSY_RECOVERY(second_loss) {
    gsy_disk_restart(t);
    GSY_POWER_MAY_FAIL(t) {
        if (!rmdir("journal")) put(1);
        sync();
    }
    GSY_CHECK_EQ(t, get(), 1);
}

/* Only a loss just before the last of 400 calls shows. */
static void write_often(gsy_case *t, void *data GSY_UNUSED_) {
    int file = open("file", O_WRONLY | O_CREAT, 0600);
    GSY_POWER_MAY_FAIL(t) {
        for (int value = 1; value <= 200; value++)
            if (pwrite(file, &value, sizeof value, 0) > 0) fdatasync(file);
    }
    close(file);
}
GSY_TEST(late_point) {
    enter_disk(t);
    if (gsy_stays_powered(t, write_often, NULL)) return;
    gsy_disk_restart(t);
    GSY_CHECK(t, get() != 198);
}

/* POSIX lets a sync of the folder that a file has left do nothing for the one that it has gone to.
 */
GSY_TEST(renamed_strictly, .strict_posix = true) {
    enter_disk(t);
    GSY_CHECK_EQ(t, mkdir("old", 0700) | mknod("old/file", 0600, 0), 0);
    sync();
    int folder = open(is_broken ? "old" : ".", O_RDONLY);
    GSY_CHECK_EQ(t, rename("old/file", "file") + fsync(folder) + close(folder), 0);
    gsy_disk_restart(t);
    GSY_CHECK_EQ(t, access("file", F_OK), 0);
}

GSY_TEST(details_come_back, .cases = 50) {
    struct stat status;
    char value = 0;
    enter_disk(t);
    put(1);
    bool has_attributes = !setxattr("file", "user.mark", "x", 1, 0); /* tmpfs has from Linux 6.6 */
    GSY_CHECK_EQ(t, utimensat(AT_FDCWD, "file", (struct timespec[]){{5, 0}, {7, 0}}, 0), 0);
    sync();
    GSY_CHECK_EQ(t, unlink("file"), 0);
    gsy_disk_restart(t);
    bool is_back = !stat("file", &status);
    gsy_sometimes(t, "it came back", is_back);
    if (!is_back) return;
    GSY_CHECK_EQ(t, status.st_mtime, 7);
    GSY_CHECK(t,
              !has_attributes || (getxattr("file", "user.mark", &value, 1) == 1 && value == 'x'));
}

typedef struct {
    struct stat status;
    char mark;
} details;

static details details_of(const char *path) {
    details found = {0};
    if (!stat(path, &found.status)) getxattr(path, "user.mark", &found.mark, 1);
    return found;
}

static void change_detail(gsy_case *t, int file, int number) {
    char mark = (char)('a' + number);
    switch (GSY_CHOICE(t, "call", "fchmod", "chmod", "times", "set", "remove", "chown", "late")) {
    case 0: fchmod(file, 0600 | (mode_t)number); break;
    case 1: chmod("file", 0600 | (mode_t)number << 3); break;
    case 2: futimens(file, (struct timespec[]){{5, 0}, {number, 0}}); break;
    case 3: setxattr("file", "user.mark", &mark, 1, 0); break;
    case 4: fremovexattr(file, "user.mark"); break;
    case 5: (void)!fchown(file, (uid_t)-1, (gid_t)number); break; /* root alone may */
    default:
        if (gsy_fault_fired(t)) (void)!(number % 2 ? pwrite(file, &mark, 1, 0) : unlink("file"));
    }
}

typedef struct {
    details seen[9];
    int count, synced;
} detail_history;

static void change_details(gsy_case *t, void *data) {
    detail_history *history = data;
    int file = open("file", O_RDWR);
    GSY_POWER_MAY_FAIL(t) {
        for (int number = 0; number < 8; number++) {
            change_detail(t, file, number);
            if (!gsy_fault_fired(t)) history->seen[history->count++] = details_of("file");
            if (gsy_int(t, "syncs", 0, 3) == 3 && !fsync(file) && !gsy_fault_fired(t))
                history->synced = history->count - 1;
        }
        close(file);
    }
}

static bool are_same_details(details one, details other) {
    return one.status.st_mode == other.status.st_mode && one.status.st_gid == other.status.st_gid &&
           one.status.st_mtime == other.status.st_mtime && one.mark == other.mark;
}

static void check_details(gsy_case *t) {
    enter_disk(t);
    put(1);
    GSY_CHECK_EQ(t, utimensat(AT_FDCWD, "file", (struct timespec[]){{5, 0}, {9, 0}}, 0), 0);
    sync();
    detail_history history = {{details_of("file")}, 1, 0};
    gsy_stays_powered(t, change_details, &history);
    gsy_disk_restart(t);
    int when = history.count - 1;
    while (when >= history.synced && !are_same_details(details_of("file"), history.seen[when]))
        when--;
    GSY_CHECK(t, when >= history.synced, "they are of no time between the sync and the cut");
    gsy_sometimes(t, "some are lost", when < history.count - 1);
}

GSY_TEST(details_at_risk, .cases = 200) { check_details(t); }
GSY_TEST(details_at_risk_strictly, .cases = 200, .strict_posix = true) { check_details(t); }

/* The mode is safe if it is set before the renaming that the folder's sync saves. */
GSY_TEST(mode_and_name, .cases = 100) {
    enter_disk(t);
    int folder = open(".", O_RDONLY);
    GSY_CHECK_EQ(t, mknod("old", 0600, 0) + fsync(folder), 0);
    bool is_first = gsy_bool(t, "mode first"), syncs = gsy_bool(t, "syncs");
    if (is_first) GSY_CHECK_EQ(t, chmod("old", 0400), 0);
    GSY_CHECK_EQ(t, rename("old", "file"), 0);
    if (!is_first) GSY_CHECK_EQ(t, chmod("file", 0400), 0);
    GSY_CHECK_EQ(t, (syncs ? fsync(folder) : 0) + close(folder), 0);
    gsy_disk_restart(t);
    bool is_renamed = !access("file", F_OK);
    bool has_mode = !(details_of(is_renamed ? "file" : "old").status.st_mode & S_IWUSR);
    GSY_CHECK(t, is_first ? has_mode || !is_renamed : is_renamed || !has_mode);
    gsy_sometimes(t, "the folder's sync misses the mode", syncs && !has_mode);
}

static int error_of_clone(int target, int source, uint64_t from, uint64_t size, uint64_t to) {
    return ioctl(target, FICLONERANGE, &(struct file_clone_range){source, from, size, to}) ? errno
                                                                                           : 0;
}

GSY_TEST(cloned_ranges, .cases = 1) {
    char found[3];
    enter_disk(t);
    int source = open("source", O_RDWR | O_CREAT, 0600), outside = open("/dev/null", O_RDONLY);
    int target = open("target", O_WRONLY | O_CREAT, 0200);
    GSY_CHECK_EQ(t, pwrite(source, "abc", 3, 4095), 3);
    GSY_CHECK_EQ(t, error_of_clone(target, outside, 0, 0, 0), EXDEV);
    GSY_CHECK_EQ(t, error_of_clone(source, target, 0, 0, 0), EBADF);
    GSY_CHECK_EQ(t, error_of_clone(target, source, 1, 0, 0), EINVAL);
    GSY_CHECK_EQ(t, error_of_clone(target, source, 0, 100, 0), EINVAL);
    GSY_CHECK_EQ(t, error_of_clone(target, source, 0, 8192, 0), EINVAL);
    GSY_CHECK_EQ(t, error_of_clone(source, source, 0, 0, 4096), EINVAL);
    GSY_CHECK_EQ(t, error_of_clone(target, source, 4096, 0, 8192), 0);
    GSY_CHECK_EQ(t, error_of_clone(target, source, 0, 0, 0), EINVAL);
    GSY_CHECK_EQ(t, error_of_clone(target, source, 0, 4096, 4096), 0);
    GSY_CHECK_EQ(
        t, fchmod(target, 0400) | fsync(target) | close(target) | close(source) | close(outside),
        0);
    gsy_disk_restart(t);
    target = open("target", O_RDONLY);
    GSY_CHECK_EQ(t, pread(target, found, 3, 8191), 3);
    GSY_CHECK_BYTES(t, found, "abc", 3);
    GSY_CHECK_EQ(t, lseek(target, 0, SEEK_END) + close(target), 8194);
}

GSY_TEST(many_kept) {
    enter_disk(t);
    int file = open("file", O_WRONLY | O_CREAT, 0600);
    sync();
    for (int i = 0; i < 40; i++)
        GSY_CHECK_EQ(t, write(file, "a", 1), 1);
    close(file);
    gsy_disk_restart(t);
    GSY_CHECK(t, details_of("file").status.st_size < 40);
}

GSY_TEST(grown_file, .cases = 100) {
    struct stat status;
    enter_disk(t);
    int file = open("file", O_RDWR | O_CREAT, 0600);
    GSY_CHECK_EQ(t, write(file, "a", 1) + fsync(file), 1);
    GSY_CHECK_EQ(
        t, gsy_bool(t, "allocates") ? fallocate(file, 0, 0, 65536) : ftruncate(file, 65536), 0);
    GSY_CHECK_EQ(t, pwrite(file, "bc", 2, gsy_int(t, "offset", 0, 60000)) + close(file), 2);
    gsy_disk_restart(t);
    GSY_CHECK_EQ(t, stat("file", &status), 0);
    gsy_sometimes(t, "it has not grown", status.st_size == 1);
    GSY_CHECK(t, status.st_size == 1 || status.st_size == 65536);
}

GSY_TEST(zeroed_range, .cases = 5) {
    enter_disk(t);
    put(1);
    int file = open("file", O_RDWR);
    GSY_CHECK_EQ(t, fallocate(file, FALLOC_FL_ZERO_RANGE, 0, 8) + fsync(file), 0);
    GSY_CHECK_EQ(t, lseek(file, 0, SEEK_END) + close(file), 8);
    gsy_disk_restart(t);
    GSY_CHECK_EQ(t, get(), 0);
}

GSY_TEST(lock_of_the_dead, .cases = 10) {
    enter_disk(t);
    int first = open("lock", O_RDWR | O_CREAT | O_SYNC, 0600);
    GSY_CHECK_EQ(t, flock(first, LOCK_EX) | fsync(first), 0);
    gsy_disk_restart(t);
    int second = open("lock", O_RDWR);
    GSY_CHECK_EQ(t, flock(second, LOCK_EX | LOCK_NB) | close(first) | close(second), 0);
}

/* ---- Errors */

GSY_TEST(errors) {
    char bytes[8] = "1234567";
    enter_disk(t);
    int file = open("file", O_RDWR | O_CREAT, 0600);
    long result = pwrite(file, bytes, sizeof bytes, 0), whole = sizeof bytes;
    size_t call = GSY_CHOICE(t, "call", "read", "write", "sync");
    GSY_FAILING_DISK(t) {
        result = call == 0   ? pread(file, bytes, sizeof bytes, 0)
                 : call == 1 ? write(file, bytes, sizeof bytes)
                             : (whole = 0, fsync(file));
    }
    int error = result < 0 ? errno : 0;
    unsigned faults = gsy_disk_faults(t);
    close(file);
    GSY_CHECK_EQ(t, gsy_fault_fired(t), faults != 0);
    GSY_CHECK_EQ(t, result == whole, !faults);
    GSY_CHECK_EQ(t, error == EIO, !!(faults & (GSY_DISK_EIO | GSY_DISK_FAILED_SYNC)));
    GSY_CHECK_EQ(t, error == EINTR, !!(faults & GSY_DISK_EINTR));
    GSY_CHECK(t, error != ENOSPC || faults == GSY_DISK_ENOSPC);
}

/* To sync again is not enough; the data must be written again. */
GSY_TEST(retried_sync) {
    int value = 1;
    enter_disk(t);
    int file = open("file", O_RDWR | O_CREAT, 0600);
    GSY_CHECK_EQ(t, write(file, &value, sizeof value), sizeof value);
    GSY_FAILING_DISK_WITH(t, GSY_DISK_FAILED_SYNC) {
        while (fsync(file))
            if (!is_broken) GSY_CHECK_EQ(t, pwrite(file, &value, sizeof value, 0), sizeof value);
    }
    GSY_CHECK_EQ(t, get() + close(file), 1);
    gsy_disk_restart(t);
    GSY_CHECK_EQ(t, get(), 1);
}

static long or_error(long result) { return result < 0 ? -errno : result; }

/* These are the results of ext4 on a device with sectors of 512 bytes. */
GSY_TEST(direct, .cases = 40) {
    static _Alignas(512) char bytes[5000];
    enter_disk(t);
    int plain = open("file", O_RDWR | O_CREAT, 0600);
    GSY_CHECK_EQ(t, write(plain, bytes, sizeof bytes), sizeof bytes);
    bool is_set_later = gsy_bool(t, "by fcntl");
    int file = open("file", O_RDWR | (is_set_later ? 0 : O_DIRECT));
    if (is_set_later) GSY_CHECK_EQ(t, fcntl(file, F_SETFL, O_DIRECT), 0);
    GSY_CHECK_EQ(t, or_error(pread(file, bytes, 100, 0)), -EINVAL);
    GSY_FAILING_DISK_WITH(t, GSY_DISK_SHORT_WRITE) {
        for (long done = 0, size; done < 2560; done += size)
            GSY_CHECK(t, (size = write(file, bytes + done, (size_t)(2560 - done))) > 0);
    }
    GSY_CHECK_EQ(t, or_error(write(file, bytes, 100)), -EINVAL);
    GSY_CHECK_EQ(t, or_error(pwrite(file, bytes, 512, 1)), -EINVAL);
    GSY_CHECK_EQ(t, or_error(pwrite(file, bytes + 8, 512, 0)), -EINVAL);
    GSY_CHECK_EQ(t, or_error(writev(file, (struct iovec[]){{bytes, 256}, {bytes, 256}}, 2)),
                 -EINVAL);
    GSY_CHECK_EQ(t, pwrite(file, bytes + 1, 0, 1), 0);
    GSY_CHECK_EQ(t, or_error(pread(file, bytes, 512, 4999)), -EINVAL);
    GSY_CHECK_EQ(t, pread(file, bytes, 512, 4608), 392);
    GSY_CHECK_EQ(t, pread(file, bytes + 1, 100, 5000), 0);
    GSY_CHECK_EQ(t, fcntl(file, F_SETFL, O_DIRECT | O_APPEND), 0);
    GSY_CHECK_EQ(t, or_error(pwrite(file, bytes, 512, 0)), -EINVAL);
    GSY_CHECK_EQ(t, ftruncate(plain, 512) + pwrite(file, bytes, 512, 1), 512);
    GSY_CHECK_EQ(t, fcntl(file, F_SETFL, 0) + pwrite(file, bytes + 1, 1, 1), 1);
    GSY_CHECK_EQ(t, close(file) | close(plain), 0);
}

/* The disk doubts a case whose folder is not, in the end, what it took it for. */
GSY_TEST(appending_later, .cases = 1) {
    enter_disk(t);
    int file = open("file", O_RDWR | O_CREAT, 0600);
    GSY_CHECK_EQ(t, write(file, "ab", 2) + fcntl(file, F_SETFL, O_APPEND), 2);
    GSY_CHECK_EQ(t, pwrite(file, "c", 1, 0) + close(file), 1);
}

GSY_TEST(same_owner) {
    enter_disk(t);
    put(1);
    int file = open("file", O_RDWR);
    uid_t owner = geteuid();
    gid_t group = getegid();
    GSY_CHECK_EQ(t, chown("file", owner, group) | lchown("file", owner, group), 0);
    GSY_CHECK_EQ(t, fchown(file, owner, group) | fchownat(AT_FDCWD, "file", owner, group, 0), 0);
    GSY_CHECK_EQ(t, fchmod(file, 0400) | close(file), 0);
    GSY_FAIL(t, "for the trace");
}

GSY_TEST(rot, .cases = 100) {
    enter_disk(t);
    GSY_CHECK(t, !gsy_disk_rot(t) && put(0));
    GSY_CHECK_TEXT(t, strrchr(gsy_disk_rot(t), '/'), "/file");
    int rotten = get();
    gsy_disk_restart(t);
    GSY_CHECK(t, get() == rotten && __builtin_popcount((unsigned)rotten) == 1);
}

/* ---- Many changes, and large ones */

enum { MANY_CHANGES = 20100 }; /* more than one restart may lose */

static void append_often(int file, int count) {
    while (count-- && write(file, "x", 1) == 1) {
    }
    close(file);
}

GSY_TEST(old_write_among_many) {
    struct stat status;
    enter_disk(t);
    int old = open("old", O_WRONLY | O_CREAT, 0600), busy = open("busy", O_WRONLY | O_CREAT, 0600);
    GSY_CHECK_EQ(t, fsync(old) | fsync(busy), 0);
    append_often(old, 1);
    append_often(busy, MANY_CHANGES);
    gsy_disk_restart(t);
    GSY_CHECK(t, !stat("old", &status) && status.st_size == 1);
}

GSY_TEST(many_losses) {
    enter_disk(t);
    for (int restart = 0; restart < 40; restart++) {
        append_often(open("file", O_WRONLY | O_CREAT | O_TRUNC, 0600), 1000);
        gsy_disk_restart(t);
    }
}

GSY_TEST(large_hole, .memory_mb = 64) {
    const off_t size = (off_t)4 << 30;
    enter_disk(t);
    int file = open("file", O_WRONLY | O_CREAT, 0600);
    GSY_CHECK_EQ(t, ftruncate(file, size) | fsync(file), 0);
    GSY_CHECK_EQ(t, fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, size), 0);
    close(file);
    gsy_disk_restart(t);
}

GSY_TEST(deep_folders) {
    enter_disk(t);
    for (int depth = 0; depth < 600 && !mkdir("a_folder", 0700) && !chdir("a_folder"); depth++) {
    }
    gsy_disk_restart(t);
}

/* ---- What cannot be judged, and misuse */

GSY_TEST(child_process, .cases = 5) {
    enter_disk(t);
    GSY_CHECK_EQ(t, system("echo 1 >file"), 0); /* NOLINT(cert-env33-c) */
}

GSY_TEST(uring, .cases = 5) {
    enter_disk(t);
    close((int)syscall(SYS_io_uring_setup, 1, (uint64_t[16]){0}));
}

GSY_TEST(store_elsewhere, .cases = 50) {
    GSY_FAILING_DISK(t) { close(open("/dev/null", O_RDONLY)); }
}

GSY_MACHINE(only_setup_on_disk, char, .cases = 50);
GSY_SETUP(only_setup_on_disk) {
    enter_disk(t);
    put(1);
}
GSY_RULE(only_setup_on_disk, idle) {
    GSY_POWER_MAY_FAIL(t) {}
}
GSY_RECOVERY(only_setup_on_disk) { gsy_disk_restart(t); }

GSY_MACHINE(no_restart, values);
GSY_SETUP(no_restart) { enter_disk(t); }
GSY_RULE(no_restart, put) { walk_put(t, self, NULL); }
GSY_RECOVERY(no_restart) {}

GSY_TEST(old_descriptor) {
    enter_disk(t);
    put(1);
    int file = open("file", O_RDWR);
    gsy_disk_restart(t);
    GSY_CHECK_EQ(t, write(file, "x", 1) + close(file), 1);
}

GSY_TEST(waiting) {
    enter_disk(t);
    put(1);
    pause();
}

GSY_TEST(crashing) {
    enter_disk(t);
    put(1);
    abort();
}

static const char *set_broken(const char *value GSY_UNUSED_, void *data GSY_UNUSED_) {
    is_broken = true;
    return NULL;
}

int main(int argc, char **argv) {
    declare_graph();
    gsy_flag("broken", NULL, "plant the bugs", set_broken, NULL);
    return gsy_main(argc, argv);
}
