"""Which address gives which page, and the headers that keep a browser to them."""

import secrets
import threading
from collections.abc import Callable, Mapping
from urllib.parse import parse_qsl, quote, urlencode

from cachetools import TTLCache
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from evidence_store import EvidenceError, InputError, Store
from evidence_store.api.site import Download, Outcome, Site, Visit, restored

from .access import Access, is_from_own_page
from .actions import perform

LOOPBACK = "127.0.0.1"

_PAGES: dict[str, Callable[[Site, Mapping[str, str]], str]] = {
    "/": Site.queue,
    "/claims": Site.claims,
    "/claims.csv": Site.claims_csv,
    "/answers": Site.answers,
    "/sources": Site.sources,
    "/text": Site.text,
    "/changes": Site.changes,
    "/calls": Site.calls,
    "/call": Site.call,
    "/search": Site.search,
    "/report": Site.report,
    "/report.html": Site.report_file,
    "/integrity": Site.integrity,
}
_LARGEST_FORM = 1 << 20
_STALE = "If `serve` was started again, open the address that it printed."


def application(store: Store, access: Access | None = None) -> Starlette:
    """Without `access` it only reads."""
    server = _Server(store, access)
    routes = [
        Route(root + path, server.show, methods=["GET"])
        for root in (["", "/{secret}"] if access else [""])
        for path in _PAGES
    ]
    # Another site can point a name of its own at loopback, but the browser then sends that name.
    hosts = Middleware(TrustedHostMiddleware, allowed_hosts=[LOOPBACK, "localhost"])
    return Starlette(
        routes=[*routes, Route("/act", server.act, methods=["POST"])],
        middleware=[hosts],
        exception_handlers={EvidenceError: server.refuse, HTTPException: server.refuse},
    )


class _Server:
    def __init__(self, store: Store, access: Access | None) -> None:
        self._site, self._access = store.site(), access
        self._writer = Store(store.path, actor=access.reviewer) if access else None
        # An address has only the key, so no link can put words in the site's mouth.
        self._outcomes: TTLCache[str, Outcome] = TTLCache(100, ttl=600)
        self._mutex = threading.Lock()
        self._headers = {
            "Content-Security-Policy": f"{self._site.policy}; frame-ancestors 'none'",
            "Cross-Origin-Resource-Policy": "same-origin",
            "Cross-Origin-Opener-Policy": "same-origin",
            "X-Content-Type-Options": "nosniff",
            # Under no-referrer, the Origin of the site's own forms would be "null".
            "Referrer-Policy": "same-origin",
            # What is erased from the store must not live on in a browser's cache.
            "Cache-Control": "no-store",
        }

    def show(self, request: Request) -> Response:
        visit = self._visit(request)
        if "secret" in request.path_params and not visit.reviewer:
            raise HTTPException(404)
        page = _PAGES[visit.here.partition("?")[0]](self._site.during(visit), request.query_params)
        if not isinstance(page, Download):
            return HTMLResponse(page, 200, self._headers)
        plain = page.name.encode("ascii", "ignore").decode()
        saved = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(page.name)}"
        media_type = "text/csv" if page.name.endswith(".csv") else "text/html"
        return Response(page, 200, self._headers | {"Content-Disposition": saved}, media_type)

    async def act(self, request: Request) -> Response:
        if not (self._access and self._writer):
            raise HTTPException(405, headers={"Allow": ""})
        if not is_from_own_page(request):
            raise HTTPException(403, "Nothing was recorded: the form came from another site.")
        form = await _form(request)
        if not self._access.issued(form.pop("token", "")):
            refusal = Outcome("The form is not from this run of `serve`.", refused=form)
            page = self._site.during(Visit(outcome=refusal)).trouble(_STALE)
            return HTMLResponse(page, 403, self._headers)
        outcome = await run_in_threadpool(perform, self._writer, self._site, form)
        with self._mutex:
            self._outcomes[key := secrets.token_hex(8)] = outcome
        path, _, query = form.get("back", "").partition("?")
        query = urlencode([*parse_qsl(query), ("done", key)])
        # A refused form takes the focus by itself.
        place = "" if outcome.refused else f"#{quote(form.get('at', ''))}"
        back = f"{self._access.root}{path if path in _PAGES else '/'}?{query}{place}"
        return RedirectResponse(back, 303, self._headers)

    def refuse(self, request: Request, error: Exception) -> Response:
        site = self._site.during(self._visit(request))
        if not isinstance(error, HTTPException):
            status = 400 if isinstance(error, InputError) else 503
            return HTMLResponse(site.trouble(str(error)), status, self._headers)
        message = {
            404: "There is no such page." + f" {_STALE}" * bool(self._access),
            405: "This page only reads." if self._access else "This site only reads.",
        }.get(error.status_code, error.detail)
        headers = {**self._headers, **(error.headers or {})}
        return HTMLResponse(site.trouble(message), error.status_code, headers)

    def _visit(self, request: Request) -> Visit:
        access, path = self._access, request.scope["path"]
        query = urlencode([pair for pair in request.query_params.items() if pair[0] != "done"])
        if not (access and access.opens(request.path_params.get("secret", ""))):
            return Visit(here=f"{path}?{query}")
        with self._mutex:
            outcome = self._outcomes.get(request.query_params.get("done", ""))
        here = f"{path.removeprefix(access.root)}?{query}"
        return Visit(access.reviewer, access.root, access.token, here, outcome)


async def _form(request: Request) -> dict[str, str]:
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > _LARGEST_FORM:
            raise HTTPException(413, "Nothing was recorded: the form is too long. Go back.")
    fields = parse_qsl(body.decode(errors="replace"), keep_blank_values=True)
    return {name: restored(value.replace("\r\n", "\n")) for name, value in fields}
