import socket
import threading
from http.client import HTTPConnection
from pathlib import Path

import pytest

from causalweb.runs.management.webserver import web_server


@pytest.fixture
def post(settings):
    settings.MAX_UPLOAD_MB = 5
    listener = socket.create_server(("127.0.0.1", 0))
    server = web_server(listener)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    connection = HTTPConnection(*listener.getsockname(), timeout=30)

    def post(**request):
        connection.request("POST", "/api/v1/datasets/", **request)
        reply = connection.getresponse()
        return reply.status, reply.read().decode()

    yield post
    connection.close()
    server.trigger.pull_trigger(server.close)
    thread.join(30)
    server.task_dispatcher.shutdown()


def test_too_large_an_upload_is_refused_before_it_is_sent(post):
    status, message = post(headers={"Content-Length": "5000001"})
    assert status == 413
    assert "5 MB (CAUSALWEB_MAX_UPLOAD_MB)" in message


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="Only Linux has a disk that is full.")
def test_an_upload_to_a_full_disk_is_told_so(post, monkeypatch):
    monkeypatch.setattr("tempfile.TemporaryFile", Path("/dev/full").open)
    status, message = post(body=b"a" * 4_000_000)
    assert status == 507
    assert "no space left" in message
