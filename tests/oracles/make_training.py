"""Write tests/data/training.safetensors: inputs, and what PyTorch, torchvision, transformers and scikit-learn give."""

from pathlib import Path

import timm
import torch
import transformers as hf
from safetensors.torch import save_file
from sklearn import metrics
from torchvision.transforms.v2 import functional as colour

DATA = Path(__file__).resolve().parents[1] / "data"


def losses() -> dict[str, torch.Tensor]:
    """Zheng et al.'s equations 2 to 4, term by term."""
    projections = torch.randn(10, 6, dtype=torch.float64, requires_grad=True)
    logits = torch.randn(5, 2, dtype=torch.float64, requires_grad=True)
    labels = torch.tensor([0, 1, 1, 0, 1])

    def term(one: int, partner: int) -> torch.Tensor:
        weights = [torch.exp(torch.cosine_similarity(projections[one], other, 0) / 0.5) for other in projections]
        return -torch.log(weights[partner] / (sum(weights) - weights[one]))

    contrastive = sum(term(i, i + 5) + term(i + 5, i) for i in range(5)) / 5
    entropy = -torch.log(logits.softmax(1)[range(5), labels]).mean()
    (contrastive + entropy).backward()
    inputs = {"projections": projections, "logits": logits, "labels": labels}
    return inputs | {
        "contrastive": contrastive,
        "entropy": entropy,
        "projections_gradient": projections.grad,
        "logits_gradient": logits.grad,
    }


def jitter() -> dict[str, torch.Tensor]:
    images = torch.rand(2, 3, 6, 6)
    images[0, :, 0] = images[0, 0, 0]  # grey has no hue
    changes = (colour.adjust_brightness, colour.adjust_contrast, colour.adjust_saturation, colour.adjust_hue)
    amounts = torch.tensor([[0.8, 1.25], [0.3, 1.7], [0.75, 1.8], [-0.2, 0.04]])
    varied = [
        [change(image, float(amount)) for image, amount in zip(images, own, strict=True)]
        for change, own in zip(changes, amounts, strict=True)
    ]
    return {
        "jitter_images": images,
        "jitter_amounts": amounts,
        "jittered": torch.stack([torch.stack(x) for x in varied]),
    }


def optimisers() -> dict[str, torch.Tensor]:
    """Three steps on the sum of the weights' cubes. AdamW's rates are those of a cycle of three steps."""
    start = torch.randn(3, 4)
    results = {"start": start}
    for name in ("sgd", "adamw"):
        weight = start.clone().requires_grad_()
        optimiser = (
            torch.optim.SGD([weight], 0.001, 0.9) if name == "sgd" else torch.optim.AdamW([weight], weight_decay=0.15)
        )
        for step in range(3):
            if name == "adamw":
                optimiser.param_groups[0]["lr"] = (
                    0.1 * float(1 + torch.cos(torch.tensor(((step + 0.5) / 3 - 0.05) / 0.95 * torch.pi))) / 2
                )
            optimiser.zero_grad()
            weight.pow(3).sum().backward()
            optimiser.step()
        results[name] = weight
    return results


def as_mae(state: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    """transformers' tensors under the names of the original code."""
    names = {
        "vit.embeddings.patch_embeddings.projection": "patch_embed.proj",
        "vit.embeddings.position_embeddings": "pos_embed",
        "vit.embeddings.": "",
    }
    names |= {"vit.layers": "blocks", "vit.layernorm": "norm", "decoder.": "", "decoder_layers": "decoder_blocks"}
    names |= {"layernorm_before": "norm1", "layernorm_after": "norm2", "attention.o_proj": "attn.proj"}
    for old, new in names.items():
        state = {name.replace(old, new): tensor for name, tensor in state.items()}
    for name in [name for name in state if "q_proj" in name]:
        state[name.replace("attention.q_proj", "attn.qkv")] = torch.cat(
            [state.pop(name.replace("q_proj", f"{x}_proj")) for x in "qkv"]
        )
    return {f"mae/{name}": tensor for name, tensor in state.items()}


def autoencoder() -> dict[str, torch.Tensor]:
    encoder = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    decoder = {f"decoder_{name}": value for name, value in (encoder | {"hidden_size": 8}).items()}
    net = hf.ViTMAEForPreTraining(
        hf.ViTMAEConfig(**encoder, **decoder, image_size=16, patch_size=4, layer_norm_eps=1e-6)
    ).eval()
    with torch.no_grad():
        for parameter in net.parameters():
            parameter += 0.2 * torch.randn_like(parameter)
    images, noise = torch.rand(3, 3, 16, 16), torch.rand(3, 16)
    output = net((images - 0.5) / 0.5, noise=noise)
    waves = timm.layers.build_sincos2d_pos_embed([4, 4], 16, interleave_sin_cos=True).roll(8, 1)  # the column first
    outputs = {
        "mae_images": images,
        "mae_order": noise.argsort(1),
        "mae_loss": output.loss,
        "mae_pixels": output.logits,
        "waves": waves,
    }
    return as_mae(net.state_dict()) | outputs


def classification() -> dict[str, torch.Tensor]:
    labels = torch.randint(0, 4, (60,))
    shares = (torch.randint(0, 3, (60, 4)) + torch.arange(4) / 10 + torch.eye(4)[labels]).double().softmax(1).float()
    guesses = shares.argmax(1)
    aucs = [metrics.roc_auc_score(labels == label, shares[:, label]) for label in range(4)]
    figures = [
        *metrics.f1_score(labels, guesses, average=None),
        metrics.f1_score(labels, guesses, average="weighted"),
        sum(aucs) / 4,
    ]
    confusion = torch.tensor(metrics.confusion_matrix(labels, guesses))
    return {
        "class_labels": labels,
        "class_shares": shares,
        "class_figures": torch.tensor(figures),
        "confusion": confusion,
    }


if __name__ == "__main__":
    torch.manual_seed(0)
    tensors = losses() | jitter() | optimisers() | autoencoder() | classification()
    save_file(
        {name: x.detach().float().contiguous().clone() for name, x in tensors.items()}, DATA / "training.safetensors"
    )
