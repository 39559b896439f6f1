"""One case of a campaign with nothing left open, and what the user is shown of it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from workbench.base.errors import Refusal
from workbench.base.shell import command_line
from workbench.model.project.running import Campaign, Check, Command, Via
from workbench.runner.consent import DisclosurePart
from workbench.runner.placeholders import fill, fill_address, fill_command, unfilled
from workbench.runner.shells import refuse_values_in_code
from workbench.runner.web import secret_line

_BY_TRIAL = ("trial", "trial_id", "run_dir")
_BUILT_IN = ("case", "bundle", *_BY_TRIAL)


@dataclass(frozen=True)
class Script:
    """One case's commands and check, with the campaign's defaults filled in."""

    case_id: str
    parameters: Mapping[str, str]
    reset: Command
    inject: Command
    command: Command
    restore: Command
    check: Check
    met_before: bool
    folder: Path
    bundle: Path | None

    @classmethod
    def of(cls, campaign: Campaign, case_id: str, folder: Path) -> "Script":
        plan = campaign.cases[case_id]
        check = plan.check or campaign.check
        wanted = {"finds": plan.finds or check.finds, "fields": check.fields | plan.fields}
        command = plan.command or campaign.command
        if command and campaign.parameter_flag:
            for name, placeholder in unfilled(*plan.parameters).items():
                command += (campaign.parameter_flag, f"{name}={placeholder}")
        return cls(
            case_id=case_id,
            parameters=plan.parameters,
            reset=plan.reset or campaign.reset,
            inject=plan.inject,
            command=command,
            restore=plan.restore,
            check=check.model_copy(update=wanted),
            met_before=plan.met_before,
            folder=folder,
            bundle=folder / campaign.bundle if campaign.bundle else None,
        )

    def values(self, by_trial: Mapping[str, str] | None = None) -> dict[str, str]:
        """The placeholders' values. Without `by_trial`, those that vary by trial stay open."""
        known = {"case": self.case_id, **(by_trial or unfilled(*_BY_TRIAL))}
        if self.bundle:
            known["bundle"] = str(self.bundle)
        return known | {name: fill(value, known) for name, value in self.parameters.items()}

    def disclose(self) -> DisclosurePart:
        """Describe the case for the user's consent. Refuses a plan that could not be run."""
        try:
            return DisclosurePart(f"Case {self.case_id}", tuple(self._lines()))
        except Refusal as refusal:
            raise Refusal(f"The plan of the case {self.case_id}: {refusal}") from refusal

    def _lines(self) -> Iterator[tuple[str, str]]:
        if not self.command:
            raise Refusal("It has no command that runs the workflow.")
        if taken := [name for name in self.parameters if name in _BUILT_IN]:
            raise Refusal(f"The workbench fills {taken[0]} itself. Rename that parameter.")
        values = self.values()
        commands = {
            "Reset": self.reset,
            "Inject": self.inject,
            "Run": self.command,
            "Restore": self.restore,
        }
        for label, command in commands.items():
            if command:
                refuse_values_in_code(command, values)
                yield label, command_line(fill_command(command, values))
        yield from self._check_lines(values)
        if self.parameters:
            yield "With", command_line(f"{name}={values[name]}" for name in self.parameters)
        for wanted in self.check.fields.values():
            fill(wanted, values)

    def _check_lines(self, values: Mapping[str, str]) -> Iterator[tuple[str, str]]:
        check = self.check
        needs = {Via.SQL: ("database", "query"), Via.HTTP: ("url",), Via.COMMAND: ("command",)}
        for name in needs.get(check.via, ()):
            if not getattr(check, name):
                raise Refusal(f"Its check has no {name}.")
        if check.via is Via.SQL:
            from workbench.runner import sql  # Only such a check needs SQLAlchemy, which is large.

            sql.validate_query(check.query, values)
            url = sql.address(check.database, self.folder)
            is_file = url.get_backend_name() == "sqlite"
            yield "Check", check.query
            yield "In", f"{url.database if is_file else url}, read-only"
            if check.secret:
                yield "Secret", f"The database gets the secret {check.secret}"
        elif check.via is Via.HTTP:
            yield from _get_lines(check, values)
        elif check.via is Via.COMMAND:
            refuse_values_in_code(check.command, values)
            yield "Check", command_line(fill_command(check.command, values))
        else:
            yield "Check", "None, so a success stays unverified"


def _get_lines(check: Check, values: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    shown = fill_address(check.url, values).replace("%7B%7B", "{{").replace("%7D%7D", "}}")
    yield "Check", f"GET {shown}"
    for name, value in check.headers.items():
        yield "Header", f"{name}: {fill(value, values)}"
    if check.token_url:
        if not (check.client_id and check.secret):
            raise Refusal("A token address needs a client id, and the name of the client's secret.")
        yield "Token", f"POST {check.token_url} as {check.client_id} {check.scope}".rstrip()
        yield "Secret", secret_line(check.token_url, "That address", check.secret)
        yield "Secret", secret_line(check.url, check.secret_header, "token that it gives")
    elif check.secret:
        yield "Secret", secret_line(check.url, check.secret_header, check.secret)
