"""Scrubbing uses the English dictionary alone. The others have licences of their own."""

from PyInstaller.utils.hooks import collect_data_files

datas = collect_data_files("spylls", includes=["hunspell/data/en/*"])
