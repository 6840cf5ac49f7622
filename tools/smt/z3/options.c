/* Z3's parameters: which there are, and setting them. */
#include "z3/api.h"

#include <stdlib.h>
#include <string.h>

/* The API names a parameter without its module, so each module of the profile's globs is tried. */
static void read_parameters(smt_profile *profile, Z3_context c, Z3_param_descrs list) {
    Z3_param_descrs_inc_ref(c, list);
    for (unsigned i = 0; i < Z3_param_descrs_size(c, list); i++) {
        for (size_t j = 0; j < profile->listed.count; j++) {
            const char *glob = profile->listed.items[j], *value;
            char name[256];
            snprintf(name, sizeof name, "%.*s.%s", (int)strcspn(glob, "."), glob,
                     Z3_get_symbol_string(c, Z3_param_descrs_get_name(c, list, i)));
            if (Z3_global_param_get(name, &value) && smt_profile_wants(profile, name))
                smt_profile_add_switch(profile, name, value);
        }
    }
    Z3_param_descrs_dec_ref(c, list);
}

void smt_z3_read_lists(smt_solver *base) {
    smt_profile *profile = &base->profile;
    Z3_context c = smt_need(Z3_mk_context_rc(NULL));
    Z3_solver solver = Z3_mk_solver(c);
    Z3_solver_inc_ref(c, solver);
    read_parameters(profile, c, Z3_solver_get_param_descrs(c, solver));
    read_parameters(profile, c, Z3_simplify_get_param_descrs(c));
    for (unsigned i = 0; i < Z3_get_num_tactics(c); i++)
        smt_profile_add_tactic(profile, Z3_get_tactic_name(c, i));
    Z3_solver_dec_ref(c, solver);
    Z3_del_context(c);
}

static void write_global(smt_z3 *z3, const char *name, const char *value) {
    SMT_Z3_WRITE(z3, "    Z3_global_param_set(\"%s\", \"%s\");\n", name, value);
    Z3_global_param_set(name, value);
}

/* After Z3_global_param_reset_all, Z3 4.8.12 can lose the names of its modules. */
void smt_z3_restore_globals(smt_z3 *z3) {
    for (; z3->settings; z3->settings = z3->settings->earlier)
        write_global(z3, z3->settings->name, z3->settings->value);
}

static void set_global(smt_z3 *z3, const char *name, const char *value, const char *old) {
    size_t size = strlen(old) + 1;
    smt_z3_setting *setting = gsy_alloc(z3->t, sizeof *setting);
    *setting = (smt_z3_setting){name, memcpy(gsy_alloc(z3->t, size), old, size), z3->settings};
    z3->settings = setting;
    write_global(z3, name, value);
}

/* The name by which a solver object knows an option, which lacks its module; or NULL. Most other
 * modules read only the global parameters, and `*global_value` is then set. */
static const char *name_in_solver(const char *name, const char **global_value) {
    *global_value = NULL;
    if (strcmp(name, "produce-unsat-cores") == 0) return "unsat_core";
    if (strncmp(name, "produce-", strlen("produce-")) == 0) return NULL;
    if (strncmp(name, "smt.", strlen("smt.")) == 0) return name + strlen("smt.");
    return strchr(name, '.') && Z3_global_param_get(name, global_value) ? NULL : name;
}

/* Returns the name of the value's type. */
static const char *set_parameter(Z3_context c, Z3_params params, const char *name,
                                 const char *value) {
    Z3_symbol key = Z3_mk_string_symbol(c, name);
    char *end;
    double number = strtod(value, &end);
    if (strcmp(value, "true") == 0 || strcmp(value, "false") == 0) {
        Z3_params_set_bool(c, params, key, *value == 't');
        return "bool";
    }
    if (*end) {
        Z3_params_set_symbol(c, params, key, Z3_mk_string_symbol(c, value));
        return "symbol";
    }
    if (!strchr(value, '.') && number >= 0 && number <= UINT32_MAX) {
        Z3_params_set_uint(c, params, key, (unsigned)number);
        return "uint";
    }
    Z3_params_set_double(c, params, key, number);
    return "double";
}

void smt_z3_set_option(smt_z3 *z3, const char *name, const char *value) {
    const char *old, *key = name_in_solver(name, &old);
    if (old) set_global(z3, name, value, old);
    if (!key) return;
    const char *type = set_parameter(z3->context, z3->params, key, value);
    SMT_Z3_WRITE(z3, "    Z3_params_set_%s(c, params, NAME(\"%s\"), ", type, key);
    SMT_Z3_WRITE(z3, *type == 's' ? "NAME(\"%s\"));\n" : "%s);\n", value);
}

bool smt_z3_refuses_option(smt_solver *base, const char *name, const char *value) {
    (void)base;
    const char *old, *key = name_in_solver(name, &old);
    if (!key) return false;
    Z3_context c = smt_need(Z3_mk_context_rc(NULL));
    Z3_set_error_handler(c, NULL);
    Z3_params params = Z3_mk_params(c);
    Z3_params_inc_ref(c, params);
    Z3_solver solver = Z3_mk_solver(c);
    Z3_solver_inc_ref(c, solver);
    set_parameter(c, params, key, value);
    Z3_params_validate(c, params, Z3_solver_get_param_descrs(c, solver));
    bool refuses = Z3_get_error_code(c) != Z3_OK;
    Z3_solver_dec_ref(c, solver);
    Z3_params_dec_ref(c, params);
    Z3_del_context(c);
    return refuses;
}
