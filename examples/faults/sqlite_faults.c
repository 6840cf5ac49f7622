/* SQLite, unmodified, while its allocations fail. A statement may then report SQLITE_NOMEM and
 * change nothing, or roll its transaction back; anything else must agree with the model. */
#include <gainsay/faults.h>

#include <sqlite3.h>
#include <stdio.h>
#include <string.h>

enum { KEYS = 8 };

typedef struct {
    int sizes[KEYS]; /* of each key's blob; 0 for no row */
} table;

struct world {
    sqlite3 *db;
    table now, committed;
};

GSY_MACHINE(sqlite, struct world, .max_steps = 20, .lasting_faults = true);

GSY_SETUP(sqlite) {
    GSY_CHECK_EQ(t, sqlite3_open(":memory:", &self->db), SQLITE_OK);
    /* With its own pool of small blocks, SQLite would seldom call malloc. */
    sqlite3_db_config(self->db, SQLITE_DBCONFIG_LOOKASIDE, NULL, 0, 0);
    const char *schema = "CREATE TABLE t(key INTEGER PRIMARY KEY, data); CREATE INDEX i ON t(data)";
    GSY_CHECK_EQ(t, sqlite3_exec(self->db, schema, NULL, NULL, NULL), SQLITE_OK);
}

GSY_TEARDOWN(sqlite) { GSY_CHECK_EQ(t, sqlite3_close(self->db), SQLITE_OK); }

static bool in_transaction(const struct world *self) { return !sqlite3_get_autocommit(self->db); }

static void execute(gsy_case *t, struct world *self, const char *sql, table after) {
    int result = SQLITE_OK;
    GSY_FAILING_ALLOCATIONS(t) { result = sqlite3_exec(self->db, sql, NULL, NULL, NULL); }
    gsy_show(t, "%s", sqlite3_errstr(result));
    GSY_CHECK(t, result == SQLITE_OK || (result == SQLITE_NOMEM && gsy_fault_fired(t)));
    if (result == SQLITE_OK)
        self->now = after;
    else if (!in_transaction(self))
        self->now = self->committed;
    if (!in_transaction(self)) self->committed = self->now;
}

GSY_RULE(sqlite, put, .weight = 3) {
    int key = (int)gsy_int(t, "key", 0, KEYS - 1);
    table after = self->now;
    after.sizes[key] = (int)gsy_int(t, "size", 1, 10000);
    char sql[100];
    snprintf(sql, sizeof sql, "REPLACE INTO t VALUES(%d, zeroblob(%d))", key, after.sizes[key]);
    execute(t, self, sql, after);
}

GSY_RULE(sqlite, delete_from) {
    int first = (int)gsy_int(t, "key", 0, KEYS - 1);
    table after = self->now;
    for (int key = first; key < KEYS; key++)
        after.sizes[key] = 0;
    char sql[100];
    snprintf(sql, sizeof sql, "DELETE FROM t WHERE key >= %d", first);
    execute(t, self, sql, after);
}

GSY_RULE_IF(sqlite, begin, !in_transaction(self)) { execute(t, self, "BEGIN", self->now); }
GSY_RULE_IF(sqlite, commit, in_transaction(self)) { execute(t, self, "COMMIT", self->now); }
GSY_RULE_IF(sqlite, rollback, in_transaction(self)) {
    execute(t, self, "ROLLBACK", self->committed);
}

GSY_INVARIANT(sqlite, contents) {
    table found = {{0}};
    sqlite3_stmt *query;
    const char *sql = "SELECT key, length(data) FROM t ORDER BY data";
    GSY_CHECK_EQ(t, sqlite3_prepare_v2(self->db, sql, -1, &query, NULL), SQLITE_OK);
    while (sqlite3_step(query) == SQLITE_ROW)
        found.sizes[sqlite3_column_int(query, 0)] = sqlite3_column_int(query, 1);
    GSY_CHECK_EQ(t, sqlite3_finalize(query), SQLITE_OK);
    for (int key = 0; key < KEYS; key++)
        GSY_CHECK_EQ(t, found.sizes[key], self->now.sizes[key]);
}

int main(int argc, char **argv) { return gsy_main(argc, argv); }
