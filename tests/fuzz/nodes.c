/* Any bytes as a program's output, and as a path that it gives or is shown. The first byte says how
 * often they are repeated, since the limits lie at thousands of bytes. The computer's folder does
 * not exist, so nothing is made. */
#define gsy_stop_elsewhere stop_computer

#include "fuzz.h"

/* NOLINTBEGIN(bugprone-suspicious-include): they have no other way in */
#include "programs/output.c"
#include "programs/paths.c"
/* NOLINTEND(bugprone-suspicious-include) */

#define FOLDER "/dev/null/gainsay/0"

static jmp_buf stopped;

void stop_computer(gsy_case *t, gsy_failure_kind kind, uint64_t site, const char *message) {
    (void)t, (void)site;
    require(kind == GSY_FAILED_SANITIZER && strncmp(message, "a program ", 10) == 0);
    longjmp(stopped, 1);
}

void gsy_note_new_name(gsy_computer *computer, const char *local) {
    (void)computer, (void)local;
    abort();
}

/* NOLINTNEXTLINE(readability-non-const-parameter): as it is declared */
bool gsy_find_system_file(const gsy_task *about, char path[PATH_MAX]) {
    return (void)about, (void)path, false;
}

static void try_path(gsy_task *task, const char *text, size_t repeats) {
    gsy_program_path path;
    const char *last = strrchr(text, '/');
    size_t size = (size_t)snprintf(path.text, sizeof path.text, "%s", text);
    while (last && repeats-- && size < sizeof path.text)
        size += (size_t)snprintf(path.text + size, sizeof path.text - size, "%s", last);
    bool is_on_disk = path_within(path.text, GSY_DISK_PATH);
    char *given = gsy_copy_string(path.text);
    gsy_resolve_path(task, AT_FDCWD, &path);
    gsy_is_inside(task->computer, path.local);
    require(path.is_changed || strcmp(path.text, given) == 0);
    gsy_show_path(task->computer, path.text);
    require(!is_on_disk || strncmp(path.text, given, GSY_INNER_PATH_LIMIT) == 0);
    free(given);
}

static void try_output(gsy_computer *computer, const uint8_t *bytes, size_t size, size_t repeats) {
    if (setjmp(stopped)) return;
    for (size_t i = 0; i <= repeats; i++)
        gsy_take_output(computer, (const char *)bytes, size);
    gsy_flush_output(computer);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static gsy_case t;
    static gsy_sim sim = {.t = &t};
    static gsy_sim_node node;
    static gsy_computers all = {.folder = "/dev/null/gainsay"};
    static char output[2 * GSY_KEPT_OUTPUT + 1];
    if (!size) return 0;
    gsy_computer computer = {
        &all, &sim, &node, .folder = FOLDER, .disk.folder = FOLDER "/disk", .output = output};
    gsy_program program = {.computer = &computer, .id = 1001};
    gsy_task task = {.program = &program, .computer = &computer, .real = getpid(), .id = 1001};
    computer.tasks = &task;
    t.tracing = *bytes % 2;
    char *text = text_of(bytes + 1, size - 1);
    try_path(&task, text, *bytes / 2);
    free(text);
    try_output(&computer, bytes + 1, size - 1, *bytes / 2);
    return 0;
}
