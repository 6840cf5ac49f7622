/* Files, clocks, randomness, and ways to go wrong. */
#include "node.h"

#include <dirent.h>
#include <sched.h>
#include <setjmp.h>
#include <sys/auxv.h>
#include <sys/inotify.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/time.h>

MODE(as_on_linux, files) {
    struct stat status;
    char text[16] = "";
    EXPECT(mkdir("folder", 0700), 0);
    int folder = open("folder", O_RDONLY),
        file = openat(folder, "a", O_RDWR | O_CREAT | O_EXCL, 0600), count = 0;
    EXPECT(open("folder/a", O_RDWR | O_CREAT | O_EXCL, 0600), -EEXIST);
    EXPECT(pwrite(file, "abc", 3, 5), 3);
    EXPECT(fsync(file) | fsync(folder) | ftruncate(file, 7) | link("folder/a", "b") |
               symlink("b", "c"),
           0);
    HOLDS(!stat("c", &status) && status.st_size == 7 && status.st_nlink == 2);
    EXPECT(rmdir("folder"), -ENOTEMPTY);
    EXPECT(renameat(folder, "a", folder, "d") | unlink("b"), 0);
    EXPECT(open("c", O_RDONLY), -ENOENT);
    HOLDS(read(file, text, sizeof text) == 7 && memcmp(text, "\0\0\0\0\0ab", 7) == 0);
    DIR *listing = fdopendir(folder);
    while (readdir(listing))
        count++;
    closedir(listing);
    EXPECT(count, 3);
}

MODE(as_on_linux, named_pipe) {
    char byte;
    EXPECT(mkfifo("pipe", 0600), 0);
    EXPECT(open("pipe", O_WRONLY | O_NONBLOCK), -ENXIO);
    int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    EXPECT(write(open("pipe", O_WRONLY), "x", 1), 1);
    EXPECT(read(reader, &byte, 1), 1);
}

MODE(simulated, own_folders) {
    char path[64];
    EXPECT(access("/tmp", W_OK) | access("/var/tmp/", W_OK) | access("/var/run", W_OK), 0);
    HOLDS(getcwd(path, sizeof path) && strcmp(path, "/gainsay") == 0);
    HOLDS(creat("/gainsay/a", 0600) >= 0 && !access("a", F_OK));
    HOLDS(creat("/tmp/gainsay-test-of-a-node", 0600) >= 0 && !chdir("/tmp") &&
          !access("gainsay-test-of-a-node", F_OK));
    EXPECT(rename("/tmp/gainsay-test-of-a-node", "/gainsay/b"), -EXDEV);
}

MODE(simulated, clocks) {
    struct timeval now;
    struct rusage usage;
    long start = clock_ms(CLOCK_MONOTONIC);
    EXPECT(time(NULL), 1800000000);
    uint64_t cycles = __builtin_ia32_rdtsc();
    nap(3600000);
    EXPECT((__builtin_ia32_rdtsc() - cycles) / 2000000000, 3600);
    EXPECT(clock_ms(CLOCK_MONOTONIC) - start, 3600001);
    HOLDS(!gettimeofday(&now, NULL) && now.tv_sec == 1800003600);
    EXPECT(syscall(SYS_time, NULL), 1800003600);
    HOLDS(!getrusage(RUSAGE_SELF, &usage) && !usage.ru_maxrss && !usage.ru_utime.tv_usec);
    EXPECT(sysconf(_SC_NPROCESSORS_ONLN), 2);
    EXPECT(getpid(), 1001);
    EXPECT(syscall(SYS_statx, AT_FDCWD, ".", 0, 0, NULL), -ENOSYS);
}

MODE(special, randomness) {
    uint64_t words[3];
    EXPECT(getrandom(words, 8, 0) + read(open("/dev/urandom", O_RDONLY), words + 1, 8), 16);
    memcpy(words + 2, (char *)getauxval(AT_RANDOM), 8); /* NOLINT(performance-no-int-to-ptr) */
    printf("%016lx %016lx %016lx\n", words[0], words[1], words[2]);
}

static __attribute__((noinline)) void store_nowhere(void) {
    *(volatile char *)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;
}

MODE(special, crash) { store_nowhere(); }

MODE(special, child_aborts) {
    if (!fork()) abort();
    pause();
}

MODE(special, hang) {
    while (!caught)
        continue;
}

MODE(special, wait_for_writer) { EXPECT(mkfifo("pipe", 0600) || open("pipe", O_RDONLY), 0); }

MODE(special, inotify) { inotify_init1(0); }
MODE(special, change_file) { EXPECT(creat(argument, 0600), 0); }

MODE(special, start_once) {
    int file = open("lock", O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (file < 0) {
        puts("the lock is stale");
        exit(1);
    }
    sync();
    pause();
}

/* It waits only while its file is whole. */
MODE(special, rewrite) {
    int file = open("data", O_WRONLY | O_CREAT, 0600);
    printf("%ld\n", (long)lseek(file, 0, SEEK_END));
    fflush(stdout);
    for (;; nap(1)) {
        EXPECT(ftruncate(file, 0), 0);
        EXPECT(pwrite(file, "a", 1, 0), 1);
    }
}

static sigjmp_buf before_fault;

static void handle_fault(int signal) {
    if (strcmp(argument, "recovers") == 0) siglongjmp(before_fault, signal);
    _exit(1);
}

MODE(special, child_handles_fault) {
    int flags = strcmp(argument, "unblocked") == 0 ? SA_NODEFER : 0;
    if (fork()) pause();
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = handle_fault, .sa_flags = flags}, NULL);
    if (!sigsetjmp(before_fault, 1)) store_nowhere();
    exit(1);
}

/* As a sanitizer does, it writes with a call of its own, unless it is to be taken for data. */
MODE(special, report) {
    static const char line[] = "a.c:1:2: runtime error: signed integer overflow\n";
    long number = SYS_write, file = open("log", O_WRONLY | O_CREAT, 0600);
    if (strcmp(argument, "null") == 0) file = dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    if (strcmp(argument, "closed") == 0) close((int)(file = STDERR_FILENO));
    if (strcmp(argument, "data") == 0)
        EXPECT(write((int)file, line, sizeof line - 1), sizeof line - 1);
    else
        __asm__ volatile("syscall"
                         : "+a"(number)
                         : "D"(file), "S"(line), "d"(sizeof line - 1)
                         : "rcx", "r11", "memory");
    pause();
}

MODE(special, terminal) { posix_openpt(O_RDWR); }

static const char *text_of(const char *path, char text[64]) {
    EXPECT(read(open(path, O_RDONLY), memset(text, 0, 64), 63) > 0, 1);
    return text;
}

MODE(special, boot) {
    char text[64];
    text_of("/proc/sys/kernel/random/uuid", text);
    printf("%d %.0f %.8s\n", getpid(), strtod(text_of("/proc/uptime", text), NULL),
           text_of("/proc/sys/kernel/random/boot_id", (char[64]){0}));
    pause();
}

/* It lasts for several of the simulator's ticks. */
MODE(simulated, nothing_cuts_a_listing_short) {
    static char bytes[1 << 20];
    int folder = open("/usr/bin", O_RDONLY), zeros = open("/dev/zero", O_RDONLY);
    long size = syscall(SYS_getdents64, folder, bytes, sizeof bytes);
    for (int i = 0; i < 50; i++)
        EXPECT(lseek(folder, 0, SEEK_SET) + syscall(SYS_getdents64, folder, bytes, sizeof bytes),
               size);
    EXPECT(lseek(folder, 0, SEEK_SET) + syscall(SYS_getdents64, folder, bytes, 1), -EINVAL);
    bytes[sizeof bytes - 2] = 1;
    EXPECT(read(zeros, bytes, sizeof bytes - 1), sizeof bytes - 1);
    HOLDS(!*bytes && memcmp(bytes, bytes + 1, sizeof bytes - 1) == 0);
}

static long affinity_of(pid_t id) {
    long mask = 0;
    return syscall(SYS_sched_getaffinity, id, sizeof mask, &mask) < 0 ? -1 : mask;
}

MODE(simulated, affinity) {
    EXPECT(affinity_of(0), 3);
    EXPECT(syscall(SYS_sched_setaffinity, 0, sizeof(long), &(long){4}), -EINVAL);
    EXPECT(syscall(SYS_sched_setaffinity, getpid(), sizeof(long), &(long){6}), 0);
    EXPECT(affinity_of(getpid()), 2);
    EXPECT(sched_getcpu(), 1);
    EXPECT(affinity_of(99999), -ESRCH);
    pid_t child = fork();
    if (!child) _exit((int)affinity_of(0));
    EXPECT(status_of(child), 2);
}

MODE(simulated, times_of_files) {
    static const char *const paths[] = {"a", "/tmp/gainsay-a", "/run/gainsay-a",
                                        "/dev/shm/gainsay-a"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        struct stat status;
        int file = open(paths[i], O_RDWR | O_CREAT | O_EXCL, 0600);
        HOLDS(!fstat(file, &status) && status.st_mtime == time(NULL) && status.st_ino < 100);
        nap(2000);
        HOLDS(write(file, "x", 1) == 1 && !fstat(file, &status) && status.st_mtime == time(NULL));
        nap(2000);
        EXPECT(unlink(paths[i]) | fchmod(file, 0644) | fstat(file, &status), 0);
        HOLDS(status.st_ctime == time(NULL) && status.st_mtime == time(NULL) - 2);
    }
    struct stat status;
    int ends[2];
    HOLDS(!pipe(ends) && !fstat(*ends, &status) && status.st_ino < 100);
}

/* The argument is a real folder in /tmp, with a file `real`. */
MODE(special, add_to_real_folder) {
    int count = 0;
    DIR *folder = opendir(argument);
    HOLDS(openat(dirfd(folder), "a", O_WRONLY | O_CREAT, 0600) >= 0 && !chdir(argument));
    EXPECT(mkdir("b", 0700) | access("real", F_OK) | rename("a", "b/a"), 0);
    while (readdir(folder))
        count++;
    closedir(folder);
    EXPECT(count, 4);
}

MODE(as_on_linux, limit_on_file_size) {
    int file = creat("a", 0600);
    struct rlimit limit;
    catch_signal(SIGXFSZ, 0);
    EXPECT(getrlimit(RLIMIT_FSIZE, &limit), 0);
    EXPECT(setrlimit(RLIMIT_FSIZE, &(struct rlimit){2, limit.rlim_max}), 0);
    long first = write(file, "abc", 3), second = write(file, "c", 1);
    HOLDS(errno == EFBIG && !setrlimit(RLIMIT_FSIZE, &limit));
    HOLDS(first == 2 && second == -1 && caught == 1);
}

MODE(simulated, overruns_of_a_timer) {
    timer_t timer;
    struct signalfd_siginfo info = {0};
    sigset_t set = block_signal(SIGRTMIN);
    int signals = signalfd(-1, &set, SFD_NONBLOCK);
    timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_signo = SIGRTMIN}, &timer);
    timer_settime(timer, 0, &(struct itimerspec){{1, 0}, {1, 0}}, NULL);
    nap(3500);
    HOLDS(read(signals, &info, sizeof info) > 0 && info.ssi_overrun == 2);
    EXPECT(read(signals, &info, sizeof info), -EAGAIN);
}

MODE(simulated, direct_transfers) {
    static _Alignas(512) char block[1024];
    int file = open("direct", O_RDWR | O_CREAT | O_DIRECT, 0600);
    if (file < 0 && errno == EINVAL) return; /* tmpfs before Linux 6.6 */
    EXPECT(write(file, block, 100), -EINVAL);
    EXPECT(write(file, block + 1, 512), -EINVAL);
    EXPECT(write(file, block, 512), 512);
    EXPECT(pwrite(file, block, 512, 100), -EINVAL);
    EXPECT(pread(file, block, 100, 0), -EINVAL);
    EXPECT(read(file, block, 100), 0);
    EXPECT(pread(file, block, 1024, 0), 512);
}

/* It aborts if a value that it has synced is gone. If a sync fails, it stores the value again. */
MODE(special, stores_again) {
    int file = open("data", O_RDWR | O_CREAT, 0600);
    if (ftruncate(file, 1) || fsync(file)) exit(1);
    volatile char *view = mmap(NULL, 1, PROT_WRITE, MAP_SHARED, file, 0);
    if (!access("synced", F_OK) && *view != 'x') abort();
    nap(5);
    do
        *view = 'x';
    while (msync((char *)view, 1, MS_SYNC) && puts("again") >= 0);
    fsync(creat("synced", 0600));
    pause();
}

/* A kill just after it makes its file leaves that empty. */
MODE(special, writes_its_id) {
    struct stat status;
    if (!stat("/run/gainsay-test.pid", &status)) printf("%ld\n", (long)status.st_size);
    fflush(stdout);
    nap(5);
    dprintf(creat("/run/gainsay-test.pid", 0600), "1");
    pause();
}

/* Its first two syncs are to fail. */
MODE(special, syncs_in_passing) {
    int file = open("data", O_RDWR | O_CREAT | O_DSYNC, 0600);
    char byte = 0;
    nap(10);
    EXPECT(write(file, "x", 1), -EIO);
    HOLDS(read(file, &byte, 1) == 1 && byte == 'x');
    nap(10);
    EXPECT(sync_file_range(file, 0, 0, SYNC_FILE_RANGE_WRITE | SYNC_FILE_RANGE_WAIT_AFTER), -EIO);
    puts("done");
    fflush(stdout);
    pause();
}
