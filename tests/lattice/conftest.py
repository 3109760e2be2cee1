import pytest

from ontostore import kernels
from ontostore.enumeration.fast.root import lay_out


@pytest.fixture
def machine_code():
    """Even a tiny context takes the compiled path, as it does after a large one."""
    kernels.compiled(lay_out)


@pytest.fixture(params=["interpreted", "compiled"])
def either_path(request, monkeypatch):
    if request.param == "compiled":
        yield request.getfixturevalue("machine_code")
    else:
        monkeypatch.setattr(kernels, "_loaded", {})
        yield
        assert not kernels._loaded
