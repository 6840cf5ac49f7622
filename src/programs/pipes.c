/* Reads and writes on the kernel's own pipes, Unix sockets and eventfd, which must not wait there.
 */
#include "programs/network.h"

static uint64_t timeout_of(const gsy_io_call *transfer, int option) {
    struct timeval time = {0};
    if (S_ISSOCK(transfer->status.st_mode))
        GSY_KERNEL(SYS_getsockopt, transfer->borrowed, SOL_SOCKET, option, &time,
                   &(socklen_t){sizeof time});
    return gsy_timeout_of_socket(&time);
}

static bool is_stream(const gsy_io_call *transfer) {
    int type = 0;
    if (S_ISSOCK(transfer->status.st_mode))
        GSY_KERNEL(SYS_getsockopt, transfer->borrowed, SOL_SOCKET, SO_TYPE, &type,
                   &(socklen_t){sizeof type});
    return type == SOCK_STREAM || S_ISFIFO(transfer->status.st_mode);
}

static long read_all_of_stream(gsy_task *task, const gsy_io_call *transfer) {
    size_t size = transfer->size - task->progress;
    char *bytes = gsy_borrow_buffer(task->computer, size);
    long got = GSY_KERNEL(SYS_recvfrom, transfer->borrowed, bytes, size, MSG_DONTWAIT);
    if (got > 0) got = gsy_scatter(task, transfer, task->progress, bytes, (size_t)got);
    if (got <= 0 && got != -EAGAIN) return task->progress ? (long)task->progress : got;
    task->progress += (uint64_t)GSY_MAX(got, 0);
    task->computer->beats += got > 0;
    if (task->progress == transfer->size) return (long)transfer->size;
    return gsy_wait_for_borrowed(task, transfer->borrowed, POLLIN, 0,
                                 timeout_of(transfer, SO_RCVTIMEO));
}

static long read_at_once(gsy_task *task, const gsy_io_call *transfer) {
    int passes = 0;
    if (transfer->control_size)
        GSY_KERNEL(SYS_getsockopt, transfer->borrowed, SOL_SOCKET, SO_PASSCRED, &passes,
                   &(socklen_t){sizeof passes});
    return passes ? gsy_pass_credentials(task, transfer, false) : GSY_KERNEL_MAKES_IT;
}

long gsy_read_real(gsy_task *task, const gsy_io_call *transfer) {
    if (!transfer->size) return GSY_KERNEL_MAKES_IT;
    if (!gsy_is_blocking(transfer->borrowed, transfer->flags)) return read_at_once(task, transfer);
    if (transfer->flags == MSG_WAITALL && !transfer->header && is_stream(transfer))
        return read_all_of_stream(task, transfer);
    if (gsy_is_ready(transfer->borrowed, POLLIN)) return read_at_once(task, transfer);
    return gsy_wait_for_borrowed(task, transfer->borrowed, POLLIN, 0,
                                 timeout_of(transfer, SO_RCVTIMEO));
}

/* The simulator writes what fits, since the kernel would wait with the rest. A stream with no
 * reader is left to the kernel, for its SIGPIPE. */
static long write_stream(gsy_task *task, const gsy_io_call *transfer) {
    enum { MOST_OFFERED = 1 << 18 }; /* or a long write would be copied whole for each piece */
    struct pollfd asked = {transfer->borrowed, POLLOUT, 0};
    size_t size = GSY_MIN(transfer->size - task->progress, MOST_OFFERED);
    const char *bytes = gsy_gather(task, transfer, task->progress, size);
    GSY_KERNEL(SYS_poll, &asked, 1, 0);
    long put = bytes ? -EPIPE : -EFAULT, mode = GSY_KERNEL(SYS_fcntl, transfer->borrowed, F_GETFL);
    if (bytes && S_ISSOCK(transfer->status.st_mode)) {
        put = GSY_KERNEL(SYS_sendto, transfer->borrowed, bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL);
    } else if (bytes && !(asked.revents & POLLERR)) {
        GSY_KERNEL(SYS_fcntl, transfer->borrowed, F_SETFL, mode | O_NONBLOCK);
        put = GSY_KERNEL(SYS_write, transfer->borrowed, bytes, size);
        GSY_KERNEL(SYS_fcntl, transfer->borrowed, F_SETFL, mode);
    }
    if (put == -EPIPE) task->may_have_signals = true;
    if (put < 0 && put != -EAGAIN)
        return task->progress ? (long)task->progress : put == -EPIPE ? GSY_KERNEL_MAKES_IT : put;
    task->progress += (uint64_t)GSY_MAX(put, 0);
    task->computer->beats += put > 0;
    if (task->progress == transfer->size || (transfer->bytes && put > 0))
        return (long)task->progress;
    if (put == (long)size) return write_stream(task, transfer);
    return gsy_wait_for_borrowed(task, transfer->borrowed, POLLOUT, 0,
                                 timeout_of(transfer, SO_SNDTIMEO));
}

long gsy_write_real(gsy_task *task, const gsy_io_call *transfer) {
    bool is_blocking = gsy_is_blocking(transfer->borrowed, transfer->flags);
    if ((is_blocking || transfer->bytes) && !transfer->control_size && is_stream(transfer))
        return write_stream(task, transfer);
    if (is_blocking && !gsy_is_ready(transfer->borrowed, POLLOUT))
        return gsy_wait_for_borrowed(task, transfer->borrowed, POLLOUT, 0,
                                     timeout_of(transfer, SO_SNDTIMEO));
    if (transfer->control_size) return gsy_pass_credentials(task, transfer, true);
    return transfer->address ? gsy_send_to_local_address(task, transfer) : GSY_KERNEL_MAKES_IT;
}
