/* What becomes of each unsynced change at a restart. The usual outcome is that it is kept, so a
 * loss is a decision, and they shrink to the fewest. */
#include "disk/disk.h"

const gsy_decision_kind gsy_loss_decisions = {"lost", {"thread", "step", "change", "how"}};

/* The outcomes. From HOW_TORN on they come in threes, for each sector of the write in turn. */
enum { HOW_LOST, HOW_EMPTY, HOW_JUNK, HOW_TORN };
enum { TORN_FROM_SECTOR, TORN_AT_SECTOR, TORN_UP_TO_SECTOR, TEARS };

/* Decisions must fit on the tape, so a restart risks only a window of so many changes to data. */
enum { MOST_AT_RISK = 20000, ROOM_FOR_A_RISK = 40 /* nodes, with those of later restarts */ };

/* Chance alone would seldom lose all of many changes, or only one. */
typedef enum {
    LOSES_ALL,
    KEEPS_ALL,
    LOSES_LATER,
    DAMAGES_ONE,
    KEEPS_ONE,
    LOSES_ONE_FILE,
    DAMAGES_HALF,
    DAMAGES_FEW,
    LOSS_STYLES
} loss_style;

typedef struct {
    uint64_t random; /* of a search; 0 in a replay */
    loss_style style;
    uint64_t chosen, oldest, newest; /* serial numbers */
    const gsy_file *chosen_file;
    size_t names_kept;
    const gsy_decision *planned;
    size_t planned_count;
    GSY_TABLE(struct {
        GSY_KEYED;
        size_t first; /* index, plus one */
    })
    by_change;
} loss_choices;

static uint64_t key_of_change(uint64_t thread, uint64_t step, uint64_t point) {
    return gsy_hash(gsy_hash(thread, step), point);
}

static void record_loss(const gsy_change *change, uint64_t how) {
    gsy_record_decision(
        gsy_the_disk.t, &gsy_loss_decisions,
        (gsy_decision){change->origin.thread, change->origin.step, change->origin.point, how});
}

/* Those for one change stand together. Returns how many there are. */
static size_t find_planned(loss_choices *choices, const gsy_change *change,
                           const gsy_decision **first) {
    uint64_t key =
        key_of_change(change->origin.thread, change->origin.planned_step, change->origin.point);
    __typeof__(choices->by_change.entry_) found = GSY_TABLE_FIND(&choices->by_change, key);
    if (!found) return 0;
    const gsy_decision *at = *first = &choices->planned[found->first - 1];
    while (at < choices->planned + choices->planned_count &&
           key_of_change(at->thread, at->step, at->point) == key)
        at++;
    return (size_t)(at - *first);
}

/* ---- Data */

static uint64_t count_sectors(const gsy_data_change *change) {
    size_t sector = gsy_the_disk.volume.sector_size;
    return change->size ? (change->offset + change->size - 1) / sector - change->offset / sector + 1
                        : 1;
}

/* An outcome that the change cannot have stands for its loss. */
static void apply_outcome(const gsy_data_change *change, uint64_t how, gsy_remains *remains) {
    size_t sector_size = gsy_the_disk.volume.sector_size;
    bool grows = change->size && change->offset + change->size > change->old_file_size;
    uint64_t count = count_sectors(change), tear = (how - HOW_TORN) % TEARS;
    uint64_t index = GSY_MIN((how - HOW_TORN) / TEARS, count - 1);
    uint64_t sector = change->offset / sector_size + index;
    if (how == HOW_JUNK && !gsy_the_disk.volume.reorders_data) how = HOW_EMPTY;
    if (how < HOW_TORN ? !grows : count == 1) how = HOW_LOST;
    record_loss(&change->change, how < HOW_TORN ? how : HOW_TORN + index * TEARS + tear);
    remains->grows |= grows && (how < HOW_TORN ? how != HOW_LOST : tear != TORN_FROM_SECTOR);
    remains->has_junk |= how == HOW_JUNK;
    if (how < HOW_TORN)
        remains->to = remains->from;
    else if (tear == TORN_FROM_SECTOR)
        remains->to = GSY_MAX(remains->from, GSY_MIN(remains->to, sector * sector_size));
    else if (tear == TORN_UP_TO_SECTOR)
        remains->from = GSY_MIN(remains->to, GSY_MAX(remains->from, (sector + 1) * sector_size));
    else if (remains->hole_count < GSY_MOST_HOLES)
        remains->holes[remains->hole_count++] = sector;
}

static void damage_at_random(loss_choices *choices, const gsy_data_change *change,
                             gsy_remains *remains) {
    uint64_t bits = gsy_random(&choices->random), count = count_sectors(change);
    if (bits % 8 < (count > 1 ? 3 : 8)) {
        apply_outcome(change, bits % 8 < 2 ? HOW_EMPTY + (bits >> 3 & 1) : HOW_LOST, remains);
        return;
    }
    for (uint64_t tears = bits % 8 == 7 ? 1 + (bits >> 3) % GSY_MOST_HOLES : 1, left = tears; left;
         left--) {
        bits = gsy_random(&choices->random);
        uint64_t tear = tears > 1 ? TORN_AT_SECTOR : bits % TEARS;
        apply_outcome(change, HOW_TORN + gsy_scale(bits, count) * TEARS + tear, remains);
    }
}

static void choose_at_random(loss_choices *choices, const gsy_file *file,
                             const gsy_data_change *change, gsy_remains *remains) {
    uint64_t serial = change->change.serial, bits = gsy_random(&choices->random);
    loss_style style = choices->style;
    bool is_chosen = serial == choices->chosen;
    if (serial < choices->oldest || serial > choices->newest) return;
    if (style == LOSES_ALL || (style == LOSES_LATER && serial > choices->chosen) ||
        (style == KEEPS_ONE && !is_chosen) ||
        (style == LOSES_ONE_FILE && file == choices->chosen_file))
        apply_outcome(change, HOW_LOST, remains);
    else if ((is_chosen && (style == DAMAGES_ONE || style == LOSES_LATER)) ||
             (style == DAMAGES_HALF && bits % 2) || (style == DAMAGES_FEW && bits % 8 == 0))
        damage_at_random(choices, change, remains);
}

static void choose_real_remains(void *context, const gsy_file *file, const gsy_data_change *change,
                                gsy_remains *remains) {
    loss_choices *choices = context;
    const gsy_decision *planned;
    if (choices->random) choose_at_random(choices, file, change, remains);
    for (size_t left = find_planned(choices, &change->change, &planned); left; left--)
        apply_outcome(change, planned++->outcome, remains);
}

static void mark_data(void *context GSY_UNUSED_, const gsy_file *file GSY_UNUSED_,
                      const gsy_data_change *change, uint64_t kept, const gsy_remains *remains) {
    char detail[80] = "";
    uint64_t end = change->offset + change->size;
    if (!gsy_the_disk.t->tracing) return;
    if (!change->change.is_damaged || (!kept && !remains->grows)) {
        gsy_mark_change(&change->change, kept ? GSY_MARK_KEPT : GSY_MARK_LOST, "");
        return;
    }
    if (!kept)
        snprintf(detail, sizeof detail, "the file grew, with %s",
                 remains->has_junk ? "junk" : "zeros");
    else if (remains->hole_count == 1 && kept + gsy_the_disk.volume.sector_size >= change->size)
        snprintf(detail, sizeof detail, "the sector at %ju is lost",
                 (uintmax_t)(remains->holes[0] * gsy_the_disk.volume.sector_size));
    else if (kept == remains->to - remains->from &&
             (remains->to == end || remains->from == change->offset))
        snprintf(detail, sizeof detail, "only the %s %ju kept",
                 remains->to == end ? "last" : "first", (uintmax_t)kept);
    else
        snprintf(detail, sizeof detail, "only %ju kept", (uintmax_t)kept);
    gsy_mark_change(&change->change, GSY_MARK_TORN, detail);
}

/* ---- Names */

static bool loses_real_names(void *context, const gsy_name_change *change) {
    loss_choices *choices = context;
    const gsy_decision *planned;
    bool loses = find_planned(choices, &change->change, &planned);
    if (choices->random && choices->names_kept)
        choices->names_kept--;
    else if (choices->random) /* only where names are reordered is it asked again */
        choices->names_kept = (loses = true, gsy_random(&choices->random) % 4 ? 0 : SIZE_MAX);
    if (loses) record_loss(&change->change, HOW_LOST);
    return loses;
}

static void mark_names(void *context GSY_UNUSED_, const gsy_name_change *change) {
    gsy_mark_change(&change->change, change->change.is_damaged ? GSY_MARK_LOST : GSY_MARK_KEPT, "");
}

/* ---- A search's choices */

static bool may_be_lost(const gsy_data_change *change) {
    return !change->change.is_late && !change->change.is_durable;
}

/* Each file is as likely, so one that was written once, long ago, is not drowned by a busy one. */
static void choose_start_of_file(loss_choices *choices) {
    uint64_t files = 0;
    for (const gsy_file *file = gsy_the_disk.volume.first_changed; file;
         file = file->next_changed) {
        const gsy_data_change *change = file->first;
        while (change && !may_be_lost(change))
            change = change->next;
        if (!change || gsy_scale(gsy_random(&choices->random), ++files)) continue;
        choices->chosen = change->change.serial;
        choices->chosen_file = file;
    }
}

/* It holds the latest changes, or starts at any one. */
static void choose_window(loss_choices *choices, uint64_t count, uint64_t newest) {
    const gsy_case *t = gsy_the_disk.t;
    uint64_t room = (t->capacity.decisions - t->record.decision_nodes) / ROOM_FOR_A_RISK;
    uint64_t width = GSY_MIN(room + 1, MOST_AT_RISK);
    choices->oldest = 0;
    choices->newest = newest;
    if (count <= width) return;
    uint64_t way = gsy_scale(gsy_random(&choices->random), 4);
    if (way < 2) choose_start_of_file(choices);
    choices->oldest = GSY_MIN(way < 3 ? choices->chosen : newest, newest - width + 1);
    choices->newest = choices->oldest + width - 1;
}

static void choose_style(loss_choices *choices, uint64_t seed) {
    const gsy_volume *volume = &gsy_the_disk.volume;
    uint64_t count = 0, names = 0, newest = 0;
    choices->random = gsy_hash(seed, gsy_the_disk.mirror.restarts) | 1;
    for (const gsy_file *file = volume->first_changed; file; file = file->next_changed)
        for (const gsy_data_change *change = file->first; change; change = change->next) {
            if (!may_be_lost(change)) continue;
            newest = GSY_MAX(newest, change->change.serial);
            if (gsy_scale(gsy_random(&choices->random), ++count)) continue;
            choices->chosen = change->change.serial;
            choices->chosen_file = file;
        }
    for (const gsy_name_change *change = volume->first; change; change = change->next)
        names += !change->change.is_late;
    uint64_t bits = gsy_random(&choices->random);
    choose_window(choices, count, newest);
    choices->style = seed ? (loss_style)(bits % LOSS_STYLES) : LOSES_ALL;
    choices->names_kept = !seed || (bits >> 8) % 4 == 0 ? 0
                          : (bits >> 8) % 4 == 1        ? names
                                                        : gsy_scale(bits, names + 1);
}

static void index_plan(loss_choices *choices) {
    gsy_case *t = gsy_the_disk.t;
    choices->planned = gsy_planned_decisions(t, &gsy_loss_decisions, &choices->planned_count);
    choices->by_change.table = (gsy_table){.allocate = gsy_alloc, .owner = t};
    for (size_t i = choices->planned_count; i--;) {
        const gsy_decision *loss = &choices->planned[i];
        if (loss->step == GSY_ANY_LOSS) choose_style(choices, loss->outcome);
        GSY_TABLE_ADD(&choices->by_change, key_of_change(loss->thread, loss->step, loss->point))
            ->first = i + 1;
    }
}

void gsy_decide_losses(gsy_power_loss *loss) {
    gsy_case *t = gsy_the_disk.t;
    loss_choices *choices = gsy_alloc(t, sizeof *choices);
    gsy_sort_changed_files(&gsy_the_disk.volume);
    if (gsy_searching(t))
        choose_style(choices, gsy_luck_of_faults(t) | 1);
    else
        index_plan(choices);
    loss->context = choices;
    loss->choose_remains = choose_real_remains;
    loss->loses_names = loses_real_names;
    loss->settled_data = mark_data;
    loss->settled_names = mark_names;
}
