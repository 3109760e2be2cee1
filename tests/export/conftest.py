import pytest


@pytest.fixture
def stored(store, name, tmp_path):
    """Makes a sample, and gives it back as the store holds it."""

    def stored(sample):
        store.save(name, sample(tmp_path))
        return store.get(name)

    return stored
