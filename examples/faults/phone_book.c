/* A container that leaks when one particular allocation fails. With --repaired it passes. */
#include <gainsay/faults.h>

#include <stdlib.h>
#include <string.h>

static bool repaired;

/* ---- The code under test, which knows nothing of gainsay */

typedef struct {
    struct {
        char *name;
        int number;
    } * entries;
    size_t count, capacity;
} phone_book;

static bool book_add(phone_book *book, const char *name, int number) {
    char *copy = strdup(name);
    if (!copy) return false;
    if (book->count == book->capacity) {
        size_t capacity = book->capacity + 4;
        void *grown = realloc(book->entries, capacity * sizeof *book->entries);
        if (!grown) {
            if (repaired || !book->entries) free(copy);
            return false; /* NOLINT(clang-analyzer-unix.Malloc): the planted bug */
        }
        book->entries = grown;
        book->capacity = capacity;
    }
    book->entries[book->count].name = copy;
    book->entries[book->count++].number = number;
    return true;
}

static int book_remove_last(phone_book *book) {
    free(book->entries[--book->count].name);
    return book->entries[book->count].number;
}

static void book_free(phone_book *book) {
    while (book->count)
        book_remove_last(book);
    free(book->entries);
}

/* ---- The test */

struct world {
    phone_book book;
    int numbers[100];
    size_t count;
};

GSY_MACHINE(book, struct world);

GSY_TEARDOWN(book) { book_free(&self->book); }

GSY_RULE_IF(book, add, self->count < 100) {
    const char *name = gsy_text(t, "name", 0, 10);
    int number = (int)gsy_int(t, "number", 0, 9999);
    bool added = false;
    GSY_FAILING_ALLOCATIONS(t) { added = book_add(&self->book, name, number); }
    GSY_CHECK(t, added || gsy_fault_fired(t));
    if (added) self->numbers[self->count++] = number;
}

GSY_RULE_IF(book, remove_last, self->count > 0) {
    GSY_CHECK_EQ(t, book_remove_last(&self->book), self->numbers[--self->count]);
}

GSY_INVARIANT(book, size) { GSY_CHECK_EQ(t, self->book.count, self->count); }

static const char *repair(const char *value, void *data) {
    (void)value, (void)data;
    repaired = true;
    return NULL;
}

int main(int argc, char **argv) {
    gsy_flag("repaired", NULL, "run without the planted bug", repair, NULL);
    return gsy_main(argc, argv);
}
