"""The message for an optional package that is missing, or of another version."""

import pytest

from branchseed._optional import require


@pytest.fixture
def install(tmp_path, monkeypatch):
    def write(version):
        folder = tmp_path / f"gadget-{version}.dist-info"
        folder.mkdir()
        (folder / "METADATA").write_text(f"Name: gadget\nVersion: {version}\n")
        monkeypatch.syspath_prepend(tmp_path)

    return write


@pytest.mark.parametrize("version", ["4.9", "4.9.0", "4.10.2", "4.12.0rc1"])
def test_a_supported_version_passes(install, version):
    install(version)
    require("gadget", at_least="4.9.0", below="5")


@pytest.mark.parametrize("version", ["4.8.9", "5.0", "5.0.0a1", "10.0"])
def test_another_version_is_named_with_the_supported_ones(install, version):
    install(version)
    with pytest.raises(ImportError, match=f"gadget>=4.9,<5, but {version} is installed"):
        require("gadget", at_least="4.9", below="5")


def test_a_missing_package_says_what_to_install():
    with pytest.raises(ImportError, match=r"not installed; run `pip install 'gadget>="):
        require("gadget", at_least="4.9", below="5")


def test_a_package_that_this_python_cannot_have(install):
    with pytest.raises(ImportError, match=r"^gadget needs Python 4\.2 or later, and this is 3\.1"):
        require("gadget", at_least="4.9", below="5", python=(4, 2))
