"""Saves tiny models with random weights, so that loading can be tested with no download."""

import string

VOCABULARY = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", *string.ascii_lowercase, *string.digits]
VOCABULARY += [f"##{character}" for character in string.ascii_lowercase + string.digits]
DEBERTA = {
    "kind": "deberta-v2",
    "relative_attention": True,
    "position_buckets": 256,
    "pos_att_type": ["p2c", "c2p"],
    "share_att_key": True,
    "norm_rel_ebd": "layer_norm",
    "position_biased_input": False,
    "pooler_hidden_size": 16,
}


def save_classifier(
    folder, labels=("entailment", "neutral", "contradiction"), logits=None, kind="bert", **config
):
    """Save a classifier that reads one token a letter. Given `logits`, it answers those to everything."""
    import torch
    import transformers

    torch.manual_seed(0)
    settings = {
        "vocab_size": len(VOCABULARY),
        "hidden_size": 16,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
        "intermediate_size": 16,
        "initializer_range": 0.5,
        "id2label": dict(enumerate(labels)),
    }
    model = transformers.AutoModelForSequenceClassification.from_config(
        transformers.AutoConfig.for_model(kind, **settings | config)
    )
    if logits is not None:
        model.classifier.weight.data.zero_()
        model.classifier.bias.data = torch.tensor(logits, dtype=torch.float32)
    model.save_pretrained(folder)
    transformers.BertTokenizer(vocab={token: i for i, token in enumerate(VOCABULARY)}).save_pretrained(folder)
    return folder


def save_chat(folder):
    """Save a chat model that writes letters which mean nothing."""
    import torch
    import transformers

    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.LlamaConfig(vocab_size=len(VOCABULARY), initializer_range=0.5, **sizes)
    transformers.LlamaForCausalLM(config).save_pretrained(folder)
    tokenizer = transformers.BertTokenizer(vocab={token: i for i, token in enumerate(VOCABULARY)})
    tokenizer.chat_template = "{% for message in messages %}{{ message.content }} {% endfor %}"
    tokenizer.save_pretrained(folder)
    return folder
