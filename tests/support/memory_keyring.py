"""A keyring in memory. The library never chooses it by itself."""

from keyring.backend import KeyringBackend


class MemoryKeyring(KeyringBackend):
    viable = False
    priority = 0

    def __init__(self):
        super().__init__()
        self.kept = {}

    def get_password(self, service, username):
        return self.kept.get(username)

    def set_password(self, service, username, password):
        self.kept[username] = password

    def delete_password(self, service, username):
        self.kept.pop(username, None)
