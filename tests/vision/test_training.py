from dataclasses import replace
from functools import partial

import cv2
import numpy as np
import pytest

from vision.reading import encoding
from vision.reading.classifier import TileClassifier
from vision.reading.detector import TileDetector
from vision.reading.pyramid import Pyramid
from vision.reading.reader import MODELS, Reader
from vision.reading.weigher import Weigher, Weighing
from vision.rendering.placing import Piece
from vision.rendering.stage import Stage
from vision.rendering.viewpoint import Viewpoint
from vision.training import pool
from vision.watching.hands import encoding as hand_encoding
from vision.watching.hands.finder import HandFinder

torch = pytest.importorskip("torch", reason="training needs the 'train' extra")

from vision.training import classifier_task, detector_task, hands, hands_task, networks, run, station_task  # noqa: E402
from vision.training.loop import fit  # noqa: E402
from vision.training.mining import mine_shard  # noqa: E402
from vision.training.muon import Muon  # noqa: E402
from vision.training.restoring import restore  # noqa: E402
from vision.training.trials import run_trials  # noqa: E402
from vision.training.weigher_task import fit_weigher, truth_of  # noqa: E402

DETECTOR = partial(networks.Mapper, encoding.DETECTOR_CHANNELS)
STATION = partial(networks.Mapper, encoding.STATION_CHANNELS)
TASKS = [(DETECTOR, detector_task), (networks.TileClassifier, classifier_task), (STATION, station_task)]


@pytest.fixture(autouse=True)
def exact_floats_afterwards():
    """Training has the processor round tiny floats to 0, which later tests must not inherit."""
    yield
    torch.set_flush_denormal(False)


@pytest.fixture(scope="module")
def examples():
    torch.set_num_threads(1)
    return [pool.render_example(0, index) for index in range(12)]


def test_a_seed_gives_the_same_render(examples):
    assert pool.render_example(0, 3).jpeg == examples[3].jpeg != pool.render_example(1, 3).jpeg


@pytest.mark.parametrize(("build", "task"), TASKS)
def test_a_stopped_run_ends_as_an_unbroken_one_does(examples, tmp_path, build, task):
    if task is station_task:
        examples = [task.render_example(0, index) for index in range(4)]

    def trained(name, *stops):
        for until in stops:
            torch.manual_seed(0)
            network = build()
            settings = {"steps": 3, "until": until, "seed": 0, "checkpoint": tmp_path / name}
            fit(network, lambda rng: task.make_batch(examples, rng), task.loss, **settings)
        return torch.cat([weight.flatten() for weight in network.parameters()])

    whole = trained("whole", 3)
    assert torch.equal(trained("stopped", 1, 3), whole)
    assert not torch.equal(trained("short", 1), whole)


@pytest.mark.parametrize("shape", [(32, 16, 3, 3), (48, 16, 1, 1)])
def test_muon_steps_as_pytorchs_own_does(shape):
    torch.manual_seed(0)
    start = torch.randn(shape)
    kernel, matrix = torch.nn.Parameter(start.clone()), torch.nn.Parameter(start.flatten(1).clone())
    ours = Muon([kernel])
    ours.param_groups[0]["lr"] = 0.01
    theirs = torch.optim.Muon([matrix], lr=0.01, weight_decay=0.05, adjust_lr_fn="match_rms_adamw")
    for _ in range(5):
        kernel.grad = torch.randn(shape)
        matrix.grad = kernel.grad.flatten(1).clone()
        ours.step()
        theirs.step()
    assert (kernel.flatten(1) - matrix).norm() < 0.03 * (kernel - start).norm()


@pytest.mark.parametrize(
    ("build", "shape"), [(DETECTOR, (1, 3, 48, 96)), (networks.TileClassifier, (5, 3, 40, 64))]
)
def test_opencv_runs_an_export_as_torch_does(tmp_path, build, shape):
    network, sample = build(), torch.randn(shape)
    networks.export(network, tmp_path / "net.onnx")
    net = cv2.dnn.readNetFromONNX(str(tmp_path / "net.onnx"))
    net.setInput(sample.numpy())
    assert net.forward() == pytest.approx(network(sample).detach().numpy(), abs=1e-4)


@pytest.mark.parametrize(("name", "build"), [("detector", DETECTOR), ("classifier", networks.TileClassifier)])
def test_training_carries_on_from_just_what_was_exported(name, build):
    network, sample = build(), torch.randn(2, 3, *((48, 64) if name == "detector" else (40, 64)))
    restore(network, MODELS / f"{name}.onnx")
    net = cv2.dnn.readNetFromONNX(str(MODELS / f"{name}.onnx"))
    net.setInput(sample.numpy())
    assert net.forward() == pytest.approx(network.eval()(sample).detach().numpy(), abs=1e-3)


def test_a_fitted_weigher_explains_its_trials_better_than_the_classifier_alone():
    trials = [trial for index in range(6) for trial in run_trials(MODELS, 0, index)]

    def surprise(weigher):
        return -sum(
            np.log(chances[truth_of(candidate.pose, trial.truths)[0]])
            for trial in trials
            for candidate, chances in zip(
                trial.found.candidates, Weighing(trial.found, weigher).kinds, strict=True
            )
        )

    assert surprise(fit_weigher(trials, 0, steps=80)) < 0.8 * surprise(Weigher({}))


def faces_of(example):
    return [truth for truth in example.truths if truth.shows == "face" and max(truth.hidden) == 0]


def test_the_shipped_detector_agrees_with_the_labels_it_is_trained_on(examples):
    detector = TileDetector(MODELS / "detector.onnx")
    found = []
    for example in examples:
        peaks = detector.find(Pyramid(example.picture()), 14 / example.unit).halves
        halves = [(half, face.pose.width) for face in faces_of(example) for half in face.pose.halves]
        found += [any(abs(peak.pose.center - half) < 0.3 * width for peak in peaks) for half, width in halves]
    assert np.mean(found) > 0.85


def test_the_shipped_classifier_agrees_with_the_labels_it_is_trained_on(examples):
    classifier = TileClassifier(MODELS / "classifier.onnx")
    right = []
    for example in examples:
        faces = faces_of(example)
        verdicts = classifier.glance(Pyramid(example.picture()), [face.pose for face in faces])
        pips = [tuple(verdict.values[:, : encoding.HIDDEN].argmax(1)) for verdict in verdicts]
        right += [seen == face.pips for seen, face in zip(pips, faces, strict=True)]
    assert np.mean(right) > 0.85


def test_mining_keeps_only_what_is_not_a_tile(examples, tmp_path):
    pool.save_shard(tmp_path, 0, examples)
    mine_shard(tmp_path, 0, MODELS, with_mistakes=False)
    mined = [(decoy, example) for example in pool.load_shard(tmp_path, 0) for decoy in example.decoys]
    assert mined
    assert not any(decoy.same_place(t.pose) for decoy, example in mined for t in example.truths)


def test_a_mistake_is_a_place_where_the_classifier_doubts_the_right_answer(examples):
    classifier = TileClassifier(MODELS / "classifier.onnx")
    example = max(examples, key=lambda example: len(faces_of(example)))
    one_pip_more = [
        replace(face, pips=tuple(value % 15 + 1 for value in face.pips)) for face in faces_of(example)
    ]
    mislabelled = replace(example, truths=one_pip_more)
    few, many = (
        classifier_task.mistakes(classifier, each, Pyramid(example.picture()), np.random.default_rng(0))
        for each in (example, mislabelled)
    )
    assert len(many) > 3 * len(few)


@pytest.mark.parametrize("twist", [1j, 1])
def test_the_top_of_a_pile_is_labelled_as_a_tile_and_one_buried_under_it_is_not(twist):
    rng = np.random.default_rng(0)
    stage = Stage.random(rng, Viewpoint((200, 200), 30), harshness=0)
    pile = [Piece((1, 2), 0.1, twist), Piece((5, 6), 0, 1, level=1)]
    _, (under, top) = stage.photograph(pile, [], rng)
    example = pool.Example(b"", [under, top], 30, upright=False, divider=True, props=[])
    assert (under.buried, top.buried) == (True, False)
    assert classifier_task.label(example, top.pose)[:3] == [encoding.Kind.FACE, 5, 6]
    assert classifier_task.label(example, under.pose)[1:3] != [1, 2]


@pytest.mark.slow
def test_one_command_makes_every_model_that_the_reader_loads(tmp_path):
    steps = {"classifier_steps": 150, "detector_steps": 150, "station_steps": 2}
    run.train(stages=1, scenes=100, photos=100, work=tmp_path, models=tmp_path / "models", **steps)
    assert {path.name for path in (tmp_path / "models").iterdir()} == {path.name for path in MODELS.iterdir()}
    assert Reader(6, tmp_path / "models").read(np.zeros((64, 64, 3), np.uint8)).tiles == ()


def test_one_command_trains_a_hand_network_that_the_watcher_can_run(tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "SHARD", 3)
    hands.train(gatherings=3, steps=2, work=tmp_path, model=tmp_path / "hands.onnx")
    thumbnail = np.zeros((96, 160, 3), np.uint8)
    assert HandFinder(tmp_path / "hands.onnx").find(thumbnail, thumbnail).mask.shape == (48, 80)


def test_the_shipped_hand_network_finds_the_people_of_gatherings_that_it_never_saw():
    examples = [hands_task.render_example(99, index) for index in range(10)]
    finder, rng = HandFinder(), np.random.default_rng(0)
    in_both = in_either = 0
    for of_one_shape in hands_task.by_shape(examples).values():
        for _ in range(4 * len(of_one_shape)):
            frame, bare, target = hands_task.sample(of_one_shape, rng)
            found = finder.find(frame, bare).mask > 127
            true = hand_encoding.from_quarters(target[hand_encoding.PERSON]) > 0.5
            in_both += np.count_nonzero(found & true)
            in_either += np.count_nonzero(found | true)
    assert in_both / in_either > 0.8
