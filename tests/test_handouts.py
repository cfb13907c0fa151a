"""The student copies. This is also the one run that the chapters and tutorials get."""

import os
import re
import subprocess
import sys

import nbformat
import pytest
from handouts import NBS, PAGES, read, split, student_copy, write_handouts

RUN = "from execnb.shell import CaptureShell; CaptureShell().execute('page.ipynb', exc_stop=True)"
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def text_of(notebook):
    return "\n".join(cell.source for cell in notebook.cells)


@each_page
def test_a_student_copy_runs_alone_and_the_solutions_run_after_it(page, tmp_path):
    notebook = student_copy(page)
    notebook.cells += split(read(page).cells)[1]
    nbformat.write(notebook, tmp_path / "page.ipynb")
    done = subprocess.run(
        [sys.executable, "-c", RUN],
        cwd=tmp_path,
        env=os.environ | {"OMP_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr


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
