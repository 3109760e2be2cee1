"""Measuring a workbook in constant memory, before it is loaded: a small file can unpack into a huge one."""

import io
import re
import zipfile
import zlib
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePosixPath
from xml.parsers import expat

from ontostore.errors import InputError, OntostoreError
from ontostore.read import limits

_REFERENCE = re.compile(r"([A-Za-z]{1,7})([0-9]{1,10})")
_MOST_PARTS = 10_000
_DEEPEST = 100


@dataclass
class Extent:
    """Of one sheet."""

    rows: int = 0
    columns: int = 0
    filled: int = 0
    characters: int = 0  # with shared text counted wherever it is used
    uncalculated: str | None = None  # the first formula without a result
    hidden_rows: list[range] = field(default_factory=list)  # counted from 0
    hidden_columns: list[range] = field(default_factory=list)
    merged: list[tuple[tuple[int, int], tuple[int, int]]] = field(
        default_factory=list
    )  # only where calamine lacks them
    widths: dict[int, int] = field(default_factory=dict)  # of the columns whose format is the likes of 00000
    first_formula: str | None = None
    any_result: bool = False  # a formula's result is not 0


def damaged(where: str, cause: object) -> InputError:
    return InputError(f"{where} is not a whole workbook ({cause}). Save it again as .xlsx, or as CSV.")


def scan(data: bytes, where: str) -> dict[str, Extent]:
    """Each sheet's extent, by its name."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            limits.check(len(archive.infolist()), _MOST_PARTS, where, "parts", "Save the one sheet that is needed.")
            parts = [part for part in archive.infolist() if part.filename.lower().endswith((".xml", ".rels"))]
            limits.check_expansion(sum(part.file_size for part in parts), where)
            if "content.xml" in archive.namelist():
                ods = _OdsScanner(where)
                ods.feed(archive, archive.getinfo("content.xml"))
                return ods.extents
            if not any("workbook.xml" in part.filename.lower() for part in parts):
                raise InputError(f"{where} is a zip archive, but no workbook. Unpack it, and give the table itself.")
            scanner = _XlsxScanner(where)
            parts.sort(key=lambda part: not re.search("sharedstrings|styles", part.filename.lower()))
            extents = {_key(part.filename): scanner.measure(archive, part) for part in parts}
    except OntostoreError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        expat.ExpatError,
        ValueError,
        LookupError,
        EOFError,
        OverflowError,
        RuntimeError,
    ) as error:
        raise damaged(where, error) from None
    for extent in extents.values():  # XlsxWriter stores 0 for every result, and asks the spreadsheet to calculate.
        if scanner.to_calculate and not extent.any_result:
            extent.uncalculated = extent.uncalculated or extent.first_formula
    targets = {name: _key(scanner.targets.get(link, "")) for name, link in scanner.sheets.items()}
    return {name: extents[target] for name, target in targets.items() if target in extents}


def _key(path: str) -> tuple[str, ...]:
    return PurePosixPath(path.lower().replace("\\", "/").lstrip("/").removeprefix("xl/")).parts


@cache
def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters.upper())))


class _Scanner(ABC):
    def __init__(self, where: str) -> None:
        self.where = where
        self.unpacked = self.depth = 0

    @abstractmethod
    def start(self, tag: str, attributes: dict[str, str]) -> None: ...
    @abstractmethod
    def text(self, text: str) -> None: ...
    @abstractmethod
    def end(self, tag: str) -> None: ...

    def feed(self, archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> None:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = self.text, self._refuse_entities
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise damaged(self.where, "it is packed in an unusual way")
        part.file_size = 2 * limits.EXPANDED_BYTES  # Count what is there, whatever the archive declares.
        with archive.open(part) as stream:
            fed = 0
            while block := stream.read(2**20):
                fed, self.unpacked = fed + len(block), self.unpacked + len(block)
                limits.check_expansion(self.unpacked, self.where)
                parser.Parse(block)
                pending = fed - parser.CurrentByteIndex
                limits.check(pending, limits.LINE_BYTES, self.where, "bytes in one XML tag", "Save it again.")

    def _refuse_entities(self, *declaration: object) -> None:
        raise damaged(self.where, "its XML declares a document type, whose entities could expand without end")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        if self.depth > _DEEPEST:
            raise damaged(self.where, "its XML is nested too deeply")
        self.start(tag.rpartition(":")[2], attributes)

    def _end(self, tag: str) -> None:
        self.depth -= 1
        self.end(tag.rpartition(":")[2])


class _XlsxScanner(_Scanner):
    def __init__(self, where: str) -> None:
        super().__init__(where)
        self.sheets: dict[str, str] = {}
        self.targets: dict[str, str] = {}
        self.shared: list[int] = []  # the length of each shared text
        self.to_calculate = False
        self.zeros: dict[str, int] = {}  # the width of each number format that is all zeros
        self.styles: list[int] = []  # and that of each style

    def measure(self, archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> Extent:
        self.part, self.extent, self.cell = part.filename.lower(), Extent(), dict[str, str]()
        self.row = self.column = self.length = self.depth = 0
        self.last_text = ""
        self.formula = self.in_cell = self.in_value = False
        self.feed(archive, part)
        return self.extent

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        hidden = attributes.get("hidden") in ("1", "true")
        if tag == "c":
            self.cell, self.length, self.formula = attributes, 0, False
            self.column += 1
            if reference := _REFERENCE.match(attributes.get("r", "")):
                self.column, self.row = _column_number(reference[1]), int(reference[2])
            if self.zeros and (style := int(attributes.get("s", 0))) < len(self.styles) and self.styles[style]:
                self.extent.widths[self.column - 1] = self.styles[style]
        elif tag == "v":
            self.last_text = ""
        elif tag == "f":
            self.formula = True
        elif tag == "row":
            self.row, self.column = int(attributes["r"]) if attributes.get("r", "").isdigit() else self.row + 1, 0
            self.extent.hidden_rows += [range(self.row - 1, self.row)] * hidden
        elif tag == "col" and hidden:
            self.extent.hidden_columns.append(range(int(attributes["min"]) - 1, int(attributes["max"])))
        elif tag == "numFmt" and re.fullmatch("0{2,30}", attributes.get("formatCode", "")):
            self.zeros[attributes["numFmtId"]] = len(attributes["formatCode"])
        elif tag == "cellXfs":
            self.styles = []
        elif tag == "xf":
            self.styles.append(self.zeros.get(attributes.get("numFmtId", ""), 0))
        elif tag == "calcPr":
            self.to_calculate = attributes.get("fullCalcOnLoad") in ("1", "true")
        elif tag == "si":
            self.length = 0
        elif tag == "sst" or tag == "mergeCells":
            announced = int(attributes.get("uniqueCount" if tag == "sst" else "count") or 0)
            limits.check(announced, limits.WORKBOOK_CELLS, self.where, "cells", "Save it as CSV.")
        elif tag == "sheet" and self.part.endswith("workbook.xml"):
            self.sheets[attributes["name"]] = next((attributes[key] for key in attributes if key.endswith(":id")), "")
        elif tag == "Relationship" and self.part.endswith("workbook.xml.rels"):
            self.targets[attributes["Id"]] = attributes["Target"]
        self.in_cell = self.in_cell or tag in ("c", "si")
        self.in_value = self.in_cell and tag in ("v", "t")

    def text(self, text: str) -> None:
        if self.in_value:
            self.length += len(text)
            self.last_text = (self.last_text + text)[:20]
            if self.length > limits.CELL_CHARACTERS:
                limits.check_cell(self.length, self.where)

    def end(self, tag: str) -> None:
        extent, self.in_value = self.extent, False
        if tag == "c" and self.formula:
            extent.first_formula = extent.first_formula or self.cell.get("r", "?")
            extent.any_result |= self.last_text != "0"
        if tag == "si":
            self.shared.append(self.length)
            limits.check(len(self.shared), limits.WORKBOOK_CELLS, self.where, "cells", "Save it as CSV.")
        elif tag == "c" and (self.length or ("t" in self.cell and self.cell["t"] != "n")):
            extent.rows, extent.columns = max(extent.rows, self.row), max(extent.columns, self.column)
            extent.filled += 1
            shared = self.cell.get("t") == "s" and self.length
            extent.characters += self.shared[int(self.last_text)] if shared else self.length
        elif tag == "c" and self.formula:
            extent.uncalculated = extent.uncalculated or self.cell.get("r", "?")
        self.in_cell = self.in_cell and tag not in ("c", "si")


class _OdsScanner(_Scanner):
    """OpenDocument writes equal rows and cells once, with the number of their repeats."""

    def __init__(self, where: str) -> None:
        super().__init__(where)
        self.extents: dict[str, Extent] = {}
        self.extent, self.rows, self.columns, self.length = Extent(), range(0), range(0), 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        said, extent = {key.rpartition(":")[2]: value for key, value in attributes.items()}, self.extent
        hidden = said.get("visibility") in ("collapse", "filter")
        if tag == "table":
            self.extent, self.rows, self.columns = Extent(), range(0), range(0)
            self.extents[said.get("name", "")] = self.extent
        elif tag == "table-row":
            self.rows = range(self.rows.stop, self.rows.stop + int(said.get("number-rows-repeated", 1)))
            self.columns = range(0)
            extent.hidden_rows += [self.rows] * hidden
        elif tag in ("table-column", "table-cell", "covered-table-cell"):
            self.columns = range(self.columns.stop, self.columns.stop + int(said.get("number-columns-repeated", 1)))
            self.length = 0
            extent.hidden_columns += [self.columns] * hidden
            if "value-type" in said:
                extent.rows, extent.columns = self.rows.stop, max(extent.columns, self.columns.stop)
                extent.filled += len(self.rows) * len(self.columns)
                self.text(said.get("string-value", ""))
            elif "formula" in said:
                extent.uncalculated = extent.uncalculated or f"{self.columns.stop} of row {self.rows.stop}"
            if (height := int(said.get("number-rows-spanned", 1))) > 1:
                top, left = self.rows.start, self.columns.start
                extent.merged.append(((top, left), (top + height - 1, left)))
        elif tag == "s":  # a run of spaces
            self._count(int(said.get("c", 1)))

    def text(self, text: str) -> None:
        self._count(len(text.strip()))

    def _count(self, characters: int) -> None:
        self.length += characters
        limits.check_cell(self.length, self.where)
        self.extent.characters += characters * len(self.rows) * len(self.columns)

    def end(self, tag: str) -> None:
        if tag == "table-row":
            self.columns = range(0)
