"""The logins that an owner hands out. Passwords are random, shown once, and never stored."""

import hashlib
import hmac
import secrets
import unicodedata

from ragjury.annotation.labelling.label_validation import annotator_name
from ragjury.records import InputError
from ragjury.records.labels import OWNER, UNNAMED
from ragjury.store import Database, logins

# No look-alikes, since a password may be read out or copied by eye. Sixteen of them hold 79 bits.
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"
_RESERVED = {OWNER: "the owner's rulings and overrules", UNNAMED: "imported labels that name nobody"}


class Logins:
    def __init__(self, database: Database) -> None:
        self._database = database

    def names(self) -> list[str]:
        return list(self.stamps())

    def stamps(self) -> dict[str, str]:
        """For each name, a value that changes with its password."""
        with self._database.read() as transaction:
            return {name: salt for name, (salt, _) in logins.load(transaction).items()}

    def add(self, name: str) -> tuple[str, str]:
        """Return the annotator's name and a new password, which replaces any earlier one."""
        password = "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(4))
        salt = secrets.token_hex(16)
        with self._database.write() as transaction:
            known = annotator_name(transaction, name)
            if what := _RESERVED.get(_plain(known)):
                raise InputError(
                    f'"{known}" cannot be a login: {what} are stored under it. Choose another name.'
                )
            logins.save(transaction, known, salt, _hash(password, salt))
        return known, password

    def remove(self, name: str) -> None:
        """End a login. Its labels stay."""
        with self._database.write() as transaction:
            logins.remove(transaction, annotator_name(transaction, name))

    def check(self, name: str, password: str) -> str | None:
        """Return the annotator's name as stored if the password is theirs."""
        with self._database.read() as transaction:
            stored = logins.load(transaction)
        for known, (salt, hashed) in stored.items():
            if known.casefold() == " ".join(name.split()).casefold() and _plain(known) not in _RESERVED:
                return known if hmac.compare_digest(_hash(password.strip(), salt), hashed) else None
        return None


def _plain(name: str) -> str:
    """The name as it looks: with no case, wide forms or invisible characters."""
    return "".join(filter(str.isprintable, unicodedata.normalize("NFKC", name))).casefold().strip()


def _hash(password: str, salt: str) -> str:
    """A fast hash is enough: a random password of this length cannot be guessed at any speed."""
    return hmac.new(salt.encode(), password.encode(errors="replace"), hashlib.sha256).hexdigest()
