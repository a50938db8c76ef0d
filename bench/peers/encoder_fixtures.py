"""Write what sentence-transformers gives, for the tests of internal/text/pretrained.

From bench/:  .venv/bin/python -m peers.encoder_fixtures

There are vectors for one real model, token ids for a real tokeniser of each kind, and a tiny random
model of each architecture, saved in as many different ways as users' models are.
"""

import base64
import json
import shutil
from pathlib import Path
from typing import Any

import tokenizers
import torch
import transformers
from safetensors.torch import save_file
from sentence_transformers import SentenceTransformer

from datasets import REPOSITORY

PACKAGE = REPOSITORY / "internal" / "text" / "pretrained"
TESTDATA = PACKAGE / "testdata"
MODEL = "sentence-transformers/all-MiniLM-L6-v2"
TOKENISERS = [
    "google-bert/bert-base-cased",
    "FacebookAI/roberta-base",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
]
TOKENISER_LIMIT = 64

TEXTS = [
    "",
    " \t\n",
    "was born in",
    "The ferry to the island leaves at dawn, unless the harbour is frozen.",
    "Zoë ordered crème brûlée in São Paulo; cafe\u0301 ÅNGSTRÖM İstanbul Straße ΟΔΟΣ",
    "東京は日本の首都です。北京 서울특별시 ｶﾞｷﾞ \U00020bb7",
    "Москва стоит на реке, مرحبا بالعالم, नमस्ते दुनिया, สวัสดี",
    "nice 👍🏽 family 👨\u200d👩\u200d👧 flag 🇳🇴 ❤\ufe0f",
    "(wait...) it's $4.50—isn't it?! we'll e-mail a@b.org «now» ¿sí? 10,000^2 'RE",
    "nul\x00bell\x07 soft\xadhyphen zero\u200bwidth\ufeff bad\ufffd next\x85line\r\nprivate\ue000",
    "  two  spaces\u00a0hard\u3000wide \n\n ends ▁here  ",
    "ﬁne ① ½ x² ™ \uff26\uff55\uff4c\uff4c",
    "a [SEP] b[MASK] [cls] c <mask> d<pad>e </s> <unk>",
    "antidisestablishmentarianism " + "ab" * 60 + " aaaaaaa",
    "Rivers run past old mills, and boats carry 27 sacks of grain. " * 50,
]


def write_json(path: Path, value: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, separators=(",", ":")) + "\n")


def expected(name: str) -> dict[str, object]:
    """Return the ids, and the vectors as little-endian float32 in base 64."""
    model = SentenceTransformer(name, device="cpu", model_kwargs={"dtype": torch.float32})
    prompt = model.prompts.get(model.default_prompt_name, "")
    ids = model.tokenizer([prompt + text for text in TEXTS], truncation=True)["input_ids"]
    vectors = model.encode(TEXTS).astype("<f4").tobytes()
    return {"ids": ids, "vectors": base64.b64encode(vectors).decode()}


def tiny_tokeniser(real: str) -> Any:
    """Return a real tokeniser with a small vocabulary, learned from some of the texts."""
    return transformers.AutoTokenizer.from_pretrained(real).train_new_from_iterator(
        TEXTS[2:5] + TEXTS[-1:], 300 if real == "FacebookAI/roberta-base" else 120
    )


def save_tiny(kind: str, tokeniser: Any, dtype: torch.dtype, *, headed: bool = False) -> Path:
    """Save a random model. A `headed` one has the names of an old checkpoint with a task's head."""
    wide = {"hidden_dim": 20} if kind == "distilbert" else {"intermediate_size": 20}
    config = transformers.AutoConfig.for_model(
        kind,
        vocab_size=len(tokeniser),
        hidden_size=12,
        num_attention_heads=3,
        num_hidden_layers=2,
        max_position_embeddings=142,
        **wide,
    )
    model = transformers.AutoModel.from_config(config)
    tensors = {name: torch.randn_like(p).mul(0.5).to(dtype) for name, p in model.named_parameters()}
    if headed:
        tensors = {f"{model.base_model_prefix}.{old_name(name)}": t for name, t in tensors.items()}
    folder = TESTDATA / kind
    config.save_pretrained(folder)
    save_file(tensors, folder / "model.safetensors", {"format": "pt"})
    write_json(folder / "tokenizer.json", json.loads(tokeniser.backend_tokenizer.to_str()))
    write_json(folder / "tokenizer_config.json", {"model_max_length": 140})
    return folder


def old_name(name: str) -> str:
    return name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta")


def add_modules(folder: Path, pooling: dict[str, object], *, normalise: bool = False) -> None:
    kinds = ["Transformer", "Pooling", "Normalize"][: 3 if normalise else 2]
    modules = [
        {
            "name": str(i),
            "path": f"{i}_{kind}" if i else "",
            "type": f"sentence_transformers.models.{kind}",
        }
        for i, kind in enumerate(kinds)
    ]
    write_json(folder / "modules.json", modules)
    write_json(folder / "1_Pooling" / "config.json", {"word_embedding_dimension": 12, **pooling})


def save_bert() -> Path:
    tokeniser = tiny_tokeniser("google-bert/bert-base-cased")
    folder = save_tiny("bert", tokeniser, torch.float16, headed=True)
    (folder / "tokenizer.json").unlink()
    pieces = tokeniser.convert_ids_to_tokens(range(len(tokeniser)))
    (folder / "vocab.txt").write_text("".join(f"{piece}\n" for piece in pieces), encoding="utf-8")
    write_json(folder / "tokenizer_config.json", {"do_lower_case": False, "strip_accents": True})
    return folder


def save_distilbert() -> Path:
    folder = save_tiny("distilbert", tiny_tokeniser(MODEL), torch.bfloat16, headed=True)
    flags = ["cls_token", "max_tokens", "mean_sqrt_len_tokens"]
    add_modules(folder, {f"pooling_mode_{flag}": True for flag in flags})
    write_json(folder / "sentence_bert_config.json", {"max_seq_length": 20})
    return folder


def save_roberta() -> Path:
    folder = save_tiny("roberta", tiny_tokeniser("FacebookAI/roberta-base"), torch.float32)
    add_modules(folder, {"pooling_mode": ["lasttoken", "weightedmean"]}, normalise=True)
    write_json(folder / "sentence_bert_config.json", {"max_seq_length": 99, "do_lower_case": True})
    return folder


def save_xlm_roberta() -> Path:
    """The real normaliser's table is large, so this tokeniser has the other normalisers instead."""
    steps = tokenizers.normalizers
    tokeniser = tiny_tokeniser(TOKENISERS[-1])
    tokeniser.backend_tokenizer.normalizer = steps.Sequence(
        [
            steps.NFKD(),
            steps.StripAccents(),
            steps.Replace(tokenizers.Regex(" {2,}"), " "),
            steps.Strip(left=False),
        ]
    )
    tokeniser.backend_tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace()
    tokeniser.add_tokens(["ferry", tokenizers.AddedToken("it", single_word=True, rstrip=True)])
    folder = save_tiny("xlm-roberta", tokeniser, torch.float16, headed=True)
    settings = {"tokenizer_class": "PreTrainedTokenizerFast", "pad_token": "<pad>"}
    write_json(folder / "tokenizer_config.json", {**settings, "model_max_length": 140})
    return folder


def save_mpnet() -> Path:
    tokeniser = tiny_tokeniser("sentence-transformers/all-mpnet-base-v2")
    folder = save_tiny("mpnet", tokeniser, torch.float16)
    add_modules(folder, {"pooling_mode": "mean"})
    prompts = {"prompts": {"query": "boats: "}, "default_prompt_name": "query"}
    write_json(folder / "config_sentence_transformers.json", prompts)
    return folder


def main() -> None:
    torch.manual_seed(0)
    shutil.rmtree(TESTDATA, ignore_errors=True)
    models = {MODEL: expected(MODEL)}
    for save in save_bert, save_distilbert, save_roberta, save_xlm_roberta, save_mpnet:
        folder = save()
        models[folder.name] = expected(str(folder))
    tokenisers = {
        name: transformers.AutoTokenizer.from_pretrained(name)(
            TEXTS, truncation=True, max_length=TOKENISER_LIMIT
        )["input_ids"]
        for name in TOKENISERS
    }
    write_json(
        TESTDATA / "reference.json",
        {"texts": TEXTS, "models": models, "limit": TOKENISER_LIMIT, "tokenisers": tokenisers},
    )


if __name__ == "__main__":
    main()
