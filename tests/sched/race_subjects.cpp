// Races within system headers that are not inlined, and what only seems one, for races.c to run.
#include <gainsay/gainsay.h>

#include <future>
#include <iostream>
#include <memory_resource>
#include <optional>
#include <string>
#include <thread>
#include <utility>

namespace {

void replace(int *value) { std::exchange(*value, 1); /* line of the call */ }

void race() {
    int value = 0;
    std::thread other(replace, &value);
    replace(&value);
    other.join();
}

} // namespace

GSY_TEST(in_a_header, .scheduled = true) { race(); }
GSY_TEST(allowed_in_a_header, .scheduled = true, .allow_races = "replace") { race(); }

GSY_TEST(library_string, .scheduled = true) {
    std::string text;
    std::thread other([&] { text.append("a"); });
    text.append("b");
    other.join();
}

GSY_TEST(library_stream, .scheduled = true) {
    std::thread other([] { std::cout.width(0); });
    std::cout.width(0);
    other.join();
}

GSY_TEST(library_promise, .scheduled = true) {
    std::promise<int> promise;
    std::future<int> future = promise.get_future();
    std::thread other([own = std::move(promise)]() mutable { own.set_value_at_thread_exit(1); });
    GSY_CHECK_EQ(t, future.get(), 1);
    other.join();
}

GSY_TEST(library_resource, .scheduled = true) {
    std::optional<std::pmr::monotonic_buffer_resource> pool;
    std::thread other([&] { std::pmr::set_default_resource(&pool.emplace()); });
    std::pmr::memory_resource *current = std::pmr::get_default_resource();
    current->deallocate(current->allocate(8), 8);
    other.join();
    std::pmr::set_default_resource(nullptr);
}

int main(int argc, char **argv) { return gsy_main(argc, argv); }
