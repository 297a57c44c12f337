"""Tokens, proxies, certificates and look-ups, and all of it against a real registry server."""

import json
import os
import shutil
import socket
import ssl
import subprocess
import sys
from base64 import b64encode

import httpx2
import pytest

from support.calls import eventually
from support.registries import NETCODE, Registry, ask_for, integrity, package_files, tarball
from unitycli.errors import ToolError

NAME = "org.studio.net"
TOKEN = "Bearer secret"


def use(project, url, dependencies=None):
    dependencies = {NAME: "1.0.0"} if dependencies is None else dependencies
    ask_for(project, dependencies, scopedRegistries=[{"name": "Ours", "url": url, "scopes": ["org.studio"]}])


def sign_in(tmp_path, url, entry='token = "secret"'):
    (tmp_path / "upmconfig.toml").write_text(f'\ufeff[npmAuth."{url}"]\n{entry}\n', "utf-8", newline="\r\n")


@pytest.mark.parametrize("always", [False, True])
def test_a_token_goes_only_to_its_own_registry(project, tmp_path, registry, other, restore, always):
    dist = other.publish(NAME, "1.0.0", under="/ours")
    registry.answers["/cdn.tgz"] = other.answers[f"/ours/{NAME}-1.0.0.tgz"]
    dist["tarball"] = f"{other.url}/ours/first"
    other.answers["/ours/first"] = (302, {"Location": "/ours-not/second"}, b"")
    other.answers["/ours-not/second"] = (307, {"Location": f"{registry.url}/cdn.tgz"}, b"")
    sign_in(tmp_path, f"{other.url}/ours/", f'token = "secret"\nalwaysAuth = {str(always).lower()}')
    use(project, f"{other.url}/ours")
    assert restore() == {NAME: "restored"}
    assert [token for _, token in other.requests] == [TOKEN, TOKEN, TOKEN if always else None]
    assert registry.requests == [("/cdn.tgz", None)]


@pytest.mark.parametrize("path", ["", "/theirs", "/ours/../theirs", "/ours/%2e%2e/theirs", "/ours/below"])
def test_a_manifest_cannot_draw_a_token_to_a_url_nearby(project, tmp_path, other, restore, path):
    sign_in(tmp_path, f"{other.url}/ours", 'token = "secret"\nalwaysAuth = true')
    use(project, other.url + path)
    with pytest.raises(ToolError, match="no such package"):
        restore()
    assert [token for _, token in other.requests] == [None]


@pytest.mark.parametrize(
    ("entry", "words"),
    [('_auth = "secret"', "did not accept"), ('token = "secret\\nx"', "cannot carry"), ("token = secret", "line 2")],
)
def test_no_error_shows_a_secret(unity, project, tmp_path, other, entry, words):
    other.answers[f"/{NAME}"] = (401, {}, b"")
    sign_in(tmp_path, other.url, entry)
    use(project, other.url)
    response = unity.invoke("packages", action="restore")
    assert words in response["error"]["message"]
    assert "secret" not in json.dumps(response).replace(json.dumps(str(tmp_path))[1:-1], "")


def test_a_proxy_is_used(project, registry, other, restore, monkeypatch):
    registry.publish(NAME, "1.0.0")
    other.answers = registry.answers
    monkeypatch.delenv("no_proxy")
    monkeypatch.setenv("http_proxy", other.url)
    use(project, registry.url)
    assert restore() == {NAME: "restored"}
    assert (other.requests[0][0], registry.requests) == (f"{registry.url}/{NAME}", [])


@pytest.mark.skipif(not shutil.which("openssl"), reason="no openssl")
def test_https_needs_a_trusted_certificate_and_stays_https(project, tmp_path, other, restore):
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out cert.pem"
    (tmp_path / "openssl.cnf").write_text("[req]\ndistinguished_name = name\n[name]\n")  # Some builds find none.
    names = ["-config", "openssl.cnf", "-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*command.split(), *names], cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")
    with Registry(tls) as secure:
        secure.publish(NAME, "1.0.0")
        use(project, secure.url)
        with pytest.raises(ToolError, match="certificate"):
            restore()
        (tmp_path / "upmconfig.toml").write_text(f"caFile = '{tmp_path / 'cert.pem'}'")
        assert restore() == {NAME: "restored"}
        secure.answers[f"/{NAME}"] = (302, {"Location": other.url}, b"")
        with pytest.raises(ToolError, match="from https to http"):
            restore(force=True)
    assert not other.requests


def test_add_takes_the_highest_release_for_this_unity(unity, project, registry, other):
    for version in ("1.9.0", "1.10.0", "1.12.0-pre.1", "not a version"):
        other.publish(NAME, version, unity="2019.4")
    other.publish(NAME, "1.11.0", deprecated="Broken")
    other.publish(NAME, "2.0.0", unity="9000.1")
    use(project, other.url, {})
    before = (project / "Packages/manifest.json").read_bytes()
    assert "1.10.0" in unity.call("packages", action="add_package", package=NAME, dry_run=True)["diff"]
    assert unity.call("packages", action="add_package", package=NAME)["result"]["packageId"] == f"{NAME}@1.10.0"
    unity.call("history", action="undo", allow_errors=True)  # This manifest lacks the modules.
    assert (project / "Packages/manifest.json").read_bytes() == before

    [found] = unity.call("packages", action="search", query=NAME)["packages"]
    assert (found["version"], found["versions"]["latest"]) == ("1.10.0", "2.0.0")
    assert unity.call("packages", action="search", query="org.studio.secret")["count"] == 0
    assert not registry.requests


@pytest.mark.parametrize(
    ("name", "words"),
    [("com.unity.new", "No version of"), ("com.unity.absent", "has no package"), ("com.unity.ugui", "ships inside")],
)
def test_add_refuses_a_package_with_no_version_that_fits(unity, project, registry, name, words):
    registry.publish("com.unity.new", "1.0.0", unity="9000.1")
    registry.publish("com.unity.ugui", "3.0.0")
    ask_for(project, {})
    with pytest.raises(ToolError, match=words):
        unity.call("packages", action="add_package", package=name)


def test_nothing_else_asks_a_registry(unity, project, registry):
    unity.call("packages", action="add_package", package="com.unity.a@1.0.0")
    unity.call("packages", action="get_info", package="com.unity.a")
    unity.call("project.check")
    assert not registry.requests


@pytest.fixture
def verdaccio(tmp_path):
    """A real registry with no uplink, which shows its packages only to those who have signed in."""
    program = os.environ.get("UNITYCLI_VERDACCIO")
    if not (program and shutil.which("node")) or sys.platform == "win32":
        reason = "no verdaccio; set UNITYCLI_VERDACCIO to its bin/verdaccio"
        pytest.fail(reason) if os.environ.get("CI") and sys.platform != "win32" else pytest.skip(reason)
    config = {
        "storage": "storage",
        "auth": {"htpasswd": {"file": "htpasswd"}},
        "uplinks": {},
        "web": {"enable": False},
        "packages": {"**": {"access": "$authenticated", "publish": "$authenticated"}},
    }
    (tmp_path / "verdaccio.yaml").write_text(json.dumps(config))
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    log = tmp_path / "verdaccio.log"
    with log.open("wb") as output:
        command = ["node", program, "--config", tmp_path / "verdaccio.yaml", "--listen", address]
        server = subprocess.Popen(command, cwd=tmp_path, stdout=output, stderr=output)
    try:
        eventually(lambda: "http address" in log.read_text() or server.poll() is not None, 120)
        assert server.poll() is None, log.read_text()
        yield f"http://{address}"
    finally:
        server.kill()
        server.wait()


def test_a_real_registry(unity, project, tmp_path, verdaccio, restore):
    user = {"name": "ada", "password": "a long password"}
    token = httpx2.put(f"{verdaccio}/-/user/org.couchdb.user:ada", json=user, timeout=60).json()["token"]
    for name, needs in ((NAME, {"org.studio.core": "1.0.0"}), ("org.studio.core", {})):
        data = tarball(package_files(name, "1.0.0", NETCODE if needs else {}, dependencies=needs))
        dist = {"tarball": f"{verdaccio}/{name}/-/{name}-1.0.0.tgz", "integrity": integrity(data)}
        publication = {
            "name": name,
            "dist-tags": {"latest": "1.0.0"},
            "versions": {"1.0.0": {"name": name, "version": "1.0.0", "dist": dist}},
            "_attachments": {f"{name}-1.0.0.tgz": {"data": b64encode(data).decode(), "length": len(data)}},
        }
        headers = {"Authorization": f"Bearer {token}"}
        httpx2.put(f"{verdaccio}/{name}", json=publication, headers=headers, timeout=60).raise_for_status()
    use(project, verdaccio, {})
    with pytest.raises(ToolError, match="401"):
        unity.call("packages", action="add_package", package=NAME)

    sign_in(tmp_path, verdaccio, f'token = "{token}"')
    found = unity.invoke("packages", action="search", query="net")
    assert [row["packageId"] for row in found["data"]["packages"]] == [f"{NAME}@1.0.0"]
    assert "Unity's registry is not asked" in found["warnings"][0]
    unity.call("packages", action="add_package", package=NAME)
    assert restore() == {"org.studio.core": "restored", NAME: "restored"}
    unity.call("component", action="add", target="Player", component_type="NetworkSync")
