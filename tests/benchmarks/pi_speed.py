"""How many times slower a core of a Pi 4 is than this one, at this moment.

Two reference workloads are timed here, and set against what has been published for that class of processor.
Timing them all through a run takes this computer, and its load, out of the result.

- For cv2.dnn: MobileNet v1 at 224x224. OpenCV Zoo's benchmark gives 72 ms on the four cores of a Pi 4B. One
  core is taken to need four times as long, which is the most that it can.
- For all other work: decoding a JPEG. libjpeg-turbo's maintainer gives 50 to 80 megapixels a second on a
  Cortex-A57 at 1.8 GHz, the core before the Pi's. The lowest figure is taken.

It needs `onnx`, of the `train` extra.
"""

import time
from collections import deque
from statistics import median

import cv2
import numpy as np
from onnx import TensorProto, helper, numpy_helper

PI_MOBILENET_SECONDS = 4 * 0.072
PI_JPEG_PIXELS_A_SECOND = 50e6

MOBILENET_INPUT = (1, 3, 224, 224)
# The channels and the stride of each block.
MOBILENET_BLOCKS = [(64, 1), (128, 2), (128, 1), (256, 2), (256, 1), (512, 2)]
MOBILENET_BLOCKS += [*[(512, 1)] * 5, (1024, 2), (1024, 1)]
JPEG_SHAPE = (1080, 1920)
JPEG_QUALITY = 90
GRAIN = 3  # levels of noise, as in a photo
SAMPLES = 5  # The median of the latest is used.


class PiSpeed:
    """`in_dnn` and `elsewhere` are the Pi's seconds for one second here. Call `sample` now and then."""

    def __init__(self):
        self._network = cv2.dnn.readNetFromONNX(np.frombuffer(mobilenet(), np.uint8))
        self._input = np.random.default_rng(0).random(MOBILENET_INPUT, np.float32)
        self._jpeg = photo()
        self._in_dnn = deque(maxlen=SAMPLES)
        self._elsewhere = deque(maxlen=SAMPLES)
        self._run_the_network()  # The first run plans its memory.
        for _ in range(SAMPLES):
            self.sample()

    def sample(self):
        pi_jpeg_seconds = np.prod(JPEG_SHAPE) / PI_JPEG_PIXELS_A_SECOND
        self._in_dnn.append(PI_MOBILENET_SECONDS / seconds_of(self._run_the_network))
        self._elsewhere.append(pi_jpeg_seconds / seconds_of(self._decode))
        self.in_dnn = median(self._in_dnn)
        self.elsewhere = median(self._elsewhere)

    def _run_the_network(self):
        self._network.setInput(self._input)
        self._network.forward()

    def _decode(self):
        cv2.imdecode(self._jpeg, cv2.IMREAD_COLOR)


def seconds_of(work):
    start = time.thread_time()
    work()
    return time.thread_time() - start


def photo():
    """A JPEG of smooth colours with grain."""
    rng = np.random.default_rng(0)
    colours = cv2.resize(rng.uniform(30, 220, (27, 48, 3)), JPEG_SHAPE[::-1])
    pixels = colours + rng.normal(0, GRAIN, (*JPEG_SHAPE, 1))
    return cv2.imencode(".jpg", pixels.astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1]


def mobilenet():
    """The convolutions of MobileNet v1 as an ONNX file. The weights are random, which costs the same."""
    rng = np.random.default_rng(0)
    nodes = []
    weights = []

    def convolve(inputs, outputs, *, side, stride=1, groups=1):
        before = nodes[-1].output[0] if nodes else "picture"
        name = f"layer{len(weights)}"
        shape = outputs, inputs // groups, side, side
        values = rng.normal(0, np.sqrt(2 / np.prod(shape[1:])), shape).astype(np.float32)
        weights.append(numpy_helper.from_array(values, f"{name}.weights"))
        settings = {"kernel_shape": [side] * 2, "strides": [stride] * 2, "pads": [side // 2] * 4}
        nodes.append(helper.make_node("Conv", [before, weights[-1].name], [name], group=groups, **settings))
        nodes.append(helper.make_node("Relu", [name], [f"{name}.relu"]))

    channels = 32
    convolve(3, channels, side=3, stride=2)
    for outputs, stride in MOBILENET_BLOCKS:
        convolve(channels, channels, side=3, stride=stride, groups=channels)
        convolve(channels, outputs, side=1)
        channels = outputs
    picture = helper.make_tensor_value_info("picture", TensorProto.FLOAT, MOBILENET_INPUT)
    features = helper.make_tensor_value_info(nodes[-1].output[0], TensorProto.FLOAT, (1, channels, 7, 7))
    graph = helper.make_graph(nodes, "mobilenet", [picture], [features], weights)
    return helper.make_model(graph).SerializeToString()
