/* What instrumented code calls besides the plain hooks: annotations and fortified copies. */
#include "harness.h"

#include <sanitizer/tsan_interface.h>

/* NOLINTBEGIN(bugprone-reserved-identifier) */
void __explicit_bzero_chk(void *to, size_t size, size_t room);
/* NOLINTEND(bugprone-reserved-identifier) */
void AnnotateHappensBefore(const char *file, int line, const volatile void *address);

/* A project's own definition takes the place of the library's. */
int RunningOnValgrind(void);
int RunningOnValgrind(void) { return 7; }

static void annotate(void) {
    static int lock;
    AnnotateHappensBefore(__FILE__, __LINE__, &lock);
    require(RunningOnValgrind() == 7 && __tsan_mutex_pre_unlock(&lock, 0) == 1);
    void *own = __tsan_get_current_fiber(), *other = __tsan_create_fiber(0);
    require(own && other && own != other && other != __tsan_create_fiber(0));
    __tsan_switch_to_fiber(other, 0);
    sched_yield();
    require(__tsan_get_current_fiber() == other);
    char bytes[9] = {0};
    __sanitizer_unaligned_store32(bytes + 1, 0x01010101);
    require(__sanitizer_unaligned_load16(bytes + 3) == 0x0101 && !bytes[0] && !bytes[5]);
}
static void two_annotate(void) { together(annotate, annotate); }

TEST(annotations_answer_as_the_runtime_would) { assert_sound(explore(two_annotate, 1)); }

enum { ROOM = 8 };
static char text[ROOM + 1];

static char *filled(void) { return memcpy(text, "ab\0-----", sizeof text); }
static bool holds(const char *expected) { return !memcmp(text, expected, sizeof text); }

static void copy_in_each_way(void) {
    require(__builtin___memcpy_chk(filled(), "xyz", 3, ROOM) == text && holds("xyz-----"));
    require(__builtin___memmove_chk(filled() + 1, text, 3, 3) == text + 1 && holds("aab\0----"));
    require(__builtin___mempcpy_chk(filled(), "xyz", 3, ROOM) == text + 3 && holds("xyz-----"));
    require(__builtin___memset_chk(filled(), 'x', ROOM, ROOM) == text && holds("xxxxxxxx"));
    require(__builtin___strcpy_chk(filled(), "xyz", 4) == text && holds("xyz\0----"));
    require(__builtin___stpcpy_chk(filled(), "xyz", 4) == text + 3 && holds("xyz\0----"));
    require(__builtin___strncpy_chk(filled(), "xyz", 5, 5) == text && holds("xyz\0\0---"));
    require(__builtin___stpncpy_chk(filled(), "wxyz!", 4, 4) == text + 4 && holds("wxyz----"));
    require(__builtin___stpncpy_chk(filled(), "x", 4, 4) == text + 1 && holds("x\0\0\0----"));
    require(__builtin___strcat_chk(filled(), "xyz", 6) == text && holds("abxyz\0--"));
    require(__builtin___strncat_chk(filled(), "xyz", 2, 5) == text && holds("abxy\0---"));
    require(__builtin___strncat_chk(filled(), "x", 9, 4) == text && holds("abx\0----"));
    __explicit_bzero_chk(filled(), 4, ROOM);
    require(holds("\0\0\0\0----"));
}

TEST(fortified_copies_copy) {
    assert_sound(explore(copy_in_each_way, 0));
    assert_sound(run_unscheduled(copy_in_each_way));
}

static void overflow(int way) {
    if (way == 0) __builtin___memcpy_chk(text, "xyz", 3, 2);
    if (way == 1) __builtin___memset_chk(text, 0, 3, 2);
    if (way == 2) __builtin___strcpy_chk(text, "xyz", 3);
    if (way == 3) __builtin___strncpy_chk(text, "x", 3, 2);
    if (way == 4) __builtin___strcat_chk(filled(), "xyz", 5);
    if (way == 5) __builtin___strncat_chk(filled(), "xyz", 2, 4);
}

TEST(fortified_copies_still_stop_an_overflow) {
    for (int way = 0; way <= 5; way++)
        assert_contains(shell(BUILD_DIR "/tests/sched_hooks %d", way).err, "buffer overflow");
}

TEST(fortified_copies_have_points) {
    finished run = shell(BUILD_DIR "/tests/sched_torn --no-db --seed 1 --cases 500");
    assert_int_equal(occurrences(run.out, "ended || !started"), 7);
}

int main(int argc, char **argv) {
    if (argc > 1) return overflow(argv[1][0] - '0'), 0;
    enter_scratch();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(annotations_answer_as_the_runtime_would),
        cmocka_unit_test(fortified_copies_copy),
        cmocka_unit_test(fortified_copies_still_stop_an_overflow),
        cmocka_unit_test(fortified_copies_have_points),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
