"""The report is in English, and some of the other hyphenation dictionaries are GPL-only."""

from PyInstaller.utils.hooks import collect_data_files

datas = collect_data_files("pyphen", includes=["dictionaries/*hyph_en_US.*"])
