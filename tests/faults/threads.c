/* Allocation faults under the scheduler, which reuses freed blocks itself. */
#include <gainsay/faults.h>

#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void *forget_to_unlock(void *t) {
    free(malloc(16));
    pthread_mutex_lock(&lock);
    void *memory = NULL;
    GSY_FAILING_ALLOCATIONS(t) { memory = malloc(16); }
    if (!memory) return NULL;
    free(memory);
    pthread_mutex_unlock(&lock);
    return NULL;
}

GSY_TEST(locked_for_good, .scheduled = true) {
    pthread_t threads[2];
    pthread_mutex_init(&lock, NULL);
    for (size_t i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, forget_to_unlock, t);
    for (size_t i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}

int main(int argc, char **argv) { return gsy_main(argc, argv); }
