#include "node.h"

#include <dirent.h>
#include <grp.h>
#include <linux/capability.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/prctl.h>

MODE(special, exit_with) { exit((int)strtol(argument, NULL, 10)); }

MODE(as_on_linux, fork_and_wait) {
    int ends[2];
    pid_t parent = getpid(), told = 0;
    siginfo_t info = {0};
    EXPECT(pipe(ends), 0);
    pid_t child = fork();
    if (!child)
        _exit(read(ends[0], &told, sizeof told) && told == getpid() && getppid() == parent ? 7 : 1);
    EXPECT(waitpid(child, NULL, WNOHANG), 0);
    EXPECT(write(ends[1], &child, sizeof child), sizeof child);
    EXPECT(waitid(P_PID, (id_t)child, &info, WEXITED | WNOWAIT), 0);
    HOLDS(info.si_pid == child && info.si_status == 7 && info.si_code == CLD_EXITED);
    EXPECT(status_of(child), 7);
    EXPECT(wait(NULL), -ECHILD);
    EXPECT(kill(child, 0), -ESRCH);
}

MODE(as_on_linux, spawning) {
    pid_t child;
    EXPECT(posix_spawn(&child, own_path, NULL, NULL, (char *[]){own_path, "exit_with", "5", NULL},
                       environ),
           0);
    EXPECT(status_of(child), 5);
    EXPECT(posix_spawn(&child, "./missing", NULL, NULL, (char *[]){"missing", NULL}, environ),
           ENOENT);
    child = vfork(); /* NOLINT(clang-analyzer-security.insecureAPI.vfork): it is what is tested */
    if (!child) _exit(6);
    EXPECT(status_of(child), 6);
}

MODE(as_on_linux, killing_children) {
    const int signals[] = {SIGKILL, SIGTERM};
    for (int i = 0; i < 4; i++) {
        pid_t child = fork();
        if (!child) _exit(pause());
        EXPECT(setpgid(child, child), 0);
        nap(i / 2);
        EXPECT(kill(i < 2 ? child : -child, signals[i % 2]), 0);
        EXPECT(status_of(child), 128 + signals[i % 2]);
    }
}

MODE(as_on_linux, ignoring_children) {
    signal(SIGCHLD, SIG_IGN);
    pid_t child = fork();
    if (!child) _exit(0);
    EXPECT(wait(NULL), -ECHILD);
    EXPECT(kill(child, 0), -ESRCH);
}

MODE(as_on_linux, signal_at_parents_death) {
    int ready[2], held[2];
    char byte;
    EXPECT(pipe(ready) | pipe(held), 0);
    pid_t child = fork();
    if (!child && !fork()) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        _exit(write(ready[1], "x", 1) == 1 && pause());
    }
    if (!child) _exit(read(ready[0], &byte, 1) != 1);
    close(held[1]);
    EXPECT(status_of(child), 0);
    EXPECT(read(held[0], &byte, 1), 0);
}

MODE(simulated, daemonising) {
    EXPECT(daemon(1, 1), 0);
    nap(5);
    EXPECT(getsid(0), getpid());
    EXPECT(getppid(), 1);
}

MODE(as_on_linux, shell_script) {
    FILE *out = fopen("script", "w");
    fputs("#!/bin/sh\nset -e\nmkdir -p a/b\necho one two | tr ' ' '\\n' | sort -r >a/b/words\n"
          "sleep 0.01 &\nwait\nmv a/b/words a\ntest \"$(head -1 a/words)\" = two\nrm -r a\necho "
          "done\n",
          out);
    fclose(out);
    EXPECT(chmod("script", 0700), 0);
    EXPECT(execl("./script", "script", NULL), 0);
}

MODE(as_on_linux, file_locks) {
    int file = open("lock", O_RDWR | O_CREAT, 0600);
    struct flock whole = {.l_type = F_WRLCK};
    EXPECT(flock(file, LOCK_EX) | fcntl(file, F_SETLK, &whole), 0);
    pid_t child = fork();
    if (!child) {
        close(file);
        file = open("lock", O_RDWR);
        _exit(flock(file, LOCK_EX) || fcntl(file, F_SETLKW, &whole));
    }
    nap(2);
    EXPECT(waitpid(child, NULL, WNOHANG), 0);
    close(file);
    EXPECT(status_of(child), 0);
}

static int lock_byte(int file, int offset) {
    return fcntl(file, F_SETLKW, &(struct flock){F_WRLCK, SEEK_SET, offset, 1, 0}) ? errno : 0;
}

MODE(as_on_linux, deadlock_of_locks) {
    int file = open("lock", O_RDWR | O_CREAT, 0600), ends[2];
    char byte;
    EXPECT(pipe(ends) | lock_byte(file, 0), 0);
    pid_t child = fork();
    if (!child) _exit(lock_byte(file, 1) || write(ends[1], "x", 1) != 1 ? 1 : lock_byte(file, 0));
    EXPECT(read(ends[0], &byte, 1), 1);
    int error = lock_byte(file, 1);
    close(file);
    EXPECT(error + status_of(child), EDEADLK);
}

static bool lists_id(const char *path, pid_t id) {
    bool is_found = false;
    DIR *folder = opendir(path);
    for (const struct dirent *entry; (entry = readdir(folder));)
        is_found |= strtol(entry->d_name, NULL, 10) == id;
    closedir(folder);
    return is_found;
}

static void *sleep_on(void *data) { return pause() ? data : NULL; }

MODE(as_on_linux, processes_in_proc) {
    char name[32] = "", text[256] = "", wanted[64];
    pid_t child = fork();
    if (!child) _exit(pause());
    HOLDS(readlink("/proc/self", name, sizeof name) > 0 && strtol(name, NULL, 10) == getpid());
    HOLDS(lists_id("/proc", child) && lists_id("/proc/self/task", getpid()));
    snprintf(name, sizeof name, "%d", child);
    int folder = openat(open("/proc", O_RDONLY), name, O_RDONLY);
    HOLDS(read(openat(folder, "stat", O_RDONLY), text, sizeof text - 1) > 0);
    int size = snprintf(wanted, sizeof wanted, "%d (programs_node) ", child);
    HOLDS(strncmp(text, wanted, (size_t)size) == 0);
    EXPECT(strtol(text + size + 1, NULL, 10), getpid());
    EXPECT(kill(child, SIGKILL) + status_of(child), 128 + SIGKILL);
    HOLDS(!lists_id("/proc", child));
    pthread_t other = start_thread(sleep_on, NULL);
    EXPECT(pthread_setname_np(other, "other") | pthread_getname_np(other, name, sizeof name), 0);
    EXPECT(strcmp(name, "other"), 0);
}

/* ---- Daemons that end while a helper lives */

static void leave_helper(void) {
    if (!fork()) _exit(pause());
}

MODE(special, daemon_exits) {
    EXPECT(daemon(1, 1), 0);
    nap(1);
    leave_helper();
    exit(3);
}

MODE(special, server_quits) {
    leave_helper();
    accept(bound_socket(SOCK_STREAM, "0.0.0.0", 7000), NULL, NULL);
}

/* As a script does that needs a server for a moment. */
MODE(special, daemon_is_stopped) {
    pid_t parent = fork();
    if (parent) {
        nap(2);
        EXPECT(kill(parent + 1, SIGTERM), 0);
    } else if (fork()) {
        _exit(0);
    } else {
        bound_socket(SOCK_STREAM, "0.0.0.0", 7000);
    }
    pause();
}

MODE(special, orphan_exits) {
    if (fork()) pause();
    if (fork()) _exit(0);
    if (argument) bound_socket(SOCK_STREAM, "0.0.0.0", 7000);
    catch_signal(SIGUSR1, 0);
    raise(SIGUSR1);
    nap(1);
    exit(3);
}

static void *pause_for_ever(void *unused) {
    while (pause())
        continue;
    return unused;
}

MODE(as_on_linux, gives_up_root) {
    uid_t ids[3];
    gid_t groups[2];
    struct stat status;
    struct ucred peer;
    int ends[2];
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, getpid()};
    EXPECT(syscall(SYS_capget, &header, (struct __user_cap_data_struct[2]){0}), 0);
    EXPECT(header.pid, getpid());
    if (geteuid()) {
        EXPECT(setuid(0), -EPERM);
        return;
    }
    EXPECT(fchown(creat("given", 0600), 5, 6) | chown("given", (uid_t)-1, 4), 0);
    HOLDS(!stat("given", &status) && status.st_uid == 5 && status.st_gid == 4);
    EXPECT(chown("missing", 5, 6), -ENOENT);
    start_thread(pause_for_ever, NULL);
    EXPECT(chmod(".", 0777) | setgroups(1, &(gid_t){7}) | setgid(8) | seteuid(9), 0);
    HOLDS(!getresuid(ids, ids + 1, ids + 2) && ids[0] == 0 && ids[1] == 9 && ids[2] == 0);
    EXPECT(setgid(0), -EPERM);
    EXPECT(seteuid(0) | setreuid(9, 10), 0);
    HOLDS(!getresuid(ids, ids + 1, ids + 2) && ids[0] == 9 && ids[1] == 10 && ids[2] == 10);
    EXPECT(setuid(0), -EPERM);
    EXPECT(setgroups(0, NULL), -EPERM);
    HOLDS(getgroups(2, groups) == 1 && *groups == 7 && getgid() == 8 && getegid() == 8);
    HOLDS(!fstat(creat("own", 0600), &status) && status.st_uid == 10 && status.st_gid == 8);
    HOLDS(!socketpair(AF_UNIX, SOCK_STREAM, 0, ends) &&
          !getsockopt(*ends, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) &&
          peer.uid == 10 && peer.pid == getpid());
    pid_t child = fork();
    if (!child) _exit((int)getuid());
    EXPECT(status_of(child), 9);
}
