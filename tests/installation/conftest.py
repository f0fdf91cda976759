import pytest

from tests.installation.small import linked_installation


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    return linked_installation(tmp_path_factory.mktemp("packages"))
