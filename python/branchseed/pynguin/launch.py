"""Starts Pynguin so that each search, in whichever process, gets a `Seeder`."""

import functools
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest import mock

import pynguin.cli
import pynguin.configuration as config
from pynguin.ga.generationalgorithmfactory import TestSuiteGenerationAlgorithmFactory
from pynguin.generator import set_configuration
from pynguin.master_worker import master, worker

from branchseed import Engine, UsageError, _native
from branchseed.generation.modules import file_of
from branchseed.pynguin.output import destination, guard_output
from branchseed.pynguin.repairs import repair_instrumentation
from branchseed.pynguin.seeder import Seeder

_assemble = TestSuiteGenerationAlgorithmFactory.get_search_algorithm_with_strategy


@dataclass(frozen=True, slots=True)
class Places:
    """Absolute, since the module under test may change the current folder."""

    source: str
    store: str
    module: str


def run(arguments: list[str], source: str, store: str, force: bool) -> int:
    """Pynguin's own exit status."""

    def configure(configuration: config.Configuration) -> None:
        if configuration.algorithm is config.Algorithm.LLM:
            raise UsageError("--algorithm LLM runs no search to seed; choose another algorithm.")
        set_configuration(configuration)
        places = _places(configuration, source, store)
        output = configuration.test_case_output
        if output.export_strategy is config.ExportStrategy.PY_TEST:
            name = f"test_{configuration.module_name.rpartition('.')[2]}.py"
            destination(Path(output.output_path, name), force, places.module)
        _attach(places, force)
        # A worker that is spawned, and not forked, starts from a clean Pynguin.
        master.worker_main = functools.partial(_work, places, force)

    with mock.patch.object(pynguin.cli, "set_configuration", configure):
        return int(pynguin.cli.main(["branchseed pynguin", *arguments]))


def _work(places: Places, force: bool, *arguments: Any) -> None:
    _attach(places, force)
    worker.worker_main(*arguments)


def _attach(places: Places, force: bool) -> None:
    def assemble(factory: TestSuiteGenerationAlgorithmFactory, strategy: Any) -> Any:
        algorithm = _assemble(factory, strategy)
        algorithm.add_search_observer(Seeder(algorithm, places.source, places.store))
        return algorithm

    repair_instrumentation()
    guard_output(force, places.module)
    TestSuiteGenerationAlgorithmFactory.get_search_algorithm_with_strategy = assemble


def _places(configuration: config.Configuration, source: str, store: str) -> Places:
    project = configuration.project_path
    file = file_of(configuration.module_name, [project, *sys.path])
    if source and file:
        Engine(source, None).branches(file)  # Raises here, where the error is one sentence.
    if not store:
        usual = (_native.default_store(), os.path.join(project, ".branchseed"))
        store = next(filter(os.path.isdir, usual), "")
    return Places(os.path.abspath(source or project), store and os.path.abspath(store), file)
