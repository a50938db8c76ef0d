"""Compare Lacuna with its peers, one after the other, and print a Markdown table."""

import argparse
import sys
from collections.abc import Callable, Iterator
from functools import partial

import audit
import auto
import bilstm
import formats
import lacuna_cli
import machine
import peer_cli
import pretrained
import python_package
import quality
import ranking
import ranks
import rules
import scale
import training
import update
from process import SCRATCH, MeasurementError
from table import HEADER, Row

Work = Callable[..., Iterator[Row]]

DEFAULT_WORKS: dict[str, Work] = {
    "baseline": training.baseline,
    "softmax": training.softmax,
    "shared": training.shared,
    "margin": training.margin,
    "eval": ranking.evaluate,
    "predict": ranking.predict,
    "complete": ranking.complete,
    "memory": training.memory,
}
WORKS: dict[str, Work] = {
    **DEFAULT_WORKS,
    "quality": quality.quality,
    "auto": auto.accuracy,
    "others": auto.others,
    "calibration": auto.calibration,
    "update": update.update,
    "audit": audit.audit,
    "formats": formats.formats,
    "recall": ranking.recall,
    "schema": rules.schema,
    "mining": rules.mining,
    "chain": rules.chain,
    "pretrained": pretrained.pretrained,
    "bilstm": bilstm.bilstm,
    "python": python_package.overhead,
    "ranks": ranks.ranks,
    "scale": scale.scale,
    "growth": scale.growth,
    "biggraph": scale.biggraph,
    "planted": scale.planted,
    "queries": scale.queries,
}

ENVIRONMENT_HELP = """environment:
  LACUNA_DATA        the folder that holds kg/fb15k-237 (../shared/data, from the repository)
  LACUNA_BENCH_VENV  the virtual environment for the peers (bench/.venv)"""


def parse_arguments() -> argparse.Namespace:
    summaries = "".join(
        f"  {name:12}{(work.__doc__ or '').splitlines()[0]}\n" for name, work in WORKS.items()
    )
    parser = argparse.ArgumentParser(
        prog="bench/run",
        description=__doc__,
        epilog=f"works:\n{summaries}\n{ENVIRONMENT_HELP}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "works",
        nargs="*",
        default=list(DEFAULT_WORKS),
        metavar="WORK",
        help=f"what to measure ({', '.join(DEFAULT_WORKS)})",
    )
    parser.add_argument(
        "--full", action="store_true", help="in complete, time PyKEEN on all triples, not a sample"
    )
    args = parser.parse_args()
    for name in args.works:
        if name not in WORKS:
            parser.error(f"no work is called {name!r}: choose from {', '.join(WORKS)}")
    return args


def report(name: str, work: Work) -> bool:
    """Print each row of a work as it is measured, and tell whether all could be."""
    try:
        for row in work():
            print(row.markdown(), flush=True)
    except (MeasurementError, OSError) as error:
        print(Row(name, lacuna="not measured").markdown(), flush=True)
        print(f"{name}: {error}", file=sys.stderr)
        return False
    return True


def main() -> int:
    args = parse_arguments()
    SCRATCH.mkdir(exist_ok=True)
    try:
        lacuna_cli.build()
    except (MeasurementError, OSError) as error:
        print(f"cannot build Lacuna: {error}", file=sys.stderr)
        return 1

    bfloat16 = "with" if machine.has_bfloat16() else "without"
    print(f"{machine.processor()} {bfloat16} bfloat16, {machine.THREADS} threads.")
    print(f"{peer_cli.versions()}. FB15k-237 unless another graph is named.")
    print(f"\n{HEADER}", flush=True)
    works: dict[str, Work] = {**WORKS, "complete": partial(ranking.complete, full=args.full)}
    measured = [report(name, works[name]) for name in args.works]
    return 0 if all(measured) else 1


if __name__ == "__main__":
    sys.exit(main())
