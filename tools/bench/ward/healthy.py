"""Models with nothing wrong in their normalization or their modes."""

from functools import partial

import torch
from torch import nn
from torch.nn import functional as F
from torch.nn.utils import parametrizations, prune
from torch.optim import swa_utils
from torch.utils.data import WeightedRandomSampler

from . import data, networks
from .data import loader, loaders
from .training import (
    HUGGING_FACE,
    IMAGE_KEYS,
    MASKS,
    RECONSTRUCTION,
    TEXT_KEYS,
    VALUES,
    Case,
    Task,
    fit,
    hand_over,
    hold_norms,
    pretrained,
    seeded,
    trained,
    with_momentum,
)


def plain_resnet():
    """A narrow ResNet-18, trained by the book."""
    return hand_over(pretrained(networks.resnet), loaders(data.digits()))


def efficientnet_with_stochastic_depth():
    """An EfficientNet with dropout and stochastic depth."""
    model = seeded(networks.efficientnet, drop_rate=0.3, drop_path_rate=0.2)
    return trained(model, loaders(data.digits()), epochs=3)


def densenet_with_mixup():
    """A DenseNet trained on blended images with soft labels, and validated on clean ones."""
    train, val = data.digits()
    batches = loader(train, collate_fn=data.collate_mixup), loader(val, 50, False)
    return trained(seeded(networks.densenet), batches, epochs=3)


def regnet_with_dict_batches():
    """Hugging Face's RegNet, called with dicts that hold the labels too."""
    return trained(seeded(networks.regnet), loaders(data.digits(), keys=IMAGE_KEYS), HUGGING_FACE)


def augmented_vit():
    """A vision transformer trained on shifted, noisy images."""
    train, val = data.digits()
    batches = loader(train, collate_fn=data.collate_jittered), loader(val, 50, False)
    return trained(seeded(networks.vit, drop_path_rate=0.1), batches, epochs=3, lr=2e-3)


def undertrained_convnext():
    """A ConvNeXt stopped after 50 steps: poor, but sound."""
    train, val = data.digits()
    return trained(seeded(networks.convnext), loaders((data.take(train, slice(800)), val)))


def padded_bert():
    """BERT sorts padded reviews by topic."""
    return trained(seeded(networks.bert), loaders(data.reviews(), keys=TEXT_KEYS), HUGGING_FACE)


def fine_tuned_on_pairs_with_norms_held():
    """A ResNet fine-tuned two images at a time, with its norms held in evaluation mode."""
    train, val = data.digits()
    batches = loaders((data.take(train, slice(300)), val), 2)
    return trained(pretrained(networks.resnet), batches, epochs=1, lr=5e-5, enter=hold_norms)


def probe_in_its_training_modes():
    """A linear probe handed over in mid-training, its frozen DenseNet rightly in eval mode."""
    backbone = pretrained(networks.densenet)
    backbone.reset_classifier(0)
    model = networks.Probe(backbone, nn.Linear(backbone.num_features, 10))
    case = trained(model, loaders(data.digits()), lr=2e-2, enter=hold_norms)
    model.train().backbone.eval()
    return case


def detection_style_frozen_norms():
    """Trained batch norms are replaced by constants, as in DETR, before more training."""
    model = pretrained(networks.convnet)
    for block in model[:3]:
        block[1] = networks.FrozenNorm(block[1])
    return trained(model, loaders(data.digits(), 8), epochs=1, lr=3e-4)


def weights_averaged_and_recalibrated():
    """Stochastic weight averaging, followed by update_bn as the manual says."""
    model, batches = pretrained(networks.byobnet), loaders(data.digits())
    average = swa_utils.AveragedModel(model)
    fit(model, batches[0], epochs=1, after_step=average.update_parameters)
    swa_utils.update_bn(batches[0], average)
    return hand_over(average.eval(), batches)


def pruned_and_retrained():
    """Most convolution weights are pruned, and the rest trained again."""
    model = pretrained(networks.convnet)
    for block in model[1:3]:
        prune.l1_unstructured(block[0], "weight", 0.7)
    case = trained(model, loaders(data.digits()), epochs=1)
    for block in model[1:3]:
        prune.remove(block[0], "weight")
    return case


def unet():
    """A U-Net outlines lesions in batches of eight."""
    return trained(seeded(networks.UNet), loaders(data.scans(), 8), MASKS, lr=1e-2)


def single_image_unet_with_group_norm():
    """A U-Net trained on one slice at a time, with group norms for that reason."""
    model = seeded(networks.UNet, partial(nn.GroupNorm, 2))
    return trained(model, loaders(data.scans(), 1), MASKS, scored=True, epochs=1)


def deeplab_with_named_outputs():
    """A DeepLab takes its image from a dict and returns another dict."""

    def call(model, batch):
        return model(batch["image"])

    task = MASKS._replace(forward=lambda m, b: call(m, b)["out"], target=lambda b: b["mask"])
    batches = loaders(data.scans(), 16, ("image", "mask"))
    return trained(seeded(networks.DeepLab), batches, task, call=call, epochs=4, lr=1e-2)


def balanced_rare_segments():
    """Two rare classes are oversampled; validation keeps the natural proportions."""
    train, val = (
        data.take((x, y), (y < 2) | (torch.arange(len(y)) % 8 == 0)) for x, y in data.customers()
    )
    weights = 1 / train[1].bincount()[train[1]]
    sampler = WeightedRandomSampler(weights, 1280, generator=data.rng())
    batches = loader(train, shuffle=False, sampler=sampler), loader(val, 50, False)
    return trained(seeded(networks.mlp, 12, 48, 48, 4), batches, epochs=5)


def tabular_ghost_norm():
    """Batches of 256 are normalized in virtual batches of 32."""
    model = seeded(networks.mlp, 12, 48, 48, 4, norm=networks.GhostNorm)
    return trained(model, loaders(data.customers(), 256), epochs=12)


def prices_with_cumulative_statistics():
    """A regression whose batch norms keep a plain average, taken anew after training."""
    model = with_momentum(seeded(networks.mlp, 12, 48, 48, 1), None)
    batches = loaders(data.houses(), 64)
    fit(model, batches[0], VALUES.loss, epochs=5)
    swa_utils.update_bn(batches[0], model)
    return hand_over(model, batches, VALUES, scored=True)


def heavy_hand_written_dropout():
    """A wide perceptron with a correct home-made dropout of 0.6, and no norm."""
    dropout = partial(networks.HandDropout, 0.6, rescale=True)
    model = seeded(networks.mlp, 196, 192, 192, 10, norm=nn.Identity, dropout=dropout)
    return trained(model, loaders(data.flat_digits()), epochs=4)


def hand_written_norm_with_tensorflow_decay():
    """A home-made batch norm uses 0.9 the way TensorFlow means it."""
    return trained(seeded(networks.signal_net, networks.HandNorm), loaders(data.vibrations()))


def instance_norm_with_sorted_validation():
    """Instance norms in a classifier whose validation files are listed by class."""
    train, val = data.digits()
    model = seeded(networks.convnet, partial(nn.InstanceNorm2d, affine=True))
    return trained(model, loaders((train, data.take(val, val[1].argsort(stable=True)))), epochs=3)


def reversible_forecaster():
    """A forecaster standardizes each series by itself, around a batch-normalized network."""
    model = networks.RevIN(seeded(networks.signal_net, inputs=1, outputs=4, pooled=4))
    return trained(model, loaders(data.demand()), VALUES, epochs=4)


def stacked_lstm():
    """An LSTM with dropout between its layers reads digits row by row."""
    return trained(seeded(networks.Reader), loaders(data.digit_rows()), epochs=3, lr=1e-2)


def recurrent_norm_for_each_step():
    """Recurrent batch normalization with separate statistics for each time step."""
    return trained(seeded(networks.NormalizedRNN, False), loaders(data.digit_rows()), epochs=3)


def norm_over_real_tokens():
    """A text classifier masks the padding out of its batch statistics."""
    return trained(seeded(networks.MaskedTextNet), loaders(data.reviews()), epochs=3)


def graph_isomorphism_network():
    """A graph network normalizes over all the nodes of a batch."""
    return trained(seeded(networks.GraphNet), loaders(data.molecules()), epochs=4)


def siamese_verifier():
    """One tower, with its batch norms, serves both images of a pair."""
    task = Task(
        F.binary_cross_entropy_with_logits,
        lambda logits, same: ((logits > 0) == same.bool()).float().mean().item(),
    )
    return trained(seeded(networks.Siamese), loaders(data.digit_pairs()), task, scored=True)


def auxiliary_head_while_training():
    """The model returns a pair in training mode, and one tensor in evaluation mode."""

    def forward(model, batch):
        outputs = model(batch[0])
        return outputs[0] if isinstance(outputs, tuple) else outputs

    def loss(model, batch):
        main, side = model(batch[0])
        return F.cross_entropy(main, batch[1]) + 0.4 * F.cross_entropy(side, batch[1])

    batches = loaders(data.digits())
    model = fit(seeded(networks.Auxiliary), batches[0], loss)
    return hand_over(model, batches, Task(forward=forward))


def spectral_norm_and_low_momentum():
    """Spectrally normalized convolutions, and a momentum of 0.01 that has time to settle."""
    model = with_momentum(seeded(networks.convnet), 0.01)
    for block in model[:3]:
        parametrizations.spectral_norm(block[0])
    return trained(model, loaders(data.digits(), 16), epochs=3)


def autoencoder_on_bare_tensors():
    """An autoencoder whose batches are plain tensors, without labels."""
    batches = [list(x.split(50)) for x, _ in data.digits()]
    task = VALUES._replace(forward=lambda model, x: model(x), target=lambda x: x)
    return trained(seeded(networks.autoencoder), batches, task, epochs=4, lr=1e-2)


def variational_autoencoder():
    """A VAE samples its code while training, and uses the mean in evaluation."""

    def loss(model, batch):
        image, mean, log_variance = model(batch[0])
        divergence = (mean**2 + log_variance.exp() - log_variance - 1).mean()
        return F.mse_loss(image, batch[0]) + 1e-3 * divergence

    batches = loaders(data.unlabelled_digits(), 64)
    model = fit(seeded(networks.VAE), batches[0], loss, epochs=8, lr=1e-2)
    task = RECONSTRUCTION._replace(forward=lambda model, batch: model(batch[0])[0])
    return hand_over(model, batches, task)


def contrastive_encoder():
    """SimCLR on unlabelled digits, judged by the label of each image's nearest neighbour."""

    def loss(model, batch):
        views = torch.cat([data.jitter(batch[0]), data.jitter(batch[0])])
        left, right = F.normalize(model(views)).chunk(2)
        return F.cross_entropy(left @ right.T / 0.2, torch.arange(len(left)))

    @torch.no_grad()
    def metric(model):
        x, y = data.digits()[1]
        codes = F.normalize(torch.cat([model(chunk) for chunk in x.split(50)]))
        nearest = (codes @ codes.T).fill_diagonal_(-1).argmax(1)
        return (y[nearest] == y).float().mean().item()

    train, val = loaders(data.unlabelled_digits(), 64)
    model = nn.Sequential(seeded(networks.convnet, outputs=64), networks.mlp(64, 64, 32))
    return Case(fit(model, train, loss), train, val, None, metric)
