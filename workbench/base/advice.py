"""Messages give their advice for the command line. This says it for the window, or leaves it out.

A note is stored with its import and read in both places, so it is reworded where it is shown.
"""

import re

_NAMES_A_COMMAND = re.compile(r"(?<![\w-])--[a-z]|`workbench |workbench secret ")
_SENTENCE_END = re.compile(r"(?<=\.) ")
_EARLIER = "‘Earlier tables’"
_SECRETS = "File › Secrets"
_KEY = "‘Pack and key’ on the Report page"
# Each is a whole phrase of a message, so that a command in a user's own text stays as it is.
# In a replacement, {form} is where the user says how a file is read.
_IN_THE_WINDOW = {
    r"If letters look wrong, give --encoding": "If letters look wrong, set its encoding in {form}",
    r"nor Windows-1252\. Give --encoding": "nor Windows-1252. Save it as ‘CSV UTF-8’",
    r"import it again with that order of dates \(--date-order dmy\)": "say so in {form}",
    r"name the sheet with --sheet to import it": "choose the sheet in {form} to import it",
    r"Rename the columns \(`workbench template KIND` prints them\), or give a --mapping": (
        "Say what the columns hold in {form}"
    ),
    r"Rename one, or give a --mapping": "Rename one, or choose between them in {form}",
    r"Answer with --(?:system|scorer|pass-mark|repeats|replaces)\b.*": (
        "Choose ‘Answer its questions…’."
    ),
    r"Answer with --[a-z].*": "Answer in {form}.",
    r"(further ones|both count), give --replaces none": rf"\1, say so under {_EARLIER}",
    r"import it again with --replaces (T-\d+)": rf"choose ‘Replace \1’ under {_EARLIER}",
    r"all of them with --replaces (T-\d+)": rf"all of them, with ‘Replace \1’ under {_EARLIER}",
    r"name the table that it replaces with --replaces": (
        f"choose the table that it replaces under {_EARLIER}"
    ),
    r"import it as the bundle \(--as bundle\)": "take it as ‘Bundle (the robot)’",
    r"a table \(see `workbench template`\)": "a table",
    r"Verify a pack, or `workbench verify`": "Verify a pack",
    r" \(`workbench run --(?:fault-removed|record-only)`\)": "",
    r": in the scrub review, or with `workbench scrub approve` and `workbench scrub release`": (
        " in the scrub review"
    ),
    r"in the scrub review or with `workbench scrub release`": "in the scrub review",
    r"`workbench scrub list` shows its text first, under the key .* for all of it": (
        "The scrub review shows what is behind them"
    ),
    r"Run `workbench close-out` again": "Choose ‘Close out…’ in the scrub review again",
    r"Compare it with `workbench secret list`, and add it with `workbench secret set NAME`": (
        f"Add it under {_SECRETS}"
    ),
    r"See `workbench secret list`": f"See {_SECRETS}",
    r"--one-time-key, or under ‘Pack and key’ in the window": f"choose it under {_KEY}",
    r"Make one with `workbench signer create --name NAME`, or sign .*: --one-time-key": (
        f"Create one, or choose a one-time key, under {_KEY}"
    ),
    r"the signer again, with --replace": f"the signer again, under {_KEY}",
    r" Pass --replace to change it\.": "",
}


def names_a_command(text: str) -> bool:
    return bool(_NAMES_A_COMMAND.search(text))


def for_the_window(message: str, form: str = "‘Columns…’") -> str:
    """Name the window's controls in the place of options and commands."""
    if names_a_command(message):
        for phrase, instead in _IN_THE_WINDOW.items():
            message = re.sub(phrase, instead.format(form=form), message)
    return message


def without_advice(note: str) -> str:
    """Leave out what to type, for a reader of the report, who imports nothing."""
    return " ".join(part for part in _SENTENCE_END.split(note) if not names_a_command(part))
