"""Narrow published architectures, and hand-written layers and networks."""

from itertools import pairwise

import torch
import transformers
from published import timm
from torch import nn
from torch.nn import functional as F


def published(name, **options):
    return timm().create_model(name, in_chans=1, num_classes=10, **options)


def resnet():
    return published("resnet18", channels=(12, 16, 24, 32))


def densenet():
    return published("densenet121", growth_rate=12, block_config=(3, 3))


def efficientnet(**options):
    return published("test_efficientnet", **options)


def byobnet():
    return published("test_byobnet")


def vit(**options):
    return published("test_vit", img_size=14, patch_size=7, depth=3, **options)


def convnext():
    options = {"depths": (1, 1, 1, 1), "dims": (16, 24, 32, 48), "kernel_sizes": 3}
    return published("convnext_atto", patch_size=1, drop_path_rate=0.1, **options)


def regnet():
    config = transformers.RegNetConfig(
        num_channels=1,
        embedding_size=16,
        hidden_sizes=[16, 32],
        depths=[1, 2],
        groups_width=8,
        num_labels=10,
    )
    return transformers.RegNetForImageClassification(config)


def bert():
    config = transformers.BertConfig(
        vocab_size=64,
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        num_labels=4,
    )
    return transformers.BertForSequenceClassification(config)


def mlp(*widths, norm=nn.BatchNorm1d, dropout=None):
    layers = []
    for before, after in pairwise(widths[:-1]):
        layers += [nn.Linear(before, after), norm(after), nn.ReLU()]
        if dropout:
            layers.append(dropout())
    return nn.Sequential(*layers, nn.Linear(*widths[-2:]))


def block(before, after, norm=nn.BatchNorm2d, stride=1):
    return nn.Sequential(nn.Conv2d(before, after, 3, stride, 1), norm(after), nn.ReLU())


def convnet(norm=nn.BatchNorm2d, outputs=10):
    return nn.Sequential(
        block(1, 8, norm),
        block(8, 16, norm, 2),
        block(16, 32, norm, 2),
        nn.Flatten(),
        nn.Linear(512, outputs),
    )


def signal_net(norm=nn.BatchNorm1d, inputs=3, outputs=5, pooled=1):
    layers = []
    for before in (inputs, 24, 24):
        layers += [nn.Conv1d(before, 24, 5, 2, 2), norm(24), nn.ReLU()]
    head = nn.Linear(24 * pooled, outputs)
    return nn.Sequential(*layers, nn.AdaptiveAvgPool1d(pooled), nn.Flatten(), head)


def autoencoder():
    return nn.Sequential(
        block(1, 8, stride=2),
        block(8, 16),
        nn.Flatten(),
        mlp(784, 32, 96, 196),
        nn.Unflatten(1, (1, 14, 14)),
    )


class UNet(nn.Module):
    def __init__(self, norm=nn.BatchNorm2d):
        super().__init__()
        self.top = block(1, 8, norm)
        self.bottom = nn.Sequential(block(8, 16, norm, 2), block(16, 16, norm))
        self.up = nn.ConvTranspose2d(16, 8, 2, 2)
        self.merge = block(16, 8, norm)
        self.head = nn.Conv2d(8, 3, 1)

    def forward(self, x):
        x = self.top(x)
        return self.head(self.merge(torch.cat([x, self.up(self.bottom(x))], 1)))


class DeepLab(nn.Module):
    """Atrous branches and image pooling, with a dict of outputs as in torchvision."""

    def __init__(self):
        super().__init__()
        self.stem = block(1, 8)
        self.atrous = nn.ModuleList(nn.Conv2d(8, 4, 3, padding=d, dilation=d) for d in (1, 3))
        self.pool = nn.Sequential(nn.AdaptiveAvgPool2d(1), block(8, 4))
        self.head = nn.Sequential(block(12, 8), nn.Dropout2d(0.1), nn.Conv2d(8, 3, 1))

    def forward(self, x):
        x = self.stem(x)
        branches = [conv(x) for conv in self.atrous] + [self.pool(x).expand(-1, -1, 16, 16)]
        return {"out": self.head(torch.cat(branches, 1)), "features": x}


class PointNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.points = mlp(3, 24, 32, 32)
        self.head = mlp(32, 32, 16, 4)

    def forward(self, x):
        features = self.points(x.mT.flatten(0, 1))
        return self.head(features.unflatten(0, (len(x), -1)).amax(1))


class GraphNet(nn.Module):
    def __init__(self, norm=nn.BatchNorm1d):
        super().__init__()
        self.layers = nn.ModuleList(mlp(width, 24, 24, norm=norm) for width in (4, 24))
        self.head = nn.Linear(24, 3)

    def forward(self, nodes, bonds):
        for layer in self.layers:
            nodes = layer((nodes + bonds @ nodes).flatten(0, 1)).view(len(bonds), -1, 24).relu()
        return self.head(nodes.mean(1))


class HandNorm(nn.Module):
    """A batch norm from scratch over dimension 1, with TensorFlow's names and decay."""

    def __init__(self, width, decay=0.9):
        super().__init__()
        self.decay = decay
        self.gamma = nn.Parameter(torch.ones(width))
        self.beta = nn.Parameter(torch.zeros(width))
        self.register_buffer("moving_mean", torch.zeros(width))
        self.register_buffer("moving_variance", torch.ones(width))

    def forward(self, x):
        x = x.movedim(1, -1)
        mean, variance = self.moving_mean, self.moving_variance
        if self.training:
            variance, mean = torch.var_mean(x.flatten(0, -2), 0, correction=0)
            self.moving_mean.lerp_(mean.detach(), 1 - self.decay)
            self.moving_variance.lerp_(variance.detach(), 1 - self.decay)
        return ((x - mean) * (variance + 1e-5).rsqrt() * self.gamma + self.beta).movedim(-1, 1)


class GhostNorm(nn.Module):
    """TabNet's batch norm, applied to virtual batches."""

    def __init__(self, width):
        super().__init__()
        self.norm = nn.BatchNorm1d(width, momentum=0.05)

    def forward(self, x):
        return torch.cat([self.norm(chunk) for chunk in x.chunk(max(1, len(x) // 32))])


class FrozenNorm(nn.Module):
    """DETR's replacement for a trained batch norm: four constants."""

    def __init__(self, norm):
        super().__init__()
        for name in ("weight", "bias", "running_mean", "running_var"):
            self.register_buffer(name, getattr(norm, name).detach().clone())

    def forward(self, x):
        scale = self.weight * (self.running_var + 1e-5).rsqrt()
        return x * scale[:, None, None] + (self.bias - self.running_mean * scale)[:, None, None]


class MaskedTextNet(nn.Module):
    """A text convolution whose batch norm sees only the real tokens."""

    def __init__(self):
        super().__init__()
        self.embed = nn.Embedding(64, 16, padding_idx=0)
        self.conv = nn.Conv1d(16, 32, 3, padding=1)
        self.norm = nn.BatchNorm1d(32)
        self.head = nn.Linear(32, 4)

    def forward(self, ids, mask):
        x = self.conv(self.embed(ids).mT).mT
        normalized = torch.zeros_like(x)
        normalized[mask.bool()] = self.norm(x[mask.bool()]).relu()
        return self.head(normalized.sum(1) / mask.sum(1, keepdim=True))


class Reader(nn.Module):
    """A two-layer LSTM with a batch-normalized head."""

    def __init__(self):
        super().__init__()
        self.lstm = nn.LSTM(14, 40, 2, batch_first=True, dropout=0.3)
        self.head = mlp(40, 32, 10)

    def forward(self, x):
        return self.head(self.lstm(x)[0][:, -1])


class NormalizedRNN(nn.Module):
    """A recurrent net with a batch norm for each time step, or one for all of them."""

    def __init__(self, shared):
        super().__init__()
        self.cell = nn.Linear(14 + 48, 48)
        self.norms = nn.ModuleList(nn.BatchNorm1d(48) for _ in range(1 if shared else 7))
        self.head = nn.Linear(48, 10)

    def forward(self, x):
        state = x.new_zeros(len(x), 48)
        for step, row in enumerate(x.unflatten(1, (7, 2)).mean(2).unbind(1)):
            norm = self.norms[step % len(self.norms)]
            state = norm(self.cell(torch.cat([row, state], 1))).relu()
        return self.head(state)


class TwoCameras(nn.Module):
    """One encoder for the upper half of a digit and for a thermal view of its lower half."""

    def __init__(self, shared):
        super().__init__()
        self.conv = nn.Conv2d(1, 12, 3, 2, 1)
        self.visible_norm = nn.BatchNorm2d(12)
        self.thermal_norm = self.visible_norm if shared else nn.BatchNorm2d(12)
        self.head = mlp(672, 48, 10, norm=nn.LayerNorm)

    def forward(self, visible, thermal):
        views = self.visible_norm(self.conv(visible)), self.thermal_norm(self.conv(thermal))
        return self.head(torch.cat(views, 1).relu().flatten(1))


class Siamese(nn.Module):
    def __init__(self):
        super().__init__()
        self.tower = convnet(outputs=16)
        self.margin = nn.Parameter(torch.tensor(2.0))

    def forward(self, left, right):
        return self.margin - F.pairwise_distance(self.tower(left), self.tower(right))


class Auxiliary(nn.Module):
    """Like Inception, returns the logits of a side head too, but only while training."""

    def __init__(self):
        super().__init__()
        self.stem = block(1, 12, stride=2)
        self.side = nn.Sequential(nn.Flatten(), mlp(588, 32, 10))
        self.main = nn.Sequential(block(12, 24, stride=2), nn.Flatten(), nn.Linear(384, 10))

    def forward(self, x):
        x = self.stem(x)
        return (self.main(x), self.side(x)) if self.training else self.main(x)


class VAE(nn.Module):
    def __init__(self):
        super().__init__()
        self.encoder = mlp(196, 96, 32)
        self.decoder = mlp(16, 96, 196)

    def forward(self, x):
        mean, log_variance = self.encoder(x.flatten(1)).chunk(2, 1)
        code = mean
        if self.training:
            code = mean + torch.randn_like(mean) * (log_variance / 2).exp()
        return self.decoder(code).view_as(x), mean, log_variance


class RevIN(nn.Module):
    """Standardizes each series by itself, and undoes that on the forecast."""

    def __init__(self, forecaster, restore_in_evaluation=True):
        super().__init__()
        self.forecaster = forecaster
        self.restore_in_evaluation = restore_in_evaluation

    def forward(self, x):
        deviation, mean = torch.std_mean(x, 2, keepdim=True)
        forecast = self.forecaster((x - mean) / deviation)
        if self.training or self.restore_in_evaluation:
            return forecast * deviation[:, 0] + mean[:, 0]
        return forecast


class TextTransformer(nn.Module):
    def __init__(self, batch_first):
        super().__init__()
        self.embed = nn.Embedding(64, 32)
        self.encoder = nn.TransformerEncoderLayer(32, 2, 64, batch_first=batch_first)
        self.head = nn.Linear(32, 4)

    def forward(self, ids):
        return self.head(self.encoder(self.embed(ids))[:, 0])


class RowAttention(nn.Module):
    """Hand-written attention over rows, which may forget to turn its dropout off."""

    def __init__(self, always_drop):
        super().__init__()
        self.always_drop = always_drop
        self.embed = nn.Linear(14, 32)
        self.position = nn.Parameter(0.3 * torch.randn(14, 32))
        self.norm = nn.RMSNorm(32)
        self.qkv = nn.Linear(32, 96)
        self.head = mlp(32, 64, 10, norm=nn.LayerNorm)

    def forward(self, x):
        q, k, v = self.qkv(self.norm(F.gelu(self.embed(x) + self.position))).chunk(3, 2)
        p = 0.5 if self.training or self.always_drop else 0.0
        return self.head(F.scaled_dot_product_attention(q, k, v, dropout_p=p).mean(1))


class HandDropout(nn.Module):
    """Dropout from scratch, which may forget to make up for what it drops."""

    def __init__(self, p, rescale):
        super().__init__()
        self.p, self.rescale = p, rescale

    def forward(self, x):
        if not self.training:
            return x
        kept = x * (torch.rand_like(x) > self.p)
        return kept / (1 - self.p) if self.rescale else kept


class Preprocessed(nn.Module):
    """A wrapper that applies a function to the inputs; while training, also an augmentation."""

    def __init__(self, network, prepare=None, augment=None):
        super().__init__()
        self.network, self.prepare, self.augment = network, prepare, augment

    def forward(self, x):
        if self.training and self.augment:
            x = self.augment(x)
        return self.network(self.prepare(x) if self.prepare else x)


class Probe(nn.Module):
    """A new head on a backbone whose parameters are frozen."""

    def __init__(self, backbone, head):
        super().__init__()
        self.backbone, self.head = backbone.requires_grad_(False), head

    def forward(self, x):
        return self.head(self.backbone(x))
