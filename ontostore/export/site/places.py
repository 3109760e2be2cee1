"""Where each page of a site lies. A page is a folder, so that a static host answers its IRI with `index.html`."""

import re
import unicodedata
from collections.abc import Container, Sequence
from urllib.parse import quote, unquote

OWN = "-"  # the folder of all that has no IRI: the styles, the search, and the lists

_LONGEST_NAME, _LONGEST_PATH = 200, 600  # bytes
# What some common file system or host cannot take as a folder's name, or hides; and the names of a page's own files.
_UNFIT = re.compile(
    r"""^\.|[. ]$|^$|[\x00-\x1f\x7f/\\:*?"<>|\ufffd]|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)|^index\.""", re.IGNORECASE
)


def href_of(folder: str) -> str:
    return quote(folder, safe="/=+,@")


class Places:
    """Folders are relative to the site, and end with a slash."""

    def __init__(self, bases: Sequence[str], ids: Container[str]) -> None:
        self._bases, self._ids = bases, ids
        self._taken: set[str] = set()
        self._spellings: dict[str, str] = {}
        self.reserve(f"{OWN}/")

    def reserve(self, folder: str) -> None:
        """No IRI gets that folder, or one in it."""
        self._spellings[_folded(folder)] = ""

    def fragment_of(self, iri: str) -> str:
        """If the IRI names a part of the first page."""
        return next((iri[len(base) :] for base in self._bases if base[-1:] == "#" and iri.startswith(base)), "")

    def claim(self, iri: str, id: str = "") -> str | None:
        """The folder at which a host would look for an IRI, if it can be one and no other has it."""
        rest = next((iri[len(base) :] for base in self._bases if iri.startswith(base) and base[-1:] in "/:"), "")
        names = [unquote(each) for each in rest.removesuffix("/").split("/")]
        if "#" in rest or "?" in rest or (names[0].lower() in self._ids and names != [id]):
            return None
        if any(_UNFIT.search(each) or len(each.encode()) > _LONGEST_NAME for each in names):
            return None
        folders = ["/".join(names[:depth]) + "/" for depth in range(1, len(names) + 1)]
        # Many file systems do not tell cases or accents' encodings apart.
        spellings = {_folded(each): each for each in folders}
        is_misspelt = any(self._spellings.get(key, own) != own for key, own in spellings.items())
        if is_misspelt or folders[-1] in self._taken or len(folders[-1].encode()) > _LONGEST_PATH:
            return None
        self._spellings |= spellings
        self._taken.add(folders[-1])
        return folders[-1]


def _folded(folder: str) -> str:
    return unicodedata.normalize("NFC", folder).casefold()
