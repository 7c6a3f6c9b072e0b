import configparser
import csv
import json
import shutil
from pathlib import Path

import tomllib
import yaml


def open_orders(name):
    with open(name, newline="") as stream:
        for row in csv.DictReader(stream):
            if row["state"] == "open" and int(row["count"]) > 9:
                return row
    return None


def has_total(name: str):
    with open(name) as stream:
        for row in csv.reader(stream, delimiter=";"):
            if len(row) == 3 and row[2] == "total":
                return True
    return False


def workers(name: str):
    parser = configparser.ConfigParser()
    parser.read(name)
    if "depot" not in parser:
        return 1
    if parser.getint("depot", "workers", fallback=0) > 3:
        return 3
    return 0 if parser["depot"].getboolean("paused") else 2


def is_strict(path: Path):
    with path.open("rb") as stream:
        table = tomllib.load(stream)
    if table.get("tool", {}).get("level") == "strict":
        return True
    return False


def replicas(path: Path):
    plan = yaml.safe_load(path.read_text())
    if plan and plan["replicas"] > 3:
        return True
    return False


def saved(count: int, path: Path):
    if path.exists():
        shutil.copy(path, "backup")
    with open(path, "w") as stream:
        json.dump({"count": count}, stream)
    if json.loads(path.read_text())["count"] == 5:
        return True
    return False
