"""gbakit autograder: check an assignment, and write the zip that Gradescope grades it with."""

from pathlib import Path

import click

from gbakit.base.language import tr
from gbakit.cli.options import ending


@click.command("autograder")
@click.argument("name", metavar="ASSIGNMENT")
@click.option("-o", "--output", **ending(".zip"), help="Default: NAME-autograder.zip.")
def command(name: str, output: Path | None) -> None:
    """Check an assignment, and write its autograder for Gradescope.

    ASSIGNMENT is its folder, or an exercise such as 8/1.
    """
    from gbakit.base.files import write_atomically
    from gbakit.base.zip_files import zipped
    from gbakit.grading.packages import as_assignment, autograder_files
    from gbakit.grading.proving import prove
    from gbakit.grading.rubric import require_exercise

    with as_assignment(require_exercise(name)) as assignment:
        _, total = prove(assignment)
        files = autograder_files(assignment)
    output = output or Path(f"{assignment.slug}-autograder.zip")
    write_atomically(output, zipped(files))
    click.echo(
        tr(
            "Wrote {path}, for {total:g} points. It has the solution, so do not hand it out.",
            path=output,
            total=total,
        )
    )
