// The challenges of tests/quality/challenges.c for RapidCheck. Each describes its input in
// gainsay's notation before it checks, for tests/quality/minima.h to judge.
#include "engine.h"
#include "heap.h"

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <numeric>
#include <set>
#include <vector>

namespace {

using list = std::vector<int32_t>;
using std::to_string;
namespace gen = rc::gen;

struct sample {
    std::string trace;
    int steps = 0;
};

template <typename item> std::string to_string(const std::vector<item> &items) {
    std::string text;
    for (const item &each : items)
        text += (text.empty() ? "" : ", ") + to_string(each);
    return "[" + text + "]";
}

// inRange narrows with the size, which would leave most of a short range untried.
rc::Gen<int32_t> between(int32_t min, int32_t max) {
    return gen::resize(rc::kNominalSize, gen::inRange(min, max + 1));
}

size_t count_distinct(const list &items) { return std::set(items.begin(), items.end()).size(); }

void reverse(sample &seen) {
    list items = *gen::arbitrary<list>();
    seen.trace = "list=" + to_string(items);
    RC_ASSERT(items == list(items.rbegin(), items.rend()));
}

void lengthlist(sample &seen) {
    list items = *gen::mapcat(between(1, 100), [](int32_t count) {
        return gen::container<list>(static_cast<size_t>(count), between(0, 1000));
    });
    seen.trace = "n=" + to_string(items.size()) + " list=" + to_string(items);
    RC_ASSERT(*std::max_element(items.begin(), items.end()) < 900);
}

void bound5(sample &seen) {
    using shorts = std::vector<int16_t>;
    auto sum = [](const shorts &items) {
        return static_cast<int16_t>(std::accumulate(items.begin(), items.end(), 0));
    };
    auto low = gen::suchThat<shorts>([=](const shorts &items) { return sum(items) < 256; });
    int total = 0;
    for (const shorts &items : *gen::container<std::array<shorts, 5>>(low)) {
        seen.trace += "list=" + to_string(items) + " ";
        total += sum(items);
    }
    RC_ASSERT(static_cast<int16_t>(total) < 5 * 256);
}

list draw_flattened(sample &seen) {
    auto lists = *gen::arbitrary<std::vector<list>>();
    seen.trace = "lists=" + to_string(lists);
    list all;
    for (const list &items : lists)
        all.insert(all.end(), items.begin(), items.end());
    return all;
}

void large_union(sample &seen) { RC_ASSERT(count_distinct(draw_flattened(seen)) < 5U); }
void nested_lists(sample &seen) { RC_ASSERT(draw_flattened(seen).size() <= 10U); }

struct expression {
    std::string trace;
    int64_t value;
    bool is_literal, divided_by_zero;
};

rc::Gen<expression> expressions() {
    auto literal = gen::map<int32_t>([](int32_t value) {
        return expression{"e(op=int x=" + to_string(value) + ")", value, true, false};
    });
    return gen::withSize([=](int size) {
        if (size == 0) return literal;
        auto operand = gen::scale(0.5, gen::lazy(expressions));
        auto divisor =
            gen::suchThat(operand, [](const expression &e) { return !e.is_literal || e.value; });
        auto add = [](const expression &a, const expression &b) {
            return expression{"e(op=+ " + a.trace + " " + b.trace + ")", a.value + b.value, false,
                              a.divided_by_zero || b.divided_by_zero};
        };
        auto divide = [](const expression &a, const expression &b) {
            return expression{"e(op=/ " + a.trace + " " + b.trace + ")",
                              b.value ? a.value / b.value : 0, false,
                              a.divided_by_zero || b.divided_by_zero || !b.value};
        };
        return gen::oneOf(literal, gen::apply(add, operand, operand),
                          gen::apply(divide, operand, divisor));
    });
}

void calculator(sample &seen) {
    expression drawn = *expressions();
    seen.trace = drawn.trace;
    RC_ASSERT(!drawn.divided_by_zero);
}

template <int least, int most> void difference(sample &seen) {
    auto [a, b] = *gen::pair(gen::positive<int32_t>(), gen::positive<int32_t>());
    seen.trace = "a=" + to_string(a) + " b=" + to_string(b);
    bool holds = a < 10 || abs(a - b) < least || abs(a - b) > most;
    RC_ASSERT(holds);
}

void distinct(sample &seen) {
    list items = *gen::arbitrary<list>();
    seen.trace = "list=" + to_string(items);
    RC_ASSERT(count_distinct(items) < 3U);
}

void deletion(sample &seen) {
    auto drawn = *gen::pair(gen::arbitrary<list>(), between(0, 10));
    const list &items = drawn.first;
    auto index = static_cast<size_t>(drawn.second);
    RC_PRE(index < items.size());
    seen.trace = "list=" + to_string(items) + " index=" + to_string(index);
    RC_ASSERT(std::count(items.begin(), items.end(), items[index]) == 1);
}

void coupling(sample &seen) {
    list items = *gen::container<list>(between(0, 10));
    auto count = static_cast<int32_t>(items.size());
    for (int32_t item : items)
        RC_PRE(item < count);
    seen.trace = "list=" + to_string(items);
    for (int32_t i = 0; i < count; i++)
        RC_ASSERT(items[i] == i || items[items[i]] != i);
}

struct tree {
    int64_t key;
    std::shared_ptr<const tree> left, right;
};
using shared_tree = std::shared_ptr<const tree>;

rc::Gen<shared_tree> trees(int64_t lowest, int32_t size) {
    auto empty = gen::just(shared_tree());
    if (size == 0) return empty;
    auto full = gen::mapcat(gen::inRange(lowest, int64_t{INT32_MAX} + 1), [=](int64_t key) {
        auto join = [=](const shared_tree &left, const shared_tree &right) {
            return std::make_shared<const tree>(tree{key, left, right});
        };
        return gen::apply(join, trees(key, size / 2), trees(key, size / 2));
    });
    return gen::weightedOneOf<shared_tree>({{1, empty}, {3, full}});
}

heap *to_heap(const shared_tree &from, std::deque<heap> &nodes, sample &seen) {
    if (!from) return nullptr;
    seen.trace += "key=" + to_string(from->key) + " ";
    heap node{from->key, to_heap(from->left, nodes, seen), to_heap(from->right, nodes, seen)};
    return &nodes.emplace_back(node);
}

void binheap(sample &seen) {
    std::deque<heap> nodes;
    shared_tree drawn = *gen::mapcat(between(0, 20), [](int32_t size) { return trees(0, size); });
    bool holds = lists_in_order(to_heap(drawn, nodes, seen));
    RC_ASSERT(holds);
}

void wrong_ring(sample &seen) {
    check_queue([](const ring *queue) { return abs(queue->tail - queue->head); }, seen.steps);
}

// The model has what each open file should hold, in the order of opening.
struct files {
    struct slot {
        bool is_open;
        int32_t stored;
    };
    std::array<slot, 128> slots;
    std::vector<slot *> open;
    int *steps;
};
using file_command = rc::state::Command<list, files>;

struct open_file : file_command {
    void apply(list &expected) const override { expected.push_back(0); }
    void run(const list &, files &subject) const override {
        ++*subject.steps;
        files::slot *slot = subject.slots.data();
        while (slot->is_open)
            slot++;
        slot->is_open = true;
        subject.open.push_back(slot);
    }
};

struct on_file : file_command {
    size_t pick = *gen::arbitrary<uint8_t>();
    void checkPreconditions(const list &expected) const override { RC_PRE(!expected.empty()); }
    size_t index(const list &expected) const { return pick % expected.size(); }
};

struct write_file : on_file {
    int32_t value = *gen::arbitrary<int32_t>();
    void apply(list &expected) const override { expected[index(expected)] = value; }
    void run(const list &expected, files &subject) const override {
        ++*subject.steps;
        subject.open[index(expected)]->stored = value;
    }
};

struct close_file : on_file {
    void apply(list &expected) const override {
        expected.erase(expected.begin() + static_cast<long>(index(expected)));
    }
    void run(const list &expected, files &subject) const override {
        ++*subject.steps;
        subject.open[index(expected)]->is_open = false;
        subject.open.erase(subject.open.begin() + static_cast<long>(index(expected)));
    }
};

struct read_file : on_file {
    void run(const list &expected, files &subject) const override {
        ++*subject.steps;
        RC_ASSERT(subject.open[index(expected)]->stored == expected[index(expected)]);
    }
};

void handles(sample &seen) {
    files subject{{}, {}, &seen.steps};
    rc::state::check(
        list{}, subject,
        rc::state::gen::execOneOfWithArgs<open_file, write_file, close_file, read_file>());
}

} // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): an unknown name may as well end the program
int main(int argc, char **argv) {
    const std::map<std::string, void (*)(sample &)> challenges = {
        {"reverse", reverse},
        {"lengthlist", lengthlist},
        {"bound5", bound5},
        {"large_union", large_union},
        {"calculator", calculator},
        {"difference_zero", difference<0, 0>},
        {"difference_small", difference<1, 4>},
        {"difference_one", difference<1, 1>},
        {"distinct", distinct},
        {"nested_lists", nested_lists},
        {"deletion", deletion},
        {"coupling", coupling},
        {"binheap", binheap},
        {"ring", wrong_ring},
        {"handles", handles},
    };
    request asked = read_request(argc, argv);
    auto *challenge = challenges.at(asked.name);
    configure(asked, rc::kNominalSize);

    // RapidCheck moves only to cases that fail, so the last failure is its result.
    sample shrunk;
    long runs = 0;
    bool failed = false;
    rc::check([&] {
        sample seen;
        runs += failed;
        try {
            challenge(seen);
        } catch (const rc::detail::CaseResult &result) {
            if (result.type == rc::detail::CaseResult::Type::Failure) {
                failed = true;
                shrunk = seen;
            }
            throw;
        }
    });
    return failed ? report_failure(&asked, shrunk.trace.c_str(), shrunk.steps, runs) : 0;
}
