"""The shapes of keys, tokens and passwords."""

import re

_PASSWORD = "pass(?:word|wd|code|phrase)|pwd"
_PASSWORD_OR_KEY = "password|passwd|passcode|pwd|api[_ -]?key"
# "The passphrase is kept elsewhere" and "the password was wrong" give nothing away.
_STARTS_A_REMARK = (
    r"\w*(?:ed|ly|en)\b|(?:in|on|not?|the|an?|never|still|too"
    r"|held|kept|known|long|short|wrong|weak|lost|re?set|set)\b"
)
_DESCRIBES_IT = (
    r"\w*(?:ed|ing|en|ble|ry|al|ic|ent)\b"
    r"|(?:in)?(?:valid|correct)|short|long|unique|random|complex|stale|old|new|fine|same"
    r"|wrong|weak|strong|empty|blank|re?set|set|secret|unknown|safe|secure|lost"
)

_SHAPES = (
    # The keys of AWS, GitHub, GitLab, Slack, Stripe, OpenAI and Google, and a JSON Web Token
    r"\b(?:(?:AKIA|ASIA)[A-Z0-9]{16}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{20,}"
    r"|xox[a-z]-[\w-]{10,}|[sr]k[-_](?=[\w-]*\d)[\w-]{20,}|AIza[\w-]{30,}"
    r"|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)",
    # A private key in PEM form, even if it is cut short
    r"-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]*-----|$)",
    # https://robot:s3cret@host
    r"(?<=://)[^\s/:@]+:[^\s/@]+(?=@)",
    # Bearer 8f3a…
    r"(?<=Bearer )(?=\S*\d)[\w.~+/=-]{16,}",
    # token=abc
    r"(?i:(?:password|passwd|passcode|pwd|secret|token|api[_ -]?key)) ?= ?[^\s&]*[^\s&.,;)]",
    # The password is Winter26!
    rf"(?i:(?:{_PASSWORD_OR_KEY}))(?:: ?| is | was )(?=\S*[\d!@#$%*])\S*[^\s.,;)]",
    # Changed the password to "any words"
    rf"(?i:{_PASSWORD})(?:: ?| is | was | to )['\"‘“][^'\"’”\n]+['\"’”]",
    # Password: up to four words
    rf"(?<![a-z] )(?i:{_PASSWORD}): ?\w+(?: \w+){{0,3}}(?=[.,;]|$)",
    # The passphrase is purple window garden
    rf"(?i:passphrase) (?:is|was) (?!{_STARTS_A_REMARK})\w+(?: (?!and |but )\w+){{1,7}}",
    # The password is sunflower.
    rf"(?i:pass(?:word|code|phrase)) (?:is|was) (?!{_DESCRIBES_IT})\w+(?=[.,;]|$)",
)
KNOWN_TOKEN = re.compile("|".join(_SHAPES))
