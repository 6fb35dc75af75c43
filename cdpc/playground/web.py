"""The Django application: the page, its files, and a JSON call for each of `Playground`'s."""

from __future__ import annotations

import inspect
import json
from collections.abc import Callable, Iterable
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from cdpc.errors import CdpcError
from cdpc.language.parser import KEYWORDS
from cdpc.playground.guards import MOST_BYTES, guard, refusal
from cdpc.playground.playground import Playground
from cdpc.playground.project import Conflict, Outside
from cdpc.playground.session import Draft

PLAYGROUND_KEY = "cdpc.playground"
Application = Callable[[dict[str, Any], Callable[..., Any]], Iterable[bytes]]

_CALLS = [name for name in vars(Playground) if not name.startswith("_")]
_MEDIA_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".png": "image/png",
}


def application(playground: Playground) -> Application:
    """The WSGI application."""
    if not settings.configured:
        settings.configure(
            ROOT_URLCONF=__name__,
            MIDDLEWARE=[f"{guard.__module__}.{guard.__name__}"],
            DATA_UPLOAD_MAX_MEMORY_SIZE=MOST_BYTES,
            LOGGING_CONFIG=None,
            TIME_ZONE=None,
            USE_I18N=False,
        )
    handler = get_wsgi_application()
    return lambda environ, respond: handler(environ | {PLAYGROUND_KEY: playground}, respond)


@cache
def _served_files() -> dict[str, Path]:
    """Listed in advance, so that no part of a URL is ever used as a path."""
    editor = Path(str(resources.files("django_ace")), "static", "django_ace", "ace")
    folders = {"": Path(__file__).parent / "static", "ace/": editor}
    return {
        prefix + file.relative_to(folder).as_posix(): file
        for prefix, folder in folders.items()
        for file in folder.rglob("*")
        if file.suffix in _MEDIA_TYPES
    }


@require_safe
def _file(request: HttpRequest, name: str = "index.html") -> HttpResponse:
    if (file := _served_files().get(name)) is None:
        return refusal(404, "there is no such page")
    return HttpResponse(file.read_bytes(), content_type=_MEDIA_TYPES[file.suffix])


@require_safe
def _keywords(request: HttpRequest) -> HttpResponse:
    """For the editor's colours."""
    return JsonResponse({"keywords": KEYWORDS})


@require_POST
def _call(request: HttpRequest, name: str) -> HttpResponse:
    if name not in _CALLS:
        return refusal(404, "there is no such call")
    method = getattr(request.META[PLAYGROUND_KEY], name)
    try:
        return JsonResponse(method(**_arguments(method, request.body)))
    except CdpcError as error:
        return refusal({Outside: 403, Conflict: 409}.get(type(error), 400), str(error))


def _arguments(method: Callable[..., Any], body: bytes) -> dict[str, Any]:
    """The body's fields, if they are the method's parameters and have their types."""
    types = inspect.get_annotations(method, eval_str=True)
    del types["return"]
    try:
        fields = json.loads(body)
        json.dumps(fields, ensure_ascii=False).encode()  # refuses halves of surrogate pairs
    except (ValueError, RecursionError):
        raise CdpcError("the request is not JSON in UTF-8") from None
    if isinstance(fields, dict) and fields.keys() == types.keys():
        values = {key: _draft(v) if types[key] is Draft else v for key, v in fields.items()}
        if all(isinstance(value, types[key]) for key, value in values.items()):
            return values
    wanted = ", ".join(f"{key} ({kind.__name__})" for key, kind in types.items())
    raise CdpcError(f"{method.__name__} takes an object with {wanted or 'no fields'}")


def _draft(value: object) -> Draft | None:
    match value:
        case {"grammar": str(grammar), "edits": dict(edits)}:
            if all(isinstance(text, str) for text in edits.values()):
                return Draft(grammar, edits)
    return None


urlpatterns = [
    path("", _file),
    path("keywords.json", _keywords),
    path("api/<str:name>", _call),
    path("<path:name>", _file),
]
