"""Hands out batches: each goes whole to one worker of each device."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence

from xdist.workermanage import WorkerController

from ..plugin.plan import Plan

# An xdist worker starts an item only when it knows the next one, or that there is none.
_LOOKAHEAD = 2


def device_of(node: WorkerController) -> int:
    """From its `--tx popen//device=N`, which xdist also gives to a dead worker's replacement."""
    return int(node.gateway.spec.device)


class BatchScheduler:
    """An `xdist.scheduler.Scheduling`. xdist's own cannot keep one queue for each device."""

    collection_is_completed = True  # all workers collect the plan, so none waits for another

    def __init__(
        self, plan: Plan, workers: Mapping[int, int], is_done: Callable[[int, str], bool]
    ) -> None:
        self._ids = plan.case_ids()
        self._is_done = is_done
        self._assigned: dict[WorkerController, deque[int]] = {}
        self._ready: set[WorkerController] = set()
        self._queues: dict[int, deque[list[int]]] = {}
        numbers = iter(range(len(self._ids)))
        batches = [[next(numbers) for _ in batch.cases] for batch in plan.batches]
        for device in workers:
            queue = deque(filter(None, (self._remaining(device, batch) for batch in batches)))
            # Devices start at different builds, so that they do not all wait for the first.
            queue.rotate(-len(queue) * device // len(plan.devices))
            self._queues[device] = queue
        # By device. One with no batch to take would only cost its start-up.
        self.workers = {
            device: min(workers[device], len(queue)) for device, queue in self._queues.items()
        }

    def _remaining(self, device: int, items: Iterable[int]) -> list[int]:
        return [item for item in items if not self._is_done(device, self._ids[item])]

    @property
    def nodes(self) -> list[WorkerController]:
        return list(self._assigned)

    @property
    def has_pending(self) -> bool:
        return any(self._queues.values()) or any(self._assigned.values())

    @property
    def tests_finished(self) -> bool:
        return not self.has_pending

    def add_node(self, node: WorkerController) -> None:
        self._assigned[node] = deque()

    def add_node_collection(self, node: WorkerController, ids: Sequence[str], *_: object) -> None:
        if len(ids) != len(self._ids):
            raise RuntimeError(f"a worker collected {len(ids)} cases, not {len(self._ids)}")
        self._ready.add(node)

    def schedule(self) -> None:
        for node in self._ready:
            self._feed(node)

    def mark_test_complete(self, node: WorkerController, item: int, duration: float = 0) -> None:
        self._assigned[node].remove(item)
        self._feed(node)

    def remove_node(self, node: WorkerController) -> None:
        """Takes back what a dead worker left. The supervisor has already laid the blame."""
        self._ready.discard(node)
        if rest := self._remaining(device_of(node), self._assigned.pop(node)):
            self._queues[device_of(node)].appendleft(rest)

    def _feed(self, node: WorkerController) -> None:
        queue, assigned = self._queues[device_of(node)], self._assigned[node]
        if len(assigned) >= _LOOKAHEAD or node.shutting_down:
            return
        try:
            while queue and len(assigned) < _LOOKAHEAD:
                assigned.extend(batch := queue.popleft())
                node.send_runtest_some(batch)
        except OSError:  # it has just died, and `remove_node` follows
            return
        if len(assigned) < _LOOKAHEAD:
            node.shutdown()
