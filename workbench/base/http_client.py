"""The one way to make an HTTP client. It follows the operating system's certificates and proxy."""

import ipaddress
import os
import ssl
import sys
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import urlsplit
from urllib.request import proxy_bypass

import truststore

from workbench import __version__

if TYPE_CHECKING:
    import httpx


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


@cache
def _authorities(extra_file: str | None, extra_folder: str | None) -> ssl.SSLContext:
    if sys.platform == "linux":
        # There truststore reads every certificate again for each call, which would add to latency.
        context = ssl.create_default_context()
    else:
        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if extra_file or extra_folder:
        context.load_verify_locations(extra_file, extra_folder)
    return context


def open_client(url: str, timeout_s: float) -> "httpx.Client":
    """Make a client for the host of `url`. This computer is never reached through a proxy."""
    import httpx

    # httpx reads the system's proxy, but not the system's list of hosts that bypass it.
    is_direct = is_loopback(url) or proxy_bypass(urlsplit(url).netloc)
    return httpx.Client(
        timeout=timeout_s,
        verify=_authorities(os.getenv("SSL_CERT_FILE") or None, os.getenv("SSL_CERT_DIR") or None),
        headers={"User-Agent": f"qualification-workbench/{__version__}"},
        trust_env=not is_direct,
    )
