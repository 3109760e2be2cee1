"""Just enough English to turn a column's name into a phrase, deny it, and put it in a sentence."""

import re
from collections.abc import Sequence

# Words that are far more often verbs than plural nouns at the start of a column's name.
_VERBS = """accepts allows barks bites breathes burrows carries climbs contains crawls dives does eats fits floats flies
folds gives glows goes grows hibernates holds hunts includes jumps keeps lays likes lives makes melts migrates moves
needs offers owns plays produces provides reads requires runs sells serves sings sleeps smokes speaks stings suckles
supports swims takes uses walks wears writes"""
_PAST = {"survived": "survive", "died": "die", "passed": "pass", "failed": "fail", "won": "win", "voted": "vote"}
_ADJECTIVES = """active adult alive airborne big bitter black blue brown cheap cold dead deep dry even extinct fast
female flat free fresh frozen green hard heavy high hollow hot large long loud low made male marine mobile native new
odd old online open prime private rare raw red round safe short slow small soft solid sour spicy square sweet tall
vegan vegetarian warm wet white wild wooden worn yellow young"""
_ADJECTIVE_END = re.compile(r"..(?:[^e]ed|ous|ic|[ai]ble|ive|ful|less|ical|[nr]al|ary|size|proof|free)\Z")
_NOUNS_LIKE_ADJECTIVES = {"music", "fabric", "traffic", "garlic", "clinic", "signal", "library", "salary", "drive"}
_ROLES = {"predator", "carnivore", "herbivore", "omnivore", "mammal", "bird", "pet", "smoker", "member", "student"}
_PARTS = "backbone battery beak bell camera engine garden handle keyboard lid mane motor neck reed screen shell tail"
# Any other word may be a verb or of another language, and "no recycles" would be worse than "recycles: no".
_THINGS = """arms bellows bones branches buttons children claws doors eggs eyes feathers fins flowers frets fruit fur
gills hair holes hooves horns keys leaves legs limbs lungs meat milk nuts pedals roots scales seats seeds spots
strings stripes sugar teeth thorns valves water wheels windows wings"""
_PREPOSITIONS = {"in", "on", "at", "for", "from", "under", "near"}
_MODALS = {"can": "cannot", "may": "may not", "will": "will not", "must": "need not", "was": "was not"}


def words_of(name: str) -> str:
    """`flipper_length`, `flipper-length` and `flipperLength` all give `flipper length`."""
    is_code = re.search(r"\w:\w|\w\.\w+\.\w", name)  # such as storage.buckets.getIamPolicy
    is_camel = " " not in name and not is_code and re.search(r"[a-z]{2}[A-Z][a-z]", name)
    text = re.sub(r"(?<=[a-z])[A-Z](?=[a-z])", lambda start: f" {start[0].lower()}", name) if is_camel else name
    if re.fullmatch(r"\w{2,}(-\w+)+\??", text) and not re.search(r"\d-\d", text):
        text = text.replace("-", " ")
    return " ".join(text.replace("_", " ").removesuffix("?").removesuffix(".name").split()) or name


def listed(words: Sequence[str], conjunction: str) -> str:
    return words[0] if len(words) == 1 else f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def is_plural(noun: str) -> bool:
    return bool(re.fullmatch(r"[a-z ]+[^siu ]s", noun)) and not noun.endswith(("species", "series", "ics", "news"))


def affirmed(phrase: str) -> str:
    """`is aquatic` gives `aquatic`, and `has fins` stays."""
    return re.sub(r"^[Ii]s (?=\S)", "", phrase)


def denied(phrase: str) -> str:
    """`does not fly`, `no backbone`, `not aquatic`."""
    first, _, rest = phrase.partition(" ")
    word = first.lower()
    if rest and word in ("has", "with"):
        return f"no {re.sub('^an? ', '', rest)}"
    if rest and word == "is":
        return f"not {rest}"
    if rest and word in ("no", "not"):
        return rest
    if rest and word in _MODALS:
        return f"{_MODALS[word]} {rest}"
    if word in _PAST:
        return f"did not {_PAST[word]} {rest}".strip()
    if word in _VERBS.split():
        return f"does not {re.sub('(?<=o)es$|s$', '', re.sub('ies$', 'y', word))} {rest}".strip()
    if phrase.lower() in _ROLES:
        return f"not {_one(phrase)}"
    return f"not {phrase}" if _is_quality(phrase) else f"no {phrase}" if _is_thing(phrase) else f"{phrase}: no"


def predicate(phrase: str) -> str:
    """What follows "that" in a sentence: `has no backbone`, `is aquatic`, `lays eggs`."""
    first, _, rest = phrase.partition(" ")
    word = first.lower()
    if phrase.endswith(": no"):
        return f"is not marked “{phrase.removesuffix(': no')}”"
    if word in ("has", "is", "did", "cannot", "need", *_MODALS, *_PAST, *_VERBS.split()):
        return f"{word} {rest}".strip()
    if rest and word in ("no", "with"):
        return f"has {phrase if word == 'no' else rest}"
    if phrase.lower() in _ROLES:
        return f"is {_one(phrase)}"
    if phrase.rpartition(" ")[2].lower() in _PARTS.split():
        return f"has {_one(phrase)}"
    if word == "not" or _is_quality(phrase):
        return f"is {phrase}"
    return f"has {phrase}" if _is_thing(phrase) else f"is marked “{phrase}”"


def _is_thing(phrase: str) -> bool:
    *before, last = phrase.lower().split()
    return last in (*_PARTS.split(), *_THINGS.split()) and all(map(_is_quality, before))


def _one(noun: str) -> str:
    return f"{'an' if noun[0].lower() in 'aeiou' else 'a'} {noun}"


def _is_quality(phrase: str) -> bool:
    """Whether it reads after "is", as `toothed` and `played with a bow` do, and `fins` and `long neck` do not."""
    words = phrase.lower().split()
    head = words[0] if len(words) > 1 and words[1] in {*_PREPOSITIONS, "with", "by", "of", "to"} else words[-1]
    is_adjective = head in _ADJECTIVES.split() or bool(_ADJECTIVE_END.search(head))
    return words[0] in _PREPOSITIONS or (is_adjective and head not in _NOUNS_LIKE_ADJECTIVES) or not phrase[0].isalpha()
