"""A small neural-network trainer in NumPy. Each layer has its backward beside its forward."""

from bnlab.nn.activations import Dropout, DynamicTanh, LeakyReLU, ReLU, Sigmoid
from bnlab.nn.base import Layer, Parameter
from bnlab.nn.convolution import Conv2d, Flatten, MaxPool2d
from bnlab.nn.folding import fold, fold_batch_norm
from bnlab.nn.linear import Linear
from bnlab.nn.losses import softmax_cross_entropy
from bnlab.nn.networks import mlp
from bnlab.nn.normalization import BatchNorm, GroupNorm, LayerNorm, RMSNorm
from bnlab.nn.optimizers import SGD, Adam, Optimizer
from bnlab.nn.recompute import recompute_statistics
from bnlab.nn.residual import Residual
from bnlab.nn.sequential import Sequential
from bnlab.nn.threads import use_one_thread
from bnlab.nn.training import History, endless_batches, evaluate, fit, minibatches, train_step

__all__ = [
    "SGD",
    "Adam",
    "BatchNorm",
    "Conv2d",
    "Dropout",
    "DynamicTanh",
    "Flatten",
    "GroupNorm",
    "History",
    "Layer",
    "LayerNorm",
    "LeakyReLU",
    "Linear",
    "MaxPool2d",
    "Optimizer",
    "Parameter",
    "RMSNorm",
    "ReLU",
    "Residual",
    "Sequential",
    "Sigmoid",
    "endless_batches",
    "evaluate",
    "fit",
    "fold",
    "fold_batch_norm",
    "minibatches",
    "mlp",
    "recompute_statistics",
    "softmax_cross_entropy",
    "train_step",
    "use_one_thread",
]
