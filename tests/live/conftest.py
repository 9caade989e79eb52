from tests.live.rag import service, start_service  # noqa: F401
from tests.servers import serve  # noqa: F401
