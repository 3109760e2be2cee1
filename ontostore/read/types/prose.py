"""Whether cells of several words are text, whose words tell the rows apart, or are names, categories or boilerplate."""

import html
import re
from collections import Counter
from collections.abc import Collection, Mapping

from ontostore.model.recipe import MOST_WORDS
from ontostore.text.names import clean_name
from ontostore.text.tokens import words_in

UNSPACED = "text without spaces between words"

# Three patterns that each start with fixed signs are many times faster than one.
_MARKUP = tuple(map(re.compile, (r"<(?:(?:style|script)\b[^<]*|/?[a-zA-Z!][^<>]*>)", r"https?://\S+", r"www\.\S+")))
_CREDIT = re.compile(r"(?i)©|\bcc[ -]?(?:by|0)\b|copyright|creative commons|rights reserved|public domain")
_UNSPACED_SIGN = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_INITIAL_OR_COMMA = re.compile(r"^[^ ]+, |\b[A-Z][a-z]{0,3}\. ")
_FEW = 20
_JUDGED_SIGNS = 600  # of each cell


def plain(text: str) -> str:
    """Without HTML and web addresses."""
    bare = text if (unescaped := html.unescape(text)) == text else clean_name(unescaped)
    for markup in _MARKUP:
        bare = markup.sub(" ", bare)
    return text if bare == text else " ".join(bare.split())


def are_sentences(texts: Collection[str]) -> bool:
    return 2 * sum(text.endswith((".", "!", "?")) and text.count(" ") > 3 for text in texts) > len(texts)


def judged(sample: Mapping[str, int], different: int) -> tuple[bool, str | None]:
    """Whether the cells are text and, if they are long but not, why they are of no use."""
    joined, count = " ".join(sample), len(sample)
    is_unspaced = not joined.isascii() and len(_UNSPACED_SIGN.findall(joined)) > max(10 * count, len(joined) / 2)
    if not sample or (joined.count(" ") < 0.9 * count and not is_unspaced):
        return False, None
    texts = [plain(text[: 4 * _JUDGED_SIGNS]) for text in sample]
    cells = [[word for word in words_in(text[:_JUDGED_SIGNS]) if not re.search(r"\d", word)] for text in texts]
    length, repeats = sum(map(len, cells)) / count, sum(sample.values()) / count
    is_prose = are_sentences(texts) or length > 12
    if repeats >= 2 and different <= (
        _FEW if is_prose else MOST_WORDS if length > 5 or repeats < 3 else 20 * MOST_WORDS
    ):
        return False, "boilerplate" if length > 5 and are_sentences(texts) else None
    uses = Counter(word for words in cells for word in words)
    # A word tells rows apart if some have it, but not most. Short ones are mostly grammar.
    telling = (
        sum(rows for word, rows in uses.items() if 1 < rows <= 0.6 * count and len(word) > 2 - is_unspaced) / count
    )
    if is_unspaced and telling < 1:
        return False, UNSPACED
    if length <= 5 and not is_prose:
        # Two words with capitals are as likely somebody's name.
        are_several = length >= 2.5 or (length >= 1.9 and count >= _FEW and 2 * sum(map(str.istitle, texts)) < count)
        are_worded = len(re.findall(r"\d+", joined)) < 0.6 * length * count  # unlike 24 x 200 g jars
        return count >= 8 and are_several and are_worded and telling >= 1 and not are_people(texts), None
    frames = Counter(tuple(word for word in words if uses[word] > 1) for words in cells)
    framed = sum(rows for frame, rows in frames.most_common(3) if rows > 2 and len(frame) > length / 2)
    if framed > 0.8 * count or (length < 30 and 2 * sum(bool(_CREDIT.search(text)) for text in texts) > count):
        return False, "boilerplate"
    return count > 1 and not are_people(texts), None


def are_people(texts: list[str]) -> bool:
    """Every word has a capital, and there are initials and titles, or last words that seldom recur."""
    named = [text for text in texts if re.sub(r"\W", " ", text).istitle() and not re.search(r"\d", text)]
    if len(named) < 0.8 * len(texts) or sum(text.count(" ") for text in named) > 4 * len(named):
        return False
    formal = 3 * sum(bool(_INITIAL_OR_COMMA.search(text)) for text in named) > len(named)
    return formal or 2 * len({text.rpartition(" ")[2] for text in named}) > len(named)
