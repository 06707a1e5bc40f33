"""Where a local judge's model is: in a folder, or on the Hugging Face Hub at one revision."""

import hashlib
import re
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from evidence_store.errors import InputError, JudgeError

# Data only. Code and pickled weights are never downloaded.
FILES = ("config.json", "tokenizer.json", "model.safetensors")

_HUB_NAME = re.compile(r"(?P<name>\w[\w.-]*(?:/\w[\w.-]*)?)(?:@(?P<revision>[\w./-]+))?")
_COMMIT = re.compile(r"[0-9a-f]{40}")


@dataclass(frozen=True)
class InFolder:
    path: Path
    stamps: tuple[tuple[int, int], ...]
    """The files' sizes and times, so that a model that was replaced is loaded again."""

    def __str__(self) -> str:
        return str(self.path)

    @property
    def revision(self) -> str:
        return _digest(self)

    def folder(self) -> Path:
        return self.path


@dataclass(frozen=True)
class OnHub:
    name: str
    revision: str
    """A commit, so that files in the cache are used without asking the Hub."""

    def __str__(self) -> str:
        return self.name

    def folder(self) -> Path:
        return [_download(self.name, file, self.revision) for file in FILES][-1].parent


ModelFiles = InFolder | OnHub


def find_model(model: str) -> ModelFiles:
    """`model` is a folder, or a name on the Hub with an optional `@REVISION`."""
    if model and (path := Path(model).expanduser()).is_dir():
        if missing := [name for name in FILES if not (path / name).is_file()]:
            raise InputError(f"The folder {model} is not a model: it has no {', '.join(missing)}.")
        files = [(path / name).stat() for name in FILES]
        return InFolder(path.resolve(), tuple((f.st_size, f.st_mtime_ns) for f in files))
    if not (match := _HUB_NAME.fullmatch(model)):
        raise InputError(f"'{model}' is neither a folder nor a model's name, like OWNER/MODEL.")
    name, revision = match["name"], match["revision"] or "main"
    if not _COMMIT.fullmatch(revision):
        revision = _download(name, FILES[0], revision).parent.name
    return OnHub(name, revision)


@cache
def _digest(model: InFolder) -> str:
    digest = hashlib.sha256()
    for name in FILES:
        try:
            with (model.path / name).open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        except OSError as error:
            raise JudgeError(f"Could not read the model {model}: {error}") from error
    return digest.hexdigest()


def _download(name: str, file: str, revision: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(name, file, revision=revision)
        if isinstance(cached, str):
            return Path(cached)
        # The client shows its progress bar only on a terminal.
        print(f"Downloading {file} of the model {name}, once.", file=sys.stderr)
        return Path(hf_hub_download(name, file, revision=revision))
    except Exception as error:  # the client's errors have no common base
        raise JudgeError(
            f"Could not download {file} of the model {name}. Check the name and the network, or"
            f" name a copy with local:FOLDER. The cause: {error}"
        ) from error
