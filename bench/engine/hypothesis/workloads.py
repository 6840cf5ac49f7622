"""The workloads for Hypothesis."""

from hypothesis import given, seed
from hypothesis import strategies as st
from hypothesis.stateful import run_state_machine_as_test
from peer import Counted, Queue, int32s, read_request, settings_for


def main() -> None:
    asked = read_request()
    limits = settings_for(asked.cases, steps=50)
    arrays = [st.lists(int32s, min_size=count, max_size=count) for count in range(101)]
    elements = 0

    @seed(asked.seed)
    @limits
    @given(st.integers(0, 100).flatmap(arrays.__getitem__))
    def array(items: list[int]) -> None:
        nonlocal elements
        elements += len(items)
        assert sum(items) < 2**63

    if asked.name == "queue":
        run_state_machine_as_test(seed(asked.seed)(Queue), settings=limits)
    else:
        array()
    print(elements + Counted.steps)


main()
