"""The challenges of tests/quality/challenges.c for Hypothesis.

Each describes its input in gainsay's notation, for tests/quality/minima.h to judge.
"""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from hypothesis import assume, given, seed
from hypothesis import strategies as st
from hypothesis.stateful import Bundle, consumes, rule, run_state_machine_as_test
from peer import INT32_MAX, Counted, Queue, int32s, read_request, settings_for


class Tally:
    """Hypothesis ends by replaying its simplest failure, so the last one is its result."""

    failed = False
    runs = 0
    trace = ""


def check(holds: bool, trace: str) -> None:
    if not holds:
        Tally.failed, Tally.trace = True, trace
    assert holds


def reverse(data: st.DataObject) -> None:
    items = data.draw(lists)
    check(items == items[::-1], f"list={items}")


def lengthlist(data: st.DataObject) -> None:
    count = data.draw(st.integers(1, 100))
    items = data.draw(st.lists(st.integers(0, 1000), min_size=count, max_size=count))
    check(max(items) < 900, f"n={count} list={items}")


def wrapping_sum(items: list[int]) -> int:
    return (sum(items) + 2**15) % 2**16 - 2**15


def bound5(data: st.DataObject) -> None:
    five = data.draw(st.tuples(*[low_lists] * 5))
    total = wrapping_sum([sum(items) for items in five])
    check(total < 5 * 256, " ".join(f"list={items}" for items in five))


def large_union(data: st.DataObject) -> None:
    outer = data.draw(st.lists(lists))
    check(len({item for items in outer for item in items}) < 5, f"lists={outer}")


type Expression = int | tuple[str, Expression, Expression]


def evaluate(expression: Expression) -> int | None:
    """None after a division by zero."""
    if isinstance(expression, int):
        return expression
    operation, left, right = expression
    assume(operation == "+" or right != 0)
    a, b = evaluate(left), evaluate(right)
    if a is None or b is None:
        return None
    if operation == "+":
        return a + b
    return int(a / b) if b else None


def describe(expression: Expression) -> str:
    if isinstance(expression, int):
        return f"e(op=int x={expression})"
    return f"e(op={expression[0]} {describe(expression[1])} {describe(expression[2])})"


def calculator(data: st.DataObject) -> None:
    expression = data.draw(expressions)
    check(evaluate(expression) is not None, describe(expression))


def difference(least: int, most: int) -> Callable[[st.DataObject], None]:
    def challenge(data: st.DataObject) -> None:
        a, b = data.draw(st.integers(1, INT32_MAX)), data.draw(st.integers(1, INT32_MAX))
        check(a < 10 or not least <= abs(a - b) <= most, f"a={a} b={b}")

    return challenge


def distinct(data: st.DataObject) -> None:
    items = data.draw(lists)
    check(len(set(items)) < 3, f"list={items}")


def nested_lists(data: st.DataObject) -> None:
    outer = data.draw(st.lists(lists))
    check(sum(map(len, outer)) <= 10, f"lists={outer}")


def deletion(data: st.DataObject) -> None:
    items, index = data.draw(lists), data.draw(st.integers(0, 10))
    assume(index < len(items))
    check(items.count(items[index]) == 1, f"list={items} index={index}")


def coupling(data: st.DataObject) -> None:
    items = data.draw(st.lists(st.integers(0, 10)))
    assume(all(item < len(items) for item in items))
    check(all(i == j or items[j] != i for i, j in enumerate(items)), f"list={items}")


class Heap(NamedTuple):
    key: int
    left: "Heap | None"
    right: "Heap | None"


@st.composite
def heaps(draw: st.DrawFn, lowest: int, size: int) -> Heap | None:
    if size == 0 or draw(st.integers(0, 3)) == 0:
        return None
    key = draw(st.integers(lowest, INT32_MAX))
    return Heap(key, draw(heaps(key, size // 2)), draw(heaps(key, size // 2)))


def merge(a: Heap | None, b: Heap | None) -> Heap | None:
    if a is None or b is None:
        return a or b
    winner, other = (a, b) if a.key <= b.key else (b, a)
    return Heap(winner.key, merge(winner.right, other), winner.left)


def keys_of(heap: Heap | None) -> list[int]:
    return [heap.key, *keys_of(heap.right), *keys_of(heap.left)] if heap else []


def binheap(data: st.DataObject) -> None:
    heap = data.draw(heaps(0, data.draw(st.integers(0, 20))))
    keys = [heap.key, *keys_of(merge(heap.left, heap.right))] if heap else []
    check(keys == sorted(keys), " ".join(f"key={key}" for key in keys))


def start_run() -> None:
    Tally.runs += Tally.failed
    Counted.steps = 0


class Ring(Queue):
    def __init__(self) -> None:
        super().__init__()
        start_run()

    def ring_size(self) -> int:
        size = abs(self.tail - self.head)
        check(size == len(self.model), "")
        return size


@dataclass
class File:
    is_open: bool = False
    stored: int = 0
    expected: int = 0


class Handles(Counted):
    files: Bundle[File] = Bundle("files")

    def __init__(self) -> None:
        super().__init__()
        start_run()
        self.slots = [File() for _ in range(100)]

    @rule(target=files)
    def open(self) -> File:
        Counted.steps += 1
        file = next(slot for slot in self.slots if not slot.is_open)
        file.is_open, file.expected = True, 0
        return file

    @rule(file=files, value=int32s)
    def write(self, file: File, value: int) -> None:
        Counted.steps += 1
        file.stored = file.expected = value

    @rule(file=consumes(files))
    def close(self, file: File) -> None:
        Counted.steps += 1
        file.is_open = False

    @rule(file=files)
    def read(self, file: File) -> None:
        Counted.steps += 1
        check(file.stored == file.expected, "")


lists = st.lists(int32s)
low_lists = st.lists(st.integers(-(2**15), 2**15 - 1)).filter(lambda x: wrapping_sum(x) < 256)
expressions: st.SearchStrategy[Expression] = st.deferred(
    lambda: (
        int32s
        | st.tuples(st.just("+"), expressions, expressions)
        | st.tuples(st.just("/"), expressions, expressions)
    )
)

MACHINES: dict[str, type[Counted]] = {"ring": Ring, "handles": Handles}
PROPERTIES: dict[str, Callable[[st.DataObject], None]] = {
    "reverse": reverse,
    "lengthlist": lengthlist,
    "bound5": bound5,
    "large_union": large_union,
    "calculator": calculator,
    "difference_zero": difference(0, 0),
    "difference_small": difference(1, 4),
    "difference_one": difference(1, 1),
    "distinct": distinct,
    "nested_lists": nested_lists,
    "deletion": deletion,
    "coupling": coupling,
    "binheap": binheap,
}


def main() -> int:
    asked = read_request()
    limits = settings_for(asked.cases, steps=100)

    @seed(asked.seed)
    @limits
    @given(st.data())
    def test(data: st.DataObject) -> None:
        start_run()
        PROPERTIES[asked.name](data)

    try:
        if asked.name in MACHINES:
            run_state_machine_as_test(seed(asked.seed)(MACHINES[asked.name]), settings=limits)
        else:
            test()
    except AssertionError:
        failure = {"trace": Tally.trace, "steps": Counted.steps, "shrink_runs": Tally.runs}
        Path(asked.json).write_text(json.dumps({"tests": [{"failures": [failure]}]}))
        return 1
    return 0


sys.exit(main())
