"""What the standard library reads from outside. A test may patch these, and any other package.

A process, a connection or a long wait needs no row: the sandbox refuses it, and the call that led
there is then patched. A row can still say what such a call gives.
"""

from typing import NamedTuple


class Source(NamedTuple):
    kind: str = ""
    """Of the value, or of a function's result, as `wishes.blank` takes it."""
    bounds: tuple[float, float] | None = None


# By dotted name. A module's row is for all of its functions.
SOURCES = {
    "getpass": Source("str"),
    "grp": Source("object"),
    "locale": Source(),
    "os.cpu_count": Source("int"),
    "os.get_terminal_size": Source(),
    "os.getegid": Source("int"),
    "os.geteuid": Source("int"),
    "os.getgid": Source("int"),
    "os.getlogin": Source("str"),
    "os.getpid": Source("int"),
    "os.getuid": Source("int"),
    "os.isatty": Source("bool"),
    "os.name": Source("str"),
    "os.path.getmtime": Source("float"),
    "os.path.getsize": Source("int"),
    "os.path.islink": Source("bool"),
    "os.path.ismount": Source("bool"),
    "os.readlink": Source("str"),
    "os.statvfs": Source("object"),
    "os.system": Source("int"),
    "os.uname": Source(),
    "platform": Source(),
    "pwd": Source(),
    "random.choice": Source(),
    "random.randint": Source("int"),
    "random.random": Source("float", (0.0, 0.999)),
    "random.randrange": Source("int"),
    "random.uniform": Source("float"),
    "secrets": Source(),
    "select": Source(),
    "shutil.disk_usage": Source(),
    "shutil.get_terminal_size": Source(),
    "shutil.which": Source("str"),
    "socket.getfqdn": Source("str"),
    "socket.gethostname": Source("str"),
    "subprocess.call": Source("int"),
    "subprocess.check_output": Source("str"),
    "sys.argv": Source("list str"),
    "sys.platform": Source("str"),
    "sys.stderr.isatty": Source("bool"),
    "sys.stdin.isatty": Source("bool"),
    "sys.stdout.isatty": Source("bool"),
    "termios": Source(),
    "time.monotonic": Source("float"),
    "time.perf_counter": Source("float"),
    "tty": Source(),
    "uuid.uuid4": Source(),
}

INFALLIBLE = frozenset(
    (
        "builtins",
        "collections",
        "contextlib",
        "copy",
        "datetime",
        "functools",
        "genericpath",
        "itertools",
        "logging",
        "math",
        "operator",
        "pathlib",
        "posixpath",
        "re",
        "sys",
        "traceback",
        "typing",
        "warnings",
    )
)
"""No test makes these fail. Any other function may be patched to raise what the code catches."""


def source_for(name: str) -> Source | None:
    return SOURCES.get(name) or SOURCES.get(name.partition(".")[0])
