"""Content ids. Stored projects depend on these bytes: changing them needs a migration."""

import hashlib
import json

_ENCODER = json.JSONEncoder(separators=(",", ":"), sort_keys=True)


def digest(*parts: object) -> str:
    """Return a 128-bit id for JSON-serialisable parts."""
    return digest_bytes(_ENCODER.encode(parts).encode())


def digest_bytes(data: bytes) -> str:
    """Return a 128-bit id for raw bytes."""
    return hashlib.sha256(data).hexdigest()[:32]
