"""Computing batches on a Dask cluster that is already running. Its workers need The Read, but not the database."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from functools import partial
from typing import Any

from theread.store.errors import StoreError

CONNECT_SECONDS, WORKER_SECONDS = 10, 60


def on_cluster(task: Callable[[Any], Any], batches: Iterable[Any], address: str) -> Iterator[Any]:
    """``map(task, batches)``, with two batches in flight for each thread. A lost worker's are done again."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise StoreError("--scheduler needs the cluster extra: pip install 'theread[cluster]'") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise StoreError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, WORKER_SECONDS)
        except TimeoutError:
            raise StoreError(f"the Dask scheduler at {address} has no workers") from None
        # Scattered data is lost with its worker; the result of a task can be made again.
        held, flying = client.submit(partial(_itself, task), pure=False), deque[Any]()
        most = 2 * sum(client.nthreads().values())  # type: ignore[no-untyped-call]
        try:
            for batch in batches:
                flying.append(client.submit(partial(_apply, batch), held, pure=False))
                if len(flying) > most:
                    yield flying.popleft().result()
            while flying:
                yield flying.popleft().result()
        except KilledWorker as error:
            raise BrokenExecutor from error
        except CancelledError:
            raise StoreError(f"lost the Dask scheduler at {address}. What was stored is safe: run this again") from None


def _itself(task: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return task


def _apply(batch: Any, task: Callable[[Any], Any]) -> Any:
    return task(batch)
