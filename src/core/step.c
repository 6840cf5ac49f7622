/* Steps: the units that a failure's length is counted in. */
#include "core/core.h"

gsy_node *gsy_step_open_slowly(gsy_case *t, const gsy_node *planned) {
    const gsy_node *none;
    gsy_node *step = gsy_follow(t, GSY_NODE_STEP, NULL, &none);
    if (planned) t->plan.nodes[planned - t->plan.nodes].flags |= GSY_FLAG_USED;
    if (planned) step->value = planned->value; /* a schedule knows its commands by this */
    gsy_descend(t, planned);
    return step;
}

void gsy_step_reject(gsy_case *t, gsy_tally *rule, gsy_node *step) {
    step->flags |= GSY_FLAG_REJECTED;
    rule->hits -= t->counting;
    rule->rejected += t->counting;
    if (t->pools) gsy_pools_undo(t, (size_t)(step - t->nodes));
}

/* `reached` is one more than the index of the first node whose step has not run. */
void gsy_steps_hold(gsy_case *t) { t->record.reached = 1; }

void gsy_step_enter(gsy_case *t, const gsy_node *step) {
    if (t->after_step) t->after_step(t);
    t->record.entered = (uint32_t)(step - t->nodes) + 1;
    t->record.reached = GSY_MAX(t->record.reached, t->record.entered + 1);
    gsy_doing(t, GSY_IN_STEP, step->label);
}
