"""Libraries that are missing or imported late, and a package's own metadata."""

import subprocess
from pathlib import Path

import pytest

BUS = """
    try:
        import absent_bus
    except ImportError:
        {fallback}

    def state(name: str):
        if absent_bus.is_running(name):
            return "up"
        return "down"
"""


@pytest.mark.parametrize("fallback", ["pass", "absent_bus = None"])
def test_a_missing_optional_library_is_patched_and_is_no_bug(generate, fallback):
    report = generate("services", BUS.format(fallback=fallback), budget=150)
    assert not report.suite.findings()
    assert [each.branch.kind for each in report.missed] == ["except"]
    assert ("create=True" in report.text) == (fallback == "pass")


def test_a_misspelt_name_is_still_a_bug(generate):
    text = "def sign(n: int):\n    if n < 0:\n        return mnius\n    return 1"
    (finding,) = generate("signs", text, budget=50).suite.findings()
    assert finding.exception == "NameError"


def test_a_library_may_register_itself_when_a_function_imports_it(generate, tmp_path, monkeypatch):
    library = tmp_path / "site-packages"
    library.mkdir()
    (library / "registry.py").write_text("FORMATS = {}")
    (library / "plug.py").write_text("import registry\nregistry.FORMATS['plug'] = 1\nSIZE = 7")
    monkeypatch.syspath_prepend(library)
    monkeypatch.setenv("PYTHONPATH", str(library))
    text = """
        import registry

        def fits(n: int):
            from plug import SIZE
            if n > SIZE:
                return "no"
            return "yes"

        def register(name: str):
            import plug
            registry.FORMATS[name] = plug.SIZE
            return name
    """
    report = generate("sizes", text, budget=60)
    assert not report.missed
    assert "register(" not in report.text


def test_the_metadata_of_an_editable_install_is_read_and_its_version_is_not_pinned(
    generate, project, monkeypatch
):
    subprocess.run(["git", "init", "-q"], check=True)
    Path(".gitignore").write_text("*.egg-info\n")
    Path("tool.egg-info").mkdir()
    Path("tool.egg-info/PKG-INFO").write_text("Metadata-Version: 2.1\nName: tool\nVersion: 7.31.4")
    Path("tool.egg-info/entry_points.txt").write_text("[tool.checks]\npassword = os.path:join\n")
    text = """
        from importlib import metadata

        CHECKS = {e.name: e.value for e in metadata.entry_points(group="tool.checks")}
        BANNER = "tool " + metadata.version("tool")

        def check():
            return CHECKS["password"]

        def banner():
            return BANNER
    """
    report = generate("tool", text, budget=30)
    assert not report.made_up
    assert 'check() == "os.path:join"' in report.text
    assert "7.31.4" not in report.text
