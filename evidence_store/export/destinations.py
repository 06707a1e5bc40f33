"""Where a dataset is kept. In either place, a file is replaced whole or not at all."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

from evidence_store.db.files import remove_scratch, replacing, sync
from evidence_store.errors import InputError, StoreError

# A killed upload in parts stays in the bucket unseen, where no erasure reaches it. So only a
# file that is near the limit of one request goes in parts.
_ONE_REQUEST_BYTES = 4 << 30


class Destination(Protocol):
    location: str

    def names(self, folder: str) -> set[str]:
        """The Parquet files in a folder, each with that folder."""

    def read(self, name: str) -> bytes | None: ...
    def put(self, name: str, file: Path) -> None: ...
    def remove(self, name: str) -> None: ...


def is_url(location: object) -> bool:
    return isinstance(location, str) and bool(re.match(r"\w+://", location))


class Folder:
    def __init__(self, root: Path, scratch: str) -> None:
        """Files are made under the name `scratch`, out of every table's folder."""
        if root.exists() and not root.is_dir():
            raise InputError(f"{root} is a file, and a Parquet dataset is a folder. Name a folder.")
        self.location, self._root, self._scratch = str(root), root, root / scratch
        remove_scratch(self._scratch)
        self._scratch.unlink(missing_ok=True)

    def names(self, folder: str) -> set[str]:
        return {f"{folder}/{path.name}" for path in (self._root / folder).glob("*.parquet")}

    def read(self, name: str) -> bytes | None:
        path = self._root / name
        return path.read_bytes() if path.exists() else None

    def put(self, name: str, file: Path) -> None:
        with replacing(self._scratch) as scratch:
            shutil.copyfile(file, scratch)
        (path := self._root / name).parent.mkdir(parents=True, exist_ok=True)
        self._scratch.replace(path)
        for folder in (path.parent, path.parent.parent, self._root):
            sync(folder)

    def remove(self, name: str) -> None:
        (self._root / name).unlink()
        sync((self._root / name).parent)


class Bucket:
    """The endpoint, region and credentials are those that the AWS tools would use."""

    def __init__(self, url: str) -> None:
        if not (found := re.fullmatch(r"s3a?://([\w.-]+)(?:/(.*))?", url)):
            raise InputError("Name a folder, or a place on S3 such as s3://bucket/evidence.")
        if not find_spec("boto3"):
            raise InputError("Export to S3 needs another package: pip install boto3")
        import boto3

        self.location, self._bucket = url.rstrip("/"), found[1]
        self._prefix = f"{(found[2] or '').strip('/')}/".lstrip("/")
        with self._explained():
            self._client = boto3.Session().client("s3")

    def names(self, folder: str) -> set[str]:
        with self._explained():
            pages = self._client.get_paginator("list_objects_v2").paginate(
                Bucket=self._bucket, Prefix=f"{self._prefix}{folder}/"
            )
            keys = [each["Key"] for page in pages for each in page.get("Contents", ())]
        return {key.removeprefix(self._prefix) for key in keys if key.endswith(".parquet")}

    def read(self, name: str) -> bytes | None:
        with self._explained():
            try:
                found = self._client.get_object(Bucket=self._bucket, Key=self._prefix + name)
            except self._client.exceptions.NoSuchKey:
                return None
            return bytes(found["Body"].read())

    def put(self, name: str, file: Path) -> None:
        from boto3.s3.transfer import TransferConfig

        config = TransferConfig(multipart_threshold=_ONE_REQUEST_BYTES, use_threads=False)
        with self._explained():
            self._client.upload_file(str(file), self._bucket, self._prefix + name, Config=config)

    def remove(self, name: str) -> None:
        with self._explained():
            self._client.delete_object(Bucket=self._bucket, Key=self._prefix + name)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        from boto3.exceptions import Boto3Error
        from botocore.exceptions import BotoCoreError, ClientError

        try:
            yield
        except (Boto3Error, BotoCoreError, ClientError, ValueError) as error:
            raise StoreError(
                f"{self.location} cannot be used: {str(error).rstrip('.')}. Check that the bucket "
                "exists, and AWS_ENDPOINT_URL, AWS_DEFAULT_REGION and your AWS credentials. "
                "Then export again."
            ) from error
