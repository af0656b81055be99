"""The package as users get it: a wheel, a git URL, the hook and the action."""

import os
import shlex
import shutil
import site
import subprocess
import sys
import venv
from pathlib import Path
from zipfile import ZipFile

import pytest
import yaml

ROOT = Path(__file__).parent.parent.parent


def run(*command, **options):
    """Run a command where only what is installed can be imported."""
    options.setdefault("env", {name: value for name, value in os.environ.items() if name != "PYTHONPATH"})
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repository")
    for name in ("verify", "derivations"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    git = ("git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.org")
    for words in (["init"], ["add", "."], ["commit", "-m", "Release"]):
        run(*git, *words, check=True)
    return folder


@pytest.fixture(scope="module")
def wheel(repository):
    run(sys.executable, "-m", "build", "--no-isolation", cwd=repository, check=True)
    return next(repository.glob("dist/*.whl"))


def install(requirement, folder):
    """An environment with the package in it, which borrows its dependencies from this one."""
    venv.create(folder, symlinks=True)
    (next(folder.glob("lib/*/site-packages")) / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    options = ("--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed")
    run(folder / "bin/python", "-m", "pip", "install", *options, requirement, check=True)
    return folder / "bin"


@pytest.fixture(scope="module")
def from_wheel(wheel, tmp_path_factory):
    return install(wheel, tmp_path_factory.mktemp("from-wheel"))


@pytest.fixture(scope="module")
def from_git(repository, tmp_path_factory):
    return install(f"git+{repository.as_uri()}", tmp_path_factory.mktemp("from-git"))


def test_the_wheel_holds_one_typed_package(wheel):
    names = ZipFile(wheel).namelist()
    assert {name.split("/")[0] for name in names if ".dist-info/" not in name} == {
        "verify",
        "pytest_derivation_verifier.py",
    }
    assert "verify/py.typed" in names
    assert not [name for name in names if name.endswith(".pyc")]


@pytest.mark.parametrize("source", ["from_wheel", "from_git"])
def test_an_installed_copy_works_outside_the_checkout(book, request, source):
    commands = request.getfixturevalue(source)
    audit = run(commands / "verify", "audit", "--format", "html")
    assert (audit.returncode, audit.stderr) == (1, "")
    assert "<h1>1 error</h1>" in audit.stdout
    bundled = run(commands / "derivation-verifier", "run", "--bundled", "-k", "euler_cosine", "--format=json")
    assert bundled.returncode == 0
    assert "site-packages/verify/bundled/" in bundled.stdout


def test_the_hooks_run_installed_commands_on_documents(book, from_wheel):
    audit, _ = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    program, *words = shlex.split(audit["entry"])
    assert run(from_wheel / program, *words, "sound.md").returncode == 0
    assert run(from_wheel / program, *words, "square.md").returncode == 1


def act(commands, arguments):
    script = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][-1]["run"]
    after_installing = script[script.index("# The arguments") :]
    variables = {"bin": str(commands), "ARGUMENTS": arguments}
    return run("bash", "-ec", after_installing, env=os.environ | variables)


@pytest.mark.parametrize(
    ("arguments", "code", "said"), [(" ", 1, "file=square.md"), ("audit 'a.md", 2, "badly quoted")]
)
def test_the_action_takes_empty_and_badly_quoted_arguments(book, from_wheel, arguments, code, said):
    done = act(from_wheel, arguments)
    assert (done.returncode, done.stderr) == (code, "")
    assert said in done.stdout


def test_the_action_annotates_and_does_not_evaluate_its_arguments(book, from_wheel):
    done = act(from_wheel, "audit . --output '$(touch x) report.xml'")
    assert done.returncode == 1
    assert done.stdout.startswith("::error title=verify (refuted),file=square.md,line=6")
    assert sorted(os.listdir(book)) == ["$(touch x) report.xml", "sound.md", "square.md"]


def pytest_with(commands, *words):
    """With our plugin alone, found by its entry point, and xdist."""
    plugins = "-p", "derivation-verifier", "-p", "xdist"
    variables = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = run(commands / "python", "-m", "pytest", "-q", "-rA", *plugins, *words, env=variables)
    return done.stdout + done.stderr


def test_pytest_collects_derivations(derivations, from_wheel):
    everything = pytest_with(from_wheel, "derivations/")
    assert "PASSED derivations/powers.py::square_of_sum" in everything
    assert "FAILED derivations/powers.py::careless_cube" in everything
    assert "the left side is" in everything
    assert "1 passed, 1 deselected" in pytest_with(from_wheel, derivations, "-k", "square")


def test_pytest_audits_documents_when_asked(derivations, book, from_wheel):
    output = pytest_with(from_wheel, "--verify-docs", "--verify-derivations", "-n", "2")
    assert "2 failed, 2 passed" in output
    assert "square.md:6:18: refuted" in output
    run(from_wheel / "verify", "audit", "--write-baseline", "known.json", check=True)
    (book / "verify.toml").write_text('baseline = "known.json"\nexclude = ["sound.md"]\n')
    assert "1 failed, 1 passed" in pytest_with(
        from_wheel, "--verify-docs", "-x", "square.md", "derivations", "-k", "not sum"
    )


def test_pytest_reports_a_derivation_file_that_does_not_import(derivations, from_wheel):
    derivations.write_text(derivations.read_text() + "\nundefined_name\n")
    output = pytest_with(from_wheel, "derivations")
    assert "powers.py:15:" in output
    assert "passed" not in output


def test_pytest_loads_no_checker_for_unrelated_tests(book, from_wheel):
    (book / "test_other.py").write_text(
        "import sys\n"
        "def test_modules():\n"
        "    ours = [name for name in sys.modules if name.startswith(('verify', 'sympy', 'flint'))]\n"
        "    assert not ours\n"
    )
    assert "1 passed" in pytest_with(from_wheel)


def test_pytest_runs_no_script_that_it_was_not_asked_to(derivations, book, from_wheel):
    (book / "script.py").write_text("from verify.derive import calc\nopen('ran', 'w').close()\n")
    for words in ([], ["."], ["derivations", "-p", "no:verify"]):
        assert "no tests ran" in pytest_with(from_wheel, *words)
    assert not (book / "ran").exists()


def test_pytest_leaves_a_project_its_own_verify(book, from_wheel):
    (book / "verify.py").write_text("derive = 42\n")
    (book / "test_own.py").write_text("from verify import derive\ndef test_it():\n    assert derive == 42\n")
    assert "1 passed in" in pytest_with(from_wheel)
    assert "hides the package" in pytest_with(from_wheel, "--verify-docs")


def test_an_old_pytest_is_given_no_hook_that_it_does_not_know(derivations, book, from_wheel):
    (book / "conftest.py").write_text("import pytest\ndel pytest.version_tuple\n")
    assert "no tests ran" in pytest_with(from_wheel, "derivations")
    assert "needs pytest 7" in pytest_with(from_wheel, "--verify-docs")
