#include "core/model/tensor_names.h"

#include <QRegularExpression>

namespace histolens {

namespace {

struct Rule {
    Rule(const char* from, const char* to) : pattern(from), replacement(to) {}

    QRegularExpression pattern;
    QString replacement;
};

/// They apply in order.
std::vector<Rule> rules()
{
    return {
        {R"(^((module|_orig_mod|model|backbone|net|trunk|vit|dinov2|dinov2_with_registers|resnet)\.)+)", ""},
        // TIAToolbox and MONAI number the parts of a ResNet.
        {R"(^(feat_extract|features)\.0\.)", "conv1."},
        {R"(^(feat_extract|features)\.1\.)", "bn1."},
        {R"(^(feat_extract|features)\.4\.)", "layer1."},
        {R"(^(feat_extract|features)\.5\.)", "layer2."},
        {R"(^(feat_extract|features)\.6\.)", "layer3."},
        {R"(^(feat_extract|features)\.7\.)", "layer4."},
        // torchvision's ViT
        {R"(^class_token$)", "cls_token"},
        {R"(^encoder\.pos_embedding$)", "pos_embed"},
        {R"(^conv_proj\.)", "patch_embed.proj."},
        {R"(^encoder\.layers\.encoder_layer_)", "blocks."},
        {R"(\.ln_(\d)\.)", R"(.norm\1.)"},
        {R"(\.self_attention\.in_proj_)", ".attn.qkv."},
        {R"(\.self_attention\.out_proj\.)", ".attn.proj."},
        {R"(\.mlp\.(0|linear_1|w12|weights_in)\.)", ".mlp.fc1."},
        {R"(\.mlp\.(3|linear_2|w3|weights_out|down_proj)\.)", ".mlp.fc2."},
        {R"(^(encoder\.ln|layernorm)\.)", "norm."},
        {R"(^(heads\.head|classifier|fc)\.(weight|bias)$)", R"(head.\2)"},
        // Hugging Face, and Meta's DINOv2
        {R"(^embeddings\.patch_embeddings\.projection\.)", "patch_embed.proj."},
        {R"(^embeddings\.position_embeddings$)", "pos_embed"},
        {R"(^embeddings\.(\w+)$)", R"(\1)"},
        {R"(^register_tokens$)", "reg_token"},
        {R"(^(encoder\.layer|layers|blocks\.\d+)\.(\d+)\.)", R"(blocks.\2.)"},
        {R"(\.layernorm_before\.)", ".norm1."},
        {R"(\.layernorm_after\.)", ".norm2."},
        {R"(\.attention\.(attention\.)?(q|k|v)(uery|ey|alue|_proj)\.)", R"(.attn.\2.)"},
        {R"(\.attention\.(output\.dense|o_proj)\.)", ".attn.proj."},
        {R"(\.intermediate\.dense\.)", ".mlp.fc1."},
        {R"(\.output\.dense\.)", ".mlp.fc2."},
        {R"(\.layer_scale(\d)\.lambda1$)", R"(.ls\1.gamma)"},
    };
}

/// Stacks the tensors that end in each of `parts` as one that ends in `whole`.
void join(nn::Weights& weights, const std::vector<std::string>& parts, const std::string& whole)
{
    for (const std::string& name : std::views::keys(weights) | std::ranges::to<std::vector>()) {
        const std::size_t at = name.find(parts.front());
        if (at == std::string::npos) {
            continue;
        }
        const auto named = [&](const std::string& part) {
            return std::string(name).replace(at, parts.front().size(), part);
        };
        nn::Array joined{.shape = weights.at(name).shape};
        for (const std::string& part : parts) {
            const auto piece = weights.extract(named(part));
            if (!piece || piece.mapped().shape != joined.shape || joined.shape.empty()) {
                throw std::invalid_argument("tensor " + named(part) + " is missing or has the wrong shape");
            }
            joined.values.append_range(piece.mapped().values);
        }
        joined.shape[0] *= std::ssize(parts);
        weights[named(whole)] = std::move(joined);
    }
}

} // namespace

nn::Weights withStandardNames(nn::Weights weights)
{
    // Besides a masked autoencoder's decoder, these are the heads that self-supervised training leaves behind.
    static const QRegularExpression unused(
        R"(num_batches_tracked$|^(decoder[._]|mask_token$|pooler\.|(dino|ibot)_head\.|head\.(mlp|last_layer)\.))");
    static const std::vector<Rule> all = rules();
    nn::Weights renamed;
    for (auto& [original, array] : weights) {
        QString name = QString::fromStdString(original);
        for (const auto& [pattern, replacement] : all) {
            name.replace(pattern, replacement);
        }
        if (!name.contains(unused) && !renamed.emplace(name.toStdString(), std::move(array)).second) {
            throw std::invalid_argument("tensor " + original + " is there twice, under different names");
        }
    }
    join(renamed, {".attn.q.", ".attn.k.", ".attn.v."}, ".attn.qkv.");
    join(renamed, {".mlp.gate_proj.", ".mlp.up_proj."}, ".mlp.fc1.");
    for (const std::string part : {".weight", ".bias"}) {
        if (auto head = renamed.contains("conv1.weight") ? renamed.extract("head" + part) : nn::Weights::node_type()) {
            auto& shape = head.mapped().shape;
            if (shape.size() == 4 && shape[2] == 1 && shape[3] == 1) { // a 1 x 1 convolution
                shape.resize(2);
            }
            renamed["fc" + part] = std::move(head.mapped());
        }
    }
    return renamed;
}

} // namespace histolens
