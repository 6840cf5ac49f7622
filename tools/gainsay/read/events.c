#include "read/read.h"

#include <stdarg.h>
#include <stdlib.h>

const char *const gsy_field_names[] = {"process", "type", "f", "value", "key", "error"};

void gsy_recording_start(gsy_recording *recording) {
    *recording = (gsy_recording){0};
    gsy_data_start(&recording->data);
}

void gsy_recording_free(gsy_recording *recording) {
    gsy_data_free(&recording->data);
    free(recording->operations);
    free(recording->in_progress);
    free(recording->error);
}

bool gsy_refuse(gsy_recording *recording, size_t line, const char *format, ...) {
    if (recording->error) return false;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&recording->error, format, arguments) < 0) gsy_out_of_memory();
    va_end(arguments);
    recording->error_line = line;
    return false;
}

bool gsy_refuse_datum(gsy_recording *recording, size_t line, const char *message, gsy_datum datum) {
    char *text;
    size_t size;
    FILE *out = gsy_text_open(&text, &size);
    gsy_write_datum(out, &recording->data, datum);
    gsy_text_close(out);
    gsy_refuse(recording, line, "%s %s", message, text);
    free(text);
    return false;
}

static size_t *slot_of(gsy_recording *recording, gsy_datum process) {
    GSY_RESERVE(recording->in_progress, recording->process_capacity, (size_t)process + 1);
    while (recording->process_count <= process)
        recording->in_progress[recording->process_count++] = 0;
    return &recording->in_progress[process];
}

static bool invoke(gsy_recording *recording, gsy_operation event) {
    size_t *slot = slot_of(recording, event.process);
    if (*slot)
        return gsy_refuse(recording, event.line,
                          "this process invokes again before its operation on line %zu completed",
                          recording->operations[*slot - 1].line);
    event.called = recording->event_count++;
    GSY_RESERVE(recording->operations, recording->capacity, recording->count + 1);
    recording->operations[recording->count++] = event;
    *slot = recording->count;
    return true;
}

static bool complete(gsy_recording *recording, gsy_operation event, gsy_ended ended) {
    size_t *slot = slot_of(recording, event.process);
    if (!*slot)
        return gsy_refuse_datum(recording, event.line,
                                "this completes nothing: no operation is in progress in process",
                                event.process);
    gsy_operation *operation = &recording->operations[*slot - 1];
    bool other_key = event.key != GSY_NIL && event.key != operation->key;
    if (event.function != operation->function || other_key)
        return gsy_refuse(recording, event.line,
                          "this has another %s than its invocation on line %zu",
                          other_key ? "key" : "f", operation->line);
    operation->ended = ended;
    operation->result = event.argument;
    operation->error = event.error;
    operation->returned = recording->event_count++;
    operation->end_line = event.line;
    *slot = 0;
    return true;
}

bool gsy_add_event(gsy_recording *recording, const gsy_datum *fields, size_t line) {
    const gsy_data *data = &recording->data;
    if (gsy_is_named(data, fields[GSY_FIELD_PROCESS], "nemesis")) return true;
    for (int field = 0; field <= GSY_FIELD_FUNCTION; field++)
        if (fields[field] == GSY_NIL)
            return gsy_refuse(recording, line, "the event has no \"%s\"", gsy_field_names[field]);

    gsy_datum type = fields[GSY_FIELD_TYPE], value = fields[GSY_FIELD_VALUE];
    bool invokes = gsy_is_named(data, type, "invoke"), ok = gsy_is_named(data, type, "ok");
    gsy_operation event = {.process = fields[GSY_FIELD_PROCESS],
                           .function = fields[GSY_FIELD_FUNCTION],
                           .key = fields[GSY_FIELD_KEY],
                           .argument = value,
                           .error = fields[GSY_FIELD_ERROR],
                           .line = line};
    if (recording->independent && gsy_is_pair(data, value)) {
        event.key = gsy_items_of(data, value)[0];
        event.argument = gsy_items_of(data, value)[1];
    } else if (recording->independent && (invokes || ok)) {
        return gsy_refuse_datum(recording, line, "--independent needs [key value], not", value);
    }
    if (invokes) return invoke(recording, event);
    if (ok) return complete(recording, event, GSY_ENDED_OK);
    if (gsy_is_named(data, type, "fail")) return complete(recording, event, GSY_ENDED_FAILED);
    if (gsy_is_named(data, type, "info")) return complete(recording, event, GSY_ENDED_UNKNOWN);
    return gsy_refuse_datum(recording, line, "the type must be invoke, ok, fail or info, not",
                            type);
}
