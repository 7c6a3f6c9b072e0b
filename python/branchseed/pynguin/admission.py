"""Hands tests that have been run to a search, in the way that its algorithm keeps tests."""

from typing import Any

import pynguin.configuration as config
from pynguin.ga.algorithms.abstractmosaalgorithm import AbstractMOSAAlgorithm
from pynguin.ga.testcasechromosome import TestCaseChromosome
from pynguin.ga.testsuitechromosome import TestSuiteChromosome

_MOST_NEWCOMERS = 40  # Per generation. Ranking a population takes quadratic time.
_WITH_ARCHIVE = (config.Algorithm.MIO, config.Algorithm.RANDOM_TEST_CASE_SEARCH)


class Admission:
    def __init__(self, algorithm: Any) -> None:
        self._algorithm = algorithm
        self._pioneers: list[TestCaseChromosome] = []

    def admit(
        self,
        pioneers: list[TestCaseChromosome],
        others: list[TestCaseChromosome],
        best: TestSuiteChromosome,
    ) -> None:
        """`pioneers` were the first to cover something. Nothing is run again."""
        algorithm, settings = self._algorithm, config.configuration
        tests = others + pioneers
        if isinstance(algorithm, AbstractMOSAAlgorithm):
            self._into_population(algorithm, tests)
        elif settings.algorithm in _WITH_ARCHIVE or (
            settings.algorithm is config.Algorithm.WHOLE_SUITE
            and settings.search_algorithm.use_archive
        ):
            algorithm.archive.update(tests)
            best.add_test_case_chromosomes(pioneers)  # Whole-suite search returns this very suite.
        else:
            # The best suite is all that these keep, and the next may lack what this one had.
            self._pioneers += pioneers
            held = {each.test_case for each in best.test_case_chromosomes}
            missing = [each.clone() for each in self._pioneers if each.test_case not in held]
            best.add_test_case_chromosomes(missing)

    @staticmethod
    def _into_population(algorithm: Any, tests: list[TestCaseChromosome]) -> None:
        if not tests:
            return
        population = algorithm._population
        if manager := getattr(algorithm, "_goals_manager", None):
            manager.update(tests)
            population += tests[-_MOST_NEWCOMERS:]
        else:
            algorithm.archive.update(tests)
            # MOSA's population keeps whatever size it has, so its worse half makes room.
            if room := min(len(tests), len(population) // 2):
                population[-room:] = tests[-room:]
