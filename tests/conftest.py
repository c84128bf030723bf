import os

import pytest

import fiveboro


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    return fiveboro.generate(tmp_path_factory.mktemp("tiny"), scale="tiny", seed=1).path


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    """FIVEBORO_TEST_SMALL names a folder in which to keep it between runs."""
    folder = os.environ.get("FIVEBORO_TEST_SMALL") or tmp_path_factory.mktemp("small")
    return fiveboro.generate(folder, scale="small").path
