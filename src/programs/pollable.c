/* A pollable is readable while a byte waits in it, and writable unless its small buffer is plugged.
 * The program makes a socket, and the simulator connects a copy of that to a listener of its own.
 */
#include "programs/pollable.h"

#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/un.h>

enum { PLUG_SIZE = 2048, CLOSINGS_AT_ONCE = 16 };

static char discarded_bytes[4 * PLUG_SIZE];

/* By a descriptor, since the folder's path may be too long for an address. */
static struct sockaddr_un address_of_listener(const gsy_computers *all) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/listener",
             all->opened_folder);
    return address;
}

void gsy_open_listener(gsy_computer *computer) {
    gsy_computers *all = computer->all;
    const char *action = "get a socket";
    all->opened_folder = (int)gsy_must(
        computer, GSY_KERNEL(SYS_openat, AT_FDCWD, all->folder, O_PATH | O_CLOEXEC), action);
    all->listener = (int)gsy_must(
        computer, GSY_KERNEL(SYS_socket, AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC), action);
    struct sockaddr_un address = address_of_listener(all);
    gsy_must(computer, GSY_KERNEL(SYS_bind, all->listener, &address, sizeof address), action);
    GSY_KERNEL(SYS_listen, all->listener, 1);
}

long gsy_open_loose_pollable(gsy_task *task, gsy_pollable *pollable, const gsy_pollable_kind *kind,
                             int flags) {
    long descriptor = GSY_PERFORM(task, SYS_socket, AF_UNIX, SOCK_STREAM | flags);
    if (descriptor < 0) return descriptor;
    struct stat status = {0};
    *pollable = (gsy_pollable){.computer = task->computer, .kind = kind, .end = -1};
    GSY_KERNEL(SYS_fstat, gsy_borrow(task, (int)descriptor), &status);
    GSY_TABLE_ADD(&task->computer->all->pollables, status.st_ino)->pollable = pollable;
    return descriptor;
}

void gsy_tie_pollable(gsy_pollable *pollable, int borrowed) {
    gsy_computer *computer = pollable->computer;
    if (pollable->link) return;
    struct sockaddr_un address = address_of_listener(computer->all);
    gsy_must(computer, GSY_KERNEL(SYS_connect, borrowed, &address, sizeof address), "get a socket");
    long end =
        GSY_KERNEL(SYS_accept4, computer->all->listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    pollable->end = (int)gsy_must(computer, end, "get a socket");
    pollable->link = &computer->pollables;
    pollable->next = computer->pollables;
    if (pollable->next) pollable->next->link = &pollable->next;
    computer->pollables = pollable;
    GSY_KERNEL(SYS_setsockopt, borrowed, SOL_SOCKET, SO_SNDBUF, &(int){1}, sizeof(int));
    GSY_KERNEL(SYS_epoll_ctl, computer->closings, EPOLL_CTL_ADD, end,
               &(struct epoll_event){.data.ptr = pollable});
}

long gsy_open_pollable(gsy_task *task, gsy_pollable *pollable, const gsy_pollable_kind *kind,
                       int flags) {
    long descriptor = gsy_open_loose_pollable(task, pollable, kind, flags);
    if (descriptor >= 0) gsy_tie_pollable(pollable, task->borrowed[task->borrowed_count - 1].fd);
    return descriptor;
}

gsy_pollable *gsy_pollable_with(const gsy_computer *computer, const struct stat *status) {
    if (!S_ISSOCK(status->st_mode)) return NULL;
    __typeof__(computer->all->pollables.entry_) found =
        GSY_TABLE_FIND(&computer->all->pollables, status->st_ino);
    return found ? found->pollable : NULL;
}

gsy_pollable *gsy_pollable_at(gsy_task *task, int descriptor, const gsy_pollable_kind *kind,
                              int *borrowed) {
    struct stat status = {0};
    GSY_KERNEL(SYS_fstat, *borrowed = gsy_borrow(task, descriptor), &status);
    gsy_pollable *pollable = gsy_pollable_with(task->computer, &status);
    return pollable && pollable->kind == kind ? pollable : NULL;
}

/* ---- Readiness */

static void send_filler(int end, size_t size) {
    GSY_KERNEL(SYS_sendto, end, discarded_bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL);
}

void gsy_make_unreadable(int borrowed) {
    GSY_KERNEL(SYS_recvfrom, borrowed, discarded_bytes, sizeof discarded_bytes, MSG_DONTWAIT);
}

/* Each byte is an edge, for those who wait for edges. */
void gsy_make_readable(gsy_pollable *pollable) {
    if (pollable->end < 0) return;
    send_filler(pollable->end, 1);
    gsy_stir(pollable->computer);
}

void gsy_make_writable(gsy_pollable *pollable) {
    if (!pollable->is_plugged || pollable->end < 0) return;
    pollable->is_plugged = false;
    gsy_make_unreadable(pollable->end);
    gsy_stir(pollable->computer);
}

void gsy_make_unwritable(gsy_pollable *pollable, int borrowed) {
    if (!pollable->is_plugged) send_filler(borrowed, PLUG_SIZE);
    pollable->is_plugged = true;
}

void gsy_mark_end_of_input(gsy_pollable *pollable) {
    if (pollable->end < 0) return;
    GSY_KERNEL(SYS_shutdown, pollable->end, SHUT_WR);
    gsy_stir(pollable->computer);
}

void gsy_hang_up(gsy_pollable *pollable) {
    if (pollable->end < 0) return;
    if (pollable->next) pollable->next->link = pollable->link;
    *pollable->link = pollable->next;
    GSY_KERNEL(SYS_close, pollable->end);
    pollable->end = -1;
    gsy_stir(pollable->computer);
}

/* The filter lets `close` through, and a process that ends makes no such call. */
void gsy_notice_closings(gsy_computer *computer) {
    struct epoll_event events[CLOSINGS_AT_ONCE];
    for (long count = CLOSINGS_AT_ONCE; count == CLOSINGS_AT_ONCE && computer->pollables;) {
        count = GSY_KERNEL(SYS_epoll_wait, computer->closings, events, CLOSINGS_AT_ONCE, 0);
        for (long i = 0; i < count; i++) {
            gsy_pollable *pollable = events[i].data.ptr;
            gsy_hang_up(pollable);
            if (pollable->kind->close) pollable->kind->close(pollable);
        }
    }
}

/* ---- Waiting */

bool gsy_is_blocking(int borrowed, int flags) {
    return !(flags & MSG_DONTWAIT) && !(GSY_KERNEL(SYS_fcntl, borrowed, F_GETFL) & O_NONBLOCK);
}

bool gsy_is_ready(int borrowed, short events) {
    return GSY_KERNEL(SYS_poll, (&(struct pollfd){borrowed, events, 0}), 1, 0) > 0;
}

/* A transfer that has made progress returns that, however its wait ends. */
long gsy_wait_for_borrowed(gsy_task *task, int borrowed, short events, int flags,
                           uint64_t timeout_ns) {
    long done = (long)task->progress, ended = done ? done : -EAGAIN;
    if (!gsy_is_blocking(borrowed, flags)) return ended;
    gsy_watch_borrowed(task, borrowed, events);
    long interrupted = timeout_ns == GSY_NO_DEADLINE ? GSY_RESTARTS : -EINTR;
    return gsy_wait_in_call(
        task, (gsy_task_wait){timeout_ns, ended, .interrupted = done ? done : interrupted});
}
