"""The server under messages that no client library would send."""

import json
import subprocess
import sys
from threading import Timer

PAGE = "$$(a - b)^2 = (a - b)(a - b) = a^2 + 2ab + b^2$$ \ud800"  # with half of a character


def framed(body):
    if isinstance(body, dict):
        body = json.dumps({"jsonrpc": "2.0", **body}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def received(stream):
    while line := stream.readline():
        length = int(line.split(b":")[1])
        while stream.readline().strip():
            pass
        yield json.loads(stream.read(length))


def test_malformed_messages_do_not_stop_the_server():
    absent = {"textDocument": {"uri": "untitled:absent", "version": 1}, "contentChanges": [{"text": ""}]}
    opened = {"uri": "untitled:1", "languageId": "markdown", "version": 1, "text": PAGE}
    messages = [
        {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
        *(b"{", b"\xff\xfe", b"[1]", b"{}", {"id": 99, "result": None}),
        {"id": 2, "method": "verify/unknown", "params": {}},
        {"id": 3, "method": "textDocument/hover", "params": {"position": "nowhere"}},
        {"method": "textDocument/didOpen", "params": 3},
        {"method": "textDocument/didChange", "params": absent},
        {"method": "textDocument/didOpen", "params": {"textDocument": opened}},
    ]
    command = [sys.executable, "-m", "verify", "lsp", "--no-cache"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        (guard := Timer(120, server.kill)).start()
        server.stdin.write(b"".join(map(framed, messages)))
        server.stdin.flush()
        errors, codes = {}, []
        for message in received(server.stdout):
            if "error" in message:
                errors[message["id"]] = message["error"]["code"]
            if message.get("method") == "textDocument/publishDiagnostics":
                codes = [each["code"] for each in message["params"]["diagnostics"]]
                server.stdin.write(framed({"id": 4, "method": "shutdown"}) + framed({"method": "exit"}))
                server.stdin.flush()
        guard.cancel()
    assert (codes, errors, server.returncode) == (["refuted"], {2: -32601, 3: -32602}, 0)
