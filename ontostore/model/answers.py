"""The answers to questions. Their fields are the keys of `--json`."""

from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from ontostore.model.concept_words import Words

EXAMPLES = 3

Verdict = Literal["certain", "possible", "unknown"]


class Concept(Struct, frozen=True, omit_defaults=True):
    """A concept as an answer shows it. Fields that do not apply to its kind, or to the question, are None."""

    id: str
    label: str
    size: int  # of an approximate concept: its certain members
    possible_size: int | None = None
    intent: list[str] | None = None
    examples: list[str] | None = None
    extent: list[str] | None = None
    lower: list[str] | None = None
    upper: list[str] | None = None
    rule: list[dict[str, Any]] | None = None  # of a taxonomy's concept: the conditions that must all hold
    typical: list[str] | None = None  # what else most of its members have
    stability: float | None = None  # of a lattice's concept; the lower bound, where the exact value is too costly
    stability_bounds: tuple[float, float] | None = None  # equal, if it is exact
    stability_margin: int | None = None  # the fewest members without which it would share a further attribute
    definition: str | None = None
    names: dict[str, str] | None = None  # from here on, a curator's: the labels by language tag
    synonyms: list[str] | None = None
    note: str | None = None
    exact_match: list[str] | None = None
    close_match: list[str] | None = None
    broad_match: list[str] | None = None
    narrow_match: list[str] | None = None
    related_match: list[str] | None = None
    hidden_labels: list[str] | None = None
    notations: list[str] | None = None
    related: list[str] | None = None  # the ids of concepts, or IRIs elsewhere
    words: Words | None = None  # all of those by field and language, if there are more than labels
    iri: str | None = None


class NearMiss(Struct, frozen=True):
    """An object has what a concept is named for, and lacks only what the concept's stored members share."""

    concept: Concept
    lacks: list[str]


class Neighbour(Struct, frozen=True):
    name: str
    distance: float | None = None
    label: str | None = None


class Voter(Struct, frozen=True):
    name: str
    label: str
    share: float  # of the vote


class Word(Struct, frozen=True):
    """A word or a path that a row shares with the stored rows that decided its answer."""

    word: str
    column: str
    share: float  # of all that such words add to the likeness


class Matching(Struct, frozen=True):
    """The stored objects that have all of some attributes."""

    size: int
    intent: list[str]  # what they have in common
    examples: list[str]
    labels: dict[str, int] = {}  # how many have each label, commonest first


class Suggestion(Struct, frozen=True):
    """A concept that an object may belong in, and why."""

    id: str
    label: str
    confidence: float  # the chance that it does
    like: list[str] = []  # the filed objects of that concept that resemble it most
    words: list[str] = []  # what it shares with those
    named: str | None = None  # a label or a synonym of the concept, of which it has all or most words


class Classification(Struct, frozen=True):
    object: str
    concepts: list[Concept]  # the most specific ones that certainly hold the object
    possible: list[Concept] = []  # the most specific ones that may
    unknown: bool = False
    prediction: str | None = None
    sure: bool = False  # whether the prediction can be relied on
    verdict: Verdict = "certain"
    reason: str = ""  # why it is unknown, or what the prediction rests on
    attributes: list[str] = []  # what the object was read as having
    lacks: list[str] = []  # what every stored object has, and it does not
    unseen: dict[str, str] = {}  # values that no stored row has, by column
    left_out: list[str] = []  # columns without a value
    matching: Matching | None = None  # for a partial row
    neighbours: list[Neighbour] = []
    near_misses: list[NearMiss] = []
    confidence: float | None = None  # the chance that the prediction is right
    voters: list[Voter] = []  # the nearest rows, whose vote is the prediction
    words: list[Word] = []  # those that counted most
    suggestions: list[Suggestion] = []  # where objects are filed by hand: the likeliest concept first


class Narrowing(Struct, frozen=True):
    attribute: str
    size: int  # the objects that would be left


class Found(Struct, frozen=True):
    """The concept of the stored objects that have some attributes."""

    concept: Concept
    members: list[str]
    narrow: list[Narrowing]
    stored: bool  # false if a pruned lattice left this concept out


class Change(Concept, frozen=True, omit_defaults=True, kw_only=True):
    """A concept of the later version whose members differ from those of its match in the earlier one."""

    was: Concept
    gained: int
    lost: int
    gained_examples: list[str]
    lost_examples: list[str]


class Move(Struct, frozen=True, gc=False):
    """An object whose most specific concepts changed. They are given by label."""

    object: str
    left: list[str]
    entered: list[str]


class Reworded(Struct, frozen=True, omit_defaults=True):
    """A change to one field of a concept, or to its `rule` or its `parents`. One of the scheme has an empty `id`."""

    id: str
    label: str
    field: str
    lang: str
    was: list[str]
    now: list[str]
    by_source: bool = False  # it came with another release of an imported file


class Replacement(Struct, frozen=True):
    """A removed concept, and the one that takes its place."""

    id: str
    successor: Concept


class Diff(Struct, frozen=True):
    added: list[Concept]
    removed: list[Concept]
    changed: list[Change]
    moved: list[Move]
    objects_added: list[str]
    objects_removed: list[str]
    objects_corrected: list[str] = []  # in both, with other values
    curated: list[Reworded] = []
    replaced: list[Replacement] = []
    implied: list[Reworded] = []  # the parents of added concepts, and what follows from rules and rows for the others

    def for_reading(self) -> "Diff":
        """A lattice's empty bottom holds every attribute, so any new one gives it another id. That tells nothing."""
        ends = [concepts[-1] for concepts in (self.added, self.removed) if concepts]
        if len(ends) == 2 and all(end.size == 0 and end.intent and end.rule is None for end in ends):
            return replace(self, added=self.added[:-1], removed=self.removed[:-1])
        return self


class Drift(Struct, frozen=True):
    """What deserves a look after the rows have changed."""

    emptied: list[Concept] = []
    uncovered: dict[str, list[str]] = {}  # by column, the new values that no rule asks for
    unplaced: dict[
        str, list[str]
    ] = {}  # by a concept's label, its new or changed members that fit none of its children


class Edited(Struct, frozen=True):
    """The outcome of a curator's change."""

    version: int  # the new one if the shape has changed, and else the one whose words have
    concept: Concept | None  # the one that was added, edited or retired
    joined: list[str]  # the objects that have entered it
    left: list[str]
    changes: Diff
    notes: list[str]
    made_version: bool = False


class Undone(Struct, frozen=True):
    """The outcome of taking a change back."""

    number: int  # of that change
    command: str
    version: int
    made_version: bool
    changes: Diff | None  # unless the ontology is now of another kind
    notes: list[str]


class Listing(Struct, frozen=True):
    name: str
    versions: list[int]


class Problem(Struct, frozen=True):
    where: str
    what: str


class Report(Struct, frozen=True):
    """The outcome of checking a store."""

    checked: list[str]
    problems: list[Problem]


class Counts(Struct, frozen=True):
    objects: int
    attributes: int  # of a lattice; of another kind, its columns
    concepts: int
    covers: int


class Bounds(Struct, frozen=True):
    """A set of stored objects as an approximate set, and the concepts nearest to it from above and below."""

    lower: list[str]
    upper: list[str]
    msc: list[Concept]  # the most specific concepts that include it
    mgc: list[Concept]  # the most general concepts that it includes


class Overlap(Struct, frozen=True):
    """Two concepts of which neither lies below the other, and the objects that both may hold."""

    concepts: tuple[Concept, Concept]
    objects: list[str]


class Recall(Struct, frozen=True):
    """How well one value of the label is recognised."""

    label: str
    tested: int  # rows that have it
    recall: float  # the share of those for which it was predicted


class Holdout(Struct, frozen=True):
    """How well an ontology predicts the label of rows that it has not seen."""

    trained: int  # rows
    tested: int
    concepts: int  # of the ontology made without the tested rows
    accuracy: float
    baseline: float  # the accuracy of always answering with the commonest label
    sure: float  # the share of answers that were sure
    sure_accuracy: float | None
    unknown: float
    calibration_error: float  # the mean gap between confidence and accuracy
    labels: list[Recall]
    broader: float | None = None  # of suggestions: the share that were right, but more general than the row's concept


class Implication(Struct, frozen=True, gc=False, rename={"premise": "if", "conclusion": "then"}):
    """A rule that holds in the data, always or mostly."""

    premise: list[str]
    conclusion: list[str]  # without the attributes of the premise
    support: int  # the objects that have both sides
    confidence: float = 1.0  # their share of the objects that have the premise


class Coverage(Struct, frozen=True):
    """How a taxonomy's rules explain the crosses of its rows. Objects go by their names."""

    crosses: int
    covered: int
    objects: dict[str, list[str]]  # for each, the ids of the most specific concepts with rules that hold it
    left_over: dict[str, list[str]]  # for those that have any, the attributes that none of those concepts gives them


class Reducts(Struct, frozen=True):
    """The columns that it takes to tell the labels apart or, without a `label`, the rows."""

    label: str | None
    rows: int
    determined: int  # the rows that no row with another label equals in all the columns
    core: list[str]  # the columns that every such set has
    reducts: list[list[str]]  # the smallest sets that were found
    smallest: bool  # it is proved that none is smaller
    complete: bool  # and that there is no other of that size
    lower_bound: int  # no set is smaller than this
    intervals: dict[str, list[str]]  # for columns of numbers and dates, the attributes by which they were compared
    losses: dict[str, int]  # for each column, how many fewer rows are determined when only it is left out
