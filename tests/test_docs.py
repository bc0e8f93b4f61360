"""The manual's links, tests and commands are real."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from counterfoil.cli import build

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.S)


def shell_blocks(page):
    return re.findall(r"```sh\n(.*?)```", page.read_text(), flags=re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@every_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        file = page.parent / target if target else page
        assert file.exists(), target
        assert not anchor or anchor in anchors(file), f"{target}#{anchor}"


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[2:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []


def test_the_tests_that_the_security_page_names_exist():
    named = re.findall(r"`(tests/\S+)::(\w+)`", (ROOT / "docs" / "security.md").read_text())
    assert named
    assert [name for file, name in named if f"def {name}(" not in (ROOT / file).read_text()] == []


@every_page
def test_commands_and_their_options_exist(page):
    cli = get_command(build())
    written = [*re.findall(r"`counterfoil ([^`]+)`", prose(page))]
    written += re.findall(r"(?:^|[ (])counterfoil ([^\n#|>)&]+)", "\n".join(shell_blocks(page)), flags=re.M)
    for line in written:
        command, words = cli, shlex.split(line)
        while words and hasattr(command, "commands") and re.fullmatch(r"[a-z][a-z-]*", words[0]):
            assert words[0] in command.commands, line
            command = command.commands[words.pop(0)]
        flags = {flag for parameter in command.params for flag in (*parameter.opts, *parameter.secondary_opts)}
        assert {word.strip("[]") for word in words if word.lstrip("[").startswith("--")} <= {*flags, "--help"}, line


def block_with(page, words):
    return next(block for block in shell_blocks(ROOT / "docs" / page) if words in block)


def test_a_new_banks_first_days_run_as_written(tmp_path):
    blocks = [
        block_with("your-bank.md", "bank init").replace("~/", f"{tmp_path}/"),
        block_with("sign-in.md", "user add"),
        block_with("operations.md", "counterfoil backup").replace("~/", f"{tmp_path}/"),
        block_with("operations.md", "customer erase"),
        block_with("audit.md", "audit checkpoint"),
    ]
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    command = ["bash", "-ec", "\n".join(blocks)]
    done = subprocess.run(command, cwd=tmp_path, env=environment, input="y\n", capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "$3,004.12" in done.stdout
    assert "is valid" in done.stdout
