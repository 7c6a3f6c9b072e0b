import glob
import json
import os
from pathlib import Path

CONFIG = Path("etc") / "depot.json"


def port():
    if not CONFIG.is_file():
        return 80
    settings = json.loads(CONFIG.read_text(encoding="utf-8"))
    if settings.get("port", 0) > 1024:
        return settings["port"]
    return 8080


def owner(name):
    try:
        with open(name) as stream:
            record = json.load(stream)
    except FileNotFoundError:
        return "nobody"
    except json.JSONDecodeError:
        return "broken"
    return "root" if record["uid"] == 0 else "user"


def entries(name: str):
    count = 0
    with open(name, encoding="utf-8") as stream:
        if stream.readline().strip() != "[depot]":
            return None
        for line in stream:
            if "=" in line:
                count += 1
    return count


def is_archive(path: Path):
    if path.suffix == ".zip" and path.read_bytes()[:2] == b"PK":
        return True
    return False


def kind(path):
    if path.is_dir():
        return "folder"
    if path.exists() and path.stat().st_size > 3:
        return "file"
    return "little"


def has_notes(folder: str):
    for name in os.listdir(folder):
        if name.endswith(".md") and os.path.isfile(os.path.join(folder, name)):
            return True
    return False


def first_log(folder: Path):
    for path in folder.glob("*.log"):
        if "ERROR" in path.read_text():
            return path.name
    return None


def plugins():
    return "some" if glob.glob("plugins/*.py") else "none"


def nested(top: str):
    for _, folders, _ in os.walk(top):
        if folders:
            return True
    return False


def profile():
    path = Path.home() / ".depot" / "profile"
    if path.exists() and path.read_text().startswith("admin"):
        return "admin"
    if os.path.isdir(os.path.expanduser("~/depot")):
        return "user"
    return "guest"


def copy(source: str, target: str):
    if not os.path.exists(source):
        return "missing"
    if os.path.exists(target):
        return "in the way"
    os.rename(source, target)
    return "moved"


def saved(folder: Path, text: str):
    folder = folder.resolve()
    if not folder.is_dir():
        folder.mkdir(parents=True)
    with open(folder / "note.txt", "a") as stream:
        stream.write(text)
    if (folder / "note.txt").read_text() == "done":
        return True
    return False


def has_tests(root: Path):
    for path in root.rglob("*.py"):
        if path.name.startswith("test_"):
            return True
    return False


def links(path: Path):
    return "both" if path.is_symlink() and os.path.islink("latest") else "fewer"


def secret(name: str):
    try:
        with open(name) as stream:
            text = stream.read()
        os.remove(name)
        return text + Path("suffix").read_text()
    except PermissionError:
        return None


def is_script(name: str):
    with open(name) as stream:
        if stream.read(2) != "#!":
            return False
        stream.seek(0)
        return "yes" if stream.read().endswith("sh") else "no"
