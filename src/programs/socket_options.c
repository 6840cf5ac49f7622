/* A socket's options are remembered and given back. Few of them change what it does. */
#include "programs/calls.h"
#include "programs/network.h"

#include <netinet/in.h>
#include <netinet/tcp.h>

enum { OPTION_ROOM = 32, LARGEST_OPTION = 512, SHOWN_SEGMENT_SIZE = 1460, SHOWN_HOPS = 64 };

/* The latest comes first. An accepted socket shares the list of its listener. */
typedef struct gsy_socket_option {
    const struct gsy_socket_option *next;
    int level, name;
    socklen_t size;
    union {
        int flag;
        struct timeval time;
        struct linger linger;
        char bytes[OPTION_ROOM];
    };
} socket_option;

static const socket_option *find_option(const gsy_socket *socket, int level, int name) {
    static const socket_option unset;
    const socket_option *option = socket->options;
    while (option && (option->level != level || option->name != name))
        option = option->next;
    return option ? option : &unset;
}

int gsy_socket_flag(const gsy_socket *socket, int level, int name) {
    return find_option(socket, level, name)->flag;
}

uint64_t gsy_timeout_of_socket(const struct timeval *option) {
    uint64_t time_ns = (uint64_t)GSY_MIN(option->tv_sec, INT32_MAX) * GSY_SECOND +
                       (uint64_t)option->tv_usec * (GSY_MILLISECOND / 1000);
    return time_ns ? time_ns : GSY_NO_DEADLINE;
}

uint64_t gsy_socket_timeout(const gsy_socket *socket, int name) {
    return gsy_timeout_of_socket(&find_option(socket, SOL_SOCKET, name)->time);
}

bool gsy_resets_at_close(const gsy_socket *socket) {
    const struct linger *linger = &find_option(socket, SOL_SOCKET, SO_LINGER)->linger;
    return linger->l_onoff && !linger->l_linger;
}

static long set_option(gsy_task *task) {
    int borrowed;
    gsy_socket *socket = gsy_socket_at(task, &borrowed);
    if (!socket) return GSY_KERNEL_MAKES_IT;
    socket_option given = {socket->options, gsy_int_of(task, 1), gsy_int_of(task, 2),
                           .size = GSY_MIN((socklen_t)gsy_int_of(task, 4), OPTION_ROOM)};
    if ((given.level == IPPROTO_IP && given.name == IP_ADD_MEMBERSHIP) ||
        (given.level == IPPROTO_IPV6 && given.name == IPV6_JOIN_GROUP))
        gsy_not_modelled(task, "multicast");
    if ((given.level == IPPROTO_TCP && given.name == TCP_ULP) ||
        (given.level == SOL_SOCKET && given.name == SO_ZEROCOPY))
        return -ENOPROTOOPT;
    if (gsy_fetch(task, gsy_word_of(task, 3), given.bytes, given.size)) return -EFAULT;
    if (given.level == SOL_SOCKET && given.name == SO_RCVLOWAT && (unsigned)given.flag > 1)
        gsy_not_modelled(task, "SO_RCVLOWAT");
    socket->options = memcpy(gsy_alloc(task->computer->sim->t, sizeof given), &given, sizeof given);
    return 0;
}

static int value_by_default(gsy_socket *socket, int level, int name) {
    if (level == IPPROTO_TCP) return name == TCP_MAXSEG ? SHOWN_SEGMENT_SIZE : 0;
    if (level == IPPROTO_IP) return name == IP_TTL ? SHOWN_HOPS : 0;
    switch (level == SOL_SOCKET ? name : 0) {
    case SO_ERROR: return gsy_take_socket_error(socket);
    case SO_TYPE: return socket->is_stream ? SOCK_STREAM : SOCK_DGRAM;
    case SO_PROTOCOL: return socket->is_stream ? IPPROTO_TCP : IPPROTO_UDP;
    case SO_DOMAIN: return socket->family;
    case SO_ACCEPTCONN: return socket->state == GSY_LISTENING;
    case SO_SNDBUF:
    case SO_RCVBUF: return GSY_WINDOW_SIZE;
    default: return 0;
    }
}

static long tell_peer(gsy_task *task) {
    struct ucred peer = {0};
    socklen_t size = 0;
    long error = gsy_perform(task, &task->call);
    if (error || gsy_fetch(task, gsy_word_of(task, 4), &size, sizeof size) ||
        gsy_fetch(task, gsy_word_of(task, 3), &peer, size = GSY_MIN(size, sizeof peer)))
        return error;
    gsy_show_credentials(task->computer, &peer);
    return gsy_deposit(task, gsy_word_of(task, 3), &peer, size);
}

static long get_option(gsy_task *task) {
    int borrowed, level = gsy_int_of(task, 1), name = gsy_int_of(task, 2);
    gsy_socket *socket = gsy_socket_at(task, &borrowed);
    if (!socket)
        return level == SOL_SOCKET && name == SO_PEERCRED ? tell_peer(task) : GSY_KERNEL_MAKES_IT;
    if (level == SOL_SOCKET && name == SO_ERROR && !socket->is_stream && !socket->received)
        gsy_make_unreadable(borrowed);
    const socket_option *option = find_option(socket, level, name);
    char told[LARGEST_OPTION] = {0};
    socklen_t size;
    if (gsy_fetch(task, gsy_word_of(task, 4), &size, sizeof size)) return -EFAULT;
    size = GSY_MIN(size, option->size                                ? option->size
                         : level == IPPROTO_IP && name == IP_OPTIONS ? 0
                                                                     : (socklen_t)sizeof told);
    if (option->size)
        memcpy(told, option->bytes, option->size);
    else
        memcpy(told, &(int){value_by_default(socket, level, name)}, sizeof(int));
    if (level == IPPROTO_TCP && name == TCP_INFO)
        *told = (char)(socket->state != GSY_CONNECTED ? TCP_CLOSE
                       : socket->has_received_end     ? TCP_CLOSE_WAIT
                                                      : TCP_ESTABLISHED);
    return gsy_deposit(task, gsy_word_of(task, 3), told, size) |
           gsy_deposit(task, gsy_word_of(task, 4), &size, sizeof size);
}

const gsy_call_handlers gsy_option_calls = {
    [SYS_setsockopt] = set_option, [SYS_getsockopt] = get_option};
