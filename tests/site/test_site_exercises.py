"""Writing, checking and keeping answers, with the real Pyodide."""

import json
import re
import string

import pytest
from course import LESSONS, read
from playwright.sync_api import expect
from solutions import SOLUTIONS
from website.lesson import exercises

from bnlab.exercises import EXERCISES, QUESTIONS

FIRST = "01_mean_and_variance"
NAMES = {path.stem: exercises(read(path)) for path in LESSONS}


def part(page, name, selector):
    return page.locator(f"[data-name={name}] {selector}")


def write(page, name, code):
    part(page, name, ".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(code)


def verdict(page, name, code=None):
    if code is not None:
        write(page, name, code)
    part(page, name, ".check").click()
    return part(page, name, ".verdict > div").inner_text()


def give(page, name, answer):
    if part(page, name, "fieldset").count():
        part(page, name, f"[value={answer}]").check()
    else:
        part(page, name, "input").fill(str(answer))
        part(page, name, "input").press("Enter")


def test_an_answer_box_is_checked_at_once_and_kept(visitor):
    with visitor() as me:
        page = me.open(FIRST)
        for letter in "cad":  # the last two while Python is still loading
            give(page, "shift_and_flip", letter)
        expect(part(page, "shift_and_flip", ".verdict")).to_contain_text("divisor", timeout=60_000)
        give(page, "standardized_eight", '0.75"')
        expect(part(page, "standardized_eight", ".verdict")).to_contain_text("one number")
        give(page, "standardized_eight", "1,5")
        expect(part(page, "standardized_eight", ".passes")).to_have_text("✓ Passed")
        page = me.open(FIRST)
        expect(part(page, "shift_and_flip", "[value=d]")).to_be_checked()
        expect(part(page, "standardized_eight", "input")).to_have_value("1,5")
        part(page, "standardized_eight", "input").fill("2")
        expect(part(page, "standardized_eight", ".passes")).to_be_empty()


def test_every_exercise_is_on_the_site():
    assert sorted(name for names in NAMES.values() for name in names) == sorted(
        EXERCISES | QUESTIONS
    )


@pytest.mark.parametrize("lesson", [lesson for lesson, names in NAMES.items() if names])
def test_each_stub_fails_and_each_worked_solution_passes(visitor, lesson):
    with visitor() as me:
        page, names = me.open(lesson), NAMES[lesson]
        for name in (name for name in names if name in QUESTIONS):
            give(page, name, QUESTIONS[name].right)
            expect(part(page, name, ".verdict")).to_contain_text(": correct.", timeout=60_000)
        for name in (name for name in names if name in EXERCISES):
            assert f"{name}: not " in verdict(page, name)
            assert verdict(page, name, SOLUTIONS[name]).startswith(f"{name}: correct.")
        expect(page.locator(".current-page .passes")).to_have_text(
            f"✓ {len(names)} of {len(names)}"
        )


def test_wrong_answers_get_their_diagnosis_and_stay_text(visitor):
    with visitor() as me:
        page, right = me.open(FIRST), SOLUTIONS["standardize"]
        outside = right.replace("np.sqrt(var + eps)", "(np.sqrt(var) + eps)")
        assert "outside the square root" in verdict(page, "standardize", outside)
        for code, words in [
            ("def standardize(x, eps):\n    y = 1\n    return (x", "cannot read line 3"),
            ("def standardize(x, eps):\n    return x +\n", "    return x +"),
            ("def standardize(x, eps):\n\n    return x / sigma", "line 3, in standardize"),
            ("def standardise(x, eps):\n    return x", "must define standardize"),
            ("def standardize(x, eps):\n    return standardize(x, eps)", "RecursionError"),
            ("\nname = input()", "line 2"),
            ("import matplotlib", "only in the notebook"),
            ("exit()", "SystemExit"),
            ("print('<img src=x>')\n" + right, "<img src=x>"),
            ("def standardize(x, eps):\n    raise KeyError('<img src=x>')", "<img src=x>"),
        ]:
            assert words in verdict(page, "standardize", code)
        assert page.locator(".exercise img").count() == 0


def test_a_slip_gets_its_line_and_only_a_pass_is_cleared_by_an_edit(visitor):
    with visitor() as me:
        page, right = me.open(FIRST), SOLUTIONS["standardize"]
        wrong = "# mine\n" + right.replace("np.sqrt(var + eps)", "(var + eps) ^ 0.5")
        (number,) = [k for k, line in enumerate(wrong.split("\n"), start=1) if "^" in line]
        assert f"It is in line {number}" in verdict(page, "standardize", wrong)
        write(page, "standardize", right)
        expect(part(page, "standardize", ".verdict")).to_contain_text("not a power")
        assert "correct" in verdict(page, "standardize")
        write(page, "standardize", wrong)
        expect(part(page, "standardize", ".verdict")).to_be_empty()

        page = me.open("05_inside_a_network")
        wrong = SOLUTIONS["BatchNorm"].replace("dy * self.gamma.value", "dy * self.gamma")
        assert "Write it as" in verdict(page, "BatchNorm", wrong)


def test_every_key_types_and_the_verdict_links_to_its_equation(visitor):
    with visitor() as me:
        page = me.open("02_scale_and_shift")
        write(page, "recover_input", "#")
        page.keyboard.type(keys := string.ascii_letters + string.digits + string.punctuation)
        expect(part(page, "recover_input", ".cm-content")).to_have_text(f"#{keys}")
        write(
            page, "recover_input", "print(batch)\ndef recover_input(y, gamma, beta, mu, var, eps):"
        )
        page.keyboard.type("\nx_hat = (y - beta) / gamma\nreturn x_hat * np.sqrt(var + eps) - mu")
        assert "700" in verdict(page, "recover_input")
        part(page, "recover_input", ".verdict a").first.click()
        expect(page.locator(".equation:target")).to_be_in_viewport()


def test_an_answer_may_call_the_others_and_the_lessons_functions(visitor):
    with visitor() as me:
        page = me.open(FIRST)
        uses = "def standardize(x, eps):\n    mu, var = batch_statistics(x)\n"
        uses += "    return (x - mu) / np.sqrt(var + eps)"
        assert "In batch_statistics, replace" in verdict(page, "standardize", uses)
        write(page, "batch_statistics", "def batch_statistics(x:")
        assert "batch_statistics has an error of its own" in verdict(page, "standardize")
        write(page, "batch_statistics", SOLUTIONS["batch_statistics"])
        page.reload()
        assert "standardize: correct" in verdict(page, "standardize")

        page = me.open("13_todays_models")
        code = "print(softmax(np.zeros((1, 2))))\n" + SOLUTIONS["pool"]
        assert "[[0.5 0.5]]" in verdict(page, "pool", code)


def test_an_endless_loop_is_stopped_and_the_page_goes_on(visitor):
    with visitor() as me:
        page = me.open(FIRST)
        endless = "def standardize(x, eps):\n    while True:\n        print(1)"
        assert "This loop never ends" in verdict(page, "standardize", endless)
        write(page, "standardize", f"{endless}\nstandardize(0, 0)")  # now the cell itself runs it
        page.keyboard.press("Shift+Enter")
        expect(part(page, "standardize", "progress")).to_be_visible()
        page.get_by_role("slider").first.press("End")
        expect(page.locator(".frame:visible").first).not_to_contain_text("mean 4,")
        assert "a loop that never ends" in part(page, "standardize", ".verdict > div").inner_text()
        assert "correct" in verdict(page, "standardize", SOLUTIONS["standardize"])


@pytest.mark.parametrize("file", ["worker.js", "pyodide.asm.wasm", "numpy.zip"])
def test_without_python_the_page_says_so_and_loses_nothing(visitor, file):
    with visitor() as me:
        me.context.route(f"**/{file}", lambda route: route.abort())
        page = me.open(FIRST)
        assert "could not be loaded" in verdict(page, "standardize", SOLUTIONS["standardize"])
        me.context.unroute(f"**/{file}")
        assert "standardize: correct" in verdict(page, "standardize")


def test_answers_and_passes_survive_a_reload_another_tab_and_a_file(visitor, tmp_path):
    right, file = SOLUTIONS["standardize"], tmp_path / "answers.json"
    with visitor() as me:
        page, other = me.open(FIRST), me.open(FIRST)
        verdict(page, "standardize", right)
        write(page, "standardize", "# broken on purpose")
        write(other, "telling_batch", "# 정규화")
        expect(part(other, "standardize", ".cm-content")).to_have_text("# broken on purpose")
        page.reload()
        expect(part(page, "standardize", ".passes")).to_have_text("✓ Passed earlier")
        front = me.open("index")
        expect(front.locator(".lessons .passes")).to_have_text("✓ 1 of 5")
        front.get_by_text("Download my answers").click()
        expect(front.get_by_label("Your name or ID")).to_be_focused()
        front.keyboard.type("김 민수")
        with front.expect_download() as download:
            front.get_by_text("Download my answers").click()
        download.value.save_as(file)
    assert json.loads(file.read_bytes()) == {
        "format": 1,
        "student": "김 민수",
        "answers": {
            "standardize": {"code": "# broken on purpose", "passed": right},
            "telling_batch": {"code": "# 정규화", "passed": None},
        },
    }
    with visitor() as me:
        page = me.open(FIRST)
        write(page, "telling_batch", "# mine")
        page.locator("input[type=file]").set_input_files(file)  # its question gets Cancel
        expect(part(page, "standardize", ".cm-content")).to_have_text("# broken on purpose")
        expect(part(page, "telling_batch", ".cm-content")).to_have_text("# mine")
        page.on("dialog", lambda question: question.accept())
        part(page, "standardize", ".back").click()
        expect(part(page, "standardize", ".passes")).to_have_text("✓ Passed")
        for text in ("[1", "null", '{"format": 1, "answers": {"a": {"code": 3}}}'):
            (bad := tmp_path / f"{len(text)}.json").write_text(text)
            page.locator("input[type=file]").set_input_files(bad)
            expect(page.locator(".answer-file")).to_contain_text(
                f"{bad.name} is no file of answers"
            )


def test_undo_takes_back_only_the_learners_own_typing(visitor):
    def undo(page):
        part(page, "standardize", ".cm-content").press("ControlOrMeta+z")

    with visitor() as me:
        page, idle = me.open(FIRST), me.open(FIRST)
        write(page, "standardize", "# mine")
        page.reload()
        for tab in (page, idle):
            expect(part(tab, "standardize", ".cm-content")).to_have_text("# mine")
            undo(tab)
            assert saved(tab) == {"standardize": ["# mine", None]}
        page.keyboard.press("End")
        page.keyboard.type("!!")
        assert saved(page) == {"standardize": ["# mine!!", None]}
        undo(page)
        undo(page)
        assert saved(page) == {"standardize": ["# mine", None]}


def saved(page):
    stored = page.evaluate("({...localStorage})")
    ours = {key: json.loads(text) for key, text in stored.items() if key.startswith("bnlab:")}
    return {key.split(":")[-1]: [v.get("code"), v.get("passed")] for key, v in ours.items()}


def test_a_stub_never_replaces_work_and_each_conflict_is_decided_alone(visitor, tmp_path):
    stub = {name: code for path in LESSONS for name, code in exercises(read(path)).items()}
    cases = {  # here, in the file, and afterwards: each a code and the code that passed
        "standardize": (["# work", None], [stub["standardize"], "# p"], ["# work", "# p"]),
        "BatchNorm": (["# work", None], [stub["BatchNorm"] + "\r\n", None], ["# work", None]),
        "pool": (["# work", None], [" ", None], ["# work", None]),
        "cross_entropy": ([stub["cross_entropy"], "# p"], ["# file", "# q"], ["# file", "# p"]),
        "telling_batch": (["# keep", "# p"], ["# file", "# q"], ["# keep", "# p"]),
        "batch_statistics": (["# replace", None], ["# file", "# q"], ["# file", "# q"]),
    }
    here, given = (
        {name: dict(zip(("code", "passed"), case[i], strict=True)) for name, case in cases.items()}
        for i in (0, 1)
    )
    stored = {f"bnlab:answer:{name}": json.dumps({"format": 1} | a) for name, a in here.items()}
    stored["bnlab:answer:later"] = '{"format": 2, "code": "# from the future"}'
    given["later"] = {"code": "# file", "passed": None}
    (file := tmp_path / "answers.json").write_text(json.dumps({"format": 1, "answers": given}))
    questions = []

    def answer(question):
        questions.append(question.message)
        question.accept() if "# replace" in question.message else question.dismiss()

    with visitor() as me:
        page = me.open("index")
        page.evaluate("stored => { Object.assign(localStorage, stored); }", stored)
        page.on("dialog", answer)
        page.locator("input[type=file]").set_input_files(file)
        expect(page.locator(".answer-file [role=status]")).to_contain_text("Answers loaded")
        expected = {name: case[2] for name, case in cases.items()}
        assert saved(page) == expected | {"later": ["# from the future", None]}
    assert ["# file" in question for question in questions] == [True, True]


def test_python_starts_on_a_host_that_gives_every_file_the_wrong_type(visitor):
    def as_text(route):
        route.fulfill(response=route.fetch(), content_type="text/plain")

    with visitor() as me:
        me.context.route(re.compile(r"\.(wasm|zip|json)$"), as_text)
        page = me.open(FIRST)
        assert "standardize: correct" in verdict(page, "standardize", SOLUTIONS["standardize"])


@pytest.mark.parametrize("file", ["pyodide.asm.wasm", "python_stdlib.zip"])
def test_a_file_that_the_host_has_replaced_is_named(visitor, file):
    with visitor() as me:
        me.context.route(f"**/{file}", lambda route: route.fulfill(body="<h1>Please log in</h1>"))
        assert f"{file} has 22 bytes" in verdict(me.open(FIRST), "standardize", "# mine")


def test_format_1_opens_in_any_build_and_a_later_format_is_left_alone(visitor):
    stored = {
        "bnlab:answer:standardize": '{"format":1,"code":"# mine","passed":"# mine"}',
        "bnlab:answer:telling_batch": '{"format":2,"text":"# from the future"}',
    }
    with visitor() as me:
        me.open("index").evaluate("stored => { Object.assign(localStorage, stored); }", stored)
        page = me.open(FIRST)
        expect(part(page, "standardize", ".cm-content")).to_have_text("# mine")
        expect(part(page, "standardize", ".passes")).to_have_text("✓ Passed")
        write(page, "telling_batch", "# now")
        expect(part(page, "telling_batch", ".warning-line")).to_contain_text("newer version")
        assert page.evaluate("({...localStorage})") == stored


def test_a_browser_that_stores_nothing_says_so(visitor):
    with visitor() as me:
        me.context.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
        page = me.open(FIRST)
        write(page, "standardize", "# mine")
        expect(part(page, "standardize", ".warning-line")).to_contain_text("will not store")
        page.get_by_label("Your name or ID").fill("me")
        with page.expect_download() as download:
            page.get_by_text("Download my answers").click()
        assert "# mine" in download.value.path().read_text()
