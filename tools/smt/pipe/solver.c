/* The back end for any solver that reads SMT-LIB from its standard input. With :print-success each
 * command has exactly one reply, so every error and every death belongs to one command. */
#include "pipe/pipe.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* In a case the runner keeps the time. */
enum { NO_LIMIT = -1 };

static bool complain_of_nonsense(smt_pipe *pipe) {
    smt_child_stop(&pipe->child);
    return smt_complain(&pipe->problem, "it gave an answer that is not SMT-LIB's: `%.200s`",
                        pipe->child.reply.text);
}

/* Solvers differ on whether a reset is acknowledged, so this reads on to a reply that all give. */
static bool greet(smt_pipe *pipe, const char *first, int timeout_ms) {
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

bool smt_pipe_start(smt_pipe *pipe, bool is_probe) {
    return smt_child_start(&pipe->child, pipe->words.we_wordv, is_probe, &pipe->problem) &&
           greet(pipe, "", is_probe ? SMT_PATIENCE_MS : NO_LIMIT);
}

void smt_pipe_recover(smt_pipe *pipe) {
    if (!pipe->child.pid || !pipe->outlives_errors || !greet(pipe, "", SMT_PATIENCE_MS))
        smt_child_stop(&pipe->child);
}

/* Some solvers abort on purpose, with a message, at what they do not implement. */
bool smt_pipe_is_crash(const smt_pipe *pipe) {
    const char *words = pipe->problem.text;
    if (strstr(words, "Sanitizer")) return true;
    if (pipe->child.fatal_signal && pipe->child.fatal_signal != SIGABRT) return true;
    return (pipe->child.fatal_signal || strcasestr(words, "assertion fail") ||
            strcasestr(words, "assertion violation")) &&
           !smt_find_part(&pipe->base.profile.unsupported, words);
}

/* A solver that ends at a limit may say so only on its standard error. */
static smt_reply explain_breakdown(const smt_pipe *pipe) {
    const char *words = pipe->problem.text;
    bool is_limit = (strstr(words, "(error") || strcasestr(words, "out of memory") ||
                     strstr(words, "bad_alloc")) &&
                    smt_find_part(&pipe->base.profile.unsupported, words) &&
                    !smt_pipe_is_crash(pipe);
    return (smt_reply){is_limit ? SMT_ERROR : SMT_BROKEN, words};
}

static smt_reply exchange(smt_pipe *pipe, const smt_command *command) {
    char *text = smt_command_text(command);
    bool answered = smt_child_ask(&pipe->child, text, NO_LIMIT, &pipe->problem);
    free(text);
    smt_reply reply = smt_reader_interpret(&pipe->child.reply, command->verb);
    if (reply.outcome != SMT_BROKEN) return reply;
    if (!answered) return explain_breakdown(pipe);
    complain_of_nonsense(pipe);
    return (smt_reply){SMT_BROKEN, pipe->problem.text};
}

/* One that refuses has been stopped, and the next command starts another. */
static smt_reply reset(smt_pipe *pipe) {
    if (greet(pipe, "(reset)\n", NO_LIMIT)) return (smt_reply){SMT_DONE, ""};
    smt_reply reply = smt_reader_interpret(&pipe->child.reply, SMT_RESET);
    if (reply.outcome == SMT_ERROR && smt_find_part(&pipe->base.profile.unsupported, reply.text))
        return (smt_reply){SMT_DONE, ""};
    return explain_breakdown(pipe);
}

static smt_reply run(smt_solver *solver, const smt_command *command) {
    smt_pipe *pipe = (smt_pipe *)solver;
    if (!pipe->child.pid && !smt_pipe_start(pipe, false))
        return (smt_reply){SMT_BROKEN, pipe->problem.text};
    if (command->verb == SMT_RESET) return reset(pipe);
    return command->verb == SMT_MAKE_TERM ? (smt_reply){SMT_DONE, ""} : exchange(pipe, command);
}

static void end(smt_solver *solver, bool is_reset) {
    if (!is_reset) smt_child_stop(&((smt_pipe *)solver)->child);
}

static void release(smt_solver *solver) {
    smt_pipe *pipe = (smt_pipe *)solver;
    smt_child_stop(&pipe->child);
    free(pipe->child.reply.text);
    wordfree(&pipe->words);
    smt_profile_free(&solver->profile);
    free(pipe);
}

static bool split_command(smt_pipe *pipe, const char *command) {
    if (wordexp(command, &pipe->words, WRDE_NOCMD) != 0 || !pipe->words.we_wordc)
        return smt_complain(&pipe->problem, "give a program and its arguments; no shell runs it");
    /* Z3 alone does not read its standard input unless it is told to. */
    if (pipe->words.we_wordc == 1 && strcmp(basename(pipe->words.we_wordv[0]), "z3") == 0)
        wordexp("-in", &pipe->words, WRDE_APPEND);
    return true;
}

smt_solver *smt_pipe_new(const char *command, smt_problem *problem) {
    smt_pipe *pipe = smt_need(calloc(1, sizeof *pipe));
    pipe->base = (smt_solver){pipe->name,
                              .prints_values = true,
                              .run = run,
                              .end = end,
                              .release = release,
                              .read_lists = smt_pipe_read_lists,
                              .refuses_option = smt_pipe_refuses_option,
                              .probe = smt_pipe_probe};
    if (!split_command(pipe, command) || !smt_pipe_start(pipe, true)) {
        *problem = pipe->problem;
        release(&pipe->base);
        return NULL;
    }
    pipe->outlives_errors = smt_child_ask(&pipe->child, "(get-info :error-behavior)",
                                          SMT_PATIENCE_MS, &pipe->problem) &&
                            strstr(pipe->child.reply.text, "continued-execution");
    smt_pipe_recover(pipe);
    smt_profile_add_builtin(&pipe->base.profile, pipe->name);
    pipe->is_stranger = pipe->base.profile.is_guess;
    if (pipe->is_stranger) smt_pipe_drop_refused(pipe);
    smt_take_listed(&pipe->base);
    return &pipe->base;
}
