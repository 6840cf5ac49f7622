/* Reading, writing and polling, and the locks of streams. */
#undef _FORTIFY_SOURCE
#include "posix/calls.h"

#include "sched/descriptors.h"
#include "sched/futex.h"

#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/uio.h>
#include <unistd.h>

GSY_CANCELLABLE_CALL(ssize_t, read, (int fd, void *bytes, size_t size), (fd, bytes, size), SYS_read,
                     fd, bytes, size)
GSY_CANCELLABLE_CALL(ssize_t, write, (int fd, const void *bytes, size_t size), (fd, bytes, size),
                     SYS_write, fd, bytes, size)
GSY_CANCELLABLE_CALL(ssize_t, readv, (int fd, const struct iovec *pieces, int count),
                     (fd, pieces, count), SYS_readv, fd, pieces, count)
GSY_CANCELLABLE_CALL(ssize_t, writev, (int fd, const struct iovec *pieces, int count),
                     (fd, pieces, count), SYS_writev, fd, pieces, count)
GSY_CANCELLABLE_CALL(int, close, (int fd), (fd), SYS_close, fd)
GSY_CALL(int, flock, (int fd, int operation), (fd, operation), SYS_flock, fd, operation)

#ifdef __clang__
static __typeof__(read) own_read __attribute__((alias("read")));
#else
static __typeof__(read) own_read __attribute__((alias("read"), copy(read)));
#endif

bool gsy_has_lost_stand_ins(void) {
    __typeof__(read) *volatile linked = read;
    return linked != own_read;
}

static int as_eventfd_status(long size) { return size == sizeof(eventfd_t) ? 0 : -1; }

GSY_WEAK_SCHEDULED(int, eventfd_read, (int fd, eventfd_t *value), (fd, value),
                   as_eventfd_status(gsy_answer_call(self, GSY_CALL_OF(true, SYS_read, fd, value,
                                                                       sizeof *value))))
GSY_WEAK_SCHEDULED(int, eventfd_write, (int fd, eventfd_t value), (fd, value),
                   as_eventfd_status(gsy_answer_call(self, GSY_CALL_OF(true, SYS_write, fd, &value,
                                                                       sizeof value))))

/* ---- Sockets */

GSY_CANCELLABLE_CALL(ssize_t, recv, (int fd, void *bytes, size_t size, int flags),
                     (fd, bytes, size, flags), SYS_recvfrom, fd, bytes, size, flags)
GSY_CANCELLABLE_CALL(ssize_t, recvfrom,
                     (int fd, void *bytes, size_t size, int flags, __SOCKADDR_ARG from,
                      socklen_t *from_size),
                     (fd, bytes, size, flags, from, from_size), SYS_recvfrom, fd, bytes, size,
                     flags, from.__sockaddr__, from_size)
GSY_CANCELLABLE_CALL(ssize_t, recvmsg, (int fd, struct msghdr *message, int flags),
                     (fd, message, flags), SYS_recvmsg, fd, message, flags)
GSY_CANCELLABLE_CALL(ssize_t, send, (int fd, const void *bytes, size_t size, int flags),
                     (fd, bytes, size, flags), SYS_sendto, fd, bytes, size, flags)
GSY_CANCELLABLE_CALL(ssize_t, sendto,
                     (int fd, const void *bytes, size_t size, int flags, __CONST_SOCKADDR_ARG to,
                      socklen_t to_size),
                     (fd, bytes, size, flags, to, to_size), SYS_sendto, fd, bytes, size, flags,
                     to.__sockaddr__, to_size)
GSY_CANCELLABLE_CALL(ssize_t, sendmsg, (int fd, const struct msghdr *message, int flags),
                     (fd, message, flags), SYS_sendmsg, fd, message, flags)
GSY_CANCELLABLE_CALL(int, accept, (int fd, __SOCKADDR_ARG from, socklen_t *size), (fd, from, size),
                     SYS_accept, fd, from.__sockaddr__, size)
GSY_CANCELLABLE_CALL(int, accept4, (int fd, __SOCKADDR_ARG from, socklen_t *size, int flags),
                     (fd, from, size, flags), SYS_accept4, fd, from.__sockaddr__, size, flags)
GSY_CANCELLABLE_CALL(int, connect, (int fd, __CONST_SOCKADDR_ARG to, socklen_t size),
                     (fd, to, size), SYS_connect, fd, to.__sockaddr__, size)
GSY_CALL(int, listen, (int fd, int backlog), (fd, backlog), SYS_listen, fd, backlog)
GSY_CALL(int, shutdown, (int fd, int how), (fd, how), SYS_shutdown, fd, how)

/* ---- Polling */

GSY_WEAK_SCHEDULED(int, poll, (struct pollfd * entries, nfds_t count, int ms), (entries, count, ms),
                   (int)gsy_as_result(gsy_poll(self, GSY_CALL_OF(true, SYS_ppoll, entries, count),
                                               gsy_deadline_in_ms(ms), NULL)))
GSY_WEAK_SCHEDULED(int, ppoll,
                   (struct pollfd * entries, nfds_t count, const struct timespec *limit,
                    const sigset_t *mask),
                   (entries, count, limit, mask),
                   (int)gsy_as_result(gsy_poll(self, GSY_CALL_OF(true, SYS_ppoll, entries, count),
                                               gsy_deadline_in_if_any(limit), mask)))
GSY_WEAK_SCHEDULED(int, select,
                   (int end, fd_set *reads, fd_set *writes, fd_set *others, struct timeval *limit),
                   (end, reads, writes, others, limit),
                   (int)gsy_as_result(gsy_select_for(
                       self, GSY_CALL_OF(true, SYS_pselect6, end, reads, writes, others, limit))))
GSY_WEAK_SCHEDULED(
    int, pselect,
    (int end, fd_set *reads, fd_set *writes, fd_set *others, const struct timespec *limit,
     const sigset_t *mask),
    (end, reads, writes, others, limit, mask),
    (int)gsy_as_result(gsy_select(self, GSY_CALL_OF(true, SYS_pselect6, end, reads, writes, others),
                                  gsy_deadline_in_if_any(limit), mask)))
GSY_CANCELLABLE_CALL(int, epoll_wait, (int fd, struct epoll_event *events, int count, int ms),
                     (fd, events, count, ms), SYS_epoll_pwait, fd, events, count, ms)
GSY_CANCELLABLE_CALL(int, epoll_pwait,
                     (int fd, struct epoll_event *events, int count, int ms, const sigset_t *mask),
                     (fd, events, count, ms, mask), SYS_epoll_pwait, fd, events, count, ms, mask)
GSY_CALL(int, epoll_ctl, (int fd, int operation, int other, struct epoll_event *event),
         (fd, operation, other, event), SYS_epoll_ctl, fd, operation, other, event)

/* ---- Fortified forms. The original reports a buffer that is too small. */

/* NOLINTBEGIN(bugprone-reserved-identifier): glibc's names */
GSY_WEAK_SCHEDULED_IF(size <= room, ssize_t, __read_chk,
                      (int fd, void *bytes, size_t size, size_t room), (fd, bytes, size, room),
                      (self->call = "read",
                       gsy_answer_call(self, GSY_CALL_OF(true, SYS_read, fd, bytes, size))))
GSY_WEAK_SCHEDULED_IF(size <= room, ssize_t, __recv_chk,
                      (int fd, void *bytes, size_t size, size_t room, int flags),
                      (fd, bytes, size, room, flags),
                      (self->call = "recv",
                       gsy_answer_call(self,
                                       GSY_CALL_OF(true, SYS_recvfrom, fd, bytes, size, flags))))
GSY_WEAK_SCHEDULED_IF(count <= room / sizeof *entries, int, __poll_chk,
                      (struct pollfd * entries, nfds_t count, int ms, size_t room),
                      (entries, count, ms, room),
                      (self->call = "poll",
                       (int)gsy_as_result(gsy_poll(self,
                                                   GSY_CALL_OF(true, SYS_ppoll, entries, count),
                                                   gsy_deadline_in_ms(ms), NULL))))
/* NOLINTEND(bugprone-reserved-identifier) */

/* ---- Streams */

GSY_SCHEDULED_VOID(flockfile, (FILE * stream), (stream), gsy_lock_stream(self, stream, site))
GSY_SCHEDULED(int, ftrylockfile, (FILE * stream), (stream), gsy_try_stream(self, stream, site))
GSY_SCHEDULED_VOID(funlockfile, (FILE * stream), (stream), gsy_unlock_stream(self, stream, site))
