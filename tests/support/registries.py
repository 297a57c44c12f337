"""Package tarballs, and a small registry on loopback whose every answer a test can replace."""

import gzip
import hashlib
import io
import json
import tarfile
import threading
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

SCRIPT_GUID = "5a" * 16
NETCODE = {
    "Runtime/NetworkBehaviour.cs": "namespace Net { public class NetworkBehaviour : UnityEngine.MonoBehaviour {} }",
    "Runtime/NetworkBehaviour.cs.meta": f"guid: {'5b' * 16}\n",
    "Runtime/NetworkSync.cs": "namespace Net { public class NetworkSync : NetworkBehaviour { public int rate = 30; } }",
    "Runtime/NetworkSync.cs.meta": f"guid: {SCRIPT_GUID}\n",
    "Runtime/Net.asmdef": '{"name": "Net"}',
}


def package_files(name, version, files=None, **about):
    return {"package.json": json.dumps({"name": name, "version": version, **about}), **(files or {})}


def write_files(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode())


def tarball(files, *odd_entries):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for entry in odd_entries:
            archive.addfile(entry)
        for path, text in files.items():
            entry = tarfile.TarInfo(f"package/{path}")
            entry.size, entry.mode = len(text.encode()), 0o755
            archive.addfile(entry, io.BytesIO(text.encode()))
    return gzip.compress(packed.getvalue())


def integrity(data):
    return "sha512-" + b64encode(hashlib.sha512(data).digest()).decode()


def ask_for(project, dependencies, locked=None, **manifest):
    """Gives the project this manifest, and this lock file or none."""
    (project / "Packages/manifest.json").write_text(json.dumps({"dependencies": dependencies, **manifest}))
    lock = project / "Packages/packages-lock.json"
    lock.write_text(json.dumps({"dependencies": locked})) if locked else lock.unlink(missing_ok=True)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append((self.path, self.headers["Authorization"]))
        answer = server.answers.get(urlsplit(self.path).path, (404, {}, b""))
        answer = answer() if callable(answer) else answer
        status, headers, body = answer if isinstance(answer, tuple) else (200, {}, answer)
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *ignored):
        pass


class Registry(ThreadingHTTPServer):
    """`answers` has, by path, a body, `(status, headers, body)`, or a function that gives either."""

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.answers, self.requests = {}, []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def server_bind(self):
        self.socket.bind(self.server_address)  # The base class would ask DNS for the host's name.
        self.server_port = self.socket.getsockname()[1]

    def handle_error(self, *ignored):
        """A client hangs up on an answer that it refuses."""

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def publish(self, name, version, files=None, *, data=None, under="", **about):
        """Gives the version's `dist`, which a test may change."""
        data = data or tarball(package_files(name, version, files, **about))
        path = f"{under}/{name}-{version}.tgz"
        self.answers[path] = data
        dist = {"tarball": self.url + path, "integrity": integrity(data)}
        self.answers.setdefault(f"{under}/{name}", {"versions": {}})["versions"][version] = {"dist": dist, **about}
        return dist
