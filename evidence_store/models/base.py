"""What all models share."""

import re

from pydantic import BaseModel, ConfigDict

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class Model(BaseModel):
    """A frozen record. Validators are built on first use, to keep commands quick to start."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        defer_build=True,
        ser_json_bytes="base64",
        val_json_bytes="base64",
    )


def storable(text: str) -> str:
    """Replace NUL and lone surrogates, which SQL and UTF-8 cannot carry, with U+FFFD."""
    return _UNSTORABLE.sub("\ufffd", text)
