/* Starting a node's program. */
#include "programs/computer.h"

#include "case/tally.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LAUNCH_STACK_SIZE = 1 << 16, CALL_CLOSE_RANGE = 436, SHOWN_DESCRIPTOR_LIMIT = 16384 };

/* LeakSanitizer needs ptrace for itself, and libuv tries io_uring unless it is told not to. */
static const char *const own_variables[] = {
    "PWD=" GSY_DISK_PATH,          "HOME=" GSY_DISK_PATH, "TMPDIR=/tmp", "TZ=UTC0",
    "LSAN_OPTIONS=detect_leaks=0", "UV_USE_IO_URING=0"};

/* The new process shares this memory until its execve. */
typedef struct {
    char path[PATH_MAX];
    const char *const *command_line, **environment;
    const gsy_computer *computer;
    uint32_t is_traced;
    long error;
    bool has_random_layout;
} launching;

/* ---- Finding it */

static bool is_executable(const char *path) {
    struct stat status;
    return !GSY_KERNEL(SYS_newfstatat, AT_FDCWD, path, &status) && S_ISREG(status.st_mode) &&
           !GSY_KERNEL(SYS_access, path, X_OK);
}

/* A relative path starts from the test's folder, or else from the node's disk. */
static bool find_program(const gsy_computer *computer, const char *name, char path[PATH_MAX]) {
    char here[PATH_MAX] = "";
    GSY_KERNEL(SYS_getcwd, here, sizeof here);
    if (strchr(name, '/')) {
        snprintf(path, PATH_MAX, "%.2000s%s%.2000s", *name == '/' ? "" : here,
                 *name == '/' ? "" : "/", name);
        if (*name == '/' || is_executable(path)) return is_executable(path);
        snprintf(path, PATH_MAX, "%s/%.2000s", computer->disk.folder, name);
        bool is_on_disk = is_executable(path);
        snprintf(path, PATH_MAX, "%s", name);
        return is_on_disk;
    }
    const char *folder = getenv("PATH");
    for (folder = folder ? folder : "/usr/bin:/bin";; folder += strcspn(folder, ":") + 1) {
        int size = (int)strcspn(folder, ":");
        snprintf(path, PATH_MAX, "%.1000s%s%.*s/%.1000s", *folder == '/' ? "" : here,
                 *folder == '/' ? "" : "/", GSY_MIN(size, 2000), folder, name);
        if (is_executable(path)) return true;
        if (!folder[size]) return false;
    }
}

/* ---- In the new process, which has no thread-locals of its own, and so keeps out of libc */

#define IN_NEW_PROCESS \
    __attribute__((no_sanitize("address", "thread", "undefined"), no_stack_protector))

/* Nothing reads /dev/full, so a write to it is known for output. */
IN_NEW_PROCESS static void set_descriptors(void) {
    GSY_KERNEL(CALL_CLOSE_RANGE, 0, UINT_MAX);
    GSY_KERNEL(SYS_openat, AT_FDCWD, "/dev/null", O_RDONLY);
    GSY_KERNEL(SYS_openat, AT_FDCWD, "/dev/full", O_WRONLY);
    GSY_KERNEL(SYS_dup, STDOUT_FILENO);
}

IN_NEW_PROCESS static void set_limits(void) {
    static const struct rlimit none;
    struct rlimit limit;
    GSY_KERNEL(SYS_setrlimit, RLIMIT_CORE, &none);
    GSY_KERNEL(SYS_getrlimit, RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max = GSY_MIN(limit.rlim_max, SHOWN_DESCRIPTOR_LIMIT);
    GSY_KERNEL(SYS_setrlimit, RLIMIT_NOFILE, &limit);
    GSY_KERNEL(SYS_umask, S_IWGRP | S_IWOTH);
}

IN_NEW_PROCESS static int become_program(void *data) {
    static const uint64_t default_action[4], no_signals;
    launching *launch = data;
    GSY_KERNEL(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
    GSY_KERNEL(SYS_setpgid, 0, 0);
    set_descriptors();
    set_limits();
    for (int signal = 1; signal < NSIG; signal++)
        GSY_KERNEL(SYS_rt_sigaction, signal, default_action, NULL, sizeof(gsy_signals));
    GSY_KERNEL(SYS_rt_sigprocmask, SIG_SETMASK, &no_signals, NULL, sizeof no_signals);
    launch->has_random_layout = GSY_KERNEL(SYS_personality, ADDR_NO_RANDOMIZE) < 0;
    GSY_KERNEL(SYS_prctl, PR_SET_TSC, PR_TSC_SIGSEGV);
    while (!__atomic_load_n(&launch->is_traced, __ATOMIC_ACQUIRE))
        GSY_KERNEL(SYS_futex, &launch->is_traced, GSY_FUTEX_WAIT, 0);
    launch->error = GSY_KERNEL(SYS_chdir, launch->computer->disk.folder);
    if (!launch->error) launch->error = gsy_install_filter();
    if (!launch->error)
        launch->error =
            GSY_KERNEL(SYS_execve, launch->path, launch->command_line, launch->environment);
    return 1;
}

/* ---- In the simulator */

static bool is_own_variable(const char *variable) {
    for (size_t i = 0; i < GSY_COUNT(own_variables); i++)
        if (strncmp(variable, own_variables[i], strcspn(own_variables[i], "=") + 1) == 0)
            return true;
    return false;
}

static const char **environment_for_node(gsy_case *t) {
    size_t count = 0;
    while (environ && environ[count])
        count++;
    const char **all = gsy_alloc(t, sizeof own_variables + (count + 1) * sizeof *all);
    const char **next =
        (const char **)memcpy(all, own_variables, sizeof own_variables) + GSY_COUNT(own_variables);
    for (size_t i = 0; i < count; i++)
        if (!is_own_variable(environ[i])) *next++ = environ[i];
    return all;
}

static gsy_task *start_traced(gsy_computer *computer, launching *launch) {
    static _Alignas(16) char stack[LAUNCH_STACK_SIZE];
    gsy_signals all = UINT64_MAX, mask;
    GSY_KERNEL(SYS_rt_sigprocmask, SIG_SETMASK, &all, &mask, sizeof mask);
    pid_t real = clone(become_program, stack + sizeof stack, CLONE_VM | SIGCHLD, launch);
    long result = real < 0 ? -errno : real;
    GSY_KERNEL(SYS_rt_sigprocmask, SIG_SETMASK, &mask, NULL, sizeof mask);
    computer->real_group = (pid_t)gsy_must(computer, result, "get a process");
    GSY_KERNEL(SYS_setpgid, real, real);
    gsy_program *program = gsy_add_program(computer, NULL, real);
    program->is_main = true;
    gsy_task *task = gsy_add_task(program, real, program->id);
    gsy_must(computer,
             GSY_KERNEL(SYS_ptrace, PTRACE_SEIZE, real, 0,
                        PTRACE_O_EXITKILL | PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACESECCOMP |
                            PTRACE_O_TRACEEXEC | PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK |
                            PTRACE_O_TRACEVFORK),
             "be traced");
    __atomic_store_n(&launch->is_traced, 1, __ATOMIC_RELEASE);
    GSY_KERNEL(SYS_futex, &launch->is_traced, GSY_FUTEX_WAKE, 1);
    return task;
}

void gsy_launch(gsy_computer *computer, const char *const *command_line) {
    gsy_case *t = computer->sim->t;
    int node = computer->node->id;
    launching *launch = gsy_alloc(t, sizeof *launch);
    if (!find_program(computer, *command_line, launch->path))
        gsy_misuse(t, "the program `%s` of node %d is %s", *command_line, node,
                   strchr(*command_line, '/') ? "missing, or not executable" : "not on PATH");
    launch->command_line = command_line;
    launch->environment = environment_for_node(t);
    launch->computer = computer;
    gsy_task *task = start_traced(computer, launch);
    int status = gsy_await_stop(task, PTRACE_CONT, 0);
    while (WIFSTOPPED(status) && gsy_event_of(status) != PTRACE_EVENT_EXEC && !launch->error)
        status = gsy_resume_task(task, PTRACE_CONT, 0, 0);
    if (launch->error == -ENOEXEC || launch->error == -ENOENT || launch->error == -E2BIG ||
        launch->error == -EACCES)
        gsy_misuse(t, "the program `%s` of node %d cannot be run: %s", *command_line, node,
                   strerror((int)-launch->error));
    gsy_must(computer, launch->error ? launch->error : WIFSTOPPED(status) ? 0 : -ESRCH, "start");
    if (launch->has_random_layout)
        gsy_remark(t, "programs had random addresses, since this system forbids `personality` to "
                      "turn that off");
    gsy_prepare_image(task);
    gsy_plan_hold_up(task);
    gsy_await_debugger(task);
}
