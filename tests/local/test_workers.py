import os
import signal
import time

from docsluice.local.workers import Lost, MoreTime, run_isolated


def work(job, tell):
    if job == "slow":
        tell(MoreTime(600))
        time.sleep(3.2)
    if job == "crash":
        os.kill(os.getpid(), signal.SIGKILL)
    if job == "hang":
        time.sleep(3600)
    return job.upper()


def test_a_crash_or_a_hang_fails_alone():
    answers = dict(run_isolated(work, ["a", "crash", "b", "hang", "c"], 2, lambda job: 0.2 if job == "hang" else 600))
    assert answers == {"a": "A", "b": "B", "c": "C", "crash": Lost(False, signal.SIGKILL), "hang": Lost(timed_out=True)}


def test_a_job_may_move_its_deadline():
    assert dict(run_isolated(work, ["slow"], 1, lambda job: 3)) == {"slow": "SLOW"}
