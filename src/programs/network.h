/* TCP and UDP between computers. A socket is a program's, or else the simulator's own end of a
 * connection: a command's, or that of a node with callbacks. */
#ifndef GSY_PROGRAM_NETWORK_H
#define GSY_PROGRAM_NETWORK_H

#include "programs/pollable.h"

#include <sys/socket.h>
#include <sys/time.h>

/* IPv4, in the host's order. IPv6 has only "any", and a loopback that is apart from IPv4's. */
enum {
    GSY_ANY_HOST,
    GSY_LOOPBACK_6,
    GSY_FOREIGN_HOST,
    GSY_LOOPBACK = 0x7f000001,
    GSY_FIRST_HOST = 0x7f010001
};
typedef struct {
    uint32_t host;
    uint16_t port;
} gsy_address;

enum { GSY_WINDOW_SIZE = 1 << 18, GSY_LARGEST_DATAGRAM = 65507 };

typedef enum { GSY_ASKS, GSY_ACCEPTS, GSY_CARRIES, GSY_ENDS, GSY_RESETS } gsy_segment_kind;

typedef struct {
    gsy_queued queued; /* at the time when it is due */
    gsy_segment_kind kind;
    uint64_t number, sent_ms;
    gsy_address from, to; /* of a datagram */
    bool is_stalled;
    size_t size, used;
    char bytes[];
} gsy_segment;

typedef enum {
    GSY_UNCONNECTED,
    GSY_LISTENING,
    GSY_CONNECTING,
    GSY_CONNECTED,
    GSY_BROKEN
} gsy_socket_state;

/* It lasts for the run. */
typedef struct gsy_socket {
    gsy_pollable pollable;
    struct gsy_socket *next, **link;                 /* among its computer's, until it is closed */
    struct gsy_socket *next_on_port, **link_on_port; /* likewise, once it has a port */
    struct gsy_socket *peer;
    struct gsy_socket *first_waiting, *last_waiting, *next_waiting; /* to be accepted */
    struct gsy_socket *next_lingering;
    uint64_t lingers_until_ms;
    gsy_computer *destination;
    int family;
    gsy_socket_state state;
    gsy_address local, remote;
    uint32_t bound_host; /* what `local` has while it is not connected */
    bool is_stream, is_closed, has_sent_end, has_received_end, is_scheduled;
    bool is_incoming, has_read_end;
    bool is_awaited;  /* its program is in a call of connect */
    bool owes_result; /* of a call of connect that did not wait, to the next */
    int error;
    gsy_fifo outgoing, received;
    size_t unread; /* of what it has sent */
    const struct gsy_socket_option *options;

    /* Of the simulator's own */
    void (*notify)(struct gsy_socket *socket);
    uint64_t request, last_number;
    bool is_framed;
    char *text; /* what has come, and is no whole answer yet */
    size_t text_size, text_capacity;
    size_t text_searched; /* for the end of a line */
} gsy_socket;

static inline gsy_segment *gsy_first_segment(gsy_fifo fifo) {
    return fifo ? (gsy_segment *)fifo->next : NULL;
}

/* ---- addresses.c */

static inline uint32_t gsy_host_of(const gsy_computer *computer) {
    return GSY_FIRST_HOST + (uint32_t)computer->node->id;
}
gsy_computer *gsy_computer_at(gsy_computer *own, uint32_t host); /* NULL outside the simulation */

/* Its local port is in use from the first until the second. */
void gsy_hold_port(gsy_socket *socket, bool is_accepted);
void gsy_release_port(gsy_socket *socket);

long gsy_bind_socket(gsy_socket *socket, gsy_address address); /* port 0 is any that is free */
gsy_socket *gsy_receiver_at(gsy_computer *computer, gsy_address to, bool is_stream,
                            gsy_address from);
gsy_address gsy_source_for(gsy_socket *socket, uint32_t host); /* binds it if need be */

long gsy_fetch_address(const gsy_task *task, uintptr_t place, size_t size, gsy_address *address);
long gsy_fetch_destination(const gsy_task *task, uintptr_t place, size_t size,
                           gsy_address *address); /* "any" is the loopback */
long gsy_deposit_address(const gsy_task *task, const gsy_socket *socket, gsy_address address,
                         uintptr_t place, uintptr_t size_at);

/* ---- network.c */

gsy_socket *gsy_new_socket(gsy_computer *computer, int family, bool is_stream);
void gsy_connect_socket(gsy_socket *socket, gsy_address address);
void gsy_send_bytes(gsy_socket *socket, const char *bytes, size_t size);
void gsy_send_end(gsy_socket *socket);
void gsy_send_datagram(gsy_socket *socket, gsy_address to, const char *bytes, size_t size);
void gsy_consume(gsy_socket *socket, size_t size); /* of its first segment */
size_t gsy_readable_size(const gsy_socket *socket);
size_t gsy_unacknowledged_size(const gsy_socket *socket);
void gsy_close_socket(gsy_socket *socket);
void gsy_retire_if_spent(gsy_socket *socket); /* both ways have ended, and all is read */

void gsy_carry_packet(gsy_sim *sim, gsy_sim_pending *packet);
void gsy_drop_sockets(gsy_computer *computer, bool loses_power);
void gsy_break_connections(gsy_sim_node *node, gsy_sim_node *peer);

/* ---- sockets.c, socket_data.c, socket_options.c, local_sockets.c */

extern const gsy_pollable_kind gsy_socket_kind;
gsy_socket *gsy_socket_at(gsy_task *task, int *borrowed); /* by its first argument; or NULL */
int gsy_take_socket_error(gsy_socket *socket);

void gsy_finish_header(const gsy_task *task, const gsy_io_call *transfer, int flags,
                       size_t control_size);

int gsy_socket_flag(const gsy_socket *socket, int level, int name);
uint64_t gsy_socket_timeout(const gsy_socket *socket, int name);
uint64_t gsy_timeout_of_socket(const struct timeval *option);
bool gsy_resets_at_close(const gsy_socket *socket);

void gsy_show_credentials(const gsy_computer *computer, struct ucred *real);
long gsy_pass_credentials(gsy_task *task, const gsy_io_call *transfer,
                          bool sends); /* makes the call */

long gsy_use_local_address(gsy_task *task); /* for bind or connect */
long gsy_send_to_local_address(gsy_task *task, const gsy_io_call *transfer);

/* ---- interfaces.c. The second and third are for a call whose first argument is a descriptor. */

long gsy_open_netlink(gsy_task *task, int flags);
bool gsy_is_netlink(gsy_task *task);
long gsy_tell_netlink_address(gsy_task *task);
long gsy_ask_of_interface(gsy_task *task); /* by ioctl; -ENOTTY for any other request */

/* ---- clients.c */

void gsy_send_command(gsy_computer *computer, const gsy_sim_pending *request);
void gsy_send_to_program(gsy_sim_node *from, gsy_sim_node *program, const void *bytes, size_t size);

/* A node with callbacks takes whatever comes to it, at any port. */
gsy_socket *gsy_open_for_callbacks(gsy_computer *computer, bool is_stream, gsy_address local,
                                   gsy_address remote);

#endif
