"""A real webhook and a real mail server on loopback, which can be down at first."""

import json
import socket
import threading
from contextlib import suppress
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.controller import Controller

SECRET = "hunter2secret"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class Receiver:
    def __init__(self):
        self.port, self.received, self.stop = free_port(), [], lambda: None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


class Webhook(Receiver):
    def refuses(self, message):
        return False

    @property
    def url(self):
        return f"json://127.0.0.1:{self.port}/{SECRET}"

    def start(self):
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                if not (refused := receiver.refuses(message)):
                    receiver.received.append(message)
                with suppress(OSError):  # The sender may have given up waiting.
                    self.send_response(503 if refused else 200)
                    self.end_headers()
                    self.wfile.write(b"ok")

            def log_message(self, *_):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", self.port), Handler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.stop = lambda: (server.shutdown(), server.server_close())


class Mailbox(Receiver):
    REFUSED = "gone@example.com"
    refusals = 0
    also = ""
    """A further recipient."""

    @property
    def url(self):
        return f"mailto://127.0.0.1:{self.port}?from=dq@example.com&to={self.also},team@example.com&mode=insecure"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address == self.REFUSED:
            self.refusals += 1
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.received.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def start(self):
        controller = Controller(self, hostname="127.0.0.1", port=self.port, server_hostname="localhost")
        controller.start()
        self.stop = controller.stop
