"""The manual's set-up, in a real editor."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent.parent
PAGE = "平方 😀 $$(a - b)^2 = (a - b)(a - b) = a^2 + 2ab + b^2$$\r\n"
SESSION = """
local function wait_for(count)
  assert(vim.wait(100000, function() return #vim.diagnostic.get(0) == count end), "no answer")
end
local function first(method, params)
  return select(2, next(vim.lsp.buf_request_sync(0, method, params, 100000))).result
end
wait_for(1)
local units = (vim.lsp.get_clients or vim.lsp.get_active_clients)()[1].offset_encoding
local found = vim.diagnostic.get(0)[1]
vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
local params = vim.lsp.util.make_range_params(0, units)
params.context = { diagnostics = {} }
local hover = first("textDocument/hover", vim.lsp.util.make_position_params(0, units))
local underlined = vim.api.nvim_get_current_line():sub(found.col + 1, found.end_col + 4)
vim.lsp.util.apply_workspace_edit(first("textDocument/codeAction", params)[1].edit, units)
wait_for(0)
vim.fn.writefile({ vim.fn.json_encode({ underlined, hover.contents.value }) }, "seen.json")
vim.cmd("wq")
"""


@pytest.mark.skipif(not shutil.which("nvim"), reason="needs Neovim")
def test_a_page_is_mended_in_neovim(tmp_path):
    new, old = re.findall(r"(?s)```lua\n(.*?)```", (ROOT / "docs" / "editors.md").read_text("utf-8"))
    setup = f"if vim.lsp.config then\n{new}else\n{old}end\n"
    command = f'{json.dumps(sys.executable)}, "-m", "verify", "lsp"'
    (tmp_path / "init.lua").write_text(setup.replace('"verify", "lsp"', command))
    (tmp_path / "session.lua").write_text(SESSION)
    (tmp_path / "a.md").write_bytes(PAGE.encode())
    homes = {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("CACHE", "CONFIG", "DATA", "STATE")}
    subprocess.run(
        ["nvim", "--headless", "-n", "-u", "init.lua", "a.md", "+luafile session.lua", "+cquit"],
        cwd=tmp_path,
        env=os.environ | homes | {"PYTHONPATH": str(ROOT)},
        stdin=subprocess.DEVNULL,
        check=True,
        timeout=300,
    )
    underlined, hover = json.loads((tmp_path / "seen.json").read_text("utf-8"))
    assert underlined == "+ 2ab"
    assert "refuted" in hover
    assert (tmp_path / "a.md").read_bytes() == PAGE.replace("+ 2ab", "- 2ab").encode()
