"""Addresses and ports of this computer."""

import ipaddress
import socket

LOOPBACK = "127.0.0.1"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def free_port(host: str, preferred: int = 0) -> int:
    """The preferred port if it is free, else one that the system picks."""
    try:
        listener = socket.create_server((host, preferred))
    except OSError:
        listener = socket.create_server((host, 0))
    with listener:
        return int(listener.getsockname()[1])
