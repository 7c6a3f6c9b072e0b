"""What a build says of its libraries."""

import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LIBRARIES = re.findall(
    r'^  "\S+ ([^/\s]+)\S* ([\w-]+)', (ROOT / "cmake/Dependencies.cmake").read_text(), re.MULTILINE
)


def test_each_library_has_a_notice():
    names = {name for _, name in LIBRARIES} | {
        "jemalloc",
        "nanobind",
        "tree-sitter",
        "tree-sitter-python",
    }
    assert len(names) == 14
    assert names <= {path.stem for path in (ROOT / "licenses").iterdir()}


def test_one_message_names_all_that_is_missing(tmp_path):
    blind = [f"-DCMAKE_FIND_ROOT_PATH_MODE_{kind}=ONLY" for kind in ("INCLUDE", "LIBRARY")]
    blind += [f"-DCMAKE_FIND_ROOT_PATH={tmp_path}", "-DBRANCHSEED_APT=OFF"]
    command = ["cmake", "-S", ROOT, "-B", tmp_path, "-DBRANCHSEED_PYTHON=ON", *blind]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.stderr.count("CMake Error") == 1
    assert "python3-dev" in result.stderr
    assert "apt install " + " ".join(package for package, _ in LIBRARIES) in result.stderr
