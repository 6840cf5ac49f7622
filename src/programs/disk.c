/* A computer's disk, from its installation through its power losses. */
#include "programs/files.h"

#include "os/folder.h"
#include "sim/storage.h"

static void make_folder_afresh(gsy_computer *computer, const char *name) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", computer->folder, name);
    gsy_remove_folder(path);
    gsy_must(computer, GSY_KERNEL(SYS_mkdir, path, S_IRWXU), "get a folder");
    if (strcmp(name, "disk") != 0) gsy_note_new_name(computer, path);
}

static gsy_file *adopt_given(gsy_computer *computer, const char *path) {
    struct stat status = {0};
    gsy_entry *entry = gsy_entry_at(&computer->disk, AT_FDCWD, path);
    GSY_KERNEL(SYS_newfstatat, AT_FDCWD, path, &status);
    if (entry && !entry->file)
        gsy_set_entry(&computer->node->disk, entry, gsy_add_file(&computer->disk, &status));
    return entry ? entry->file : NULL;
}

static void install_given_file(gsy_computer *computer, const gsy_sim_given_file *given) {
    char path[PATH_MAX];
    gsy_case *t = computer->sim->t;
    size_t size = (size_t)snprintf(path, sizeof path, "%s/%s", computer->disk.folder, given->name);
    if (size >= sizeof path || *given->name == '/' || strstr(path, "/../"))
        gsy_misuse(t, "gsy_sim_put_file: `%s` is no path within the node's folder", given->name);
    for (char *slash = path + strlen(computer->disk.folder); (slash = strchr(slash + 1, '/'));
         *slash = '/') {
        *slash = 0;
        if (!GSY_KERNEL(SYS_mkdir, path, S_IRWXU)) adopt_given(computer, path);
    }
    long made = GSY_KERNEL(SYS_open, path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRWXU);
    GSY_KERNEL(SYS_close, made);
    if (made < 0)
        gsy_misuse(t, "gsy_sim_put_file: cannot make `%s`: %s", given->name, strerror((int)-made));
    gsy_file *file = adopt_given(computer, path);
    gsy_contents_resize(&computer->sim->heap, &file->contents, 0);
    if (given->size)
        gsy_contents_write(&computer->sim->heap, &file->contents, 0, given->bytes, given->size);
    gsy_export_bytes(&computer->disk, file, 0, given->size);
}

/* The volume is empty. A program may count on Linux's order of writes, unlike a node with
 * callbacks. */
void gsy_install_computer_disk(gsy_computer *computer) {
    gsy_sim_node *node = computer->node;
    computer->disk = (gsy_mirror){0};
    snprintf(computer->folder, sizeof computer->folder, "%.530s/%d", computer->all->folder,
             node->id);
    snprintf(computer->disk.folder, sizeof computer->disk.folder, "%.536s/disk", computer->folder);
    GSY_KERNEL(SYS_mkdir, computer->folder, S_IRWXU);
    gsy_note_new_name(computer, computer->folder);
    make_folder_afresh(computer, "disk");
    make_folder_afresh(computer, "tmp");
    make_folder_afresh(computer, "system");
    node->disk.reorders_data = false;
    gsy_open_mirror(&computer->disk, &node->disk);
    for (const gsy_sim_given_file *given = node->given_files; given; given = given->next)
        install_given_file(computer, given);
    gsy_check_mirror(computer);
}

void gsy_check_mirror(const gsy_computer *computer) {
    if (computer->disk.error)
        gsy_cannot_judge(computer,
                         "has a disk whose real folder could not be changed (%s); set GAINSAY_DISK "
                         "to a folder with room to spare",
                         strerror(computer->disk.error));
}

void gsy_lose_computer_disk(gsy_sim_node *node, const gsy_power_loss *loss) {
    gsy_computer *computer = node->computer;
    computer->is_off = true;
    gsy_restart_mirror(&computer->disk, *loss);
    gsy_check_mirror(computer);
    make_folder_afresh(computer, "tmp");
    make_folder_afresh(computer, "system");
}

static bool is_struck_at(gsy_computer *computer, gsy_disk_moment moment, const char *name) {
    char text[sizeof "goes down just before a change to " + NAME_MAX];
    if (!gsy_sim_is_struck(computer->node, moment)) return false;
    snprintf(text, sizeof text, "goes down just %s a change to %s",
             moment == GSY_BEFORE_WRITE ? "before" : "after", name);
    GSY_SIM_TRACE(computer->sim, GSY_SIM_NOTE, computer->node->id, GSY_SIM_NOBODY, 0, NULL, text,
                  strlen(text));
    return true;
}

long gsy_risk_change(gsy_computer *computer, const char *name) {
    computer->changing = name;
    if (is_struck_at(computer, GSY_BEFORE_WRITE, name)) return GSY_TASK_IS_HELD;
    int error = gsy_sim_risk_disk_error(computer->node, GSY_SIM_WRITE_ERROR, name);
    computer->had_disk_error |= error != 0;
    return -error;
}

long gsy_end_change(gsy_computer *computer, long result) {
    if (result == -ENOSPC || result == -EDQUOT) computer->disk.error = (int)-result;
    gsy_check_mirror(computer);
    return result >= 0 && is_struck_at(computer, GSY_AFTER_WRITE, computer->changing)
               ? GSY_TASK_IS_HELD
               : result;
}

long gsy_risk_kill(gsy_computer *computer, const char *what, long result) {
    bool is_struck = result >= 0 && computer->node->armed_by == GSY_SIM_KILL_AT_WRITE &&
                     is_struck_at(computer, GSY_AFTER_WRITE, what);
    return is_struck ? GSY_TASK_IS_HELD : result;
}

void gsy_touch_file(const gsy_computer *computer, gsy_file *file) {
    gsy_read_computer_clock(computer, CLOCK_REALTIME, &file->real->changed_ns);
}
