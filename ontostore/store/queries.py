"""Our own Cypher, one explained query to a file in `cypher/`."""

import re
from functools import cache
from pathlib import Path


@cache
def cypher(name: str) -> str:
    text = (Path(__file__).parent / "cypher" / f"{name}.cypher").read_text(encoding="utf-8")
    return re.sub(r"(?m)^\s*//.*\n", "", text)
