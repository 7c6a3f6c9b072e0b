"""Which of three services' planted faults Schemathesis finds, with the hooks and without them.

Both arms have the application in process, which turns Schemathesis's constant pool on. They run
every phase and mode, and go on after a failure. Nothing is recorded.
"""

import argparse
import contextlib
import csv
import logging
import multiprocessing
import statistics
import sys
import tempfile
from pathlib import Path

import planted

RESULTS = Path(__file__).resolve().parents[1] / "results" / "web.csv"
ARMS = ("stock", "hooks")


def run(service: str, arm: str, seed: int, examples: int) -> dict:
    import schemathesis
    from schemathesis.engine import events, from_schema

    logging.disable(logging.CRITICAL)
    config = schemathesis.Config.from_dict(
        {
            "seed": seed,
            "continue-on-failure": True,
            "generation": {"max-examples": examples, "database": "none", "no-shrink": True},
            "checks": {"enabled": False, "not_a_server_error": {"enabled": True}},
        }
    )
    met: set[str] = set()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        is_asgi = planted.FRAMEWORKS[service] == "FastAPI"
        loader = schemathesis.openapi.from_asgi if is_asgi else schemathesis.openapi.from_wsgi
        schema = loader("/openapi.json", planted.load(service, met), config=config)
        if arm == "hooks":
            from branchseed import Engine
            from branchseed.schemathesis import install

            install(Engine(planted.SERVICES / service, store=None))
        requests = []  # The hooks' own count too.
        schema.hooks.register_hook_with_name(
            lambda _context, case, _response: requests.append(case.id), "after_call"
        )
        for event in from_schema(schema).execute():
            if isinstance(event, events.NonFatalError | events.FatalError):
                print(f"{service} {arm}: {event!r:.400}", file=sys.stderr)
    row = {"service": service, "arm": arm, "seed": seed, "examples": examples}
    return {**row, "requests": len(requests), "faults": "|".join(sorted(met))}


def table(rows: list[dict]) -> str:
    lines = ["| Service | Arm | Faults of 10, by seed | Mean requests |", "|---|---|---|---|"]
    for service, arm in dict.fromkeys((row["service"], row["arm"]) for row in rows):
        own = [row for row in rows if (row["service"], row["arm"]) == (service, arm)]
        counts = ", ".join(str(len(list(filter(None, row["faults"].split("|"))))) for row in own)
        requests = statistics.mean(int(row["requests"]) for row in own)
        name = f"{service} ({planted.FRAMEWORKS[service]})"
        lines.append(f"| {name} | {arm} | {counts} | {requests:,.0f} |")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("services", nargs="*", default=list(planted.MODULES))
    parser.add_argument("--max-examples", type=int, default=100)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--arms", nargs="+", choices=ARMS, default=ARMS)
    parser.add_argument("--output", type=Path, default=RESULTS)
    options = parser.parse_args()
    runs = [
        (service, arm, seed, options.max_examples)
        for service in options.services
        for arm in options.arms
        for seed in options.seeds
    ]
    rows = []
    for each in runs:
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            rows.append(pool.apply(run, each))
        found = rows[-1]["faults"].split("|")
        missed = [fault for fault in planted.faults_of(each[0]) if fault not in found]
        print(*each[:3], f"{rows[-1]['requests']} requests, missed {missed}", flush=True)
    with options.output.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    print(table(rows))


if __name__ == "__main__":
    main()
