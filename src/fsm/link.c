/* Turning requests into edges, and measuring distances along them. */
#include "fsm/fsm.h"

#include <stdlib.h>

/* A weight is this over the priority. The lowest priority keeps 18 bits of precision, and the
 * weights of as many edges as a graph may have still add up within 64 bits. */
#define FSM_WEIGHT_SCALE (UINT64_C(1) << 50)
_Static_assert(UINT64_MAX / FSM_WEIGHT_SCALE > GSY_FSM_EDGE_LIMIT, "the weights could overflow");

void gsy_fsm_unlink(gsy_fsm *fsm) {
    for (size_t i = 0; i < fsm->state_count; i++) {
        gsy_state *state = fsm->states[i];
        while (state->edge_count)
            free(state->edges[--state->edge_count].label);
        state->total_weight = 0;
    }
    fsm->initial = fsm->final = NULL;
    fsm->edge_count = fsm->epoch = 0;
    fsm->is_linked = false;
}

static char *label_edge(const gsy_fsm_edge *edge) {
    if (!edge->action) return gsy_format("-> %s", edge->to->name);
    if (edge->to == edge->from) return gsy_copy_string(edge->action->name);
    return gsy_format("%s -> %s", edge->action->name, edge->to->name);
}

static bool link_edge(gsy_state *from, gsy_state *to, const gsy_fsm_request *request) {
    size_t at = 0;
    while (at < from->edge_count &&
           (from->edges[at].to != to || from->edges[at].action != request->action))
        at++;
    if (at == from->edge_count) {
        if (from->fsm->edge_count == GSY_FSM_EDGE_LIMIT) return false;
        from->fsm->edge_count++;
        GSY_RESERVE(from->edges, from->edge_capacity, ++from->edge_count);
        from->edges[at] = (gsy_fsm_edge){.from = from, .to = to, .action = request->action};
        from->edges[at].label = label_edge(&from->edges[at]);
    }
    gsy_fsm_edge *edge = &from->edges[at];
    from->total_weight -= edge->weight;
    edge->priority = request->priority;
    edge->weight = request->priority ? FSM_WEIGHT_SCALE / request->priority : 0;
    from->total_weight += edge->weight;
    return true;
}

static bool is_among_all(const gsy_state *state, const gsy_fsm_request *request) {
    for (size_t i = 0; i < request->except_count; i++)
        if (request->except[i] == state) return false;
    return state->id && !state->options.ignored &&
           (state->options.kind == GSY_STATE_REGULAR || state->options.kind == GSY_STATE_INITIAL);
}

static bool link_all(gsy_fsm *fsm, const gsy_fsm_request *request) {
    for (size_t i = 0; i < fsm->state_count; i++) {
        gsy_state *state = fsm->states[i], *from = request->from ? request->from : state;
        gsy_state *to = request->to ? request->to : state;
        bool does_nothing = from == to && !request->action;
        if (is_among_all(state, request) && !does_nothing && !link_edge(from, to, request))
            return false;
    }
    return true;
}

static bool is_single_request(const gsy_fsm_request *request) {
    return request->from && !request->to_all;
}

bool gsy_fsm_link(gsy_fsm *fsm) {
    if (fsm->is_linked) return true;
    gsy_fsm_unlink(fsm);
    for (size_t i = 0; i < fsm->state_count; i++) {
        gsy_state *state = fsm->states[i];
        if (state->options.kind == GSY_STATE_INITIAL && !fsm->initial) fsm->initial = state;
        if (state->options.kind == GSY_STATE_FINAL && !fsm->final) fsm->final = state;
    }
    for (size_t i = 0; i < fsm->request_count; i++)
        if (!is_single_request(&fsm->requests[i]) && !link_all(fsm, &fsm->requests[i]))
            return false;
    for (size_t i = 0; i < fsm->request_count; i++) {
        const gsy_fsm_request *request = &fsm->requests[i];
        if (is_single_request(request) &&
            !link_edge(request->from, request->to ? request->to : request->from, request))
            return false;
    }
    return fsm->is_linked = true;
}

void gsy_fsm_spread(gsy_fsm *fsm, gsy_fsm_goal goal, gsy_fsm_filter *counts) {
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = fsm->state_count; i--;) {
            gsy_state *state = fsm->states[i];
            for (size_t j = 0; j < state->edge_count; j++) {
                uint64_t distance = (uint64_t)state->edges[j].to->distance[goal] + 1;
                if (distance >= state->distance[goal] || !counts(&state->edges[j])) continue;
                state->distance[goal] = (uint32_t)distance;
                changed = true;
            }
        }
    }
}

void gsy_fsm_measure(gsy_fsm *fsm, gsy_fsm_filter *counts) {
    for (size_t i = 0; i < fsm->state_count; i++)
        fsm->states[i]->distance[GSY_TO_FINAL] = fsm->states[i] == fsm->final ? 0 : GSY_FSM_FAR;
    gsy_fsm_spread(fsm, GSY_TO_FINAL, counts);
}
