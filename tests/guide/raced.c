/* A race behind one value, for a fuzzer to find. Its input must bring back the same schedule. */
#include <gainsay/guidance.h>

#include <pthread.h>

static void *add_one(void *count) {
    ++*(int *)count;
    return NULL;
}

GSY_TEST(race, .scheduled = true) {
    int64_t key = gsy_int(t, "key", 0, 1000000);
    int count = 0;
    pthread_t threads[2];
    for (size_t i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, add_one, &count);
    for (size_t i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    GSY_CHECK(t, count == 2 || key != 777123);
}

GSY_FUZZ_TARGET(race);
