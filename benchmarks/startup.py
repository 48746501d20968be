"""Seconds from `causalweb serve` to an answer at /healthz, and from SIGTERM to its end.

python benchmarks/startup.py [--starts N]
"""

import argparse
import http.client
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_healthy(port: int) -> bool:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=300)
    try:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    except ConnectionError:
        return False
    finally:
        connection.close()


def start_and_stop(home: str) -> tuple[float, float]:
    port = free_port()
    began = time.perf_counter()
    server = subprocess.Popen(
        [sys.executable, "-m", "causalweb", "serve", "--port", str(port)],
        env=os.environ | {"CAUSALWEB_HOME": home, "DATABASE_URL": ""},
        stdout=subprocess.DEVNULL,
    )
    try:
        while not is_healthy(port):
            if server.poll() is not None:
                sys.exit("The server ended before it answered.")
            time.sleep(0.02)
        answered = time.perf_counter()
    finally:
        server.terminate()
        server.wait()
    return answered - began, time.perf_counter() - answered


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--starts", type=int, default=5, help="how many after the first")
    count = parser.parse_args().starts
    with tempfile.TemporaryDirectory() as home:
        first, _ = start_and_stop(home)
        starts, stops = zip(*(start_and_stop(home) for _ in range(count)), strict=True)
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}")
    print(f"first start   {first:.1f} s")
    for name, seconds in [("later starts", starts), ("stops", stops)]:
        print(f"{name:13} median {statistics.median(seconds):.1f} s, worst {max(seconds):.1f} s")


if __name__ == "__main__":
    main()
