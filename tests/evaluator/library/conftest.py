import pytest

from .wire import Library


@pytest.fixture(scope="session")
def library(driver):
    return Library(driver("evaluator_library"))
