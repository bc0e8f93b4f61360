"""Whom Counterfoil trusts when it calls out, and which addresses may be sent customers' records."""

import ssl
from ipaddress import ip_address
from urllib.parse import urlsplit

from counterfoil.base.libraries import httpx2
from counterfoil.remote.links import NoReply


def trust_store() -> ssl.SSLContext:
    """The system's certificate authorities, or those that SSL_CERT_FILE or SSL_CERT_DIR names."""
    try:
        return httpx2.create_ssl_context()
    except OSError:
        raise NoReply("the certificates that SSL_CERT_FILE names can't be read") from None


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def is_secure(url: str) -> bool:
    """Whether what is sent there is encrypted, or never leaves this machine."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    return bool(parts.hostname) and (
        parts.scheme == "https" or (parts.scheme == "http" and is_loopback(parts.hostname))
    )


def require_tls(url: str) -> None:
    if not is_secure(url):
        raise NoReply("its URL must start with https://, since plain http:// is for localhost only")
