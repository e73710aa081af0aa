"""The manual's commands that test_docs.py does not simply run. It runs every other, as written."""

# The command that runs in its place.
STAND_INS = {
    # Cargo would compile afresh, since the tests' dependencies add a feature to one of ours.
    "cargo run --release -- predict examples/candidates.fa": "pirnakit predict examples/candidates.fa",
    # zsh is not installed.
    "source <(pirnakit completions zsh)": "pirnakit completions zsh",
}

# How it begins: the file that runs it already, and the words there that do.
RUN_ELSEWHERE = {
    ".ci/run": (".ci/run", "set -euo pipefail"),
    "cargo test --release": (".ci/run", "step cargo test --release"),
    "pytest ": (".ci/run", "step pytest checks"),
    "pip install pydeseq2": ("checks/requirements.txt", "pydeseq2=="),
    "cargo package": ("checks/test_install.py", '"cargo", "package"'),
    "multiqc cohort/": ("checks/test_downstream.py", '"-m", "multiqc"'),
    # These do so only with PIRNAKIT_FULL=1.
    "PIRNAKIT_FULL=1 pytest ": (".ci/run", "step pytest checks"),
    "cargo install --locked --git URL pirnakit-cli": ("checks/test_install.py", '"--locked", "--git"'),
    "cargo install --path pirnakit-cli-0.1.0": ("checks/test_install.py", "patch.crates-io.pirnakit.path"),
    "pip install git+URL": ("checks/test_install.py", 'pip_install(f"git+'),
}

# How it begins. These compile afresh or take minutes, so they run only with PIRNAKIT_FULL=1, in a clone.
# So do blocks of R, for which Debian's r-bioc-deseq2 must be installed.
SLOW = (
    "cargo run --release ",
    "cargo install --locked --path ",
    "cargo doc ",
    "pip install .",
    "pip install '",
    "pip wheel ",
    "pip install dist/",
    "pip install snakemake-executor-plugin-slurm",
    "benchmarks/run",
    "fuzz/run",
)

NEVER_RUN = {
    "ssh -L 8642:127.0.0.1:8642 lab-server pirnakit serve": "needs a second machine",
    "snakemake -s pirnakit/workflow/Snakefile --executor slurm --jobs 100 --configfile cohort.yaml": (
        "needs a Slurm cluster"
    ),
}
