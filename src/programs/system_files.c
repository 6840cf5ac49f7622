/* Files of the system that would tell of the real computer, or differ from run to run. A node reads
 * others in their place, which are written when it first asks. */
#include "programs/files.h"

#include <fnmatch.h>
#include <stdlib.h>

enum { HOST_BYTE = 256 };

static void write_hosts(const gsy_task *task, FILE *out) {
    fputs("127.0.0.1 localhost\n::1 localhost\n", out);
    for (int number = 1; number <= task->computer->sim->node_count; number++)
        fprintf(out, "127.1.%d.%d node%d\n", number / HOST_BYTE, number % HOST_BYTE, number - 1);
}

static void write_host_name(const gsy_task *task, FILE *out) {
    fprintf(out, "node%d\n", task->computer->node->id);
}

static void print_identifier(const uint32_t words[4], FILE *out) {
    fprintf(out, "%08x-%04x-4000-8000-%04x%08x\n", words[0], words[1] & UINT16_MAX,
            words[2] & UINT16_MAX, words[3]);
}

static void write_new_identifier(const gsy_task *task, FILE *out) {
    uint32_t words[4];
    gsy_fill_with_entropy(task->computer, (char *)words, sizeof words);
    print_identifier(words, out);
}

static void write_boot_identifier(const gsy_task *task, FILE *out) {
    uint32_t words[4];
    for (size_t i = 0; i < GSY_COUNT(words); i++)
        words[i] = (uint32_t)gsy_hash(task->computer->boot_key, i);
    print_identifier(words, out);
}

static void write_uptime(const gsy_task *task, FILE *out) {
    uintmax_t hundredths = gsy_uptime_ns(task->computer) / (GSY_SECOND / 100);
    fprintf(out, "%ju.%02ju 0.00\n", hundredths / 100, hundredths % 100);
}

static void write_system_state(const gsy_task *task, FILE *out) {
    const uint64_t *offsets_ns = task->computer->clock->offsets_ns;
    fprintf(out,
            "cpu  0 0 0 0 0 0 0 0 0 0\ncpu0 0 0 0 0 0 0 0 0 0 0\ncpu1 0 0 0 0 0 0 0 0 0 0\nbtime "
            "%ju\n",
            (uintmax_t)((offsets_ns[CLOCK_REALTIME] - offsets_ns[CLOCK_BOOTTIME]) / GSY_SECOND));
}

/* ---- Processes */

static const char *name_of_program(gsy_program *program) {
    char path[sizeof "/proc/-2147483648/comm"];
    if (*program->name) return program->name;
    snprintf(path, sizeof path, "/proc/%d/comm", (int)program->real);
    long file = GSY_KERNEL(SYS_open, path, O_RDONLY | O_CLOEXEC),
         size = GSY_KERNEL(SYS_read, file, program->name, sizeof program->name);
    GSY_KERNEL(SYS_close, file);
    program->name[GSY_MAX(size, 1) - 1] = 0;
    return program->name;
}

static int count_threads_of(const gsy_program *program) {
    int count = 0;
    for (const gsy_task *task = program->computer->tasks; task; task = task->next)
        count += task->program == program;
    return count;
}

static void write_process_state(const gsy_task *task, FILE *out) {
    gsy_program *program = task->program;
    fprintf(out, "%d (%s) S %d %d %d 0 -1 0 0 0 0 0 0 0 0 0 20 0 %d 0 %ju 16777216 2048%s\n",
            task->id, name_of_program(program), gsy_parent_id(program), program->group,
            program->session, count_threads_of(program),
            (uintmax_t)(program->start_ns / (GSY_SECOND / GSY_TICKS_A_SECOND)),
            " 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0");
}

static void write_process_status(const gsy_task *task, FILE *out) {
    gsy_program *program = task->program;
    long user = gsy_user_of(task), group = gsy_group_of(task);
    fprintf(out, "Name:\t%s\nState:\tS (sleeping)\nTgid:\t%d\nPid:\t%d\nPPid:\t%d\nTracerPid:\t0\n",
            name_of_program(program), program->id, task->id, gsy_parent_id(program));
    fprintf(out, "Uid:\t%ld\t%ld\t%ld\t%ld\n", user, user, user, user);
    fprintf(out, "Gid:\t%ld\t%ld\t%ld\t%ld\n", group, group, group, group);
    fprintf(out, "VmSize:\t16384 kB\nVmHWM:\t8192 kB\nVmRSS:\t8192 kB\nThreads:\t%d\n",
            count_threads_of(program));
}

static void write_children(const gsy_task *task, FILE *out) {
    for (const gsy_program *child = task->computer->programs; child; child = child->next)
        if (child->parent == task->program && task->id == task->program->id)
            fprintf(out, "%d ", child->id);
}

/* ---- The files */

static const struct {
    const char *pattern, *text;
    void (*write)(const gsy_task *task, FILE *out);
    bool is_fleeting; /* it is seldom the same twice, so only the latest is kept */
} system_files[] = {
    {"/etc/hosts", .write = write_hosts},
    {"/etc/hostname", .write = write_host_name},
    {"/etc/nsswitch.conf",
     .text = "passwd: files\ngroup: files\nhosts: files\nservices: files\nprotocols: files\n"},
    {"/etc/resolv.conf", .text = ""},
    {"/proc/*[0-9]/stat", .write = write_process_state},
    {"/proc/*[0-9]/statm", .text = "4096 2048 0 0 0 0 0\n"},
    {"/proc/*[0-9]/status", .write = write_process_status},
    {"/proc/*[0-9]/children", .write = write_children},
    {"/proc/*[0-9]/smaps*", .text = ""},
    {"/proc/*[0-9]/io", .text = ""},
    {"/proc/*[0-9]/cgroup", .text = ""},
    {"/proc/meminfo",
     .text = "MemTotal: 4194304 kB\nMemFree: 2097152 kB\nMemAvailable: 2097152 kB\n"},
    {"/proc/cpuinfo",
     .text =
         "processor\t: 0\nmodel name\t: simulated\n\nprocessor\t: 1\nmodel name\t: simulated\n\n"},
    {"/proc/loadavg", .text = "0.00 0.00 0.00 1/1 1\n"},
    {"/proc/uptime", .write = write_uptime, .is_fleeting = true},
    {"/proc/stat", .write = write_system_state},
    {"/proc/sys/kernel/hostname", .write = write_host_name},
    {"/proc/sys/kernel/random/boot_id", .write = write_boot_identifier},
    {"/proc/sys/kernel/random/uuid", .write = write_new_identifier, .is_fleeting = true},
    {"/proc/sys/vm/overcommit_memory", .text = "1\n"},
    {"/proc/sys/net/core/somaxconn", .text = "4096\n"},
    {"/sys/devices/system/cpu/online", .text = "0-1\n"},
    {"/sys/devices/system/cpu/possible", .text = "0-1\n"},
    {"/sys/kernel/mm/transparent_hugepage/enabled", .text = "always madvise [never]\n"}};

static long write_system_file(gsy_computer *computer, const char *path, const char *text) {
    GSY_KERNEL(SYS_unlink, path);
    long file = GSY_KERNEL(SYS_open, path, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    GSY_KERNEL(SYS_write, file, text, strlen(text));
    GSY_KERNEL(SYS_close, file);
    gsy_note_new_name(computer, path);
    return file;
}

/* A file is named after its text. */
bool gsy_find_system_file(const gsy_task *about, char path[PATH_MAX]) {
    gsy_computer *computer = about->computer;
    size_t index = 0;
    if (strncmp(path, "/etc/", 5) != 0 && strncmp(path, "/proc/", 6) != 0 &&
        strncmp(path, "/sys/", 5) != 0)
        return false;
    while (index < GSY_COUNT(system_files) &&
           fnmatch(system_files[index].pattern, path, FNM_PATHNAME) != 0)
        index++;
    if (index == GSY_COUNT(system_files)) return false;
    char *made = NULL;
    if (system_files[index].write) {
        FILE *out = gsy_text_open(&made, NULL);
        system_files[index].write(about, out);
        gsy_text_close(out);
    }
    const char *text = made ? made : system_files[index].text;
    bool is_fleeting = system_files[index].is_fleeting;
    snprintf(path, PATH_MAX, "%s/system/%zu-%jx", computer->folder, index,
             is_fleeting ? 0 : (uintmax_t)gsy_hash_bytes(0, text, strlen(text)));
    long result = is_fleeting || GSY_KERNEL(SYS_access, path, F_OK)
                      ? write_system_file(computer, path, text)
                      : 0;
    free(made);
    gsy_must(computer, result, "be given a file");
    return true;
}
