"""Model files are exact, survive text editors, give clear errors and are never half written."""

import copy
import json
import os
import pickle
from pathlib import Path

import numpy as np
import pytest

from micrograd_nn import MLP, SGD, Network, Neuron, Op, Value, fit, load, mse, save
from micrograd_nn.support.initialization import he_uniform
from micrograd_nn.tensor import TensorMLP
from micrograd_nn.tools.files import draft_of

MODELS = Path(__file__).parent / "models"
TEXT = (MODELS / "format_1_layered.json").read_text()
NETWORK = (MODELS / "format_1_network.json").read_text()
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
    assert "[5e-324, 1.7976931348623157e+308]" in map(str.strip, path.read_text().splitlines())


def test_a_network_is_written_as_the_manual_says_and_returns_in_its_own_order(path):
    name = 'σ "1" [\\]'
    shared, twin = (Neuron.from_weights([0.1, 1 / 3], 1 / 7, "relu", bias_sign=+1) for _ in "12")
    last = Neuron.from_weights([4], -5, "tanh")
    last.b.data = np.float32(-5)
    neurons = {name: (shared, ["y", "g"]), "g": (shared, ["x", name]), "t": (twin, ["g", "x"])}
    net = Network(["y", "x"], neurons | {"a": (last, ["t"])}, ["t", "a", name])
    save(net, str(path))
    settings = {"w": [0.1, 1 / 3], "b": 1 / 7, "activation": "relu", "bias_sign": 1}
    assert json.loads(path.read_bytes()) == {
        **{"format": "micrograd_nn", "version": 2, "columns": None, "kind": "network"},
        **{"inputs": ["y", "x"], "outputs": ["t", "a", name]},
        "neurons": {
            name: {"sources": ["y", "g"], **settings},
            "g": {"sources": ["x", name], "same_as": name},
            "t": {"sources": ["g", "x"], **settings},
            "a": {"sources": ["t"], "w": [4], "b": -5, "activation": "tanh", "bias_sign": -1},
        },
    }
    loaded, last.b.data = load(path), -5.0
    assert loaded.run([[1, 2], [3, 4]]) == net.run([[1, 2], [3, 4]])
    assert loaded.parameters() == [p.data for p in net.parameters()]
    assert list(loaded.neurons) == [name, "g", "t", "a"] and "σ" in path.read_text("utf-8")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_file_from_a_windows_editor_loads(path, encoding):
    path.write_text(TEXT, encoding=encoding, newline="\r\n")
    assert load(path).predict([[0.05, 0.1]])[0] == MAZUR


@pytest.mark.parametrize(
    ("words", "content"),
    [
        ("incomplete", TEXT[:150]),
        ("incomplete", ""),
        ("not JSON text", "\x80\x04\x95"),
        ("not a model file", '{"name": "other"}'),
        ("not a model file", "[[[[1]], [0]]]"),
        ("not JSON text", "[" * 200_000),
        ("newer", TEXT.replace('"version": 1', '"version": 3')),
        ("version", TEXT.replace('"version": 1', '"version": 0')),
        ("version", TEXT.replace('"version": 1,', "")),
        ("not a model file", TEXT.replace("micrograd_nn", "other")),
        ("kind.*deep", TEXT.replace("layered", "deep")),
        ("columns", TEXT.replace('"version": 1', '"version": 1, "columns": null')),
        ("Layer 1.*extra", TEXT.replace('"b":', '"extra": 0, "b":')),
        ("phi", json.dumps(json.loads(TEXT) | {"phi": {}})),
        ("neurons", json.dumps(json.loads(NETWORK) | {"neurons": []})),
        ("neurons", json.dumps(json.loads(NETWORK) | {"neurons": {"h": {}, "g": 1}})),
        ("'g'.*same_as.*'x'", NETWORK.replace('"same_as": "h"', '"same_as": "x"')),
        ("'g'.*'b'", NETWORK.replace('"same_as"', '"b": 2, "same_as"')),
        ("'h'.*bias_sign", NETWORK.replace(', "bias_sign": -1', "")),
        ("'h'.*real number", NETWORK.replace("10.0", "null")),
        ("columns.*missing", TEXT.replace('"version": 1', '"version": 2')),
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
        MLP(1, [1], output_activation=impostor),
        Network(["x"], {"h": (Neuron(1, impostor), ["x"])}, ["h"]),
        MLP.from_matrices([([[tied]], [tied])], "relu"),
    ):
        with pytest.raises(ValueError, match="cannot"):
            save(model, path)
    for arguments in [(path, MLP(1, [1])), (Neuron(1), path)]:
        with pytest.raises(TypeError, match="MLP"):
            save(*arguments)

    def full_disk(descriptor):
        assert os.fstat(descriptor).st_size > 0
        raise OSError("No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        save(MLP(1, [1]), path)
    assert path.read_text() == TEXT and list(path.parent.iterdir()) == [path]


def test_a_file_whose_keys_were_sorted_loads(path):
    path.write_text(json.dumps(json.loads(NETWORK) | {"version": 1.0}, sort_keys=True))
    assert load(path).run([2, 3]) == [[1, 20], [12, 41]]


@pytest.mark.parametrize("name", ["mlp", "tensor_mlp"])
def test_a_layered_model_pickled_by_release_0_1_opens_whole_and_trains(name):
    model = pickle.loads((MODELS / f"release_0_1_{name}.pickle").read_bytes())
    first = model.parameters()[0]
    assert list(model.predict([[0.05, 0.1]])[0]) == MAZUR and first.label.startswith("A1")
    assert np.ravel(first.grad)[0] == pytest.approx(0.0004385677344743467, 1e-12)
    assert model.layers[0].matrices()[1] == [0.35, 0.35] and "Layer(2, 2" in repr(model.layers[0])
    optimizer = SGD(model.parameters(), 0.5)
    losses = fit(model, [[0.05, 0.1]], [[0.01, 0.99]], loss=mse, optimizer=optimizer, epochs=2)
    assert losses[0] == pytest.approx(0.2983711087600027) and losses[1] < losses[0]


def test_a_network_pickled_by_release_0_1_opens_whole(path):
    net = pickle.loads((MODELS / "release_0_1_network.pickle").read_bytes())
    save(net, path)
    assert net.run([2, 3]) == load(path).run([2, 3]) == [[1, 20], [12, 41]]
    assert len(net.parameters()) == 3


@pytest.mark.parametrize(
    ("name", "first_grad", "later_loss"),
    [  # as that release computes them
        ("values", 0.00045267882496838763, 4.71179029303458),
        ("tensors", 0.1110112799049463, 12.636118160902036),
    ],
)
def test_a_users_model_and_optimizer_pickled_by_release_0_2_open_whole(
    name, first_grad, later_loss
):
    """Each holds a custom Op, a stored result and the optimizer's state: see stored_models.py."""
    opened = pickle.loads((MODELS / f"release_0_2_{name}.pickle").read_bytes())
    for model, optimizer in (pickle.loads(pickle.dumps(opened)), opened):
        model.zero_grad()
        (model.out if name == "values" else model.out.sum()).backward()
        assert np.ravel(model.parameters()[0].grad)[0] == pytest.approx(first_grad, 1e-12)
        X, y = [[0.5, -0.25], [0.1, 0.3]], [0, 1]
        losses = fit(model, X, y, loss=mse, optimizer=optimizer, epochs=3)
        assert losses[-1] == pytest.approx(later_loss, 1e-12)


RESUMED = {  # the stored gradient, and the loss after more training, as that release has them
    "0_3": [
        (0.005323627382715522, 4.717639732324832),
        (0.36646959861130174, 12.571129370404591),
        (0.12739583698348278, 0.5066312699984369),
    ],
    "0_4": [
        (0.006770079165449397, 4.71179029303458),
        (0.3888462833894196, 12.57048074643817),
        (0.00294714309571804, 0.5046034045565968),
        (-0.00321029523094601, 0.3173546453953196),
    ],
    "0_5": [
        (0.0037362531542577556, 4.327790178247598),
        (0.25351913380532265, 12.380907272569404),
        (0.001993295416663088, 0.4995171286894419),
    ],
}


@pytest.mark.parametrize("release", RESUMED)
def test_users_models_and_optimizers_pickled_by_later_releases_open_whole(release):
    opened = pickle.loads((MODELS / f"release_{release}.pickle").read_bytes())
    for pairs in (pickle.loads(pickle.dumps(opened)), opened):
        if release == "0_3":
            assert pairs[2][0].x.tolist() == [[True, False], [True, True]]
        for (model, optimizer), figures in zip(pairs, RESUMED[release], strict=True):
            first_grad, X = np.ravel(model.parameters()[0].grad)[0], [[0.5, -0.25], [0.1, 0.3]]
            losses = fit(model, X, [0, 1], loss=mse, optimizer=optimizer, epochs=3)
            assert (first_grad, losses[-1]) == pytest.approx(figures, 1e-12)


def test_a_pickle_finds_an_initializer_by_the_old_name_of_its_module():
    assert pickle.loads(b"cmicrograd_nn.initialization\nhe_uniform\n.") is he_uniform


def test_a_file_of_format_2_opens_with_its_column_names():
    model = load(MODELS / "format_2_layered.json")
    assert model.fitted_columns == ["age", "größe"] and model.predict([[10, 100]]) == [207]


@pytest.mark.parametrize("columns", ['["a"]', '["a", "b", "c"]', '"ab"', '["a", 1]', "{}"])
def test_column_names_that_do_not_fit_are_rejected(path, columns):
    path.write_text(TEXT.replace('"version": 1', f'"version": 2, "columns": {columns}'))
    with pytest.raises(ValueError, match=r"columns.*2 names"):
        load(path)


def test_a_model_that_load_would_reject_is_not_saved(path):
    path.write_text(TEXT)
    pruned, filled, lopsided = MLP(2, [3, 1]), TensorMLP(2, [3, 1]), MLP(2, [3, 1])
    pruned.layers[0].neurons.pop()
    filled.layers[0].b.data = 0.5
    lopsided.layers[0].neurons[1].w.pop()
    cut, poisoned, text = (Network.from_mlp(MLP(2, [3, 1])) for _ in range(3))
    del cut.neurons["n1_0"]
    poisoned.parameters()[0].data = float("nan")
    text.parameters()[0].data = "1"
    plain, renamed, renamed_network = MLP(2, [1]), MLP(2, [1]), Network.from_mlp(MLP(2, [1]))
    plain.layers[0].neurons[0].w[0] = 0.5
    renamed.fitted_columns = renamed_network.fitted_columns = ["one of two"]
    huge = TensorMLP(1, [1])
    vars(huge).update(nin=2_000_000, sizes=[2_000_000, 1])  # really building it takes a second
    with pytest.raises(ValueError, match=r"2,000,000.*pickle"):
        save(huge, path)
    for model in (pruned, filled, lopsided, cut, poisoned, text, plain, renamed, renamed_network):
        with pytest.raises(ValueError, match="saved"):
            save(model, path)
    assert path.read_text() == TEXT and list(path.parent.iterdir()) == [path]


def test_a_read_only_file_is_kept(path):
    path.write_text(TEXT)
    path.chmod(0o444)
    with pytest.raises(PermissionError, match="read-only"):
        save(MLP(1, [1]), path)
    assert path.read_text() == TEXT


def test_the_temporary_file_is_beside_the_target_and_gets_ordinary_permissions(path, monkeypatch):
    drafts, replace = [], os.replace
    monkeypatch.setattr(os, "replace", lambda a, b: (drafts.append(a), replace(a, b)))
    save(MLP(1, [1]), path)
    (ordinary := path.with_name("other")).touch()
    assert drafts[0].parent == path.resolve().parent
    assert path.stat().st_mode == ordinary.stat().st_mode


@pytest.mark.skipif(os.name == "nt", reason="Windows has neither these modes nor ordinary links")
def test_saving_through_a_link_replaces_its_target_and_keeps_its_permissions(path):
    path.write_text(TEXT)
    path.chmod(0o640)
    (link := path.with_name("link")).symlink_to(path)
    save(MLP(7, [1]), link)
    assert link.is_symlink() and load(path).nin == 7 and path.stat().st_mode & 0o777 == 0o640


def test_a_missing_file_or_folder_is_named_and_not_created(path):
    with pytest.raises(FileNotFoundError, match=r"model\.json"):
        load(path)
    with pytest.raises(FileNotFoundError, match=r"inner\.json.*folder"):
        save(MLP(1, [1]), path / "inner.json")
    assert not path.exists()


def test_an_image_needs_one_of_its_endings_in_either_case(tmp_path):
    for name in ("a.jpg", "a", "a.png.txt"):
        with pytest.raises(ValueError, match=r"\.svg.*\.png"), draft_of(name, ".svg", ".png"):
            pytest.fail("nothing should be written")
    with draft_of(tmp_path / "a.b.PNG", ".svg", ".png") as draft:
        draft.write_text(draft.suffix)
    assert (tmp_path / "a.b.PNG").read_text() == ".png"
