from pathlib import Path

import pytest

from branchseed import UsageError
from branchseed.explore.project import project_of


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pyproject.toml", "[tool.pytest.ini_options]\npythonpath = \"src 'my lib'\""),
        ("pyproject.toml", '\ufeff[tool.pytest]\r\npythonpath = ["src", "my lib"]\r\n'),
        ("pytest.ini", "[pytest]\n; 100% of it\npythonpath =\n  src\n  'my lib'"),
        ("setup.cfg", '[tool:pytest]\npythonpath = src "my lib"'),
    ],
)
def test_pythonpath_is_read_wherever_pytest_reads_it(project, name, text):
    Path(name).write_text(text, "utf-8")
    folders = project_of("tests/new").folders
    assert folders == (str(Path.cwd() / "src"), str(Path.cwd() / "my lib"))


def test_a_broken_file_matters_only_if_it_is_meant_for_pytest(project):
    Path("pyproject.toml").write_bytes(b"[caf\xe9")
    assert project_of("").folders == ()
    Path("tox.ini").write_text("[pytest]\naddopts = -k 'slow")
    with pytest.raises(UsageError, match=r"tox\.ini: No closing quotation\.$"):
        project_of("")
