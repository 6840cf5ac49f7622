/* What travels between sockets. A connection loses nothing: a segment whose way is cut is sent
 * again until it gets through or Linux would give up, and holds up those behind it. */
#include "programs/network.h"

enum {
    RESEND_MS = 200,
    PATIENCE_TO_CONNECT_MS = 127000,
    PATIENCE_MS = 924000,
    TIME_WAIT_MS = 60000,
    MOST_QUEUED_DATAGRAMS = 1 << 20
};
enum { WRITES_FOR_A_SPLIT = 4 };
enum { RECEIVER_ROOM = GSY_WINDOW_SIZE / 2 }; /* unread bytes beyond it are still at their sender */

static gsy_sim *sim_of(const gsy_socket *socket) { return socket->pollable.computer->sim; }

gsy_socket *gsy_new_socket(gsy_computer *computer, int family, bool is_stream) {
    gsy_socket *socket = gsy_alloc(computer->sim->t, sizeof *socket);
    *socket = (gsy_socket){{.computer = computer, .end = -1},
                           computer->sockets,
                           &computer->sockets,
                           .family = family,
                           .is_stream = is_stream};
    if (socket->next) socket->next->link = &socket->next;
    return computer->sockets = socket;
}

static gsy_segment *new_segment(gsy_sim *sim, gsy_segment_kind kind, const char *bytes,
                                size_t size) {
    gsy_segment *segment = gsy_heap_take(&sim->heap, sizeof *segment + size);
    *segment = (gsy_segment){.kind = kind, .sent_ms = sim->queue.now_ms, .size = size};
    if (size) memcpy(segment->bytes, bytes, size);
    return segment;
}

static void empty_fifo(gsy_sim *sim, gsy_fifo *fifo) {
    while (*fifo)
        gsy_heap_give(&sim->heap, gsy_fifo_pop(fifo));
}

/* A command and its answer are events of their own, as is what a node's callback is given. */
static void trace_segment(const gsy_socket *from, gsy_computer *to, const gsy_segment *segment,
                          gsy_sim_kind kind, gsy_sim_reason reason) {
    gsy_sim *sim = to->sim;
    int sender = from->pollable.computer->node->id, receiver = to->node->id;
    if (segment->kind != GSY_CARRIES || sender == receiver ||
        (kind == GSY_SIM_DELIVER && !to->node->is_program))
        return;
    sim->arriving = NULL;
    GSY_SIM_TRACE(sim, kind, kind == GSY_SIM_SEND ? sender : receiver,
                  kind == GSY_SIM_SEND ? receiver : sender, (int64_t)segment->number, NULL,
                  segment->bytes, segment->size, .reason = reason);
}

static void tell_owner(gsy_socket *socket) {
    if (socket->notify)
        socket->notify(socket);
    else
        gsy_make_readable(&socket->pollable);
}

/* ---- The way */

static bool meets_noise(gsy_computer *from, const gsy_computer *to, uint64_t ppm) {
    return from->sim->noisy && from != to && !from->node->is_client && !to->node->is_client &&
           gsy_roll(from, GSY_SIM_MILLION) < ppm;
}

static uint64_t arrival_ms(gsy_computer *from, const gsy_computer *to) {
    const gsy_scenario_config *config = &from->sim->config;
    uint64_t at_ms = from->sim->queue.now_ms;
    if (from != to)
        at_ms += config->latency_min_ms +
                 gsy_roll(from, config->latency_max_ms - config->latency_min_ms + 1);
    return meets_noise(from, to, config->reorder_ppm)
               ? at_ms + 1 + gsy_roll(from, config->reorder_max_ms)
               : at_ms;
}

/* After a harsh crash a computer is silent until it has started again. Otherwise its peers hear at
 * once. */
static gsy_sim_reason obstacle_for(const gsy_socket *from, const gsy_segment *segment) {
    const gsy_computer *source = from->pollable.computer, *to = from->destination;
    if (source == to) return GSY_SIM_NO_REASON;
    if (source->sim->config.harsh_crashes &&
        (to->is_off || (source->is_off && segment->kind == GSY_RESETS)))
        return GSY_SIM_DOWN;
    return gsy_sim_obstacle(source->node, to->node);
}

static gsy_sim_pending *schedule_packet(gsy_socket *from, size_t size, uint64_t at_ms) {
    gsy_sim_pending *packet =
        gsy_sim_pending_new(from->pollable.computer->node, GSY_SIM_DELIVER, 0, size);
    packet->is_packet = true;
    packet->socket = from;
    gsy_sim_schedule(sim_of(from), packet, at_ms);
    return packet;
}

/* ---- Connections */

static void move_segments(gsy_socket *socket);

static void transmit(gsy_socket *socket, gsy_segment *segment, uint64_t extra_ms) {
    gsy_computer *from = socket->pollable.computer;
    segment->number = from->sim->messages++;
    segment->queued.at_ms = arrival_ms(from, socket->destination) + extra_ms;
    trace_segment(socket, socket->destination, segment, GSY_SIM_SEND, GSY_SIM_NO_REASON);
    if (meets_noise(from, socket->destination, from->sim->config.loss_ppm)) {
        trace_segment(socket, socket->destination, segment, GSY_SIM_DROP, GSY_SIM_LOST);
        segment->queued.at_ms += RESEND_MS;
    }
    gsy_fifo_push(&socket->outgoing, &segment->queued);
    if (!socket->is_scheduled) move_segments(socket);
}

static void send_signal_segment(gsy_socket *socket, gsy_segment_kind kind) {
    if (socket->destination) transmit(socket, new_segment(sim_of(socket), kind, NULL, 0), 0);
}

/* It keeps its `next`, for whoever is going through the list. */
static void withdraw_socket(gsy_socket *socket) {
    if (!socket->link) return;
    if (socket->next) socket->next->link = socket->link;
    *socket->link = socket->next;
    socket->link = NULL;
    gsy_release_port(socket);
}

/* Its program's `close` will go unnoticed. */
static void retire_socket(gsy_socket *socket) {
    gsy_hang_up(&socket->pollable);
    withdraw_socket(socket);
}

static bool is_shut(const gsy_socket *socket) {
    return socket->has_sent_end && socket->has_received_end;
}

void gsy_retire_if_spent(gsy_socket *socket) {
    if (is_shut(socket) && !socket->received && socket->pollable.end >= 0) retire_socket(socket);
}

/* A program that waits in connect may try again with the same socket. */
static void break_socket(gsy_socket *socket, int error) {
    bool was_connecting = socket->state == GSY_CONNECTING;
    socket->lingers_until_ms = 0;
    empty_fifo(sim_of(socket), &socket->outgoing);
    if (socket->state == GSY_BROKEN || socket->is_closed) return;
    socket->state = GSY_BROKEN;
    socket->error = error != ECONNRESET        ? error
                    : was_connecting           ? ECONNREFUSED
                    : socket->has_received_end ? EPIPE
                                               : error;
    if (socket->notify)
        socket->notify(socket);
    else if (was_connecting && socket->is_awaited)
        gsy_make_writable(&socket->pollable);
    else
        retire_socket(socket);
}

static size_t size_of_fifo(gsy_fifo fifo) {
    size_t size = 0;
    for (const gsy_segment *segment = gsy_first_segment(fifo); segment;
         segment = &segment->queued == fifo ? NULL : (const gsy_segment *)segment->queued.next)
        size += segment->size - segment->used;
    return size;
}

size_t gsy_unacknowledged_size(const gsy_socket *socket) {
    if (!socket->is_stream || socket->state != GSY_CONNECTED) return 0;
    return GSY_MAX(size_of_fifo(socket->outgoing),
                   GSY_MAX(socket->unread, RECEIVER_ROOM) - RECEIVER_ROOM);
}

/* Keeps so many bytes of it, and returns the room that is left. */
static size_t cut_fifo(gsy_sim *sim, gsy_fifo *fifo, size_t room) {
    gsy_fifo kept = NULL;
    for (gsy_segment *segment; room && (segment = gsy_first_segment(*fifo));) {
        gsy_fifo_pop(fifo);
        segment->size = GSY_MIN(segment->size, segment->used + room);
        room -= segment->size - segment->used;
        gsy_fifo_push(&kept, &segment->queued);
    }
    empty_fifo(sim, fifo);
    *fifo = kept;
    return room;
}

/* A socket that resets its connection sends nothing again, nor what its peer had no room for. */
static void send_reset(gsy_socket *socket) {
    gsy_socket *peer = socket->peer;
    const gsy_segment *first = gsy_first_segment(socket->outgoing);
    if (first && first->kind == GSY_CARRIES && obstacle_for(socket, first))
        empty_fifo(sim_of(socket), &socket->outgoing);
    if (peer && peer->peer == socket && socket->unread > RECEIVER_ROOM) {
        size_t room = cut_fifo(sim_of(socket), &peer->received, RECEIVER_ROOM);
        cut_fifo(sim_of(socket), &socket->outgoing, room);
        bool had_end = peer->has_received_end;
        peer->has_received_end = false;
        if (had_end) break_socket(peer, ECONNRESET);
    }
    send_signal_segment(socket, GSY_RESETS);
}

static void answer_asking(gsy_socket *from) {
    gsy_computer *computer = from->destination;
    gsy_socket *listener = gsy_receiver_at(computer, from->remote, true, from->local), *socket;
    bool has_callbacks =
        !computer->node->is_program && computer->node->self && computer->sim->system.message;
    if (has_callbacks)
        socket = gsy_open_for_callbacks(computer, true, from->remote, from->local);
    else
        socket = gsy_new_socket(computer, listener ? listener->family : from->family, true);
    socket->destination = from->pollable.computer;
    socket->local = from->remote;
    socket->remote = from->local;
    gsy_hold_port(socket, true);
    socket->peer = from;
    from->peer = socket;
    if (!listener && !has_callbacks) {
        gsy_close_socket(socket);
        send_signal_segment(socket, GSY_RESETS);
        return;
    }
    socket->state = GSY_CONNECTED;
    send_signal_segment(socket, GSY_ACCEPTS);
    if (!listener) return;
    *(listener->first_waiting ? &listener->last_waiting->next_waiting : &listener->first_waiting) =
        socket;
    listener->last_waiting = socket;
    socket->options = listener->options;
    socket->is_incoming = true;
    gsy_make_readable(&listener->pollable);
}

/* Returns whether the segment has been kept. */
static bool deliver_segment(gsy_socket *from, gsy_segment *segment) {
    gsy_socket *to = from->peer;
    if (segment->kind == GSY_ASKS) answer_asking(from);
    if (segment->kind == GSY_ASKS || !to || to->peer != from) return false;
    if (segment->kind == GSY_RESETS) {
        break_socket(to, ECONNRESET);
    } else if (to->is_closed || to->state == GSY_BROKEN || is_shut(to)) {
        trace_segment(from, from->destination, segment, GSY_SIM_DROP, GSY_SIM_BROKEN);
        if (segment->kind != GSY_ENDS) send_reset(to);
    } else if (segment->kind == GSY_ACCEPTS) {
        to->state = GSY_CONNECTED;
        gsy_make_writable(&to->pollable);
    } else if (segment->kind == GSY_ENDS) {
        to->has_received_end = true;
        gsy_mark_end_of_input(&to->pollable);
        gsy_retire_if_spent(to);
        if (to->notify) to->notify(to);
    } else {
        trace_segment(from, from->destination, segment, GSY_SIM_DELIVER, GSY_SIM_NO_REASON);
        gsy_fifo_push(&to->received, &segment->queued);
        tell_owner(to);
        return true;
    }
    return false;
}

static void stall_segment(gsy_socket *socket, gsy_segment *segment, gsy_sim_reason reason) {
    uint64_t now_ms = sim_of(socket)->queue.now_ms;
    if (!segment->is_stalled)
        trace_segment(socket, socket->destination, segment, GSY_SIM_DROP, reason);
    segment->is_stalled = true;
    segment->queued.at_ms = now_ms + RESEND_MS;
    if (now_ms - segment->sent_ms >=
        (segment->kind == GSY_ASKS ? PATIENCE_TO_CONNECT_MS : PATIENCE_MS))
        break_socket(socket, ETIMEDOUT);
}

/* Within one computer, what is due arrives at once. */
static void move_segments(gsy_socket *socket) {
    gsy_sim *sim = sim_of(socket);
    gsy_segment *first;
    socket->is_scheduled = true;
    while ((first = gsy_first_segment(socket->outgoing)) &&
           first->queued.at_ms <= sim->queue.now_ms) {
        gsy_sim_reason reason = obstacle_for(socket, first);
        if (reason) {
            stall_segment(socket, first, reason);
            continue;
        }
        gsy_fifo_pop(&socket->outgoing);
        if (!deliver_segment(socket, first)) gsy_heap_give(&sim->heap, first);
    }
    socket->is_scheduled = first;
    if (first) schedule_packet(socket, 0, first->queued.at_ms);
}

void gsy_connect_socket(gsy_socket *socket, gsy_address address) {
    gsy_computer *computer = socket->pollable.computer;
    socket->local = gsy_source_for(socket, address.host);
    socket->remote = address;
    socket->destination = gsy_computer_at(computer, address.host);
    socket->state = socket->is_stream ? GSY_CONNECTING : GSY_CONNECTED;
    socket->peer = NULL;
    if (!socket->is_stream) return;
    if (socket->destination && socket->destination != computer)
        GSY_SIM_TRACE(computer->sim, GSY_SIM_CONNECT, computer->node->id,
                      socket->destination->node->id, address.port);
    if (socket->destination)
        send_signal_segment(socket, GSY_ASKS);
    else
        break_socket(socket, ECONNREFUSED);
}

/* A piece that comes a millisecond later is read apart, unless its reader is slow. */
void gsy_send_bytes(gsy_socket *socket, const char *bytes, size_t size) {
    gsy_computer *computer = socket->pollable.computer;
    bool splits = size > 1 &&
                  !(socket->peer && socket->peer->notify && socket->destination == computer) &&
                  gsy_jitters(computer, WRITES_FOR_A_SPLIT);
    size_t head = splits ? 1 + gsy_roll(computer, size - 1) : size;
    socket->unread += size;
    if (size) transmit(socket, new_segment(computer->sim, GSY_CARRIES, bytes, head), 0);
    if (splits && socket->state != GSY_BROKEN)
        transmit(socket, new_segment(computer->sim, GSY_CARRIES, bytes + head, size - head), 1);
}

/* The side that ends first keeps its port for a while. A command's client closes the moment that it
 * has its answer, where a real one may be slower than the server. */
static void linger_if_first(gsy_socket *socket) {
    gsy_computer *computer = socket->pollable.computer;
    if (!socket->is_incoming ||
        (socket->peer->is_framed ? socket->has_read_end : socket->has_received_end))
        return;
    socket->lingers_until_ms = computer->sim->queue.now_ms + TIME_WAIT_MS;
    socket->next_lingering = computer->lingering;
    computer->lingering = socket;
}

void gsy_send_end(gsy_socket *socket) {
    if (!socket->has_sent_end && socket->state == GSY_CONNECTED) {
        linger_if_first(socket);
        send_signal_segment(socket, GSY_ENDS);
    }
    socket->has_sent_end = true;
}

void gsy_consume(gsy_socket *socket, size_t size) {
    gsy_segment *first = gsy_first_segment(socket->received);
    gsy_socket *counted = socket->is_stream ? socket->peer : socket;
    first->used += size;
    socket->last_number = first->number;
    counted->unread -= size;
    if (socket->is_stream && counted->unread < GSY_WINDOW_SIZE / 2)
        gsy_make_writable(&counted->pollable);
    if (first->used == first->size)
        gsy_heap_give(&sim_of(socket)->heap, gsy_fifo_pop(&socket->received));
}

size_t gsy_readable_size(const gsy_socket *socket) {
    const gsy_segment *first = gsy_first_segment(socket->received);
    return socket->is_stream || !first ? size_of_fifo(socket->received) : first->size - first->used;
}

/* ---- Closing */

static void unlist_socket(gsy_socket *socket) {
    withdraw_socket(socket);
    socket->is_closed = true;
    empty_fifo(sim_of(socket), &socket->received);
}

static void abort_socket(gsy_socket *socket) {
    unlist_socket(socket);
    if (socket->is_stream && (socket->state == GSY_CONNECTING || socket->state == GSY_CONNECTED))
        send_reset(socket);
}

/* To close with bytes unread is to reset. */
void gsy_close_socket(gsy_socket *socket) {
    if (socket->is_closed) return;
    for (gsy_socket *waiting = socket->first_waiting; waiting; waiting = waiting->next_waiting)
        if (!waiting->is_closed) abort_socket(waiting);
    if (socket->received || socket->state != GSY_CONNECTED || !socket->is_stream ||
        gsy_resets_at_close(socket)) {
        abort_socket(socket);
        return;
    }
    unlist_socket(socket);
    gsy_send_end(socket);
}

/* Some of what was written had not left the computer. */
static void lose_unsent(gsy_socket *socket) {
    gsy_fifo left = NULL;
    while (socket->outgoing && !gsy_first_segment(socket->outgoing)->is_stalled &&
           gsy_roll(socket->pollable.computer, 2))
        gsy_fifo_push(&left, gsy_fifo_pop(&socket->outgoing));
    empty_fifo(sim_of(socket), &socket->outgoing);
    socket->outgoing = left;
}

void gsy_drop_sockets(gsy_computer *computer, bool loses_power) {
    for (gsy_socket *socket = computer->sockets; socket; socket = socket->next)
        socket->notify = NULL;
    while (computer->sockets && loses_power) {
        lose_unsent(computer->sockets);
        abort_socket(computer->sockets);
    }
    while (computer->sockets)
        gsy_close_socket(computer->sockets);
}

/* To be told may close a socket, or open another, which goes to the front. */
static void break_toward(const gsy_computer *computer, const gsy_computer *peer) {
    for (gsy_socket *socket = computer->sockets; socket; socket = socket->next)
        if (socket->is_stream && socket->destination == peer && socket->state == GSY_CONNECTED)
            break_socket(socket, ECONNRESET);
}

void gsy_break_connections(gsy_sim_node *node, gsy_sim_node *peer) {
    break_toward(node->computer, peer->computer);
    break_toward(peer->computer, node->computer);
}

/* ---- Datagrams. Each travels in a packet of its own. */

static void deliver_datagram(gsy_socket *from, const gsy_segment *sent) {
    gsy_computer *source = from->pollable.computer,
                 *computer = gsy_computer_at(source, sent->to.host);
    gsy_sim_reason reason = gsy_sim_obstacle(source->node, computer->node);
    gsy_socket *to = gsy_receiver_at(computer, sent->to, false, sent->from);
    if (!reason && !computer->node->self) reason = GSY_SIM_DOWN;
    if (!reason && !to && !computer->node->is_program && computer->sim->system.message)
        to = gsy_open_for_callbacks(computer, false, sent->to, sent->from);
    if (!reason && !to && from->state == GSY_CONNECTED && !from->is_closed) {
        from->error = ECONNREFUSED;
        tell_owner(from);
    }
    if (!reason && (!to || to->unread > MOST_QUEUED_DATAGRAMS)) reason = GSY_SIM_LOST;
    trace_segment(from, computer, sent, reason ? GSY_SIM_DROP : GSY_SIM_DELIVER, reason);
    if (reason) return;
    gsy_segment *kept = memcpy(gsy_heap_take(&computer->sim->heap, sizeof *sent + sent->size), sent,
                               sizeof *sent + sent->size);
    kept->queued.at_ms = computer->sim->queue.now_ms;
    to->unread += kept->size;
    gsy_fifo_push(&to->received, &kept->queued);
    tell_owner(to);
}

void gsy_send_datagram(gsy_socket *socket, gsy_address to, const char *bytes, size_t size) {
    gsy_computer *from = socket->pollable.computer;
    gsy_sim *sim = from->sim;
    gsy_computer *computer = gsy_computer_at(from, to.host);
    gsy_segment *segment = new_segment(sim, GSY_CARRIES, bytes, size);
    segment->from = gsy_source_for(socket, to.host);
    segment->to = to;
    segment->number = sim->messages++;
    trace_segment(socket, computer, segment, GSY_SIM_SEND, GSY_SIM_NO_REASON);
    gsy_sim_reason reason = gsy_sim_obstacle(from->node, computer->node);
    if (!reason && meets_noise(from, computer, sim->config.loss_ppm)) reason = GSY_SIM_LOST;
    if (reason) trace_segment(socket, computer, segment, GSY_SIM_DROP, reason);
    if (computer == from) deliver_datagram(socket, segment);
    for (int copies = reason || computer == from
                          ? 0
                          : 1 + meets_noise(from, computer, sim->config.duplicate_ppm);
         copies; copies--)
        memcpy(schedule_packet(socket, sizeof *segment + size, arrival_ms(from, computer))->bytes,
               segment, sizeof *segment + size);
    gsy_heap_give(&sim->heap, segment);
}

void gsy_carry_packet(gsy_sim *sim, gsy_sim_pending *packet) {
    if (packet->size)
        deliver_datagram(packet->socket, (const gsy_segment *)packet->bytes);
    else
        move_segments(packet->socket);
    gsy_made_progress(sim->timed);
    gsy_sim_pending_free(sim, packet);
}
