"""A network camera's address, as a value that cannot print its secret."""

import ipaddress
import os
import re
from dataclasses import dataclass, field
from pathlib import PureWindowsPath
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

SCHEMES = ("http", "https", "rtsp", "rtsps")

_SIGNS_OF_AN_ADDRESS = re.compile(
    r"""
      :[/\\]                                    # a scheme, however it was mistyped
    | :.*@                                      # a login
    | @[\w.-]+[:/?] | @[\d.]+\W*$               # a token before a host
    | \.(?:local|lan|internal)(?:[/?]|\W*$)     # a name on a home's network
    | [/?&].*=                                  # a field, such as ?pwd=
    | ^\W*\d+\.\d+\.\d+\.\d+(?:[:/?]|\W*$)      # an IPv4 address, as a phone's app shows it
    | ^\W*[\w.-]+:\d{2,5}(?:[/?]|\W*$)          # a name and a port
    """,
    re.VERBOSE | re.DOTALL,
)
_SCHEME = re.compile(r"[a-z][a-z0-9+]*://", re.IGNORECASE)
_END_OF_HOST = re.compile(r"[/?#]|\Z")
_QUERY_VALUE = re.compile(r"\?.+=", re.DOTALL)
_HOST_NAME = re.compile(r"[\w-]{1,63}(?:\.[\w-]{1,63})*\.?")
_HOST_AND_PORT = re.compile(rf"(?:{_HOST_NAME.pattern}|\[[0-9a-fA-F:.]+\])(?::\d{{1,5}})?")
_LOCAL_SUFFIXES = (".local", ".localdomain", ".lan", ".home", ".home.arpa", ".internal")
_QUOTES = "\"'“”„‘’«»"
_ALLOWED_IN_A_PATH = "%/?&=:;,+@!$'()*"


class Login(NamedTuple):
    user: str
    password: str

    def __repr__(self) -> str:
        return "Login(...)"


@dataclass(frozen=True)
class Address:
    """As text it is the scheme and the host alone, for some cameras take a password in the path or query.

    An address that could not be read has no parts at all, since any piece of its text may be the secret.
    """

    scheme: str = ""
    host: str = ""
    """With its port."""
    path: str = field(default="", repr=False)
    """With its query, escaped as in a request."""
    login: Login | None = field(default=None, repr=False)

    @classmethod
    def parse(cls, text: str) -> "Address":
        """With no scheme, it is HTTP."""
        try:
            return _parsed(_without_quotes(text))
        except ValueError:
            return cls()

    @property
    def is_readable(self) -> bool:
        return self.host != ""

    @property
    def is_host_alone(self) -> bool:
        """Whether its text is all that there is to it."""
        return self.login is None and self.path == ""

    @property
    def host_name(self) -> str:
        """The host without its port."""
        return urlsplit(f"//{self.host}").hostname or ""

    @property
    def port(self) -> int | None:
        return urlsplit(f"//{self.host}").port

    @property
    def is_local(self) -> bool:
        """Whether the host is an IP address, or a name that means something only on a home's own network."""
        name = self.host_name.rstrip(".")
        return _is_ip_address(name) or "." not in name or name.endswith(_LOCAL_SUFFIXES)

    def __str__(self) -> str:
        if not self.is_readable:
            return "(an address that cannot be read)"
        return f"{self.scheme}://{self.host}"


def looks_like_address(text: str) -> bool:
    """Whether it was meant for an address, even one that cannot be read, and so must not be repeated."""
    has_root = PureWindowsPath(text).root != ""  # It knows both kinds of slash, and drives.
    is_path = (has_root and not text.startswith("//")) or text.startswith(("./", "../", "~/"))
    if is_path or os.path.lexists(text):
        return False
    return _SIGNS_OF_AN_ADDRESS.search(text) is not None


def parse_source(text: str) -> str | Address:
    """An Address if the text is meant for one, and else the text. Either is safe to print."""
    return Address.parse(text) if looks_like_address(text) else text


def _without_quotes(text: str) -> str:
    """A shell leaves on the curly quotes of an address that was pasted from a document."""
    text = text.strip()
    if text.startswith(tuple(_QUOTES)):
        return text.strip(_QUOTES).strip()
    return text


def _parsed(text: str) -> Address:
    """Raises ValueError, whose message may quote the text."""
    named_scheme = _SCHEME.match(text)
    scheme = named_scheme[0] if named_scheme else "http://"
    login, place = _split_off_login(text.removeprefix(scheme))
    parts = urlsplit(scheme + place)
    name = parts.hostname or ""
    port = parts.port  # Raises ValueError if it is no port.
    if parts.scheme not in SCHEMES:
        raise ValueError("an unknown scheme")
    if not (_is_ip_address(name) or _HOST_NAME.fullmatch(name)):
        raise ValueError("no host")
    is_surely_a_host = named_scheme or login or port or _is_ip_address(name)
    if not is_surely_a_host:
        raise ValueError("perhaps the name of a file")
    path = f"{parts.path}?{parts.query}" if parts.query else parts.path
    return Address(parts.scheme, parts.netloc, quote(path, _ALLOWED_IN_A_PATH, errors="replace"), login)


def _split_off_login(text: str) -> tuple[Login | None, str]:
    """The login and what follows it, from the text after the scheme. Raises ValueError."""
    end = _end_of_login(text)
    if end < 0:
        return None, text
    user, _, password = text[:end].partition(":")
    login = Login(unquote(user), unquote(password)) if end > 0 else None
    return login, text[end + 1 :]


def _end_of_login(text: str) -> int:
    """The index of the @ before the host, or -1. Raises ValueError if that is in doubt.

    People do not escape their passwords, so an @ after the first /, ? or # may end one. It may also lie
    in a password in the path. A wrong guess would show a piece of the secret, and send the rest there.
    """
    authority = _authority(text)
    standard_end = authority.rfind("@")
    standard_host = authority[standard_end + 1 :]
    later_ends = [at for at in range(len(authority), len(text)) if text[at] == "@"]
    may_run_on = later_ends and ":" in authority
    if not may_run_on:
        return standard_end
    is_in_a_query = _QUERY_VALUE.search(text, len(authority), later_ends[0]) is not None
    if is_in_a_query or _is_ip_address(standard_host.partition(":")[0]):
        return standard_end
    standard_is_possible = _HOST_AND_PORT.fullmatch(standard_host) and text[len(authority)] != "#"
    possible_ends = [at for at in later_ends if _is_plainly_a_host(_authority(text[at + 1 :]))]
    only_the_last_is_possible = possible_ends == later_ends[-1:]
    if standard_is_possible or not only_the_last_is_possible:
        raise ValueError("what stands in the place of the host may be a piece of the password")
    return later_ends[-1]


def _authority(text: str) -> str:
    """The login, host and port, as the standard has them: up to the first /, ? or #."""
    return _END_OF_HOST.split(text, maxsplit=1)[0]


def _is_plainly_a_host(text: str) -> bool:
    """Unlike a single word, which may as well be a piece of a password."""
    is_more_than_a_word = "." in text or ":" in text or text == "localhost"
    return is_more_than_a_word and _HOST_AND_PORT.fullmatch(text) is not None


def _is_ip_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
