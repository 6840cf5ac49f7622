#include "core/core.h"

#include <string.h>

bool gsy_tracing(const gsy_case *t) { return t->tracing; }

static GSY_PRINTF_(4, 0) void add_note(gsy_case *t, gsy_note_kind kind, uint32_t name,
                                       const char *format, va_list arguments) {
    gsy_record *record = &t->record;
    gsy_note_head head = {kind, name, gsy_position(t), 0};
    size_t start = record->notes_size + sizeof head;
    if (start >= GSY_NOTES_SIZE) return;
    size_t room = GSY_NOTES_SIZE - start;
    int size = vsnprintf(t->notes + start, room, format, arguments);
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

void *gsy_note_space(gsy_case *t, gsy_note_kind kind, size_t size) {
    gsy_note_head head = {.kind = kind, .size = (uint32_t)size};
    memcpy(t->notes, &head, sizeof head);
    t->record.notes_size = (uint32_t)(sizeof head + size);
    return memset(t->notes + sizeof head, 0, size);
}

void gsy_attach(gsy_case *t, const char *extension, const char *format, ...) {
    ADD_NOTE(t, GSY_NOTE_ATTACHMENT, gsy_intern(t, extension), format);
}
