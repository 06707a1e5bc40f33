"""What all models share."""

import re

from pydantic import BaseModel, ConfigDict

_SURROGATE = re.compile("[\ud800-\udfff]")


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
    try:
        if not text.isascii():
            text.encode()  # finds a surrogate many times quicker than the pattern does
    except UnicodeEncodeError:
        text = _SURROGATE.sub("\ufffd", text)
    return text.replace("\0", "\ufffd") if "\0" in text else text
