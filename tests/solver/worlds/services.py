import json
import platform
import shutil
import socket
import subprocess
import urllib.error
from subprocess import PIPE, Popen, check_output
from urllib.request import urlopen

import requests

SESSION = requests.Session()
SESSION.headers.update({"Accept": "application/json"})


def publish():
    if shutil.which("depot") is None:
        return "not installed"
    status = subprocess.run(["depot", "status"], capture_output=True, text=True, check=False)
    if status.returncode != 0 or "dirty" in status.stdout:
        return "not ready"
    if subprocess.run(["depot", "push"], check=False).returncode == 3:
        return "refused"
    return "published"


def version():
    try:
        output = check_output(["depot", "--version"], timeout=5)
    except subprocess.CalledProcessError as error:
        return "usage" if error.returncode == 2 else "broken"
    except subprocess.TimeoutExpired:
        return "hung"
    except OSError:
        return "missing"
    return "new" if output.decode().startswith("2.") else "old"


def warns():
    with Popen(["depot", "check"], stdout=PIPE, stderr=PIPE, text=True) as child:
        _, errors = child.communicate()
    if "warning" in errors:
        return True
    return False


def stock(item: str):
    try:
        reply = requests.get("http://depot.invalid/stock", params={"item": item}, timeout=1)
        reply.raise_for_status()
        body = reply.json()
    except requests.Timeout:
        return "slow"
    except requests.exceptions.HTTPError as error:
        return "unknown" if error.response.status_code == 404 else "failed"
    except requests.RequestException:
        return "down"
    if reply.headers.get("X-Cache") == "stale":
        return "stale"
    return "plenty" if body.get("count", 0) > 99 else "few"


def ordered():
    for attempt in range(3):
        if SESSION.post("http://depot.invalid/orders").ok:
            return "again" if attempt else "at once"
    return "never"


def health():
    try:
        with urlopen("http://depot.invalid/health") as reply:
            state = json.load(reply)
    except urllib.error.HTTPError as error:
        return "busy" if error.code == 503 else "failed"
    except urllib.error.URLError:
        return "down"
    return "well" if state.get("status") == "green" else "ill"


def opener():
    return "open" if platform.system() == "Darwin" else "xdg-open"


def greets(host: str):
    try:
        with socket.create_connection((host, 25), timeout=1) as connection:
            return "smtp" if connection.recv(3) == b"220" else "other"
    except OSError:
        return "closed"


def is_unchanged():
    reply = requests.head("http://depot.invalid/stock", timeout=1)
    if reply.status_code in (204, 304) or reply.status_code < 200:
        return reply.text
    return None
