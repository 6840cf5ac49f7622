/* What the fragments in docs/faults.md take for granted. */
#include <gainsay/faults.h>

typedef struct {
    int cached, safe;
} disk;

struct store {
    disk disk;
    int values[3];
};

struct world {
    int book, count, model[3];
    struct store store;
    struct {
        int key, value;
    } pending;
};

bool book_add(int *book, const char *name, int number);
void store_open(struct store *store);

GSY_MACHINE(book, struct world);
GSY_MACHINE(log_store, struct world);
