"""Which addresses may be contacted, so that a URL cannot lead into the user's own network."""

import socket
from collections.abc import Callable, Sequence
from functools import cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from publicsuffixlist import PublicSuffixList

from evidence_store.web.background import in_background
from evidence_store.web.errors import FetchError, ProxyError, RefusedError
from evidence_store.web.proxies import proxy_hint

Address = IPv4Address | IPv6Address
Resolver = Callable[[str], Sequence[str]]
"""From a host name to its IP addresses. Raises `OSError` when it has none."""

PROXIED_LOOKUP_SECONDS = 5.0
"""Behind a proxy, a lookup of an outside name may never be answered."""

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# `is_global` passes these, in some or all of the Python releases that we support.
_SPECIAL = tuple(
    map(
        ip_network,
        [
            "168.63.129.16/32",  # Azure's platform services, inside every virtual machine
            "192.0.0.0/24",  # protocol assignments
            "192.88.99.0/24",  # 6to4 relays
            "224.0.0.0/4",  # multicast
            "2001::/23",  # protocol assignments, with Teredo
            "2002::/16",  # 6to4, which wraps any IPv4 address
            "3fff::/20",  # documentation
        ],
    )
)


def is_public(address: Address) -> bool:
    if address in _NAT64:  # On an IPv6-only network, every IPv4 site resolves to one of these.
        return is_public(IPv4Address(address.packed[-4:]))
    if address.version == 6 and address not in _GLOBAL_UNICAST:
        return False
    return address.is_global and not any(address in network for network in _SPECIAL)


def system_resolver(host: str) -> list[str]:
    return [str(info[4][0]) for info in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


class Guard:
    """Gives the addresses to dial for a host, once it is checked. No others are connected to."""

    def __init__(
        self, resolver: Resolver, *, allow_private: bool, proxy: str | None = None
    ) -> None:
        """`proxy` is the proxy's host. The caller chose it, so it may be private."""
        self._resolver = resolver
        self._allow_private = allow_private
        self._proxy = proxy
        self._known: dict[str, list[Address]] = {}

    def addresses(self, host: str, timeout: float) -> list[Address]:
        """`host` is as the WHATWG parser writes it, which has made 0x7f.1 into 127.0.0.1."""
        if self._proxy:
            if not self._allow_private:
                self._check_for_proxy(host, min(timeout / 2, PROXIED_LOOKUP_SECONDS))
            try:
                return self._resolve(self._proxy, timeout)
            except FetchError:
                raise ProxyError("The proxy's name could not be resolved. Check --proxy.") from None
        try:
            addresses = self._resolve(host, timeout)
        except FetchError as error:
            raise FetchError(f"{error}{proxy_hint()}") from None
        if not self._allow_private:
            _require_public(host, addresses)
        return addresses

    def _check_for_proxy(self, host: str, timeout: float) -> None:
        """Many company networks resolve no outside names, so only the name can be judged."""
        try:
            addresses = self._resolve(host, timeout)
        except FetchError:
            addresses = self._known[host] = []
        _require_public(host, addresses)
        if not addresses and not _is_public_name(host):
            raise RefusedError(
                f"{host} could not be resolved here, and is not under a public domain. "
                "Pass --allow-private if you mean the proxy to contact it."
            )

    def _resolve(self, host: str, timeout: float) -> list[Address]:
        if host not in self._known:
            self._known[host] = self._look_up(host, timeout)
        return self._known[host]

    def _look_up(self, host: str, timeout: float) -> list[Address]:
        try:
            return [ip_address(host.strip("[]"))]
        except ValueError:
            pass
        try:
            # The system's lookup has no time limit of its own.
            answers = in_background(lambda: self._resolver(host)).result(timeout)
        except TimeoutError:
            raise FetchError(f"Looking up the name {host} timed out.") from None
        except (OSError, UnicodeError):
            answers = []
        if not answers:
            raise FetchError(f"The name {host} could not be resolved.")
        return [ip_address(answer) for answer in dict.fromkeys(answers)]


def _require_public(host: str, addresses: list[Address]) -> None:
    if not all(map(is_public, addresses)):
        raise RefusedError(
            f"{host} has a private, loopback or reserved address. "
            "Pass --allow-private if you mean to contact it."
        )


def _is_public_name(host: str) -> bool:
    name = host.removesuffix(".")
    # The list has `arpa` for the sake of `home.arpa`, which is private.
    return "." in name and not name.endswith(".arpa") and bool(_suffixes().publicsuffix(name))


@cache
def _suffixes() -> PublicSuffixList:
    return PublicSuffixList(accept_unknown=False, only_icann=True)
