"""Turns answers into rewards, on workers that stay warm. It runs in a process of its own (`reward_process`)."""

from collections.abc import Sequence

from fiveboro.harness.episodes.submission import Submission
from fiveboro.harness.grading.grounds import LatestGround
from fiveboro.harness.training.completions import answer_in
from fiveboro.harness.training.earning import Earner
from fiveboro.harness.training.proxy import Proxy
from fiveboro.tasks.model.task import Task
from fiveboro.warehouse.sandbox.messages import SqlError

KINDS = ("execution", "runtime-free", "both")

# A task, with what an agent submitted or else the texts of a completion that may hold the answer.
Reply = tuple[Task, Submission | Sequence[str]]
# A reward, or the words for a failure on our side, which says nothing about the reply.
Earned = float | str


class Rewarder:
    """Any number of threads may share one. With no warehouse, it runs nothing."""

    def __init__(self, kind: str, warehouses: Sequence[LatestGround]) -> None:
        self._earner, self._proxy = Earner(warehouses, kind == "both") if warehouses else None, Proxy()

    def rewards(self, replies: Sequence[Reply]) -> list[Earned]:
        tasks, answers = {task.id: task for task, _ in replies}, [(task.id, _given(reply)) for task, reply in replies]
        # A group's samples often agree, and a sandbox is quickest when it stays at one as-of date.
        distinct = sorted(set(answers), key=lambda answer: (str(tasks[answer[0]].as_of), answer[0]))
        jobs = [(tasks[task_id], given) for task_id, given in distinct]
        if self._earner:
            earned = [each.reason if each.score is None else each.score for each in self._earner.verdicts(jobs)]
        else:
            earned = [self._without_running(*job) for job in jobs]
        by_answer = dict(zip(distinct, earned, strict=True))
        return [by_answer[answer] for answer in answers]

    def _without_running(self, task: Task, given: Submission) -> Earned:
        if not task.gold_sql:
            return "Its answer is hidden in the data, so no query is right by its text. Use the reward `execution`."
        try:
            return 0.0 if given.is_table else float(self._proxy.assess(task, given.text).score)
        except SqlError as error:
            return error.reason

    def close(self) -> None:
        self._proxy.close()
        if self._earner:
            self._earner.lanes.close()


def _given(reply: Submission | Sequence[str]) -> Submission:
    if isinstance(reply, Submission) and reply.is_table:
        return reply
    return Submission(answer_in([reply.text] if isinstance(reply, Submission) else reply))
