// What the workloads and the challenges for RapidCheck share.
#ifndef BENCH_ENGINE_RAPIDCHECK_H
#define BENCH_ENGINE_RAPIDCHECK_H

#include "../peer.h"
#include "../ring.h"

#include <rapidcheck.h>
#include <rapidcheck/state.h>

#include <string>

inline void configure(const request &asked, int max_size) {
    std::string parameters = "seed=" + std::to_string(asked.seed) +
                             " max_success=" + std::to_string(asked.cases) +
                             " max_size=" + std::to_string(max_size);
    setenv("RC_PARAMS", parameters.c_str(), 1);
}

// A queue machine, whose ring is measured by `size_of`. It counts the steps that it runs.
struct counted_ring {
    ring queue;
    int (*size_of)(const ring *);
    int *steps;
};
using queue_command = rc::state::Command<model, counted_ring>;

struct push : queue_command {
    int32_t value = *rc::gen::arbitrary<int32_t>();
    void checkPreconditions(const model &list) const override {
        RC_PRE(model_size(&list) < RING_CAPACITY);
    }
    void apply(model &list) const override { model_push(&list, value); }
    void run(const model &, counted_ring &subject) const override {
        ++*subject.steps;
        ring_push(&subject.queue, value);
    }
};

struct pop : queue_command {
    void checkPreconditions(const model &list) const override { RC_PRE(model_size(&list) > 0); }
    void apply(model &list) const override { model_pop(&list); }
    void run(const model &list, counted_ring &subject) const override {
        ++*subject.steps;
        int32_t value = ring_pop(&subject.queue);
        RC_ASSERT(value == model_front(&list));
    }
};

struct size : queue_command {
    void run(const model &list, counted_ring &subject) const override {
        ++*subject.steps;
        RC_ASSERT(subject.size_of(&subject.queue) == model_size(&list));
    }
};

inline void check_queue(int (*size_of)(const ring *), int &steps) {
    counted_ring subject{{}, size_of, &steps};
    rc::state::check(model{}, subject, rc::state::gen::execOneOfWithArgs<push, pop, size>());
}

#endif
