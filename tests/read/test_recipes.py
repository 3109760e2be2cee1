import pytest

from ontostore.errors import InputError
from ontostore.read import read_recipe


@pytest.fixture
def recipe(tmp_path):
    def parse(text, **options):
        (tmp_path / "r.toml").write_text(text, "utf-8-sig")
        return read_recipe(tmp_path / "r.toml", **options)

    return parse


def test_a_recipe(recipe):
    parsed = recipe("[similarity]\ntolerance = 0.7\n[columns]\na = { range = [1, 5] }\nb.cuts = [2024-01-31]\n")
    assert (parsed.similarity.tolerance, parsed.column("A").range) == (0.7, (1, 5))
    assert parsed.column("b").cuts == ("2024-01-31",)
    assert read_recipe(parsed) == parsed


def test_options_take_the_place_of_the_file(recipe):
    parsed = recipe('id = "a"\nlabel = "b"\nignore = ["c", "d"]', label="c", ignore=["a"])
    assert (parsed.id, parsed.label, parsed.ignore) == (None, "c", ("d", "a"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('lable = "a"', "no key 'lable'. Did you mean 'label'"),
        ("[columns.a]\ncut = [1]", r"\[columns.a\].*Did you mean 'cuts'"),
        ("[similarity]\ntolerence = 1", "Did you mean 'tolerance'"),
        ('[columns.a]\nscale = "ordnal"', "Did you mean 'ordinal'"),
        ("[columns.a]\ncuts = [2, 1]", "rising order"),
        ("[columns.a]\ncuts = [nan]", "rising order"),
        ("[columns.a]\ncuts = []", "rising order"),
        ("[columns.a]\nbins = 1", "column 'a'.*bins"),
        ('[columns.a]\norder = ["x", "x"]', "each once"),
        ('ignore = "a"', "ignore"),
        ("id = ", "not valid TOML.*"),
        ("a = " + "[" * 5000, "not valid TOML"),
    ],
)
def test_a_mistake_is_named(recipe, text, message):
    with pytest.raises(InputError, match=message):
        recipe(text)
