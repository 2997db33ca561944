import pytest

from backpost.library import Library


@pytest.fixture
def library():
    """The default library, which the commands use too."""
    with Library() as opened:
        yield opened
