import pytest

import verify


@pytest.fixture
def audited(tmp_path):
    """The results of auditing a document with this text."""

    def run(text, name="page.md", **options):
        path = tmp_path / name
        path.write_text(text, encoding="utf-8")
        report = verify.audit(path, **{"jobs": 1, **options})
        assert not [result.method for result in report if "internal error" in result.method]
        return report

    return run
