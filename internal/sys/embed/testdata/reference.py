"""Records what the model2vec package makes of some texts, for parity_test.go.

Usage: reference.py OUT [MODEL_FOLDER...] with a JSON list of texts on stdin.
Builds a small model for each kind of tokenizer and table under OUT, and prints
the ids and vectors that each of those and of the given models yields.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from model2vec import StaticModel
from model2vec.quantization import DType, quantize_embeddings
from tokenizers import AddedToken, Regex, Tokenizer, models, trainers
from tokenizers import normalizers as n
from tokenizers import pre_tokenizers as p

CAMEL = Regex(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
BEHAVIORS = ["removed", "isolated", "contiguous", "merged_with_previous", "merged_with_next"]

Pipeline = tuple[str, str, n.Normalizer | None, p.PreTokenizer | None]


def pipelines() -> Iterator[Pipeline]:
    yield "bert", "wordpiece", n.BertNormalizer(), p.BertPreTokenizer()
    yield "cased", "wordpiece", n.BertNormalizer(lowercase=False), p.BertPreTokenizer()
    yield "added", "wordpiece", n.BertNormalizer(), p.BertPreTokenizer()
    camel = n.Sequence([n.NFKD(), n.StripAccents(), n.Replace(CAMEL, " "), n.Lowercase()])
    yield "camel", "wordpiece", camel, p.Sequence([p.Whitespace(), p.Digits(individual_digits=True)])
    yield "digits", "bpe", n.NFC(), p.Sequence([p.WhitespaceSplit(), p.Punctuation(), p.Digits()])
    yield "metaspace", "unigram", n.Sequence([n.NFKC(), n.Strip()]), p.Metaspace()
    yield "first", "unigram", n.NFD(), p.Sequence([p.Split(CAMEL, "isolated"), p.Metaspace(prepend_scheme="first")])
    yield "bytes", "bpe", None, p.ByteLevel(add_prefix_space=True)
    yield "byteunigram", "unigram", n.Lowercase(), p.ByteLevel(add_prefix_space=False)
    yield "unsplit", "bpe", n.Sequence([n.Prepend("▁"), n.Replace(" ", "▁")]), None
    for behavior in BEHAVIORS:
        yield behavior, "bpe", None, p.Split(Regex(r"[\s\p{P}]"), behavior)
        yield behavior + "-inverted", "bpe", None, p.Split(Regex(r"\p{L}{1,6}"), behavior, invert=True)


def train(pipeline: Pipeline, texts: list[str]) -> Tokenizer:
    name, algorithm, normalizer, splitter = pipeline
    special = ["[UNK]", "[MASK]"]
    trainer: trainers.Trainer
    if algorithm == "wordpiece":
        tokenizer = Tokenizer(models.WordPiece(unk_token="[UNK]"))
        trainer = trainers.WordPieceTrainer(vocab_size=900, special_tokens=special, show_progress=False)
    elif algorithm == "bpe":
        tokenizer = Tokenizer(models.BPE(unk_token="[UNK]", fuse_unk=name == "unsplit"))
        trainer = trainers.BpeTrainer(vocab_size=600, special_tokens=special, show_progress=False)
    else:
        tokenizer = Tokenizer(models.Unigram())
        trainer = trainers.UnigramTrainer(vocab_size=600, special_tokens=special, unk_token="[UNK]", show_progress=False)
    if normalizer:
        tokenizer.normalizer = normalizer
    if splitter:
        tokenizer.pre_tokenizer = splitter
    # Half of the texts stay unseen, so that some characters are unknown.
    tokenizer.train_from_iterator(texts[::2], trainer)
    if name == "added":
        tokenizer.add_tokens([
            AddedToken("If Err", normalized=True),
            AddedToken("if err != nil", normalized=True),
            AddedToken("text", single_word=True, normalized=True),
            AddedToken(":=", lstrip=True, rstrip=True, normalized=False),
        ])
    return tokenizer


def build(out: Path, texts: list[str]) -> Iterator[Path]:
    random = np.random.default_rng(1)
    for i, pipeline in enumerate(pipelines()):
        tokenizer = train(pipeline, texts)
        size = tokenizer.get_vocab_size()
        mapped = i % 2 == 1
        vectors = random.standard_normal((100 if mapped else size, 96)).astype(np.float32)
        StaticModel(
            quantize_embeddings(vectors, [DType.Float32, DType.Float16, DType.Int8][i % 3]),
            tokenizer,
            normalize=True,
            weights=random.random(size) if i % 4 > 1 else None,
            token_mapping=random.integers(100, size=size) if mapped else None,
            max_length=[512, 40, None, 512, 512][i % 5],
        ).save_pretrained(out / pipeline[0])
        yield out / pipeline[0]


def main() -> None:
    texts: list[str] = json.load(sys.stdin)
    results = []
    for folder in [*build(Path(sys.argv[1]), texts), *map(Path, sys.argv[2:])]:
        model = StaticModel.from_pretrained(folder)
        results.append({"dir": str(folder), "ids": model.tokenize(texts), "vectors": model.encode(texts).tolist()})
    json.dump(results, sys.stdout)


if __name__ == "__main__":
    main()
