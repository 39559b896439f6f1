"""A file that waits in memory to be written. Those of a large project shrink to a tenth."""

import hashlib
import io
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import IO

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


@dataclass(frozen=True, slots=True)
class Compressed:
    sha256: str
    size: int
    frame: bytes = field(repr=False)

    @classmethod
    def of(cls, pieces: Iterable[bytes]) -> "Compressed":
        digest, size, parts = hashlib.sha256(), 0, []
        compressor = zstd.ZstdCompressor(level=1)
        for piece in pieces:
            digest.update(piece)
            size += len(piece)
            parts.append(compressor.compress(piece))
        return cls(digest.hexdigest(), size, b"".join([*parts, compressor.flush()]))

    def open(self) -> IO[bytes]:
        return io.BufferedReader(zstd.ZstdFile(io.BytesIO(self.frame)))

    def read(self) -> bytes:
        return zstd.decompress(self.frame)
