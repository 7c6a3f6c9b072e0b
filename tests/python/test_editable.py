"""A project that pip has installed as editable is traced and explored from any folder."""

import json
import os
import site
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

CART = """\
import zlib

from {package}.limits import MOST

CODE = str(zlib.crc32(open(__file__, "rb").read()))


def check(code: str, count: int):
    if count == MOST + 1:
        return "too many"
    if code == CODE:
        return "in"
"""
PROJECT = '[project]\nname = "shop"\nversion = "1"\n'
SETUPTOOLS = (
    '[build-system]\nrequires = ["setuptools==80.9.0"]\nbuild-backend = "setuptools.build_meta"\n'
)
HATCH = '[build-system]\nrequires = ["hatchling==1.27.0"]\nbuild-backend = "hatchling.build"\n'

# A package, its folder, and its pyproject.toml. For a flat layout setuptools installs an import
# hook, and the others add the folder to the path.
LAYOUTS = {
    "src": ("shop", "src/shop", SETUPTOOLS),
    "flat": ("shop", "shop", SETUPTOOLS + '[tool.setuptools]\npackages = ["shop"]\n'),
    "namespace": (
        "acme.shop",
        "acme/shop",
        SETUPTOOLS + '[tool.setuptools]\npackages = ["acme.shop"]\n',
    ),
    "hatch": ("shop", "src/shop", HATCH),
}


@pytest.mark.parametrize(("package", "folder", "settings"), LAYOUTS.values(), ids=LAYOUTS)
def test_an_editable_install(tmp_path, program, package, folder, settings):
    project, elsewhere = tmp_path / "project", tmp_path / "elsewhere"
    (project / folder).mkdir(parents=True)
    elsewhere.mkdir()
    (project / "pyproject.toml").write_text(PROJECT + settings)
    (project / folder / "__init__.py").touch()
    (project / folder / "limits.py").write_text("MOST = 7000\n")
    (project / folder / "cart.py").write_text(CART.format(package=package))

    # The project's environment lies inside it, and borrows branchseed and pip from this one.
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", project / "sandbox"], check=True)
    [packages] = project.glob("sandbox/lib/*/site-packages")
    (packages / "outer.pth").write_text("\n".join(site.getsitepackages()))
    python = project / "sandbox" / "bin" / "python"
    subprocess.run([python, "-m", "pip", "install", "--quiet", "--editable", project], check=True)

    def run(*command):
        variables = os.environ | {"BRANCHSEED_PYTHON": str(python)}
        return subprocess.check_output(command, cwd=elsewhere, env=variables, text=True)

    def result_of(call):
        return run(python, "-c", f"from {package}.cart import *; print({call})").strip()

    def best_call(line):
        target = f"{project / folder}/cart.py:{line}"
        return json.loads(run(program, "seeds", target, "--source", project, "--json"))["seeds"][0][
            "call"
        ]

    assert json.loads(run(program, "index", "--source", project, "--json"))["files"] == 3
    assert result_of(best_call(9)) == "too many"
    use = f"from {package}.cart import check; check('', 0)"
    run(program, "trace", "--source", project, "--", python, "-c", use)
    assert result_of(best_call(11)) == "in"

    report = json.loads(run(program, "explore", f"{package}.cart", "-o", "test_cart.py", "--json"))
    assert (report["goals"], report["missed"]) == (4, [])
    assert "passed" in run(python, "-m", "pytest", "-q", "test_cart.py")
