"""Refusing an argument of the wrong type, which would otherwise fail deep inside, or be misread."""

import inspect
import re
import reprlib
from collections import abc
from collections.abc import Callable
from datetime import date, datetime
from functools import wraps
from types import NoneType, UnionType
from typing import Any, ParamSpec, TypeVar, get_args, get_origin

from evidence_store.errors import InputError

Given = ParamSpec("Given")
Result = TypeVar("Result")

_NAMES: dict[object, str] = {
    str: "text",
    int: "a whole number",
    bool: "True or False",
    date: "a date",
    datetime: "a datetime",
    abc.Sequence: "a list of texts",
    abc.Mapping: "a dict of texts",
}


def type_checked(method: Callable[Given, Result]) -> Callable[Given, Result]:
    """By the method's own annotations."""
    signature = inspect.signature(method)

    @wraps(method)
    def checked(*args: Given.args, **options: Given.kwargs) -> Result:
        for name, value in signature.bind(*args, **options).arguments.items():
            declared = signature.parameters[name].annotation
            kinds = get_args(declared) if isinstance(declared, UnionType) else (declared,)
            if name != "self" and not any(_fits(value, kind) for kind in kinds):
                wanted = (_NAMES[get_origin(k) or k] for k in kinds if k is not NoneType)
                raise InputError(
                    f"Give {name} as {' or '.join(wanted)}, not {reprlib.repr(value)}."
                )
        return method(*args, **options)

    return checked


def _fits(value: Any, kind: Any) -> bool:
    is_empty = isinstance(value, abc.Sized) and len(value) == 0  # as a table's blank cell is
    if get_origin(kind) is abc.Mapping:
        return _are_texts([*value, *value.values()]) if isinstance(value, abc.Mapping) else is_empty
    if get_origin(kind) is abc.Sequence:
        # To look into an iterator would use it up.
        return isinstance(value, abc.Iterator) or (
            isinstance(value, abc.Iterable) and _are_texts(value)
        )
    if kind is bool:  # "no" would count as true
        return is_empty or not isinstance(value, abc.Sized)
    if kind is int:  # a CSV file gives "2", and a data frame 2.0 or an integer of its own
        return bool(re.fullmatch(r"\s*[-+]?[0-9]+(?:\.0+)?\s*", str(value)))
    return isinstance(value, kind)


def _are_texts(values: abc.Iterable[object]) -> bool:
    return all(isinstance(each, str) for each in values)
