"""Nothing in a project can make a report quote a file outside it."""

import pytest

import verify

SECRET = r"\newcommand{\secret}{31337}"
PAGE = r"\[ \secret + 1 = 1 + \secret \]"


@pytest.fixture
def project(tmp_path, monkeypatch):
    (tmp_path / "secret.tex").write_text(SECRET)
    (tmp_path / "secret.md").write_text("$$31337 + 1 = 31338$$")
    (tmp_path / "project" / ".git").mkdir(parents=True)
    (tmp_path / "project" / "page.tex").write_text(PAGE)
    monkeypatch.chdir(tmp_path / "project")
    return tmp_path / "project"


def test_a_link_out_of_the_project_is_followed_only_if_it_is_named(project, cli):
    (project / "link.md").symlink_to("../secret.md")
    outcome = cli("audit", "-vv")
    assert "31337" not in outcome.out
    assert "link.md:1:1: warning: skipped" in outcome.err
    assert "31337" in cli("audit", "-vv", "link.md").out


@pytest.mark.parametrize(("target", "is_read"), [("../secret.tex", False), ("own.def", True)])
def test_a_linked_package_is_read_only_inside_the_project(project, cli, target, is_read):
    (project / "own.def").write_text(SECRET)
    (project / "macros.sty").symlink_to(target)
    assert ("31337" in cli("audit", "-vv").out) == is_read


def test_a_linked_root_document_outside_gives_no_macros(project, cli):
    (project.parent / "root.tex").write_text(rf"\documentclass{{book}}{SECRET}\input{{page}}")
    (project / "main.tex").symlink_to("../root.tex")
    assert "31337" not in cli("audit", "-vv").out


@pytest.mark.parametrize("command", [r"\input{../secret}", r"\input{up/secret}", r"\input{../absent}"])
def test_an_input_outside_is_refused_whether_it_exists_or_not(project, cli, command):
    (project / "up").symlink_to("..")
    (project / "page.tex").write_text(command + PAGE)
    outcome = cli("audit", "-vv", "page.tex")
    assert "31337" not in outcome.out
    assert "lies outside the project" in outcome.err


def test_a_text_opens_no_file(project):
    (project / "macros.sty").write_text(SECRET)
    (result,) = verify.audit_text(r"\input{macros.sty}" + PAGE, "latex")
    assert "31337" not in result.statement


def test_a_configuration_names_no_macros_outside_the_repository(project, cli):
    (project / "verify.toml").write_text('macros = ["../secret.tex"]')
    outcome = cli("audit", "-vv")
    assert (outcome.code, "31337" in outcome.out) == (2, False)
    assert "31337" in cli("audit", "-vv", "--config", "verify.toml").out


def test_a_nested_configuration_may_name_macros_above_it(project, cli):
    (project / "own.def").write_text(SECRET)
    (project / "part").mkdir()
    (project / "part" / "verify.toml").write_text('macros = ["../own.def"]')
    (project / "page.tex").rename(project / "part" / "page.tex")
    assert "31337" in cli("audit", "-vv").out


def test_a_linked_configuration_outside_is_not_quoted(project, cli):
    (project.parent / "secret.toml").write_text("key31337 = 1")
    (project / "verify.toml").symlink_to("../secret.toml")
    outcome = cli("audit")
    assert (outcome.code, "31337" in outcome.err) == (2, False)
