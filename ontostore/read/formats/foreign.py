"""Formats that we know and do not read. Each is refused by its name, since as a table it would be nonsense."""

import re

from ontostore.errors import InputError
from ontostore.read.text import File

_AS_CSV = "Save the table as CSV."
_AS_CXT = "Save the context as a Burmeister .cxt file."
_UNPACK = "Unpack it, or pack it with gzip."

_BY_EXTENSION = {
    ("sav", "zsav", "por"): ("an SPSS file", _AS_CSV),
    ("dta",): ("a Stata file", _AS_CSV),
    ("sas7bdat", "xpt"): ("a SAS file", _AS_CSV),
    ("rds", "rda", "rdata"): ("an R data file", _AS_CSV),
    ("mat",): ("a MATLAB file", _AS_CSV),
    ("pkl", "pickle", "npy", "npz"): ("a saved Python object", "Load it in Python, and pass the frame or the array."),
    ("xlsb",): ("a binary Excel workbook", "Save it as .xlsx."),
    ("numbers",): ("an Apple Numbers file", _AS_CSV),
    ("doc", "docx", "odt"): ("a text document", _AS_CSV),
    ("yaml", "yml"): ("YAML", "Save the records as JSON."),
    ("names",): ("a C4.5 description of columns", "Give the .data file that it describes."),
    ("basket",): ("an Orange basket file", "Save it with spaces between the items, as a .dat file."),
    ("owx",): ("OWL/XML", "Save it as Turtle or RDF/XML."),
    ("csx", "csc"): ("a conceptual schema of ToscanaJ or Anaconda", _AS_CXT),
}
_BY_MAGIC = {
    b"%PDF-": ("a PDF", _AS_CSV),
    b"SQLite format 3": ("an SQLite database", _AS_CSV),
    b"\x89HDF": ("an HDF5 file", _AS_CSV),
    b"ARROW1\0": ("an Arrow or Feather file", "Save it as Parquet."),
    b"BZh91AY": ("packed with bzip2", _UNPACK),
    b"\xfd7zXZ": ("packed with xz", _UNPACK),
    b"\x28\xb5\x2f\xfd": ("packed with Zstandard", _UNPACK),
    b"7z\xbc\xaf": ("a 7-Zip archive", _UNPACK),
}
_BY_START = {
    r"(?m:^\\beginheader)|\A\s*TABLE .*\n\s*ATTRIBUTES \d": ("a table of Rseslib or RSES", "Save it as ARFF or CSV."),
    r"\A\s*\[(Lattice|Relational Context)\]": ("a context of Galicia", _AS_CXT),
    r"\A(?:[^\n:,;]+:[^\n:,;]*;\n){2}": ("a context of Colibri", _AS_CXT),
    r"\A(?:[Xx.]{3,}\n){2}": ("rows of crosses without the header of a .cxt", "Put commas between the marks."),
    r"\A%%MatrixMarket": ("a Matrix Market file", _AS_CSV),
    r"\A(?:[-+\d.,]+(?: +\w+:[-+\d.e]+){2,} *\n){2}": ("a LIBSVM file", _AS_CSV),
    r"\A\s*(?i:<!doctype|<html|<\?xml|<table)": ("a web page or XML, not a table", "Save the data itself as CSV."),
}


def _refusal(where: str, what: str, way_out: str) -> InputError:
    return InputError(f"{where} is {what}, which cannot be read here. {way_out}")


def refuse_by_extension(extension: str, where: str) -> None:
    for extensions, refusal in _BY_EXTENSION.items():
        if extension in extensions:
            raise _refusal(where, *refusal)


def refuse_by_magic(file: File) -> None:
    for magic, refusal in _BY_MAGIC.items():
        if file.data.startswith(magic):
            raise _refusal(file.where, *refusal)
    if file.data[257:263] in (b"ustar\0", b"ustar "):
        raise _refusal(file.where, "a tar archive", "Unpack it.")


def refuse_by_start(start: str, where: str) -> None:
    for pattern, refusal in _BY_START.items():
        if re.search(pattern, start):
            raise _refusal(where, *refusal)
