import pytest

from tests.cluster.machines import Machines


@pytest.fixture(scope="session")
def _machines(tmp_path_factory):
    machines = Machines(tmp_path_factory.mktemp("cluster"))
    yield machines
    machines.stop()


@pytest.fixture
def cluster(_machines):
    """A scheduler with two workers. Those that a test kills are replaced for the next."""
    _machines.staff(2)
    return _machines


@pytest.fixture
def bare_cluster(tmp_path):
    """A scheduler with no workers, which gives up on a task at its first dead worker."""
    machines = Machines(tmp_path, allowed_failures=0)
    yield machines
    machines.stop()
