"""A site's style sheets, each fetched once in a visit."""

from dataclasses import dataclass, field

from counterfoil.knowledge.formats.linked_sheets import SHEET_BYTES, Sheets, gather_sheets, lasting_address
from counterfoil.knowledge.websites.addresses import on_site
from counterfoil.knowledge.websites.visit import Barred, Gone, Response, Unread, Visit


@dataclass(frozen=True, slots=True)
class Styling:
    sheets: Sheets = field(default_factory=dict)
    faults: dict[str, Gone | Unread] = field(default_factory=dict)
    """Of the site's own sheets that it didn't give, by their addresses as the page writes them."""


class StyleSheets:
    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._fetched: dict[str, bytes | Gone | Unread] = {}

    def of(self, page: Response) -> Styling:
        faults: dict[str, Gone | Unread] = {}

        def load(address: str, written: str) -> bytes | None:
            if not (url := on_site(self._visit.site, address, page.url)):
                return None
            if str(url) not in self._fetched:
                try:
                    body = self._visit.get(url, SHEET_BYTES).body
                    is_a_page = body.lstrip().startswith(b"<") and b"</" in body
                    self._fetched[str(url)] = Unread("it gave a web page") if is_a_page else body
                except (Gone, Unread) as fault:
                    self._fetched[str(url)] = fault
            if isinstance(found := self._fetched[str(url)], bytes):
                return found
            faults[lasting_address(written)] = found
            return None

        return Styling(gather_sheets(page.body, str(page.url), load), faults)


def is_an_outage(fault: Gone | Unread) -> bool:
    return not isinstance(fault, Gone | Barred)
