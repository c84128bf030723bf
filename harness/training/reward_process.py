"""The process in which rewards are worked out, and the caller's hold on it.

Trainers fork, and a forked child hangs in Polars if its parent has used it, or on any lock that another thread held. So
the caller only sends texts, and each process that calls has a fresh interpreter to do the rest.
"""

import os
import pickle
import shutil
import socket
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from multiprocessing.reduction import recvfds, sendfds

from fiveboro.harness.grading.grounds import LatestGround
from fiveboro.harness.training.rewarding import Earned, Reply, Rewarder
from fiveboro.runtime.forks import NO_FORK, finalizer
from fiveboro.runtime.jobs.lifeline import exit_with_parent
from fiveboro.warehouse.sandbox.child import scratch_folder, worker_command

_TRIES = 2
_SECONDS_TO_END = 10


class RewardProcess:
    """It starts with the first call, and again if it is killed. Threads share it, and a forked child starts its own."""

    def __init__(self, kind: str, warehouses: Sequence[LatestGround]) -> None:
        self._setup, self._is_closed = pickle.dumps((kind, warehouses)), False
        self._by_caller: dict[int, _Started] = {}

    def rewards(self, replies: Sequence[Reply]) -> list[Earned]:
        for _ in range(_TRIES):
            with NO_FORK:
                if self._is_closed:
                    break
                if (started := self._by_caller.get(os.getpid())) is None:
                    started = self._by_caller[os.getpid()] = _Started(self._setup)
            try:
                earned = started.ask(replies)
            except (EOFError, OSError):
                with NO_FORK:
                    if self._by_caller.get(os.getpid()) is started:
                        del self._by_caller[os.getpid()]
                started.stop()
                continue
            if isinstance(earned, Exception):
                raise earned
            return earned
        return ["The process that works out rewards was ended."] * len(replies)

    def close(self) -> None:
        with NO_FORK:
            self._is_closed, started = True, self._by_caller.pop(os.getpid(), None)
        if started:
            started.stop()


class _Started:
    """Each call has a pipe of its own, whose far end goes over `_door`, so no call waits for another."""

    def __init__(self, setup: bytes) -> None:
        self._door, theirs = socket.socketpair()
        self._door.setblocking(True)
        with theirs:
            process = subprocess.Popen(
                worker_command(__name__, theirs.fileno(), os.getpid()),
                pass_fds=[theirs.fileno()],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
            )
        self.stop = finalizer(self, partial(_end, process, self._door))
        assert process.stdin
        with suppress(BrokenPipeError), process.stdin:
            process.stdin.write(setup)

    def ask(self, replies: Sequence[Reply]) -> list[Earned] | Exception:
        with NO_FORK:
            channel, theirs = Pipe()
            with theirs:
                sendfds(self._door, [theirs.fileno()])
        with channel:
            channel.send(replies)
            earned: list[Earned] | Exception = channel.recv()
        return earned


def _end(process: "subprocess.Popen[bytes]", door: socket.socket) -> None:
    # Closing would go unseen while a forked child holds a copy.
    with door, suppress(OSError):
        door.shutdown(socket.SHUT_RDWR)
    with suppress(subprocess.TimeoutExpired):
        process.wait(_SECONDS_TO_END)
    process.kill()
    process.wait()


def _serve(door: socket.socket, parent: int) -> None:
    rewarder, leaving = Rewarder(*pickle.load(sys.stdin.buffer)), threading.Lock()

    def leave() -> None:
        with leaving:
            rewarder.close()
            shutil.rmtree(scratch_folder(os.getpid()), ignore_errors=True)
            os._exit(0)

    exit_with_parent(parent, leave)
    door.setblocking(True)
    with suppress(EOFError, OSError):
        while True:
            channel = Connection(recvfds(door, 1)[0])
            threading.Thread(target=_answer, args=(rewarder, channel, leaving), daemon=True).start()
    leave()


def _answer(rewarder: Rewarder, channel: Connection, leaving: threading.Lock) -> None:
    with channel, suppress(EOFError, OSError):
        replies = channel.recv()
        try:
            channel.send(rewarder.rewards(replies))
        except Exception as error:
            # A call that this process's end cuts short gets no answer.
            if not leaving.locked():
                channel.send(error)


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])), int(sys.argv[2]))
