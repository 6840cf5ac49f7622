#include "base/base.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool look_up_code(uintptr_t address, Dl_info *info) {
    return dladdr((void *)address, info) && info->dli_fname; /* NOLINT(performance-no-int-to-ptr) */
}

static const char *file_name_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool starts_with_any(const char *text, const char *const *prefixes) {
    for (; *prefixes; prefixes++)
        if (strncmp(text, *prefixes, strlen(*prefixes)) == 0) return true;
    return false;
}

bool gsy_is_runtime_code(uintptr_t address) {
    static const char *const modules[] = {
        "libc.so",  "libc-",   "ld-",         "linux-vdso", "libpthread", "libgcc_s",  "libasan",
        "libubsan", "liblsan", "libclang_rt", "libtsan",    "libstdc++",  "libcmocka", NULL};
    static const char *const functions[] = {
        "__interceptor_", "___interceptor_", "__asan_", "__sanitizer_", "_Zn", "_Zd", NULL};
    static const char *const allocators[] = {
        "malloc",         "calloc", "realloc", "reallocarray", "aligned_alloc", "memalign",
        "posix_memalign", "valloc", "strdup",  "strndup",      "free"};
    Dl_info info;
    if (!look_up_code(address, &info)) return false;
    if (starts_with_any(file_name_of(info.dli_fname), modules)) return true;
    if (!info.dli_sname) return false;
    for (size_t i = 0; i < GSY_COUNT(allocators); i++)
        if (strcmp(info.dli_sname, allocators[i]) == 0) return true;
    /* clang links its sanitizers into the program, where `free` is an alias of its interceptor. */
    char alias[128];
    snprintf(alias, sizeof alias, "__interceptor_%s", info.dli_sname);
    return starts_with_any(info.dli_sname, functions) ||
           dlsym(RTLD_DEFAULT, alias) == info.dli_saddr;
}

/* The linker defines these. */
extern const char gsy_plumbing_start[] __asm__("__start_gsy_plumbing") __attribute__((weak));
extern const char gsy_plumbing_end[] __asm__("__stop_gsy_plumbing") __attribute__((weak));

bool gsy_is_plumbing(uintptr_t address) {
    return (uintptr_t)gsy_plumbing_start <= address && address < (uintptr_t)gsy_plumbing_end;
}

typedef struct {
    uintptr_t address, bias;
    const char *path;
} module_query;

static int find_module(struct dl_phdr_info *module, size_t size, void *data) {
    module_query *query = data;
    (void)size;
    for (size_t i = 0; i < module->dlpi_phnum; i++) {
        if (query->address - module->dlpi_addr - module->dlpi_phdr[i].p_vaddr >=
            module->dlpi_phdr[i].p_memsz)
            continue;
        query->bias = module->dlpi_addr;
        query->path = module->dlpi_name;
        return 1;
    }
    return 0;
}

uint64_t gsy_hash_code(uintptr_t address) {
    module_query query = {address, 0, ""};
    dl_iterate_phdr(find_module, &query);
    const char *module = file_name_of(query.path);
    return gsy_hash_bytes(address - query.bias, module, strlen(module));
}

static FILE *start_addr2line(const module_query *query, const char *options) {
    char *command;
    size_t size;
    FILE *out = gsy_text_open(&command, &size);
    fprintf(out, "addr2line %s -e ", options);
    if (*query->path)
        gsy_write_shell_word(out, query->path);
    else
        fprintf(out, "/proc/%d/exe", (int)getpid());
    fprintf(out, " %" PRIxPTR " 2>/dev/null", query->address - query->bias);
    gsy_text_close(out);
    FILE *in = popen(command, "r"); /* NOLINT(cert-env33-c): every word is quoted */
    free(command);
    return in;
}

static char *ask_addr2line(const module_query *query) {
    char *function = NULL, place[256], *answer = NULL;
    size_t size = 0;
    FILE *in = start_addr2line(query, "-f -s -C");
    if (!in) return NULL;
    if (getline(&function, &size, in) > 0 && fscanf(in, "%255[^ \n]", place) == 1 &&
        !strchr(place, '?'))
        answer = gsy_format("%.*s (%s)", (int)strcspn(function, "\n"), function, place);
    free(function);
    pclose(in);
    return answer;
}

char *gsy_describe_code(uintptr_t address) {
    module_query query = {address, 0, NULL};
    Dl_info info;
    if (!dl_iterate_phdr(find_module, &query) || !look_up_code(address, &info))
        return gsy_format("0x%" PRIxPTR, address);
    char *answer = ask_addr2line(&query);
    if (answer) return answer;
    return gsy_format("%s (%s+0x%" PRIxPTR ")", info.dli_sname ? info.dli_sname : "?",
                      file_name_of(info.dli_fname), address - query.bias);
}

char *gsy_locate_code(uintptr_t address) {
    module_query query = {address, 0, NULL};
    Dl_info info;
    if (!dl_iterate_phdr(find_module, &query) || !look_up_code(address, &info))
        return gsy_format("0x%" PRIxPTR, address);
    char path[4096], *answer = NULL;
    FILE *in = start_addr2line(&query, "-i"); /* innermost first */
    for (bool is_system = true; in && is_system && fgets(path, sizeof path, in);) {
        const char *name = file_name_of(path);
        is_system = strncmp(path, "/usr/", 5) == 0 && strstr(path, "/include/");
        if (strchr(name, '?') || (answer && is_system)) continue;
        free(answer);
        const char *line = strrchr(name, ':');
        size_t length = line ? (size_t)(line - name) + strcspn(line, " \n") : 0;
        answer = length ? gsy_format("%.*s", (int)length, name) : NULL;
    }
    if (in) pclose(in);
    if (answer) return answer;
    return gsy_format("%s+0x%" PRIxPTR, file_name_of(info.dli_fname), address - query.bias);
}
