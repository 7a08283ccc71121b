# %% [markdown]
# # Lesson 15: convolution
#
# **How can a network know a shape wherever it stands?**
#
# An MLP has a separate weight for each pixel, so what it learns about a stroke in one place tells
# it nothing about the same stroke one pixel along. The remedy is to take one small neuron, and use
# it at *every* place. Its weights are called a *filter*, and sliding it along is a *convolution*.

# %%
import itertools
import random

import matplotlib.pyplot as plt
import numpy as np
from common import show, start
from matplotlib.patches import Rectangle
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

from micrograd_nn import Adam, Value, cross_entropy, dot, explain, fit
from micrograd_nn.tensor import Tensor, TensorLayer, TensorMLP, TensorModel

seed = start(__name__).seed
random.seed(seed)  # for the layers' first weights
rng = np.random.default_rng(seed)

# %% [markdown]
# ## Three weights, sliding along
#
# At place i, the filter w sees a *window* of three neighbours, and gives their weighted sum:
#
#     y[i] = w[0]·x[i] + w[1]·x[i + 1] + w[2]·x[i + 2]
#
# Five inputs have room for three windows. The filter −1, 2, −1 looks for a peak: its answer is
# large where the middle of the window stands above both sides. (`dot` is a weighted sum.)

# %%
w = [Value(number, f"w{k}") for k, number in enumerate([-1, 2, -1])]
x = [Value(number, f"x{i}") for i, number in enumerate([1, 2, 7, 3, 4])]
y0, y1, y2 = dot(w, x[0:3]), dot(w, x[1:4]), dot(w, x[2:5])
y0.label, y1.label, y2.label = "y0", "y1", "y2"
print("Along 1, 2, 7, 3, 4 the filter answers", [y0.data, y1.data, y2.data])

# %% [markdown]
# How does such a filter learn? As everything else does. Let the loss be simply the sum of the three
# answers, and follow `w0` down the table.

# %%
loss = y0 + y1 + y2
loss.label = "loss"
print(f"\n{explain(loss)}")

# %% [markdown]
# `w0` turns up three times, once for each place, and its slope is the input that it met there. So
# it collects 7 + 2 + 1 = 10. That is lesson 1's rule, *add where paths meet*, and convolution needs
# no other. **A weight that is used at every place collects a gradient from each:**
#
#     ∂loss/∂w[k] = Σ_i ∂loss/∂y[i] · x[i + k]
#
# ## The same on arrays
#
# Write down which inputs each window sees, as a table of places. Indexing x by that table, as in
# lesson 13, lays the windows out as rows. Then one `@` takes the weighted sum of every row.

# %%
signal, weights = Tensor([1, 2, 7, 3, 4]), Tensor([-1, 2, -1])
windows = np.array([[0, 1, 2], [1, 2, 3], [2, 3, 4]])
(signal[windows] @ weights).sum().backward()
print(f"\nsignal[windows] =\n{signal[windows].data}")
print(f"signal[windows] @ weights = {(signal[windows] @ weights).data}")
print(f"weights.grad = {weights.grad}, signal.grad = {signal.grad}")

# %% [markdown]
# These are the totals of the table above. Now move the peak, and the answers move with it. So their
# *maximum* stays the same: it says that there is a peak, and forgets where. This is *max pooling*.
# Only the winning place has a slope, so the filter's gradient is the window that won.

# %%
print()
for numbers in ([0, 5, 1, 0, 0], [0, 0, 5, 1, 0], [0, 0, 0, 5, 1]):
    answers = np.array(numbers)[windows] @ weights
    weights.zero_grad()
    answers.max().backward()
    print(f"{numbers} gives {answers.data}: max {answers.max().data}, gradient {weights.grad}")

# %% [markdown]
# ## Windows on a picture
#
# A picture reaches a model as one long row of pixels, and its windows are little squares. To find
# the pixels of each, we number them all with `np.arange`, fold the numbers into a square, and cut
# pieces out of it. `grid[1:3, 0:2]` is the piece with rows 1 and 2, and columns 0 and 1.


# %%
def square_windows(size: int, width: int) -> np.ndarray:
    """A row for each place where a window fits, with the numbers of the pixels that it sees."""
    grid = np.arange(size * size).reshape(size, size)
    corners = itertools.product(range(size - width + 1), repeat=2)
    return np.array([grid[i : i + width, j : j + width].reshape(-1) for i, j in corners])


print(f"\nThe pixels of a 3 x 3 picture:\n{np.arange(9).reshape(3, 3)}")
print(f"Its four windows of 2 x 2:\n{square_windows(3, 2)}")

# %% [markdown]
# In a batch, each picture is a row. So `batch[:, table]` keeps the rows apart, and indexes each of
# them by the table. That gives a stack, with a table of windows for each picture.

# %%
batch = np.array([[1, 0, 0, 0, 1, 0, 0, 0, 1], [0, 0, 0, 7, 7, 7, 0, 0, 0]])
print(f"\nThe windows of a diagonal, and of a bar:\n{batch[:, square_windows(3, 2)]}")

# %% [markdown]
# ## Digits that move
#
# We paste lesson 11's digits, of 8 × 8 pixels, on a blank canvas of 12 × 12. A *centred* digit
# stands in the middle. A *shifted* one is moved at random, by up to two pixels down or up, and up
# to two right or left. We train on centred digits, and test on held-out digits of both kinds.

# %%
SIZE = 12
SHIFTS = [(down, right) for down in range(-2, 3) for right in range(-2, 3)]


def paste(digits: np.ndarray, shifts: list[tuple[int, int]]) -> np.ndarray:
    """Each digit on a canvas of its own, moved by one of the shifts: (N, 8, 8) becomes (N, 144)."""
    canvases = np.zeros((len(digits), SIZE, SIZE))
    for canvas, digit in zip(canvases, digits):
        down, right = random.choice(shifts)
        top, left = (SIZE - 8) // 2 + down, (SIZE - 8) // 2 + right
        canvas[top : top + 8, left : left + 8] = digit
    return canvases.reshape(len(digits), -1)


data = load_digits()
digits, test_digits, y, y_test = train_test_split(
    data.images / 16, data.target, test_size=0.25, stratify=data.target, random_state=seed
)
centred, centred_test = paste(digits, [(0, 0)]), paste(test_digits, [(0, 0)])
shifted, shifted_test = paste(digits, SHIFTS), paste(test_digits, SHIFTS)

# %% [markdown]
# ## A convolutional network
#
# A filter of 5 × 5 is a neuron with 25 inputs, so 32 filters are an ordinary layer. We hand it all
# 64 windows of each picture, and keep each filter's best answer. A last layer turns those 32
# numbers into logits. No activation is needed, since the maximum bends the sums, as ReLU does.


# %%
class Filters(TensorModel):
    def __init__(self, windows: np.ndarray) -> None:
        self.windows = windows  # (64, 25): an array is a constant, and is not trained
        self.filters = TensorLayer(25, 32, "identity")
        self.out = TensorLayer(32, 10, "identity")

    def convolve(self, x: np.ndarray) -> Tensor:
        return self.filters(x[:, self.windows])  # (N, 144), then (N, 64, 25), then (N, 64, 32)

    def forward(self, x: np.ndarray) -> Tensor:
        return self.out(self.convolve(x).max(axis=1))  # the best of 64 places: (N, 32), to (N, 10)


def mlp() -> TensorMLP:
    return TensorMLP(SIZE * SIZE, [64, 10], "relu")


accuracies: dict[str, dict[str, float]] = {"centred": {}, "shifted": {}}


def train(title: str, model: TensorModel, X: np.ndarray, y: np.ndarray, epochs: int = 30) -> None:
    adam = Adam(model.parameters(), lr=0.01, weight_decay=0.002)
    fit(model, X, y, loss=cross_entropy, optimizer=adam, epochs=epochs, batch_size=64, seed=seed)
    print(f"{title:<36}", end="")
    for kind, pictures in [("centred", centred_test), ("shifted", shifted_test)]:
        accuracies[kind][title] = (model.predict(pictures).argmax(axis=1) == y_test).mean()
        print(f"{kind} {accuracies[kind][title]:.2f}", end=", ")
    print(f"with {sum(p.data.size for p in model.parameters()):,} parameters")


squares = square_windows(SIZE, 5)
model = Filters(squares)
print("\nAccuracy on held-out digits:")
train("MLP", mlp(), centred, y)
train("Filters", model, centred, y)

# %% [markdown]
# Both read centred digits well. Shift them, and the MLP is lost, though it has eight times the
# parameters. The filters still read most of them, and they have never seen a shifted digit.
#
# Why not all? Because of the edges. Some windows hang over the rim of a digit, into the blank. As
# the digit moves toward an edge, such windows are lost on that side, and new ones appear on the
# other. So a maximum can change after all.
#
# ## Is it really the sliding?
#
# Perhaps any small model with shared weights and a maximum would do. To find out, we shuffle the
# 144 pixels, in the same way for every picture. The model is just as before, but a window now sees
# 25 scattered pixels, and a shift no longer carries a shape from one window into another.

# %%
shuffle = rng.permutation(SIZE * SIZE)  # the numbers 0 to 143, in a random order
train("Filters on shuffled pixels", Filters(shuffle[squares]), centred, y)

# %% [markdown]
# It learns the centred digits, and fails on the shifted ones as the MLP did. So what counts is that
# the windows are shifted copies of one another.
#
# ## Why not just show the MLP some shifted digits?
#
# That is the simplest remedy, and it is called *data augmentation*. First we shift each training
# digit once, and give those pictures to both models. Then the MLP gets every digit in all 25
# places. (`np.concatenate` joins arrays end to end.)

# %%
train("MLP, trained on shifted digits", mlp(), shifted, y)
train("Filters, trained on shifted digits", Filters(squares), shifted, y)

everywhere = np.concatenate([paste(digits, [shift]) for shift in SHIFTS])
train("MLP, trained on all 25 shifts", mlp(), everywhere, np.concatenate([y] * 25), epochs=5)

figure, ax = plt.subplots(figsize=(12, 5.5))
for kind, colour, offset in [("centred", "#BBBBBB", -0.2), ("shifted", "#0072B2", 0.2)]:
    scores = list(accuracies[kind].values())
    bars = ax.barh(np.arange(len(scores)) + offset, scores, 0.4, color=colour, label=kind)
    ax.bar_label(bars, fmt="%.2f", padding=4)
ax.set_yticks(range(len(scores)), list(accuracies["shifted"]))
ax.invert_yaxis()
ax.set(title="Who can read a digit that has moved?", xlabel="accuracy on held-out digits")
ax.set_xlim(0, 1.08)
figure.legend(title="tested on", loc="outside right center")
show(figure, "15_shifts.png")

# %% [markdown]
# So an MLP can learn it too: it reads about eight in ten, and nine with every shift to learn from.
# But it must learn each shape again at each place, and from the *same* pictures the filters learn
# more. Convolution builds in what we knew beforehand, that a shape is the same wherever it stands,
# so the examples need not teach it. (With one digit on a blank canvas, we could also just move the
# ink back to the middle, and the MLP would do well. A photograph has many things, in many places.)
#
# ## What did the filters learn?
#
# For each even digit, here is the filter that the last layer counts most in its favour. It wants
# ink where it is blue, and none where it is red. Below it, a frame marks the window that wins its
# maximum, on a held-out digit and on the same digit shifted.

# %%
figure, axes = plt.subplots(3, 5, figsize=(12, 7))
for digit, (top, *below) in zip([0, 2, 4, 6, 8], axes.T):
    best, example = model.out.A.data[digit].argmax(), list(y_test).index(digit)
    pattern = model.filters.A.data[best].reshape(5, 5)
    image = top.imshow(pattern / abs(pattern).max(), cmap="RdBu", vmin=-1, vmax=1)
    top.set_title(f"Filter {best}, for the {digit}", fontsize=13)
    for ax, pictures in zip(below, [centred_test, shifted_test]):
        winner = model.convolve(pictures[[example]]).data[0, :, best].argmax()
        row, column = divmod(winner, SIZE - 4)
        ax.imshow(pictures[example].reshape(SIZE, SIZE), cmap="gray_r")
        ax.add_patch(Rectangle((column - 0.5, row - 0.5), 5, 5, fill=False, ec="#E69F00", lw=3))
plt.setp(axes, xticks=[], yticks=[])
for ax, name in zip(axes[:, 0], ["its 5 × 5 weights", "centred", "shifted"]):
    ax.set_ylabel(name)
figure.colorbar(image, ax=axes, label="weight, as a share of the filter's largest", aspect=40)
show(figure, "15_filters.png")

# %% [markdown]
# Nobody drew these filters, and they are rough. Compare each with what its frame holds: a piece of
# a digit, such as a bar, a bend, or the gap between two strokes. When the digit moves, the frame
# moves with it, unless its window is lost at an edge, or beaten by a new one.
#
# Large networks for pictures stack many such layers, each sliding over the answers of the last, so
# that pieces are put together into wholes. They often add a blank border first (*padding*), or
# move the window several pixels at a time (its *stride*).
#
# ## Try it
#
# 1. In the first example, which input collects the most contributions, and why is its gradient 0?
# 2. Set `SIZE` to 20, so that no digit comes near the edge. How do the filters' two scores compare?
# 3. Keep the places apart: in place of the maximum, give all 64 · 32 answers to the last layer,
#    with `.reshape(len(x), -1)`. Do the filters still read shifted digits?
# 4. Take the `mean` over the places, and not the `max`. Why is it now poor even on centred digits?
# 5. Leave the filters as random as they began: give Adam only `model.parameters()[-2:]`, the last
#    layer. How much was learning them worth?
#
# The answers are in `demos/answers/15.md`.
#
# ## Next
#
# Do `demos/exercises/15_convolution_gradient.py`, where you write a convolution's backward pass
# yourself. That is the end of the course.
