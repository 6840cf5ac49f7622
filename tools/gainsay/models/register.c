/* One value, with or without compare-and-set. A cas expects `other` and stores `value`. */
#include "models/models.h"

#include <stdlib.h>

enum { READ, WRITE, CAS };

/* A cas that failed with an error never reached the comparison. */
static bool compared_false(const gsy_trial *trial, const gsy_operation *operation) {
    if (operation->ended == GSY_ENDED_OK) return operation->result == GSY_FALSE;
    return operation->ended == GSY_ENDED_FAILED && !trial->settings.ignore_failed_cas &&
           operation->error == GSY_NIL &&
           gsy_kind_of(trial->data, operation->result) != GSY_DATUM_KEYWORD &&
           gsy_kind_of(trial->data, operation->result) != GSY_DATUM_STRING;
}

static bool decode(gsy_trial *trial, gsy_model_action *action) {
    if (action->verb == READ) gsy_decode_reading(action);
    if (action->verb != CAS) return true;
    if (!gsy_is_pair(trial->data, action->value))
        return gsy_refuse_datum(&trial->recording, action->operation->line,
                                "cas needs [expected new], not", action->value);
    action->other = gsy_items_of(trial->data, action->value)[0];
    action->value = gsy_items_of(trial->data, action->value)[1];
    bool mismatched = compared_false(trial, action->operation);
    action->number = mismatched;
    action->dropped &= !mismatched;
    action->read_only = mismatched || action->other == action->value;
    return true;
}

static bool prepare(gsy_trial *trial) {
    uint64_t *sightings = gsy_sightings_new(trial), any = GSY_HISTORY_NEVER;
    gsy_model_action *end = trial->actions + trial->count;
    for (const gsy_model_action *action = trial->actions; action < end; action++) {
        if (action->dropped || action->verb == WRITE) continue;
        if (action->number) any = GSY_MIN(any, action->called);
        gsy_sight(sightings, action->verb == READ ? action->value : action->other, action);
    }
    for (gsy_model_action *action = trial->actions; action < end; action++)
        if (action->verb != READ) gsy_delay_until(action, GSY_MIN(any, sightings[action->value]));
    free(sightings);
    return true;
}

static void init(void *state, uint64_t key, void *data) {
    (void)key;
    *(gsy_datum *)state = ((const gsy_trial *)data)->initial;
}

static bool step(void *state, const void *operation, bool known, void *data) {
    (void)data;
    const gsy_model_action *action = operation;
    gsy_datum *held = state;
    if (action->verb == READ) return !known || *held == action->value;
    if (action->number) return *held != action->other;
    if (action->verb == CAS && *held != action->other) return false;
    *held = action->value;
    return true;
}

static void write_state(FILE *out, const void *state, void *data) {
    gsy_write_datum(out, ((const gsy_trial *)data)->data, *(const gsy_datum *)state);
}

static void remark(FILE *out, gsy_trial *trial) {
    if (gsy_blocked_action(trial)->operation->ended == GSY_ENDED_FAILED)
        fputs("  A failed cas is taken to mean that its comparison was false. If it only means\n"
              "  that nothing happened, pass --ignore-failed-cas.\n",
              out);
}

#define REGISTER_MODEL                                                                            \
    .state_size = sizeof(gsy_datum), .takes_initial = true, .decode = decode, .prepare = prepare, \
    .init = init, .step = step, .describe_state = write_state, .remark = remark

const gsy_checked_model gsy_register_model = {"register", {"read", "write"}, REGISTER_MODEL};
const gsy_checked_model gsy_cas_register_model = {
    "cas-register", {"read", "write", "cas"}, REGISTER_MODEL};
