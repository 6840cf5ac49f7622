/* The back end for Z3's C API. While a failure is traced, each call is also written, before it is
 * made, to a C program in which sort, symbol and term number N are sN, fN and tN. */
#ifndef SMT_Z3_API_H
#define SMT_Z3_API_H

#include "solver.h"

#include <z3.h>

typedef union {
    Z3_sort sort;
    Z3_func_decl function;
    Z3_ast term;
} smt_z3_object;

/* A global parameter that the case has set, and its value before that. */
typedef struct smt_z3_setting {
    const char *name, *value;
    const struct smt_z3_setting *earlier;
} smt_z3_setting;

typedef struct {
    smt_solver base;
    const smt_z3_setting *settings;
    gsy_case *t;
    Z3_context context;
    unsigned cases; /* that the context has served */
    Z3_ast_vector kept;
    Z3_params params;
    Z3_solver solver, checker; /* the latter made the last check, if tactics did */
    Z3_model model;
    smt_z3_object *objects; /* by id */
    size_t object_count;
    Z3_lbool checked;    /* the last answer */
    smt_outcome outcome; /* of the last command */
} smt_z3;

/* ---- errors: solver.c. After an error the functions below return NULL. */

bool smt_z3_failed(void);

/* ---- objects.c, operators.c */

smt_z3_object *smt_z3_slot(smt_z3 *z3, unsigned id);
Z3_ast smt_z3_keep(smt_z3 *z3, Z3_ast ast); /* until the case ends */
Z3_sort smt_z3_sort(smt_z3 *z3, const smt_sort *sort);
Z3_func_decl smt_z3_function(smt_z3 *z3, const smt_symbol *symbol);
Z3_ast smt_z3_term(smt_z3 *z3, const smt_term *term);

bool smt_z3_has_operator(const smt_listed_operator *listed);
Z3_ast smt_z3_apply(smt_z3 *z3, const smt_term *term, Z3_sort sort, const Z3_ast *arguments);

/* ---- options.c */

/* Adds the options and tactics that Z3 lists to the profile. */
void smt_z3_read_lists(smt_solver *base);
bool smt_z3_refuses_option(smt_solver *base, const char *name, const char *value);
void smt_z3_restore_globals(smt_z3 *z3);
void smt_z3_set_option(smt_z3 *z3, const char *name, const char *value);

/* ---- program.c */

#define SMT_Z3_WRITE(z3, ...) gsy_attach((z3)->t, "c", __VA_ARGS__)

void smt_z3_write_start(smt_z3 *z3);
void smt_z3_write_string(smt_z3 *z3, const char *text);
void smt_z3_write_array(smt_z3 *z3, const smt_term *const *terms, size_t count); /* and its size */
void smt_z3_write_verdict(smt_solver *solver, const char *message);

#endif
