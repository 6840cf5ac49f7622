/* Pipes and sockets within one computer, and waiting for them. */
#include "node.h"

#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>
#include <sys/timerfd.h>
#include <sys/un.h>

#define HERE "127.0.0.1"
enum { LARGE = 1 << 20 };

static char sent[LARGE], got[LARGE];

static void connect_pair(int ends[2]) {
    int listener = bound_socket(SOCK_STREAM, HERE, 0);
    EXPECT(connect_to(ends[1] = socket(AF_INET, SOCK_STREAM, 0), HERE, port_of(listener)), 0);
    ends[0] = accept(listener, NULL, NULL);
    close(listener);
}

static int error_of(int socket) {
    int error = -2;
    getsockopt(socket, SOL_SOCKET, SO_ERROR, &error, &(socklen_t){sizeof error});
    return error;
}

static void *send_all(void *end) {
    EXPECT(write(*(int *)end, sent, LARGE), LARGE);
    close(*(int *)end);
    return NULL;
}

MODE(as_on_linux, large_transfers) {
    for (size_t i = 0; i < LARGE; i++)
        sent[i] = (char)(i % 127);
    for (int kind = 0; kind < 3; kind++) {
        int ends[2];
        long size = 0;
        if (kind < 2)
            EXPECT(kind ? socketpair(AF_UNIX, SOCK_STREAM, 0, ends) : pipe(ends), 0);
        else
            connect_pair(ends);
        pthread_t sender = start_thread(send_all, &ends[1]);
        memset(got, 0, LARGE);
        if (kind) EXPECT(size = recv(ends[0], got, LARGE / 2, MSG_WAITALL), LARGE / 2);
        for (long part; (part = read(ends[0], got + size, (size_t)(LARGE - size))) > 0;)
            size += part;
        HOLDS(size == LARGE && memcmp(sent, got, LARGE) == 0);
        pthread_join(sender, NULL);
        EXPECT(read(ends[0], got, 1), 0);
    }
}

MODE(as_on_linux, full_socket) {
    int ends[2];
    long size = 0;
    connect_pair(ends);
    for (long part; (part = send(ends[1], sent, LARGE, MSG_DONTWAIT)) > 0;)
        size += part;
    EXPECT(errno, EAGAIN);
    while (size > 0)
        size -= read(ends[0], got, LARGE);
    EXPECT(events_of(ends[1], POLLOUT, -1), POLLOUT);
    EXPECT(recv(ends[0], got, 1, MSG_DONTWAIT), -EAGAIN);
}

MODE(as_on_linux, partial_reads_and_edges) {
    int ends[2], size = 0, poller = epoll_create1(0);
    struct epoll_event event = {EPOLLIN | EPOLLRDHUP | EPOLLET, {0}};
    connect_pair(ends);
    EXPECT(epoll_ctl(poller, EPOLL_CTL_ADD, ends[0], &event), 0);
    EXPECT(epoll_wait(poller, &event, 1, 1), 0);
    EXPECT(write(ends[1], "abcd", 4), 4);
    EXPECT(epoll_wait(poller, &event, 1, -1), 1);
    EXPECT(recv(ends[0], got, 9, MSG_PEEK), 4);
    EXPECT(read(ends[0], got, 1), 1);
    HOLDS(!ioctl(ends[0], FIONREAD, &size) && size == 3);
    EXPECT(epoll_wait(poller, &event, 1, 1), 0);
    EXPECT(events_of(ends[0], POLLIN, 0), POLLIN);
    EXPECT(write(ends[1], "e", 1), 1);
    EXPECT(epoll_wait(poller, &event, 1, -1), 1);
    HOLDS(read(ends[0], got, 9) == 4 && memcmp(got, "bcde", 4) == 0);
    close(ends[1]);
    EXPECT(epoll_wait(poller, &event, 1, -1), 1);
    EXPECT(event.events, EPOLLIN | EPOLLRDHUP);
}

MODE(as_on_linux, select_and_eventfd) {
    int counter = eventfd(0, 0), ends[2];
    fd_set reads, writes;
    struct timeval time = {0, 2000};
    connect_pair(ends);
    FD_ZERO(&reads);
    FD_SET(counter, &reads);
    FD_SET(ends[0], &reads);
    writes = reads;
    EXPECT(select(64, &reads, NULL, NULL, &time), 0);
    HOLDS(!FD_ISSET(counter, &reads) && !time.tv_usec);
    EXPECT(eventfd_write(counter, 2), 0);
    reads = writes;
    EXPECT(select(64, &reads, &writes, NULL, NULL), 3);
    HOLDS(FD_ISSET(counter, &reads) && !FD_ISSET(ends[0], &reads));
    close(counter);
    EXPECT(events_of(counter, POLLIN, -1), POLLNVAL);
    EXPECT(select(64, &reads, NULL, NULL, NULL), -EBADF);
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){0, 1000}, sizeof time);
    EXPECT(read(ends[0], got, 1), -EAGAIN);
}

MODE(as_on_linux, connecting) {
    int idle = socket(AF_INET, SOCK_STREAM, 0), client = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = address_of(HERE, 0);
    EXPECT(bind(idle, (struct sockaddr *)&address, sizeof address), 0);
    address = address_of(HERE, port_of(idle));
    EXPECT(bind(client, (struct sockaddr *)&address, sizeof address), -EADDRINUSE);
    EXPECT(read(client, got, 1), -ENOTCONN);
    EXPECT(connect_to(client, HERE, port_of(idle)), -ECONNREFUSED);
    int eager = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    EXPECT(connect_to(eager, HERE, port_of(idle)), -EINPROGRESS);
    EXPECT(events_of(eager, POLLOUT, -1), POLLOUT | POLLERR | POLLHUP);
    EXPECT(error_of(eager), ECONNREFUSED);
    EXPECT(error_of(eager), 0);
    EXPECT(listen(idle, 4), 0);
    EXPECT(connect_to(client, HERE, port_of(idle)), 0);
    EXPECT(connect_to(client, HERE, port_of(idle)), -EISCONN);
    EXPECT(events_of(client, POLLIN | POLLOUT, 0), POLLOUT);
    eager = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    EXPECT(connect_to(eager, HERE, port_of(idle)), -EINPROGRESS);
    EXPECT(events_of(eager, POLLOUT, -1), POLLOUT);
    EXPECT(error_of(eager), 0);
    EXPECT(connect_to(eager, HERE, port_of(idle)), 0);
    EXPECT(connect_to(eager, HERE, port_of(idle)), -EISCONN);
    HOLDS(accept(idle, (struct sockaddr *)&address, &(socklen_t){sizeof address}) >= 0);
    EXPECT(ntohs(address.sin_port), port_of(client));
}

MODE(as_on_linux, a_new_socket_is_hung_up) {
    int listener = bound_socket(SOCK_STREAM, "127.0.0.1", 0), watcher = epoll_create1(0);
    int made = socket(AF_INET, SOCK_STREAM, 0);
    struct epoll_event event = {.events = EPOLLIN | EPOLLOUT | EPOLLET};
    EXPECT(events_of(socket(AF_INET, SOCK_DGRAM, 0), POLLIN | POLLOUT, 0), POLLOUT);
    EXPECT(events_of(made, POLLIN, 0), POLLHUP);
    EXPECT(epoll_ctl(watcher, EPOLL_CTL_ADD, made, &event), 0);
    EXPECT(epoll_wait(watcher, &event, 1, 0), 1);
    EXPECT(event.events, EPOLLOUT | EPOLLHUP);
    EXPECT(connect_to(made, "127.0.0.1", port_of(listener)), 0);
    EXPECT(epoll_wait(watcher, &event, 1, 1000), 1);
    EXPECT(event.events, EPOLLOUT);
}

MODE(as_on_linux, resets) {
    int ends[2];
    catch_signal(SIGPIPE, 0);
    connect_pair(ends);
    EXPECT(write(ends[1], "x", 1), 1);
    EXPECT(events_of(ends[0], POLLIN, -1), POLLIN);
    close(ends[0]);
    EXPECT(events_of(ends[1], POLLIN, -1) & ~POLLERR, POLLIN | POLLHUP);
    EXPECT(read(ends[1], got, 1), -ECONNRESET);
    EXPECT(read(ends[1], got, 1), 0);
    EXPECT(send(ends[1], "x", 1, MSG_NOSIGNAL), -EPIPE);
    EXPECT(caught, 0);
    connect_pair(ends);
    close(ends[0]);
    EXPECT(read(ends[1], got, 1), 0);
    EXPECT(write(ends[1], "x", 1), 1);
    EXPECT(events_of(ends[1], 0, -1) & ~POLLERR, POLLHUP);
    EXPECT(write(ends[1], "x", 1), -EPIPE);
    EXPECT(caught, 1);
}

MODE(as_on_linux, half_closed) {
    int ends[2];
    connect_pair(ends);
    EXPECT(shutdown(ends[1], SHUT_WR), 0);
    EXPECT(send(ends[1], "x", 1, MSG_NOSIGNAL), -EPIPE);
    EXPECT(read(ends[0], got, 1), 0);
    EXPECT(events_of(ends[0], POLLIN | POLLOUT, 0), POLLIN | POLLOUT);
    EXPECT(write(ends[0], "yz", 2), 2);
    EXPECT(shutdown(ends[0], SHUT_WR), 0);
    EXPECT(events_of(ends[0], 0, 2000), POLLHUP);
    EXPECT(read(ends[1], got, 9), 2);
    EXPECT(events_of(ends[1], 0, 2000), POLLHUP);
    EXPECT(read(ends[1], got, 9), 0);
}

MODE(as_on_linux, datagrams) {
    int server = bound_socket(SOCK_DGRAM, HERE, 0), client = socket(AF_INET, SOCK_DGRAM, 0);
    struct sockaddr_in from = {0};
    EXPECT(write(client, "x", 1), -EDESTADDRREQ);
    EXPECT(connect_to(client, HERE, port_of(server)), 0);
    EXPECT(write(client, sent, 70000), -EMSGSIZE);
    EXPECT(write(client, "abc", 3) + send(client, "", 0, 0) + write(client, "de", 2), 5);
    EXPECT(recv(server, got, 1, MSG_TRUNC), 3);
    EXPECT(recv(server, got, 9, 0), 0);
    EXPECT(recvfrom(server, got, 9, 0, (struct sockaddr *)&from, &(socklen_t){sizeof from}), 2);
    EXPECT(events_of(server, POLLIN, 0), 0);
    EXPECT(sendto(server, "f", 1, 0, (struct sockaddr *)&from, sizeof from), 1);
    EXPECT(read(client, got, 9), 1);
    close(server);
    EXPECT(write(client, "x", 1), 1);
    HOLDS(events_of(client, POLLIN, 2000));
    EXPECT(error_of(client), ECONNREFUSED);
    EXPECT(events_of(client, POLLIN, 0), 0);
}

MODE(as_on_linux, unix_sockets_and_passed_descriptors) {
    struct sockaddr_un address = {AF_UNIX, "socket"};
    int listener = socket(AF_UNIX, SOCK_STREAM, 0), ends[2];
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {0};
    struct msghdr message = {.msg_iov = &(struct iovec){got, 1},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    struct cmsghdr *header = (struct cmsghdr *)control;
    EXPECT(bind(listener, (struct sockaddr *)&address, sizeof address) || listen(listener, 1), 0);
    pid_t child = fork();
    if (!child) {
        int client = socket(AF_UNIX, SOCK_STREAM, 0);
        EXPECT(connect(client, (struct sockaddr *)&address, sizeof address), 0);
        EXPECT(recvmsg(client, &message, 0), 1);
        memcpy(ends, CMSG_DATA(header), sizeof(int));
        _exit(write(*ends, "hello", 5) != 5);
    }
    connect_pair(ends);
    *header = (struct cmsghdr){CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA(header), ends, sizeof(int));
    EXPECT(sendmsg(accept(listener, NULL, NULL), &message, 0), 1);
    close(ends[0]);
    EXPECT(recv(ends[1], got, 9, MSG_WAITALL), 5);
    EXPECT(status_of(child), 0);
    EXPECT(unlink("socket"), 0);
}

MODE(as_on_linux, sendfile) {
    int ends[2], file = open("page", O_RDWR | O_CREAT, 0600);
    off_t offset = 1;
    connect_pair(ends);
    EXPECT(write(file, "abcde", 5), 5);
    EXPECT(sendfile(ends[1], file, &offset, 99), 4);
    HOLDS(offset == 5 && read(ends[0], got, 9) == 4 && memcmp(got, "bcde", 4) == 0);
}

static void *accept_in_vain(void *listener) {
    EXPECT(accept(*(int *)listener, NULL, NULL), -EINVAL);
    return NULL;
}

MODE(as_on_linux, shutting_a_listener_down) {
    int listener = bound_socket(SOCK_STREAM, HERE, 0);
    pthread_t thread = start_thread(accept_in_vain, &listener);
    nap(1);
    EXPECT(shutdown(listener, SHUT_RDWR), 0);
    pthread_join(thread, NULL);
}

MODE(simulated, dual_stack) {
    for (int only = 0; only < 2; only++) {
        struct sockaddr_in6 any = {.sin6_family = AF_INET6,
                                   .sin6_port = htons((uint16_t)(80 + only))},
                            peer = any;
        int listener = socket(AF_INET6, SOCK_STREAM, 0);
        char text[INET6_ADDRSTRLEN];
        setsockopt(listener, IPPROTO_IPV6, IPV6_V6ONLY, &only, sizeof only);
        EXPECT(bind(listener, (struct sockaddr *)&any, sizeof any) || listen(listener, 4), 0);
        EXPECT(connect_to(socket(AF_INET, SOCK_STREAM, 0), HERE, 80 + only),
               only ? -ECONNREFUSED : 0);
        any.sin6_addr = in6addr_loopback;
        EXPECT(connect(socket(AF_INET6, SOCK_STREAM, 0), (struct sockaddr *)&any, sizeof any), 0);
        HOLDS(accept(listener, (struct sockaddr *)&peer, &(socklen_t){sizeof peer}) >= 0);
        inet_ntop(AF_INET6, &peer.sin6_addr, text, sizeof text);
        EXPECT(strcmp(text, only ? "::1" : "::ffff:127.0.0.1"), 0);
    }
}

MODE(simulated, names) {
    struct addrinfo *found, wanted = {.ai_family = AF_INET, .ai_flags = AI_ADDRCONFIG};
    char name[64];
    HOLDS(!gethostname(name, sizeof name) && strcmp(name, "node0") == 0);
    EXPECT(getaddrinfo("node0", "80", &wanted, &found), 0);
    EXPECT(((struct sockaddr_in *)found->ai_addr)->sin_addr.s_addr, inet_addr("127.1.0.1"));
    EXPECT(getnameinfo(found->ai_addr, found->ai_addrlen, name, sizeof name, NULL, 0, NI_NAMEREQD),
           0);
    freeaddrinfo(found);
    EXPECT(getaddrinfo("localhost", "80", NULL, &found), 0);
    freeaddrinfo(found);
    EXPECT(getaddrinfo(NULL, "80", &(struct addrinfo){.ai_flags = AI_PASSIVE}, &found), 0);
    freeaddrinfo(found);
    EXPECT(getaddrinfo("node1", "80", NULL, &found), EAI_NONAME);
}

MODE(simulated, interfaces) {
    struct ifaddrs *all = NULL;
    char name[IF_NAMESIZE] = "";
    int seen = 0;
    EXPECT(getifaddrs(&all), 0);
    for (const struct ifaddrs *one = all; one; one = one->ifa_next) {
        if (!one->ifa_addr || one->ifa_addr->sa_family != AF_INET) continue;
        const char *host = one->ifa_flags & IFF_LOOPBACK ? HERE : "127.1.0.1";
        EXPECT(((struct sockaddr_in *)one->ifa_addr)->sin_addr.s_addr, inet_addr(host));
        HOLDS(if_indextoname(if_nametoindex(one->ifa_name), name) &&
              strcmp(name, one->ifa_name) == 0);
        seen++;
    }
    freeifaddrs(all);
    EXPECT(seen, 2);
}

/* The test itself listens at that address, on the port that it gives. */
MODE(special, reach_outside) {
    struct sockaddr_in address = address_of("127.2.0.1", (int)strtol(argument, NULL, 10));
    EXPECT(connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr *)&address, sizeof address),
           -ECONNREFUSED);
    EXPECT(sendto(socket(AF_INET, SOCK_DGRAM, 0), "x", 1, 0, (struct sockaddr *)&address,
                  sizeof address),
           -ENETUNREACH);
}

static int bind_again(int port, int reuses) {
    struct sockaddr_in address = address_of(HERE, port);
    int made = socket(AF_INET, SOCK_STREAM, 0);
    setsockopt(made, SOL_SOCKET, SO_REUSEADDR, &reuses, sizeof reuses);
    int error = bind(made, (struct sockaddr *)&address, sizeof address) ? errno : 0;
    close(made);
    return error;
}

MODE(as_on_linux, who_closes_first_keeps_the_port) {
    for (int first = 0; first < 2; first++) {
        int ends[2];
        connect_pair(ends);
        int port = port_of(ends[0]);
        EXPECT(bind_again(port, 0), EADDRINUSE);
        close(ends[first]);
        EXPECT(read(ends[!first], got, 1), 0);
        close(ends[!first]);
        if (first) continue; /* another program of the real system may take the port */
        EXPECT(bind_again(port, 0), EADDRINUSE);
        EXPECT(bind_again(port, 1), EADDRINUSE); /* the listener had not asked for that */
    }
}

MODE(simulated, a_port_comes_free) {
    for (int first = 0; first < 2; first++) {
        int ends[2];
        connect_pair(ends);
        int port = port_of(ends[0]);
        close(ends[first]);
        EXPECT(read(ends[!first], got, 1), 0);
        close(ends[!first]);
        nap(first ? 0 : 60001);
        EXPECT(bind_again(port, 0), 0);
    }
}

static void *send_later(void *end) {
    nap(5);
    EXPECT(write(*(int *)end, "cd", 2), 2);
    return NULL;
}

MODE(as_on_linux, peeking_at_all) {
    int ends[2];
    connect_pair(ends);
    EXPECT(write(ends[1], "ab", 2), 2);
    start_thread(send_later, &ends[1]);
    EXPECT(recv(ends[0], got, 4, MSG_PEEK | MSG_WAITALL), 4);
}

static void *close_and_send(void *ends) {
    nap(5);
    close(*(int *)ends);
    return send_later((int *)ends + 1);
}

MODE(simulated, closing_under_a_reader) {
    int ends[2];
    connect_pair(ends);
    start_thread(close_and_send, ends);
    EXPECT(read(ends[0], got, 4), 2);
    EXPECT(read(ends[1], got, 4), 0);
}

MODE(as_on_linux, signal_for_input) {
    int ends[2];
    sigset_t set = block_signal(SIGIO);
    connect_pair(ends);
    EXPECT(fcntl(ends[0], F_SETOWN, getpid()) | fcntl(ends[0], F_SETFL, O_ASYNC), 0);
    EXPECT(fcntl(ends[0], F_GETOWN), getpid());
    start_thread(send_later, &ends[1]);
    EXPECT(sigtimedwait(&set, NULL, &(struct timespec){10, 0}), SIGIO);
}

MODE(as_on_linux, time_of_arrival) {
    _Alignas(struct cmsghdr) char control[64] = "";
    struct timeval arrival;
    struct msghdr header = {.msg_control = control, .msg_controllen = sizeof control};
    int own = bound_socket(SOCK_DGRAM, HERE, 0);
    EXPECT(setsockopt(own, SOL_SOCKET, SO_TIMESTAMP, &(int){1}, sizeof(int)), 0);
    EXPECT(connect_to(own, HERE, port_of(own)) || send(own, "", 0, 0), 0);
    EXPECT(recvmsg(own, &header, 0), 0);
    memcpy(&arrival, control + CMSG_LEN(0), sizeof arrival);
    HOLDS(labs(arrival.tv_sec - time(NULL)) < 60);
}

MODE(special, low_water_mark) {
    setsockopt(socket(AF_INET, SOCK_STREAM, 0), SOL_SOCKET, SO_RCVLOWAT, &(int){4}, sizeof(int));
}

MODE(as_on_linux, a_reset_loses_what_the_peer_had_no_room_for) {
    for (int is_late = 0; is_late < 2; is_late++) {
        int ends[2], queued = 0;
        long written = 0, taken = 0, size;
        connect_pair(ends);
        if (!is_late) EXPECT(write(ends[1], "?", 1), 1);
        while ((size = send(ends[0], sent, LARGE, MSG_DONTWAIT)) > 0)
            written += size;
        HOLDS(!ioctl(ends[0], TIOCOUTQ, &queued) && queued > 0);
        close(ends[0]);
        if (is_late) EXPECT(write(ends[1], "?", 1), 1);
        nap(5);
        while ((size = read(ends[1], got, LARGE)) > 0)
            taken += size;
        HOLDS(taken > 0 && taken < written && size < 0 && errno == ECONNRESET);
    }
}

MODE(as_on_linux, passed_credentials) {
    int ends[2];
    _Alignas(struct cmsghdr) char room[CMSG_SPACE(sizeof(struct ucred))];
    struct msghdr message = {NULL, 0, &(struct iovec){got, 1}, 1, room, sizeof room, 0};
    EXPECT(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends), 0);
    EXPECT(setsockopt(ends[1], SOL_SOCKET, SO_PASSCRED, &(int){1}, sizeof(int)), 0);
    EXPECT(write(ends[0], "a", 1), 1);
    for (int round = 0; round < 2; round++) {
        struct ucred told;
        EXPECT(recvmsg(ends[1], &message, 0), 1);
        EXPECT(sendmsg(ends[0], &message, 0), 1);
        memcpy(&told, room + CMSG_LEN(0), sizeof told);
        EXPECT(told.pid, getpid());
    }
}

MODE(as_on_linux, an_unread_timer_gives_one_edge) {
    int poller = epoll_create1(0), timer = timerfd_create(CLOCK_MONOTONIC, 0);
    struct epoll_event event = {EPOLLIN | EPOLLET, {0}};
    EXPECT(epoll_ctl(poller, EPOLL_CTL_ADD, timer, &event), 0);
    EXPECT(timerfd_settime(timer, 0, &(struct itimerspec){{0, 1000000}, {0, 1000000}}, NULL), 0);
    EXPECT(epoll_wait(poller, &event, 1, -1), 1);
    EXPECT(epoll_wait(poller, &event, 1, 10), 0);
    EXPECT(read(timer, got, 8), 8);
    EXPECT(epoll_wait(poller, &event, 1, -1), 1);
}

MODE(as_on_linux, what_cannot_be_synced) {
    int folder = open(".", O_PATH);
    EXPECT(fsync(folder), -EBADF);
    EXPECT(syncfs(folder), -EBADF);
    EXPECT(fdatasync(socket(AF_INET, SOCK_STREAM, 0)), -EINVAL);
}
