/* Reading a solver's own lists of options and tactics. SMT-LIB has no command for them, so the
 * names come from its help text, and the solver is then asked for the default of each. */
#include "pipe/pipe.h"

#include <stdlib.h>
#include <string.h>

static const char *ask(smt_pipe *pipe, const char *command) {
    bool has_answered = (pipe->child.pid || smt_pipe_start(pipe, true)) &&
                        smt_child_ask(&pipe->child, command, SMT_PATIENCE_MS, &pipe->problem);
    return has_answered ? pipe->child.reply.text : "";
}

/* The flag goes after the whole command, which may start with a wrapper such as `nice`. */
static char *output_for(const smt_pipe *pipe, const char *flag) {
    size_t count = pipe->words.we_wordc;
    char **argv = smt_need(calloc(count + 2, sizeof *argv));
    memcpy(argv, pipe->words.we_wordv, count * sizeof *argv);
    argv[count] = (char *)flag;
    char *text = smt_output_of(argv, SMT_PATIENCE_MS);
    free(argv);
    return text;
}

static void add_if_switch(smt_pipe *pipe, const char *name) {
    char command[512];
    if (!smt_profile_wants(&pipe->base.profile, name)) return;
    snprintf(command, sizeof command, "(get-option :%s)", name);
    const char *value = ask(pipe, command);
    smt_profile_add_switch(&pipe->base.profile, name, value);
    if (*value == '(') smt_pipe_recover(pipe);
}

/* Z3 lists `name (bool)` under `[module] NAME`, and cvc5 `--name`. */
void smt_read_option_names(smt_pipe *pipe, char *text,
                           void (*found)(smt_pipe *pipe, const char *name)) {
    char module[64] = "", word[128], name[256], *rest = text;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        if (sscanf(line, "[module] %63[^, ]", module) == 1) continue;
        if (sscanf(line, " --%127s", word) == 1) {
            found(pipe, word);
        } else if (*module && strstr(line, " (bool)") && sscanf(line, "%127s", word) == 1) {
            snprintf(name, sizeof name, "%s.%s", module, word);
            found(pipe, name);
        }
    }
}

/* Z3 lists `- NAME`, and what it does. */
void smt_read_tactics(smt_profile *profile, char *text) {
    char name[64], *rest = text;
    for (const char *line; (line = strsep(&rest, "\n"));)
        if (sscanf(line, "- %63[^: ]", name) == 1) smt_profile_add_tactic(profile, name);
}

void smt_pipe_read_lists(smt_solver *solver) {
    smt_pipe *pipe = (smt_pipe *)solver;
    bool is_z3 = strcmp(pipe->name, "Z3") == 0;
    char *options = output_for(pipe, is_z3 ? "-p" : "--help");
    smt_read_option_names(pipe, options, add_if_switch);
    free(options);
    if (is_z3) {
        char *tactics = output_for(pipe, "-tactics");
        smt_read_tactics(&solver->profile, tactics);
        free(tactics);
    }
    smt_child_stop(&pipe->child);
}
