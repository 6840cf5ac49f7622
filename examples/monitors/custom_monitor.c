/* Your own assertion, quantifier and specification, mixed with built-in ones and used with no test
 * running. It checks the temperatures on its command line:
 *
 *     custom_monitor 18 21 25 22      holds
 *     custom_monitor 18 21 38 22      violated by the jump to 38 */
#include <gainsay/monitor.h>

#include <stdlib.h>

/* An assertion is a function of one item. */
static bool is_at_least(const void *item, void *bound) {
    return *(const long *)item >= *(const long *)bound;
}

/* A quantifier hears only whether its assertion held. This one asks that it mostly does, which a
 * later item can always change. */
static void count_vote(void *lead, bool holds, void *data) {
    (void)data;
    *(long *)lead += holds ? 1 : -1;
}

static gsy_outcome has_majority(const void *lead, void *data) {
    (void)data;
    return (gsy_outcome){.value = *(const long *)lead > 0, .certain = false};
}

/* A whole specification sees the items, so it can relate them. One jump is final. */
struct steadiness {
    long previous;
    bool started, jumped;
};

static bool take_temperature(void *state, const void *item, void *data) {
    (void)data;
    struct steadiness *self = state;
    long temperature = *(const long *)item;
    if (self->started && labs(temperature - self->previous) > 5) self->jumped = true;
    self->previous = temperature;
    self->started = true;
    return !self->jumped;
}

static gsy_outcome is_steady(const void *state, void *data) {
    (void)data;
    const struct steadiness *self = state;
    return (gsy_outcome){.value = !self->jumped, .certain = self->jumped};
}

static void print_temperature(FILE *out, const void *item, void *data) {
    (void)data;
    fprintf(out, "%ld degrees", *(const long *)item);
}

int main(int argc, char **argv) {
    static long thawed = 1, warm = 20;
    gsy_quantifier most = GSY_INIT(gsy_quantifier, .name = "most", .state_size = sizeof(long),
                                   .consume = count_vote, .outcome = has_majority);
    gsy_spec_callbacks steady =
        GSY_INIT(gsy_spec_callbacks, .name = "steady", .state_size = sizeof(struct steadiness),
                 .on_item = take_temperature, .outcome = is_steady);
    gsy_spec *spec =
        GSY_AND(gsy_all(gsy_item_is("thawed", is_at_least, &thawed)),
                gsy_quantify(&most, gsy_item_is("warm", is_at_least, &warm)), gsy_custom(&steady));

    gsy_monitor *monitor =
        gsy_monitor_new(spec, &GSY_INIT(gsy_monitor_options, .describe = print_temperature));
    gsy_stream_end ending = GSY_EXHAUSTED;
    for (int i = 1; i < argc; i++) {
        char *end;
        long temperature = strtol(argv[i], &end, 10);
        if (end == argv[i] || *end || temperature < -273 || temperature > 1000) {
            fprintf(stderr, "argument %d is not a temperature\n", i);
            ending = GSY_CUT_SHORT;
            break;
        }
        if (!gsy_monitor_feed(monitor, &temperature)) break;
    }
    bool holds = gsy_monitor_finish(monitor, ending) == GSY_SPEC_HOLDS;
    fputs(gsy_monitor_report(monitor), stdout);
    gsy_monitor_free(monitor);
    gsy_spec_free(spec);
    return holds ? 0 : 1;
}
