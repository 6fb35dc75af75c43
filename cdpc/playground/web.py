"""The Django application: the page, its files, and a JSON call for each of `Playground`'s."""

from __future__ import annotations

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
from cdpc.playground.arguments import arguments_of
from cdpc.playground.guards import MOST_BYTES, guard, refusal
from cdpc.playground.playground import Playground
from cdpc.playground.project import Conflict, Outside
from cdpc.tools.editing.lexer import TEXTMATE_FOLDER

PLAYGROUND_KEY = "cdpc.playground"
Application = Callable[[dict[str, Any], Callable[..., Any]], Iterable[bytes]]

_MEDIA_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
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
    folders = {"": Path(__file__).parent / "static", "ace/": editor, "textmate/": TEXTMATE_FOLDER}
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


@require_POST
def _call(request: HttpRequest, name: str) -> HttpResponse:
    if (method := request.META[PLAYGROUND_KEY].calls.get(name)) is None:
        return refusal(404, "there is no such call")
    try:
        return JsonResponse(method(**arguments_of(method, request.body)))
    except CdpcError as error:
        return refusal({Outside: 403, Conflict: 409}.get(type(error), 400), str(error))


urlpatterns = [
    path("", _file),
    path("api/<str:name>", _call),
    path("<path:name>", _file),
]
