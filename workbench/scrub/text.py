"""What becomes of each text: it stays, turns into a placeholder, or has parts masked."""

import hmac
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from operator import attrgetter

from workbench.base.records import Origin
from workbench.model.project.scrubbing import Scrub
from workbench.scrub import vocabulary
from workbench.scrub.hits import MAY_BE_PASSWORD, Concern, Hit
from workbench.scrub.masking import Masking, merged
from workbench.scrub.own_words import is_own_wording
from workbench.scrub.passages import Lifting, Mask, Passage, ValueKind, approval_key, masked
from workbench.scrub.scan_targets import ScanTargets
from workbench.scrub.shapes.patterns import holds_token
from workbench.scrub.walk import Place, field_name

_SHA256 = re.compile(r"[0-9a-f]{64}")
_PLACES_KEPT = 20
_PATH_FIELDS = ("path", "sources", "from_landmark")
_SHARED_FORMS = {
    Origin.AUTHORED: Origin.AUTHORED,
    Origin.OBSERVED: Origin.OBSERVED,
    # Rules compare names across fields, so a name leaves everywhere as it did at its first use.
    Origin.NAME: Origin.NAME,
    Origin.DESCRIPTIVE: Origin.NAME,
}


def salted(salt: str, digest: str) -> str:
    return hmac.digest(salt.encode(), digest.encode(), "sha256").hex()


class TextRules:
    def __init__(
        self,
        scrub: Scrub,
        targets: ScanTargets,
        salt: str,
        *,
        public: Collection[str] = (),
        picture: Callable[[str], str] = lambda _: "",
    ) -> None:
        """`public` holds the generated words and hashes that no grammar describes."""
        self.watchlist, self._logins = targets.watchlist, targets.logins
        self.masking = Masking(targets, scrub.released)
        self._approved = set(scrub.approved)
        self._salt, self._public, self._picture = salt, public, picture
        self._placeholders: dict[str, str] = {}
        self._issued: dict[str, list[str]] = defaultdict(list)
        """By noun, the texts that have such a placeholder, in the order of their numbers."""
        self._by_form: dict[Origin, dict[str, Passage]] = {form: {} for form in _SHARED_FORMS}
        self.passages: list[Passage] = []
        """Every text that was met and may leave, in the order of first use."""
        self._replaced_names: set[str] = set()
        self._passwords: set[str] = set()
        self.show: Callable[[Passage], str] = attrgetter("outgoing")
        """Gives what stands for a passage in the copy."""
        self.hides_digests = True
        """False leaves them as they are, in a copy that is only looked at here."""
        self.keeps_every_passage = True
        """False forgets the values that are replaced whole, which only a review lists."""
        self.cleared: set[str] = set(targets.parties)
        """What was let through on purpose."""
        self.met_a_secret = False

    def __call__(self, text: str, origin: Origin | None, place: Place, noun: str = "") -> str:
        if not text.strip():
            return text
        if origin in _SHARED_FORMS:
            return self._use(text, origin, place, noun)
        if origin is Origin.IMAGE:
            return self._picture(text)
        if origin is Origin.BUNDLE_DIGEST and _SHA256.fullmatch(text):
            return text
        if origin in (Origin.DIGEST, Origin.BUNDLE_DIGEST):
            is_shown = text in self._public or not self.hides_digests
            return text if is_shown else salted(self._salt, text)
        if origin is Origin.GENERATED and (text in self._public or vocabulary.is_generated(text)):
            return self.clear(text)
        return self.placeholder(text, "text")

    def withheld(self, text: str, origin: Origin | None, place: Place, noun: str = "") -> str:
        """Scrub a text that is superseded or not in use. Only one that leaves anyway is kept."""
        if origin not in _SHARED_FORMS or self.has_met(text, origin) or not text.strip():
            return self(text, origin, place, noun)
        if self._is_fixed(text, origin, place):
            return self.clear(text)
        return self.placeholder(text, "withheld")

    def has_met(self, text: str, origin: Origin) -> bool:
        form = _SHARED_FORMS[origin]
        was_replaced = form is Origin.NAME and text in self._replaced_names
        return was_replaced or text in self._by_form[form]

    def placeholder(self, text: str, noun: str) -> str:
        """Give a text's placeholder, numbered in order of first use, which says nothing of it."""
        shown = self._placeholders.get(text)
        if shown is None:
            alike = self._issued[noun]
            alike.append(text)
            shown = self._placeholders[text] = f"[{noun} {len(alike)}]"
        return shown

    def clear(self, text: str) -> str:
        self.cleared.add(text)
        return text

    def look_into(self, passage: Passage) -> None:
        """Find what an approval would leave masked in a text that is replaced whole.

        An export has no use for it, and there may be one such text for each of very many rows.
        """
        if passage.placeholder and not passage.approved:
            passage.masks = self._masks(self.masking.in_value(passage.original))

    def originals(self) -> dict[str, str]:
        """By placeholder, what it stands for. What may be a password reads `[secret]`."""
        return {shown: self._without_passwords(text) for text, shown in self._placeholders.items()}

    def originals_by_kind(self) -> Iterator[tuple[str, str]]:
        """Give the same one by one, by kind of placeholder and then by number."""
        for noun in sorted(self._issued):
            for number, text in enumerate(self._issued[noun], start=1):
                yield f"[{noun} {number}]", self._without_passwords(text)

    def keep_only_passages(self) -> None:
        """Give back the memory by which a text is known again. No more can be scrubbed after it."""
        del self._by_form, self._replaced_names

    def forget_texts(self) -> None:
        """Give back the memory of the texts that were met. No more can be scrubbed after it."""
        del self._placeholders, self._issued, self._by_form, self.passages, self._replaced_names

    def _without_passwords(self, text: str) -> str:
        if text in self._passwords:
            return "[secret]"
        gravest = self.watchlist.gravest
        if not (holds_token(text) or (gravest and gravest.find(text, shapes=False))):
            return text
        hits = [hit for hit in gravest.find(text) if hit.concern in MAY_BE_PASSWORD]
        return masked(text, (_mask(hit, "[secret]", False) for hit in merged(text, hits)))

    def without_secrets(self, message: str) -> str:
        """Hide keyring values in a message. A name in a place that it gives may be a secret."""
        for hit in self.watchlist.find(message, shapes=False):
            if hit.concern is Concern.SECRET and not is_own_wording(hit.found):
                message = message.replace(hit.found, "[secret]")
        return message

    def _use(self, text: str, origin: Origin, place: Place, noun: str) -> str:
        form = _SHARED_FORMS[origin]
        passage = self._by_form[form].get(text)
        if passage is None or passage.placeholder:
            # A trial's number is plain in its own field, whatever else is called so.
            if self._is_fixed(text, origin, place):
                return self.clear(text)
            if form is Origin.NAME and text in self._replaced_names:
                return self._placeholders[text]
            passage = passage or self._passage(text, origin, place, noun)
            is_replaced = passage.placeholder and not passage.approved
            if is_replaced and not self.keeps_every_passage and origin is not Origin.AUTHORED:
                if origin is Origin.NAME:
                    self._replaced_names.add(text)
                return passage.placeholder
            if not passage.count:
                self._by_form[form][text] = passage
                self.passages.append(passage)
        passage.count += 1
        if len(passage.places) < _PLACES_KEPT:
            passage.places += (place,)
        return self.show(passage)

    def _is_fixed(self, text: str, origin: Origin, place: Place) -> bool:
        """Whether it is the workbench's or the engine's own, and no customer chose it."""
        if vocabulary.is_own_phrase(text):
            return True
        if origin is Origin.AUTHORED:
            return False
        if text in vocabulary.FIXED_NAMES:
            return True
        is_plain = vocabulary.is_plain(text, field_name(place))
        return is_plain and self.masking.obstacle(text) is None

    def _passage(self, text: str, origin: Origin, place: Place, noun: str) -> Passage:
        field = field_name(place)
        if origin is Origin.OBSERVED:
            if field in _PATH_FIELDS:
                return self._replaced_whole(text, ValueKind.PATH, noun or "path")
            return self._replaced_whole(text, ValueKind.TEXT, noun or "text")
        if origin is Origin.AUTHORED and text in self._logins:
            return self._replaced_whole(text, ValueKind.USER, "user")
        if origin is Origin.NAME and not self.masking.is_party(text):
            return self._replaced_whole(text, ValueKind.NAME, noun or "name")
        is_own = origin is Origin.AUTHORED
        hits = self.masking.in_prose(text, field, from_evidence=not is_own)
        described = ValueKind.NAME if noun else ValueKind.TEXT
        passage = Passage(ValueKind.OWN if is_own else described, text, ())
        if len(hits) == 1 and hits[0].found == text:
            if not hits[0].can_be_released:
                passage.obstacle = f"It holds {hits[0].concern.label}."
            elif noun:
                self.placeholder(text, noun)
        passage.masks = self._masks(hits)
        passage.approved = not passage.obstacle and approval_key(text) in self._approved
        return passage

    def _replaced_whole(self, text: str, kind: ValueKind, noun: str) -> Passage:
        passage = Passage(kind, text, (), self.placeholder(text, noun))
        if obstacle := self.masking.obstacle(text):
            passage.obstacle = f"It holds {obstacle.label}."
            self.met_a_secret |= obstacle is Concern.SECRET
        elif self._approved and approval_key(text) in self._approved:
            passage.approved = True
            passage.masks = self._masks(self.masking.in_value(text))
            self.clear(passage.outgoing)
        return passage

    def _masks(self, hits: list[Hit]) -> tuple[Mask, ...]:
        masks = []
        for hit in hits:
            released = self.masking.is_released(hit)
            if released:
                self.clear(hit.found)
            if hit.concern in MAY_BE_PASSWORD:
                self._passwords.add(hit.found)
            self.met_a_secret |= hit.concern is Concern.SECRET
            masks.append(_mask(hit, self.placeholder(hit.found, hit.concern.noun), released))
        return tuple(masks)


def _mask(hit: Hit, placeholder: str, released: bool) -> Mask:
    if not hit.can_be_released:
        lifting = Lifting.NEVER
    else:
        lifting = Lifting.APPROVAL if hit.concern.yields_to_approval else Lifting.RELEASE
    return Mask(hit.start, hit.end, hit.found, placeholder, hit.concern, lifting, released)
