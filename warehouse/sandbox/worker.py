"""The process that runs scripts, or else oracles. The supervisor starts it with a socket, and kills it when it must."""

import shutil
import sys
from multiprocessing.connection import Connection
from pathlib import Path

from fiveboro.runtime.jobs.lifeline import exit_with_parent
from fiveboro.warehouse.sandbox.engine import Engine
from fiveboro.warehouse.sandbox.messages import Request, SqlError


def serve(channel: Connection, parent: int, scratch: Path) -> None:
    def tidy() -> None:
        shutil.rmtree(scratch, ignore_errors=True)

    exit_with_parent(parent, tidy)
    try:
        store, memory, threads = channel.recv()
        engine = store and Engine(store, scratch, memory, threads)
        channel.send("started")
        while True:
            try:
                message = channel.recv()
                if isinstance(message, Request):
                    channel.send(engine.run(message, on_ready=lambda: channel.send("running")))
                else:
                    channel.send("running")
                    channel.send(message(store))
            except SqlError as error:
                channel.send(error)
            except MemoryError:
                channel.send(SqlError("out_of_memory", "The script ran out of memory."))
    except (EOFError, ConnectionError):
        # The supervisor kills a worker before it hangs up, so it has died.
        tidy()


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])), int(sys.argv[2]), Path(sys.argv[3]))
