"""What the workloads and the challenges for Hypothesis share. ../peer.h has the protocol."""

import argparse
from collections import deque

from hypothesis import HealthCheck, Phase, Verbosity, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule

INT32_MAX = 2**31 - 1
int32s = st.integers(-(2**31), INT32_MAX)


def read_request() -> argparse.Namespace:
    parser = argparse.ArgumentParser()
    parser.add_argument("name")
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--cases", type=int, required=True)
    parser.add_argument("--json", required=True)
    parser.add_argument("--no-db", action="store_true")
    return parser.parse_args()


def settings_for(cases: int, steps: int) -> settings:
    """Only searching and shrinking, so that no run is spent on explaining a failure."""
    return settings(
        max_examples=cases,
        stateful_step_count=steps,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[Phase.generate, Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )


class Counted(RuleBasedStateMachine):
    """A machine whose rules count themselves."""

    steps = 0


class Queue(Counted):
    """A ring of 16 against a model."""

    def __init__(self) -> None:
        super().__init__()
        self.slots = [0] * 17
        self.head = self.tail = 0
        self.model: deque[int] = deque()

    def ring_size(self) -> int:
        return (self.tail - self.head) % 17

    @precondition(lambda self: len(self.model) < 16)
    @rule(value=int32s)
    def push(self, value: int) -> None:
        Counted.steps += 1
        self.slots[self.tail] = value
        self.tail = (self.tail + 1) % 17
        self.model.append(value)

    @precondition(lambda self: self.model)
    @rule()
    def pop(self) -> None:
        Counted.steps += 1
        assert self.slots[self.head] == self.model.popleft()
        self.head = (self.head + 1) % 17

    @rule()
    def size(self) -> None:
        Counted.steps += 1
        assert self.ring_size() == len(self.model)
