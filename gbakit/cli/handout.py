"""gbakit handout: check an assignment, and write what students get."""

from pathlib import Path

import click

from gbakit.base.language import tr


@click.command("handout")
@click.argument("name", metavar="ASSIGNMENT")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    help="A .zip, or a folder that has none of its files yet (default: NAME-handout.zip).",
)
@click.option("--github", is_flag=True, help="Add a workflow that grades for GitHub Classroom.")
def command(name: str, output: Path | None, github: bool) -> None:
    """Check an assignment, and write what students get.

    The solution must pass, the starter must fail, and neither the solution nor a hidden check may
    be in the hand-out. ASSIGNMENT is its folder, or an exercise such as 8/1.
    """
    from gbakit.base.files import write_atomically
    from gbakit.base.zip_files import zipped
    from gbakit.grading.packages import as_assignment, hand_out_files
    from gbakit.grading.proving import prove
    from gbakit.grading.rubric import require_exercise
    from gbakit.toolchain.flat import write_folder

    with as_assignment(require_exercise(name)) as assignment:
        starter, total = prove(assignment)
        files = hand_out_files(assignment, github)
        hidden = sum(check.is_hidden for check in assignment.checks())
    output = output or Path(f"{assignment.slug}-handout.zip")
    if output.suffix.lower() == ".zip":
        write_atomically(output, zipped({f"{assignment.slug}/{n}": d for n, d in files.items()}))
    else:
        write_folder(output, files)
    click.echo(
        tr(
            "The solution earns all {total:g} points, and the starter's code {starter:g}. "
            "Hidden checks left out: {hidden}.",
            total=total,
            starter=starter,
            hidden=hidden,
        )
    )
    click.echo(tr("Wrote {path}, with: {files}", path=output, files=", ".join(sorted(files))))
