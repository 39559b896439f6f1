"""The ids by which people refer to runs and problems."""


def run_id(number: int) -> str:
    return f"R-{number:04}"


def problem_id(number: int) -> str:
    return f"P-{number:04}"
