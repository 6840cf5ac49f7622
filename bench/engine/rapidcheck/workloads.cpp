// The workloads for RapidCheck.
#include "engine.h"

#include <numeric>
#include <vector>

static volatile int64_t sink;

static int array_case() {
    auto count = *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<size_t>(0, 101));
    auto items = *rc::gen::container<std::vector<int32_t>>(count, rc::gen::arbitrary<int32_t>());
    sink = std::accumulate(items.begin(), items.end(), int64_t{0});
    return static_cast<int>(count);
}

int main(int argc, char **argv) {
    request asked = read_request(argc, argv);
    bool is_queue = std::string(asked.name) == "queue";
    int work = 0;
    // A sequence has a quarter of the largest size on average.
    configure(asked, is_queue ? 200 : rc::kNominalSize);
    bool passed = is_queue ? rc::check([&] { check_queue(ring_size, work); })
                           : rc::check([&] { work += array_case(); });
    printf("%d\n", work);
    return passed ? 0 : 1;
}
