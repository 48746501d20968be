import socket
from types import SimpleNamespace

import pytest

from causalweb.core.errors import InputError
from causalweb.server.addresses import host_names, listen


@pytest.mark.parametrize(
    ("host", "port", "problem"),
    [("127.0.0.1", 80000, "not a port"), ("a..b", 0, "not an address of this machine")],
)
def test_a_bad_address_is_named(host, port, problem):
    with pytest.raises(InputError, match=problem):
        listen(host, port)


def test_links_to_a_server_on_every_interface_use_its_network_address(monkeypatch):
    interfaces = {
        name: [SimpleNamespace(family=socket.AF_INET, address=address)]
        for name, address in [("lo", "127.0.0.1"), ("wifi", "192.168.1.20")]
    }
    monkeypatch.setattr("psutil.net_if_addrs", lambda: interfaces)
    with socket.socket() as unbound:  # which gives its address as 0.0.0.0
        names = host_names("0.0.0.0", unbound)
    assert names[:3] == ["192.168.1.20", "127.0.0.1", socket.gethostname()]
