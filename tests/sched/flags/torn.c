/* Each test has a race that only a point in some copy, or in a plain access, can show. */
#ifdef FORTIFIED_IN_SOURCE
#undef _FORTIFY_SOURCE
#define _FORTIFY_SOURCE 2 // NOLINT(bugprone-reserved-identifier)
#endif

#include <gainsay/gainsay.h>

#include <pthread.h>
#include <string.h>

#if !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#error the preprocessor was not given the flags
#endif

// NOLINTBEGIN(bugprone-reserved-identifier)
void *__memcpy_chk(void *to, const void *from, size_t size, size_t room);
char *__strcpy_chk(char *to, const char *from, size_t room);
// NOLINTEND(bugprone-reserved-identifier)

enum { SIZE = 48 };

char shared[SIZE], source[SIZE] = "as long as the array, but for the zero that end";

/* The copy is whole if nobody can see its start without its end. */
static void look_during(gsy_case *t, void *(*copy)(void *)) {
    volatile char *seen = shared;
    seen[0] = seen[SIZE - 2] = 0;
    pthread_t thread;
    pthread_create(&thread, NULL, copy, NULL);
    bool started = seen[0], ended = seen[SIZE - 2];
    pthread_join(thread, NULL);
    GSY_CHECK(t, ended || !started);
}

#define TORN(name, copy)                                                \
    static void *name##_thread(void *unused) { return (copy), unused; } \
    GSY_TEST(name, .scheduled = true) { look_during(t, name##_thread); }

TORN(by_hand, (*(volatile char *)shared = 1, *(volatile char *)&shared[SIZE - 2] = 1))
TORN(by_memcpy, memcpy(shared, source, SIZE))
TORN(by_memset, memset(shared, 1, SIZE))
TORN(by_builtin, __builtin_memcpy(shared, source, SIZE))
TORN(by_checked_builtin, __builtin___memmove_chk(shared, source, SIZE, SIZE))
TORN(by_checked_memcpy, __memcpy_chk(shared, source, SIZE, SIZE))
// NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.strcpy): it is what is tested
TORN(by_checked_strcpy, __strcpy_chk(shared, source, SIZE))

#ifdef WITH_MODULES
void copy_in_module(char *to, const char *from);
void copy_in_importer(char *to, const char *from);
TORN(in_module, copy_in_module(shared, source))
TORN(in_importer, copy_in_importer(shared, source))
#endif

int main(int argc, char **argv) { return gsy_main(argc, argv); }
