#include "models/models.h"

uint64_t *gsy_sightings_new(const gsy_trial *trial) {
    uint64_t *sightings = gsy_allocate(trial->data->count, sizeof *sightings);
    for (size_t i = 0; i < trial->data->count; i++)
        sightings[i] = GSY_HISTORY_NEVER;
    return sightings;
}

void gsy_sight(uint64_t *sightings, gsy_datum datum, const gsy_model_action *by) {
    sightings[datum] = GSY_MIN(sightings[datum], by->operation->called);
}

void gsy_delay_until(gsy_model_action *action, uint64_t first_sight) {
    if (action->returned != GSY_HISTORY_NEVER) return;
    action->called = GSY_MAX(action->called, first_sight);
    action->dropped = first_sight == GSY_HISTORY_NEVER;
}
