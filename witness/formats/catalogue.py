"""The formats that are read. A new one is a module with a reader, and a row here."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name

from witness.formats.extent import check_alignment, check_arff, check_matrix, check_sets, check_table
from witness.formats.options import CellReading, Layout
from witness.formats.source import Source
from witness.formats.tables.grid import Grid
from witness.model.tables import Table

Parsed = Grid | Table
Sniffer = Callable[[Source], object]


@dataclass(frozen=True)
class Format:
    """A file format. It is recognised by its first bytes, or else its extension, or else its sniffer."""

    description: str
    reader: str
    """`module:function`, imported when it is needed. The function takes a `Source` and a `Layout`."""
    extensions: str = ""
    signatures: tuple[bytes, ...] = ()
    sniffer: Sniffer = lambda source: False
    cells: CellReading | None = None
    """What the cells mean, if the format says."""
    options: tuple[str, ...] = ("--encoding",)
    """Which of the options about the file itself apply."""
    extent: Callable[[Source], None] = lambda source: None
    """A function that refuses a file past a limit, sooner than the reader would."""

    def read(self, source: Source, layout: Layout) -> Parsed:
        """Read a file with this format's reader."""
        self.extent(source)
        parsed: Parsed = resolve_name(f"witness.formats.{self.reader}")(source, layout)
        return parsed


def _starts(pattern: str, comment: str = "(?!)") -> Sniffer:
    """A sniffer for texts that start with this pattern, after any blank lines and comments."""
    return lambda source: re.match(rf"(?:\s*+{comment}.*+)*+\s*+(?:{pattern})", source.opening, re.MULTILINE)


def _passes(test: str) -> Sniffer:
    return lambda source: resolve_name(f"witness.formats.{test}")(source)


_HEADERS = {  # the headers of formats that people also save as .csv or .tsv
    "hapmap": re.compile(rb"(?i)\W{,4}rs\W+(?:snp)?alleles\b.{,200}\bQC_?code"),
    "vcf": re.compile(rb"\W{,5}CHROM\W+POS\W+ID\W+REF\W+ALT\W+QUAL\W+FILTER\W+INFO\W+FORMAT\b"),
}
_ALIGNED = ("--encoding", "--alphabet")
_SEPARATED = ("--encoding", "--separator")
_HEADED = (*_SEPARATED, "--header-line", "--no-header")

FORMATS = {
    "json": Format(
        "JSON",
        "instances.json_reader:read_instance",
        ".json",
        sniffer=_starts(r'\{\s*?(?:["}]|$)|\[\s*?(?:[\[{]|$)'),
    ),
    "xlsx": Format(
        "a workbook",
        "tables.xlsx:read_xlsx",
        ".xlsx .xlsm",
        (b"PK\x03\x04",),
        options=("--sheet", "--header-line", "--no-header"),
    ),
    "npy": Format("a NumPy array", "tables.npy:read_npy", ".npy", (b"\x93NUMPY",), options=()),
    "arff": Format(
        "ARFF",
        "tables.arff:read_arff",
        ".arff",
        sniffer=_starts(r"(?i:@relation|@attribute)\b", "%"),
        extent=check_arff,
    ),
    "fasta": Format(
        "FASTA",
        "bio.fasta:read_fasta",
        ".fasta .fa .fas .fna .faa .afa",
        sniffer=_starts(">", ";"),
        options=_ALIGNED,
        extent=check_alignment,
    ),
    "vcf": Format(
        "VCF",
        "bio.vcf:read_vcf",
        ".vcf",
        (b"##fileformat=VCF",),
        _starts(r"##fileformat=VCF|#CHROM\s+POS\s+ID\s+REF", "##(?!fileformat=VCF)"),
        cells="genotypes",
    ),
    "hapmap": Format(
        "HapMap",
        "bio.hapmap:read_hapmap",
        ".hmp .hmp.txt .hapmap",
        sniffer=_starts(r'(?i:"?rs[#.]?"?[\t ,;]+"?(?:snp)?alleles\b)', "##"),
        cells="genotypes",
    ),
    "nexus": Format(
        "NEXUS",
        "bio.nexus:read_nexus",
        ".nex .nexus .nxs",
        (b"#NEXUS",),
        _starts("(?i:#NEXUS)"),
        cells="sets",
        options=_ALIGNED,
    ),
    "phylip": Format(
        "PHYLIP",
        "bio.phylip:read_phylip",
        ".phy .phylip",
        sniffer=_passes("bio.phylip:is_phylip"),
        options=_ALIGNED,
    ),
    "cnf": Format(
        "DIMACS CNF",
        "sets.dimacs:read_dimacs",
        ".cnf .dimacs .wcnf",
        sniffer=_starts(r"p[ \t]+cnf\+?[ \t]+\d", "c"),
    ),
    "gr": Format("a PACE graph", "sets.pace:read_graph", ".gr", sniffer=_starts(r"p[ \t]+ds[ \t]+\d", "c")),
    "hgr": Format(
        "a PACE hitting-set file",
        "sets.pace:read_pace",
        ".hgr",
        sniffer=_starts(r"p[ \t]+[a-z]+[ \t]+\d+[ \t]+\d+[ \t]*$", "c"),
        extent=check_sets,
    ),
    "orlib": Format(
        "an OR-Library set-cover file",
        "sets.orlib:read_orlib",
        sniffer=_passes("sets.orlib:is_orlib"),
        extent=check_sets,
    ),
    "rail": Format("an OR-Library set-cover file", "sets.orlib:read_rail", extent=check_sets),
    "steiner": Format("an OR-Library set-cover file", "sets.orlib:read_steiner", extent=check_sets),
    "markdown": Format(
        "a Markdown table",
        "tables.csv_reader:read_document",
        ".md .markdown",
        sniffer=_passes("tables.markdown:is_markdown"),
        options=("--encoding", "--header-line", "--no-header"),
    ),
    "csv": Format(
        "CSV",
        "tables.csv_reader:read_csv",
        ".csv",
        sniffer=_passes("tables.matrix:has_header"),
        options=_HEADED,
        extent=check_table,
    ),
    "tsv": Format("TSV", "tables.csv_reader:read_tsv", ".tsv", options=_HEADED, extent=check_table),
    "pairs": Format("pairs", "sets.pairs:read_pairs", options=_HEADED, extent=check_table),
    "matrix": Format(
        "a matrix",
        "tables.matrix:read_matrix",
        sniffer=lambda source: True,
        options=(*_SEPARATED, "--no-header"),
        extent=check_matrix,
    ),
}


def format_of(source: Source, layout: Layout) -> Format:
    """The format that a file is in."""
    from witness.formats.foreign import refuse_foreign

    formats = FORMATS.values()
    signed = (form for form in formats if source.head.startswith(form.signatures))
    named = (form for form in formats if source.has_extension(form.extensions))
    declared = next(signed, None) or next(named, None)
    refuse_foreign(source, is_declared=declared is not None)
    like = next((name for name, header in _HEADERS.items() if header.match(source.head)), None)
    if like and declared in (FORMATS["csv"], FORMATS["tsv"]) and layout.cells in (None, "genotypes"):
        if not {*layout.given()} & {"--transpose", "--ignore-column", "--separator"}:
            return FORMATS[like]
        if not layout.cells and not layout.ignore_column:
            source.doubts.append(
                f"The header is that of --format {like}, whose first columns are no samples. To read it so, "
                "drop --transpose and --separator; to read a plain table, give --cells labels."
            )
    if declared is None and layout.header_line is not None:
        return FORMATS["csv"]
    return declared or next(form for form in formats if form.sniffer(source))
