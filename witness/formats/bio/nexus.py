"""Reading the first matrix of a NEXUS file, with the names and the exclusions that the file gives it."""

from dataclasses import replace

from witness.errors import InputError
from witness.formats.bio.nexus_commands import NexusBlock, NexusFormat, commands_of, name_key
from witness.formats.bio.nexus_exclusions import excluded_characters
from witness.formats.bio.nexus_matrix import matrix_grid, shape_of
from witness.formats.bio.nexus_names import legend_of
from witness.formats.options import Layout
from witness.formats.source import Source
from witness.formats.tables.grid import Grid, counted
from witness.model.table.names import told_apart

_OF_CHARACTERS = ("DATA", "CHARACTERS")


def read_nexus(source: Source, layout: Layout) -> Grid:
    """Read the first matrix of a NEXUS file, with a concept for each taxon."""
    blocks = _blocks(source.text)
    matrices = [block for block in blocks if block.kind in _OF_CHARACTERS and "MATRIX" in block]
    if not matrices:
        raise InputError(
            "There is no complete MATRIX in a DATA or CHARACTERS block. Give a file with characters, "
            "not only trees, and check that each quote and comment is closed and each command ends in ;"
        )
    block, notes = matrices[0], list[str]()
    taxa = _taxa_of(block, blocks)
    settings = _format_of(block, taxa)
    legend = legend_of(block, shape_of(settings)[1], notes)
    grid = matrix_grid(
        list(block["MATRIX"].lines()),
        settings,
        taxa.texts("TAXLABELS"),
        None if layout.takes_cells_as_typed else legend.states,
        replace(layout, cells="sets"),
    )
    grid.header = [legend.characters.get(number, name) for number, name in enumerate(grid.header or ())]
    grid.notes += notes
    names = told_apart(grid.header)
    by_number = {str(number): name for number, name in enumerate(names, start=1) if name != str(number)}
    grid.origin = grid.origin._replace(by_number=by_number)
    if not layout.keeps_everything:
        _exclude(grid, sorted(excluded_characters(block, blocks, grid.header)), names)
    if scripts := [each for each in blocks if "EXCLUDE" in each]:
        grid.notes.append(f"the command EXCLUDE is only for {scripts[0].kind}, and was not followed")
    if len(matrices) > 1:
        grid.notes.append(f"only the first of {len(matrices):,} matrices")
    return grid


def _blocks(text: str) -> list[NexusBlock]:
    """The blocks of a NEXUS text. A matrix that claims too many cells is refused before it is read."""
    blocks: list[NexusBlock] = []
    for block, command in commands_of(text):
        if not blocks or block is not blocks[-1]:
            blocks.append(block)
        is_first = block.kind in _OF_CHARACTERS and not any("MATRIX" in each for each in blocks)
        if is_first and command.name == "DIMENSIONS" and "NCHAR" in block.settings("DIMENSIONS"):
            shape_of(_format_of(block, _taxa_of(block, blocks)))
    return blocks


def _taxa_of(block: NexusBlock, blocks: list[NexusBlock]) -> NexusBlock:
    candidates = [block] if "TAXLABELS" in block else [each for each in blocks if each.kind == "TAXA"]
    link = name_key(block.settings("LINK").get("TAXA", ""))
    return next((taxa for taxa in candidates if taxa.title == link), candidates[0] if candidates else block)


def _format_of(block: NexusBlock, taxa: NexusBlock) -> NexusFormat:
    settings = taxa.settings("DIMENSIONS") | block.settings("DIMENSIONS", "FORMAT")
    if "NTAX" not in block.settings("DIMENSIONS") and "NTAX" in settings:
        settings["MOST_TAXA"] = settings.pop("NTAX")
    return settings


def _exclude(grid: Grid, columns: list[int], names: list[str]) -> None:
    if len(columns) == len(names):
        raise InputError("The file excludes every character. To use them all the same, give --keep-filtered.")
    if columns:
        grid.spare = columns
        grid.origin = grid.origin._replace(left_out=["\n".join(names[column] for column in columns)])
        grid.notes.append(
            f"the file excludes {counted(len(columns), 'character')}, which --keep-filtered keeps"
        )
