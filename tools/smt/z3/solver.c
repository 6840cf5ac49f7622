/* Running commands through Z3's C API. A context costs as much as ten cases, so one serves many. */
#include "z3/api.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

enum { CASES_PER_CONTEXT = 500 };

/* Z3's error handler has no argument for data of ours. */
static char first_error[2048];

static void on_error(Z3_context context, Z3_error_code code) {
    const char *message = Z3_get_error_msg(context, code);
    if (!*first_error)
        snprintf(first_error, sizeof first_error, "%s", *message ? message : "error");
}

bool smt_z3_failed(void) { return *first_error; }

/* Writes a statement to the program and runs it. It may use what the program's globals name. */
#define PERFORM(z3, statement)                                     \
    do {                                                           \
        Z3_context c = (z3)->context;                              \
        Z3_solver solver __attribute__((unused)) = (z3)->solver;   \
        Z3_solver checker __attribute__((unused)) = (z3)->checker; \
        Z3_params params __attribute__((unused)) = (z3)->params;   \
        Z3_model model __attribute__((unused)) = (z3)->model;      \
        SMT_Z3_WRITE(z3, "    %s;\n", #statement);                 \
        statement;                                                 \
    } while (0)

static void make_params(smt_z3 *z3) {
    SMT_Z3_WRITE(z3, "    params = Z3_mk_params(c);\n");
    z3->params = Z3_mk_params(z3->context);
    PERFORM(z3, Z3_params_inc_ref(c, params));
}

static void drop_model(smt_z3 *z3) {
    if (z3->model) PERFORM(z3, Z3_model_dec_ref(c, model));
    if (z3->checker) PERFORM(z3, Z3_solver_dec_ref(c, checker));
    z3->model = NULL;
    z3->checker = NULL;
}

static void drop_solver(smt_z3 *z3) {
    drop_model(z3);
    if (z3->solver) PERFORM(z3, Z3_solver_dec_ref(c, solver));
    PERFORM(z3, Z3_params_dec_ref(c, params));
    smt_z3_restore_globals(z3);
    z3->solver = NULL;
}

/* The solver with tactics is the one that Z3's binary uses, but takes 20 times as long to set up.
 */
static void make_solver(smt_z3 *z3, const char *logic) {
    Z3_context context = z3->context;
    bool is_narrow = strcmp(logic, "ALL") != 0;
    const uint32_t weights[] = {strcmp(logic, "HORN") == 0 ? 0 : is_narrow ? 2 : 16, 1};
    if (!gsy_choice(z3->t, "solver", 2, (const char *[]){"simple", "tactics"}, weights)) {
        gsy_attach(z3->t, "smt2", "(set-option :combined_solver.ignore_solver1 true)\n");
        SMT_Z3_WRITE(z3, "    solver = Z3_mk_simple_solver(c);\n");
        z3->solver = Z3_mk_simple_solver(context);
    } else if (is_narrow) {
        SMT_Z3_WRITE(z3, "    solver = Z3_mk_solver_for_logic(c, NAME(\"%s\"));\n", logic);
        z3->solver = Z3_mk_solver_for_logic(context, Z3_mk_string_symbol(context, logic));
    } else {
        SMT_Z3_WRITE(z3, "    solver = Z3_mk_solver(c);\n");
        z3->solver = Z3_mk_solver(context);
    }
    if (smt_z3_failed()) return;
    PERFORM(z3, Z3_solver_inc_ref(c, solver));
    PERFORM(z3, Z3_solver_set_params(c, solver, params));
}

static void assert_term(smt_z3 *z3, const smt_command *command, unsigned id, Z3_ast term) {
    Z3_context c = z3->context;
    if (!command->name) {
        SMT_Z3_WRITE(z3, "    Z3_solver_assert(c, solver, t%u);\n", id);
        Z3_solver_assert(c, z3->solver, term);
        return;
    }
    SMT_Z3_WRITE(z3,
                 "    Z3_solver_assert_and_track(c, solver, t%u,\n"
                 "        keep(Z3_mk_const(c, NAME(\"%s\"), Z3_mk_bool_sort(c))));\n",
                 id, command->name);
    Z3_ast name = Z3_mk_const(c, Z3_mk_string_symbol(c, command->name), Z3_mk_bool_sort(c));
    Z3_solver_assert_and_track(c, z3->solver, term, smt_z3_keep(z3, name));
}

static Z3_tactic keep_tactic(const smt_z3 *z3, Z3_tactic tactic, Z3_tactic **end) {
    Z3_tactic_inc_ref(z3->context, tactic);
    return *(*end)++ = tactic;
}

/* As smt_command_text writes them. */
static Z3_solver solver_of_tactics(smt_z3 *z3, const char *const *names) {
    Z3_context c = z3->context;
    size_t count = 0;
    while (names[count])
        count++;
    Z3_tactic *kept = gsy_alloc(z3->t, (3 * count + 2) * sizeof(Z3_tactic)), *end = kept;
    Z3_tactic skip = keep_tactic(z3, Z3_tactic_skip(c), &end);
    Z3_tactic rest = keep_tactic(z3, Z3_mk_tactic(c, "smt"), &end);
    SMT_Z3_WRITE(z3, "    tactic = held(Z3_mk_tactic(c, \"smt\"));\n");
    while (count--) {
        SMT_Z3_WRITE(z3, "    tactic = try_before(\"%s\", tactic);\n", names[count]);
        Z3_tactic first = keep_tactic(z3, Z3_mk_tactic(c, names[count]), &end);
        first = keep_tactic(z3, Z3_tactic_or_else(c, first, skip), &end);
        rest = keep_tactic(z3, Z3_tactic_and_then(c, first, rest), &end);
    }
    SMT_Z3_WRITE(
        z3,
        "    checker = Z3_mk_solver_from_tactic(c, tactic);\n    Z3_solver_inc_ref(c, checker);\n");
    Z3_solver made = Z3_mk_solver_from_tactic(c, rest);
    Z3_solver_inc_ref(c, made);
    while (end > kept)
        Z3_tactic_dec_ref(c, *--end);
    return made;
}

static void make_checker(smt_z3 *z3, const smt_command *command) {
    z3->checker = solver_of_tactics(z3, command->tactics);
    PERFORM(z3, Z3_solver_set_params(c, checker, params));
    for (size_t i = 0; i < command->assertion_count; i++) {
        const smt_term *term = command->assertions[i];
        SMT_Z3_WRITE(z3, "    Z3_solver_assert(c, checker, t%u);\n", term->id);
        Z3_solver_assert(z3->context, z3->checker, smt_z3_term(z3, term));
    }
}

static const char *name_of_checker(const smt_z3 *z3) { return z3->checker ? "checker" : "solver"; }
static Z3_solver last_checker(const smt_z3 *z3) { return z3->checker ? z3->checker : z3->solver; }

static smt_outcome check(smt_z3 *z3, const smt_command *command, const Z3_ast *terms) {
    drop_model(z3);
    if (command->tactics) make_checker(z3, command);
    SMT_Z3_WRITE(z3, "    answer = Z3_solver_check_assumptions(c, %s", name_of_checker(z3));
    smt_z3_write_array(z3, command->terms, command->count);
    SMT_Z3_WRITE(z3, ");\n");
    z3->checked =
        Z3_solver_check_assumptions(z3->context, last_checker(z3), (unsigned)command->count, terms);
    /* Z3's binary hides an error in a check behind "unknown", and some versions give the true
     * reason only for a tactic. */
    if (smt_z3_failed() && !command->tactics)
        gsy_attach(z3->t, "smt2", "(get-info :reason-unknown)\n(check-sat-using smt)\n%s",
                   "(get-info :reason-unknown)\n");
    return z3->checked == Z3_L_TRUE ? SMT_SAT : z3->checked == Z3_L_FALSE ? SMT_UNSAT : SMT_UNKNOWN;
}

/* With the defect gone the program may get another answer, and then it has no model to ask for. */
static bool fetch_model(smt_z3 *z3) {
    if (z3->model) return true;
    SMT_Z3_WRITE(z3,
                 "    if (answer != Z3_L_TRUE) return 0;\n"
                 "    model = Z3_solver_get_model(c, %s);\n",
                 name_of_checker(z3));
    Z3_model fetched = Z3_solver_get_model(z3->context, last_checker(z3));
    if (smt_z3_failed()) return false;
    z3->model = fetched;
    PERFORM(z3, Z3_model_inc_ref(c, model));
    return true;
}

static smt_outcome evaluate(smt_z3 *z3, unsigned id, Z3_ast term) {
    if (!fetch_model(z3)) return SMT_ERROR;
    SMT_Z3_WRITE(z3, "    if (Z3_model_eval(c, model, t%u, true, &value)) keep(value);\n", id);
    Z3_ast value;
    if (!Z3_model_eval(z3->context, z3->model, term, true, &value) || !smt_z3_keep(z3, value))
        return SMT_DONE;
    Z3_lbool truth = Z3_get_bool_value(z3->context, value);
    return truth == Z3_L_TRUE ? SMT_TRUE : truth == Z3_L_FALSE ? SMT_FALSE : SMT_DONE;
}

static const char *list_core(smt_z3 *z3) {
    Z3_context c = z3->context;
    SMT_Z3_WRITE(z3,
                 "    if (answer != Z3_L_FALSE) return 0;\n"
                 "    puts(Z3_ast_vector_to_string(c, Z3_solver_get_unsat_core(c, solver)));\n");
    Z3_ast_vector core = Z3_solver_get_unsat_core(c, z3->solver);
    return smt_z3_failed() ? "" : Z3_ast_vector_to_string(c, core);
}

static const char *explain(smt_z3 *z3) {
    SMT_Z3_WRITE(z3, "    puts(Z3_solver_get_reason_unknown(c, %s));\n", name_of_checker(z3));
    return Z3_solver_get_reason_unknown(z3->context, last_checker(z3));
}

static void pop(smt_z3 *z3, size_t count) {
    SMT_Z3_WRITE(z3, "    Z3_solver_pop(c, solver, %zu);\n", count);
    Z3_solver_pop(z3->context, z3->solver, (unsigned)count);
}

static void push(smt_z3 *z3, size_t count) {
    while (count-- && !smt_z3_failed())
        PERFORM(z3, Z3_solver_push(c, solver));
}

static void simplify(smt_z3 *z3, unsigned id, Z3_ast term) {
    SMT_Z3_WRITE(z3, "    keep(Z3_simplify(c, t%u));\n", id);
    smt_z3_keep(z3, Z3_simplify(z3->context, term));
}

static smt_reply perform(smt_z3 *z3, const smt_command *command, const Z3_ast *terms) {
    smt_reply reply = {SMT_DONE, ""};
    unsigned id = command->terms && command->count ? command->terms[0]->id : 0;
    switch (command->verb) {
    case SMT_SET_OPTION: smt_z3_set_option(z3, command->name, command->value); break;
    case SMT_SET_LOGIC: make_solver(z3, command->name); break;
    case SMT_DECLARE_SORT: smt_z3_sort(z3, command->sort); break;
    case SMT_DECLARE_SYMBOL:
        if (!command->symbol->body) smt_z3_function(z3, command->symbol);
        break;
    case SMT_ASSERT: assert_term(z3, command, id, terms[0]); break;
    case SMT_CHECK: reply.outcome = check(z3, command, terms); break;
    case SMT_GET_REASON: reply.text = explain(z3); break;
    case SMT_GET_VALUE: reply.outcome = evaluate(z3, id, terms[0]); break;
    case SMT_GET_MODEL:
        if (fetch_model(z3)) PERFORM(z3, Z3_model_to_string(c, model));
        break;
    case SMT_GET_CORE:
    case SMT_GET_ASSUMPTIONS: reply.text = list_core(z3); break;
    case SMT_PUSH: push(z3, command->count); break;
    case SMT_POP: pop(z3, command->count); break;
    case SMT_RESET_ASSERTIONS: PERFORM(z3, Z3_solver_reset(c, solver)); break;
    case SMT_RESET:
        drop_solver(z3);
        make_params(z3);
        break;
    case SMT_SIMPLIFY: simplify(z3, id, terms[0]); break;
    default: break;
    }
    return reply;
}

static smt_reply run(smt_solver *solver, const smt_command *command) {
    smt_z3 *z3 = (smt_z3 *)solver;
    Z3_ast *terms = gsy_alloc(z3->t, (command->count + 1) * sizeof(Z3_ast));
    for (size_t i = 0; command->terms && i < command->count; i++)
        terms[i] = smt_z3_term(z3, command->terms[i]);
    smt_reply reply = {SMT_ERROR, first_error};
    if (!smt_z3_failed()) reply = perform(z3, command, terms);
    z3->outcome = reply.outcome;
    return smt_z3_failed() ? (smt_reply){SMT_ERROR, first_error} : reply;
}

static void begin(smt_solver *solver, gsy_case *t) {
    smt_z3 *z3 = (smt_z3 *)solver;
    z3->t = t;
    z3->objects = NULL;
    z3->object_count = 0;
    *first_error = 0;
    smt_z3_write_start(z3);
    if (!z3->context) {
        z3->context = smt_need(Z3_mk_context_rc(NULL));
        z3->cases = 0;
        Z3_set_error_handler(z3->context, on_error);
    }
    z3->kept = Z3_mk_ast_vector(z3->context);
    Z3_ast_vector_inc_ref(z3->context, z3->kept);
    make_params(z3);
}

static void drop_context(smt_z3 *z3) {
    if (z3->context) Z3_del_context(z3->context);
    z3->context = NULL;
}

static void end(smt_solver *solver, bool is_reset) {
    (void)is_reset;
    smt_z3 *z3 = (smt_z3 *)solver;
    drop_solver(z3);
    Z3_ast_vector_dec_ref(z3->context, z3->kept);
    if (++z3->cases == CASES_PER_CONTEXT) drop_context(z3);
}

static void release(smt_solver *solver) {
    drop_context((smt_z3 *)solver);
    smt_profile_free(&solver->profile);
    free(solver);
}

smt_solver *smt_z3_new(void) {
    smt_z3 *z3 = smt_need(calloc(1, sizeof *z3));
    smt_solver *solver = &z3->base;
    *solver = (smt_solver){"Z3",
                           .begin = begin,
                           .run = run,
                           .end = end,
                           .release = release,
                           .read_lists = smt_z3_read_lists,
                           .refuses_option = smt_z3_refuses_option,
                           .blame = smt_z3_write_verdict};
    smt_profile_add_builtin(&solver->profile, solver->name);
    size_t count;
    const smt_listed_operator *operators = smt_operators(&count);
    for (size_t i = 0; i < count; i++)
        solver->gaps.operators[i] = !smt_z3_has_operator(&operators[i]);
    smt_spread_gaps(&solver->gaps);
    Z3_toggle_warning_messages(false);
    smt_take_listed(solver);
    /* Z3 frees and allocates megabytes for each solver; keeping them saves the page faults,
     * and fast bins would only be merged again each time. */
    mallopt(M_MXFAST, 0);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    return solver;
}
