/* What is used of libhegel 0.51.6, which ships without a header. The signatures and numbers are
 * those that its TypeScript front, @hegeldev/hegel 0.5.8, binds. Calls return 0 or an error. */
#ifndef BENCH_ENGINE_LIBHEGEL_H
#define BENCH_ENGINE_LIBHEGEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct hegel_context hegel_context;
typedef struct hegel_settings hegel_settings;
typedef struct hegel_run hegel_run;
typedef struct hegel_case hegel_case;
typedef struct hegel_collection hegel_collection;
typedef struct hegel_machine hegel_machine;
typedef struct hegel_pool hegel_pool;
typedef struct {
    const char *data;
    size_t size;
} hegel_text;

enum { HEGEL_STOP_TEST = -1, HEGEL_ASSUME = -2, HEGEL_QUIET = 1, HEGEL_ALL_HEALTH_CHECKS = 15 };
typedef enum { HEGEL_VALID, HEGEL_INVALID, HEGEL_OVERRUN, HEGEL_INTERESTING } hegel_status;
#define HEGEL_DONE INT64_MIN

hegel_context *hegel_context_new(void);
hegel_text hegel_context_last_error(hegel_context *);

int hegel_settings_new(hegel_context *, hegel_settings **);
int hegel_settings_set_test_cases(hegel_context *, hegel_settings *, uint64_t);
int hegel_settings_set_verbosity(hegel_context *, hegel_settings *, uint32_t);
int hegel_settings_set_seed(hegel_context *, hegel_settings *, uint64_t, bool has_seed);
int hegel_settings_set_database(hegel_context *, hegel_settings *, const hegel_text *);
int hegel_settings_set_suppress_health_check(hegel_context *, hegel_settings *, uint32_t);
int hegel_settings_set_report_multiple_failures(hegel_context *, hegel_settings *, bool);

int hegel_run_start(hegel_context *, hegel_settings *, void *callback, void *data, hegel_run **);
int hegel_next_test_case(hegel_context *, hegel_run *, hegel_case **);
int hegel_mark_complete(hegel_context *, hegel_case *, uint32_t status, const hegel_text *origin);
int hegel_test_case_free(hegel_context *, hegel_case *);

int hegel_generate_integer(hegel_context *, hegel_case *, int64_t min, int64_t max, int64_t *);
int hegel_start_span(hegel_context *, hegel_case *, uint64_t label);
int hegel_stop_span(hegel_context *, hegel_case *, bool discard);

int hegel_new_collection(hegel_context *, hegel_case *, uint64_t min, uint64_t max,
                         hegel_collection **);
int hegel_collection_more(hegel_context *, hegel_case *, hegel_collection *, bool *);
int hegel_collection_free(hegel_context *, hegel_collection *);

int hegel_new_pool(hegel_context *, hegel_case *, hegel_pool **);
int hegel_pool_add(hegel_context *, hegel_case *, hegel_pool *, int64_t *id);
int hegel_pool_generate(hegel_context *, hegel_case *, hegel_pool *, bool consume, int64_t *id);
int hegel_pool_free(hegel_context *, hegel_pool *);

int hegel_new_state_machine(hegel_context *, hegel_case *, int64_t min_concurrency,
                            int64_t max_concurrency, int64_t steps, hegel_machine **);
int hegel_state_machine_add_rule(hegel_context *, hegel_case *, hegel_machine *, hegel_text name,
                                 double weight, const int64_t *groups, size_t group_count);
int hegel_state_machine_start(hegel_context *, hegel_case *, hegel_machine *, int64_t *concurrency);
int hegel_state_machine_next_group(hegel_context *, hegel_case *, hegel_machine *, int64_t *group,
                                   int64_t *concurrency);
int hegel_state_machine_next_rule(hegel_context *, hegel_case *, hegel_machine *, int64_t worker,
                                  int64_t *rule);
int hegel_state_machine_rule_rejected(hegel_context *, hegel_case *, hegel_machine *,
                                      int64_t worker);
int hegel_state_machine_free(hegel_context *, hegel_machine *);

#endif
