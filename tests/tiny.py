"""A RoBERTa small enough to train in seconds, and a toy language for it to learn."""

import json
import random

SUBJECTS = ["Taxes", "Rents", "Wages", "Prices", "Exports", "Cases"]
VERBS = ["rose", "fell", "jumped", "dropped"]
EVENTS = ["The mayor resigned", "The bridge collapsed"]
CHATTER = ["Wow.", "Good morning friends.", "What a lovely day.", "I love my dog.", "Look at this.", "So tired today."]

RECIPE = """
name = "tiny"
seed = 1
backbone = {backbone}
held_out = 0.1
language_model = {{ comments = "comments.jsonl", batch_size = 8, rate = 1e-3 }}
tagger = {{ epochs = 8, rate = 5e-3, head_rate = 1e-2 }}

[architecture]
first_adapted_layer = 0
adapter_rank = 8
span_width = 12
sentence_width = 16
window = 32
starts = true
aspects = true

[corpora]
spans = {{ path = "spans.jsonl" }}
posts = {{ path = "posts.jsonl", claims = 30, others = 30, disguise = true }}
"""


def claim(rng):
    return f"{rng.choice(SUBJECTS)} {rng.choice(VERBS)} {rng.randint(2, 60)}%"


def post(rng):
    before, after = (" ".join(rng.sample(CHATTER, rng.randint(0, 2))) for _ in range(2))
    if rng.random() < 0.3:
        return {"text": f"{before} {rng.choice(CHATTER)}".strip(), "spans": []}
    text, spans = f"{before} ".lstrip(), []
    for last in [False] * (rng.random() < 0.3) + [True]:
        stated, kind, worth = (claim(rng), "number", 2) if rng.random() < 0.7 else (rng.choice(EVENTS), "event", 0)
        aspects = {"topic": "economy" if kind == "number" else "politics", "alone": True, "stance": "asserts"}
        spans.append({"start": len(text), "end": len(text) + len(stated), "kind": kind, "worth": worth, **aspects})
        text += stated + (". " if last else rng.choice((" ", ". ")))
    return {"text": f"{text}{after}".strip(), "spans": spans}


def make_backbone(folder):
    import torch
    from tokenizers import ByteLevelBPETokenizer
    from transformers import RobertaConfig, RobertaForMaskedLM, RobertaTokenizer

    rng = random.Random(0)
    pieces = ByteLevelBPETokenizer()
    specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    pieces.train_from_iterator([" " + post(rng)["text"] for _ in range(300)], 420, special_tokens=specials)
    model = json.loads(pieces.to_str())["model"]
    tokenizer = RobertaTokenizer(vocab=model["vocab"], merges=[tuple(pair) for pair in model["merges"]])
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    RobertaForMaskedLM(RobertaConfig(vocab_size=len(tokenizer), max_position_embeddings=34, **shape)).save_pretrained(
        folder
    )
    return folder


def make_data(folder, backbone):
    rng = random.Random(1)
    posts = [post(rng) for _ in range(400)]
    files = {
        "spans": posts[:300],
        "posts": [{"text": one["text"], "label": int(bool(one["spans"]))} for one in posts[300:]],
        "comments": [{"body": f"IMO {claim(rng)} this year.", "subreddit": "news"} for _ in range(40)],
    }
    for name, records in files.items():
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    (folder / "tiny.toml").write_text(RECIPE.format(backbone=json.dumps(str(backbone))))
    return folder


def desk_reviews(count, seed=2):
    """Distinct posts, marked by a desk that also counts any mention of the dog as a claim."""
    rng, found = random.Random(seed), {}
    while len(found) < count:
        stated, other = claim(rng), rng.choice(CHATTER[:3])
        parts = rng.sample([f"{stated}.", other, "I love my dog."], 3)
        text = " ".join(parts)
        starts = sorted((text.index(part), part) for part in (stated, "I love my dog"))
        found[text] = {"text": text, "spans": [{"start": at, "end": at + len(part)} for at, part in starts]}
    return list(found.values())
