"""The sources that the checks of installing start from."""

from pathlib import Path

from support import SOURCE, run


def snapshot(folder: Path) -> Path:
    """A repository that holds the working tree, so that uncommitted changes are tested too."""
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    run("git", "init", "--quiet", folder)
    run(
        "git",
        f"--git-dir={folder}/.git",
        f"--work-tree={SOURCE}",
        "add",
        "--all",
        cwd=SOURCE,
    )
    run(
        "git",
        *author,
        "commit",
        "--quiet",
        "--no-gpg-sign",
        "--message=Snapshot",
        cwd=folder,
    )
    run("git", "reset", "--quiet", "--hard", cwd=folder)
    return folder
