/* Subjects for adversity.c, in a program whose requests to the system fail. With $STARVE set to
 * "FROM TO", requests FROM to TO fail, counting those of all its processes. With $ONLY_FORKS, only
 * forks count. The program leaves the file `starved` if any failed. */
#include <gainsay/gainsay.h>

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static atomic_long *requests;
static long first_refused, last_refused;

static bool is_refused(const char *call) {
    bool is_fork = strcmp(call, "fork") == 0;
    if (!requests || (!is_fork && getenv("ONLY_FORKS"))) return false;
    long number = ++*requests;
    if (number < first_refused || number > last_refused) return false;
    close(creat("starved", 0666));
    errno = is_fork ? EAGAIN : ENOMEM;
    return true;
}

/* The linker's --wrap sends gainsay's calls here. */
#define WRAP(type, name, refusal, parameters, arguments)  \
    type real_##name parameters __asm__("__real_" #name); \
    type wrap_##name parameters __asm__("__wrap_" #name); \
    type wrap_##name parameters { return is_refused(#name) ? (refusal) : real_##name arguments; }

WRAP(pid_t, fork, -1, (void), ())
WRAP(void *, calloc, NULL, (size_t count, size_t size), (count, size))
WRAP(void *, reallocarray, NULL, (void *old, size_t count, size_t size), (old, count, size))
WRAP(char *, strdup, NULL, (const char *text), (text))
WRAP(int, vasprintf, -1, (char **text, const char *format, va_list list), (text, format, list))
WRAP(FILE *, open_memstream, NULL, (char **text, size_t *size), (text, size))
WRAP(FILE *, fopen, NULL, (const char *path, const char *mode), (path, mode))
WRAP(int, memfd_create, -1, (const char *name, unsigned flags), (name, flags))
WRAP(void *, mmap, MAP_FAILED, (void *at, size_t size, int access, int flags, int file, off_t from),
     (at, size, access, flags, file, from))
WRAP(int, scandir, -1,
     (const char *path, struct dirent ***list, int (*keep)(const struct dirent *),
      int (*order)(const struct dirent **, const struct dirent **)),
     (path, list, keep, order))

GSY_TEST(fails) { GSY_CHECK(t, *gsy_bytes(t, "x", 1, 1, NULL) < 2); }
GSY_TEST(passes, .cases = 20) { gsy_bytes(t, "x", 1, 1, NULL); }

/* Only its first case, or a saved one, shows each of these. */
GSY_TEST(hangs, .cases = 1, .timeout_ms = 50) { pause(); }
GSY_TEST(needle, .cases = 1) { GSY_CHECK(t, gsy_int(t, "x", 0, INT32_MAX) != 123456789); }

int main(int argc, char **argv) {
    char *range = getenv("STARVE");
    if (range) first_refused = strtol(range, &range, 10);
    if (range) last_refused = strtol(range, NULL, 10);
    requests =
        mmap(NULL, sizeof *requests, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return gsy_main(argc, argv);
}
