"""Small data sets. Each function returns (train, val), both tuples of aligned tensors."""

import math
from functools import cache

import torch
from torch.nn import functional as F
from torch.utils.data import DataLoader, TensorDataset

from bnlab import datasets


def rng(seed=0):
    return torch.Generator().manual_seed(seed)


def split(*tensors, val=500):
    return tuple(t[:-val] for t in tensors), tuple(t[-val:] for t in tensors)


def take(part, index):
    return tuple(t[index] for t in part)


def loader(part, size=32, shuffle=True, keys=None, **options):
    """Batches as lists, or as dicts if the tensors are given names."""
    rows = TensorDataset(*part)
    if keys:
        rows = [dict(zip(keys, row, strict=True)) for row in rows]
    return DataLoader(rows, size, shuffle=shuffle, generator=rng(), **options)


def loaders(parts, size=32, keys=None):
    """The usual pair: shuffled full batches to train on, and batches in order to validate on."""
    train, val = parts
    return loader(train, size, keys=keys, drop_last=True), loader(val, 50, False, keys)


@cache
def digits():
    d = datasets.halved(datasets.mnist())
    return tuple(
        (torch.tensor(x).view(-1, 1, 14, 14), torch.tensor(y).long())
        for x, y in [(d.x_train, d.y_train), (d.x_val, d.y_val)]
    )


def flat_digits():
    return tuple((x.flatten(1), y) for x, y in digits())


def digit_rows():
    """Each digit as a sequence of 14 rows."""
    return tuple((x[:, 0], y) for x, y in digits())


def unlabelled_digits():
    return tuple((x,) for x, _ in digits())


def digit_pairs():
    """Two images, and whether they show the same digit (half of them do)."""
    parts = []
    for x, y in digits():
        order = y.argsort(stable=True)
        mate = torch.empty_like(order)
        mate[order] = order.roll(1)
        stranger = torch.randperm(len(y), generator=rng())
        other = torch.where(torch.arange(len(y)) % 2 == 0, mate, stranger)
        parts.append((x, x[other], (y == y[other]).float()))
    return tuple(parts)


def scans(n=1000):
    """Noisy 16x16 slices with one round lesion; its brightness tells which of two kinds it is."""
    g = rng(1)
    grid = torch.stack(torch.meshgrid(torch.arange(16.0), torch.arange(16.0), indexing="ij"))
    centre = 4 + 8 * torch.rand(n, 2, 1, 1, generator=g)
    radius = 2 + 4 * torch.rand(n, 1, 1, generator=g)
    kind = torch.randint(1, 3, (n, 1, 1), generator=g)
    mask = ((grid - centre).norm(dim=1) < radius) * kind
    image = 0.4 * mask + 0.25 * torch.randn(n, 16, 16, generator=g)
    return split(image[:, None], mask, val=200)


def vibrations(n=2500):
    """Three-axis recordings of 48 steps from machines that run at one of five speeds."""
    g = rng(2)
    y = torch.randint(5, (n,), generator=g)
    phase = 2 * math.pi * torch.rand(n, 3, 1, generator=g)
    x = torch.sin((0.3 + 0.2 * y)[:, None, None] * torch.arange(48) + phase)
    return split(x + 0.8 * torch.randn(n, 3, 48, generator=g), y)


def demand(n=2500):
    """32 past steps of a seasonal series, and its next 4."""
    g = rng(3)
    level, phase, speed = torch.rand(3, n, 1, generator=g)
    x = 3 * level + torch.sin((0.3 + 0.3 * speed) * torch.arange(36) + 2 * math.pi * phase)
    x = x + 0.1 * torch.randn(n, 36, generator=g)
    return split(x[:, None, :32], x[:, 32:])


def customers(n=3000):
    """Twelve columns on different scales, and one of four segments."""
    g = rng(4)
    y = torch.randint(4, (n,), generator=g)
    x = 0.9 * torch.randn(4, 12, generator=g)[y] + torch.randn(n, 12, generator=g)
    return split((x + 2) * torch.logspace(-1, 1, 12), y)


def houses(n=3000):
    """Twelve columns and a price."""
    g = rng(5)
    x = torch.randn(n, 12, generator=g)
    y = x[:, :6].sum(1) / 2 + x[:, 6].abs() + 0.1 * torch.randn(n, generator=g)
    return split(x + 3, y[:, None])


def reviews(n=2500):
    """Padded token ids, their mask and a topic; each of the four topics favours ten words."""
    g = rng(6)
    y = torch.randint(4, (n,), generator=g)
    topical = 1 + 10 * y[:, None] + torch.randint(10, (n, 16), generator=g)
    anything = torch.randint(1, 64, (n, 16), generator=g)
    ids = torch.where(torch.rand(n, 16, generator=g) < 0.4, topical, anything)
    mask = (torch.arange(16) < torch.randint(6, 17, (n, 1), generator=g)).long()
    return split(ids * mask, mask, y)


def clouds(n=2000):
    """32 points on a sphere, a disc, a rod or the corners of a cube."""
    g = rng(7)
    y = torch.randint(4, (n,), generator=g)
    x = F.normalize(torch.randn(n, 3, 32, generator=g), dim=1)
    x = torch.where(y[:, None, None] == 3, 0.6 * x.sign(), x)
    axes = torch.tensor([[1, 1, 1], [1, 1, 0.4], [1, 0.4, 0.4], [1, 1, 1]])
    return split(x * axes[y][..., None] + 0.1 * torch.randn(n, 3, 32, generator=g), y)


def molecules(n=2000):
    """Node features, adjacency matrices, and one of three densities of bonds."""
    g = rng(8)
    y = torch.randint(3, (n,), generator=g)
    bonds = (torch.rand(n, 12, 12, generator=g) < (0.15 + 0.2 * y)[:, None, None]).float().triu(1)
    return split(torch.rand(n, 12, 4, generator=g), bonds + bonds.mT, y)


def jitter(images):
    """Move each image by up to a pixel, and add noise."""
    padded = F.pad(images, (1, 1, 1, 1))
    corners = torch.randint(3, (len(images), 2)).tolist()
    crops = [x[:, i : i + 14, j : j + 14] for x, (i, j) in zip(padded, corners, strict=True)]
    return torch.stack(crops) + 0.05 * torch.randn_like(images)


def collate_jittered(rows):
    x, y = torch.utils.data.default_collate(rows)
    return jitter(x), y


def collate_mixup(rows):
    x, y = torch.utils.data.default_collate(rows)
    y = F.one_hot(y, 10).float()
    share = torch.distributions.Beta(0.4, 0.4).sample()
    return x.lerp(x.flip(0), share), y.lerp(y.flip(0), share)
