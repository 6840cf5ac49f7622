/* Judy 1.0.5:   cc judy.c -lJudy && ./a.out */
#include "confirm.h"

#include <Judy.h>

#include <signal.h>

static long blocks, until_failure;

/* Judy takes all of its memory through these two. */
Word_t JudyMalloc(Word_t words) {
    if (--until_failure == 0) return 0;
    blocks++;
    return (Word_t)malloc(words * sizeof(Word_t));
}

void JudyFree(void *block, Word_t words) {
    (void)words;
    blocks--;
    free(block);
}

/* The 32nd index turns the root leaf into a tree. */
static bool map_leaks(void) {
    Pvoid_t map = NULL;
    for (Word_t i = 0; i < 31; i++)
        REQUIRE(JudyLIns(&map, i, PJE0) != PPJERR);
    until_failure = 2;
    REQUIRE(JudyLIns(&map, 31, PJE0) == PPJERR);
    JudyLFreeArray(&map, PJE0);
    return blocks > 0;
}

static bool set_leaks(void) {
    Pvoid_t set = NULL;
    for (Word_t i = 0; i < 31; i++)
        REQUIRE(Judy1Set(&set, i, PJE0) == 1);
    until_failure = 2;
    REQUIRE(Judy1Set(&set, 31, PJE0) == JERR);
    Judy1FreeArray(&set, PJE0);
    return blocks > 0;
}

/* Judy(3) promises that a failed allocation leaves the same data in the array. */
static bool unset_loses_indexes(void) {
    Pvoid_t set = NULL;
    for (Word_t i = 0; i < 32; i++)
        REQUIRE(Judy1Set(&set, i, PJE0) == 1);
    until_failure = 1;
    REQUIRE(Judy1Unset(&set, 0, PJE0) == JERR);
    return !Judy1Test(set, 1, PJE0);
}

static bool set_loses_indexes(void) {
    Pvoid_t set = NULL;
    for (Word_t i = 0; i < 30; i++)
        REQUIRE(Judy1Set(&set, (1UL << 56) - 14 + 2 * i, PJE0) == 1);
    REQUIRE(Judy1Set(&set, 0, PJE0) == 1);
    until_failure = 5;
    REQUIRE(Judy1Set(&set, 1, PJE0) == JERR);
    return !Judy1Test(set, 0, PJE0);
}

int main(void) {
    bool all = confirm("JudyLIns leaks when it runs out of memory", map_leaks, 0);
    all &= confirm("Judy1Set leaks when it runs out of memory", set_leaks, 0);
    all &= confirm("Judy1Unset loses indexes when it runs out of memory", unset_loses_indexes, 0);
    all &= confirm("Judy1Set loses indexes when it runs out of memory", set_loses_indexes, SIGSEGV);
    return !all;
}
