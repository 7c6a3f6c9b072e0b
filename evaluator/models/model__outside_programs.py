"""Child processes. None is started: a seed patches the function that would."""

from typing import Any

from _evaluator import arrange, error, in_part, is_known, outside, put_attribute, untraced
from _outside.replies import failure, may_fail, own_turn, within
from _outside.streams import reader

_PIPE = -1


def _is_set(options: Any, *names: str) -> bool:
    values = [options.get(name) for name in names]
    return any([is_known(value) and bool(untraced(value)) for value in values])


def _started(place: str, options: Any) -> tuple[str, Any]:
    """The call's key, and the exit status."""
    key = own_turn(place)
    if not _is_set(options, "shell"):
        pattern = "FileNotFoundError(2, 'No such file or directory')"
        may_fail(key, place, "FileNotFoundError", pattern)
    if _is_set(options, "timeout"):
        may_fail(key, place, "subprocess.TimeoutExpired", "<subprocess>.TimeoutExpired([], 1)")
    return key, within(outside(key + " status", 0), -64, 255)


def _output(key: str, options: Any, stream: str) -> Any:
    given = options.get(stream)
    if not _is_set(options, "capture_output") and not (
        is_known(given) and untraced(given) == _PIPE
    ):
        return None
    is_text = _is_set(options, "text", "universal_newlines", "encoding", "errors")
    return outside(f"{key} {stream}", "" if is_text else b"")


def _described(failed: Any, status: Any, out: Any, err: Any) -> Any:
    for name, value in (("returncode", status), ("output", out), ("stdout", out), ("stderr", err)):
        put_attribute(failed, name, value)
    return failed


@in_part
class _Completed:
    def __init__(self, status: Any, out: Any, err: Any) -> None:
        self.returncode, self.stdout, self.stderr = status, out, err

    def check_returncode(self) -> None:
        if self.returncode != 0:
            failed = error("subprocess.CalledProcessError")
            raise _described(failed, self.returncode, self.stdout, self.stderr)


def _finished(place: str, options: Any, checks: Any) -> tuple[str, _Completed]:
    key, status = _started(place, options)
    parts = (status, _output(key, options, "stdout"), _output(key, options, "stderr"))
    if checks and status != 0:
        pattern = "<subprocess>.CalledProcessError(%, [], %, %)"
        failed = failure(key, place, "subprocess.CalledProcessError", pattern, *parts)
        raise _described(failed, *parts)
    return key, _Completed(*parts)


def run(place: str, /, *_command: Any, **options: Any) -> Any:
    key, done = _finished(place, options, options.get("check"))
    pattern = "<subprocess>.CompletedProcess([], returncode=%, stdout=%, stderr=%)"
    arrange(key, "reply", place, pattern, done.returncode, done.stdout, done.stderr)
    return done


def call(place: str, /, *_command: Any, **options: Any) -> Any:
    key, status = _started(place, options)
    arrange(key, "reply", place, "%", status)
    return status


def check_call(place: str, /, *_command: Any, **options: Any) -> int:
    key, _ = _finished(place, options, True)
    arrange(key, "reply", place, "0")
    return 0


def check_output(place: str, /, *_command: Any, **options: Any) -> Any:
    key, done = _finished(place, {**options, "stdout": _PIPE}, True)
    arrange(key, "reply", place, "%", done.stdout)
    return done.stdout


def which(place: str, /, *_command: Any, **_options: Any) -> Any:
    key = own_turn(place)
    found = outside(key + " path", "/usr/bin/program") if outside(key, True) else None
    arrange(key, "reply", place, "%", found)
    return found


@in_part
class Process:
    """subprocess.Popen, for a process that has ended by the time that anyone asks."""

    def __init__(self, place: str, /, *_command: Any, **options: Any) -> None:
        key, self.returncode = _started(place, options)
        self._model_outputs = _output(key, options, "stdout"), _output(key, options, "stderr")
        pattern = (
            "<unittest.mock>.Mock(returncode=%, wait=lambda *_, **__: %, poll=lambda: %, "
            "communicate=lambda *_, **__: %, __enter__=lambda self: self, __exit__=lambda *_: None"
        )
        parts = [self.returncode, self.returncode, self.returncode, self._model_outputs]
        for name, output in zip(("stdout", "stderr"), self._model_outputs):
            bare = untraced(output)
            stream = "<io>.StringIO(%)" if isinstance(bare, str) else "<io>.BytesIO(%)"
            pattern += f", {name}=" + ("%" if bare is None else stream)
            parts.append(output)
            setattr(self, name, None if bare is None else reader(output))
        arrange(key, "reply", place, pattern + ")", *parts)

    def communicate(self, *_positional: Any, **_named: Any) -> Any:
        return self._model_outputs

    def wait(self, *_positional: Any, **_named: Any) -> Any:
        return self.returncode

    def poll(self) -> Any:
        return self.returncode

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *_exception: Any) -> None:
        return None
