"""A client of the npm protocol, which Unity's registries speak."""

import hashlib
import ssl
from base64 import b64encode
from collections.abc import Iterator
from contextlib import closing, contextmanager
from io import BufferedRandom, BytesIO
from threading import Event
from typing import IO, Any
from urllib.parse import unquote, urlencode

import httpx2
from httpx2 import URL

from unitycli.downloads.background import failure, stop_if
from unitycli.downloads.upm_config import Credentials, read_config
from unitycli.formats.json_files import json_object
from unitycli.storage.package_origins import registry_address, without_secrets
from unitycli.version import VERSION

MAX_METADATA_BYTES = 32 * 2**20
MAX_TARBALL_BYTES = 2 * 2**30
MOST_HITS = 20
_MOST_REDIRECTS = 10
_SILENCE_SECONDS = 30
_DIGESTS = ("sha512", "sha384", "sha256", "sha1")  # the strongest first


def members(value: object) -> dict[str, Any]:
    """A JSON object from a server, or an empty one if the server sent anything else."""
    return value if isinstance(value, dict) else {}


class RegistryClient:
    """Asks registries, from any thread. Proxies come from the environment, and tokens from `.upmconfig.toml`."""

    def __init__(self, cancelled: Event) -> None:
        self._cancelled = cancelled
        config = read_config()
        self._credentials = config.credentials
        try:
            trusted: ssl.SSLContext = httpx2.create_ssl_context()
            if config.certificates:
                trusted.load_verify_locations(config.certificates)
        except OSError as error:
            raise failure(
                f"Cannot load the certificates in {config.certificates or 'SSL_CERT_FILE'}: {error}"
            ) from None
        try:
            self._http = httpx2.Client(verify=trusted, timeout=_SILENCE_SECONDS)
        except (ValueError, ImportError, httpx2.InvalidURL) as error:
            raise failure(f"Cannot use the proxy that the environment names: {without_secrets(str(error))}") from None

    def close(self) -> None:
        self._http.close()

    def metadata(self, registry: str, name: str) -> dict[str, Any] | None:
        """Gives a package's `versions` and `dist-tags`; None if the registry does not have it."""
        return self._json(registry, name, "versions")

    def names_matching(self, registry: str, text: str) -> list[str]:
        """Gives the names that the registry's own search finds."""
        answer = self._json(registry, f"-/v1/search?{urlencode({'text': text, 'size': MOST_HITS})}", "objects")
        if answer is None or not isinstance(answer["objects"], list):
            raise failure(f"{without_secrets(registry_address(registry))} has no search. Give a package's full name.")
        return [str(members(members(hit).get("package")).get("name")) for hit in answer["objects"]]

    def download(self, registry: str, name: str, version: str, file: BufferedRandom) -> None:
        """Writes a package's tarball to `file`, and checks it against the strongest digest that the registry gives."""
        where = without_secrets(registry_address(registry))
        metadata = self.metadata(registry, name)
        if metadata is None:
            raise failure(f"{where} has no such package, or hides it without a token in .upmconfig.toml.")
        about = members(metadata["versions"]).get(version)
        if about is None:
            raise failure(f"{where} has no version {version} of it.")
        dist = members(members(about).get("dist"))
        integrity = str(dist.get("integrity", "")).split()
        listed = [entry.partition("?")[0].partition("-")[::2] for entry in integrity]
        if dist.get("shasum"):
            listed.append(("sha1", str(dist["shasum"]).lower()))
        algorithm = next((each for each in _DIGESTS if each in dict(listed)), None)
        if algorithm is None or not isinstance(dist.get("tarball"), str):
            raise failure(f"{where} gives no tarball with a digest for {version}, so it cannot be verified.")
        if not self._get(registry, dist["tarball"], file, MAX_TARBALL_BYTES):
            raise failure(f"{where} lists {version}, but its tarball is gone.")
        file.seek(0)
        digest = hashlib.file_digest(file, algorithm).digest()
        if {(algorithm, b64encode(digest).decode()), (algorithm, digest.hex())}.isdisjoint(listed):
            raise failure(f"The tarball does not have the {algorithm} digest that {where} lists. It was discarded.")
        file.seek(0)

    def _json(self, registry: str, path: str, key: str) -> dict[str, Any] | None:
        body = BytesIO()
        if not self._get(registry, path, body, MAX_METADATA_BYTES):
            return None
        answer = json_object(body.getvalue())
        if key not in answer:
            where = without_secrets(registry_address(registry))
            raise failure(f"{where} does not answer as a package registry. Check its URL, and any proxy.")
        return answer

    def _get(self, registry: str, path: str, file: IO[bytes], limit: int) -> bool:
        """Writes the body at a URL, which may be relative to the registry, to `file`. False if there is none."""
        address = registry_address(registry)
        if address == "off":
            raise failure("UNITYCLI_REGISTRY is 'off', so Unity's registry is not asked.")
        try:
            with self._response(URL(f"{address}/"), path) as response:
                if response.status_code == httpx2.codes.NOT_FOUND:
                    return False
                _check_status(response)
                too_large = failure(f"{_shown(response.url)} is larger than the limit of {limit // 2**20} MB.")
                if int(response.headers.get("Content-Length", 0)) > limit:
                    raise too_large
                for chunk in response.iter_bytes():
                    stop_if(self._cancelled)
                    if file.tell() + len(chunk) > limit:
                        raise too_large
                    file.write(chunk)
        except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
            cause = str(error)[:200] or type(error).__name__
            raise failure(without_secrets(f"Cannot download from {address}: {cause}")) from None
        return True

    @contextmanager
    def _response(self, registry: URL, path: str) -> Iterator[httpx2.Response]:
        """Follows redirects itself, so as to decide for each URL whether the token goes there."""
        credentials = self._credentials_for(registry)
        url = registry.join(path)
        for _ in range(_MOST_REDIRECTS + 1):
            stop_if(self._cancelled)
            if url.scheme not in ("http", "https") or not url.host:
                raise failure(f"'{_shown(url)}' is no http or https URL.")
            headers = {
                "User-Agent": f"unitycli/{VERSION}",
                "Accept": "application/json, */*",
                "Accept-Encoding": "gzip",
            }
            if credentials.header() and _belongs_to(url, registry, whole_server=credentials.always):
                headers["Authorization"] = credentials.header()
            # A request that the client does not build carries none of the cookies that it has been sent.
            with closing(self._http.send(httpx2.Request("GET", url, headers=headers), stream=True)) as response:
                if not response.has_redirect_location:
                    yield response
                    return
                target = url.join(response.headers["Location"])
            if (url.scheme, target.scheme) == ("https", "http"):
                raise failure(f"{_shown(url)} redirects from https to http, which anyone on the way could change.")
            url = target
        raise failure(f"{_shown(registry)} redirects more than {_MOST_REDIRECTS} times.")

    def _credentials_for(self, registry: URL) -> Credentials:
        """The entry for exactly this registry. A manifest that names a URL near it gets nothing."""
        for address, credentials in reversed(self._credentials.items()):
            if URL(f"{address.strip().rstrip('/')}/") == registry:
                return credentials
        return Credentials()


def _belongs_to(url: URL, registry: URL, *, whole_server: bool) -> bool:
    if (url.scheme, url.host, url.port) != (registry.scheme, registry.host, registry.port):
        return False
    climbs = ".." in unquote(url.path).replace("\\", "/").split("/")
    return whole_server or (url.path.startswith(registry.path) and not climbs)


def _shown(url: URL) -> str:
    """A URL for a message. Its query is left out, because that of a signed link is a secret."""
    return without_secrets(str(url).partition("?")[0])[:200]


def _check_status(response: httpx2.Response) -> None:
    status = response.status_code
    if status == httpx2.codes.OK:
        return
    hint = ""
    if status in (httpx2.codes.UNAUTHORIZED, httpx2.codes.FORBIDDEN):
        hint = " No token was sent there. Give the registry's exact URL an entry in .upmconfig.toml."
        if "Authorization" in response.request.headers:
            hint = " It did not accept the token in .upmconfig.toml."
    raise failure(f"{_shown(response.url)} answered {status} {httpx2.codes.get_reason_phrase(status)}.{hint}")
