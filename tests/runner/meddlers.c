/* Subjects for adversity.c: code that meddles with its process, and then may fail a check. */
#include <gainsay/gainsay.h>

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Returns in both processes, the child first. */
static bool is_child(void) {
    pid_t child = fork();
    if (child > 0) waitpid(child, NULL, 0);
    return child == 0;
}

GSY_TEST(child_returns, .cases = 200) {
    int64_t x = gsy_int(t, "x", 0, 100);
    if (!is_child()) GSY_CHECK(t, x < 50);
}

GSY_TEST(child_fails, .cases = 200) {
    int64_t x = gsy_int(t, "x", 0, 100);
    if (is_child()) GSY_CHECK(t, x < 50);
}

GSY_MACHINE(children_return, int, .cases = 50, .max_steps = 5);
GSY_SETUP(children_return) { is_child(); }
GSY_RULE(children_return, add) {
    if (!is_child() && gsy_int(t, "x", 0, 100) > 50) GSY_CHECK(t, ++*self < 3);
}

GSY_MACHINE(counter, int, .nested = true, .max_steps = 5);
GSY_RULE(counter, add) { GSY_CHECK(t, ++*self < 3); }
GSY_TEST(child_runs_a_machine, .cases = 50) {
    if (is_child()) GSY_RUN(t, counter, &(int){0});
}

GSY_TEST(child_stays, .cases = 3) {
    pid_t child = fork();
    if (child == 0) sleep(600);
    FILE *log = fopen("children", "a");
    fprintf(log, "%d\n", (int)child);
    fclose(log);
}

GSY_TEST(executes) { execl("/bin/true", "true", (char *)NULL); }
GSY_TEST(stops, .timeout_ms = 100) { raise(SIGSTOP); }

static void close_everything(void) {
    for (int descriptor = 0; descriptor < 256; descriptor++)
        close(descriptor);
}

GSY_TEST(closes_and_fails) {
    close_everything();
    GSY_CHECK(t, gsy_int(t, "x", 0, 100) < 50);
}

/* Its files take the numbers of gainsay's. */
GSY_TEST(closes_and_opens, .cases = 5) {
    close_everything();
    for (int descriptor = 0; descriptor < 16; descriptor++)
        GSY_CHECK_EQ(t, open("mine", O_RDWR), descriptor);
}

static volatile int largest = INT32_MAX, sum;
static void *volatile lost;

GSY_TEST(closes_and_overflows, .cases = 200) {
    close_everything();
    sum = largest - 49 + (int)gsy_int(t, "x", 0, 100);
}

GSY_TEST(closes_and_leaks, .cases = 200) {
    close_everything();
    if (gsy_int(t, "x", 0, 100) >= 50) lost = malloc(99);
    lost = NULL;
}

/* $WILD is "MAPPING OFFSET SIZE BYTE". Mappings are the shared ones, counted from 0. */
static void write_wildly(void) {
    char *end = getenv("WILD"), line[512];
    size_t numbers[4];
    if (!end) return;
    for (size_t i = 0; i < 4; i++)
        numbers[i] = strtoul(end, &end, 0);
    FILE *maps = fopen("/proc/self/maps", "r");
    while (fgets(line, sizeof line, maps)) {
        if (!strstr(line, " rw-s ") || numbers[0]--) continue;
        uintptr_t start = strtoul(line, &end, 16), size = strtoul(end + 1, NULL, 16) - start;
        if (numbers[1] < size)
            memset((char *)start + numbers[1], (int)numbers[3], /* NOLINT(*-no-int-to-ptr) */
                   numbers[2] < size - numbers[1] ? numbers[2] : size - numbers[1]);
    }
    fclose(maps);
}

GSY_MACHINE(scribbles, int, .cases = 50, .max_steps = 5, .timeout_ms = 300);
GSY_RULE(scribbles, add) {
    gsy_label(t, "added");
    if (gsy_int(t, "x", 0, 100) < 50 || ++*self < 2) return;
    write_wildly();
    usleep(2000); /* for the supervisor to see it */
    GSY_FAIL(t, "after the write");
}

int main(int argc, char **argv) { return gsy_main(argc, argv); }
