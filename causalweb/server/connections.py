"""Accepts connections, and closes idle ones before the process runs out of file descriptors."""

import asyncio
import resource
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

MOST_CONNECTIONS = 2000
IDLE_SECONDS = 120

_OTHER_DESCRIPTORS = 20  # locks, pipes, listeners, the database's connections and a file or two
_ACTIVE_SECONDS = 1  # a connection that has moved this lately is not closed to make room


def room_for_connections() -> int:
    """Raises this process's limit on open files, which starts at 256 on macOS, as far as it may."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2 * MOST_CONNECTIONS  # each may have a temporary file
    if 0 <= soft < wanted:
        soft = min(hard, wanted) if hard >= 0 else wanted
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
    return soft - _OTHER_DESCRIPTORS if 0 <= soft < MOST_CONNECTIONS else MOST_CONNECTIONS


class Connections:
    """The open connections. One that waits for our reply is never closed."""

    def __init__(self, room: int) -> None:
        self._room = room
        self._moved_at: dict[Any, float] = {}  # by transport, the longest idle first
        self._waiting: set[Any] = set()

    async def accept(self, listener: socket.socket, protocol: Callable[[], Any]) -> None:
        loop = asyncio.get_running_loop()
        listener.setblocking(False)
        while True:
            try:
                accepted, _ = await loop.sock_accept(listener)
                transport, _ = await loop.connect_accepted_socket(protocol, accepted)
            except OSError:  # the client has left already, or there is no descriptor just now
                await asyncio.sleep(0.05)
                continue
            self.note_activity(transport)
            while not self._make_room():
                await asyncio.sleep(0.05)

    async def close_idle(self) -> None:
        while True:
            await asyncio.sleep(IDLE_SECONDS / 10)
            self._close(idle_seconds=IDLE_SECONDS, down_to=0)

    def note_activity(self, transport: Any) -> None:
        if transport:
            self._moved_at.pop(transport, None)
            self._moved_at[transport] = time.monotonic()

    @contextmanager
    def kept_open(self, transport: Any) -> Iterator[None]:
        self._waiting.add(transport)
        try:
            yield
        finally:
            self._waiting.discard(transport)
            self.note_activity(transport)

    @contextmanager
    def spare_descriptor(self) -> Iterator[None]:
        """Take one connection's room for something else."""
        self._room -= 1
        self._make_room()
        try:
            yield
        finally:
            self._room += 1

    def _make_room(self) -> bool:
        if len(self._moved_at) > self._room:
            self._close(idle_seconds=_ACTIVE_SECONDS, down_to=self._room)
        return len(self._moved_at) <= self._room

    def _close(self, *, idle_seconds: float, down_to: int) -> None:
        self._moved_at = {each: at for each, at in self._moved_at.items() if not each.is_closing()}
        for transport, moved_at in list(self._moved_at.items()):
            if len(self._moved_at) <= down_to or moved_at > time.monotonic() - idle_seconds:
                return
            if transport not in self._waiting:
                transport.abort()
                del self._moved_at[transport]
