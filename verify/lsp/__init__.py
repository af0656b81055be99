"""The language server.

`server.py` follows the editor, and never imports the checker. `analysis.py` does the checking in a worker
process, which `checker.py` starts, interrupts and replaces. `exchange.py` has what passes between the two.
"""
