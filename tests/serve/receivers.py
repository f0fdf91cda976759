"""A webhook's receiver, on a free port of this machine."""

import itertools
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Receiver:
    """`fails` says of each request in turn whether it gets `failure`. `taken` has the others' headers and bodies."""

    def __init__(self, fails=None, failure=500):
        self.fails = fails or itertools.repeat(False)
        self.taken = []
        self.paths = []
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                length = int(self.headers["Content-Length"])
                body = self.rfile.read(length)
                is_failing = next(receiver.fails) or len(body) < length
                receiver.paths.append(self.path)
                if not is_failing:
                    receiver.taken.append((self.headers, body))
                self.send_response(failure if is_failing else 204)
                self.send_header("Location", "/elsewhere")
                self.end_headers()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/hook?key=not-for-clerks"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.05]).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def events(self):
        return [json.loads(body) for _, body in self.taken]

    def totals(self):
        documents = [event["data"] for event in self.events()]
        return {document["id"]: document["result"]["fields"]["total"]["value"] for document in documents}
