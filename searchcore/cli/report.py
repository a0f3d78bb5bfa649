"""`searchcore report`: turn pytest-benchmark's JSON into a table and a page."""

from __future__ import annotations

from searchcore.cli import common
from searchcore.lab.pages import tables
from searchcore.lab.report.page import Report
from searchcore.lab.report.reading import read
from searchcore.lab.text import printable
from searchcore.puzzles.source import Source


def main(argv: list[str]) -> int:
    parser = common.Parser("report", "Turn pytest-benchmark's JSON into a table and a page.")
    add = parser.add_argument
    add(
        "file",
        metavar="FILE",
        type=Source,
        help="from pytest --benchmark-json or bench --json; - for standard input",
    )
    add("--baseline", metavar="FILE", type=Source, help="an earlier run's JSON, to show the change against")
    add("--html", metavar="OUT", help="write a page with a sortable table and plots")
    add("--markdown", action="store_true", help="print the table as Markdown")
    args = parser.parse_args(argv)
    if args.html is not None:
        common.check_writable(args.html, [args.file, args.baseline])

    report = Report(read(args.file), args.baseline and read(args.baseline))
    if args.html is not None:
        common.save(args.html, report.to_html().encode())
    if args.markdown:
        print(report.table().markdown())
    else:
        tables.show(report.table().rich())
    for text, _ in report.remarks():
        print("\n" + tables.markdown_text(text) if args.markdown else printable(text))
    return 0
