"""A record check inside a company: its certificates, proxy, headers and access tokens."""

import ctypes
import json
import os
import ssl
import subprocess
import sys
import uuid
from urllib.parse import parse_qs

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from support.loopback import ELSEWHERE, serving, use_proxy
from support.outside import IS_WINE
from support.packs import issue, write_pem

from workbench.actions.running.campaign import CampaignWork
from workbench.base.errors import Refusal
from workbench.base.progress import Progress
from workbench.model.project.running import Check, Launch
from workbench.runner.checks import Indeterminate, read_records
from workbench.runner.process import Launcher
from workbench.runner.redaction import Secrets

CLIENT_SECRET = "synthetic client+secret&1"
TOKEN = "synthetic." + "t0ken" * 600


@pytest.fixture
def read(tmp_path):
    launcher = Launcher(Launch(), tmp_path, Secrets({"client": CLIENT_SECRET}))
    return lambda **check: read_records(
        Check(via="http", **check), {"n": "7"}, launcher, Progress()
    )


def one_record(name):
    return lambda _: (200, json.dumps([{"from": name}]).encode())


def read_once_wine_trusts(root, url):
    """In a new process, since Wine reads its store once."""
    content = root.public_bytes(Encoding.DER)
    assert ctypes.windll.crypt32.CertAddEncodedCertificateToSystemStoreW(
        "Root", content, len(content)
    )
    reading = f"print(open_client({url!r}, 60).get({url!r}).text)"
    code = f"from workbench.base.http_client import open_client; {reading}"
    return json.loads(subprocess.check_output([sys.executable, "-c", code]))


def test_a_firms_authority_is_trusted_only_once_the_system_has_it(read, tmp_path, monkeypatch):
    root = issue(f"Firm's root {uuid.uuid4()}", ca=True, key=rsa.generate_private_key(65537, 2048))
    address = x509.SubjectAlternativeName([x509.DNSName("localhost")])
    server = issue("Ledger", root, extensions=[address])
    key = tmp_path / "key.pem"
    key.write_bytes(server.key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    # With its root: Wine, unlike Windows, accepts a chain that ends nowhere.
    chain = write_pem(tmp_path / "server.pem", server.certificate, root.certificate)
    tls.load_cert_chain(chain, key)
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    with serving(one_record("ledger"), tls) as port:
        url = f"https://localhost:{port}/"
        with pytest.raises(Indeterminate, match=r"(?i)certificate"):
            read(url=url)
        if IS_WINE:  # Its store is ours to change, and it cannot check against a file.
            records = read_once_wine_trusts(root.certificate, url)
        else:
            authority = write_pem(tmp_path / "ca.pem", root.certificate)
            monkeypatch.setenv("SSL_CERT_FILE", str(authority))
            records = read(url=url)
        assert records == [{"from": "ledger"}]


def test_the_proxy_is_used_but_for_loopback_and_hosts_that_bypass_it(read, monkeypatch):
    with serving(one_record("ledger")) as port, serving(one_record("proxy")) as proxy:
        use_proxy(monkeypatch, proxy)
        assert read(url=f"http://{ELSEWHERE}:{port}/") == [{"from": "proxy"}]
        assert read(url=f"http://127.0.0.1:{port}/") == [{"from": "ledger"}]
        use_proxy(monkeypatch, proxy, bypass=ELSEWHERE)
        assert read(url=f"http://{ELSEWHERE}:{port}/") == [{"from": "ledger"}]


@pytest.mark.skipif(not IS_WINE, reason="it changes Windows' settings, so only Wine's")
def test_the_proxy_in_windows_settings_is_used(read, monkeypatch):
    import winreg

    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    path = r"Software\Microsoft\Windows\CurrentVersion\Internet Settings"
    with (
        serving(one_record("ledger")) as port,
        serving(one_record("proxy")) as proxy,
        winreg.CreateKey(winreg.HKEY_CURRENT_USER, path) as settings,
    ):
        winreg.SetValueEx(settings, "ProxyServer", 0, winreg.REG_SZ, f"127.0.0.1:{proxy}")
        winreg.SetValueEx(settings, "ProxyEnable", 0, winreg.REG_DWORD, 1)
        try:
            for bypass, answers in (("other", "proxy"), (f"other;{ELSEWHERE}", "ledger")):
                winreg.SetValueEx(settings, "ProxyOverride", 0, winreg.REG_SZ, bypass)
                assert read(url=f"http://{ELSEWHERE}:{port}/") == [{"from": answers}]
        finally:
            winreg.SetValueEx(settings, "ProxyEnable", 0, winreg.REG_DWORD, 0)


def signing_in(asked):
    """A token address, and a ledger that echoes what it was sent."""
    if asked.path == "/token":
        wanted = {"grant_type": "client_credentials", "client_id": "bench", "scope": "a b"}
        form = {name: value for name, (value,) in parse_qs(asked.body.decode()).items()}
        if form != wanted | {"client_secret": CLIENT_SECRET}:
            return 401, b'{"error": "invalid_client"}'
        return 200, json.dumps({"access_token": TOKEN}).encode()
    if asked.headers["Authorization"] != f"Bearer {TOKEN}":
        return 401, b""
    echoed = {name: asked.headers.get_all(name) for name in ("Accept", "X-Unit", "Authorization")}
    return 200, json.dumps([echoed]).encode()


def client_of(port):
    return {
        "url": f"http://127.0.0.1:{port}/records",
        "token_url": f"http://127.0.0.1:{port}/token",
        "client_id": "bench",
        "scope": "a b",
        "secret": "client",
        "headers": {"X-Unit": "unit {{n}}", "Accept": "application/odata"},
    }


def test_a_token_is_fetched_sent_with_the_headers_and_kept_nowhere(read):
    with serving(signing_in) as port:
        assert read(**client_of(port)) == [
            {
                "Accept": ["application/odata"],
                "X-Unit": ["unit 7"],
                "Authorization": ["Bearer [secret access token]"],
            }
        ]
        with pytest.raises(Indeterminate, match=r"token address .* 401 .*\(invalid_client\)"):
            read(**client_of(port) | {"client_id": "another"})


def test_the_user_is_shown_the_token_address_and_the_headers(session, python):
    check = client_of(1) | {"via": "http"}
    plan = {"command": python("pass"), "check": check, "cases": {"one": {"parameters": {"n": "7"}}}}
    session.edit("Plan", {"running.campaign": plan})
    shown = CampaignWork(session).disclosure.text()
    assert "POST http://127.0.0.1:1/token as bench" in shown and "X-Unit: unit 7" in shown
    with pytest.raises(Refusal, match="goes in the keyring"):
        session.edit("Plan", {"running.campaign.check.headers": {"Authorization": "Bearer x"}})
