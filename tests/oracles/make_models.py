"""Write tests/data/models: tiny seeded models as timm, torchvision and transformers save them, and their outputs."""

import argparse
import io
import json
import shutil
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import timm
import torch
import torchvision
import transformers as hf
from PIL import Image
from safetensors.torch import save_file
from timm.layers import SwiGLUPacked
from torch import nn
from torchvision.models.resnet import BasicBlock, Bottleneck

DATA = Path(__file__).resolve().parents[1] / "data"
OUT = DATA / "models"
MEAN, STD, WINDOW = [0.7, 0.5, 0.6], [0.2, 0.25, 0.3], 48
GIVEN = {"mean": MEAN, "std": STD, "window": WINDOW, "heads": 2}
TIMM = {"patch_size": 8, "embed_dim": 8, "depth": 2, "num_heads": 2}
HF = {"hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2, "patch_size": 8}
expected = {}


def pixels() -> torch.Tensor:
    image = np.asarray(Image.open(DATA / "texture.png"))[:WINDOW, :WINDOW]
    return torch.tensor((image / 255 - MEAN) / STD, dtype=torch.float32).permute(2, 0, 1)[None]


def shaken(net: nn.Module) -> nn.Module:
    """Fresh weights are so small or so plain that a wrong layer would not show."""
    for name, tensor in net.state_dict().items():
        if name.endswith("running_var"):
            tensor.uniform_(0.5, 2)
        elif tensor.is_floating_point():
            tensor += torch.randn_like(tensor) * (0.05 if tensor.dim() == 4 else 0.3)
    return net.eval()


def expect(path: str, given: dict | None = None, **outputs: torch.Tensor) -> None:
    expected[path] = {"given": given or {}} | {
        key: [round(v, 6) for v in x.flatten().tolist()] for key, x in outputs.items()
    }


def write_json(path: Path, content: dict) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(content) + "\n")


def small_resnet(block: type, depths: list[int], classes: int) -> nn.Module:
    net = torchvision.models.ResNet(block, [1, 1, 1, 1])
    net.inplanes, net.conv1, net.bn1 = 2, nn.Conv2d(3, 2, 7, 2, 3, bias=False), nn.BatchNorm2d(2)
    for stage, depth in enumerate(depths):
        setattr(net, f"layer{stage + 1}", net._make_layer(block, 2 << stage, depth, 2 if stage else 1))
    net.fc = nn.Linear(net.inplanes, classes)
    for layer in net.modules():
        if isinstance(layer, nn.BatchNorm2d):
            layer.bias += 0.4
    return shaken(net)


def write_wsinfer(name: str, net: nn.Module, architecture: str, classes: list[str]) -> None:
    steps = [
        {"name": "Resize", "arguments": {"size": WINDOW}},
        {"name": "ToTensor"},
        {"name": "Normalize", "arguments": {"mean": MEAN, "std": STD}},
    ]
    config = {"spec_version": "1.0", "architecture": architecture, "num_classes": len(classes), "class_names": classes}
    write_json(OUT / name / "config.json", config | {"patch_size_pixels": 96, "spacing_um_px": 0.5, "transform": steps})
    saved = io.BytesIO()
    torch.jit.save(torch.jit.trace(net, pixels()), saved)
    with ZipFile(saved) as source, ZipFile(OUT / name / "torchscript_model.pt", "w") as target:
        for entry in source.infolist():
            if not entry.filename.endswith("debug_pkl"):  # these name the files on this computer
                target.writestr(entry, source.read(entry))


def write_resnets() -> None:
    net = small_resnet(BasicBlock, [2, 1, 2, 1], 3)
    state = net.to(memory_format=torch.channels_last).state_dict()
    torch.save(
        {"state_dict": {f"module.{k}": v for k, v in state.items()}},
        OUT / "resnet_legacy.pth",
        _use_new_zipfile_serialization=False,
    )
    expect("resnet_legacy.pth", GIVEN, logits=net(pixels()), mean=nn.Sequential(*list(net.children())[:-1])(pixels()))
    write_wsinfer("wsinfer_resnet", net, "resnet18", ["stroma", "Tumor", "fat"])
    expect("wsinfer_resnet", logits=net(pixels()))

    net = small_resnet(Bottleneck, [1, 2, 1, 1], 2).half().float()
    toolbox = nn.ModuleDict({"feat_extract": nn.Sequential(*list(net.children())[:-2]), "classifier": net.fc})
    expect("tiatoolbox.pth", GIVEN, logits=net(pixels()))
    torch.save(toolbox.half().state_dict(), OUT / "tiatoolbox.pth")

    net = shaken(
        nn.Sequential(
            nn.Conv2d(3, 4, 5), nn.Tanh(), nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(4, 2), nn.Softmax(1)
        )
    )
    write_wsinfer("wsinfer_program", net, "inception_v4", ["other", "tumor"])
    expect("wsinfer_program", {"trust": True}, logits=net(pixels()).log())


def write_timm(name: str, stored_px: int = WINDOW, **arguments: object) -> nn.Module:
    net = shaken(
        timm.models.VisionTransformer(img_size=stored_px, num_classes=3, dynamic_img_size=True, **TIMM, **arguments)
    )
    config = {"architecture": "vit_tiny_patch16_224", "model_args": {"num_heads": 2}, "global_pool": net.global_pool}
    write_json(
        OUT / name / "config.json",
        config | {"pretrained_cfg": {"input_size": [3, WINDOW, WINDOW], "mean": MEAN, "std": STD}},
    )
    save_file(net.state_dict(), OUT / name / "model.safetensors")
    tokens = net.forward_features(pixels())
    expect(
        name,
        logits=net(pixels()),
        mean=net.fc_norm(tokens[:, net.num_prefix_tokens :].mean(1)),
        cls=net.fc_norm(tokens[:, 0]),
    )
    return net


def write_checkpoints() -> None:
    """Meta's two code bases are not packages, so timm computes what they do, after their resizing of positions."""
    for name, scale in (("mae.pth", None), ("dinov2.pth", 6.1 / 4)):
        extras = {"init_values": 1, "mlp_layer": SwiGLUPacked, "act_layer": nn.SiLU} if scale else {}
        net = shaken(timm.models.VisionTransformer(img_size=WINDOW, num_classes=0, **TIMM, **extras))
        stored = torch.randn(1, 17, 8)
        planes = stored[:, 1:].unflatten(1, (4, 4)).permute(0, 3, 1, 2)
        resized = nn.functional.interpolate(planes, None if scale else 6, scale, "bicubic")
        net.pos_embed.copy_(torch.cat([stored[:, :1], resized.flatten(2).mT], 1))
        state = net.state_dict() | {"pos_embed": stored, "mask_token": torch.zeros(1, 8)}
        if scale:
            torch.save({k.replace("fc1", "w12").replace("fc2", "w3"): v for k, v in state.items()}, OUT / name)
        else:
            torch.save(
                {"model": state | {"decoder_embed.weight": torch.zeros(4, 8)}, "args": argparse.Namespace(lr=0.1)},
                OUT / name,
            )
        expect(name, GIVEN, cls=net(pixels()))

    net = shaken(torchvision.models.VisionTransformer(WINDOW, 8, 2, 2, 8, 16, num_classes=3))
    torch.save(net.state_dict(), OUT / "torchvision_vit.pth")
    expect("torchvision_vit.pth", GIVEN, logits=net(pixels()))


def write_hf(name: str, net: nn.Module, prefix: int = 1, shard: str = "1GB", **options: object) -> None:
    shaken(net).save_pretrained(OUT / name, max_shard_size=shard)
    write_json(
        OUT / name / "preprocessor_config.json",
        {"image_mean": MEAN, "image_std": STD, "size": {"height": WINDOW, "width": WINDOW}},
    )
    net.set_attn_implementation("eager")
    output = net.base_model(pixels(), output_attentions=True, **options)
    tokens = output.last_hidden_state
    outputs = {
        "mean": tokens[:, prefix:].mean(1),
        "cls": tokens[:, 0],
        "attention": output.attentions[-1][0, :, [0, 9]],
    }
    expect(name, **outputs, **({"logits": net(pixels()).logits} if hasattr(net, "classifier") else {}))


def write_vits() -> None:
    write_timm("timm_plain")
    write_timm("timm_average", global_pool="avg", qkv_bias=False, reg_tokens=2)
    write_timm(
        "timm_gated", 80, reg_tokens=4, no_embed_class=True, init_values=1, mlp_layer=SwiGLUPacked, act_layer=nn.SiLU
    )
    write_hf(
        "hf_vit_sharded",
        hf.ViTForImageClassification(hf.ViTConfig(**HF, intermediate_size=24, image_size=WINDOW, num_labels=3)),
        shard="6KB",
    )
    decoder = {
        "decoder_hidden_size": 8,
        "decoder_num_hidden_layers": 1,
        "decoder_num_attention_heads": 2,
        "decoder_intermediate_size": 8,
    }
    config = hf.ViTMAEConfig(**HF, **decoder, intermediate_size=24, image_size=WINDOW, mask_ratio=0.0)
    write_hf("hf_mae", hf.ViTMAEForPreTraining(config), noise=torch.arange(36.0)[None])
    write_hf("hf_dinov2", hf.Dinov2ForImageClassification(hf.Dinov2Config(**HF, image_size=80, num_labels=3)))
    config = hf.Dinov2WithRegistersConfig(**HF, image_size=80, use_swiglu_ffn=True, num_register_tokens=3)
    write_hf("hf_dinov2_registers", hf.Dinov2WithRegistersModel(config), prefix=4)


if __name__ == "__main__":
    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir()
    torch.manual_seed(0)
    with torch.no_grad():
        write_resnets()
        write_vits()
        write_checkpoints()
    write_json(OUT / "expected.json", expected)
