/* The back end for any solver that reads SMT-LIB from its standard input. With :print-success each
 * command has exactly one reply, so every error and every death belongs to one command. */
#include "solver.h"

#include "pipe/child.h"

#include <stdlib.h>
#include <string.h>
#include <wordexp.h>

/* In a case the runner keeps the time. */
enum { FIRST_ANSWER_MS = 5000, NO_LIMIT = -1 };

typedef struct {
    smt_solver base;
    char name[64];
    wordexp_t words;
    smt_child child;
    smt_problem problem;
} pipe_solver;

static bool complain_of_nonsense(pipe_solver *pipe) {
    smt_child_stop(&pipe->child);
    return smt_complain(&pipe->problem, "it gave an answer that is not SMT-LIB's: `%.200s`",
                        pipe->child.reply.text);
}

/* Solvers differ on whether a reset is acknowledged, so this reads on to a reply that all give. */
static bool greet(pipe_solver *pipe, const char *first, int timeout_ms) {
    char text[128];
    snprintf(text, sizeof text, "%s(set-option :print-success true)\n(get-info :name)", first);
    for (int replies = 0; replies < 3; replies++) {
        if (!smt_child_ask(&pipe->child, replies ? NULL : text, timeout_ms, &pipe->problem))
            return false;
        if (sscanf(pipe->child.reply.text, "( :name \"%63[^\"]", pipe->name) == 1) return true;
        if (strcmp(pipe->child.reply.text, "success") != 0) break;
    }
    return complain_of_nonsense(pipe);
}

static bool start(pipe_solver *pipe, bool is_probe) {
    return smt_child_start(&pipe->child, pipe->words.we_wordv, is_probe, &pipe->problem) &&
           greet(pipe, "", is_probe ? FIRST_ANSWER_MS : NO_LIMIT);
}

static smt_reply exchange(pipe_solver *pipe, const smt_command *command) {
    char *text = smt_command_text(command);
    bool answered = smt_child_ask(&pipe->child, text, NO_LIMIT, &pipe->problem);
    free(text);
    smt_reply reply = smt_reader_interpret(&pipe->child.reply, command->verb);
    if (reply.outcome != SMT_BROKEN) return reply;
    if (answered) complain_of_nonsense(pipe);
    return (smt_reply){SMT_BROKEN, pipe->problem.text};
}

static smt_reply run(smt_solver *solver, const smt_command *command) {
    pipe_solver *pipe = (pipe_solver *)solver;
    const smt_reply done = {SMT_DONE, ""}, broken = {SMT_BROKEN, pipe->problem.text};
    if (!pipe->child.pid && !start(pipe, false)) return broken;
    if (command->verb == SMT_RESET) return greet(pipe, "(reset)\n", NO_LIMIT) ? done : broken;
    return command->verb == SMT_MAKE_TERM ? done : exchange(pipe, command);
}

static void end(smt_solver *solver, bool is_reset) {
    if (!is_reset) smt_child_stop(&((pipe_solver *)solver)->child);
}

static void release(smt_solver *solver) {
    pipe_solver *pipe = (pipe_solver *)solver;
    smt_child_stop(&pipe->child);
    free(pipe->child.reply.text);
    wordfree(&pipe->words);
    smt_profile_free(&solver->profile);
    free(pipe);
}

static bool split_command(pipe_solver *pipe, const char *command) {
    if (wordexp(command, &pipe->words, WRDE_NOCMD) != 0 || !pipe->words.we_wordc)
        return smt_complain(&pipe->problem, "give a program and its arguments; no shell runs it");
    /* Z3 alone does not read its standard input unless it is told to. */
    if (pipe->words.we_wordc == 1 && strcmp(basename(pipe->words.we_wordv[0]), "z3") == 0)
        wordexp("-in", &pipe->words, WRDE_APPEND);
    return true;
}

smt_solver *smt_pipe_new(const char *command, smt_problem *problem) {
    pipe_solver *pipe = smt_need(calloc(1, sizeof *pipe));
    pipe->base = (smt_solver){pipe->name, .run = run, .end = end, .release = release};
    if (!split_command(pipe, command) || !start(pipe, true)) {
        *problem = pipe->problem;
        release(&pipe->base);
        return NULL;
    }
    smt_child_stop(&pipe->child);
    smt_profile_add_builtin(&pipe->base.profile, pipe->name);
    return &pipe->base;
}
