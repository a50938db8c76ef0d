"""Print how many texts a second sentence-transformers encodes in float32, at its best batch size.

Tokenising is included and loading is not. Each size has one pass, and the best has a second.
"""

import argparse
import time
from pathlib import Path

import torch
from sentence_transformers import SentenceTransformer

BATCH_SIZES = (16, 32, 64, 128, 256)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--encoder", required=True)
    parser.add_argument("--texts", type=Path, required=True, help="a text on each line")
    args = parser.parse_args()

    texts = args.texts.read_text(encoding="utf-8").removesuffix("\n").split("\n")
    model = SentenceTransformer(args.encoder, device="cpu", model_kwargs={"dtype": torch.float32})

    def rate(batch_size: int) -> float:
        start = time.perf_counter()
        model.encode(texts, batch_size=batch_size, show_progress_bar=False)
        return len(texts) / (time.perf_counter() - start)

    model.encode(texts[: max(BATCH_SIZES)])  # warms up
    best, batch_size = max((rate(size), size) for size in BATCH_SIZES)
    print(max(best, rate(batch_size)))


if __name__ == "__main__":
    main()
