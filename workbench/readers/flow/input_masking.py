"""Text that a workflow types may be a password, so it is masked as the evidence is read."""

import re
from collections.abc import Iterable
from typing import Any

MASK = "[typed text]"
_TYPED_IN_INTENT = re.compile(r"""(?:type|select)\w* (['"])(.*)\1""", re.DOTALL | re.IGNORECASE)
_SECRET_WORD = re.compile(
    r"passw|passcode|passphrase|pwd|secret|token|api.?key|credential|kennwort|mot de passe"
    r"|contraseña|hasło|пароль|パスワード|(?<![a-z])(pass|pin|otp|totp|mfa|cvv|cvc)(?![a-z])",
    re.IGNORECASE,
)


def typed_text_in(intent: str) -> str:
    """The text in an intent such as "type 'abc'". The engine may have cut it short."""
    match = _TYPED_IN_INTENT.match(intent)
    return match[2].removesuffix("...").removesuffix("…") if match else ""


class Masker:
    """Replaces typed values with a mask, wherever a message quotes them."""

    def __init__(self, values: Iterable[Any]) -> None:
        texts = {str(value) for value in values if value is not None and str(value).strip()}
        # Messages quote values as Python does, so escaped forms are masked too.
        texts |= {repr(text)[1:-1] for text in texts}
        self._texts = sorted(texts, key=len, reverse=True)

    def __call__(self, prose: str) -> str:
        present = [text for text in self._texts if text in prose]
        if not present:
            return prose
        # A value of a letter or two is masked only where it stands alone.
        forms = [re.escape(t) if len(t) > 3 else rf"(?<!\w){re.escape(t)}(?!\w)" for t in present]
        return re.sub("|".join(forms), MASK, prose)


def may_be_secret(text: str, labels: Iterable[str]) -> bool:
    """Whether typed text may be a secret. With no `labels` to name its field, any text may."""
    named = " ".join(labels).strip()
    if not named or _SECRET_WORD.search(named) or _SECRET_WORD.search(text):
        return True
    kinds = (str.islower, str.isupper, str.isdigit)
    return len(text) >= 12 and " " not in text and all(any(map(kind, text)) for kind in kinds)
