/* Finding out what a solver lacks, by trying each thing once. What it refuses here is never sent in
 * a case. What crashes it is kept, for a case to report. */
#include "pipe/pipe.h"

#include <stdlib.h>
#include <string.h>

static bool has_crashed_on(smt_pipe *pipe, const char *line) {
    if (!smt_pipe_is_crash(pipe)) return false;
    if (!pipe->has_crashed)
        fprintf(stderr, "gainsay-smt: %s crashed on the probe %s, so cases will try that too: %s\n",
                pipe->name, line, pipe->problem.text);
    return pipe->has_crashed = true;
}

/* After a crash it returns true, with no process running. */
static bool accepts(smt_pipe *pipe, const char *lines) {
    for (size_t length; *lines; lines += length + (lines[length] == '\n')) {
        char *line = smt_need(strndup(lines, length = strcspn(lines, "\n")));
        bool has_answered = (pipe->child.pid || smt_pipe_start(pipe, true)) &&
                            smt_child_ask(&pipe->child, line, SMT_PATIENCE_MS, &pipe->problem);
        bool is_crash = !has_answered && has_crashed_on(pipe, line);
        free(line);
        if (is_crash) return true;
        bool is_fine = has_answered && strcmp(pipe->child.reply.text, "success") == 0;
        if (!is_fine) smt_pipe_recover(pipe);
        if (!is_fine) return false;
    }
    return true;
}

static bool accepts_and_frees(smt_pipe *pipe, char *lines) {
    bool is_fine = accepts(pipe, lines);
    free(lines);
    return is_fine;
}

static bool accepts_option(smt_pipe *pipe, const char *name, const char *value) {
    return accepts_and_frees(
        pipe, smt_command_text(&(smt_command){SMT_SET_OPTION, .name = name, .value = value}));
}

bool smt_pipe_refuses_option(smt_solver *solver, const char *name, const char *value) {
    smt_pipe *pipe = (smt_pipe *)solver;
    bool is_taken = accepts_option(pipe, name, value);
    smt_child_stop(&pipe->child);
    return !is_taken;
}

void smt_pipe_drop_refused(smt_pipe *pipe) {
    smt_options *lists[] = {&pipe->base.profile.required, &pipe->base.profile.limits};
    for (size_t i = 0; i < SMT_COUNT(lists); i++)
        for (size_t at = lists[i]->names.count; at--;)
            if (!accepts_option(pipe, lists[i]->names.items[at], lists[i]->values[at][0]))
                smt_remove_option(lists[i], at);
    smt_child_stop(&pipe->child);
}

static bool enter_logic(smt_pipe *pipe, const smt_logic *logic) {
    const smt_options *required = &pipe->base.profile.required;
    smt_child_stop(&pipe->child);
    for (size_t i = 0; i < required->names.count; i++)
        if (!accepts_option(pipe, required->names.items[i], required->values[i][0])) return false;
    return accepts_and_frees(pipe,
                             smt_command_text(&(smt_command){SMT_SET_LOGIC, .name = logic->name}));
}

static bool enter_theories(smt_pipe *pipe, smt_theory_set theories) {
    const smt_logic *logic = smt_first_logic(theories, pipe->base.gaps.logics);
    return logic && enter_logic(pipe, logic) &&
           (!pipe->child.pid || accepts_and_frees(pipe, smt_sample_constants(theories)));
}

/* With ALL, a narrow logic that is refused costs only the rare case that draws it. */
static void probe_logics(smt_pipe *pipe) {
    smt_logic_set *missing = &pipe->base.gaps.logics;
    for (const smt_logic *logic = smt_logics; logic->name; logic++) {
        bool is_needed = *missing & 1 || logic->is_general || logic->theories & SMT_BIT(SMT_HORN);
        if (is_needed && !enter_logic(pipe, logic)) *missing |= UINT64_C(1) << (logic - smt_logics);
    }
    /* No logic at all means that something else is wrong, which the cases will report. */
    if (!smt_first_logic(0, *missing)) *missing = 0;
}

static void probe_verbs(smt_pipe *pipe) {
    static const struct {
        smt_verb verb;
        bool needs_logic;
        const char *lines;
    } uses[] = {
        {SMT_GET_VALUE, false, "(set-option :produce-models true)"},
        {SMT_GET_CORE, false,
         "(set-option :produce-unsat-cores true)\n(set-option :produce-unsat-assumptions true)"},
        {SMT_PUSH, true, "(push 1)\n(pop 1)"},
        {SMT_RESET_ASSERTIONS, true, "(reset-assertions)"},
    };
    smt_child_stop(&pipe->child);
    for (size_t i = 0; i < SMT_COUNT(uses); i++) {
        if (uses[i].needs_logic && enter_theories(pipe, SMT_BIT(SMT_BOOLEANS)) && !pipe->child.pid)
            continue;
        pipe->base.gaps.verbs[uses[i].verb] = !accepts(pipe, uses[i].lines);
    }
}

static smt_theory_set missing_theories(const smt_pipe *pipe) {
    return pipe->base.gaps.theories | pipe->base.profile.missing_theories;
}

static smt_theory_set with_needs(smt_theory_set theories) {
    for (smt_theory_id theory = SMT_THEORY_COUNT; theory--;)
        if (theories & SMT_BIT(theory)) theories |= smt_theories[theory]->needs;
    return theories | SMT_BIT(SMT_BOOLEANS);
}

/* Starting a solver is what takes time, so as many theories as one logic has are tried together. */
static smt_theory_set widened(const smt_pipe *pipe, smt_theory_set theories) {
    const smt_logic *logic = smt_first_logic(theories, pipe->base.gaps.logics);
    return logic ? theories | (logic->theories & ~missing_theories(pipe)) : theories;
}

static void probe_theories(smt_pipe *pipe) {
    smt_theory_set known = widened(pipe, SMT_BIT(SMT_BOOLEANS));
    if (!enter_theories(pipe, known) || !pipe->child.pid) known = SMT_BIT(SMT_BOOLEANS);
    for (smt_theory_id theory = 0; theory < SMT_THEORY_COUNT; theory++) {
        smt_theory_set theories = with_needs(SMT_BIT(theory));
        if (theory == SMT_HORN) theories = widened(pipe, theories);
        if (!(known & SMT_BIT(theory)) &&
            (theories & missing_theories(pipe) || !enter_theories(pipe, theories)))
            pipe->base.gaps.theories |= SMT_BIT(theory);
    }
}

static void probe_operators(smt_pipe *pipe) {
    size_t count;
    const smt_listed_operator *all = smt_operators(&count);
    smt_theory_set entered = 0;
    for (size_t i = 0; i < count; i++) {
        smt_theory_set theories = with_needs(all[i].needs);
        if (theories & missing_theories(pipe) || pipe->base.profile.excluded[i]) continue;
        theories = widened(pipe, theories);
        bool is_ready = (pipe->child.pid && entered == theories) || enter_theories(pipe, theories);
        entered = is_ready ? theories : 0;
        if (is_ready && !pipe->child.pid) continue;
        pipe->base.gaps.operators[i] =
            !is_ready || !accepts_and_frees(pipe, smt_sample_of_operator(all[i].op, theories));
    }
}

/* A solver may read a theory that it was built without. Only its own admission counts, so that a
 * defect is not taken for a gap. Returns false if it gave neither that nor an answer. */
static bool probe_solving(smt_pipe *pipe, smt_theory_id theory) {
    smt_theory_set theories = with_needs(SMT_BIT(theory));
    size_t count, at = 0;
    const smt_listed_operator *all = smt_operators(&count);
    while (at < count && (with_needs(all[at].needs) != theories || pipe->base.gaps.operators[at] ||
                          !all[at].op->weight || !all[at].op->signature[2]))
        at++;
    if (at == count || !enter_theories(pipe, theories) || !pipe->child.pid ||
        !accepts_and_frees(pipe, smt_sample_of_operator(all[at].op, theories)) || !pipe->child.pid)
        return true;
    bool has_answered = smt_child_ask(&pipe->child, "(check-sat)", SMT_PATIENCE_MS, &pipe->problem);
    if (!has_answered && has_crashed_on(pipe, "(check-sat)")) return true;
    const char *text = has_answered ? pipe->child.reply.text : pipe->problem.text;
    if (!smt_find_part(&pipe->base.profile.unsupported, text)) return has_answered;
    pipe->base.gaps.theories |= SMT_BIT(theory);
    return true;
}

void smt_pipe_probe(smt_solver *solver) {
    smt_pipe *pipe = (smt_pipe *)solver;
    solver->gaps = (smt_gaps){0};
    probe_logics(pipe);
    probe_verbs(pipe);
    probe_theories(pipe);
    probe_operators(pipe);
    for (smt_theory_id theory = SMT_BOOLEANS + 1; pipe->is_stranger && theory < SMT_THEORY_COUNT;
         theory++)
        if (!(missing_theories(pipe) & SMT_BIT(theory)) && !probe_solving(pipe, theory)) break;
    smt_spread_gaps(&solver->gaps);
    smt_child_stop(&pipe->child);
}
