/* What the simulated disk costs: SQLite's commits beside those on bare tmpfs, restarts, and syncs
 * among many unsynced changes. */
#include "../monitor/timing.h"

#include <gainsay/disk.h>

#include <fcntl.h>
#include <sqlite3.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ROUNDS = 9, COMMITS = 2000, RESTARTS = 200, PAGE = 4096, MEGABYTE = 1 << 20 };

static void run_in_a_case(gsy_body *body, void *data) {
    gsy_options options = GSY_INIT(gsy_options, .cases = 1);
    gsy_test *test = gsy_test_new("bench", body, data, &options);
    int shown = dup(STDOUT_FILENO), hidden = open("/dev/null", O_WRONLY);
    fflush(stdout);
    dup2(hidden, STDOUT_FILENO);
    int status = gsy_run(test, 3, (char *[]){"bench_disk", "--no-fork", "--no-db", NULL});
    gsy_test_free(test);
    fflush(stdout);
    dup2(shown, STDOUT_FILENO);
    close(shown), close(hidden);
    require(status == 0, "a case did not pass");
}

/* ---- Commits */

typedef struct {
    const char *settings;
    double bare, simulated;
} commit_times;

static void commit_in(const char *folder, const char *settings, double *best) {
    char path[1024], statement[100];
    sqlite3 *db;
    snprintf(path, sizeof path, "%s/store.db", folder);
    require(!sqlite3_open(path, &db) && !sqlite3_exec(db, settings, NULL, NULL, NULL) &&
                !sqlite3_exec(db, "CREATE TABLE items (key INTEGER PRIMARY KEY, value)", NULL, NULL,
                              NULL),
            "SQLite did not open");
    double started = cpu_seconds();
    for (int i = 0; i < COMMITS; i++) {
        snprintf(statement, sizeof statement, "REPLACE INTO items VALUES (%d, '%040d')", i % 500,
                 i);
        require(!sqlite3_exec(db, statement, NULL, NULL, NULL), "a commit failed");
    }
    keep_best(best, started);
    sqlite3_close(db);
    unlink(path);
}

static void commit_on_disk(gsy_case *t, void *data) {
    commit_times *times = data;
    commit_in(gsy_disk(t), times->settings, &times->simulated);
}

static void compare_commits(const char *name, const char *settings) {
    char folder[] = "/dev/shm/gainsay-bench-XXXXXX";
    commit_times times = {.settings = settings};
    require(mkdtemp(folder) != NULL, "there is no tmpfs at /dev/shm");
    for (int round = 0; round < ROUNDS; round++) {
        commit_in(folder, settings, &times.bare);
        run_in_a_case(commit_on_disk, &times);
    }
    rmdir(folder);
    printf("%-24s %10.1f %10.1f %7.2f\n", name, times.bare / COMMITS * 1e6,
           times.simulated / COMMITS * 1e6, times.simulated / times.bare);
}

/* ---- Restarts */

typedef struct {
    int megabytes, unsynced_pages;
    double seconds;
} restart_times;

static void restart_often(gsy_case *t, void *data) {
    static char bytes[MEGABYTE];
    restart_times *times = data;
    require(!chdir(gsy_disk(t)), "there is no disk");
    int file = open("store", O_WRONLY | O_CREAT, 0600);
    for (int i = 0; i < times->megabytes; i++)
        require(write(file, memset(bytes, i + 1, MEGABYTE), MEGABYTE) == MEGABYTE,
                "a write failed");
    require(!fsync(file) && !close(file), "a sync failed");
    for (int round = 0; round < RESTARTS; round++) {
        file = open("store", O_WRONLY);
        for (long page = 0, pages = (long)times->megabytes * MEGABYTE / PAGE;
             page < times->unsynced_pages; page++)
            require(pwrite(file, memset(bytes, round, PAGE), PAGE, page * 7919 % pages * PAGE) ==
                        PAGE,
                    "a write failed");
        close(file);
        double started = cpu_seconds();
        gsy_disk_restart(t);
        times->seconds += (cpu_seconds() - started) / RESTARTS;
    }
}

static void time_restarts(int megabytes, int unsynced_pages) {
    restart_times times = {megabytes, unsynced_pages, 0};
    run_in_a_case(restart_often, &times);
    printf("%9d %15d %12.1f\n", megabytes, unsynced_pages, times.seconds * 1e6);
}

/* ---- Syncs among many unsynced changes */

enum { FEW_CHANGES = 2000, MANY_CHANGES = 10 * FEW_CHANGES, GROWTH_ROUNDS = 3 };

static int open_numbered(const char *suffix, int number, int flags) {
    char path[32];
    snprintf(path, sizeof path, "%d%s", number, suffix);
    int file = open(path, flags, 0600);
    require(file >= 0, "a file did not open");
    return file;
}

static void write_through(int count) {
    int plain = open_numbered("", 0, O_WRONLY | O_CREAT);
    int synced = open_numbered("", 0, O_WRONLY | O_DSYNC);
    for (int i = 0; i < count; i++)
        require(pwrite(plain, "x", 1, PAGE + i) + pwrite(synced, "y", 1, 0) == 2, "a write failed");
    close(plain), close(synced);
}

static void sync_files_in_reverse(int count) {
    for (int i = 0; i < count; i++)
        close(open_numbered("", i, O_WRONLY | O_CREAT));
    while (count--) {
        int file = open_numbered("", count, O_WRONLY);
        require(write(file, "x", 1) == 1 && !fsync(file) && !close(file), "a sync failed");
    }
}

static void sync_folders(int count) {
    char path[32];
    for (int i = 0; i < count; i++) {
        snprintf(path, sizeof path, "%d", i);
        require(!mkdir(path, 0700), "a folder was not made");
        close(open_numbered("/file", i, O_WRONLY | O_CREAT));
    }
    for (int i = 0; i < count; i++) {
        int folder = open_numbered("", i, O_RDONLY);
        require(!fsync(folder) && !close(folder), "a sync failed");
    }
}

typedef struct {
    void (*work)(int count);
    int count;
    double best;
} growth_time;

static void work_and_restart(gsy_case *t, void *data) {
    growth_time *time = data;
    require(!chdir(gsy_disk(t)), "there is no disk");
    double started = cpu_seconds();
    time->work(time->count);
    gsy_disk_restart(t);
    keep_best(&time->best, started);
}

static void time_growth(const char *name, void (*work)(int count)) {
    growth_time few = {work, FEW_CHANGES, 0}, many = {work, MANY_CHANGES, 0};
    for (int round = 0; round < GROWTH_ROUNDS; round++) {
        run_in_a_case(work_and_restart, &few);
        run_in_a_case(work_and_restart, &many);
    }
    printf("%-24s %10.1f %10.1f %7.1f\n", name, few.best * 1e3, many.best * 1e3,
           many.best / few.best);
}

int main(void) {
    printf("%-24s %10s %10s %7s\n", "SQLite, us a commit", "bare tmpfs", "simulated", "ratio");
    compare_commits("rollback journal, EXTRA", "PRAGMA synchronous=EXTRA");
    compare_commits("WAL, FULL", "PRAGMA synchronous=FULL; PRAGMA journal_mode=WAL");
    printf("\n%9s %15s %12s\n", "store, MB", "unsynced pages", "restart, us");
    time_restarts(1, 10);
    time_restarts(100, 10);
    time_restarts(100, 100);
    time_restarts(100, 1000);
    printf("\n%-24s %10d %10d %7s\n", "syncs, ms", FEW_CHANGES, MANY_CHANGES, "ratio");
    time_growth("O_DSYNC among writes", write_through);
    time_growth("files, in reverse", sync_files_in_reverse);
    time_growth("folders", sync_folders);
    return 0;
}
