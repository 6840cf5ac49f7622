/* The shrinkers that users write for their commands. */
#include "model/program.h"

#include <string.h>

struct gsy_proposal {
    gsy_shrinker *s;
    size_t step; /* its node, which keeps its index when the step's draws change */
};

static gsy_node *find_draw(const gsy_proposal *proposal, const char *label) {
    const gsy_tape *draft = &proposal->s->draft;
    for (size_t at = proposal->step + 1;
         at < draft->length && draft->nodes[at].depth > draft->nodes[proposal->step].depth; at++)
        if (gsy_is_whole(&draft->nodes[at]) &&
            strcmp(gsy_names_text(proposal->s->subject->names, draft->nodes[at].label), label) == 0)
            return &draft->nodes[at];
    return NULL;
}

int64_t gsy_proposal_get(const gsy_proposal *proposal, const char *label) {
    const gsy_node *node = find_draw(proposal, label);
    return node ? (int64_t)node->value : 0;
}

void gsy_proposal_set(gsy_proposal *proposal, const char *label, int64_t value) {
    gsy_node *node = find_draw(proposal, label);
    if (node) gsy_node_set(node, value);
}

bool gsy_proposal_try(gsy_proposal *proposal) {
    bool improved = gsy_try(proposal->s);
    gsy_draft(proposal->s);
    return improved;
}

void gsy_run_user_shrinkers(gsy_shrinker *s, const gsy_model *model) {
    for (size_t at = 0; at < s->best.length && gsy_may_try(s); at++) {
        if (s->best.nodes[at].kind != GSY_NODE_STEP) continue;
        const gsy_rule *rule = gsy_rules_find(
            &model->walk.rules, gsy_names_text(s->subject->names, s->best.nodes[at].label));
        const gsy_command *command = rule ? ((const gsy_model_rule *)rule->data)->command : NULL;
        if (!command || !command->shrink) continue;
        gsy_draft(s);
        command->shrink(&(gsy_proposal){s, at}, command->data);
    }
}
