/* The disk's lines in a trace. A change's fate is known only later, so its note is marked in place.
 */
#include "disk/disk.h"

enum { TRACED_PATH_SIZE = 256, TRACED_LINE_SIZE = 1024, DETAIL_SIZE = 80 };

static bool is_disk_traced(void) { return gsy_the_disk.t->tracing && !gsy_the_disk.condition; }

static const gsy_entry no_name;

const gsy_entry *gsy_shown_entry(const gsy_file *file) {
    return file->kind == GSY_PLAIN_FILE && !file->names ? &no_name : file->entry;
}

static void name_entry(const gsy_entry *entry, char path[TRACED_PATH_SIZE]) {
    if (entry == &no_name)
        snprintf(path, TRACED_PATH_SIZE, "(nameless)");
    else if (entry)
        gsy_write_entry_path(entry, path, TRACED_PATH_SIZE);
    else
        snprintf(path, TRACED_PATH_SIZE, ".");
}

/* The path, a NUL and the line, with room for a detail after it. */
static void add_disk_note(gsy_disk_mark mark, const char *path, const char *line) {
    gsy_case *t = gsy_the_disk.t;
    size_t path_size = strlen(path) + 1, line_size = strlen(line) + 1;
    bool is_change = mark == GSY_MARK_UNSYNCED;
    char *text = gsy_blank_note(t, GSY_NOTE_DISK, mark,
                                path_size + line_size + (is_change ? DETAIL_SIZE : 0));
    if (!text) return;
    memcpy((char *)memcpy(text, path, path_size) + path_size, line, line_size);
    if (is_change) gsy_the_disk.volume.next_change.origin.note = (uint32_t)(text - t->notes);
}

void gsy_trace_disk(gsy_disk_mark mark, const char *call, const gsy_entry *entry,
                    const char *format, ...) {
    if (!is_disk_traced()) return;
    char path[TRACED_PATH_SIZE], line[TRACED_LINE_SIZE];
    name_entry(entry, path);
    size_t used = (size_t)snprintf(line, sizeof line, "%s %s", call, path);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + used, sizeof line - used, format, arguments);
    va_end(arguments);
    add_disk_note(mark, path, line);
}

void gsy_trace_disk_event(gsy_disk_mark mark, const char *line) {
    if (is_disk_traced()) add_disk_note(mark, "", line);
}

void gsy_trace_renaming(const char *call, const gsy_entry *from, const gsy_entry *to) {
    char path[TRACED_PATH_SIZE];
    if (!is_disk_traced()) return;
    name_entry(to, path);
    gsy_trace_disk(GSY_MARK_UNSYNCED, call, from, " to %s", path);
}

void gsy_mark_change(const gsy_change *change, gsy_disk_mark mark, const char *detail) {
    if (!change->origin.note) return;
    char *text = gsy_the_disk.t->notes + change->origin.note, *line = text + strlen(text) + 1;
    gsy_rename_note(text, mark);
    if (*detail) snprintf(line + strlen(line), DETAIL_SIZE, ": %s", detail);
}
