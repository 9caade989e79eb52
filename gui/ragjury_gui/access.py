"""Who is asking. Without logins, everyone is the owner; with them, a signed cookie says who."""

import hashlib
import hmac
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ragjury import InputError, RagjuryError
from ragjury.records.labels import OWNER as OWNER_NAME
from ragjury_gui.home_folder import Home
from ragjury_gui.workspace import Workspace

SESSION_S = 14 * 86400
_KEY_FILE = "login.key"
_SIGN_INS = "sign-ins"


@dataclass(frozen=True)
class User:
    """An annotator has the `name` of their login. The owner has none, and labels under any name."""

    name: str | None
    owner: bool


OWNER = User(None, owner=True)


class SignIns:
    """Signs people in, and recognises their cookies.

    The key lives in the owner's home, so cookies outlast a restart and labels on their way are not
    turned away. An annotator's cookie is tied to the open project and to their password: it lapses
    when either changes. Each cookie also needs its empty file in that home, which signing out deletes.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._key = _load_key(workspace.home)
        digits = self._sign("owner's password")[:20]
        self.owner_password = "-".join(digits[start : start + 5] for start in range(0, 20, 5))

    def sign_in(self, name: str, password: str) -> str | None:
        """Return a cookie, or None if the name or the password is wrong."""
        owner = name.strip().casefold() == OWNER_NAME and _same(password.strip(), self.owner_password)
        known = "" if owner else self._workspace.project.labels.logins.check(name, password)
        serial = f"{int(time.time()) + SESSION_S}-{secrets.token_hex(8)}"
        cookie = None if known is None else self._cookie(known, serial)
        if cookie:
            _write_ticket(self._ticket(cookie))
        return cookie

    def sign_out(self, cookie: str) -> None:
        self._ticket(cookie).unlink(missing_ok=True)

    def user(self, cookie: str) -> User | None:
        try:
            encoded, serial, _ = cookie.split(".")
            name = bytes.fromhex(encoded).decode()
            if int(serial.partition("-")[0]) < time.time() or not self._ticket(cookie).exists():
                return None
            expected = self._cookie(name, serial)
        except (ValueError, RagjuryError):
            return None
        if expected is None or not _same(cookie, expected):
            return None
        return User(name, owner=False) if name else OWNER

    def _ticket(self, cookie: str) -> Path:
        return self._workspace.home.path / _SIGN_INS / hashlib.sha256(cookie.encode()).hexdigest()

    def _cookie(self, name: str, serial: str) -> str | None:
        """The owner's name is empty. `serial` starts with the time at which the cookie expires."""
        stamp = self._workspace.login_stamps().get(name) if name else "owner"
        if stamp is None:
            return None
        body = f"{name.encode().hex()}.{serial}"
        return f"{body}.{self._sign(f'{body}.{stamp}')}"

    def _sign(self, text: str) -> str:
        return hmac.new(self._key, text.encode(), hashlib.sha256).hexdigest()


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())


def _write_ticket(path: Path) -> None:
    """Also clear away those that have expired."""
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        path.touch()
    except OSError as error:
        raise InputError(f"Sign-ins cannot be kept in {path.parent}: {error.strerror}.") from None
    for other in path.parent.iterdir():
        with suppress(OSError):
            if other.stat().st_mtime + SESSION_S < time.time():
                other.unlink()


def _load_key(home: Home) -> bytes:
    path = home.path / _KEY_FILE
    try:
        if not path.exists() or path.stat().st_size < 32:
            home.path.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)
            path.write_bytes(secrets.token_bytes(32))
        return path.read_bytes()
    except OSError as error:
        raise InputError(
            f"Logins need a key in {path}: {error.strerror}. Set RAGJURY_HOME to a writable folder."
        ) from None
