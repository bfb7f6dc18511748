"""A phone's camera app on loopback, which serves Motion JPEG at /video."""

import base64
import hashlib
import ssl
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.request import parse_http_list, parse_keqv_list

import trustme

DIGEST = 'Digest realm="phone", nonce="1f2e", qop="auth"'


def own_certificate():
    """A server's context, whose certificate is from no known authority and for another name."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("camera.invalid").configure_cert(context)
    return context


def admits(login, method, header, *, digest):
    """Whether an Authorization header proves `login`, which is "user:password".

    `digest` is False for a basic login, True for MD5, or "SHA-256".
    """
    if not digest:
        return header == f"Basic {base64.b64encode(login.encode()).decode()}"

    def hashed(*parts):
        return hashlib.new("sha256" if digest == "SHA-256" else "md5", ":".join(parts).encode()).hexdigest()

    if not header.startswith("Digest "):
        return False
    said = parse_keqv_list(parse_http_list(header.removeprefix("Digest ")))
    secret = hashed(login.replace(":", ":phone:", 1))
    request = hashed(method, said["uri"])
    return said["response"] == hashed(secret, "1f2e", said["nc"], said["cnonce"], "auth", request)


class TlsIfGiven:
    """For a server of `socketserver`'s, whose `tls` is a context or None."""

    tls = None

    def get_request(self):
        connection, peer = super().get_request()
        return (self.tls.wrap_socket(connection, server_side=True) if self.tls else connection), peer


class _Server(TlsIfGiven, ThreadingHTTPServer):
    pass


class Phone:
    """Repeats the picture that it was last shown. `frozen` stalls it, and `url` is known from the start."""

    video = "/video"

    def __init__(self, jpeg, *, fps=10, login=None, digest=False, chunked=False):
        self.jpeg = jpeg
        self.fps = fps
        self.login = login
        self.digest = digest
        self.chunked = chunked
        self.frozen = False
        self.sent = 0
        self.connections = 0
        self._cut = threading.Event()
        self.proofs = []
        """The Authorization header of each request."""
        self._server = _Server(("127.0.0.1", 0), _Visit, bind_and_activate=False)
        self._server.phone = self
        self._server.server_bind()
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"http://{login}@{self.host}/video" if login else f"http://{self.host}/video"

    def show(self, jpeg):
        self.jpeg = jpeg

    def use_tls(self, context):
        self._server.tls = context

    def refusal(self, proof):
        """The status with which this login is turned away, if it is."""
        return None if admits(self.login, "GET", proof, digest=self.digest) else 401

    def page(self, path):
        """The status of anything but a picture."""
        return 200 if path == "/" else 404

    def drop(self):
        """Cut each stream in the middle of a picture."""
        cut = self._cut
        self._cut = threading.Event()
        cut.set()

    def parts(self):
        cut = self._cut
        head = b"\r\n--frame\r\nContent-Type: image/jpeg\r\n\r\n"
        self.connections += 1
        while not cut.is_set():
            if not self.frozen:
                yield head + self.jpeg
                self.sent += 1
            cut.wait(1 / self.fps)
        yield head + self.jpeg[: len(self.jpeg) // 2]

    def __enter__(self):
        self._server.server_activate()
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self.drop()
        self._server.server_close()


class _Visit(BaseHTTPRequestHandler):
    def do_GET(self):
        phone = self.server.phone
        path = self.path.partition("?")[0]
        proof = self.headers.get("Authorization", "")
        phone.proofs.append(proof)
        if phone.login and (status := phone.refusal(proof)):
            digest = f"{DIGEST}, algorithm=SHA-256" if phone.digest == "SHA-256" else DIGEST
            challenge = {"WWW-Authenticate": digest if phone.digest else 'Basic realm="phone"'}
            self._answer(status, challenge if status == 401 else {})
        elif phone.video in (path, self.path):
            headers = {"Content-Type": "multipart/x-mixed-replace;boundary=frame"}
            parts = phone.parts()
            if phone.chunked:
                headers["Transfer-Encoding"] = "chunked"
                parts = (b"%x\r\n%b\r\n" % (len(part), part) for part in parts)
            self._answer(200, headers, parts)
        elif path == "/shot.jpg":
            self._answer(200, {"Content-Type": "image/jpeg"}, [phone.jpeg])
        elif path == "/moved":
            self._answer(302, {"Location": phone.moved_to})
        else:
            self._answer(phone.page(path), {"Content-Type": "text/html"}, [b"<h1>Camera</h1>"])

    def _answer(self, status, headers, parts=()):
        with suppress(ConnectionError, ssl.SSLError):
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            for part in parts:
                self.wfile.write(part)

    def log_message(self, *_):
        pass
