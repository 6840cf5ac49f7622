/* The tool `gainsay`. Each subcommand is one file and one line in main.c. */
#ifndef GSY_TOOL_H
#define GSY_TOOL_H

#include "models/models.h"
#include "report/report.h"

enum { GSY_TOOL_BAD_USAGE = 2 };

/* Each gets the arguments from its own name on, and returns the exit status. */
int gsy_check_main(int argc, char **argv);

/* Writes "gainsay: <message> '<given>'" to stderr. Returns GSY_TOOL_BAD_USAGE. */
int gsy_tool_complain(const char *message, const char *given);

/* page.c. The trial has been judged or refused. */
gsy_result gsy_result_of_trial(const char *name, gsy_trial *trial);

/* explain.c */
void gsy_write_verdict(FILE *out, const char *name, gsy_trial *trial);
void gsy_write_refusal(FILE *out, const char *name, const gsy_recording *recording);

#endif
