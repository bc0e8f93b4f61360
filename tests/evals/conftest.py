import pytest

from tests.support.trials import write_rowan


@pytest.fixture
def rowan(tmp_path):
    return write_rowan(tmp_path / "rowan")
