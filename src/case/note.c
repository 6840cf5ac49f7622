#include "case/note.h"
#include "case/layer.h"

#include <string.h>

bool gsy_tracing(const gsy_case *t) {
    if (!t->tracing) return false;
    __atomic_store_n(&((gsy_case *)t)->record.asks_about_tracing, true, __ATOMIC_RELAXED);
    return !t->hides_tracing;
}

static GSY_PRINTF_(4, 0) void add_note(gsy_case *t, gsy_note_kind kind, uint32_t name,
                                       const char *format, va_list arguments) {
    gsy_record *record = &t->record;
    gsy_note_head head = {kind, name, gsy_position(t), 0};
    size_t start = record->notes_size + sizeof head;
    if (start >= t->capacity.notes) return;
    size_t room = t->capacity.notes - start;
    gsy_in_engine++;
    int size = vsnprintf(t->notes + start, room, format, arguments);
    gsy_in_engine--;
    if (size < 0) return;
    bool fits = (size_t)size + 2 * sizeof head < room;
    head.size = (uint32_t)(fits ? (size_t)size : room);
    if (!fits) head.kind = GSY_NOTE_OVERFLOW;
    memcpy(t->notes + record->notes_size, &head, sizeof head);
    record->notes_size = (uint32_t)start + head.size;
}

#define ADD_NOTE(t, kind, name, format)             \
    do {                                            \
        if (!(t)->tracing) break;                   \
        va_list arguments;                          \
        va_start(arguments, format);                \
        if ((t)->threaded) gsy_lock_case(t);        \
        add_note(t, kind, name, format, arguments); \
        gsy_unlock_case(t);                         \
        va_end(arguments);                          \
    } while (0)

void gsy_note(gsy_case *t, const char *format, ...) { ADD_NOTE(t, GSY_NOTE_LINE, 0, format); }
void gsy_show(gsy_case *t, const char *format, ...) { ADD_NOTE(t, GSY_NOTE_RESULT, 0, format); }

void gsy_epilogue(gsy_case *t, const char *format, ...) {
    ADD_NOTE(t, GSY_NOTE_EPILOGUE, 0, format);
}

char *gsy_blank_note(gsy_case *t, gsy_note_kind kind, uint32_t name, size_t size) {
    char *text = NULL;
    if (t->threaded) gsy_lock_case(t);
    gsy_note_head head = {kind, name, gsy_position(t), (uint32_t)size};
    if (t->record.notes_size + sizeof head + size < t->capacity.notes / 2) {
        text = (char *)memcpy(t->notes + t->record.notes_size, &head, sizeof head) + sizeof head;
        memset(text, 0, size);
        t->record.notes_size += (uint32_t)(sizeof head + size);
    }
    if (t->threaded) gsy_unlock_case(t);
    return text;
}

void gsy_rename_note(char *text, uint32_t name) {
    memcpy(text - sizeof(gsy_note_head) + offsetof(gsy_note_head, name), &name, sizeof name);
}

/* Pictures stay out of the last half of the room, so that they never crowd out the trace. */
void gsy_sketch(gsy_case *t, gsy_shape shape, const char *text) {
    enum { LONGEST_SHAPE_TEXT = 1000 };
    if (!t->tracing || t->record.notes_size > t->capacity.notes / 2) return;
    size_t length = strnlen(text, LONGEST_SHAPE_TEXT);
    gsy_note_head head = {.kind = GSY_NOTE_SHAPE, .size = (uint32_t)(sizeof shape + length)};
    char *note = t->notes + t->record.notes_size;
    memcpy(note, &head, sizeof head);
    memcpy(note + sizeof head, &shape, sizeof shape);
    memcpy(note + sizeof head + sizeof shape, text, length);
    t->record.notes_size += (uint32_t)sizeof head + head.size;
}

void gsy_sketch_all(gsy_case *t, const gsy_picture *picture) {
    for (size_t i = 0; i < picture->count; i++)
        gsy_sketch(t, picture->items[i].shape, picture->items[i].text);
    gsy_picture_free(picture);
}

void *gsy_layer_note(gsy_case *t, const gsy_layer *layer, size_t size) {
    gsy_note_head head = {.kind = GSY_NOTE_LAYER, .name = layer->slot, .size = (uint32_t)size};
    memcpy(t->notes, &head, sizeof head);
    t->record.notes_size = (uint32_t)(sizeof head + size);
    return memset(t->notes + sizeof head, 0, size);
}

void gsy_attach(gsy_case *t, const char *extension, const char *format, ...) {
    ADD_NOTE(t, GSY_NOTE_ATTACHMENT, gsy_intern(t, extension), format);
}
