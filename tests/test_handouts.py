"""The student copies. This is also the one run that the chapters and tutorials get."""

import multiprocessing
import os
import re

import nbformat
import pytest
from execnb.shell import CaptureShell
from handouts import NBS, PAGES, read, split, student_copy, write_handouts
from threadpoolctl import threadpool_limits

# Each page gets a process of its own, from a server that has done the slow imports once.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(
    [
        "execnb.shell",
        "ggm_uniform",
        "matplotlib.pyplot",
        "nbformat",
        "pytest",
        "scipy.stats",
        "sklearn.linear_model",
    ]
)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def text_of(notebook):
    return "\n".join(cell.source for cell in notebook.cells)


def run_page(folder):
    os.chdir(folder)
    threadpool_limits(1)
    CaptureShell().execute("page.ipynb", exc_stop=True)


def exit_code(notebook, folder):
    nbformat.write(notebook, folder / "page.ipynb")
    process = PROCESSES.Process(target=run_page, args=[folder])
    process.start()
    process.join()
    return process.exitcode


@each_page
def test_a_student_copy_runs_alone_and_the_solutions_run_after_it(page, tmp_path):
    notebook = student_copy(page)
    notebook.cells += split(read(page).cells)[1]
    assert exit_code(notebook, tmp_path) == 0


@each_page
def test_a_student_copy_has_every_exercise_and_no_solution_or_directive(page):
    text, exercise = text_of(student_copy(page)), r"\*\*Exercise \d.*"
    assert re.findall(exercise, text) == re.findall(exercise, text_of(read(page)))
    assert not re.search(r"(?m)^#\||^## Solutions|\*\*Solution", text)
    assert not re.search(r'code-summary: "Solution', text_of(read(page))), "use ## Solutions"


def test_written_copies_are_valid_and_link_only_to_each_other(tmp_path):
    write_handouts(tmp_path)
    copies = sorted(tmp_path.rglob("*.ipynb"))
    assert len(copies) == len(PAGES) > 20
    for copy in copies:
        nbformat.validate(notebook := read(copy))
        prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
        for link in re.findall(r"\]\(([^):#]+\.\w+)[)#]", prose):
            assert (copy.parent / link).exists(), (copy.name, link)


def test_the_course_sets_real_exercises_and_readings():
    plan = text_of(read(NBS / "guide" / "instructors.ipynb"))
    exercises = re.findall(r"\*\*Exercise (\d+\.\d+)", "".join(text_of(read(p)) for p in PAGES))
    assert {*re.findall(r"\d+\.\d+", plan.split("## Problem sets")[1])} <= {*exercises}
    works = text_of(read(NBS / "guide" / "bibliography.ipynb"))
    for author, year in re.findall(r"[|;] (?:van (?:der )?)?(\w+)[^|;(]* \((\d{4})\)", plan):
        assert re.search(rf"(?m)^- [a-z ]*{author},.*\({year}\)", works), (author, year)


def test_a_failing_cell_fails_its_page(tmp_path):
    assert exit_code(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1 / 0")]), tmp_path)
