"""How each language labels a date, and how a document speaks of itself.

The values are regular expressions, matched without regard to case. In them `@` stands for the
date being read. To add a language, add a `Vocabulary` here and its months to `written_dates`.
"""

from dataclasses import dataclass

from evidence_store.models.dates import DateRole

PUBLISHED, MODIFIED, EFFECTIVE = DateRole.PUBLISHED, DateRole.MODIFIED, DateRole.EFFECTIVE


@dataclass(frozen=True, eq=False)
class Vocabulary:
    language: str
    document: str
    """Nouns by which a document that can take effect calls itself."""
    page: str
    """Nouns by which any other page calls itself."""
    subject: str
    """A sentence's subject, built around `{noun}`. Its group `weak` is "the" as against "this"."""
    labels: dict[DateRole, str]
    predicates: dict[DateRole, str]
    """What follows the subject."""
    on: str
    """Words that may stand between a label and its date."""
    by: str
    """The word that opens a byline."""
    inverted: tuple[str, ...] = ()
    """Sentences that give the effective date and do not begin with their `{subject}`."""


def _words(most: int, but: str) -> str:
    """Up to so many words, each with its space, none of them among `but`."""
    return rf"(?:(?!(?:{but}) )[\w&'’.-]+ ){{0,{most}}}?"


_EN_BREAKS = "of|to|in|under|on|for|from|that|which|is|are|was|were|not|says?|and|the"
_EN_BE = r"(?:(?:is|are|was|were|has been|have been|will be|shall be|will|shall) )?"
_EN_IN_FORCE = (
    r"(?:becomes? |became )?effective|in (?:effect|force)|(?:takes?|took) effect"
    r"|(?:comes?|came|goes|go|went|enters?|entered) into (?:effect|force)"
)
_EN_LATEST = r"(?:last|latest|most recent(?:ly)?)[ -]"
_EN_LAST = rf"(?:{_EN_LATEST})?"
_EN_CHANGE = r"(?:updat(?:e|ion)|revision|modification|amendment|change|edit)s?"
_EN_CHANGED = r"(?:updated|modified|revised|amended|edited|changed)"
_EN_FROM = r"on and (?:from|after)|as of|as from|as at|on|from|since|starting|beginning|at"
_EN_ON = rf"(?:(?:{_EN_FROM})(?: on| from)?:? )?"
ENGLISH = Vocabulary(
    language="en",
    document=r"terms|conditions|polic(?:y|ies)|agreement|notice|statement|guidelines|rules|tos"
    r"|eula|licen[cs]e|addendum|contract|standards|code of conduct|disclaimer|dpa|sla|version",
    page=r"page|article|post|entry|story|document|report|guide",
    subject=rf"(?:this|these|the present|(?P<weak>the|our)) {_words(4, _EN_BREAKS)}{{noun}}"
    rf"(?: (?:of|and|&) (?:the |our )?{_words(4, 'is|are|was|were|not|that|which')}\w+)??",
    labels={
        EFFECTIVE: r"(?:last |current )?effective(?: date| time)?|date effective"
        r"|date of (?:effect|entry into force)|with effect (?=from)"
        r"|(?:valid|applicable|applies) (?=from|as of|since)|in (?:effect|force)|takes? effect"
        r"|commencement date|date of commencement|entry into force",
        MODIFIED: rf"(?:date |page )?{_EN_LAST}(?:reviewed(?: and | & |/))?"
        rf"{_EN_CHANGED}(?: date| time)?"
        rf"|(?:{_EN_CHANGE}|version) (?:date|time)|(?:revision|version) (?:of|dated)|current as of"
        rf"|(?:date of )?(?:the )?{_EN_LATEST}(?:\w+ )??{_EN_CHANGE}(?: date| time| made)?"
        rf"|date of (?:this )?(?:{_EN_CHANGE}|version)|(?:update|revision)(?= ?:)|rev\.",
        PUBLISHED: r"(?:(?:first|originally|date) )?(?:published|posted|issued)(?: date| online)?"
        r"|(?:publication|publish|issue) date|date of (?:publication|issue)",
    },
    predicates={
        EFFECTIVE: rf"{_EN_BE}(?:{_EN_IN_FORCE}):? {_EN_ON}@"
        rf"|{_EN_BE}(?:valid|applicable|appl(?:y|ies)) (?:from|as of|as from|since):? @",
        MODIFIED: rf"{_EN_BE}{_EN_LAST}{_EN_CHANGED}:? (?:{_EN_ON}|in )@",
        PUBLISHED: rf"{_EN_BE}(?:first |originally )?(?:published|posted):? (?:{_EN_ON}|in )@",
    },
    on=_EN_FROM,
    by="by|written by|posted by",
    inverted=(
        r"the effective date of {subject} is:? @",
        rf"effective {_EN_ON}@,? {{subject}} (?:will )?"
        r"(?:replace|supersede|govern|appl[yi])(?:e?s)?\b",
    ),
)

_DE_BREAKS = "der|des|von|zu|zur|zum|in|im|für|nicht|und"
_DE_CHANGED = r"(?:aktualisiert|geändert|überarbeitet|bearbeitet)"
_DE_FROM = r"(?:ab|seit|mit wirkung (?:vom|zum|ab))(?: dem)?:?"
GERMAN = Vocabulary(
    language="de",
    document=r"\w*(?:bedingungen|bestimmungen|erklärung|richtlinien?|vereinbarung|vertrag"
    r"|hinweise|satzung|regeln|fassung)|agb|version",
    page=r"seite|artikel|beitrag|eintrag|dokument",
    subject=r"(?:diese[rs]?|d(?:ie|er|as) vorliegenden?|(?P<weak>die|der|unsere)) "
    rf"{_words(3, _DE_BREAKS)}{{noun}}(?: (?:der|unserer) {_words(2, 'nicht')}\w+)??",
    labels={
        EFFECTIVE: r"(?:gültig|wirksam|gilt|geltend|in kraft(?: getreten)?) (?=ab|seit|am)"
        r"|(?:datum des )?inkrafttretens?|(?:gültigkeits|geltungs)beginn"
        r"|(?:wirksamkeits|gültigkeits)datum|mit wirkung (?:zum|vom|ab)",
        MODIFIED: rf"(?:zuletzt )?{_DE_CHANGED}|stand(?: der agb)?|(?:fassung|version) vom"
        r"|(?:änderungs|aktualisierungs)datum"
        r"|(?:datum der )?letzte[ns]? (?:aktualisierung|änderung|überarbeitung|bearbeitung|update)",
        PUBLISHED: r"(?:erst)?veröffentlicht|publiziert|erschienen|gepostet|erstellt|geschrieben"
        r"|verfasst|(?:veröffentlichungs|erscheinungs)datum|(?:erst)?veröffentlichung"
        r"|(?:presse|medien)(?:mitteilung|meldung|information)",
    },
    predicates={
        EFFECTIVE: rf"(?:gilt|gelten) {_DE_FROM} @"
        rf"|(?:tritt|treten|trat|traten|ist|sind) (?:am|zum|{_DE_FROM}) @ in kraft"
        rf"|(?:ist|sind|wird|werden) (?:am|zum|{_DE_FROM}) @ (?:gültig|wirksam)"
        rf"|(?:ist|sind) (?:gültig|wirksam) {_DE_FROM} @",
        MODIFIED: rf"wurden? (?:zuletzt )?(?:am|im) @ (?:um \S+ (?:uhr )?)?{_DE_CHANGED}"
        rf"|wurden? zuletzt {_DE_CHANGED} am:? @|ha(?:t|ben) den stand:? (?:vom )?@",
        PUBLISHED: r"wurde (?:am @ .{0,100}?veröffentlicht|veröffentlicht am @)",
    },
    on=r"am|ab|seit|vom|dem|den",
    by="von|geschrieben von|verfasst von|veröffentlicht von",
    inverted=(rf"{_DE_FROM} @ (?:gilt|gelten) {{subject}}(?=[.:]|$)",),
)

_FR_BREAKS = "de|du|des|à|aux?|ne|pour|et"
_FR_CHANGED = r"(?:mise?s? à jour|modifiée?s?|révisée?s?|actualisée?s?)"
_FR_FROM = r"(?:le|au|depuis le|dès le|[àa] (?:compter|partir) du) ?:?"
FRENCH = Vocabulary(
    language="fr",
    document=r"conditions|politique|contrat|accord|charte|déclaration|avis|règles|mentions"
    r"|cg[uv]|version",
    page=r"page|article|billet|document",
    subject=r"(?:ce|cet|cette|ces|l(?:e|a|es) présente?s?|(?P<weak>les|la|nos|notre)) "
    rf"{_words(1, _FR_BREAKS)}{{noun}}(?: générales| particulières)?"
    rf"(?: d(?:es? |u |['’]){_words(5, 'ne|qui|que')}[\w'’]+)??",
    labels={
        EFFECTIVE: r"date d['’](?:effet|application)|(?:date d['’])?entrée en vigueur|en vigueur"
        r"|(?:date de )?prise d['’]effet|prend effet|entre en vigueur"
        r"|(?:applicables?|valables?|effecti(?:f|ve)s?) (?=[àa] |depuis|dès|au)",
        MODIFIED: rf"(?:date de (?:la )?)?(?:dernière )?{_FR_CHANGED}|màj|version du"
        r"|(?:date de (?:la )?(?:dernière )?|dernière )(?:modification|révision|actualisation)",
        PUBLISHED: r"publiée?|postée?|mise? en ligne|parue?|date de (?:publication|parution)",
    },
    predicates={
        EFFECTIVE: r"(?:(?:entre(?:nt|ra|ront)?|(?:est|sont)(?: entrée?s?)?) en vigueur"
        r"|pren(?:d|nent|dra|dront) effet|s['’]applique(?:nt|ra|ront)?"
        rf"|(?:est|sont) (?:applicable|valable|effective)s?) {_FR_FROM} @",
        MODIFIED: rf"(?:a|ont) été {_FR_CHANGED} (?:pour la dernière fois )?(?:le|en) ?:? @",
        PUBLISHED: r"a été publiée? le @",
    },
    on=r"le|au|du|depuis|dès|[àa] (?:compter|partir)|en date",
    by="par|écrit par|publié par",
)

_ES_BREAKS = "de|del|a|al|no|para|y"
_ES_CHANGED = r"(?:actualizad|modificad|revisad)[oa]s?"
_ES_FROM = r"(?:el|desde(?: el)?|a partir del?)(?: día)?:?"
SPANISH = Vocabulary(
    language="es",
    document=r"términos|condiciones|políticas?|contrato|acuerdo|aviso|declaración|normas|versión",
    page=r"página|artículo|entrada|documento",
    subject=r"(?:est(?:e|a|os|as)|(?:el|la|los|las) presentes?|(?P<weak>l[oa]s|la|nuestr[oa]s?)) "
    rf"{_words(1, _ES_BREAKS)}{{noun}}(?: generales| legal)?"
    rf"(?: (?:del?|y) {_words(5, 'no|que')}\w+)??",
    labels={
        EFFECTIVE: r"(?:fecha de )?entrada en (?:vigor|vigencia)|fecha efectiva"
        r"|(?:entra )?en (?:vigor|vigencia)|fecha de (?:vigencia|efectividad|efecto)|vigentes?"
        r"|vigencia(?=:)|(?:(?:válid|efectiv)[oa]s?|con efectos?) (?=desde|a partir)",
        MODIFIED: rf"{_ES_CHANGED}(?: por última vez)?"
        r"|(?:fecha de (?:la )?(?:última )?|[úu]ltima )(?:actualización|modificación|revisión)",
        PUBLISHED: r"publicad[oa]|fecha de publicación",
    },
    predicates={
        EFFECTIVE: r"(?:(?:entr(?:an?|arán?|ó|aron)|están?) en (?:vigor|vigencia)|rigen?"
        rf"|(?:es|son|están?|serán?) (?:vigente|efectiv[oa]|aplicable|válid[oa])s?) {_ES_FROM} @",
        MODIFIED: rf"(?:(?:fue(?:ron)?|han? sido) {_ES_CHANGED}|se (?:actualiz|modific)(?:ó|aron))"
        r" (?:por última vez )?(?:el|en):? @",
        PUBLISHED: r"(?:fue publicad[oa]|se publicó) el @",
    },
    on=r"el|del?|desde|a partir|día",
    by="por|escrito por|publicado por",
)

CHINESE = Vocabulary(
    language="zh",
    document=r"协议|協議|条款|條款|政策|声明|聲明|规则|規則|规范|規範|指引|合同|合約|须知|版本",
    page=r"文|页面?|頁面?",
    subject=r"本[《“]?\w{0,12}?{noun}[》”]?",
    labels={
        EFFECTIVE: r"(?:本?版本|最新)?(?:生效|施行|实施|實施|発効)(?:日期|时间|時間|日|于|於)?",
        MODIFIED: r"(?:本?版本|最[后後近新終]|上次)?(?:更新|修订|修訂|修改|改[定訂])"
        r"(?:日期|时间|時間|日|于|於)?",
        PUBLISHED: r"(?:本?版本)?(?:发布|發布|發佈|发表|發表|公布)(?:日期|时间|時間|于|於)?",
    },
    predicates={
        EFFECTIVE: r"[将將]?[自于於从從] ?@ ?起?(?:正式|开始|開始)?(?:生效|施行|实施|實施)"
        r"|的?生效(?:日期|时间|時間)[为為是:] ?@",
        MODIFIED: r"(?:最[后後近])?(?:更新|修订|修訂)[于於] ?@|[于於] ?@ ?(?:更新|修订|修訂)",
        PUBLISHED: r"(?:发布|發布|發佈|发表|發表)[于於] ?@|[于於] ?@ ?(?:发布|發布|發佈)",
    },
    on=r"为|為|自",
    by="作者",
    inverted=(r"^\W*自? ?@ ?起?(?:正式)?(?:生效|施行)\W*$",),
)


def _labels_only(language: str, document: str, on: str, by: str, *labels: str) -> Vocabulary:
    by_role = dict(zip((EFFECTIVE, MODIFIED, PUBLISHED), labels, strict=True))
    return Vocabulary(language, document, "", "", by_role, {}, on, by)


ITALIAN = _labels_only(
    "it",
    r"termini|condizioni|informativa|contratto",
    r"il|dal|a partire|a decorrere",
    "di",
    r"(?:(?:data di )?entrata )?in vigore|data di (?:efficacia|decorrenza)|valid[oaie] (?=dal|a )",
    r"ultimo aggiornamento|ultima (?:modifica|revisione)|aggiornat[oaie]",
    r"pubblicat[oa]|data di pubblicazione",
)
PORTUGUESE = _labels_only(
    "pt",
    r"termos|condições|contrato",
    r"em|de|desde|a partir",
    "por",
    r"(?:(?:data de )?entrada )?em vigor|data de vigência",
    r"(?:data da )?última (?:atualização|modificação|revisão)|atualizad[oa]s?",
    r"publicad[oa](?= em)|data de publicação",
)
DUTCH = _labels_only(
    "nl",
    r"\w*(?:voorwaarden|beleid|verklaring|overeenkomst)",
    r"op|vanaf|per|sinds",
    "door",
    r"ingangsdatum|(?:geldig|van kracht) (?=vanaf|per|sinds)",
    r"(?:laatst )?(?:bijgewerkt|gewijzigd)|laatste (?:update|wijziging)",
    r"gepubliceerd|geplaatst|publicatiedatum",
)

VOCABULARIES = (ENGLISH, GERMAN, FRENCH, SPANISH, CHINESE, ITALIAN, PORTUGUESE, DUTCH)

# What follows is matched in any language, since pages mix them.

LAW = (
    r"\b(?:acts?|laws?|regulations?|directives?|statutes?|treaty|bill|decree|gdpr|ccpa|dsgvo|rgpd"
    r"|\w*gesetz\w*|\w*verordnung|loi|décret|règlement|ley|decreto|reglamento)\b|法》|条例|條例"
)
OTHER_VERSION = (
    r"\b(?:previous|prior|earlier|former|old|older|past|archived?|upcoming|next|future|proposed"
    r"|superseded|history|changelog|historique|historial|\w*verlauf|\w*historie"
    r"|vorherige\w*|bisherige\w*|frühere\w*|alte\w?|künftige\w*|archiv|précédente?s?"
    r"|ancien\w*|antérieure?s?|prochaine?s?|anterior(?:es)?|próxim[oa]s?)\b|历史|歷史|旧版|舊版|上一"
)
NEW = r"\b(?:new|updated|revised|amended|neuen?|nouvel\w*|nouveaux?|nuev[oa]s?)\b"
ENDING = (
    r"\b(?:until|till|through|expir\w+|replac\w+|supersed\w+|bis|ersetz\w+|jusqu|remplac\w+"
    r"|hasta|sustitu\w+|reemplaz\w+)\b|至|取代|替代|^ ?(?:to|au|al|[-–—]) ?$"
)
ANNEX = (
    r"\b(?:annexe?|appendix|exhibit|schedule|addendum|attachment|dpa|sla|anlage|anhang|anexo)\b"
    r"|附件|附录"
)
"""Texts that a document carries along, and that have dates of their own."""
WE = r"\b(?:we|you|wir|nous|vous)\b"
RESERVATION = (
    r"\W*(?:for|or|unless|if|provided|except|only|für|oder|sofern|pour|ou|sauf|si|para|o|salvo)\b"
    r"|.{0,40}\b(?:said|says|announced|whichever)\b"
)
"""After a date, limits whom it holds for, or makes it hearsay."""
STARTING = (
    r"(?:starting|beginning|from)(?: on| from)?|ab(?: dem)?|[àa] (?:compter|partir) du"
    r"|a partir del?|a (?:partire|decorrere) dal|vanaf"
)
"""Under a document's title, these make an effective date without a label."""
_ACCEPTANCE = r"[^@#.;|]{0,60}?\b(?:accept|agree|consent|sign|use|click|acknowledg)[^@#.;|]{0,80}?"
AT_THE_LATEST = (
    rf"(?:the )?(?:earl[iy]e(?:r|st)|sooner|first)(?: to occur)? of:? "
    rf"(?:(?:\(\w\) )?@[,;]? (?:or|and) {_ACCEPTANCE}(?=[.;|#]|$)"
    rf"|{_ACCEPTANCE} (?:or|and) (?:\(\w+\) )?@)"
    rf"|(?:@,? or {_ACCEPTANCE}|(?:(?<=:)|(?<=effective)|(?<=effect)\b){_ACCEPTANCE} or (?:on )?@)"
    r"[ ,(]+(?:whichever (?:\w+ ){1,2}(?:earl[iy]e(?:r|st)|sooner|first)|if (?:earlier|sooner))\)?"
    r"|(?:no later than|spätestens(?: ab| am)?|au plus tard le|a más tardar el) @"
)
"""A date by which a document binds everyone, though a reader may accept it sooner."""
AT_THE_EARLIEST = r".{0,120}\b(?:whichever (?:\w+ ){1,2}(?:late(?:r|st)|last)|if later)\b"
TOOL = (
    r"\b(?:print\w*|download|pdf|share|home|back|versions|archives?|history|drucken|versionen"
    r"|herunterladen|imprim[ei]r|télécharger|descargar|versiones)\b"
)
"""Links that do something with the page, and do not name another."""
OCCASION = (
    r"\b(?:founded|established|born|died|opened|closed|launched|released?|held|deadline|due|when"
    r"|starts?|ends?|expires|gegründet|geboren|gestorben|termin|beginn|fondée?|née?|fundad[oa])\b"
)
"""Before a date, makes it that of something that the page tells of."""
FOR = r"for|für|pour|para"
DATE = r"date|datum|fecha|日期|时间|時間|\w{0,2}日時"
WEEKDAY = (
    r"(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?"
    r"|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch|mo|di|mi|do|fr|sa|so"
    r"|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche"
    r"|lunes|martes|miércoles|jueves|viernes|sábado|domingo"
)
