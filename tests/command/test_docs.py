"""Every example in the README, the docs and --help works as written."""

import json
import re
import shlex
from pathlib import Path

import pytest
from support import INPUTS, ROOT, SMALL, render, voxlume, write_input

PAGES = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]
BLOCKS = [
    block for page in PAGES for block in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.M | re.S)
]
OUTPUT_OPTIONS = {"-o", "--output", "--stats"}


def commands_in(text):
    """The arguments of each call, without a comment, pipe or redirection after them."""
    calls = re.findall(r"^[ $]*(?:voxlume|\./run)(?= |$)(.*)", text.replace("\\\n", " "), re.M)
    return [re.split(r" [#>|]", call)[0].strip() for call in calls]


@pytest.mark.parametrize(
    "line", commands_in("".join(text for _, text in BLOCKS) + voxlume("--help").stdout), ids=repr
)
def test_command_example(line):
    arguments = shlex.split(line) or ["render", "cornell"]
    for before, argument in zip(["", *arguments], arguments, strict=False):
        if before in OUTPUT_OPTIONS:
            Path(argument).parent.mkdir(parents=True, exist_ok=True)
        elif Path(argument).suffix in INPUTS:
            assert Path(argument).resolve().is_relative_to(Path.cwd()), "examples use relative paths"
            write_input(argument)
    voxlume(*arguments, *(SMALL if arguments[0] == "render" else ()))


@pytest.mark.parametrize("text", [text for language, text in BLOCKS if language.startswith("json")])
def test_json_example(text):
    if '"version"' not in text:
        json.loads(text)
        return
    for name in re.findall(r'"([\w/-]+\.\w+)"', text):
        write_input(name)
    Path("example.json").write_text(text)
    assert voxlume("info", "example.json").stderr.count("warning") == 0
    render("example.json")


def test_the_parameter_page_is_current():
    page = (ROOT / "docs/parameters.md").read_text()
    assert page == voxlume("parameters").stdout, "run `./run parameters > docs/parameters.md`"


def test_every_option_is_on_the_command_page():
    options = set(re.findall(r"--[a-z-]+", voxlume("render", "--help").stdout)) - {"--help"}
    assert options <= set(re.findall(r"--[a-z-]+", (ROOT / "docs/command.md").read_text()))


@pytest.mark.parametrize(("page", "sources"), [("passes", "occlusion/*"), ("worlds", "walk.cpp")])
def test_the_code_on_a_page_is_the_example_that_is_built(page, sources):
    files = [ROOT / "examples/CMakeLists.txt", *(ROOT / "examples").glob(sources)]
    built = " ".join("".join(file.read_text() for file in files).split())
    text = (ROOT / f"docs/{page}.md").read_text()
    for block in re.findall(r"^```(?:cpp|cmake)\n(.*?)^```", text, re.M | re.S):
        assert " ".join(block.split()) in built


def test_the_code_on_the_page_of_editing_is_run_by_a_test():
    run = " ".join((ROOT / "tests/edits/example_test.cpp").read_text().split())
    (block,) = re.findall(r"^```cpp\n(.*?)^```", (ROOT / "docs/editing.md").read_text(), re.M | re.S)
    assert " ".join(block.split()) in run
