/* Addresses and ports. Node n is at 127.1.0.(n + 1), and 127.0.0.0/16 is each node's own. */
#include "programs/network.h"

#include <netinet/in.h>

enum { FIRST_FREE_PORT = 32768, FREE_PORTS = 28232, NETWORK_BITS = 16 };

static bool is_own_host(uint32_t host) {
    return host <= GSY_LOOPBACK_6 || host >> NETWORK_BITS == GSY_LOOPBACK >> NETWORK_BITS;
}

gsy_computer *gsy_computer_at(gsy_computer *own, uint32_t host) {
    if (is_own_host(host)) return own;
    return host - GSY_FIRST_HOST < (uint32_t)own->sim->node_count
               ? own->sim->nodes[host - GSY_FIRST_HOST].computer
               : NULL;
}

/* ---- Ports */

/* The connections that came to a port may be many, and receive no others. */
typedef struct gsy_port_users {
    gsy_socket *bound, *accepted;
} port_users;

static port_users users_of_port(gsy_computer *computer, uint16_t port) {
    __typeof__(computer->ports.entry_) known = GSY_TABLE_FIND(&computer->ports, port);
    return known ? *known->users : (port_users){0};
}

void gsy_hold_port(gsy_socket *socket, bool is_accepted) {
    gsy_computer *computer = socket->pollable.computer;
    if (socket->link_on_port || !socket->link) return;
    port_users **users = &GSY_TABLE_ADD(&computer->ports, socket->local.port)->users;
    if (!*users) *users = gsy_alloc(computer->sim->t, sizeof **users);
    socket->link_on_port = is_accepted ? &(*users)->accepted : &(*users)->bound;
    socket->next_on_port = *socket->link_on_port;
    if (socket->next_on_port) socket->next_on_port->link_on_port = &socket->next_on_port;
    *socket->link_on_port = socket;
}

void gsy_release_port(gsy_socket *socket) {
    if (!socket->link_on_port) return;
    if (socket->next_on_port) socket->next_on_port->link_on_port = socket->link_on_port;
    *socket->link_on_port = socket->next_on_port;
    socket->link_on_port = NULL;
}

static bool takes_host(const gsy_socket *socket, uint32_t host) {
    if (socket->local.host) return socket->local.host == host;
    if (socket->family == AF_INET) return host != GSY_LOOPBACK_6;
    return host == GSY_LOOPBACK_6 || !gsy_socket_flag(socket, IPPROTO_IPV6, IPV6_V6ONLY);
}

static bool both_have(const gsy_socket *one, const gsy_socket *other, int option) {
    return gsy_socket_flag(one, SOL_SOCKET, option) && gsy_socket_flag(other, SOL_SOCKET, option);
}

/* An outgoing connection's port is in no one's way, since Linux would pick it at random. */
static bool collide(const gsy_socket *one, const gsy_socket *other) {
    if (one == other || one->is_stream != other->is_stream ||
        one->local.port != other->local.port ||
        (other->is_stream && other->state > GSY_LISTENING && !other->is_incoming) ||
        both_have(one, other, SO_REUSEPORT) ||
        (other->state != GSY_LISTENING && both_have(one, other, SO_REUSEADDR)))
        return false;
    const uint32_t hosts[] = {one->local.host, other->local.host, GSY_LOOPBACK, GSY_LOOPBACK_6};
    for (size_t i = 0; i < GSY_COUNT(hosts); i++)
        if (hosts[i] && takes_host(one, hosts[i]) && takes_host(other, hosts[i])) return true;
    return false;
}

static bool collides_on_port(const gsy_socket *socket, const gsy_socket *other) {
    while (other && !collide(socket, other))
        other = other->next_on_port;
    return other;
}

static bool is_address_taken(const gsy_socket *socket) {
    gsy_computer *computer = socket->pollable.computer;
    port_users users = users_of_port(computer, socket->local.port);
    if (collides_on_port(socket, users.bound) || collides_on_port(socket, users.accepted))
        return true;
    for (const gsy_socket *other = computer->lingering; other; other = other->next_lingering)
        if (other->lingers_until_ms > computer->sim->queue.now_ms && collide(socket, other))
            return true;
    return false;
}

static uint16_t find_free_port(gsy_computer *computer) {
    for (int tries = 0; tries < FREE_PORTS; tries++) {
        uint16_t port = (uint16_t)(FIRST_FREE_PORT + computer->last_port++ % FREE_PORTS);
        port_users users = users_of_port(computer, port);
        if (!users.bound && !users.accepted) return port;
    }
    gsy_cannot_judge(computer, "has used up its ports; open fewer connections at a time");
}

long gsy_bind_socket(gsy_socket *socket, gsy_address address) {
    gsy_computer *computer = socket->pollable.computer;
    if (socket->local.port) return -EINVAL;
    if (gsy_computer_at(computer, address.host) != computer) return -EADDRNOTAVAIL;
    socket->local =
        (gsy_address){address.host, address.port ? address.port : find_free_port(computer)};
    if (address.port && is_address_taken(socket)) {
        socket->local = (gsy_address){0};
        return -EADDRINUSE;
    }
    socket->bound_host = address.host;
    gsy_hold_port(socket, false);
    return 0;
}

gsy_address gsy_source_for(gsy_socket *socket, uint32_t host) {
    gsy_bind_socket(socket, (gsy_address){0});
    uint32_t own = host == GSY_LOOPBACK_6 ? host
                   : is_own_host(host)    ? GSY_LOOPBACK
                                          : gsy_host_of(socket->pollable.computer);
    return (gsy_address){socket->local.host && gsy_computer_at(socket->pollable.computer, host) ==
                                                   socket->pollable.computer
                             ? socket->local.host
                             : own,
                         socket->local.port};
}

/* The most particular one; of equals, any. */
gsy_socket *gsy_receiver_at(gsy_computer *computer, gsy_address to, bool is_stream,
                            gsy_address from) {
    gsy_socket *best = NULL;
    uint64_t equals = 0;
    int best_rank = 0;
    for (gsy_socket *socket = users_of_port(computer, to.port).bound; socket;
         socket = socket->next_on_port) {
        bool is_connected = socket->state == GSY_CONNECTED;
        if (socket->is_stream != is_stream || !takes_host(socket, to.host) ||
            (is_stream && socket->state != GSY_LISTENING) ||
            (is_connected &&
             (socket->remote.host != from.host || socket->remote.port != from.port)))
            continue;
        int rank = 1 + (socket->local.host != GSY_ANY_HOST) + 2 * is_connected;
        if (rank > best_rank) equals = 0, best_rank = rank;
        if (rank == best_rank && !gsy_roll(computer, ++equals)) best = socket;
    }
    return best;
}

/* ---- In a program's memory */

typedef union {
    struct sockaddr_in four;
    struct sockaddr_in6 six;
} any_address;

enum { IPV4_IN_IPV6 = 12 };

long gsy_fetch_address(const gsy_task *task, uintptr_t place, size_t size, gsy_address *address) {
    any_address given = {0};
    if (size < sizeof given.four) return -EINVAL;
    if (gsy_fetch(task, place, &given, GSY_MIN(size, sizeof given))) return -EFAULT;
    const struct in6_addr *six = &given.six.sin6_addr;
    uint32_t host = given.four.sin_addr.s_addr;
    if (given.four.sin_family == AF_INET6) memcpy(&host, six->s6_addr + IPV4_IN_IPV6, sizeof host);
    *address = (gsy_address){ntohl(host), ntohs(given.four.sin_port)};
    if (given.four.sin_family == AF_INET ||
        (given.four.sin_family == AF_INET6 && IN6_IS_ADDR_V4MAPPED(six))) {
        if (address->host == GSY_LOOPBACK_6) address->host = GSY_FOREIGN_HOST;
        return 0;
    }
    if (!IN6_IS_ADDR_LOOPBACK(six) && !IN6_IS_ADDR_UNSPECIFIED(six))
        address->host = GSY_FOREIGN_HOST;
    return given.four.sin_family == AF_INET6 ? 0 : -EAFNOSUPPORT;
}

long gsy_fetch_destination(const gsy_task *task, uintptr_t place, size_t size,
                           gsy_address *address) {
    any_address given = {0};
    long error = gsy_fetch_address(task, place, size, address);
    if (error || address->host) return error;
    gsy_fetch(task, place, &given, GSY_MIN(size, sizeof given));
    bool is_six = given.six.sin6_family == AF_INET6 && !IN6_IS_ADDR_V4MAPPED(&given.six.sin6_addr);
    address->host = is_six ? GSY_LOOPBACK_6 : GSY_LOOPBACK;
    return 0;
}

long gsy_deposit_address(const gsy_task *task, const gsy_socket *socket, gsy_address address,
                         uintptr_t place, uintptr_t size_at) {
    any_address told = {.six = {(sa_family_t)socket->family, .sin6_port = htons(address.port)}};
    socklen_t room, size = socket->family == AF_INET ? sizeof told.four : sizeof told.six;
    uint32_t host = htonl(address.host);
    if (socket->family == AF_INET) {
        told.four.sin_addr.s_addr = host;
    } else {
        memset(told.six.sin6_addr.s6_addr + IPV4_IN_IPV6 - 2,
               address.host > GSY_LOOPBACK_6 ? UINT8_MAX : 0, 2);
        memcpy(told.six.sin6_addr.s6_addr + IPV4_IN_IPV6, &host, sizeof host);
    }
    if (!place) return 0;
    if (gsy_fetch(task, size_at, &room, sizeof room) ||
        gsy_deposit(task, place, &told, GSY_MIN(room, size)))
        return -EFAULT;
    return gsy_deposit(task, size_at, &size, sizeof size);
}
