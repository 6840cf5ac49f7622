/* Events as text, and what a run adds to the report of a failure. */
#include "case/note.h"
#include "case/tally.h"
#include "sim/client.h"
#include "sim/trace.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { DESCRIBED_BYTES = 96, FIRST_NOTES = 12, NOISE_NOTES = 4 };

/* In a wording, N is the node, P the peer, V the value, F the name, B the bytes, M the bytes as a
 * message, G the groups, C the value as the place of a crash, K the value as a kind, W the
 * value as ways, E the value as the step behind an error, D the value as a change of names, and R
 * the bytes as a new name. */
static const struct {
    const char *name, *wording;
} event_forms[] = {
    [GSY_SIM_COMMAND] = {"command", "node N is sent request V: B"},
    [GSY_SIM_CRASH] = {"crash", "node N crashes"},
    [GSY_SIM_CRASH_AT_WRITE] = {"crash_at_write", "node N will crash at C"},
    [GSY_SIM_RESTART] = {"restart", "node N restarts"},
    [GSY_SIM_SUSPEND] = {"suspend", "node N is suspended"},
    [GSY_SIM_RESUME] = {"resume", "node N resumes"},
    [GSY_SIM_SEVER] = {"sever", "node N is severed from P, W"},
    [GSY_SIM_RECONNECT] = {"reconnect", "node N is reconnected to P, W"},
    [GSY_SIM_PARTITION] = {"partition", "the network splits into G"},
    [GSY_SIM_ISOLATE] = {"isolate", "node N is isolated"},
    [GSY_SIM_HEAL] = {"heal", "the network heals"},
    [GSY_SIM_BREAK] = {"break", "node N has its connection with P broken"},
    [GSY_SIM_SKEW] = {"skew", "node N has its clock V ms ahead"},
    [GSY_SIM_WIPE] = {"wipe", "node N is down, and its disk is wiped"},
    [GSY_SIM_READ_ERROR] = {"read_error", "node N will fail at read V from now"},
    [GSY_SIM_WRITE_ERROR] = {"write_error", "node N will fail at write V from now"},
    [GSY_SIM_SYNC_ERROR] = {"sync_error", "node N will fail at sync V from now"},
    [GSY_SIM_FILL_DISK] = {"fill_disk", "node N has a full disk"},
    [GSY_SIM_MAKE_ROOM] = {"make_room", "all disks have room again"},
    [GSY_SIM_RELAUNCH] = {"relaunch", "node N is relaunched"},
    [GSY_SIM_KILL] = {"kill", "node N is killed"},
    [GSY_SIM_KILL_AT_WRITE] = {"kill_at_write", "node N will be killed at C"},
    [GSY_SIM_OWN_STEP] = {"custom", "node N is sent step F"},
    [GSY_SIM_SKIP] = {"", "a K step is skipped"},
    [GSY_SIM_START] = {"", "node N starts"},
    [GSY_SIM_SEND] = {"", "node N sends message V to P: M"},
    [GSY_SIM_DUPLICATE] = {"", "node N has message V to P duplicated: M"},
    [GSY_SIM_DELAY] = {"", "node N has message V to P delayed: M"},
    [GSY_SIM_DELIVER] = {"message", "node N receives message V from P: M"},
    [GSY_SIM_DROP] = {"", "node N misses message V from P: M"},
    [GSY_SIM_DISCONNECT] = {"disconnection", "node N learns that its connection with P broke"},
    [GSY_SIM_HOLD] = {"", "node N has a K held"},
    [GSY_SIM_SET_TIMER] = {"", "node N sets timer V"},
    [GSY_SIM_CANCEL_TIMER] = {"", "node N cancels timer V"},
    [GSY_SIM_TIMER] = {"timer", "node N is woken by timer V"},
    [GSY_SIM_WRITE] = {"", "node N writes to F at V: B"},
    [GSY_SIM_TRUNCATE] = {"", "node N truncates F to V"},
    [GSY_SIM_SYNC] = {"", "node N begins sync V of F"},
    [GSY_SIM_SYNCED] = {"sync", "node N completes sync V of F"},
    [GSY_SIM_UNDO] = {"", "node N had not synced its U V"},
    [GSY_SIM_REQUEST] = {"request", "node N takes request V: B"},
    [GSY_SIM_ANSWER] = {"", "node N answers request V: B"},
    [GSY_SIM_REFUSE] = {"", "node N refuses request V"},
    [GSY_SIM_GIVE_UP] = {"", "node N gives up on request V"},
    [GSY_SIM_EMIT] = {"", "node N emits F V"},
    [GSY_SIM_NOTE] = {"", "node N: "},
    [GSY_SIM_SETTLE] = {"", "all faults end"},
    [GSY_SIM_APPLY] = {"step", "node N takes step F"},
    [GSY_SIM_HALT] = {"", "node N halts"},
    [GSY_SIM_RENAME] = {"", "node N renames FR"},
    [GSY_SIM_REMOVE] = {"", "node N removes F"},
    [GSY_SIM_UNDO_NAME] = {"", "node N had not synced its D FR"},
    [GSY_SIM_DISK_ERROR] = {"", "node N fails to E"},
    [GSY_SIM_OUTPUT] = {"", "node N | "},
    [GSY_SIM_CONNECT] = {"", "node N connects to port V of P"},
    [GSY_SIM_SET_MODE] = {"", "node N changes the mode or attributes of F"},
};

static void write_failed_call(const gsy_sim_event *event, FILE *out) {
    switch (event->value) {
    case GSY_SIM_READ_ERROR: fputs("read ", out); break;
    case GSY_SIM_WRITE_ERROR: fputs("change ", out); break;
    case GSY_SIM_SYNC_ERROR: fputs("sync ", out); break;
    default: fputs("write to ", out);
    }
    if (strcmp(event->name, ".") == 0)
        fputs("its folder", out);
    else
        gsy_write_c_string(out, event->name, strlen(event->name));
    fputs(event->value == GSY_SIM_FILL_DISK ? ": ENOSPC" : ": EIO", out);
}

static void write_undone_change(const gsy_sim_event *event, FILE *out) {
    fputs(event->size ? "truncation of " : "write to ", out);
    gsy_write_plain(out, event->name, strlen(event->name));
    fputs(event->size ? " to" : " at", out);
}

static const char *const reason_wordings[] = {
    [GSY_SIM_LOST] = "lost",
    [GSY_SIM_TORN] = "torn",
    [GSY_SIM_SEVERED] = "severed",
    [GSY_SIM_PARTITIONED] = "partitioned",
    [GSY_SIM_BROKEN] = "the connection broke",
    [GSY_SIM_DOWN] = "the node is down",
    [GSY_SIM_NO_ROLE] = "no node has the role",
    [GSY_SIM_NO_CHANGE] = "nothing to change",
    [GSY_SIM_FAILED] = "it failed",
};

void gsy_sim_write_bytes(FILE *out, const void *bytes, size_t size) {
    size_t shown = GSY_MIN(size, DESCRIBED_BYTES);
    if (size && memchr(bytes, 0, shown)) {
        shown = GSY_MIN(size, DESCRIBED_BYTES / 2);
        for (size_t i = 0; i < shown; i++)
            fprintf(out, "%s%02x", i && i % 8 == 0 ? " " : "", ((const unsigned char *)bytes)[i]);
    } else {
        gsy_write_c_string(out, bytes, shown);
    }
    if (shown < size) fprintf(out, "... (%zu bytes)", size);
}

static void write_message_bytes(const gsy_sim *sim, const gsy_sim_event *event, FILE *out) {
    if (!sim->system.describe_message) {
        gsy_sim_write_bytes(out, event->bytes, event->size);
        return;
    }
    char *text;
    size_t size;
    FILE *line = gsy_text_open(&text, &size);
    sim->system.describe_message(line, event->bytes, event->size, sim->system.data);
    gsy_text_close(line);
    gsy_write_plain(out, text, size);
    free(text);
}

static void write_event_field(const gsy_sim *sim, const gsy_sim_event *event, char letter,
                              FILE *out) {
    switch (letter) {
    case 'N': fprintf(out, "%d", event->node); break;
    case 'P': fprintf(out, "%d", event->peer); break;
    case 'V': fprintf(out, "%" PRId64, event->value); break;
    case 'F': gsy_write_plain(out, event->name, strlen(event->name)); break;
    case 'B': gsy_sim_write_bytes(out, event->bytes, event->size); break;
    case 'M': write_message_bytes(sim, event, out); break;
    case 'G': gsy_write_groups(out, event); break;
    case 'C':
        if (event->value)
            fprintf(out, "write or sync %" PRId64 " from now", event->value);
        else
            fputs("its next write", out);
        break;
    case 'D':
        fputs(event->value == GSY_SIM_RENAME     ? "renaming of"
              : event->value == GSY_SIM_REMOVE   ? "removal of"
              : event->value == GSY_SIM_SET_MODE ? "change to the mode or attributes of"
                                                 : "new file",
              out);
        break;
    case 'E': write_failed_call(event, out); break;
    case 'U': write_undone_change(event, out); break;
    case 'R':
        if (!event->bytes) break;
        fputs(" to ", out);
        gsy_write_plain(out, event->bytes, event->size);
        break;
    case 'K': fputs(event_forms[event->value].name, out); break;
    case 'W': fputs(event->value == GSY_SIM_ONE_WAY ? "one way" : "both ways", out); break;
    default: fputc(letter, out);
    }
}

void gsy_sim_describe(const gsy_sim *sim, const gsy_sim_event *event, FILE *out) {
    fprintf(out, "%6" PRIu64 " ms  ", event->at_ms);
    for (const char *letter = event_forms[event->kind].wording; *letter; letter++)
        write_event_field(sim, event, *letter, out);
    if (event->kind == GSY_SIM_NOTE || event->kind == GSY_SIM_OUTPUT)
        gsy_write_plain(out, event->bytes, event->size);
    bool has_detail = event->kind == GSY_SIM_EMIT || event->kind == GSY_SIM_OWN_STEP ||
                      event->kind == GSY_SIM_APPLY;
    if (has_detail && event->size) {
        fputs(": ", out);
        gsy_sim_write_bytes(out, event->bytes, event->size);
    }
    if (event->reason) fprintf(out, " (%s)", reason_wordings[event->reason]);
}

/* ---- The report. All is written as it happens, since the run may end in a crash. */

void gsy_sim_report_scenario(gsy_case *t, const gsy_scenario *scenario) {
    char *text, *name = gsy_format("%s_%s", t->test->name,
                                   t->tallies->seeks_labels ? "example" : "failure");
    FILE *out = gsy_text_open(&text, NULL);
    gsy_scenario_print_c(scenario, name, out);
    gsy_text_close(out);
    gsy_epilogue(t, "%s", text);
    free(text);
    free(name);

    gsy_scenario_print(scenario, out = gsy_text_open(&text, NULL));
    gsy_text_close(out);
    gsy_attach(t, "scenario", "%s", text);
    free(text);
}

void gsy_sim_show_step(gsy_sim *sim, const gsy_timed_step *planned, const gsy_sim_event *resolved,
                       gsy_sim_reason skipped) {
    const gsy_sim_event *step = &planned->event;
    if (skipped)
        gsy_show(sim->t, "skipped: %s", reason_wordings[skipped]);
    else if (step->peer != resolved->peer || (step->node != resolved->node && step->peer >= 0))
        gsy_show(sim->t, "nodes %d and %d", resolved->node, resolved->peer);
    else if (step->node != resolved->node)
        gsy_show(sim->t, "node %d", resolved->node);
}

/* The message that the event brings to its end, if it was delayed; or NULL. */
static const gsy_sim_pending *late_message(const gsy_sim *sim, const gsy_sim_event *event) {
    bool arrives = event->kind == GSY_SIM_DELIVER || event->kind == GSY_SIM_DROP;
    return arrives && sim->arriving && sim->arriving->delayed ? sim->arriving : NULL;
}

/* With .describe, the nodes' states say why the probes came to nothing. */
static bool is_fruitless_probe(const gsy_sim *sim, const gsy_sim_event *event) {
    bool is_fruitless = event->kind == GSY_SIM_REQUEST || event->kind == GSY_SIM_REFUSE ||
                        event->kind == GSY_SIM_GIVE_UP;
    return sim->system.describe && is_fruitless && gsy_sim_is_probe(sim, (uint64_t)event->value);
}

/* Steps that the report lists anyway, and ordinary traffic, are left to the trace file. */
static bool belongs_in_report(const gsy_sim *sim, const gsy_sim_event *event) {
    if (is_fruitless_probe(sim, event)) return false;
    if (late_message(sim, event)) return late_message(sim, event)->delay_noted;
    if ((event->kind == GSY_SIM_CRASH || event->kind == GSY_SIM_KILL) && sim->stopping) return true;
    if (event->kind < GSY_SIM_START) return !sim->options.layout || sim->settling;
    if (event->kind == GSY_SIM_RENAME || event->kind == GSY_SIM_REMOVE ||
        event->kind == GSY_SIM_CONNECT || event->kind == GSY_SIM_SET_MODE)
        return false;
    return event->kind >= GSY_SIM_REQUEST || event->kind == GSY_SIM_UNDO;
}

static bool is_noise(const gsy_sim_event *event) {
    return event->kind == GSY_SIM_DUPLICATE || event->kind == GSY_SIM_DELAY ||
           (event->kind == GSY_SIM_DROP && event->reason == GSY_SIM_LOST);
}

/* A step shows its first lines at once, and its last ones when it is over. */
static void note_under_step(gsy_sim *sim, const char *text) {
    if (sim->noted++ < FIRST_NOTES) {
        gsy_note(sim->t, "%s", text);
        return;
    }
    char **slot = &sim->last_notes[sim->noted % GSY_SIM_LAST_NOTES];
    if (*slot) gsy_heap_give(&sim->heap, *slot);
    *slot = memcpy(gsy_heap_take(&sim->heap, strlen(text) + 1), text, strlen(text) + 1);
}

void gsy_sim_flush_notes(gsy_sim *sim) {
    if (sim->noted > FIRST_NOTES + GSY_SIM_LAST_NOTES)
        gsy_note(sim->t, "(%zu more, in the .trace file)",
                 sim->noted - FIRST_NOTES - GSY_SIM_LAST_NOTES);
    for (size_t i = 1; sim->noted > FIRST_NOTES && i <= GSY_SIM_LAST_NOTES; i++) {
        char **slot = &sim->last_notes[(sim->noted + i) % GSY_SIM_LAST_NOTES];
        if (!*slot) continue;
        gsy_note(sim->t, "%s", *slot);
        gsy_heap_give(&sim->heap, *slot);
        *slot = NULL;
    }
    if (sim->noise_count > NOISE_NOTES)
        gsy_note(sim->t, "(%zu more messages were lost, duplicated or delayed)",
                 sim->noise_count - NOISE_NOTES);
    sim->noted = sim->noise_count = 0;
}

static char *description_of(const gsy_sim *sim, const gsy_sim_event *event) {
    char *text;
    FILE *out = gsy_text_open(&text, NULL);
    gsy_sim_describe(sim, event, out);
    if (event->kind == GSY_SIM_DELAY)
        fprintf(out, " (until %" PRIu64 " ms)", sim->delaying->queued.at_ms);
    if (late_message(sim, event))
        fprintf(out, " (delayed since %" PRIu64 " ms)", sim->arriving->sent_ms);
    /* The report may have left out the line that gave its command. */
    if (event->kind == GSY_SIM_ANSWER && gsy_sim_is_probe(sim, (uint64_t)event->value)) {
        fputs(" (the probe ", out);
        gsy_sim_write_bytes(out, sim->system.probe, sim->system.probe_size);
        fputc(')', out);
    }
    gsy_text_close(out);
    return text;
}

void gsy_sim_report_last_event(gsy_sim *sim) {
    if (!sim->options.reports || !sim->handling) return;
    gsy_sim_event event = gsy_sim_event_of(sim, sim->handling);
    sim->arriving = sim->handling;
    if (belongs_in_report(sim, &event)) return; /* it is there */
    char *text = description_of(sim, &event);
    gsy_note(sim->t, "%s  <- it failed here", text);
    free(text);
}

void gsy_sim_report_event(gsy_sim *sim, const gsy_sim_event *event) {
    char *text = description_of(sim, event);
    gsy_sim_sketch_event(sim, event, text);
    if (sim->reported++ < GSY_SIM_REPORTED_EVENTS)
        gsy_attach(sim->t, "trace", "%s\n%s", text,
                   sim->reported == GSY_SIM_REPORTED_EVENTS ? "(later events are left out)\n" : "");
    bool is_noted = is_noise(event) && !late_message(sim, event) ? sim->noise_count++ < NOISE_NOTES
                                                                 : belongs_in_report(sim, event);
    if (is_noted) note_under_step(sim, text);
    if (event->kind == GSY_SIM_DELAY) sim->delaying->delay_noted = is_noted;
    free(text);
}
