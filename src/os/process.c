/* What /proc tells of a process. */
#include "os/os.h"

#include "os/kernel.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PROC_PATH_SIZE = 320, PROC_LINE_SIZE = 512, LISTING_SIZE = 2048 };

pid_t gsy_own_process(void) { return (pid_t)GSY_KERNEL(SYS_getpid); }

static void name_proc_file(char path[PROC_PATH_SIZE], pid_t process, const char *name) {
    snprintf(path, PROC_PATH_SIZE, "/proc/%d/%s", (int)(process ? process : gsy_own_process()),
             name);
}

/* A newline in a thread's name does not end it. */
static bool read_proc_line(const char *path, char line[PROC_LINE_SIZE]) {
    FILE *file = fopen(path, "re");
    line[file ? fread(line, 1, PROC_LINE_SIZE - 1, file) : 0] = 0;
    if (file) fclose(file);
    return *line;
}

gsy_process_state gsy_state_of_process(pid_t process) {
    char path[PROC_PATH_SIZE], line[PROC_LINE_SIZE];
    gsy_process_state state = GSY_BLOCKED;
    name_proc_file(path, process, "task");
    DIR *threads = opendir(path);
    for (const struct dirent *thread; threads && !state && (thread = readdir(threads));) {
        if (*thread->d_name == '.') continue;
        snprintf(path, sizeof path, "/proc/%d/task/%s/stat", (int)process, thread->d_name);
        /* The state follows the thread's name, which is in brackets and may hold anything. */
        const char *name_end = read_proc_line(path, line) ? strrchr(line, ')') : NULL;
        if (!name_end || !name_end[1]) continue;
        if (name_end[2] == 'R') state = GSY_RUNNABLE;
        if (name_end[2] == 'T' || name_end[2] == 't') state = GSY_SUSPENDED;
    }
    if (threads) closedir(threads);
    return state;
}

uint64_t gsy_processor_time_ns(pid_t process) {
    clockid_t clock;
    return clock_getcpuclockid(process, &clock) == 0 ? gsy_clock_ns(clock) : 0;
}

/* The line holds counts of pages: all, those resident, and those of them that are shared. */
uint64_t gsy_private_bytes(pid_t process) {
    char path[PROC_PATH_SIZE], line[PROC_LINE_SIZE], *rest = line;
    uint64_t pages[3];
    name_proc_file(path, process, "statm");
    if (!read_proc_line(path, line)) return 0;
    for (size_t i = 0; i < GSY_COUNT(pages); i++)
        pages[i] = strtoull(rest, &rest, 10);
    return (pages[1] - GSY_MIN(pages[1], pages[2])) * (uint64_t)getpagesize();
}

/* A folder has two links, and one more for each folder in it. */
size_t gsy_thread_count(pid_t process) {
    char path[PROC_PATH_SIZE];
    struct stat status = {0};
    name_proc_file(path, process, "task");
    return stat(path, &status) == 0 && status.st_nlink > 2 ? status.st_nlink - 2 : 1;
}

bool gsy_is_debugged(void) {
    char line[PROC_LINE_SIZE];
    FILE *file = fopen("/proc/self/status", "re");
    bool is_traced = false;
    while (file && fgets(line, sizeof line, file))
        is_traced |= strncmp(line, "TracerPid:\t", 11) == 0 && line[11] != '0';
    if (file) fclose(file);
    return is_traced;
}

/* It may run in the trap, and so allocates nothing. On 64 bits, the kernel's entries are libc's. */
int gsy_find_descriptor(bool (*passes)(int descriptor, const void *context), const void *context) {
    _Alignas(struct dirent) char entries[LISTING_SIZE];
    long folder = GSY_KERNEL(SYS_openat, AT_FDCWD, "/proc/self/fd", O_DIRECTORY | O_CLOEXEC), size;
    int found = -1;
    while (found < 0 && (size = GSY_KERNEL(SYS_getdents64, folder, entries, sizeof entries)) > 0)
        for (long at = 0; found < 0 && at < size;) {
            const struct dirent *entry = (const void *)(entries + at);
            int descriptor = (int)strtol(entry->d_name, NULL, 10);
            if (*entry->d_name != '.' && descriptor != folder && passes(descriptor, context))
                found = descriptor;
            at += entry->d_reclen;
        }
    GSY_KERNEL(SYS_close, folder);
    return found;
}
