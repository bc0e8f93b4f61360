"""The pages that a sitemap lists, through any indexes."""

import re
import zlib
from dataclasses import dataclass, field

from defusedxml import DefusedXmlException, ElementTree
from httpx2 import URL

from counterfoil.knowledge.websites.addresses import on_site
from counterfoil.knowledge.websites.visit import Gone, Response, Spent, Unread, Visit

_LARGEST = 52_428_800  # the protocol's own limit, unpacked
_GZIP = b"\x1f\x8b"
_ROOT = re.compile(rb"<(?:\w+:)?(?:urlset|sitemapindex)[\s>/]")


@dataclass
class Listing:
    pages: dict[str, URL] = field(default_factory=dict)
    is_whole: bool = True
    """Only then is a page that it lacks gone."""
    notes: list[str] = field(default_factory=list)
    elsewhere: int = 0


def is_sitemap(response: Response) -> bool:
    head = response.body[:4096]
    return head.startswith(_GZIP) or (bool(_ROOT.search(head)) and b"<html" not in head.lower())


def list_pages(visit: Visit, first: Response) -> Listing:
    """Raises `Unread` unless it lists a page: a site that has none is far likelier to be broken than empty."""
    listing, seen = Listing(), {str(visit.site), str(first.url)}
    waiting = _take(listing, visit.site, first)
    while waiting:
        if str(url := waiting.pop(0)) in seen:
            continue
        seen.add(str(url))
        try:
            if len(seen) > visit.limits.sitemaps + 1:
                raise Spent(f"the limit of {visit.limits.sitemaps} sitemaps")
            waiting += _take(listing, visit.site, visit.get(url))
        except (Unread, Gone, Spent) as fault:
            listing.is_whole = False
            listing.notes.append(f"The sitemap {url} was not read: {fault}.")
            if isinstance(fault, Spent):
                break
    if listing.elsewhere:
        listing.notes.append(f"Addresses that are not on {visit.site.host} were left out: {listing.elsewhere}.")
    if not listing.pages:
        raise Unread(" ".join(["it lists no pages.", *listing.notes[:3]]).rstrip("."))
    return listing


def _take(listing: Listing, site: URL, response: Response) -> list[URL]:
    """Notes its pages, and gives its sitemaps."""
    try:
        root = ElementTree.fromstring(_unpacked(response.body).lstrip())
    except (ElementTree.ParseError, DefusedXmlException, zlib.error, ValueError, LookupError):
        raise Unread("it is damaged, cut off or not a sitemap") from None
    kind = root.tag.rpartition("}")[2]
    written = [place.text for place in root.findall("./*/{*}loc") if place.text and place.text.strip()]
    if kind not in ("urlset", "sitemapindex") or not written:
        raise Unread("it lists no pages")
    urls = [url for text in written if (url := on_site(site, text, response.url))]
    listing.elsewhere += len(written) - len(urls)
    listing.is_whole &= bool(urls)
    if kind == "sitemapindex":
        return urls
    listing.pages |= {str(url): url for url in urls}
    return []


def _unpacked(body: bytes) -> bytes:
    if not body.startswith(_GZIP):
        return body
    unpacked = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(body, _LARGEST + 1)
    if len(unpacked) > _LARGEST:
        raise Unread("unpacked, it is larger than the limit of 50 MiB")
    return unpacked
