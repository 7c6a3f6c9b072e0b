import pytest

from . import ast_oracle


@pytest.fixture
def parse(driver, tmp_path):
    """The driver's answer for a source, which is text or bytes."""

    def run(source, *options):
        path = tmp_path / "source.py"
        path.write_bytes(source.encode() if isinstance(source, str) else source)
        [answer] = ast_oracle.dump(driver("extractor_dump"), [path], *options)
        return answer

    return run


@pytest.fixture
def agrees(parse):
    """Asserts that a source is read as this Python reads it."""

    def check(source):
        data = source.encode() if isinstance(source, str) else source
        assert ast_oracle.python_error(data) is None
        assert ast_oracle.difference(data, parse(data)) is None

    return check
