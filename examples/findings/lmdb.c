/* LMDB 0.9.24:   cc lmdb.c -llmdb && ./a.out */
#include "confirm.h"

#include <lmdb.h>

#include <signal.h>
#include <string.h>

static MDB_txn *txn;
static MDB_dbi dbi;
static MDB_cursor *cursor;
static size_t value_size = 1;

/* A pair is written as two letters, its key and its value. */
static void put(const char *pair) {
    char padded[511] = {pair[1]};
    MDB_val key = {1, (char *)pair}, value = {value_size, padded};
    REQUIRE(mdb_put(txn, dbi, &key, &value, 0) == 0);
}

static void start_with(const char *pairs) {
    char path[] = "/tmp/lmdb-XXXXXX";
    MDB_env *env;
    REQUIRE(mkstemp(path) >= 0 && mdb_env_create(&env) == 0 && mdb_env_set_maxdbs(env, 1) == 0);
    REQUIRE(mdb_env_open(env, path, MDB_NOSUBDIR | MDB_NOLOCK, 0600) == 0 && unlink(path) == 0);
    REQUIRE(mdb_txn_begin(env, NULL, 0, &txn) == 0);
    REQUIRE(mdb_dbi_open(txn, "pairs", MDB_CREATE | MDB_DUPSORT, &dbi) == 0);
    for (size_t i = 0; i < strlen(pairs); i += 3)
        put(pairs + i);
    REQUIRE(mdb_cursor_open(txn, dbi, &cursor) == 0);
}

static bool gives(MDB_cursor_op op, const char *pair) {
    MDB_val key, value;
    return mdb_cursor_get(cursor, &key, &value, op) == 0 && *(char *)key.mv_data == pair[0] &&
           value.mv_size == value_size && *(char *)value.mv_data == pair[1];
}

static void delete_current(void) { REQUIRE(mdb_cursor_del(cursor, 0) == 0); }

static bool loses_a_new_duplicate(void) {
    start_with("a0");
    REQUIRE(gives(MDB_FIRST, "a0"));
    put("a1");
    delete_current();
    MDB_val key = {1, "a"}, value;
    return mdb_get(txn, dbi, &key, &value) == MDB_NOTFOUND;
}

static bool leaves_a_key_with_no_value(void) {
    start_with("a0 a1");
    REQUIRE(gives(MDB_FIRST, "a0"));
    REQUIRE(mdb_del(txn, dbi, &(MDB_val){1, "a"}, &(MDB_val){1, "1"}) == 0);
    delete_current();
    MDB_val key = {1, "a"}, value;
    return mdb_get(txn, dbi, &key, &value) != MDB_NOTFOUND;
}

static bool steps_back_to_a_later_key(void) {
    start_with("a0 a1 b0 c0 c1");
    REQUIRE(gives(MDB_FIRST, "a0") && gives(MDB_NEXT, "a1") && gives(MDB_NEXT, "b0"));
    delete_current();
    return gives(MDB_PREV, "c0");
}

static bool dies_stepping_back_from_the_end(void) {
    start_with("b1 b0");
    REQUIRE(gives(MDB_FIRST, "b0"));
    delete_current();
    put("a0");
    REQUIRE(gives(MDB_LAST, "b1"));
    delete_current();
    return !gives(MDB_PREV, "a0");
}

static bool has_a_next_but_no_current(void) {
    start_with("a0 a1 b0");
    REQUIRE(gives(MDB_FIRST, "a0") && gives(MDB_NEXT, "a1"));
    delete_current();
    return !gives(MDB_GET_CURRENT, "b0") && gives(MDB_NEXT, "b0");
}

static bool misses_a_new_last_duplicate(void) {
    start_with("a0");
    REQUIRE(gives(MDB_LAST, "a0"));
    put("a1");
    return !gives(MDB_NEXT, "a1");
}

static bool misses_a_split(void) {
    value_size = 501;
    start_with("a0 a1 a2 a4 a5 a6 a7");
    REQUIRE(gives(MDB_FIRST, "a0"));
    put("a3");
    MDB_val key, value;
    REQUIRE(mdb_cursor_get(cursor, &key, &value, MDB_LAST_DUP) == 0);
    return *(char *)value.mv_data != '7';
}

int main(void) {
    bool all = confirm("a cursor deletes two records", loses_a_new_duplicate, 0);
    all &= confirm("a key outlives its last value", leaves_a_key_with_no_value, SIGSEGV);
    all &= confirm("MDB_PREV moves forward", steps_back_to_a_later_key, 0);
    all &= confirm("MDB_PREV crashes", dies_stepping_back_from_the_end, SIGSEGV);
    all &= confirm("MDB_GET_CURRENT and MDB_NEXT differ", has_a_next_but_no_current, 0);
    all &= confirm("MDB_NEXT misses a record", misses_a_new_last_duplicate, 0);
    all &= confirm("MDB_LAST_DUP stops short", misses_a_split, 0);
    return !all;
}
