from tests.servers import serve  # noqa: F401
