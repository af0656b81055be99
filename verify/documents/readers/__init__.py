"""From files to blocks of prose and mathematics.

`reading.py` drives it. `files.py` decodes a file, `formats.py` tells its format, and that format's scanner in
`scanners/` finds its `marks.py`. `assembly.py` makes `blocks.py` of them, with the macros of `site_macros.py`
or `tex_project.py`. `source.py` and `transcripts.py` lead every offset back to the file as it is stored.
"""
