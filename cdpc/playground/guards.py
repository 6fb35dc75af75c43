"""What every request must pass, and what every response carries."""

from __future__ import annotations

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse

MOST_BYTES = 8 << 20
_HOSTS = ("127.0.0.1", "localhost")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}

View = Callable[[HttpRequest], HttpResponse]


def refusal(status: int, message: str) -> HttpResponse:
    return JsonResponse({"error": message}, status=status)


def guard(view: View) -> View:
    """Django middleware."""

    def guarded(request: HttpRequest) -> HttpResponse:
        response = _refusal_of(request) or view(request)
        for name, value in _HEADERS.items():
            response[name] = value
        return response

    return guarded


def _refusal_of(request: HttpRequest) -> HttpResponse | None:
    """Refuses other sites' pages: they cannot fake Host or Origin, or omit Origin with JSON."""
    port, host = request.META["SERVER_PORT"], request.headers.get("Host", "").lower()
    if host not in [f"{name}:{port}" for name in _HOSTS] + [*_HOSTS] * (port == "80"):
        return refusal(403, f"the playground answers only at http://{_HOSTS[0]}:{port}/")
    if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
        return refusal(403, "the playground answers only its own page")
    if request.method == "POST" and request.content_type != "application/json":
        return refusal(415, "send application/json")
    if int(request.META.get("CONTENT_LENGTH") or 0) > MOST_BYTES:
        return refusal(413, f"the request is over {MOST_BYTES >> 20} MB")
    return None
