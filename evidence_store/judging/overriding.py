"""The words by which a clause is known as an exception to others."""

import re

# Words with which a clause sets itself above others, wherever they are.
OVERRIDES = re.compile(
    r"""\b(?:
        (?: notwithstanding | despite | overrid\w+ | supersedes? | (?:prevails?|precedence)\ over
          | (?:regardless|irrespective|in\ spite)\ of | (?:contrary|exception)\ to )
        \ (?: (?:the|any|our|these|those|this)\ )? (?:other\ )?
        (?: above | foregoing | preceding | previous | anything | what | provision | terms | polic
          | (?:sub)?section | clause | paragraph | article | [§\d] )
      | (?:above|foregoing)\ notwithstanding | notwithstanding, | to\ the\ contrary
      | as\ an\ exception, | by\ way\ of\ (?:exception|derogation)
      | ungeachtet | abweichend | nonobstant | no\ obstante
    )""",
    re.IGNORECASE | re.VERBOSE,
)
# Words with which a sentence takes back some of the one before it.
TAKES_BACK = re.compile(
    r"^\W*(?:but|except|yet)\b|\b(?:however|nevertheless|nonetheless|not apply|exceptions?)\b"
    r"|n['’]t apply\b",
    re.IGNORECASE,
)
