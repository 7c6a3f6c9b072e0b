"""Starts Pynguin so that each search, in whichever process, gets a `Seeder`."""

import functools
import os
import sys
from dataclasses import dataclass
from typing import Any
from unittest import mock

import pynguin.cli
import pynguin.configuration as config
from pynguin.ga.generationalgorithmfactory import TestSuiteGenerationAlgorithmFactory
from pynguin.generator import set_configuration
from pynguin.master_worker import master, worker

from branchseed import Engine, UsageError, _native
from branchseed.explore.errors import ExploreError
from branchseed.explore.sandbox.loading import locate
from branchseed.pynguin.repairs import repair_instrumentation
from branchseed.pynguin.seeder import Seeder

_assemble = TestSuiteGenerationAlgorithmFactory.get_search_algorithm_with_strategy


@dataclass(frozen=True, slots=True)
class Places:
    """Absolute, since the module under test may change the current folder."""

    source: str
    store: str


def run(arguments: list[str], source: str, store: str) -> int:
    """Pynguin's own exit status."""

    def configure(configuration: config.Configuration) -> None:
        if configuration.algorithm is config.Algorithm.LLM:
            raise UsageError("--algorithm LLM runs no search to seed; choose another algorithm.")
        set_configuration(configuration)
        places = _places(configuration, source, store)
        _attach(places)
        # A worker that is spawned, and not forked, starts from a clean Pynguin.
        master.worker_main = functools.partial(_work, places)

    with mock.patch.object(pynguin.cli, "set_configuration", configure):
        return int(pynguin.cli.main(["branchseed pynguin", *arguments]))


def _work(places: Places, *arguments: Any) -> None:
    _attach(places)
    worker.worker_main(*arguments)


def _attach(places: Places) -> None:
    def assemble(factory: TestSuiteGenerationAlgorithmFactory, strategy: Any) -> Any:
        algorithm = _assemble(factory, strategy)
        algorithm.add_search_observer(Seeder(algorithm, places.source, places.store))
        return algorithm

    repair_instrumentation()
    TestSuiteGenerationAlgorithmFactory.get_search_algorithm_with_strategy = assemble


def _places(configuration: config.Configuration, source: str, store: str) -> Places:
    project = configuration.project_path
    if source and (file := _module_file(configuration)):
        Engine(source, None).branches(file)  # Raises here, where the error is one sentence.
    if not store:
        usual = (_native.default_store(), os.path.join(project, ".branchseed"))
        store = next(filter(os.path.isdir, usual), "")
    return Places(os.path.abspath(source or project), store and os.path.abspath(store))


def _module_file(configuration: config.Configuration) -> str:
    """Found without importing it. Pynguin has its own words for a module that is not there."""
    with mock.patch.object(sys, "path", [configuration.project_path, *sys.path]):
        try:
            return locate(configuration.module_name)
        except (ExploreError, ValueError):
            return ""
