"""Asking an RFC 3161 authority for a timestamp, with the same client as every other call."""

import httpx
from asn1crypto import tsp
from pyhanko.sign.timestamps import TimeStamper, TimestampRequestError

from workbench.base.http_client import open_client

_TIMEOUT_S = 20
_HEADERS = {"Content-Type": "application/timestamp-query", "Accept": "application/timestamp-reply"}


class Authority(TimeStamper):
    def __init__(self, url: str) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._url = url

    async def async_request_tsa_response(self, req: tsp.TimeStampReq) -> tsp.TimeStampResp:
        try:
            with open_client(self._url, _TIMEOUT_S) as client:
                reply = client.post(
                    self._url, content=req.dump(), headers=_HEADERS, follow_redirects=True
                )
        except (httpx.HTTPError, httpx.InvalidURL, ImportError) as error:
            raise TimestampRequestError(str(error) or type(error).__name__) from error
        if reply.status_code != 200:
            raise TimestampRequestError(f"it replied with status {reply.status_code}")
        return tsp.TimeStampResp.load(reply.content)
