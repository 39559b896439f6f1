"""The ids by which people refer to runs, problems, tables and kept files."""


def run_id(number: int) -> str:
    return f"R-{number:04}"


def problem_id(number: int) -> str:
    return f"P-{number:04}"


def table_id(number: int) -> str:
    return f"T-{number:04}"


def kept_file_id(number: int) -> str:
    return f"F-{number:04}"
