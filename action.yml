name: verify
description: A spell checker for mathematics. Marks wrong steps in Markdown, LaTeX and notebooks.
branding:
  icon: check-circle
  color: green

inputs:
  args:
    description: The command and its options, quoted as in a shell. Annotations are added to any other output.
    default: audit .
  python-version:
    description: The Python that verify is installed in, apart from the workflow's own.
    default: "3.12"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false
    - name: Install and run verify
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        ARGUMENTS: ${{ inputs.args }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/verify"
        bin="$RUNNER_TEMP/verify/bin"
        [ -d "$bin" ] || bin="$RUNNER_TEMP/verify/Scripts"
        "$bin/python" -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        # The arguments are split by their quotes, and never evaluated.
        "$bin/python" -I -c 'import os, shlex, sys; from verify.cli.main import main
        try:
            command, *rest = shlex.split(os.environ["ARGUMENTS"]) or ["audit", "."]
        except ValueError as error:
            print(f"::error title=verify::the input `args` is badly quoted: {str(error).lower()}")
            sys.exit(2)
        sys.argv[1:] = [command, "--format", "github", "--output", "-", *rest]
        sys.exit(main())'
