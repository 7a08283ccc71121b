"""Model files: exact, forgiving of editors, clear about damage, and never half written."""

import copy
import json
import os
from pathlib import Path

import pytest

from micrograd_nn import MLP, Network, Neuron, Op, Value, load, save

MODELS = Path(__file__).parent / "models"
TEXT = (MODELS / "format_1_layered.json").read_text()
MAZUR = pytest.approx([0.7513650695523157, 0.7729284653214625], 1e-14)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.json"


def test_files_of_format_1_open():
    assert load(MODELS / "format_1_layered.json").predict([[0.05, 0.1]])[0] == MAZUR
    net = load(MODELS / "format_1_network.json")
    assert net.run([2, 3]) == [[1, 20], [12, 41]] and len(net.parameters()) == 3


def test_a_layered_model_returns_as_an_mlp_exact_to_the_bit(backend, path):
    phi = [([[0.1 + 0.2, -0.0], [5e-324, 1.7976931348623157e308]], [1 / 3, 2]), ([[1, 2]], [3])]
    model = backend.from_matrices(phi, "softplus", output_activation="sigmoid", bias_sign=+1)
    save(copy.deepcopy(model), path)
    loaded = load(path)
    assert type(loaded) is MLP and repr(loaded) in repr(model)
    assert repr(loaded.matrices()) == repr(model.matrices())


def test_a_network_returns_with_its_names_and_shared_neurons(path):
    shared, name = Neuron(2, "relu", bias_sign=+1, seed=0), 'σ "1" [\\]'
    net = Network(["x"], {name: (shared, ["x", "g"]), "g": (shared, ["x", name])}, ["g", name])
    save(net, path)
    loaded = load(path)
    assert loaded.run([1, 2, 3]) == net.run([1, 2, 3]) and loaded.parameters() == net.parameters()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_file_from_a_windows_editor_loads(path, encoding):
    path.write_text(TEXT, encoding=encoding, newline="\r\n")
    assert load(path).predict([[0.05, 0.1]])[0] == MAZUR


@pytest.mark.parametrize(
    ("words", "content"),
    [
        ("cut off", TEXT[:150]),
        ("cut off", ""),
        ("not JSON text", "\x80\x04\x95"),
        ("not a model file", '{"name": "other"}'),
        ("not a model file", "[[[[1]], [0]]]"),
        ("nested too deeply", "[" * 200_000),
        ("newer", TEXT.replace('"version": 1', '"version": 3')),
        ("bias_sing", TEXT.replace("bias_sign", "bias_sing")),
        ("repeated", TEXT.replace('"bias_sign": 1', '"bias_sign": 1, "bias_sign": -1')),
        ("Unknown activation", TEXT.replace("sigmoid", "os.system")),
        ("A_1, row 0.*finite", TEXT.replace("0.15", "NaN")),
        ("A_1, row 0.*real number", TEXT.replace("0.15", '"0.15"')),
        ("A_1, row 0", TEXT.replace("0.15", "1" + "0" * 400)),
        ("A_1, row 1", TEXT.replace("0.15", "0,15")),
    ],
    ids=lambda text: text[:20].encode("ascii", "ignore").decode(),
)
def test_a_damaged_file_is_a_value_error_that_names_the_cause(path, words, content):
    path.write_bytes(content.encode("latin-1"))
    with pytest.raises(ValueError, match=f"model.json.*{words}"):
        load(path)


def test_a_failed_save_leaves_the_old_file_whole(path, monkeypatch):
    path.write_text(TEXT)
    impostor, tied = Op("tanh", abs, lambda y, x: (1,)), Value(1)
    for model in (
        MLP(1, [1, 1], abs),
        MLP(1, [1, 1], impostor),
        MLP.from_matrices([([[tied]], [tied])], "relu"),
    ):
        with pytest.raises(ValueError, match="cannot"):
            save(model, path)

    def full_disk(descriptor):
        raise OSError("No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        save(MLP(1, [1]), path)
    assert path.read_text() == TEXT and list(path.parent.iterdir()) == [path]


def test_a_file_whose_keys_were_sorted_loads(path):
    document = json.loads((MODELS / "format_1_network.json").read_text())
    path.write_text(json.dumps(document | {"version": 1.0}, sort_keys=True))
    assert load(path).run([2, 3]) == [[1, 20], [12, 41]]
