import pytest

from tests.support.projects import Repository


@pytest.fixture
def fresh(user):
    return Repository(user)


@pytest.fixture
def repo(fresh):
    fresh.ok("enable")
    return fresh


@pytest.fixture
def installed(real):
    repository = Repository(real)
    repository.ok("enable")
    return repository
