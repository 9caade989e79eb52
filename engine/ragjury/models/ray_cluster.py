"""Spreads batches of model work over a Ray cluster. The caller gets every result, and alone stores them."""

import logging
import os
import re
import socket
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar

from ragjury.models.ray_worker import Worker, settings
from ragjury.records import InputError, ModelError, RagjuryError

logger = logging.getLogger(__name__)

Tool = TypeVar("Tool")
Batch = TypeVar("Batch")
Result = TypeVar("Result")

_ADDRESS = re.compile(r"\[?([\w.:-]+?)\]?:(\d{1,5})")
# Each worker holds gigabytes of models, so it gets several cores.
_CORES = 4
_TRIES = 3
# Results wait to be given in order; so many for each worker, at most.
_AHEAD = 8
_PATIENCE = 120.0

_current: ContextVar["Cluster | None"] = ContextVar("cluster", default=None)


@contextmanager
def on_ray(address: str | None) -> Iterator[None]:
    """Within the block, the jobs that run a local model go to the Ray cluster at this address.

    The address is `HOST:PORT`, or `auto` for the cluster that this machine has joined. With None, all
    work stays here.
    """
    if address is None:
        yield
        return
    with _connected(address) as ray:
        cluster = Cluster(ray)
        token = _current.set(cluster)
        try:
            yield
        finally:
            _current.reset(token)
            cluster.close()


def current_cluster() -> "Cluster | None":
    return _current.get()


def shares(nodes: Sequence[dict[str, float]]) -> list[dict[str, float]]:
    """The resources of each worker, given those of each node: one for each GPU, or else for a few cores."""
    if with_gpus := [node for node in nodes if node.get("GPU", 0) >= 1]:
        cores = min(_CORES, *(node.get("CPU", 0) // node["GPU"] for node in with_gpus))
        return [{"num_gpus": 1, "num_cpus": cores}] * sum(int(node["GPU"]) for node in with_gpus)
    counts = [int(node["CPU"]) for node in nodes if node.get("CPU", 0) >= 1]
    cores = min([_CORES, *counts])
    return [{"num_cpus": cores}] * sum(count // cores for count in counts)


@dataclass
class _Job:
    number: int
    batch: Any
    tries: int = 0


class Cluster:
    """Its workers start with the first batch, and one that dies is replaced."""

    def __init__(self, ray: Any) -> None:
        self._ray = ray
        self._shares = shares([node["Resources"] for node in ray.nodes() if node["Alive"]])
        if not self._shares:
            raise ModelError("The Ray cluster has no CPU or GPU to give. Join a node that has one.")
        self._workers: list[Any] = []

    def map(
        self,
        work: Callable[[Tool, Batch], Result],
        tool: Tool,
        batches: Iterable[Batch],
        tick: Callable[[], None],
    ) -> Iterator[tuple[Batch, Result]]:
        """Yield each batch with `work(tool, batch)`, in order. A worker keeps `tool` loaded between batches.

        `tick` is called at least every second, and stops the work by raising.
        """
        ray = self._ray
        fresh = (_Job(*numbered) for numbered in enumerate(batches))
        waiting: deque[_Job] = deque()
        try:
            packed = ray.cloudpickle.dumps(tool)
        except Exception as error:
            raise ModelError(f"This model cannot be sent to Ray ({error}). Run without Ray.") from error
        signature = getattr(tool, "signature", None)
        running: dict[Any, tuple[int, _Job | None]] = {}
        done: dict[int, tuple[Batch, Result]] = {}
        idle: list[int] = []
        taken = given = stillborn = 0
        heard = time.monotonic()
        while True:
            while taken - given < _AHEAD * len(self._shares) and (job := next(fresh, None)):
                waiting.append(job)
                taken += 1
            if given == taken:
                return
            if not running and not idle:
                self._workers = self._workers or [self._start(share) for share in self._shares]
                running = {worker.ready.remote(): (i, None) for i, worker in enumerate(self._workers)}
            while idle and waiting:
                i, job = idle.pop(), waiting.popleft()
                running[self._workers[i].run.remote(work, packed, signature, job.batch)] = i, job
            if any(job for _, job in running.values()):
                heard = time.monotonic()
            elif time.monotonic() - heard > _PATIENCE:
                raise ModelError(
                    f"No worker of the Ray cluster was free for {_PATIENCE:.0f} seconds. See `ray status`."
                )
            tick()
            for finished in ray.wait(list(running), timeout=1)[0]:
                i, job = running.pop(finished)
                try:
                    result = ray.get(finished)
                except ray.exceptions.RayError as error:
                    stillborn = 0 if job else stillborn + 1
                    self._mourn(error, job, stillborn)
                    waiting.extendleft([job] if job else [])
                    ray.kill(self._workers[i])
                    self._workers[i] = self._start(self._shares[i])
                    running[self._workers[i].ready.remote()] = i, None
                    continue
                if isinstance(result, RagjuryError):
                    raise type(result)(f"On a worker of the Ray cluster: {result}")
                idle.append(i)
                if job:
                    done[job.number] = job.batch, result
            while given in done:
                yield done.pop(given)
                given += 1
                heard = time.monotonic()

    def close(self) -> None:
        for worker in self._workers:
            self._ray.kill(worker)

    def _start(self, share: dict[str, float]) -> Any:
        return self._ray.remote(Worker).options(**share).remote(settings())

    def _mourn(self, error: Exception, job: _Job | None, stillborn: int) -> None:
        """Count a worker's death against its batch, and give up if that is not chance."""
        cause = str(error).strip().rpartition("\n")[2][:300]
        if job:
            job.tries += 1
        if job and job.tries >= _TRIES:
            raise ModelError(
                f"{_TRIES} workers of the Ray cluster failed on one batch ({cause}). "
                "What was finished is saved. Give the workers more memory, or run without Ray."
            ) from error
        if stillborn >= _TRIES * len(self._shares):
            raise ModelError(
                f"The Ray cluster's workers do not start ({cause}). Install this ragjury on every node."
            ) from error
        logger.warning("A worker of the Ray cluster failed. Another takes over its work.")


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    """A program that is connected to Ray already keeps its connection."""
    found = _ADDRESS.fullmatch(address)
    if address != "auto" and not (found and int(found[2]) < 2**16):
        raise InputError(f"'{address}' is not the address of a Ray cluster. Give HOST:PORT, or auto.")
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    try:
        import ray
    except ImportError:
        raise ModelError('Ray is not installed. Run pip install ".[ray]" in the clone.') from None
    if ray.is_initialized():
        yield ray
        return
    try:
        if found:
            # Ray itself would try for minutes.
            socket.create_connection((found[1], int(found[2])), timeout=5).close()
        ray.init(address=address, log_to_driver=False, logging_level=logging.ERROR)
    except Exception as error:
        cause = str(error).strip().partition("\n")[0][:300]
        raise ModelError(
            f"Cannot reach a Ray cluster at {address} ({cause}). Start one, and join this machine to it."
        ) from error
    try:
        yield ray
    finally:
        ray.shutdown()
