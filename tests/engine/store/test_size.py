"""Large stores are read in bounded memory, with few descriptors, and whole."""

import random
import resource
import subprocess
import sys

import pytest

# A child of the test would count the test's own memory as its peak.
PEAK = """\
import os, subprocess, sys
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(status, usage.ru_maxrss)
"""


def peak_megabytes(shop, *words):
    def few_descriptors():
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))

    command = [sys.executable, "-S", "-c", PEAK, shop.folder.program, *words]
    printed = subprocess.check_output(command, cwd=shop.path, preexec_fn=few_descriptors)
    status, kilobytes = map(int, printed.split())
    assert status == 0
    return kilobytes / 1024


def test_thousands_of_logs_and_a_long_one(shop):
    small = peak_megabytes(shop, "branches")
    for number in range(3000):
        shop.log(shop.seen(number))
    shop.log(shop.record(0, shop.ship, True, "x" * 1000) * 60_000)
    expected = {("", number) for number in range(3000 - 16, 3000)}
    assert peak_megabytes(shop, "branches") < small + 20
    assert shop.codes() == expected
    assert peak_megabytes(shop, "compact") < small + 20
    assert shop.codes() == expected
    assert len(shop.payloads()) == 17


@pytest.mark.parametrize("order", [1, -1])
def test_a_repeat_counts_if_it_is_newer_or_of_another_context(shop, order):
    first = shop.seen("again", "a")
    others = [shop.seen(number, "a") for number in range(20)]
    for records in [[first, *others], [shop.seen("again", "b")], [shop.seen("again", "a")]][
        ::order
    ]:
        shop.log(*records)
    assert shop.codes() == {("a", "again"), ("b", "again"), *(("a", n) for n in range(5, 20))}


@pytest.mark.parametrize("seed", range(3))
def test_reading_in_parts_splits_no_record(shop, seed):
    """Some records are longer than a part, some hold a log, and some have a wrong length."""
    rng = random.Random(seed)
    inner = shop.record(0, shop.ship, True, "inside a value")
    sound, bad, log = [], [], []
    for number in range(60):
        size = rng.choice([10, 1000, 100_000, 2_500_000 if number == 30 else 5])
        sound.append(shop.record(50, number, inner * (size // len(inner)), ""))
        log.append(sound[-1])
        if rng.random() < 0.2:
            bad.append(inner[:12] + rng.randrange(100, 1 << 21).to_bytes(4, "big") + inner[16:])
            log.append(bad[-1])
    shop.log(*log)
    with pytest.warns(RuntimeWarning, match="were moved to"):
        shop.engine().compact()
    assert sorted(payload[1] for payload in shop.payloads()) == list(range(60))
    assert [path.read_bytes() for path in shop.store.glob("damaged/*.bin")] == [b"".join(bad)]
