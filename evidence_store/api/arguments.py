"""Refusing an argument of the wrong type, which would otherwise fail deep inside, or be misread."""

import inspect
import re
import reprlib
from collections import abc
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime
from functools import wraps
from math import isnan
from numbers import Real
from types import NoneType, UnionType
from typing import Any, ParamSpec, TypeVar, get_args, get_origin

from pydantic import TypeAdapter, ValidationError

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
        given = signature.bind(*args, **options)
        for name, value in list(given.arguments.items())[1:]:
            parameter = signature.parameters[name]
            given.arguments[name] = _checked(parameter, _as_meant(parameter, value))
        return method(*given.args, **given.kwargs)

    return checked


def _as_meant(parameter: inspect.Parameter, value: object) -> object:
    """A table's cell: a blank is NaN, a flag is a word, and a ticket's number is a reason."""
    if isinstance(value, float) and isnan(value):
        return value if parameter.default is parameter.empty else parameter.default
    if parameter.annotation is bool and isinstance(value, str):
        with suppress(ValidationError):
            return TypeAdapter(bool).validate_python(value.strip() or False)
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    return str(value) if is_number and parameter.name in ("issuer", "reason") else value


def _checked(parameter: inspect.Parameter, value: object) -> object:
    declared = parameter.annotation
    kinds = get_args(declared) if isinstance(declared, UnionType) else (declared,)
    if any(_fits(value, kind) for kind in kinds):
        return value
    wanted = " or ".join(_NAMES[get_origin(k) or k] for k in kinds if k is not NoneType)
    raise InputError(f"Give {parameter.name} as {wanted}, not {reprlib.repr(value)}.")


def _fits(value: Any, kind: Any) -> bool:
    if get_origin(kind) is abc.Mapping:
        is_mapping = isinstance(value, abc.Mapping)
        return _are_texts([*value, *value.values()]) if is_mapping else not value
    if get_origin(kind) is abc.Sequence:
        # To look into an iterator would use it up.
        return isinstance(value, abc.Iterator) or (
            isinstance(value, abc.Iterable) and _are_texts(value)
        )
    if kind is bool:  # "supports" would count as true
        return not isinstance(value, str)
    if kind is int:  # a CSV file gives "2", and a data frame 2.0 or an integer of its own
        return bool(re.fullmatch(r"\s*[-+]?[0-9]+(?:\.0+)?\s*", str(value)))
    return isinstance(value, kind)


def _are_texts(values: abc.Iterable[object]) -> bool:
    return all(isinstance(each, str) for each in values)
