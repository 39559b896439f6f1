"""A real GNOME Keyring on a private D-Bus, which knows nothing of the user's own.

with running_secret_service() as service:
    subprocess.run([...], env=os.environ | service.environment)
    service.use(monkeypatch)  # For code that runs in the test's own process.
"""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

_PROGRAMS = ("dbus-daemon", "gnome-keyring-daemon")
_BACKEND = "keyring.backends.SecretService.Keyring"
_PATIENCE_SECONDS = 30

# No service folder is named, so this bus starts nothing by itself, not even an unlock prompt.
_BUS = """<busconfig>
  <type>session</type>
  <listen>{address}</listen>
  <auth>EXTERNAL</auth>
  <policy context="default">
    <allow send_destination="*"/> <allow receive_sender="*"/> <allow own="*"/>
  </policy>
</busconfig>
"""


@dataclass(frozen=True)
class SecretService:
    environment: dict[str, str]
    """What a process needs on top of the usual environment to use this keyring."""
    home: Path

    def use(self, monkeypatch):
        """Until the test ends, this process and its children use this keyring."""
        for name, value in self.environment.items():
            monkeypatch.setenv(name, value)
        choose_backend(monkeypatch, _BACKEND)

    def secrets(self):
        """Every stored value, by its user name, read without the product's code."""
        with self._collection() as collection:
            return {
                item.get_attributes()["username"]: item.get_secret().decode()
                for item in collection.get_all_items()
            }

    def lock(self):
        """For good: nothing here can unlock it again."""
        with self._collection() as collection:
            collection.lock()

    @contextmanager
    def _collection(self):
        from jeepney.io.blocking import open_dbus_connection
        from secretstorage import Collection

        with closing(open_dbus_connection(self.environment["DBUS_SESSION_BUS_ADDRESS"])) as bus:
            yield Collection(bus)


def choose_backend(monkeypatch, name):
    """The keyring library keeps its first choice for the life of the process."""
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", name)
    monkeypatch.setattr("keyring.core._keyring_backend", None)


def running_secret_service():
    """An unlocked, empty keyring. Skips the test where the two programs are not installed."""
    if os.name == "nt":
        from support.credential_manager import private_credentials

        return private_credentials()
    return _gnome_keyring()


@contextmanager
def _gnome_keyring():
    if absent := [program for program in _PROGRAMS if not shutil.which(program)]:
        pytest.skip(f"{' and '.join(absent)} is not installed")
    with ExitStack() as stack:
        # A socket's path is limited to about 100 bytes, which pytest's own folders can exceed.
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="keyring-")))
        address = f"unix:path={home}/bus"
        (home / "bus.conf").write_text(_BUS.format(address=address))
        private = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "XDG_RUNTIME_DIR": str(home),
            "DBUS_SESSION_BUS_ADDRESS": address,
        }
        bus = ["dbus-daemon", "--nofork", "--print-address", f"--config-file={home}/bus.conf"]
        stack.enter_context(_running(bus, private)).stdout.readline()
        keyring = ["gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets"]
        daemon = stack.enter_context(_running(keyring, private))
        daemon.stdin.write(b"the test keyring's password")
        daemon.stdin.close()
        client = {"DBUS_SESSION_BUS_ADDRESS": address, "PYTHON_KEYRING_BACKEND": _BACKEND}
        service = SecretService(client, home)
        _wait_until_it_answers(service, daemon)
        yield service


@contextmanager
def _running(command, environment):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=environment, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def _wait_until_it_answers(service, daemon):
    from secretstorage.exceptions import SecretStorageException

    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            service.secrets()
        except SecretStorageException as error:
            if daemon.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError("The test keyring did not start") from error
            time.sleep(0.05)
        else:
            return
