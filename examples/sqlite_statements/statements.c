/* The life of an SQLite statement as a state graph: prepare, bind, step, reset and finalize.
 *
 * It passes. With --forgetful the model believes, as many callers do, that a reset clears the
 * bindings, and gainsay finds the shortest walk that proves it wrong. */
#include <gainsay/fsm.h>

#include <sqlite3.h>

enum { ROWS = 3 };

typedef struct {
    sqlite3 *database;
    sqlite3_stmt *query;
    int limit; /* the model: what is bound, where 0 stands for NULL too, */
    int row;   /* and how often it has stepped since its last reset */
} session;

static bool forgetful;

static void open_database(gsy_case *t, void *self, void *data) {
    (void)data;
    session *s = self;
    const char *fill = "CREATE TABLE numbers(n); INSERT INTO numbers VALUES (1), (2), (3)";
    GSY_CHECK_EQ(t, sqlite3_open(":memory:", &s->database), SQLITE_OK);
    GSY_CHECK_EQ(t, sqlite3_exec(s->database, fill, NULL, NULL, NULL), SQLITE_OK);
}

static void close_database(gsy_case *t, void *self, void *data) {
    (void)data;
    session *s = self;
    sqlite3_finalize(s->query);
    GSY_CHECK_EQ(t, sqlite3_close(s->database), SQLITE_OK);
}

static void prepare(gsy_case *t, void *self, void *data) {
    (void)data;
    session *s = self;
    const char *sql = "SELECT n FROM numbers WHERE n <= ?1 ORDER BY n";
    GSY_CHECK_EQ(t, sqlite3_prepare_v2(s->database, sql, -1, &s->query, NULL), SQLITE_OK);
    s->limit = s->row = 0;
}

/* A statement that has stepped must refuse new bindings. */
static void bind_limit(gsy_case *t, void *self, void *data) {
    (void)data;
    session *s = self;
    int limit = (int)gsy_int(t, "limit", 0, ROWS);
    GSY_CHECK_EQ(t, sqlite3_bind_int(s->query, 1, limit), s->row ? SQLITE_MISUSE : SQLITE_OK);
    if (!s->row) s->limit = limit;
}

static bool has_row(void *self, void *data) {
    (void)data;
    const session *s = self;
    return s->row <= s->limit;
}

static bool is_done(void *self, void *data) { return !has_row(self, data); }

static void step(gsy_case *t, void *self, void *data) {
    session *s = self;
    s->row++;
    GSY_CHECK_EQ(t, sqlite3_step(s->query), has_row(s, data) ? SQLITE_ROW : SQLITE_DONE);
}

static void read_column(gsy_case *t, void *self, void *data) {
    (void)data;
    const session *s = self;
    GSY_CHECK_EQ(t, sqlite3_column_int(s->query, 0), s->row);
}

static void reset(gsy_case *t, void *self, void *data) {
    (void)data;
    session *s = self;
    GSY_CHECK_EQ(t, sqlite3_reset(s->query), SQLITE_OK);
    s->row = 0;
    if (forgetful) s->limit = 0;
}

static void finalize(gsy_case *t, void *self, void *data) {
    (void)data;
    session *s = self;
    int result = sqlite3_finalize(s->query);
    s->query = NULL;
    GSY_CHECK_EQ(t, result, SQLITE_OK);
}

static gsy_state *add_state(gsy_fsm *fsm, const char *name, gsy_state_kind kind) {
    return gsy_fsm_state(fsm, name, &GSY_INIT(gsy_state_options, .kind = kind));
}

static void add_protocol(gsy_fsm *fsm) {
    gsy_state *idle = add_state(fsm, "idle", GSY_STATE_INITIAL);
    gsy_state_transition(idle, "prepare", "ready", 1);
    gsy_state_transition(idle, NULL, "closed", 10);

    gsy_state *ready = add_state(fsm, "ready", GSY_STATE_REGULAR);
    gsy_state_transition(ready, "bind", NULL, 1);
    gsy_state_transition(ready, NULL, "running", 1);

    gsy_state *running = add_state(fsm, "running", GSY_STATE_REGULAR);
    gsy_state_transition(running, "step", "stepped", 1);
    gsy_state_transition(running, "bind", NULL, 10);

    gsy_state *stepped = add_state(fsm, "stepped", GSY_STATE_DECISION);
    gsy_state_transition(stepped, NULL, "row", 1);
    gsy_state_transition(stepped, NULL, "done", 1);

    gsy_state *row = add_state(fsm, "row", GSY_STATE_CHOICE);
    gsy_state_precondition(row, has_row, NULL);
    gsy_state_transition(row, "column", "running", 1);

    gsy_state *done = add_state(fsm, "done", GSY_STATE_CHOICE);
    gsy_state_precondition(done, is_done, NULL);
    gsy_state_transition(done, "reset", "ready", 1);
    gsy_state_transition(done, "finalize", "idle", 2);

    add_state(fsm, "closed", GSY_STATE_FINAL);
    const char *const no_statement[] = {"idle", NULL};
    gsy_fsm_add_to_all(fsm, "reset", "ready", 8, no_statement);
    gsy_fsm_add_to_all(fsm, "finalize", "idle", 16, no_statement);
}

static const char *become_forgetful(const char *value, void *data) {
    (void)value, (void)data;
    forgetful = true;
    return NULL;
}

int main(int argc, char **argv) {
    gsy_fsm *fsm = gsy_fsm_new("statements", sizeof(session), NULL);
    gsy_fsm_setup(fsm, open_database, NULL);
    gsy_fsm_teardown(fsm, close_database, NULL);
    gsy_fsm_action(fsm, "prepare", NULL, prepare, NULL);
    gsy_fsm_action(fsm, "bind", NULL, bind_limit, NULL);
    gsy_fsm_action(fsm, "step", NULL, step, NULL);
    gsy_fsm_action(fsm, "column", NULL, read_column, NULL);
    gsy_fsm_action(fsm, "reset", NULL, reset, NULL);
    gsy_fsm_action(fsm, "finalize", NULL, finalize, NULL);
    add_protocol(fsm);
    gsy_register(gsy_fsm_test(fsm));
    gsy_flag("forgetful", NULL, "believe that a reset clears the bindings", become_forgetful, NULL);
    return gsy_main(argc, argv);
}
