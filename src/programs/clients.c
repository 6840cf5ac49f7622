/* The simulator's own ends of connections: for commands, for questions, and for nodes with
 * callbacks. */
#include "programs/network.h"

#include "case/arena.h"

/* ---- Answers */

static void collect_text(gsy_socket *socket) {
    for (const gsy_segment *first; (first = gsy_first_segment(socket->received));) {
        if (socket->text_size + first->size > GSY_SIM_SIZE_LIMIT)
            gsy_misuse(socket->pollable.computer->sim->t,
                       "a program's answer passed the limit of 1 GiB; see to .answer_size");
        GSY_ARENA_RESERVE(socket->pollable.computer->sim->t, socket->text, socket->text_capacity,
                          socket->text_size + first->size + 1);
        *((char *)memcpy(socket->text + socket->text_size, first->bytes, first->size) +
          first->size) = 0;
        socket->text_size += first->size;
        gsy_consume(socket, first->size);
    }
}

static bool has_ended(const gsy_socket *socket) {
    return socket->state == GSY_BROKEN || socket->has_received_end || socket->error;
}

static size_t whole_size(gsy_socket *socket) {
    gsy_sim *sim = socket->pollable.computer->sim;
    if (!socket->text_size || !socket->is_stream || !socket->is_framed) return socket->text_size;
    if (!sim->system.answer_size) {
        size_t searched = socket->text_searched;
        const char *end = memchr(socket->text + searched, '\n', socket->text_size - searched);
        socket->text_searched = end ? 0 : socket->text_size;
        return end ? (size_t)(end + 1 - socket->text) : 0;
    }
    size_t size = sim->system.answer_size(socket->text, socket->text_size);
    if (size > socket->text_size)
        gsy_misuse(sim->t,
                   ".answer_size returned %zu for %zu bytes; return 0 until the answer is whole",
                   size, socket->text_size);
    return size;
}

/* ---- Commands. They come from the node's own computer, so nothing in the network delays them. */

static gsy_socket *open_client(gsy_computer *computer, gsy_computer *server,
                               void (*notify)(gsy_socket *socket)) {
    const uint32_t hosts[] = {gsy_host_of(server), GSY_LOOPBACK, GSY_LOOPBACK_6};
    size_t count = computer == server ? GSY_COUNT(hosts) : 1, tried = 0;
    gsy_address to = {*hosts, (uint16_t)computer->sim->system.port};
    for (; tried < 2 * count; tried++)
        if (gsy_receiver_at(server, (gsy_address){hosts[tried % count], to.port}, tried < count,
                            to))
            break;
    if (tried == 2 * count) tried = 0;
    gsy_socket *socket = gsy_new_socket(computer, AF_INET, tried < count);
    to.host = hosts[tried % count];
    /* A datagram's answer leaves from the address that it goes to. */
    bool is_from_loopback = socket->is_stream && to.host != GSY_LOOPBACK_6;
    if (computer == server)
        gsy_bind_socket(socket, (gsy_address){is_from_loopback ? GSY_LOOPBACK : to.host, 0});
    gsy_connect_socket(socket, to);
    socket->is_framed = true;
    socket->notify = notify;
    return socket;
}

static void send_on(gsy_socket *socket, const char *bytes, size_t size) {
    if (socket->is_stream)
        gsy_send_bytes(socket, bytes, size);
    else
        gsy_send_datagram(socket, socket->remote, bytes, size);
}

/* An answer is written while its node runs, so that even a power loss just after it comes too late.
 */
static void conclude_command(gsy_socket *socket) {
    gsy_computer *computer = socket->pollable.computer;
    gsy_sim *sim = computer->sim;
    gsy_sim_node *running = sim->running;
    collect_text(socket);
    size_t size = whole_size(socket);
    if (!size && !has_ended(socket)) return;
    sim->running = computer->node;
    if (size)
        gsy_sim_answer(sim, socket->request, socket->text, size);
    else
        gsy_sim_give_up(sim, socket->request);
    sim->running = running;
    gsy_close_socket(socket);
}

void gsy_send_command(gsy_computer *computer, const gsy_sim_pending *request) {
    gsy_sim *sim = computer->sim;
    if (!sim->system.port)
        gsy_misuse(sim->t, "node %d is given a command, and its program has no .port",
                   computer->node->id);
    gsy_socket *socket = open_client(computer, computer, conclude_command);
    socket->request = request->number;
    if (socket->state == GSY_CONNECTED) {
        send_on(socket, request->bytes, request->size - 1);
        return;
    }
    gsy_close_socket(socket);
    gsy_sim_refuse(sim, request->number);
}

/* ---- Questions */

static void run_for_question(gsy_computer *computer) {
    computer->is_asked = true;
    gsy_sim_run_program(computer->node, &(gsy_sim_pending){.kind = GSY_SIM_TIMER});
    computer->is_asked = false;
}

const char *gsy_sim_ask(gsy_sim *sim, int node, const void *bytes, size_t size) {
    gsy_sim_check_bytes(sim, __func__, bytes, size);
    if (node < 0 || node >= sim->node_count || !sim->nodes[node].is_program || !sim->system.port)
        gsy_misuse(sim->t,
                   "gsy_sim_ask: node %d is no program with a .port, or has not started yet", node);
    gsy_computer *computer = sim->nodes[node].computer;
    if (computer->all->is_running)
        gsy_misuse(sim->t, "gsy_sim_ask cannot be called while a program runs, as from .observe");
    if (!computer->tasks || computer->node->suspended || sim->stopping) return NULL;
    gsy_sim_node *running = sim->running;
    computer->is_asked = true;
    gsy_socket *socket = open_client(computer, computer, collect_text);
    if (socket->state == GSY_CONNECTED) send_on(socket, bytes, size);
    run_for_question(computer);
    gsy_close_socket(socket);
    sim->running = running && running->self ? running : NULL;
    size_t whole = whole_size(socket);
    if (!whole) return NULL;
    socket->text[whole] = 0;
    return socket->text;
}

/* ---- Nodes with callbacks. Each event is queued, since a socket may be told while a node runs. */

static void queue_event(const gsy_socket *socket, gsy_sim_kind kind, size_t size) {
    gsy_sim_node *node = socket->pollable.computer->node;
    gsy_sim_pending *pending =
        gsy_sim_pending_new(node, kind, kind == GSY_SIM_DELIVER ? socket->last_number : 0, size);
    pending->peer = (int16_t)socket->destination->node->id;
    pending->has_arrived = true;
    if (size) memcpy(pending->bytes, socket->text, size);
    gsy_sim_schedule(node->sim, pending, node->sim->queue.now_ms);
}

static void tell_callbacks(gsy_socket *socket) {
    collect_text(socket);
    for (size_t size; (size = whole_size(socket));) {
        queue_event(socket, GSY_SIM_DELIVER, size);
        memmove(socket->text, socket->text + size, (socket->text_size -= size) + 1);
    }
    if (!has_ended(socket)) return;
    queue_event(socket, GSY_SIM_DISCONNECT, 0);
    gsy_close_socket(socket);
}

gsy_socket *gsy_open_for_callbacks(gsy_computer *computer, bool is_stream, gsy_address local,
                                   gsy_address remote) {
    gsy_socket *socket = gsy_new_socket(computer, AF_INET, is_stream);
    socket->state = GSY_CONNECTED;
    socket->local = local;
    socket->remote = remote;
    gsy_hold_port(socket, is_stream);
    socket->destination = gsy_computer_at(computer, remote.host);
    socket->notify = tell_callbacks;
    return socket;
}

/* By the latest socket that the two have. */
void gsy_send_to_program(gsy_sim_node *from, gsy_sim_node *program, const void *bytes,
                         size_t size) {
    gsy_socket *socket = from->computer->sockets;
    if (from->is_program)
        gsy_misuse(from->sim->t, "gsy_sim_send: node %d is a program; use gsy_sim_ask", from->id);
    while (socket && socket->destination != program->computer)
        socket = socket->next;
    if (!socket && !from->sim->system.port)
        gsy_misuse(from->sim->t, "gsy_sim_send: to reach a program, the system needs .port");
    send_on(socket ? socket : open_client(from->computer, program->computer, tell_callbacks), bytes,
            size);
}
