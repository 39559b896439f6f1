"""The shapes of street addresses and postcodes."""

import re

_STREETS = (
    "Street|St|Road|Rd|Avenue|Ave|Lane|Ln|Drive|Close|Court|Crescent|Boulevard|Blvd|Way|Place"
    "|Square|Terrace|Gardens|Grove|Row|Walk|Mews|Parkway|Highway"
)

_SHAPES = (
    # 12 Mill Lane, 350 5th Ave
    rf"(?<![\w.,])\d{{1,5}}[A-Za-z]?,? "
    rf"(?:(?:[A-Z][\w'’]*|\d+[a-z]{{2}})\.? ){{1,4}}(?:{_STREETS})\b",
    # 12 mill road. In lower case, only these words are sure to mean a street.
    r"(?<![\w.,])\d{1,5}[a-z]? (?:[a-z]{3,} ){1,2}(?:street|road|avenue|crescent|boulevard)\b",
    # at 12 mill close, leeds
    rf"(?:(?<=\bat )|(?<=, ))\d{{1,4}}[a-z]? (?:[a-z]{{3,}} ){{1,2}}(?:{_STREETS.lower()})"
    r"(?:, [a-z]+(?=[.,]|$)|(?=[.,;]|$| in\b))",
    # 12 MILL LANE
    rf"(?<![\w.,])\d{{1,5}}[A-Z]? (?:[A-Z]{{3,}} ){{1,3}}(?:{_STREETS.upper()})\b",
    # Mill Road
    r"\b(?!The |High )(?:[A-Z][a-z]+ ){1,2}(?:Street|Road|Avenue|Crescent|Boulevard|Terrace)\b",
    # lives on mill lane
    r"(?:(?<=lives on )|(?<=lives in ))(?:[a-z]+ ){1,2}(?:street|road|avenue|lane|close|drive)\b",
    # Via del Mulino 12
    r"\b(?:Via|Viale|Piazza|Calle|Avenida|Rua|Plaza) (?:[\w'’]+ ){0,3}[A-Z]\w+,? \d{1,4}\b",
    # Flat 3, Mill House
    r"\b(?:Flat|Apartment|Apt\.?) \d{1,4}[A-Za-z]?\b(?:,(?: [A-Z][a-z]+){1,3})?",
    # Mühlenstraße 12
    r"\b[A-Z][^\W\d]+(?:stra(?:ss|ß)e|straat|gatan|gasse|weg|laan|platz) \d{1,4}[a-z]?\b",
    # 12 rue du Moulin
    r"\b\d{1,4},? (?i:rue|calle|avenida) (?:[a-z]{2,3} ){0,2}[A-ZÉ]\w+",
    # British and Canadian postcodes
    r"\b(?:[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d)\b",
)
_UNIT = r"(?:,? (?:Unit|Suite|Floor|Room|#) ?\d\w*)?"
_POSTCODE_BEFORE_A_TOWN = r"(?:,? \d{4,6}(?= [A-ZÀ-Þ]))?"
ADDRESS = re.compile(f"(?:{'|'.join(_SHAPES)}){_UNIT}{_POSTCODE_BEFORE_A_TOWN}")
