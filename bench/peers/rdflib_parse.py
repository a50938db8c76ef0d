"""Print how many statements a second of CPU time rdflib parses from a file of N-Triples.

The statements go to a sink that only counts them, which is faster than filling a graph.
"""

import argparse
import time
from pathlib import Path

from rdflib.plugins.parsers.ntriples import W3CNTriplesParser


class Counter:
    count = 0

    def triple(self, *_: object) -> None:
        self.count += 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    args = parser.parse_args()

    sink = Counter()
    start = time.process_time()
    with args.file.open("rb") as file:
        W3CNTriplesParser(sink).parse(file)
    print(sink.count / (time.process_time() - start))


if __name__ == "__main__":
    main()
