"""The `ragjury-gui` command. Gradio and the engine load only after the flags have been checked."""

import argparse
import os
import signal
import socket
import sys
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ragjury import RagjuryError
from ragjury_gui.listen_address import DEFAULT_HOST, FIRST_PORT, is_loopback, listen

_BAD_INPUT = 2


def main(arguments: Sequence[str] | None = None) -> None:
    flags = _parser().parse_args(arguments)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt), listen(flags.host, flags.port) as listener:
            # What counts is the address that was bound, whatever it was called.
            exposed = not is_loopback(listener.getsockname()[0])
            _serve(listener, flags.project, flags.logins or exposed, open_browser=not flags.no_browser)
    except RagjuryError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(_BAD_INPUT)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ragjury-gui",
        description="Open ragjury in the browser.",
        epilog="Projects made in the browser live under RAGJURY_HOME, by default ~/ragjury.",
    )
    parser.add_argument(
        "--project",
        type=Path,
        metavar="DIR",
        help="the project's folder, created if need be (default: the last one opened, or else the demo)",
    )
    parser.add_argument(
        "--host",
        default=DEFAULT_HOST,
        metavar="H",
        help=f"the address to listen on; any but loopback turns logins on (default: {DEFAULT_HOST})",
    )
    parser.add_argument(
        "--logins", action="store_true", help="ask for logins on loopback too, as behind a proxy"
    )
    parser.add_argument(
        "--port", type=int, metavar="N", help=f"default: the first free one from {FIRST_PORT}"
    )
    parser.add_argument("--no-browser", action="store_true", help="print the address, and open no browser")
    return parser


def _serve(listener: socket.socket, folder: Path | None, with_logins: bool, open_browser: bool) -> None:
    print("Starting ragjury ...", flush=True)
    from ragjury_gui.access import OWNER_NAME, SignIns
    from ragjury_gui.home_folder import Home
    from ragjury_gui.workspace import Workspace

    workspace = Workspace(Home.of_user(), folder)
    logins = SignIns(workspace) if with_logins else None
    with suppress(KeyboardInterrupt):
        from ragjury_gui.server import Server

        with Server(workspace, listener, logins) as server:
            print(f"ragjury is open at {server.url} with the project {workspace.project.path}", flush=True)
            if logins:
                print(f'Sign in as "{OWNER_NAME}" with the password {logins.owner_password}')
                print("Annotators come to this machine's address. Make their logins on the Annotate page.")
                print("Traffic is not encrypted: use a network that you trust, a VPN or an HTTPS proxy.")
            print("Press Ctrl-C to stop.", flush=True)
            if open_browser:
                webbrowser.open(server.url)
            server.wait()
    if not workspace.close():
        # Python aborts if it shuts down around a thread inside torch. Every finished batch is saved.
        os._exit(0)
