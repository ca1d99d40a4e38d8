"""The request that handlers get: its body and query, read strictly and within limits, and who sent it."""

import asyncio
import hmac
import re
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, TypeAlias, TypeVar, cast
from urllib.parse import parse_qs

from litestar import Request
from litestar.datastructures import State, UploadFile
from litestar.di import NamedDependency
from litestar.exceptions import ClientException, InternalServerException
from litestar.params import Body, SkipValidation

from minewright.api.clients import client_at
from minewright.api.decoding import decode_json, decode_query, refuse_fields_in_query
from minewright.api.large import LargeBodies
from minewright.api.services import Api, Services
from minewright.engine.errors import InvalidRequest, quoted
from minewright.errors import ServiceError
from minewright.settings import Settings

T = TypeVar("T")

File: TypeAlias = Annotated[bytes, Body(media_type="application/octet-stream")]
"""As `data: File`, a file: the whole body, or the one file of a multipart form."""

Query: TypeAlias = NamedDependency[SkipValidation[T]]
"""As `params: Query[SomeStruct]`, the query string."""

DEFAULT_WAIT_SECONDS = 5
MAX_WAIT_SECONDS = 30
MAX_FORM_PARTS = 16
_INLINE_BYTES = 16_384  # what the slowest reader gets through in about 2 ms
_LARGE_BYTES = 65_536  # what the server buffers for a connection in any case
# Other values are ignored, as some clients put a charset in Content-Encoding.
_COMPRESSION = re.compile(rb"\b(?:gzip|deflate|br|zstd|compress|bzip2|xz|lz4|snappy)\b")
_WAIT = re.compile(rb'(?:^|,)\s*wait\s*=\s*"?0*([0-9]{1,9})')


class ApiRequest(Request[None, None, State]):
    _content: bytes | None = None

    @property
    def services(self) -> Services:
        return cast(Api, self.app).services

    @property
    def settings(self) -> Settings:
        return self.services.settings

    @property
    def large_bodies(self) -> LargeBodies:
        return self.services.large_bodies

    @property
    def has_key(self) -> bool:
        return self.client_name.startswith("key:")

    @property
    def client_name(self) -> str:
        """Whom the request is charged to: `key:N` with the Nth key, else an IPv4 address or an IPv6 /64."""
        settings = self.settings
        if settings.api_keys:
            scheme, _, offered = self.header(b"authorization").partition(b" ")
            matches = [hmac.compare_digest(offered.strip(), key.encode()) for key in settings.keys]
            if scheme.lower() == b"bearer" and any(matches):
                return f"key:{matches.index(True)}"
        return client_at((self.scope["client"] or ("",))[0])

    @property
    def wait(self) -> int:
        """Seconds to wait for a job. As RFC 7240 has it, a preference that is not understood is ignored."""
        prefer = self.header(b"prefer").lower()
        if prefer and (wait := _WAIT.search(prefer)):
            return min(int(wait[1]), MAX_WAIT_SECONDS)
        return 0 if b"respond-async" in prefer else DEFAULT_WAIT_SECONDS

    def header(self, name: bytes) -> bytes:
        """All the header's lines as one list. `name` is in lower case."""
        return b",".join([value for key, value in self.scope["headers"] if key == name])

    async def prepare(self, read: Callable[..., T], *arguments: Any, shaped: bool = False) -> T:
        """Call something whose time grows with the body: here if that is small, else on a thread.

        `shaped` work goes to a thread too, as a few bytes can ask for a large shape.
        """
        if len(self._content or b"") > _INLINE_BYTES:
            return await self.off_loop(read, *arguments)
        if shaped:
            threads = self.services.backend.threads
            return await threads.call(self.client_name, partial(read, *arguments), refusable=False)
        return read(*arguments)

    async def off_loop(self, function: Callable[..., T], *arguments: Any) -> T:
        """Call something that takes more than a few milliseconds, but is not worth a job."""
        return await self.large_bodies.convert(self.client_name, function, *arguments)

    async def body(self) -> bytes:
        if self._content is None:
            self._body = self._content = await self._receive_body()  # `form` reads `_body`
            if not self._content:
                await self.json()  # for its refusal: Litestar would call an empty body a missing argument
        return self._content

    async def json(self) -> Any:
        """Litestar gets a handler's `data` from here. Its own decoding would take "9" for 9, and 1 for true."""
        body, model = await self.body(), self._type_of("data")
        await asyncio.sleep(0)  # requests that came together then do the next step together, from a warm cache
        if model is bytes:
            return await self._file_in(body)
        if self.scope["query_string"]:
            refuse_fields_in_query(self._query(), model)
        return await self.prepare(decode_json, body, model)

    def params(self) -> Any:
        """Names that start with `_` are let through, because clients add them to defeat caches."""
        given = {name: values for name, values in self._query().items() if not name.startswith("_")}
        try:
            return decode_query(given, self._type_of("params"))
        except InvalidRequest as error:
            path = f"{self.scope['path']}/{{{error.field}}}"
            if any(route.path_format == path for route in self.app.routes):
                raise InvalidRequest(f"{error.field} goes in the path, not the query: {path}.", error.field) from None
            raise

    def _query(self) -> dict[str, list[str]]:
        """Litestar's parser would remember the last thousand queries, however large."""
        return parse_qs(self.scope["query_string"].decode("latin-1"), keep_blank_values=True)

    def _type_of(self, argument: str) -> Any:
        return self.route_handler.parsed_fn_signature.parameters[argument].annotation

    async def _receive_body(self) -> bytes:
        if _COMPRESSION.search(encoding := self.header(b"content-encoding").lower()):
            detail = f"Send the body uncompressed, not with Content-Encoding {quoted(encoding.decode('latin-1'))}."
            raise ServiceError("unsupported_encoding", detail)
        body = bytearray()
        try:
            async for piece in self.stream():  # Litestar limits the size, and the connection the time
                was_small = len(body) <= _LARGE_BYTES
                body += piece
                if was_small and len(body) > _LARGE_BYTES:
                    await self.large_bodies.admit(self.client_name, self.content_length or 0)
        except InternalServerException:
            raise ServiceError("malformed_request", "The connection closed before the body was whole.") from None
        return bytes(body)

    async def _file_in(self, body: bytes) -> bytes:
        if body and self.content_type[0] == "multipart/form-data":
            body = await self._file_in_form(body)
        if not body:
            detail = "The file is empty: send it as the body, with --data-binary."
            raise ServiceError("unreadable_board", detail, "board")
        return body

    async def _file_in_form(self, body: bytes) -> bytes:
        try:
            parts = list((await self.form()).multi_items())
        except UnicodeDecodeError as error:
            # Litestar takes a part with no filename for text, and generated clients send a file so by default.
            if body.count(b"--" + self.content_type[1]["boundary"].encode()) == 2:
                return error.object
            raise InvalidRequest(
                "The form must hold only the file: any other field goes in the query.", "file"
            ) from None
        except (ClientException, ValueError, LookupError):
            detail = f"The body must be a multipart form of at most {MAX_FORM_PARTS} parts, as its Content-Type says."
            raise ServiceError("malformed_request", detail) from None
        files = [part for part in parts if isinstance(part[1], UploadFile)] or parts
        if len(files) != 1:
            raise InvalidRequest(f"The form must hold one file, not {len(files)}.", "file")
        if len(parts) > 1:
            name = min(name for name, value in parts if isinstance(value, str))[:64]
            raise InvalidRequest(f"The form must hold only the file: {quoted(name)} would go in the query.", name)
        file = files[0][1]
        return await file.read() if isinstance(file, UploadFile) else file.encode()


def provide_params(request: ApiRequest) -> Any:
    return request.params()
