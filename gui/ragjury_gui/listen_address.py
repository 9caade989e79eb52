"""Chooses the address that the server listens on."""

import errno
import ipaddress
import socket

from ragjury import InputError

DEFAULT_HOST = "127.0.0.1"
FIRST_PORT = 7860
_PORTS_TO_TRY = 100


def is_loopback(host: str) -> bool:
    """Whether the name can only mean this machine. Other names are not looked up: DNS can lie."""
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def listen(host: str, port: int | None) -> socket.socket:
    """Take the port, or the first free one if none is named."""
    if port is not None and not 0 <= port <= 65535:
        raise InputError(f"--port must lie between 0 and 65535, not {port}.")
    address = DEFAULT_HOST if host.lower() == "localhost" else host.strip("[]")
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    candidates = range(FIRST_PORT, FIRST_PORT + _PORTS_TO_TRY) if port is None else [port]
    for candidate in candidates:
        try:
            return socket.create_server((address, candidate), family=family)
        except OSError as error:
            # Windows answers EACCES for the ports that it reserves.
            if error.errno != errno.EADDRINUSE and (port is not None or error.errno != errno.EACCES):
                raise InputError(f"Cannot listen on {host}, port {candidate}: {error.strerror}.") from None
    if port is None:
        raise InputError(
            f"Ports {candidates[0]} to {candidates[-1]} are in use. Name a free one with --port."
        )
    raise InputError(f"Port {port} is in use. Name another, or leave --port out to take the next free one.")


def url_of(listener: socket.socket) -> str:
    """The address to open on this machine."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": DEFAULT_HOST, "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
