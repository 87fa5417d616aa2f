"""Models harmed by one mistake each.

Each story is written once with a switch: `case()` makes the mistake, and `case.twin()` does not.
"""

import copy
from functools import partial

import torch
from torch import nn
from torch.nn.utils import prune
from torch.optim import swa_utils

from . import data, networks
from .data import loader, loaders
from .training import (
    CLASSES,
    HUGGING_FACE,
    IMAGE_KEYS,
    MASKS,
    RECONSTRUCTION,
    TEXT_KEYS,
    VALUES,
    fit,
    hand_over,
    hold_norms,
    pretrained,
    seeded,
    trained,
    with_momentum,
)


def suffers(fault):
    """Turn `story(mistake)` into a case without arguments, which has a healthy `twin`."""

    def decorate(story):
        def case():
            return story(True)._replace(fault=fault)

        case.__name__, case.__qualname__ = story.__name__, story.__qualname__
        case.__doc__ = story.__doc__
        case.twin = partial(story, False)
        return case

    return decorate


def by_target(part):
    return data.take(part, part[-1].flatten().argsort(stable=True))


@suffers("stale_statistics")
def moving_average_of_parameters_only(mistake):
    """A home-made moving average of a ResNet follows its parameters but not its buffers."""
    model, batches = seeded(networks.resnet), loaders(data.digits())
    average = copy.deepcopy(model).eval()

    @torch.no_grad()
    def update(model):
        for slow, fast in zip(average.parameters(), model.parameters(), strict=True):
            slow.lerp_(fast, 0.05)

    fit(model, batches[0], after_step=update)
    if not mistake:
        swa_utils.update_bn(batches[0], average)
    return hand_over(average, batches)


@suffers("stale_statistics")
def pruned_without_recalibration(mistake):
    """Most of a DenseNet's convolution weights are pruned, and it is shipped at once."""
    model, batches = pretrained(networks.densenet), loaders(data.digits())
    for conv in model.modules():
        if isinstance(conv, nn.Conv2d):
            prune.l1_unstructured(conv, "weight", 0.6)
            prune.remove(conv, "weight")
    if not mistake:
        swa_utils.update_bn(batches[0], model)
    return hand_over(model, batches)


@suffers("stale_statistics")
def benchmarked_in_training_mode(mistake):
    """A RegNet's speed is timed on random tensors under no_grad, but without eval()."""
    case = trained(seeded(networks.regnet), loaders(data.digits(), keys=IMAGE_KEYS), HUGGING_FACE)
    case.model.train(mistake)
    with torch.no_grad():
        for _ in range(5):
            case.model(torch.randn(16, 1, 14, 14))
    case.model.eval()
    return case


@suffers("stale_statistics")
def hand_written_norm_decays_too_slowly(mistake):
    """A home-made batch norm keeps slim's decay of 0.999 through a short run."""
    norm = partial(networks.HandNorm, decay=0.999 if mistake else 0.9)
    return trained(seeded(networks.signal_net, norm), loaders(data.vibrations()))


@suffers("stale_statistics")
def instance_statistics_lost_in_checkpoint(mistake):
    """A network with tracking instance norms is restored from a file of its parameters alone."""
    norm = partial(nn.InstanceNorm2d, affine=True, track_running_stats=True, momentum=0.03)
    batches = loaders(data.digits())
    model = fit(seeded(networks.convnet, norm), batches[0])
    restored = networks.convnet(norm)
    lost = dict(restored.named_buffers()) if mistake else {}
    restored.load_state_dict(model.state_dict() | lost)
    return hand_over(restored.eval(), batches)


@suffers("stale_statistics")
def autoencoder_with_tiny_momentum(mistake):
    """An autoencoder without labels gets a momentum of 0.001, for smoother statistics."""
    model = with_momentum(seeded(networks.autoencoder), 0.001 if mistake else 0.1)
    return trained(model, loaders(data.unlabelled_digits()), RECONSTRUCTION, lr=1e-2)


@suffers("stale_statistics")
def dropout_before_norms_in_regression(mistake):
    """Heavy dropout feeds the norms of a regression, so that they store too large a variance."""
    model = seeded(networks.mlp, 12, 96, 96, 96, 1, dropout=partial(nn.Dropout, 0.6))
    model[-2] = nn.Identity()
    case = trained(model, loaders(data.houses(), 64), VALUES, scored=True, epochs=10)
    if not mistake:
        for layer in model:
            layer.train(isinstance(layer, nn.BatchNorm1d))
        with torch.no_grad():
            for x, _ in case.train:
                model(x)
        model.eval()
    return case


@suffers("shifted_data")
def validation_normalized_differently(mistake):
    """Only the validation transform of a residual network has Normalize(0.5, 0.5)."""
    train, (x, y) = data.digits()
    val = (2 * x - 1 if mistake else x), y
    return hand_over(pretrained(networks.byobnet), loaders((train, val)))


@suffers("shifted_data")
def scans_from_another_hospital(mistake):
    """A U-Net is validated on a scanner with less contrast and a brighter background."""
    train, (x, y) = data.scans()
    val = (0.7 * x + 0.25 if mistake else x), y
    return trained(seeded(networks.UNet), loaders((train, val), 8), MASKS, scored=True, lr=1e-2)


@suffers("shifted_data")
def accelerometer_keeps_gravity(mistake):
    """New sensors have half the gain, and do not subtract gravity from their vertical axis."""
    train, (x, y) = data.vibrations()
    val = (0.5 * x + torch.tensor([0, 0, 2.0])[:, None] if mistake else x), y
    return trained(seeded(networks.signal_net), loaders((train, val)), epochs=3)


@suffers("sorted_batches")
def image_folder_without_shuffle(mistake):
    """A DenseNet reads its class folders in order."""
    train, val = data.digits()
    batches = loader(by_target(train), 64, not mistake), loader(val, 50, False)
    return trained(seeded(networks.densenet), batches, epochs=3)


@suffers("sorted_batches")
def table_ordered_by_price(mistake):
    """A regression is fed a spreadsheet that was sorted by the price."""
    train, val = data.houses()
    batches = loader(by_target(train), 50, not mistake), loader(val, 50, False)
    return trained(seeded(networks.mlp, 12, 48, 48, 1), batches, VALUES, epochs=5)


@suffers("sorted_batches")
def one_recording_per_batch(mistake):
    """Recordings are shuffled, but each batch holds windows of one recording, so of one class."""
    train, val = data.vibrations()
    x, y = train if not mistake else by_target(train)
    chunks = list(zip(x.split(40), y.split(40), strict=True))
    chunks = [chunks[i] for i in torch.randperm(len(chunks), generator=data.rng())]
    return trained(seeded(networks.signal_net), (chunks, loader(val, 50, False)), epochs=4)


@suffers("small_batches")
def segmentation_one_slice_at_a_time(mistake):
    """A batch-normalized U-Net is trained on single slices, each with its own exposure."""
    parts = []
    for x, y in data.scans():
        exposure = (0.8 * torch.randn(len(x), 1, 1, 1, generator=data.rng())).exp()
        parts.append((x * exposure, y))
    size, epochs = (1, 1) if mistake else (16, 6)
    return trained(seeded(networks.UNet), loaders(parts, size), MASKS, epochs=epochs, lr=1e-2)


@suffers("small_batches")
def point_clouds_in_pairs(mistake):
    """Memory allows a PointNet only two clouds in a batch."""
    batches = loaders(data.clouds(), 2 if mistake else 32)
    return trained(seeded(networks.PointNet), batches, epochs=1 if mistake else 3)


@suffers("small_batches")
def last_batch_of_one(mistake):
    """2,497 rows in batches of 32 end each epoch in a crash, which the loop has to catch."""

    def loss(model, batch):
        try:
            return CLASSES.loss(model, batch)
        except ValueError:
            return None

    train, val = data.customers()
    batches = loader(data.take(train, slice(2497)), drop_last=not mistake), loader(val, 50, False)
    return hand_over(fit(seeded(networks.mlp, 12, 48, 48, 4), batches[0], loss), batches)


@suffers("shared_layer")
def one_norm_for_all_time_steps(mistake):
    """A recurrent cell uses the same batch norm at every step."""
    return trained(seeded(networks.NormalizedRNN, mistake), loaders(data.digit_rows()), epochs=3)


@suffers("shared_layer")
def one_norm_for_two_cameras(mistake):
    """Visible and thermal images go through the same encoder, in separate calls."""
    parts = [(x[:, :, :7], 2 - 1.5 * x[:, :, 7:], y) for x, y in data.digits()]
    return trained(seeded(networks.TwoCameras, mistake), loaders(parts))


@suffers("copied_momentum")
def efficientnet_ported_from_keras(mistake):
    """A port keeps momentum=0.99, so the statistics are those of the last, short batch."""
    train, val = data.digits()
    model = with_momentum(seeded(networks.efficientnet), 0.99 if mistake else 0.1)
    return trained(model, (loader(data.take(train, slice(3974))), loader(val, 50, False)))


@suffers("copied_momentum")
def regression_ported_from_tensorflow(mistake):
    """TensorFlow's decay of 0.9 is passed as the momentum of a regression."""
    model = with_momentum(seeded(networks.mlp, 12, 48, 48, 48, 1), 0.9 if mistake else 0.1)
    train, val = data.houses()
    return trained(model, (loader(train, 16), loader(val, 50, False)), VALUES, epochs=4)


@suffers("frozen_but_updating")
def probe_on_a_backbone_in_training_mode(mistake):
    """requires_grad=False is taken to freeze a ResNet, whose norms go on using batches of four."""
    backbone = pretrained(networks.resnet)
    backbone.reset_classifier(0)
    model = networks.Probe(backbone, nn.Linear(backbone.num_features, 10))
    train, val = data.digits()
    batches = loader(data.take(train, slice(1200)), 4), loader(val, 4, False)
    case = trained(model, batches, epochs=1, lr=1e-2, enter=None if mistake else hold_norms)
    model.train().backbone.train(mistake)
    return case


@suffers("frozen_but_updating")
def freeze_undone_by_train(mistake):
    """A head is tuned on two digits; train() undoes the encoder's eval(), and it drifts."""
    model = pretrained(networks.densenet)
    model.features.requires_grad_(False).eval()
    (x, y), val = data.digits()
    batches = loader((x[y < 2], y[y < 2]), drop_last=True), loader(by_target(val), 50, False)
    case = trained(model, batches, epochs=1, lr=3e-4, enter=None if mistake else hold_norms)
    model.train().features.train(mistake)
    return case


@suffers("not_finite")
def missing_value_poisons_statistics(mistake):
    """One cell is NaN; the loop skips the NaN loss, but the norms have already seen it."""
    (x, y), val = data.customers()
    if mistake:
        x[1234, 5] = torch.nan
    return trained(seeded(networks.mlp, 12, 48, 48, 4), loaders(((x, y), val)), epochs=3)


@suffers("not_finite")
def variance_overflows_half_precision(mistake):
    """A model of raw 16-bit signals is stored in float16, and its first variances overflow."""
    parts = [(3000 * x, y) for x, y in data.vibrations()]
    case = trained(seeded(networks.signal_net), loaders(parts), epochs=3)
    if mistake:
        case.model.half().float()
    return case


@suffers("batch_dependent")
def running_statistics_switched_off(mistake):
    """track_running_stats=False, a forum's cure, meets a validation set listed by class."""
    train, val = data.molecules()
    model = seeded(networks.GraphNet, partial(nn.BatchNorm1d, track_running_stats=not mistake))
    return trained(model, loaders((train, by_target(val))))


@suffers("batch_dependent")
def attention_across_the_batch(mistake):
    """A transformer layer lacks batch_first=True, so it attends to other reviews."""
    parts = [(ids, y) for ids, _, y in data.reviews()]
    return trained(seeded(networks.TextTransformer, not mistake), loaders(parts), epochs=3)


@suffers("batch_dependent")
def inputs_standardized_by_their_batch(mistake):
    """A wrapper standardizes the columns in forward(), and requests come four at a time."""
    train, val = data.houses()

    def standardize(x):
        reference = x if mistake else train[0]
        return (x - reference.mean(0)) / reference.std(0, correction=0).clamp(min=1e-6)

    network = seeded(networks.mlp, 12, 48, 48, 1, norm=nn.LayerNorm)
    batches = loader(train, 100), loader(val, 4, False)
    return trained(networks.Preprocessed(network, standardize), batches, VALUES, epochs=6)


@suffers("random_in_evaluation")
def attention_dropout_never_off(mistake):
    """scaled_dot_product_attention is given its dropout_p in both modes."""
    model = seeded(networks.RowAttention, mistake)
    return trained(model, loaders(data.digit_rows()), epochs=4, lr=1e-2)


@suffers("random_in_evaluation")
def functional_dropout_in_a_hook(mistake):
    """A hook adds F.dropout to BERT's embeddings, and leaves out its `training` argument."""

    def drop(module, inputs, output):
        return nn.functional.dropout1d(output, 0.5, mistake or module.training)

    model = seeded(networks.bert)
    model.bert.embeddings.register_forward_hook(drop)
    return trained(model, loaders(data.reviews(), keys=TEXT_KEYS), HUGGING_FACE)


@suffers("unexplained_gap")
def dropout_without_rescaling(mistake):
    """A regression's home-made dropout rescales in neither mode."""
    dropout = partial(networks.HandDropout, 0.4, rescale=not mistake)
    model = seeded(networks.mlp, 12, 96, 96, 1, norm=nn.Identity, dropout=dropout)
    parts = [(x - 3, y) for x, y in data.houses()]
    return trained(model, loaders(parts), VALUES, scored=True, epochs=5)


@suffers("unexplained_gap")
def normalization_inside_the_augmentation(mistake):
    """A ViT's wrapper normalizes as part of the augmentation, which evaluation skips."""

    def normalize(x):
        return (x - 0.13) / 0.28

    def augment(x):
        x = x + 0.05 * torch.randn_like(x)
        return normalize(x) if mistake else x

    model = networks.Preprocessed(seeded(networks.vit), None if mistake else normalize, augment)
    return trained(model, loaders(data.digits()), lr=2e-3)


@suffers("unexplained_gap")
def forecast_not_restored_in_evaluation(mistake):
    """A forecaster undoes its standardization only in the training branch."""
    forecaster = seeded(networks.signal_net, inputs=1, outputs=4, pooled=4)
    model = networks.RevIN(forecaster, restore_in_evaluation=not mistake)
    return trained(model, loaders(data.demand()), VALUES, epochs=4)
