import json
import os
import signal
import socket
from http.client import HTTPConnection
from urllib.parse import urlsplit

from tests.processes import CAUSALWEB, descendants, eventually, living, postgres_in, refusal, serve


def status(url):
    parts = urlsplit(url)
    connection = HTTPConnection("127.0.0.1", parts.port, timeout=30)
    connection.request("GET", parts.path, headers={"Host": parts.netloc})
    code = connection.getresponse().status
    connection.close()
    return code


def workers(server):
    return [child for child in living(descendants(server)) if "--with-parent" in child.cmdline()]


def test_a_server_answers_and_keeps_answering_through_faults(python):
    server, address, link = serve(python)
    assert address.startswith("http://127.0.0.1:")
    assert link.startswith(address)
    assert status(address + "healthz") == 200
    assert status(link) in (200, 302)

    [worker] = eventually(lambda: workers(server))
    worker.kill()
    eventually(lambda: set(workers(server)) - {worker})

    killed = postgres_in(python.home)
    killed.kill()
    eventually(lambda: not living([killed]))
    eventually(lambda: status(address + "healthz") == 200)

    postgres = postgres_in(python.home)
    started = descendants(server)
    server.terminate()
    assert server.wait(30) == 0
    assert not living([postgres, *started])


def test_ctrl_c_stops_everything_quietly(python):
    server, address, _ = serve(python)
    assert status(address + "healthz") == 200
    eventually(lambda: workers(server))
    started = descendants(server)
    os.killpg(server.pid, signal.SIGINT)
    assert server.wait(30) == 0
    assert not living(started)
    assert "Traceback" not in server.communicate()[1]


def test_nothing_outlives_a_killed_server(python):
    server, _, _ = serve(python)
    eventually(lambda: workers(server))
    started = descendants(server)
    server.kill()
    eventually(lambda: not living(started))


def test_other_commands_know_the_address_that_is_served(python):
    server, address, _ = serve(python, "--host", "localhost", "--no-worker")
    assert address.startswith("http://localhost:")
    assert status(address + "healthz") == 200
    assert not workers(server)

    printed = python.run(*CAUSALWEB, "signin_link", "admin", "--json").stdout
    assert json.loads(printed)["link"].startswith(address)
    assert f"already being served, at {address}" in refusal(python.run(*CAUSALWEB, "--port", 0))


def test_a_public_url_is_kept(python):
    _, address, link = serve(python, "--no-worker", CAUSALWEB_URL="https://lab.example")
    assert address == "https://lab.example/"
    assert link.startswith(address)


def test_a_busy_port_is_refused_before_anything_starts(python_in_new_home):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        result = python_in_new_home.run(*CAUSALWEB, "serve", "--port", port)
    assert f"Port {port} is already in use" in refusal(result)
    assert not (python_in_new_home.home / "postgres").exists()
