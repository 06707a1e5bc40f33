"""Which address gives which page, and the headers that keep a browser to them."""

from collections.abc import Callable, Mapping

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from evidence_store import EvidenceError, InputError, Store

LOOPBACK = "127.0.0.1"


def application(store: Store) -> Starlette:
    site = store.site()
    guards = {
        "Content-Security-Policy": f"{site.policy}; frame-ancestors 'none'",
        "Cross-Origin-Resource-Policy": "same-origin",
        "Cross-Origin-Opener-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "no-referrer",
        # What is erased from the store must not live on in a browser's cache.
        "Cache-Control": "no-store",
    }

    def route(path: str, page: Callable[[Mapping[str, str]], str], download: str = "") -> Route:
        saved = {"Content-Disposition": f'attachment; filename="{download}"'} if download else {}
        media_type = "text/csv" if download.endswith(".csv") else "text/html"

        def respond(request: Request) -> Response:
            return Response(page(request.query_params), 200, guards | saved, media_type)

        return Route(path, respond, methods=["GET"])

    def refuse(_: Request, error: Exception) -> Response:
        if not isinstance(error, HTTPException):
            status = 400 if isinstance(error, InputError) else 503
            return HTMLResponse(site.trouble(str(error)), status, guards)
        message = "There is no such page." if error.status_code == 404 else "This site only reads."
        headers = {**guards, **(error.headers or {})}
        return HTMLResponse(site.trouble(message), error.status_code, headers)

    # Another site can point a name of its own at loopback, but the browser then sends that name.
    hosts = Middleware(TrustedHostMiddleware, allowed_hosts=[LOOPBACK, "localhost"])
    return Starlette(
        routes=[
            route("/", site.queue),
            route("/claims", site.claims),
            route("/claims.csv", site.claims_csv, download="claims.csv"),
            route("/answers", site.answers),
            route("/sources", site.sources),
            route("/text", site.text),
            route("/calls", site.calls),
            route("/call", site.call),
            route("/search", site.search),
            route("/report", site.report),
            route("/report.html", site.report_file, download="report.html"),
            route("/integrity", site.integrity),
        ],
        middleware=[hosts],
        exception_handlers={EvidenceError: refuse, HTTPException: refuse},
    )
