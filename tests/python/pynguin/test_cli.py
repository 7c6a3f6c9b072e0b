import pytest

from branchseed import _optional
from branchseed.pynguin.cli import main


@pytest.fixture
def arguments(project):
    project.add("small", "def f(n):\n    return 1 if n else 2\n")
    return project.arguments(10)


def test_consent_is_the_users_to_give(project, arguments, monkeypatch, capsys):
    monkeypatch.delenv("PYNGUIN_DANGER_AWARE")
    assert main(arguments) == 2
    assert "set PYNGUIN_DANGER_AWARE if you accept that." in capsys.readouterr().err
    assert not (project.path / "out").exists()


def test_another_version_is_refused_by_name(arguments, monkeypatch, capsys):
    monkeypatch.setattr(_optional.metadata, "version", lambda _: "0.43.0")
    assert main(arguments) == 1
    assert "pynguin>=0.48,<0.49, but 0.43.0 is installed" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["--source", "nowhere"], "There is no 'nowhere'"),
        (["--source", "other"], "small.py"),
        (["--store", "nowhere"], "There is no store 'nowhere'"),
        (["--store"], "expected one argument"),
        (["--algorithm", "LLM"], "runs no search to seed"),
    ],
)
def test_a_wrong_call_gets_one_sentence(project, capfd, more, message):
    project.add("small", "def f(n): pass")
    (project.path / "other").mkdir()
    assert project.run(*more) == 2
    [line] = capfd.readouterr().err.splitlines()
    assert line.startswith("branchseed: ")
    assert message in line


def test_no_arguments_gets_an_example(capsys):
    assert main([]) == 2
    assert "--project-path . --module-name NAME" in capsys.readouterr().err


def test_pynguins_own_failure_is_status_1(project):
    project.module = "absent"
    assert project.run() == 1


def test_only_its_own_unedited_file_is_replaced(project, capfd):
    project.add("small", "def f(n: int):\n    return 1 if n else 2\n")
    file = project.path / "out" / "test_small.py"
    file.parent.mkdir()
    file.write_text("# mine\n")
    assert (project.run(budget=10), project.written) == (2, "# mine\n")
    assert "--force" in capfd.readouterr().err
    assert project.run("--force", budget=10) == 0
    assert "def test_" in project.written
    assert project.run(budget=10) == 0
    file.write_text(project.written + "# mine\n")
    assert project.run(budget=10) == 2
    assert project.written.endswith("# mine\n")
