/* Scenarios as data: their settings, their steps and their text. Knows nothing of running them. */
#ifndef GSY_SCENARIO_H
#define GSY_SCENARIO_H

#include "base/base.h"
#include "os/environment.h"

#include <gainsay/scenario.h>

#define GSY_SIM_TIME_LIMIT UINT64_C(1000000000000)

enum {
    GSY_SIM_NODE_LIMIT = 4096,
    GSY_SIM_ROLE_LIMIT = 16,
    GSY_SIM_STEP_LIMIT = 1000000,
    GSY_SIM_COMMAND_LIMIT = 1 << 20,
    GSY_SIM_NTH_LIMIT = 1000000000,
    GSY_SIM_MILLION = 1000000,
    GSY_SIM_STEP_KINDS = GSY_SIM_OWN_STEP + 1,
};

/* ---- config.c: the numbers of a configuration, as a table */

typedef enum {
    GSY_SETTING_NODES,
    GSY_SETTING_CLIENTS,
    GSY_SETTING_SEED,
    GSY_SETTING_HORIZON,
    GSY_SETTING_LATENCY_MIN,
    GSY_SETTING_LATENCY_MAX,
    GSY_SETTING_LOSS,
    GSY_SETTING_DUPLICATE,
    GSY_SETTING_REORDER,
    GSY_SETTING_REORDER_MAX,
    GSY_SETTING_SYNC_MIN,
    GSY_SETTING_SYNC_MAX,
    GSY_SETTING_SECTOR,
    GSY_SETTINGS
} gsy_setting;

const char *gsy_setting_name(gsy_setting setting);
uint64_t gsy_setting_get(const gsy_scenario_config *config, gsy_setting setting);
void gsy_setting_set(gsy_scenario_config *config, gsy_setting setting, uint64_t value);

/* These two depend only on earlier settings. */
uint64_t gsy_setting_lowest(const gsy_scenario_config *config, gsy_setting setting);
uint64_t gsy_setting_default(const gsy_scenario_config *config, gsy_setting setting);

/* Fills in the defaults. Returns NULL, or what is wrong for the caller to free, and with what. */
char *gsy_config_complete(gsy_scenario_config *config, gsy_setting *wrong);

/* ---- scenario.c */

/* What a step of some kind has besides its time. */
enum {
    GSY_STEP_HAS_NODE = 1,
    GSY_STEP_HAS_PEER = 2,
    GSY_STEP_HAS_WAYS = 4,
    GSY_STEP_HAS_OFFSET = 8,
    GSY_STEP_HAS_BYTES = 16,
    GSY_STEP_HAS_GROUPS = 32,
    GSY_STEP_HAS_NTH = 64,
    GSY_STEP_HAS_NAME = 128,
};

typedef struct {
    const char *name;
    unsigned parts;
} gsy_step_form;

extern const gsy_step_form gsy_step_forms[GSY_SIM_STEP_KINDS];

/* A step that carries bytes is for a node to act on. Any other is a fault, or ends one. */
static inline bool gsy_is_fault_step(gsy_sim_kind kind) {
    return !(gsy_step_forms[kind].parts & GSY_STEP_HAS_BYTES);
}

static inline bool gsy_is_disk_error_step(gsy_sim_kind kind) {
    return kind >= GSY_SIM_READ_ERROR && kind <= GSY_SIM_FILL_DISK;
}

/* Such a step arms its node, which goes down at a later write or sync. */
static inline bool gsy_is_arming_step(gsy_sim_kind kind) {
    return kind == GSY_SIM_CRASH_AT_WRITE || kind == GSY_SIM_KILL_AT_WRITE;
}

/* The step that it then amounts to. */
static inline gsy_sim_kind gsy_strike_of(gsy_sim_kind arming) {
    return arming == GSY_SIM_KILL_AT_WRITE ? GSY_SIM_KILL : GSY_SIM_CRASH;
}

/* The `nth` of a step that waits for the next call, which its text leaves out. */
static inline int64_t gsy_lowest_nth(gsy_sim_kind kind) { return !gsy_is_arming_step(kind); }

/* A restart ends a crash or a wipe, and a resume ends a suspend. Links are a step's index plus one.
 */
typedef enum { GSY_OUTAGE_CRASH, GSY_OUTAGE_SUSPEND, GSY_OUTAGES } gsy_outage;

typedef struct {
    gsy_sim_event event;
    uint32_t link; /* the outage that it ends, or else the target's previous one still open */
    bool is_idle;  /* a restart or a resume that surely has nothing to undo */
} gsy_timed_step;

/* What the steps so far say of one role or node. */
typedef struct {
    uint32_t latest[GSY_OUTAGES], open[GSY_OUTAGES]; /* a link, and how many are not ended */
    uint8_t conditions;                              /* of a node: those that it may be in */
    bool may_be_suspended;
} gsy_target_state;

struct gsy_scenario {
    gsy_scenario_config config;
    gsy_timed_step *steps;
    size_t count, capacity;
    char *roles[GSY_SIM_ROLE_LIMIT];
    size_t role_count;
    gsy_target_state *targets; /* for each role, then each node */
    size_t open_outages[GSY_OUTAGES];
    char *error;
};

/* Roles are the numbers below GSY_SIM_NOBODY. The mapping is its own inverse. */
static inline int gsy_flip_role(int number) { return GSY_SIM_NOBODY - 1 - number; }

bool gsy_is_role_name(const char *name, size_t size);

/* Takes the parts that the step's kind has, and copies its name and bytes. */
bool gsy_scenario_add(gsy_scenario *s, gsy_sim_event step);

/* The same, but an idle step is no mistake, since files and saved cases may hold them. */
bool gsy_scenario_add_stored(gsy_scenario *s, gsy_sim_event step);
bool gsy_scenario_has_step(const gsy_scenario *s, gsy_sim_kind kind);
uint64_t gsy_scenario_end_ms(const gsy_scenario *s);

/* Adds the roles and steps that `from` has gained since `to` was equal to it. */
void gsy_scenario_catch_up(gsy_scenario *to, const gsy_scenario *from);

/* As a report has it: one of the system's own goes by its name. */
static inline const char *gsy_name_of_step(const gsy_sim_event *step) {
    return step->name ? step->name : gsy_step_forms[step->kind].name;
}

/* ---- outage.c: which restarts and resumes have something to undo */

void gsy_outages_begin(gsy_scenario *s);
void gsy_outages_follow(gsy_scenario *s, gsy_timed_step *step); /* the one just added */

/* Whether a step that began an outage of the target is still without the step that ends it. */
bool gsy_scenario_in_outage(const gsy_scenario *s, gsy_outage outage, int target);

/* Whether, besides, some run could find that the outage still lasts. */
bool gsy_scenario_may_undo(const gsy_scenario *s, gsy_outage outage, int target);
bool gsy_scenario_is_idle(const gsy_scenario *s, const gsy_sim_event *step); /* if it came next */

/* The most nodes that may be in such an outage, or waiting for a crash. */
size_t gsy_scenario_most_out(const gsy_scenario *s, gsy_outage outage);

/* ---- parse.c */

gsy_scenario *gsy_scenario_parse(char *text, const char *origin); /* cuts the text into lines */

/* ---- print.c */

void gsy_write_groups(FILE *out, const gsy_sim_event *partition);

#endif
