"""Why a fetch ended early. These never reach the caller: they become captures and refusals."""


class FetchError(Exception):
    """The message goes into the capture, so it never quotes a URL or what a server sent."""


class RefusedError(FetchError):
    """The host is not contacted: its address is private, or it has asked us to stay away."""


class ProxyError(FetchError):
    """The proxy failed, which says nothing about the page."""
