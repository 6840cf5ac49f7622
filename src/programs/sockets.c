/* Calls that make, connect and end sockets. A Unix socket is the kernel's. */
#include "programs/calls.h"
#include "programs/network.h"

#include <netinet/in.h>

enum { DESCRIPTOR_FLAGS = SOCK_NONBLOCK | SOCK_CLOEXEC };

gsy_socket *gsy_socket_at(gsy_task *task, int *borrowed) {
    return (gsy_socket *)gsy_pollable_at(task, gsy_int_of(task, 0), &gsy_socket_kind, borrowed);
}

int gsy_take_socket_error(gsy_socket *socket) {
    int error = socket->error;
    socket->error = 0;
    return error;
}

static long open_socket(gsy_task *task) {
    int family = gsy_int_of(task, 0), type = gsy_int_of(task, 1) & ~DESCRIPTOR_FLAGS,
        protocol = gsy_int_of(task, 2);
    if (family == AF_UNIX) return GSY_KERNEL_MAKES_IT;
    if (family == AF_NETLINK)
        return protocol ? -EPROTONOSUPPORT
                        : gsy_open_netlink(task, gsy_int_of(task, 1) & DESCRIPTOR_FLAGS);
    if ((family != AF_INET && family != AF_INET6) || (type != SOCK_STREAM && type != SOCK_DGRAM))
        gsy_not_modelled(task, "a socket that is not for TCP, UDP or the node itself");
    if (protocol && protocol != (type == SOCK_STREAM ? IPPROTO_TCP : IPPROTO_UDP))
        return -EPROTONOSUPPORT;
    gsy_socket *socket = gsy_new_socket(task->computer, family, type == SOCK_STREAM);
    long descriptor = (socket->is_stream ? gsy_open_loose_pollable : gsy_open_pollable)(
        task, &socket->pollable, &gsy_socket_kind, gsy_int_of(task, 1) & DESCRIPTOR_FLAGS);
    if (descriptor < 0) gsy_close_socket(socket);
    return descriptor;
}

static long bind_socket(gsy_task *task) {
    int borrowed;
    gsy_address address;
    gsy_socket *socket = gsy_socket_at(task, &borrowed);
    if (!socket) return gsy_is_netlink(task) ? 0 : gsy_use_local_address(task);
    gsy_tie_pollable(&socket->pollable, borrowed);
    gsy_notice_closings(task->computer);
    long error =
        gsy_fetch_address(task, gsy_word_of(task, 1), (socklen_t)gsy_int_of(task, 2), &address);
    return error ? error : gsy_bind_socket(socket, address);
}

static long listen_at_socket(gsy_task *task) {
    int borrowed;
    gsy_socket *socket = gsy_socket_at(task, &borrowed);
    if (!socket) return GSY_KERNEL_MAKES_IT;
    if (!socket->is_stream || socket->state > GSY_LISTENING)
        return socket->is_stream ? -EINVAL : -EOPNOTSUPP;
    gsy_tie_pollable(&socket->pollable, borrowed);
    gsy_bind_socket(socket, (gsy_address){0});
    socket->state = GSY_LISTENING;
    for (gsy_program *program = task->program; program; program = program->parent)
        program->has_listened = true;
    gsy_make_unwritable(&socket->pollable, borrowed);
    return 0;
}

static long accept_connection(gsy_task *task) {
    int borrowed, flags = task->call.number == SYS_accept4 ? gsy_int_of(task, 3) : 0;
    gsy_socket *listener = gsy_socket_at(task, &borrowed);
    if (!listener && (borrowed < 0 || gsy_is_ready(borrowed, POLLIN))) return GSY_KERNEL_MAKES_IT;
    if (listener && (listener->state != GSY_LISTENING || flags & ~DESCRIPTOR_FLAGS)) return -EINVAL;
    gsy_socket *socket = listener ? listener->first_waiting : NULL;
    task->keeps_borrowed = listener && !socket;
    if (!socket)
        return gsy_wait_for_borrowed(task, borrowed, POLLIN, 0,
                                     listener ? gsy_socket_timeout(listener, SO_RCVTIMEO)
                                              : GSY_NO_DEADLINE);
    long descriptor = gsy_open_pollable(task, &socket->pollable, &gsy_socket_kind, flags);
    if (descriptor < 0) return descriptor;
    for (gsy_program *program = task->program; program; program = program->parent)
        program->has_accepted = true;
    listener->first_waiting = socket->next_waiting;
    if (!listener->first_waiting) gsy_make_unreadable(borrowed);
    if (socket->received) gsy_make_readable(&socket->pollable);
    if (socket->has_received_end) gsy_mark_end_of_input(&socket->pollable);
    if (socket->state == GSY_BROKEN) gsy_hang_up(&socket->pollable);
    gsy_deposit_address(task, socket, socket->remote, gsy_word_of(task, 1), gsy_word_of(task, 2));
    return descriptor;
}

static long result_of_connecting(gsy_task *task, gsy_socket *socket, int borrowed, bool has_begun) {
    bool is_news = has_begun || task->has_waited || socket->owes_result;
    socket->owes_result = socket->state == GSY_CONNECTING;
    if (socket->state == GSY_CONNECTED) return is_news ? 0 : -EISCONN;
    if (socket->state == GSY_BROKEN) {
        if (socket->pollable.end >= 0) socket->state = GSY_UNCONNECTED;
        return -gsy_take_socket_error(socket);
    }
    long result =
        gsy_wait_for_borrowed(task, borrowed, POLLOUT, 0, gsy_socket_timeout(socket, SO_SNDTIMEO));
    socket->is_awaited = result == GSY_TASK_IS_HELD;
    return result != -EAGAIN ? result : has_begun || task->has_waited ? -EINPROGRESS : -EALREADY;
}

/* libc connects a datagram socket to no address, to use it again. */
static long connect_socket(gsy_task *task) {
    int borrowed;
    gsy_address address;
    gsy_socket *socket = gsy_socket_at(task, &borrowed);
    if (!socket) return gsy_use_local_address(task);
    if (socket->state == GSY_BROKEN && !socket->error)
        gsy_not_modelled(task, "`connect` on a socket whose connection had failed");
    if (socket->state == GSY_LISTENING) return -EISCONN;
    if (socket->is_stream && socket->state)
        return result_of_connecting(task, socket, borrowed, false);
    long error =
        gsy_fetch_destination(task, gsy_word_of(task, 1), (socklen_t)gsy_int_of(task, 2), &address);
    if (!error || error == -EAFNOSUPPORT) socket->local.host = socket->bound_host;
    if (error == -EAFNOSUPPORT && !socket->is_stream) socket->state = GSY_UNCONNECTED;
    if (error) return error == -EAFNOSUPPORT && !socket->is_stream ? 0 : error;
    gsy_notice_closings(task->computer);
    gsy_tie_pollable(&socket->pollable, borrowed);
    socket->is_awaited = gsy_is_blocking(borrowed, 0);
    if (socket->is_stream) gsy_make_unwritable(&socket->pollable, borrowed);
    gsy_connect_socket(socket, address);
    socket->owes_result = socket->is_stream && !socket->is_awaited;
    if (socket->owes_result) return -EINPROGRESS;
    return result_of_connecting(task, socket, borrowed, true);
}

static long shut_socket_down(gsy_task *task) {
    int borrowed, how = gsy_int_of(task, 1);
    gsy_socket *socket = gsy_socket_at(task, &borrowed);
    if (!socket) return GSY_KERNEL_MAKES_IT;
    if ((unsigned)how > SHUT_RDWR) return -EINVAL;
    if (how != SHUT_WR && socket->state != GSY_BROKEN) {
        socket->has_received_end = true;
        gsy_mark_end_of_input(&socket->pollable);
    }
    if (socket->state == GSY_LISTENING && how != SHUT_WR)
        socket->state = GSY_UNCONNECTED;
    else if (socket->state != GSY_CONNECTED)
        return -ENOTCONN;
    if (how != SHUT_RD && socket->is_stream) gsy_send_end(socket);
    if (how != SHUT_RD) gsy_make_writable(&socket->pollable);
    gsy_retire_if_spent(socket);
    return 0;
}

static long tell_address(gsy_task *task) {
    int borrowed;
    bool is_own = task->call.number == SYS_getsockname;
    const gsy_socket *socket = gsy_socket_at(task, &borrowed);
    if (!socket) return gsy_is_netlink(task) ? gsy_tell_netlink_address(task) : GSY_KERNEL_MAKES_IT;
    if (!is_own && socket->state != GSY_CONNECTED) return -ENOTCONN;
    return gsy_deposit_address(task, socket, is_own ? socket->local : socket->remote,
                               gsy_word_of(task, 1), gsy_word_of(task, 2));
}

const gsy_call_handlers gsy_socket_calls = {
    [SYS_socket] = open_socket,        [SYS_bind] = bind_socket,
    [SYS_listen] = listen_at_socket,   [SYS_accept] = accept_connection,
    [SYS_accept4] = accept_connection, [SYS_connect] = connect_socket,
    [SYS_shutdown] = shut_socket_down, [SYS_getsockname] = tell_address,
    [SYS_getpeername] = tell_address};
