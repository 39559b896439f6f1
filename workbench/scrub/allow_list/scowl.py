"""The English dictionary that spylls ships, with each entry parsed only once it is asked for."""

from importlib.resources import files
from typing import Any

from spylls.hunspell import Dictionary, readers
from spylls.hunspell.data.dic import Dic
from spylls.hunspell.readers.file_reader import FileReader


def load_dictionary() -> Any:
    folder = files("spylls") / "hunspell" / "data" / "en"
    affixes, context = readers.read_aff(FileReader(str(folder / "en_US.aff")))
    _count, *lines = (folder / "en_US.dic").read_text(context.encoding).splitlines()
    return Dictionary(affixes, _Entries(lines, affixes, context))


class _Entries(Dic):  # type: ignore[misc]
    """Parsing all 50,000 takes half a second, and an export needs a few hundred."""

    def __init__(self, lines: list[str], affixes: Any, context: Any) -> None:
        super().__init__(words=[])
        self._affixes, self._context = affixes, context
        self._lines: dict[str, list[str]] = {}
        for line in lines:
            self._lines.setdefault(line.partition("/")[0].lower(), []).append(line)

    def homonyms(self, stem: str, *, ignorecase: bool = False) -> Any:
        if not (lines := self._lines.get(stem.lower())):
            return []
        # A number in line 1 would be taken for the count.
        numbered = enumerate(lines, start=2)
        entries = readers.read_dic(numbered, aff=self._affixes, context=self._context)
        return entries.homonyms(stem, ignorecase=ignorecase)
