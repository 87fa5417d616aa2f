"""Runs that share the cores, and threads that must not fight over them."""

import os
import subprocess
import sys
import threading
import time
import traceback

import numpy as np
import psutil
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from bnlab import experiments, nn
from bnlab.experiments import cores, in_parallel, workers


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(cores, "_cores", lambda: 2)


def test_a_parallel_sweep_gives_what_a_plain_one_does(blobs):
    class Doubled(nn.Layer):  # as if it were written in a notebook
        def forward(self, x, training):
            return 2 * x

        def backward(self, dy):
            return 2 * dy

    def train(norm, lr, seed):
        net = nn.Sequential(Doubled(), nn.mlp([6, 8, 3], norm, dropout=0.1, seed=seed))
        return nn.fit(net, blobs, nn.SGD(lr), 20, 2, seed, progress=False)

    grid = train, [None, "batch"], [0.01, 0.3, 1e30]
    plain = experiments.sweep(*grid)
    assert experiments.sweep(*grid, parallel=True) == plain
    assert plain[None][1e30].diverged == 3
    assert plain["batch"][0.3].histories[2] == train("batch", 0.3, 2)


def test_a_plain_sweep_may_change_the_readers_variables():
    seen = []
    experiments.sweep(lambda *run: seen.append(run) or nn.History(), ["a"], [1], [0, 1])
    assert seen == [("a", 1, 0), ("a", 1, 1)]


def test_two_calls_run_at_once_and_come_back_in_order(tmp_path, capsys):
    def meet(name):
        (tmp_path / name).touch()
        while len(list(tmp_path.iterdir())) < 2 and time.time() < deadline:
            time.sleep(0.01)
        print(name)
        print(name.upper(), file=sys.stderr)
        os.write(1, b"from below Python")
        return name, len(list(tmp_path.iterdir()))

    deadline = time.time() + 60
    assert in_parallel(meet, iter("ab")) == [("a", 2), ("b", 2)]
    assert capsys.readouterr() == ("a\nb\n", "A\nB\n")
    assert in_parallel(meet, []) == []


def test_each_call_starts_from_the_variables_as_they_are_now(tmp_path, monkeypatch):
    numbers = np.zeros(2)

    def add(amount):
        numbers[0] += amount
        return numbers[0]

    assert in_parallel(add, [1, 2, 3, 4]) == [1, 2, 3, 4]
    numbers[0] = 10
    assert in_parallel(add, [1, 2]) == [11, 12]
    monkeypatch.chdir(tmp_path)
    assert in_parallel(lambda _: os.getcwd(), [1]) == [os.getcwd()]


def test_an_error_shows_the_readers_line():
    with pytest.raises(ZeroDivisionError) as caught:
        in_parallel(lambda number: 1 / number, [1, 0, 2])
    assert "1 / number" in traceback.extract_tb(caught.tb)[-1].line


def test_what_cannot_work_in_parallel_is_named():
    lock, here = threading.Lock(), os.getpid()
    with pytest.raises(TypeError, match=r"cannot be copied.*lock"):
        in_parallel(lambda _: lock.locked(), [1])
    with pytest.raises(RuntimeError, match=r"only on one core.*ZeroDivisionError"):
        in_parallel(lambda _: 1 / (os.getpid() == here), [1])
    with pytest.raises(RuntimeError, match="has ended"):
        in_parallel(os._exit, [1, 1, 1])
    assert in_parallel(abs, [-1]) == [1]


def test_a_worker_lets_go_of_each_calls_copy_of_the_data():
    notebook = {"data": np.ones(2_000_000), "psutil": psutil}
    exec("def size(): return psutil.Process().memory_info().rss + data[0]", notebook)
    exec("def train(_): return size()", notebook)
    sizes = in_parallel(notebook["train"], range(40))
    assert max(sizes) - min(sizes) < 8 * notebook["data"].nbytes


def have_ended(ids):
    deadline = time.time() + 30
    while time.time() < deadline:
        found = [p for p in psutil.process_iter(["status"]) if p.pid in ids]
        if all(p.info["status"] == psutil.STATUS_ZOMBIE for p in found):
            return True
        time.sleep(0.05)
    return False


def test_workers_are_used_again_and_end_when_idle(monkeypatch):
    first = in_parallel(lambda _: os.getpid(), [1])
    monkeypatch.setattr(workers, "LONGEST_REST", 0.1)
    assert in_parallel(lambda _: os.getpid(), [1]) == first
    assert have_ended(first)


def test_an_interrupt_ends_the_workers_at_once(tmp_path):
    def work(seconds):
        (tmp_path / str(os.getpid())).touch()
        time.sleep(seconds)

    def interrupt():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        in_parallel(work, [0, 3600, 3600, 3600], interrupt)
    assert have_ended([int(path.name) for path in tmp_path.iterdir()])


def test_a_script_needs_no_guard_and_leaves_no_worker(tmp_path):
    (tmp_path / "mine.py").write_text("import os\ndef who(_): return os.getpid()", "utf-8")
    script = "import mine, bnlab.experiments as e; print(*e.in_parallel(mine.who, [1, 2]))"
    (tmp_path / "script.py").write_text(script, "utf-8")
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True)
    assert (done.returncode, done.stderr, len(done.stdout.split())) == (0, b"", 2)
    assert have_ended(list(map(int, done.stdout.split())))


def threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


class Counting(nn.ReLU):
    def forward(self, x, training):
        self.seen.append(threads())
        return super().forward(x, training)

    def backward(self, dy):
        self.seen.append(threads())
        return super().backward(dy)


@pytest.mark.parametrize(("width", "expected"), [(8, 1), (20_000, 2)])
def test_a_small_network_uses_one_thread_and_puts_the_setting_back(width, expected, blobs):
    net, x, y = nn.mlp([6, width, 3]), blobs.x_val, blobs.y_val
    net.layers[1] = counting = Counting()
    counting.seen = []
    with threadpool_limits(2, "blas"):
        before = threads()  # Apple's library has no such setting, and then these sets are empty
        nn.fit(net, blobs, nn.SGD(0.001), steps=1, progress=False)
        nn.train_step(net, x, y, nn.SGD(0.001))
        nn.evaluate(net, x, y)
        net.backward(net.forward(x, training=True))
        assert threads() == before
    assert counting.seen == [{expected for _ in before}] * 10


def test_a_lesson_can_ask_for_one_thread_for_good():
    with threadpool_limits(2, "blas"):
        nn.use_one_thread()
        assert threads() - {1} == set()


def test_the_playground_uses_one_thread(blobs, monkeypatch):
    seen = []
    monkeypatch.setattr(nn.SGD, "step", lambda *_: seen.append(threads()))
    with threadpool_limits(2, "blas"):
        experiments.trial(blobs, None, depth=1, batch_size=8, lr=0.1, seeds=(0,))
        assert seen[0] == {1 for _ in threads()}


def test_pandas_is_loaded_only_for_a_table():
    code = "import sys, bnlab.explorers, bnlab.experiments; print('pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"False"
