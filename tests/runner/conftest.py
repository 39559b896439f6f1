import sys

import keyring
import pytest
from support.memory_keyring import MemoryKeyring
from support.packs import command_line
from support.retrieval_server import TOKENS, RetrievalServer

from workbench.vault import secrets


@pytest.fixture
def vault(private_home):
    """A keyring that holds each tenant's token."""
    earlier = keyring.get_keyring()
    keyring.set_keyring(MemoryKeyring())
    for name, token in TOKENS.items():
        secrets.set_secret(name, token)
    yield
    keyring.set_keyring(earlier)


@pytest.fixture
def server(vault):
    with RetrievalServer() as started:
        yield started


@pytest.fixture
def workbench(capsys):
    return command_line(capsys)


@pytest.fixture
def python():
    return lambda code, *arguments: [sys.executable, "-I", "-S", "-c", code, *map(str, arguments)]
