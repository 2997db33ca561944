"""`settings`."""

import click

from backpost.cli.options.common import json_option
from backpost.cli.views.terminal import print_json, show, table


@click.command("settings")
@json_option
def settings(as_json: bool) -> None:
    """List the thresholds that --set changes, and where state is kept."""
    from backpost import disk as home
    from backpost.report.settings import Settings

    thresholds = Settings().by_name()
    folders = {
        "cache": str(home.cache_folder()),
        "data": str(home.data_folder()),
        "config": str(home.config_folder()),
    }
    if as_json:
        print_json({"thresholds": thresholds, "folders": folders})
        return
    show(
        table("Thresholds", ["Name", "Default"], [(n, f"{v:g}") for n, v in thresholds.items()]),
        table("Folders (BACKPOST_HOME moves them)", ["What", "Where"], folders.items(), left=2),
    )
