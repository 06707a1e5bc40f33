"""How notices are worded, in the languages most used on the web."""

import re
from dataclasses import dataclass

from evidence_store.models.captures import Quality


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class NoticeKind:
    label: str
    quality: Quality
    labels: re.Pattern[str]
    """A whole title or heading, or a whole part of one."""
    phrases: re.Pattern[str]
    """Words within a sentence."""
    markup: re.Pattern[str] | None = None


BOT_WALL = NoticeKind(
    "a bot wall",
    Quality.BLOCKED,
    labels=_any(
        r"just a moment|one more step|attention required|access denied|(?:403 )?forbidden|403",
        r"(?:security|bot|robot|browser|human) (?:check(?:point)?|verification)|captcha",
        r"are you (?:a )?(?:robot|human)\??|pardon our interruption|request (?:rejected|blocked)",
        r"(?:429 )?too many requests|access (?:to this page has been denied|restricted|blocked)",
        r"zugriff verweigert|einen moment|nur einen moment|accès (?:refusé|interdit)|un instant",
        r"acceso denegado|un momento|accesso negato|acesso negado|доступ (?:запрещ[её]н|ограничен)",
        r"安全验证|人机验证|访问(?:被拒绝|受限)|拒绝访问|请稍候|アクセスが拒否されました",
    ),
    phrases=_any(
        r"(?:verif\w+|confirm|prove|make sure) (?:that )?you(?: are|'re) (?:not )?(?:an? )?"
        r"(?:human|robot|bot|real)|checking (?:your browser|if the site connection)",
        r"(?:you(?: have|'ve| are|'re)|your (?:request|ip|access)(?: address)? (?:has|was|is))"
        r"(?: been| being)? (?:temporarily )?(?:blocked|banned|denied|rate.limited)",
        r"unusual (?:traffic|activity) from your|think you (?:were|are) a bot|press (?:&|and) hold",
        r"you (?:don't|do not) have permission to (?:access|view)|requested url was rejected",
        r"needs to review the security of your|complete the (?:security check|captcha|challenge)",
        r"^request unsuccessful|^(?:error: )?(?:too many requests|rate limit exceeded)",
        r"(?:not |un)available in your (?:country|region)|enable javascript and cookies",
        r"(?:dass|ob) sie (?:ein mensch|kein (?:ro)?bot\w*) sind|zugriff (?:wurde )?(?:verweigert|gesperrt)",
        r"vous (?:êtes (?:un )?humain|n'êtes pas un robot|avez été bloqué)|temporairement bloqué",
        r"(?:eres|es) (?:un )?(?:ser )?humano|no (?:eres|es) un robot|ha sido bloquead",
        r"non (?:sei|essere) un robot|não é um robô|вы не робот|ロボットではない|로봇이 아",
        r"请完成.{0,6}验证|访问过于频繁|确认您是真人|不是机器人|滑块.{0,6}验证",
    ),
    markup=_any(r"_cf_chl_opt|captcha-delivery|px-captcha|_Incapsula_Resource|awsWafCookie"),
)

PARKED = NoticeKind(
    "a parked domain",
    Quality.ERROR,
    labels=_any(
        r"(?:\S+\.\w+|(?:this )?domain(?: name)?) (?:is |may be )?(?:for sale|parked|expired)",
        r"parked domain|account (?:has been )?suspended|welcome to nginx|it works",
        r"apache2? .*(?:default|test) page|iis windows server|default web ?site page",
    ),
    phrases=_any(
        r"(?:this|the) domain(?: name)?(?: \S+\.\w+)? (?:is|may be|has(?: been)?) "
        r"(?:available )?(?:for sale|parked|expired|registered)|buy this domain|is parked free",
        r"^\S+\.\w+ is for sale|this account has been suspended|web server is successfully installed",
        r"diese domain (?:steht zum verkauf|kaufen|kann|ist geparkt|wurde .{0,30}registriert)",
        r"(?:ce|le) (?:nom de )?domaine (?:est (?:à vendre|en vente)|a expiré)",
        r"dominio (?:está|è) (?:en venta|a la venta|in vendita)|domínio está à venda",
        r"домен прода[её]тся|域名.{0,8}(?:出售|转让|已过期)",
    ),
    markup=_any(r"data-adblockkey|window\.park\b|sedoparking|parkingcrew|/lander\b"),
)

NOT_FOUND = NoticeKind(
    "a missing page",
    Quality.ERROR,
    labels=_any(
        r"(?:(?:http )?(?:error|fehler|erreur) )?40[4]\W*(?:error)?",
        r"(?:(?:error )?404\W+)?(?:(?:page|file|article|document|site) )?not found(?:\W+404\W*)?",
        r"nothing (?:found|here)|no such page|page (?:unavailable|does not exist|removed)",
        r"(?:404\W+)?(?:(?:seite )?nicht gefunden|page (?:introuvable|non trouvée))",
        r"(?:404\W+)?(?:p[áa]gina (?:no encontrada|non trovata|não encontrada|niet gevonden))",
        r"страница не найдена|(?:404\W*)?页面(?:不存在|未找到)|ページが見つかりません",
    ),
    phrases=_any(
        r"\b(?:th(?:is|at|e)|requested) (?:\w+ )?(?:page|url|article|content|document|resource)\b"
        r".{0,60}(?:(?:not|n't|cannot) (?:be )?(?:found|exist|seem to exist)|no longer (?:exists|available)"
        r"|(?:has|have) been (?:re)?moved|isn't available|is (?:not |un)available)",
        r"(?:can't|cannot|couldn't|could not|unable to) (?:seem to )?(?:find|locate) "
        r"(?:th(?:e|is|at) (?:\w+ )?page|what you)|nothing was found at this",
        r"seite.{0,60}(?:nicht gefunden|existiert (?:leider )?nicht|gibt es (?:leider )?nicht)",
        r"page.{0,60}(?:n'existe (?:pas|plus)|introuvable|n'a pas été trouvée)",
        r"p[áa]gina.{0,60}(?:no existe|no se (?:ha )?enc[ou]|non esiste|não (?:existe|foi encontrada))",
        r"no (?:hemos podido|pudimos|podemos) encontrar|страниц.{0,40}не (?:найдена|существует)",
        r"页面.{0,10}(?:不存在|找不到|未找到|已删除)|找不到.{0,8}页面|ページ.{0,12}見つかりません",
        r"페이지를 찾을 수 없",
    ),
)

FAILURE = NoticeKind(
    "an error page",
    Quality.ERROR,
    labels=_any(
        r"(?:(?:http )?error )?(?:400|50[0-4]|52\d)|(?:an? )?(?:\w+ )?error(?: occurred| page)?",
        r"(?:\d{3}\W+)?(?:internal server error|bad (?:gateway|request)|gateway time-?out)",
        r"(?:\d{3}\W+)?service (?:temporarily )?unavailable|something went wrong",
        r"(?:site |we're )?(?:(?:under|down for) maintenance|offline(?: page)?|under construction)",
        r"maintenance mode|we'll be (?:right )?back(?: soon)?|web server is down",
        r"fehler|wartungsarbeiten|erreur|site en maintenance|en mantenimiento|ошибка|系统维护中?|出错了",
    ),
    phrases=_any(
        r"^(?:\w+[,!:] )?(?:something went wrong|an? (?:\w+ )?error (?:has )?occurred)",
        r"exception has occurred|server encountered an|error establishing a database",
        r"there has been a critical error|^(?:upstream connect error|no healthy upstream)",
        r"(?:site|service|server|page|we)(?: is| are|'re) (?:currently |temporarily )+"
        r"(?:unavailable|unable|down|offline|under(?:going)? |performing)",
        r"ein (?:\w+ )?fehler (?:ist )?aufgetreten|ist ein fehler aufgetreten|vorübergehend nicht (?:erreichbar|verfügbar)",
        r"une erreur (?:est survenue|s'est produite)|(?:se ha producido|ha ocurrido) un error",
        r"si è verificato un errore|ocorreu um erro|произошла ошибка",
        r"服务器.{0,4}(?:错误|繁忙)|系统繁忙|エラーが発生しました",
    ),
)

LOGIN_WALL = NoticeKind(
    "a login wall",
    Quality.BLOCKED,
    labels=_any(
        r"(?:please )?(?:log|sign)[ -]?in(?:(?:to| to| or| with) .{1,30}| required)?",
        r"(?:401 )?unauthori[sz]ed|(?:authentication|authorization) required|members only",
        r"anmeld(?:en|ung)|einloggen|connexion|se connecter(?: à .{1,30})?|iniciar? sesión",
        r"accedi|entrar|inloggen|вход|войти|请?登录|ログイン|로그인",
    ),
    phrases=_any(
        r"(?:^|please )(?:log|sign) ?in to (?:continue|view|see|access|read)",
        r"you (?:must|need to) (?:be )?(?:log|sign)(?:ged|ed)? ?in(?: first|\W*$| to "
        r"(?:continue|(?:view|see|access|read) th(?:is|e) (?:page|content|article|document)))",
        r"this (?:content|page|post) is (?:password.protected|for (?:members|subscribers))",
        r"melden sie sich an, um|sie müssen (?:sich anmelden|angemeldet sein)",
        r"(?:connectez-vous|vous connecter) pour|inici[ae]r? sesión para|请先?登录|登录后(?:查看|继续|可见)",
    ),
)

PLACEHOLDER = NoticeKind(
    "a placeholder",
    Quality.EMPTY,
    labels=_any(
        r"loading(?: \w+)?|please wait|redirecting|coming soon|(?:object|document) moved",
        r"(?:301 )?moved permanently|wird geladen|lädt|chargement(?: en cours)?|cargando",
        r"caricamento|carregando|загрузка|(?:正在)?加载中?|読み込み中",
    ),
    phrases=_any(
        r"(?:enable|turn on|requires?|activate|without) (?:javascript|js)\b",
        r"javascript (?:is|must be|needs to be|seems to be) (?:required|disabled|enabled|not)",
        r"you (?:should be|will be|are being) (?:automatically )?redirected|^redirecting\b",
        r"if you are not (?:automatically )?redirected|^(?:loading|please wait)\b.{0,40}(?:\.\.\.|…)",
        r"aktivieren sie javascript|javascript (?:\w+ )?aktivier|sie werden .{0,20}weitergeleitet",
        r"(?:activer|activez|habilit\w+|activ[ae]r?|abilita\w*|ative) (?:le |el |o )?javascript",
        r"vous allez être redirigé|включите javascript|(?:启用|开启)\s?javascript|javascript\s?を有効",
    ),
)

KINDS = (
    BOT_WALL,
    PARKED,
    NOT_FOUND,
    FAILURE,
    LOGIN_WALL,
    PLACEHOLDER,
)

GATE = _any(
    r"^(?:please )?(?:subscribe|(?:log|sign) ?in|register|create an? (?:free )?account)\b.{0,30}"
    r" to (?:(?:continue|keep) reading|read the (?:full|rest))",
    r"^to (?:continue|keep) reading\b.{0,30}(?:subscribe|(?:log|sign) ?in|register)",
    r"um weiterzulesen|(?:article|suite) .{0,20}réservée? aux abonnés|suscríbete para seguir leyendo",
    r"登录后.{0,4}(?:阅读|查看)全文",
)
"""Says that the text above it is only the start of the document."""

WIDGET = _any(r"\b(?:comments?|reply|videos?|maps?|form|kommentar\w*|commentaires?)\b")
"""Shows a stock phrase to be about one part of the page."""

EXPLANATION = _any(
    r"\b(?:status code|response code|indicates|(?:is|are) (?:returned|shown|sent) (?:when|if)"
    r"|(?:occurs|happens|appears) when|returns? (?:an?|the|http|\d{3})|stands for|refers to"
    r"|(?:error|code|message|captcha|404|403|500)\W? (?:is an?|means)\b|statuscode|bedeutet"
    r"|signifie|indique|significa)\b|状态码|表示|是一种"
)
"""How a page that is about errors speaks of them."""

SUPPOSITION = _any(
    r"\b(?:if|when(?:ever)?|whether|may|might|asks?|asked|says?|reads|wenn|falls|lorsque|cuando)\b",
    r"如果",
)
"""Before a stock phrase, makes it something that could happen and not something that has."""

APOLOGY = _any(
    r"\b(?:sorry|apolog\w+|oops|please(?! note)|try again|(?:go|head|be) back|home ?page|patience)\b",
    r"\b(?:inconvenience|working on|looking for|been notified|forgot|have an account)\b",
    r"\b(?:bitte|leider|startseite|entschuldig\w+|vergessen|veuillez|désolée?s?|accueil|oubliée?s?)\b",
    r"\b(?:por favor|sentimos|olvidad\w+|riprova|desculpe|пожалуйста)\b|请|抱歉|首页|ください",
)
"""What notices say out of courtesy."""

TECHNICALITY = _any(
    r"\b(?:try|search|link|url|address|browser|contact|owner|administrator|refresh|reload|ip)\b",
    r"\b(?:javascript|cookies|security|bots?|automated|robots?|captcha|reference|network|errors?)\b",
    r"\b(?:server|page|(?:web)?site|domain|password|seconds|block(?:ed)?|\w*seite|suche|fehler)\b",
    r"\b(?:erreur|navigateur|fonctionnalité|autorisé|p[áa]gina|navegador|страниц\w+)\b|页面|ページ",
)
"""What notices say about their cause."""
