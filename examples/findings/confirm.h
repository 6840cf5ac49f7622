/* The programs in this folder show the defects of docs/findings.md without gainsay. Each builds
 * with the library's own flags alone, and exits with 0 if all of its defects are there. */
#ifndef CONFIRM_H
#define CONFIRM_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { IS_ABSENT = 10, IS_PRESENT = 11 };

/* For the calls that lead up to a defect. */
#define REQUIRE(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "not so: %s\n", #condition), exit(2)))

/* Runs `shows` in a process of its own. The defect is there if it returns true, or if it dies of
 * the signal `fatal`, which is 0 for a defect that kills nothing. */
static inline bool confirm(const char *defect, bool (*shows)(void), int fatal) {
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) _exit(shows() ? IS_PRESENT : IS_ABSENT);
    int status;
    REQUIRE(child > 0 && waitpid(child, &status, 0) == child);
    bool is_present =
        WIFSIGNALED(status) ? WTERMSIG(status) == fatal : WEXITSTATUS(status) == IS_PRESENT;
    printf("%-9s %s\n", is_present ? "shown" : "NOT SHOWN", defect);
    return is_present;
}

#endif
