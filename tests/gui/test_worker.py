import math
import threading

import pytest
from PySide6.QtCore import QObject

from linviz.gui.checking.scripted_mouse import wait_until
from linviz.gui.worker import Worker


@pytest.fixture
def worker(qapp):
    owner = QObject()
    worker = Worker(owner)
    worker.results = []
    worker.done.connect(worker.results.append)
    yield worker
    worker.close()


def test_a_new_job_replaces_the_waiting_one_and_a_patient_one_lets_the_first_finish(worker):
    go = threading.Event()
    worker.submit(lambda on_progress: (go.wait(), on_progress(0.5), "first")[-1])
    for name in ("second", "third"):
        worker.submit(lambda on_progress, name=name: name, grace_period=math.inf)
    go.set()
    wait_until(lambda: worker.idle)
    assert worker.results == ["first", "third"]


def test_a_job_gives_way_to_the_next(worker):
    def endless(on_progress):
        while True:
            on_progress(0)

    worker.submit(endless)
    worker.submit(lambda on_progress: "next")
    wait_until(lambda: worker.idle)
    assert worker.results == ["next"]


def test_waiting_ends_with_the_first_answer_or_at_the_deadline(worker):
    began, go, end = threading.Event(), threading.Event(), threading.Event()
    worker.submit(lambda on_progress: (began.set(), go.wait(), worker.hand_over("so far"), end.wait()))
    began.wait()
    worker.wait(0.001)
    assert worker.running_job.handed_over_after is None
    go.set()
    worker.wait(600)
    assert worker.running_job.handed_over_after is not None
    end.set()
