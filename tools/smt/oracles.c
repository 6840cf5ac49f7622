/* What counts as a defect. Anything that SMT-LIB or the solver's own word leaves room for is only
 * counted, by a label. */
#include "session.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

enum { MESSAGE_SIZE = 2048, GIST_SIZE = 96 };

static void leave_verdict(const smt_session *session, size_t index, const char *message,
                          bool is_involved) {
    smt_solver *solver = session->panel->solvers[index];
    if (solver->blame) solver->blame(solver, is_involved ? message : NULL);
    gsy_attach(session->t, smt_transcript_of(index), "; %.*s\n", (int)strcspn(message, "\r\n"),
               message);
}

/* Failures of one solver with the same `gist` are taken for the same bug. In a dispute, the other
 * solver's answer is part of the evidence. */
static __attribute__((noreturn, format(printf, 5, 6))) void
accuse(const smt_session *session, const smt_solver *solver, bool is_dispute, const char *gist,
       const char *format, ...) {
    char site[MESSAGE_SIZE], message[MESSAGE_SIZE];
    int start = snprintf(message, sizeof message, "%s ", solver->name);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message + start, sizeof message - (size_t)start, format, arguments);
    va_end(arguments);
    snprintf(site, sizeof site, "%d %s", solver == session->panel->solvers[0], gist);
    for (size_t i = 0; i < session->panel->count; i++)
        leave_verdict(session, i, message, is_dispute || solver == session->panel->solvers[i]);
    gsy_fail(session->t, site, 0, "%s", message);
}

/* The letters of a message, from after its position up to where it starts to quote terms. */
static const char *gist_of_message(const char *text, char gist[GIST_SIZE]) {
    size_t size = 0;
    if (strncmp(text, "line ", strlen("line ")) == 0) text += strcspn(text, ":");
    for (; *text && size < GIST_SIZE - 1 && !(size && strchr("(`'", *text)); text++)
        if (isalpha((unsigned char)*text)) gist[size++] = *text;
    gist[size] = 0;
    return gist;
}

/* A wrong answer has no message. Theories that are solved apart have their own bugs, but any finer
 * distinction would keep shrinking from dropping the parts that do not matter. */
static const char *gist_of_answer(const char *oracle, smt_theory_set theories,
                                  char gist[GIST_SIZE]) {
    static const smt_theory_set families[] = {SMT_BIT(SMT_STRINGS) | SMT_BIT(SMT_SEQUENCES),
                                              SMT_BIT(SMT_FLOATS), SMT_BIT(SMT_ARRAYS)};
    size_t family = 0;
    while (family < SMT_COUNT(families) && !(theories & families[family]))
        family++;
    snprintf(gist, GIST_SIZE, "%s %zu", oracle, family);
    return gist;
}

static void count_limit(const smt_session *session, const smt_solver *solver, const char *how,
                        const char *what) {
    char label[GIST_SIZE * 2];
    snprintf(label, sizeof label, "%s %s %s", solver->name, how, what);
    gsy_label(session->t, label);
}

bool smt_judge_reply(smt_session *session, smt_solver *solver, const smt_command *command,
                     smt_reply reply) {
    if (reply.outcome != SMT_ERROR && reply.outcome != SMT_BROKEN) return true;
    const char *limit = smt_find_part(&solver->profile.unsupported, reply.text);
    if (reply.outcome == SMT_ERROR && command->verb == SMT_SET_OPTION) {
        count_limit(session, solver, "refused the option", command->name);
        return false;
    }
    if (reply.outcome == SMT_ERROR && limit) {
        count_limit(session, solver, "gave up:", limit);
        return false;
    }
    char gist[GIST_SIZE];
    accuse(session, solver, false, gist_of_message(reply.text, gist), "%s in %s: %s",
           reply.outcome == SMT_ERROR ? "reported an error on valid input" : "broke down",
           smt_verb_names[command->verb], reply.text);
}

static void judge_unknown(smt_session *session, size_t index) {
    smt_solver *solver = session->panel->solvers[index];
    const char *reason = smt_ask(session, index, &(smt_command){.verb = SMT_GET_REASON}).text;
    char gist[GIST_SIZE];
    if (smt_find_part(&solver->profile.internal, reason) &&
        !smt_find_part(&solver->profile.unsupported, reason))
        accuse(session, solver, false, gist_of_message(reason, gist),
               "answered unknown because of an internal error: %s", reason);
}

/* SMT-LIB has no values for quantified terms. A solver need not put into its model the open results
 * that it chose while solving. */
static void judge_truth(smt_session *session, size_t index, const smt_term *term,
                        const char *what) {
    if (term->flags & SMT_QUANTIFIED) {
        gsy_label(session->t, "model not judged: quantifier");
        return;
    }
    smt_command command = {SMT_GET_VALUE, .terms = &term, .count = 1};
    smt_outcome value = smt_ask(session, index, &command).outcome;
    char gist[GIST_SIZE];
    if (value == SMT_DONE) gsy_label(session->t, "model not judged: not evaluated");
    if (value != SMT_FALSE) return;
    if (!(term->flags & SMT_OPEN))
        accuse(session, session->panel->solvers[index], false,
               gist_of_answer("model", term->theories, gist),
               "answered sat, but its model makes %s false", what);
    gsy_label(session->t, "model not judged: open result");
}

static void judge_model(smt_session *session, size_t index) {
    for (const smt_assertion *at = session->none.next; at; at = at->next)
        judge_truth(session, index, at->term, "an assertion");
    for (size_t i = 0; i < session->assumption_count; i++)
        judge_truth(session, index, session->assumptions[i], "an assumption");
}

/* Solvers read open results in different ways. Returns false, and counts it, if there are any. */
static bool is_determined(const smt_session *session, smt_theory_set *theories) {
    unsigned flags = *theories = 0;
    for (const smt_assertion *at = session->none.next; at; at = at->next) {
        flags |= at->term->flags;
        *theories |= at->term->theories;
    }
    if (flags & SMT_OPEN) gsy_label(session->t, "answers differ: open result");
    return !(flags & SMT_OPEN);
}

static const char *name_of_answer(smt_outcome answer) {
    return answer == SMT_SAT ? "sat" : answer == SMT_UNSAT ? "unsat" : "unknown";
}

/* The model of the one that says sat has been judged where that is possible, so the other is named
 * first. */
static void judge_agreement(smt_session *session) {
    const smt_outcome *answers = session->answers;
    smt_theory_set theories;
    char gist[GIST_SIZE];
    if (answers[0] == SMT_UNKNOWN || answers[1] == SMT_UNKNOWN) return;
    if (answers[0] == answers[1] || !is_determined(session, &theories)) return;
    size_t unsat = answers[1] == SMT_UNSAT;
    accuse(session, session->panel->solvers[unsat], true,
           gist_of_answer("agreement", theories, gist), "answered unsat, but %s answered sat",
           session->panel->solvers[!unsat]->name);
}

void smt_count_verdict(const smt_session *session) {
    bool is_decided = true;
    for (size_t i = 0; i < session->panel->count; i++)
        is_decided &= session->answers[i] == SMT_SAT || session->answers[i] == SMT_UNSAT;
    gsy_sometimes(session->t, "a check is decided", is_decided);
}

void smt_check(smt_session *session) {
    smt_send_declarations(session);
    smt_command command = {SMT_CHECK, .terms = session->assumptions,
                           .count = session->assumption_count};
    for (size_t i = 0; i < session->panel->count; i++) {
        smt_outcome answer = session->answers[i] = smt_ask(session, i, &command).outcome;
        if (session->is_abandoned) continue;
        gsy_label(session->t, name_of_answer(answer));
        gsy_note(session->t, "%s: %s", session->panel->solvers[i]->name, name_of_answer(answer));
        if (answer == SMT_UNKNOWN) judge_unknown(session, i);
        if (answer == SMT_SAT) judge_model(session, i);
    }
    if (session->panel->count > 1) judge_agreement(session);
    smt_count_verdict(session);
}

static const char separators[] = "()| \n";

static bool lists_name(const char *list, const char *name) {
    for (size_t length; length = strcspn(list += strspn(list, separators), separators), length;
         list += length)
        if (length == strlen(name) && strncmp(list, name, length) == 0) return true;
    return false;
}

static const char *name_of_literal(const smt_term *literal) {
    return (literal->arity ? literal->arguments[0] : literal)->symbol->name;
}

static void assert_core(smt_session *session, const char *list, smt_verb verb) {
    const smt_assertion *assertions = session->none.next;
    size_t assumption_count = session->assumption_count;
    smt_start_over(session);
    for (const smt_assertion *at = assertions; at; at = at->next)
        if (verb != SMT_GET_CORE || !*at->name || lists_name(list, at->name))
            smt_assert(session, at->term, false);
    for (size_t i = 0; i < assumption_count; i++)
        if (verb == SMT_GET_CORE || lists_name(list, name_of_literal(session->assumptions[i])))
            smt_assert(session, session->assumptions[i], false);
}

void smt_check_core(smt_session *session, size_t solver, smt_verb verb) {
    const char *reply = smt_ask(session, solver, &(smt_command){.verb = verb}).text;
    size_t size = strlen(reply) + 1;
    const char *list = memcpy(gsy_alloc(session->t, size), reply, size);
    gsy_note(session->t, "%s: %s", session->panel->solvers[solver]->name, list);
    assert_core(session, list, verb);
    smt_check(session);

    smt_theory_set theories;
    char gist[GIST_SIZE];
    if (session->answers[solver] == SMT_SAT && is_determined(session, &theories))
        accuse(session, session->panel->solvers[solver], false,
               gist_of_answer("core", theories, gist),
               "answered unsat, and then sat for its own %s",
               verb == SMT_GET_CORE ? "unsat core" : "unsat assumptions");
}
