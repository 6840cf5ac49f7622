/* Simulated clients of a plain implementation of each model, which shares nothing with the tool's.
 * The tests and the benchmark take their histories from here. */
#ifndef TESTS_HISTORY_CLIENTS_H
#define TESTS_HISTORY_CLIENTS_H

#include "models/models.h"

enum { MOST_KEYS = 10, MOST_CLIENTS = 50 };
typedef enum { AS_LOG, AS_EDN, AS_EDN_VECTOR, AS_JSON, FORMATS } file_format;

typedef struct {
    const char *model;
    uint64_t seed;
    int operations, clients, keys;
    int values;              /* 0 makes every value new */
    int lost, failed, wrong; /* per thousand: unknown results, refusals, and false results */
    int first_wrong;         /* no earlier operation has a false result */
} workload;

typedef struct {
    const char *verb;
    int process, key, first, second;
    char *result; /* as both EDN and JSON; NULL if there is none */
    gsy_ended ended;
    int called, returned; /* `returned` is 0 if the operation never completed */
} request;

typedef struct {
    workload load;
    request *requests;
    int *events; /* the request that each belongs to */
    int event_count;
} session;

/* A register, a counter and a lock are `number`; a string, a set and a queue are `items`. */
typedef struct {
    int number, count;
    int *items;
} object;

/* Returns the result, which the caller frees, or NULL if the request cannot happen now. */
char *serve(const char *model, object *target, const request *r);

session run_clients(workload load);
void free_session(session *s);

/* Reads the session, written in the format, into a prepared trial. Aborts if that is refused. */
void start_trial(gsy_trial *trial, const session *s, file_format format);

#endif
