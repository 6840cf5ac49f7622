/* The tool `gainsay`. Each subcommand is one file and one line in main.c. */
#ifndef GSY_TOOL_H
#define GSY_TOOL_H

#include "models/models.h"
#include "report/report.h"

enum { GSY_TOOL_BAD_USAGE = 2 };

/* Each gets the arguments from its own name on, and returns the exit status. */
int gsy_check_main(int argc, char **argv);
int gsy_merge_main(int argc, char **argv);

/* Writes "gainsay: <message> '<given>'" to stderr. Returns GSY_TOOL_BAD_USAGE. */
int gsy_tool_complain(const char *message, const char *given);
int gsy_tool_refuse_option(char **argv, int code); /* likewise, for getopt's ':' or '?' */

/* union.c. Those that return false have said what is wrong. */
typedef struct gsy_union gsy_union;

typedef struct {
    const char *origin;
    uint64_t seed, shard_index, shard_count;
} gsy_part;

gsy_union *gsy_union_new(void);
bool gsy_union_name(gsy_union *all, const char *program, const char *origin);
bool gsy_union_add(gsy_union *all, gsy_result *result, gsy_part part); /* takes from `result` */
bool gsy_union_finish(gsy_union *all, gsy_report *report); /* which belongs to the union */
void gsy_union_free(gsy_union *all);

/* report.c. Adds each report in the file, or says what is wrong and returns false. */
bool gsy_read_report_file(gsy_union *all, const char *path);

/* page.c. The trial has been judged or refused. */
gsy_result gsy_result_of_trial(const char *name, gsy_trial *trial);

/* explain.c */
void gsy_write_verdict(FILE *out, const char *name, gsy_trial *trial);
void gsy_write_refusal(FILE *out, const char *name, const gsy_recording *recording);

#endif
