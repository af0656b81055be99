"""`verify lsp`."""

from __future__ import annotations

from argparse import Namespace

from verify.cli.console import Console
from verify.cli.delivery import settings_of
from verify.lsp.server import serve
from verify.project.config import Configs


def execute(arguments: Namespace, console: Console) -> int:
    Configs(arguments.config)  # refuses a bad one now, while there is a terminal to say so
    return serve(settings_of(arguments), arguments.config, arguments.suspects, arguments.cache)
