"""The socket that `serve` listens on, and the names by which browsers reach it."""

import errno
import socket
from ipaddress import ip_address

import psutil

from causalweb.core.errors import InputError, quoted


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise InputError(f"{port} is not a port. Give --port a number up to 65535, such as 8000.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        address = socket.getaddrinfo(host, port, family, socket.SOCK_STREAM)[0][4]
        return socket.create_server(address, family=family, backlog=1024)
    except (OSError, UnicodeError) as error:
        raise InputError(_refusal(host, port, getattr(error, "errno", None))) from error


def _refusal(host: str, port: int, code: int | None) -> str:
    if code == errno.EADDRINUSE:
        return f"Port {port} is already in use. Stop what is using it, or pick another with --port."
    if code == errno.EACCES:
        return f"Port {port} is reserved for root. Pick one above 1023 with --port."
    return (
        f"{quoted(host)} is not an address of this machine. Give --host 127.0.0.1 to serve this "
        "machine alone, or 0.0.0.0 to serve its network too."
    )


def host_names(host: str, listener: socket.socket) -> list[str]:
    """What a browser may call this server, as written in a URL. The first is best for links."""
    if not ip_address(listener.getsockname()[0]).is_unspecified:
        return [_in_url(host)]
    addresses = [
        ip_address(entry.address.partition("%")[0])
        for interface in psutil.net_if_addrs().values()
        for entry in interface
        if entry.family == listener.family
    ]
    addresses.sort(key=lambda address: (address.is_link_local, address.is_loopback))
    machine = socket.gethostname()
    return [*(_in_url(str(address)) for address in addresses), machine, f"{machine}.local"]


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
