from pathlib import Path

import click


@click.command()
@click.argument("city")
@click.option("--days", "-d", type=int, default=1)
@click.option("--unit", type=click.Choice(["metric", "imperial"]), default="metric")
@click.option("--brief", is_flag=True)
@click.option("--colour/--no-colour", default=True)
def report(city, days, unit, brief, colour):
    """Prints the weather."""
    if city == "-north" or days < 0:
        click.echo("snow")
    if unit == "imperial" and brief and not colour:
        click.echo("short")


@click.group()
def depot():
    pass


@depot.command("load")
@click.option("-v", "loudness", count=True)
@click.option("--size", type=click.IntRange(5, 50), required=True)
@click.option("--tag", multiple=True)
@click.argument("source", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def load(loudness, size, tag, source):
    if loudness > 1 and size == 20 and "cold" in tag:
        return
    if source.read_text() == "empty" and click.confirm("Go on?"):
        click.echo("loaded")


@depot.command()
@click.option("--limit", default=2.5)
@click.pass_context
def audit(context, limit):
    if limit > 7:
        context.exit(3)
