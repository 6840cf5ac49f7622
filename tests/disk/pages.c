/* Syncs that fail, or cover only some pages, against a model of Linux's page cache. */
#include <gainsay/disk.h>

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE = 4096, PAGES = 4, SIZE = PAGES * PAGE, LARGE_SIZE = 1 << 20 };
enum { READ_WRITE = PROT_READ | PROT_WRITE };

typedef struct {
    int file;
    size_t size;
    char *start;
} mapping;

static mapping map_new_file(gsy_case *t) {
    mapping made = {.size = gsy_bool(t, "large") ? LARGE_SIZE : SIZE};
    GSY_CHECK_EQ(t, chdir(gsy_disk(t)), 0);
    made.file = open("file", O_RDWR | O_CREAT, 0600);
    GSY_CHECK_EQ(t, ftruncate(made.file, (off_t)made.size) | fsync(made.file), 0);
    made.start = mmap(NULL, made.size, READ_WRITE, MAP_SHARED, made.file, 0);
    return made;
}

static const char *restart_and_read(gsy_case *t, mapping mapped) {
    static char found[SIZE];
    GSY_CHECK_EQ(t, munmap(mapped.start, mapped.size) | close(mapped.file), 0);
    gsy_disk_restart(t);
    int file = open("file", O_RDONLY);
    GSY_CHECK_EQ(t, read(file, found, SIZE) + close(file), SIZE);
    return found;
}

/* ---- Ways to believe that a byte is durable. Each fails, since it may not be. */

GSY_TEST(trusting) {
    const char *way = getenv("WAY");
    GSY_CHECK(t, way);
    mapping mapped = map_new_file(t);
    int file = open("file", *way == 'm' ? O_RDONLY : O_RDWR | O_DSYNC);
    char *view = mmap(NULL, PAGE, PROT_READ, MAP_SHARED, file, 0);
    if (*way != 'w') GSY_CHECK_EQ(t, pwrite(mapped.file, "x", 1, 0), 1);
    if (*way == 'm') GSY_CHECK_EQ(t, msync(view, PAGE, MS_SYNC), 0);
    if (*way != 'm') GSY_FAILING_DISK_WITH(t, GSY_DISK_FAILED_SYNC) {
            if (*way == 'r')
                sync_file_range(mapped.file, 0, 0,
                                SYNC_FILE_RANGE_WRITE | SYNC_FILE_RANGE_WAIT_AFTER);
            else if (write(file, "x", 1) < 0)
                GSY_CHECK_EQ(t, lseek(file, 0, SEEK_CUR), 0);
        }
    if (*way != 'm') GSY_CHECK_EQ(t, fdatasync(mapped.file), 0);
    GSY_CHECK_EQ(t, *view, 'x');
    GSY_CHECK_EQ(t, munmap(view, PAGE) | close(file), 0);
    GSY_CHECK(t, *restart_and_read(t, mapped) == 'x', "the byte is gone");
}

GSY_TEST(syncs_the_replaced_file) {
    mapping mapped = map_new_file(t);
    GSY_CHECK_EQ(t, close(creat("new", 0600)) | rename("new", "file") | fsync(mapped.file), 1);
}

/* ---- A load leaves a dropped page clean, and any store dirties it, whatever the mapping has met
 */

static const char *const events[] = {"nothing", "mmap", "mremap", "mprotect", "madvise", "alias"};

/* Returns where the file can now be reached. */
static volatile char *meet_event(mapping *mapped, size_t event) {
    if (event == 1 || event == 3) {
        munmap(mapped->start, mapped->size);
        mapped->start = mmap(NULL, mapped->size, event == 1 ? READ_WRITE : PROT_READ, MAP_SHARED,
                             mapped->file, 0);
        (void)*(volatile char *)mapped->start;
    }
    if (event == 2)
        mapped->start =
            mremap(mapped->start, mapped->size, mapped->size, MREMAP_MAYMOVE | MREMAP_FIXED,
                   mmap(NULL, mapped->size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    if (event == 3) mprotect(mapped->start, mapped->size, READ_WRITE);
    if (event == 4) madvise(mapped->start, mapped->size, MADV_DONTNEED);
    return event == 5 ? mmap(NULL, SIZE, READ_WRITE, MAP_SHARED, mapped->file, 0) : mapped->start;
}

GSY_TEST(retry) {
    size_t event = gsy_choice(t, "event", sizeof events / sizeof *events, events, NULL);
    size_t way = GSY_CHOICE(t, "way", "load", "same byte", "byte nearby", "read into", "write");
    mapping mapped = map_new_file(t);
    int error = 0, zeros = open("/dev/zero", O_RDONLY);
    mapped.start[0] = 1;
    GSY_FAILING_DISK_WITH(t, GSY_DISK_FAILED_SYNC) { error = msync(mapped.start, SIZE, MS_SYNC); }
    volatile char *bytes = meet_event(&mapped, event);
    GSY_CHECK_EQ(t, bytes[0], 1);
    bytes[PAGE] = 1;
    if (way == 1) bytes[0] = 1;
    if (way == 2) bytes[PAGE - 1] = 1;
    if (way == 3) GSY_CHECK_EQ(t, read(zeros, (char *)bytes + 1, 1), 1);
    if (way == 4) GSY_CHECK_EQ(t, pwrite(mapped.file, "", 1, PAGE - 1), 1);
    GSY_CHECK_EQ(t, msync(mapped.start, SIZE, MS_SYNC) | close(zeros), 0);
    if (bytes != mapped.start) munmap((char *)bytes, SIZE);
    const char *found = restart_and_read(t, mapped);
    GSY_CHECK(t, found[PAGE] && (found[0] || (error && way == 0)));
    gsy_sometimes(t, events[event], !found[0]);
}

/* ---- A page that is neither dirty nor dropped is safe, and any other can be lost */

typedef enum { CLEAN, DIRTY, DROPPED } page_state;

typedef struct {
    char bytes[SIZE];
    page_state states[PAGES];
    bool was_passed_over[PAGES]; /* by a sync that succeeded, since it was last written */
} cache;

static void write_cache(cache *model, size_t from, size_t to, int letter) {
    memset(model->bytes + from, letter, to - from);
    for (size_t page = from / PAGE; page * PAGE < to; page++) {
        model->states[page] = DIRTY;
        model->was_passed_over[page] = false;
    }
}

static void sync_cache(cache *model, size_t from, size_t to, int error) {
    for (size_t page = 0; page < PAGES; page++) {
        if (model->states[page] == DIRTY && page >= from / PAGE && page * PAGE < to)
            model->states[page] = error ? DROPPED : CLEAN;
        model->was_passed_over[page] |= !error;
    }
}

static void make_call(gsy_case *t, cache *model, mapping mapped, int letter) {
    size_t call = GSY_CHOICE(t, "call", "write", "O_DSYNC", "msync", "fsync");
    size_t from = gsy_uint(t, "from", 0, SIZE / 1000 - 1) * 1000;
    size_t to = gsy_uint(t, "to", from / 1000 + 1, SIZE / 1000) * 1000;
    if (call < 2) {
        int file = open("file", O_WRONLY | (call ? O_DSYNC : 0));
        write_cache(model, from, to, letter);
        ssize_t written = pwrite(file, model->bytes + from, to - from, (off_t)from) + close(file);
        if (!call || written >= 0) GSY_CHECK_EQ(t, written, to - from);
        if (call) sync_cache(model, from, to, written < 0);
    } else if (call == 2) {
        from -= from % PAGE;
        sync_cache(model, from, to, msync(mapped.start + from, to - from, MS_SYNC));
    } else {
        sync_cache(model, 0, SIZE, fsync(mapped.file));
    }
}

GSY_TEST(cache_model) {
    cache *model = gsy_alloc(t, sizeof *model);
    mapping mapped = map_new_file(t);
    int letter = 'a';
    GSY_FAILING_DISK_WITH(t, GSY_DISK_FAILED_SYNC) {
        GSY_EACH (t, "calls", 2, 12) {
            make_call(t, model, mapped, letter++);
        }
    }
    const char *found = restart_and_read(t, mapped);
    for (size_t page = 0; page < PAGES; page++) {
        bool is_lost = memcmp(found + page * PAGE, model->bytes + page * PAGE, PAGE) != 0;
        GSY_CHECK(t, !is_lost || model->states[page] != CLEAN, "page %zu", page);
        if (model->was_passed_over[page] && model->states[page] != CLEAN)
            gsy_sometimes(t, model->states[page] == DIRTY ? "dirty" : "dropped", is_lost);
    }
}

int main(int argc, char **argv) { return gsy_main(argc, argv); }
