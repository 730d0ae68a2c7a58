"""The rule about which network addresses ClaimScan may contact."""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

_TRANSLATED = ip_network("64:ff9b::/96")
"""A network that has only IPv6 reaches IPv4 addresses by putting them at the end of this range."""


def is_public(address: str) -> bool:
    """Say whether an IP address belongs to the open internet, and not to this machine or a private network."""
    parsed = ip_address(address)
    if isinstance(parsed, IPv6Address):
        translated = IPv4Address(parsed.packed[-4:]) if parsed in _TRANSLATED else None
        if wrapped := parsed.ipv4_mapped or parsed.sixtofour or translated:
            return is_public(str(wrapped))
        if parsed.is_site_local:
            return False
    return parsed.is_global and not (parsed.is_multicast or parsed.is_reserved)


def may_contact(host: str, addresses: Iterable[str], private_hosts: str) -> bool:
    """Say whether all of a host's addresses are public, or the host is in a list separated by commas or spaces."""
    listed = {_plain(name) for name in private_hosts.replace(",", " ").split()}
    return _plain(host) in listed or all(map(is_public, addresses))


def _plain(host: str) -> str:
    return host.strip("[]").rstrip(".").lower()
