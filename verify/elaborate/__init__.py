"""Decides what each symbol is: from declarations, then from use, then by convention, else by default.

`symbols.py` has the types and `table.py` the queries. The layers below, `numeric` and `symbolic`, get
their types from here and never look at how a symbol is spelt.
"""
