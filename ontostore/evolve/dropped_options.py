"""What building again under an existing name leaves behind."""

from msgspec import structs

from ontostore.errors import option
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Editable
from ontostore.model.recipe import Recipe
from ontostore.model.version import SizeOptions

_OF_ONE_FILE = ("encoding", "delimiter", "sheet", "header", "quotes", "skip_remarks")
_OPTIONS = ("id", "label", "pairs", "fill_down", "merge_by", "decimal", "dates")


def _given(model: Hierarchy, size: SizeOptions) -> dict[str, str]:
    """Each setting that is not the default, as the user would know it."""
    recipe, plain = model.recipe, structs.asdict(Recipe())
    by = ",".join(recipe.taxonomy.by) or None
    most = size.max_concepts or recipe.taxonomy.max_concepts or recipe.similarity.max_concepts
    values: dict[str, object] = {
        "min_support": size.min_support,
        "aoc": size.aoc or None,
        "by": by,
        "max_concepts": most,
        "cover": recipe.taxonomy.cover,
    }
    values |= {name: getattr(recipe, name) for name in _OPTIONS}
    given = {name: option(name, value) for name, value in values.items() if value is not None}
    given |= {f"ignore {name}": option("ignore", name) for name in recipe.ignore}
    given |= {f"column {name}": f"the recipe's settings for {name!r}" for name in recipe.columns}
    rest = structs.asdict(structs.replace(recipe, similarity=structs.replace(recipe.similarity, max_concepts=None)))
    handled = {*_OF_ONE_FILE, *_OPTIONS, "ignore", "columns", "taxonomy"}
    return given | {key: f"the recipe's `{key}`" for key in rest if key not in handled and rest[key] != plain[key]}


def dropped(earlier: Hierarchy, earlier_size: SizeOptions, later: Hierarchy, later_size: SizeOptions) -> list[str]:
    now = _given(later, later_size)
    lost = [text for key, text in _given(earlier, earlier_size).items() if key not in now]
    was, still = (isinstance(each, Editable) and each.is_reshaped for each in (earlier, later))
    lost += ["an imported vocabulary"] if earlier.given_words and not later.given_words else []
    return lost + (["the concepts that you added, changed or retired"] if was > still else [])
