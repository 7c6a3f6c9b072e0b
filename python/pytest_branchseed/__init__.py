"""pytest's entry point. Every pytest run loads it, so it imports branchseed only when asked to."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from argparse import Namespace

_NAME = "branchseed-recording"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("branchseed", "recording operands for branchseed")
    group.addoption(
        "--branchseed", action="store_true", help="Record operands, with one context for each test."
    )
    group.addoption(
        "--branchseed-source",
        metavar="PATH",
        help="The folder or file that --branchseed records (default: [tool.branchseed]'s, or .).",
    )
    group.addoption(
        "--branchseed-store",
        metavar="DIR",
        help="Where --branchseed writes (default: [tool.branchseed]'s, or .branchseed).",
    )


def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """Runs before pytest's own, since a conftest.py may import the source."""
    _start(early_config, early_config.known_args_namespace)


def pytest_configure(config: pytest.Config) -> None:
    """For a plugin that was loaded late, as by a conftest.py's `pytest_plugins`."""
    _start(config, config.option)


def _start(config: pytest.Config, options: Namespace) -> None:
    if not options.branchseed or options.help or config.pluginmanager.has_plugin(_NAME):
        return
    from pytest_branchseed.recording import Recording

    recording = Recording(config, options.branchseed_source, options.branchseed_store)
    config.pluginmanager.register(recording, _NAME)
