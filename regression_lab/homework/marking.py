"""Mark one submission: run its answers in another process, and judge the results in this one."""

import contextlib
import marshal
import time
from dataclasses import replace
from typing import Any

from .attempt import Outcome
from .sheet import Case
from .submission import Statement, Submission
from .verdict import Verdict, judge, not_attempted, wrong
from .worker import Limits, Stopped, Worker


def mark(
    submission: Submission, sheet: dict[str, list[Case]], limits: Limits
) -> dict[str, Verdict]:
    """The verdict on each exercise."""
    verdicts, doubtful = {}, []
    with contextlib.closing(Session(submission, limits)) as session:
        for name, cases in sheet.items():
            if not submission.binds(name):
                verdicts[name] = _missing(name, submission)
                continue
            try:
                session.load(submission.program(name))
                verdicts[name] = session.test(name, cases)
                if verdicts[name].kind != "right":
                    doubtful.append(name)
            except Stopped as reason:
                verdicts[name] = replace(wrong(name, f"{reason}."), summary=f"{name}: {reason}")
            if verdicts[name].kind != "right":
                session.close()  # whatever harm it did must not reach the next answer
        # An answer may rely on code that binds none of its names, such as `table.append(…)`.
        # So before a mark is lost, the answer has a second chance after the whole notebook.
        session.close()
        for name in doubtful:
            with contextlib.suppress(Stopped):
                if session.worker is None:
                    session.load(submission.statements)
                if (verdict := session.test(name, sheet[name])).kind == "right":
                    verdicts[name] = verdict
    return verdicts


def _missing(name: str, submission: Submission) -> Verdict:
    if name in submission.broken:
        return replace(wrong(name, submission.broken[name]), summary=f"{name}: syntax error")
    if name in submission.stubs:
        return not_attempted(name)
    message = f"○ {name} is not attempted: no function has that name."
    return Verdict("not attempted", message, f"{name}: not found")


class Session:
    """Runs a submission's statements, starting afresh without any that stops the process."""

    def __init__(self, submission: Submission, limits: Limits) -> None:
        self.submission, self.limits = submission, limits
        self.worker: Worker | None = None
        self.fatal: set[Statement] = set()
        self.errors: dict[Statement, str] = {}

    def load(self, program: list[Statement]) -> None:
        """Run the statements in an empty namespace, passing over those that fail."""
        self.time_left = 10 * self.limits.seconds
        while not self._run(program):
            self.time_left -= self.limits.seconds / 2  # quick crashes must not go on for ever

    def _run(self, program: list[Statement]) -> bool:
        """Whether the process lived to the end."""
        self._ask("reset", self.submission.sources)
        waiting = [statement for statement in program if statement not in self.fatal]
        while True:
            for statement in waiting:
                if self.time_left < 0:
                    raise Stopped("the code that it relies on passed the time limit")
                start = time.monotonic()
                try:
                    self.errors[statement] = str(self._ask("run", marshal.dumps(statement.code)))
                except Stopped:
                    self.fatal.add(statement)
                    return False
                finally:
                    self.time_left -= time.monotonic() - start
            # When cells were reordered, a statement can come before the names that it needs.
            early = [s for s in waiting if self.errors[s].startswith("NameError")]
            if len(early) == len(waiting):
                return True
            waiting = early

    def test(self, name: str, cases: list[Case]) -> Verdict:
        reply = self._ask("call", name, [case.arguments for case in cases])
        if reply is None:
            errors = [error for s, error in self.errors.items() if name in s.binds and error]
            return wrong(name, " ".join(["no function of that name came of its cell.", *errors]))
        try:
            return judge(name, cases, [Outcome(**outcome) for outcome in reply])
        except (TypeError, ValueError, OverflowError):
            self.close()
            raise Stopped("it interfered with the grader") from None

    def _ask(self, method: str, *arguments: Any) -> Any:
        self.worker = self.worker or Worker(self.limits)
        try:
            return self.worker.ask(method, *arguments)
        except Stopped:
            self.close()
            raise

    def close(self) -> None:
        if self.worker:
            self.worker.close()
        self.worker = None
