# %% [markdown]
# # Lesson 15: convolutional neural networks
#
# **How can a neural network recognize a shape anywhere in an image?**
#
# An MLP has separate weights for each pixel. So when it learns to recognize a pen stroke at one
# position, it learns nothing about the same stroke one pixel further to the right.
#
# The solution is to take one small neuron and apply it at *every* position. The weights of this
# neuron are called a *kernel*, or a *filter*. Sliding the kernel along the input is called
# *convolution*, and a network that uses convolution is a *convolutional neural network* (CNN).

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
random.seed(seed)  # for the initial weights of the layers
rng = np.random.default_rng(seed)

# %% [markdown]
# ## Convolution in one dimension
#
# We start with a list of inputs x and a kernel w with three weights. At position i, the kernel sees
# a *window* of three neighbouring inputs, and computes their weighted sum:
#
#     y[i] = w[0]·x[i] + w[1]·x[i + 1] + w[2]·x[i + 2]
#
# Five inputs contain three such windows, so there are three outputs. The outputs of one kernel at
# all positions are called a *feature map*. The window of inputs that one output depends on is
# called the *receptive field* of that output.
#
# The kernel −1, 2, −1 detects a peak: its output is large where the middle input of the window is
# higher than both of its neighbours. (In the code, `dot` computes a weighted sum.)

# %%
w = [Value(number, f"w{k}") for k, number in enumerate([-1, 2, -1])]
x = [Value(number, f"x{i}") for i, number in enumerate([1, 2, 7, 3, 4])]
y0, y1, y2 = dot(w, x[0:3]), dot(w, x[1:4]), dot(w, x[2:5])
y0.label, y1.label, y2.label = "y0", "y1", "y2"
print("For the inputs 1, 2, 7, 3, 4, the feature map is", [y0.data, y1.data, y2.data])

# %% [markdown]
# A kernel learns by backpropagation and gradient descent, like all other weights. To see its
# gradient, we use the sum of the three outputs as a simple loss. Look for the rows with `w0` in the
# table that `explain` prints.

# %%
loss = y0 + y1 + y2
loss.label = "loss"
print(f"\n{explain(loss)}")

# %% [markdown]
# `w0` appears three times in the table, once for each position. Each time, its slope is the input
# that it was multiplied by at that position. Its gradient is the sum of the three contributions,
# 7 + 2 + 1 = 10. This is ordinary gradient accumulation, so convolution needs no new rule.
#
# Using the same weights at every position is called *weight sharing*. **The gradient of a shared
# weight is the sum of the contributions from all positions:**
#
#     ∂loss/∂w[k] = Σ_i ∂loss/∂y[i] · x[i + k]
#
# ## Convolution with tensors
#
# To vectorize the convolution, we write a matrix in which each row lists the positions of one
# window. When we index the inputs with this matrix, as in lesson 13, each row of the result holds
# the inputs of one window. A single `@` then computes the weighted sums of all the rows.

# %%
signal, weights = Tensor([1, 2, 7, 3, 4]), Tensor([-1, 2, -1])
windows = np.array([[0, 1, 2], [1, 2, 3], [2, 3, 4]])
(signal[windows] @ weights).sum().backward()
print(f"\nsignal[windows] =\n{signal[windows].data}")
print(f"signal[windows] @ weights = {(signal[windows] @ weights).data}")
print(f"weights.grad = {weights.grad}, signal.grad = {signal.grad}")

# %% [markdown]
# These gradients are the same as the totals in the table above.
#
# ## Max pooling
#
# If we move the peak in the input, the peak in the feature map moves with it. The maximum of the
# feature map therefore stays the same. It tells us that there is a peak, but not where the peak is.
# Keeping only the maximum is called *max pooling*. We take the maximum over the whole feature map,
# which is *global* max pooling.
#
# The maximum has slope 1 for the largest output, and slope 0 for all the others. So the gradient of
# the kernel is equal to the window of inputs that gave the largest output.

# %%
print()
for numbers in ([0, 5, 1, 0, 0], [0, 0, 5, 1, 0], [0, 0, 0, 5, 1]):
    outputs = np.array(numbers)[windows] @ weights
    weights.zero_grad()
    outputs.max().backward()
    print(f"{numbers} gives {outputs.data}: max {outputs.max().data}, gradient {weights.grad}")

# %% [markdown]
# ## Windows in two dimensions
#
# Our models receive an image as one long row of pixels, but the windows of an image are small
# squares. We need to know which pixels belong to each window. To find them, we number the pixels
# with `np.arange`, reshape the numbers into a square, and take slices of that square. For example,
# the slice `grid[1:3, 0:2]` contains rows 1 and 2 of columns 0 and 1.


# %%
def square_windows(size: int, width: int) -> np.ndarray:
    """A matrix with one row for each window. The row lists the indices of the window's pixels."""
    grid = np.arange(size * size).reshape(size, size)
    corners = itertools.product(range(size - width + 1), repeat=2)
    return np.array([grid[i : i + width, j : j + width].reshape(-1) for i, j in corners])


print(f"\nThe pixel indices of a 3 x 3 image:\n{np.arange(9).reshape(3, 3)}")
print(f"Its four 2 x 2 windows:\n{square_windows(3, 2)}")

# %% [markdown]
# In a mini-batch, each row is one image. In `batch[:, windows]`, the `:` keeps all the images, and
# the matrix `windows` selects pixels from each image. The result is a stack with one matrix for
# each image, and each row of that matrix is one window.

# %%
batch = np.array([[1, 0, 0, 0, 1, 0, 0, 0, 1], [0, 0, 0, 7, 7, 7, 0, 0, 0]])
print(f"\nThe windows of a diagonal and of a horizontal line:\n{batch[:, square_windows(3, 2)]}")

# %% [markdown]
# ## A dataset of shifted digits
#
# We paste each 8 × 8 digit from lesson 11 onto a blank image of 12 × 12 pixels. A *centred* digit
# is in the middle of the image. A *shifted* digit is moved at random by up to two pixels vertically
# and up to two pixels horizontally. We train on centred digits only. Then we test on two versions
# of the test set, one centred and one shifted.

# %%
SIZE = 12
SHIFTS = [(down, right) for down in range(-2, 3) for right in range(-2, 3)]


def paste(digits: np.ndarray, shifts: list[tuple[int, int]]) -> np.ndarray:
    """Paste each digit on a blank image, with one of the shifts: (N, 8, 8) becomes (N, 144)."""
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
# ## A convolutional neural network
#
# A 5 × 5 kernel is a neuron with 25 inputs, so 32 kernels form an ordinary layer of 32 neurons. We
# apply this layer to all 64 windows of each image, which gives 32 feature maps. A layer that is
# used in this way is called a *convolutional layer*.
#
# Max pooling keeps the largest number in each feature map. Finally, a fully connected layer turns
# those 32 numbers into 10 logits. This model needs no activation function, because taking a maximum
# is already a nonlinearity, as it is in ReLU.
#
# In PyTorch, our convolutional layer would be `nn.Conv2d(1, 32, kernel_size=5)`. PyTorch calls the
# feature maps *channels*, so this layer has 1 input channel (the grey image) and 32 output
# channels. Global max pooling would be `nn.AdaptiveMaxPool2d(1)`.


# %%
class CNN(TensorModel):
    def __init__(self, windows: np.ndarray) -> None:
        self.windows = windows  # (64, 25): a NumPy array is not a parameter, so it is not trained
        self.kernels = TensorLayer(25, 32, "identity")
        self.out = TensorLayer(32, 10, "identity")

    def convolve(self, x: np.ndarray) -> Tensor:
        return self.kernels(x[:, self.windows])  # (N, 144), then (N, 64, 25), then (N, 64, 32)

    def forward(self, x: np.ndarray) -> Tensor:
        return self.out(self.convolve(x).max(axis=1))  # max pooling gives (N, 32), then (N, 10)


def mlp() -> TensorMLP:
    return TensorMLP(SIZE * SIZE, [64, 10], "relu")


accuracies: dict[str, dict[str, float]] = {"centred": {}, "shifted": {}}


def train(title: str, model: TensorModel, X: np.ndarray, y: np.ndarray, epochs: int = 30) -> None:
    adam = Adam(model.parameters(), lr=0.01, weight_decay=0.002)
    fit(model, X, y, loss=cross_entropy, optimizer=adam, epochs=epochs, batch_size=64, seed=seed)
    print(f"{title:<32}", end="")
    for kind, images in [("centred", centred_test), ("shifted", shifted_test)]:
        accuracies[kind][title] = (model.predict(images).argmax(axis=1) == y_test).mean()
        print(f"{kind} {accuracies[kind][title]:.2f}", end=", ")
    print(f"with {sum(p.data.size for p in model.parameters()):,} parameters")


squares = square_windows(SIZE, 5)
model = CNN(squares)
print("\nAccuracy on the test set:")
train("MLP", mlp(), centred, y)
train("CNN", model, centred, y)

# %% [markdown]
# Both models classify the centred digits well. On the shifted digits the MLP fails, although it has
# eight times as many parameters as the CNN. The CNN still classifies most of the shifted digits
# correctly, even though it never saw a shifted digit in training. A model whose answer does not
# change when its input is shifted has *translation invariance*. We built this assumption into the
# CNN, and such a built-in assumption is called an *inductive bias*.
#
# Why is the CNN still less accurate on shifted digits? The reason is the edge of the image. Some
# windows cover part of a digit and part of the blank area around it. When the digit moves toward an
# edge, some of these windows no longer fit in the image on that side, and new ones fit on the
# opposite side. So a shift can change the maximum of a feature map after all.
#
# ## Does the improvement come from convolution?
#
# Perhaps any small model with weight sharing and max pooling would do as well. To find out, we
# shuffle the 144 pixels, in the same way for every image. The model is the same as before, but each
# window now contains 25 scattered pixels. When a digit shifts, the pattern in one window no longer
# moves into another window.

# %%
shuffle = rng.permutation(SIZE * SIZE)  # the numbers 0 to 143, in a random order
train("CNN on shuffled pixels", CNN(shuffle[squares]), centred, y)

# %% [markdown]
# This model learns the centred digits, but it fails on the shifted digits, just as the MLP did. So
# weight sharing and max pooling are not enough. The CNN works because its windows are shifted
# copies of one another.
#
# ## Data augmentation
#
# There is a simpler way to help the MLP: we can train it on shifted digits. Making more training
# examples by changing the existing ones, in ways that do not change their labels, is called *data
# augmentation*.
#
# First we shift each training digit once at random, and train both models on those images. Then we
# train the MLP on every digit in all 25 possible positions. (`np.concatenate` joins arrays end to
# end.)

# %%
train("MLP, trained on shifted digits", mlp(), shifted, y)
train("CNN, trained on shifted digits", CNN(squares), shifted, y)

everywhere = np.concatenate([paste(digits, [shift]) for shift in SHIFTS])
train("MLP, trained on all 25 shifts", mlp(), everywhere, np.concatenate([y] * 25), epochs=5)

figure, ax = plt.subplots(figsize=(12, 5.5))
for kind, colour, offset in [("centred", "#BBBBBB", -0.2), ("shifted", "#0072B2", 0.2)]:
    scores = list(accuracies[kind].values())
    bars = ax.barh(np.arange(len(scores)) + offset, scores, 0.4, color=colour, label=kind)
    ax.bar_label(bars, fmt="%.2f", padding=4)
ax.set_yticks(range(len(scores)), list(accuracies["shifted"]))
ax.invert_yaxis()
ax.set(title="Classifying centred and shifted digits", xlabel="accuracy on the test set")
ax.set_xlim(0, 1.08)
figure.legend(title="tested on", loc="outside right center")
show(figure, "15_shifts.png")

# %% [markdown]
# With data augmentation, the MLP can also classify shifted digits. Its accuracy is about 0.8 with
# one shift of each digit, and about 0.9 with all 25 shifts. But the MLP has to learn each shape
# again at each position, so the CNN does better when both are trained on the *same* images. We know
# in advance that a shape is the same wherever it appears. Convolution builds this knowledge into
# the model, so the model does not have to learn it from examples.
#
# Our images contain only one digit on a blank background. We could therefore also move each digit
# back to the middle, and the MLP would then do well. That method would not work for a photograph,
# which contains many objects in different places.
#
# ## What did the kernels learn?
#
# For each even digit, we find the kernel that has the largest weight for that class in the last
# layer. The top row of the plot shows these kernels. Blue weights are positive and red weights are
# negative, so a kernel gives a large output when there is ink under its blue part and no ink under
# its red part.
#
# The other two rows show a digit from the test set, first centred and then shifted. The orange
# frame marks the window where the output of the kernel is largest.

# %%
figure, axes = plt.subplots(3, 5, figsize=(12, 7))
for digit, (top, *below) in zip([0, 2, 4, 6, 8], axes.T):
    best, example = model.out.A.data[digit].argmax(), list(y_test).index(digit)
    pattern = model.kernels.A.data[best].reshape(5, 5)
    image = top.imshow(pattern / abs(pattern).max(), cmap="RdBu", vmin=-1, vmax=1)
    top.set_title(f"Kernel {best}, for digit {digit}", fontsize=13)
    for ax, images in zip(below, [centred_test, shifted_test]):
        winner = model.convolve(images[[example]]).data[0, :, best].argmax()
        row, column = divmod(winner, SIZE - 4)
        ax.imshow(images[example].reshape(SIZE, SIZE), cmap="gray_r")
        ax.add_patch(Rectangle((column - 0.5, row - 0.5), 5, 5, fill=False, ec="#E69F00", lw=3))
plt.setp(axes, xticks=[], yticks=[])
for ax, name in zip(axes[:, 0], ["5 × 5 kernel", "centred", "shifted"]):
    ax.set_ylabel(name)
figure.colorbar(image, ax=axes, label="weight, relative to the largest in its kernel", aspect=40)
show(figure, "15_filters.png")

# %% [markdown]
# We did not design these kernels. They were learned, and so they look noisy. Compare each kernel
# with the part of the digit inside its frame, which may be a line, a curve, or the gap between two
# strokes. When the digit moves, the frame moves with it, unless the edge of the image interferes.
# The frame jumps to another part of the digit if its window no longer fits in the image, or if a
# new window gives a larger output.
#
# Large CNNs stack many convolutional layers, and each layer slides its kernels over the feature
# maps of the layer before. Later layers therefore have larger receptive fields, and can combine
# small parts into whole objects.
#
# You will meet two more settings in `nn.Conv2d`. For images, *padding* means adding a blank border
# around the image before the convolution. The *stride* is the number of pixels that the window
# moves in each step. Our CNN has no padding and a stride of 1.
#
# ## Try it
#
# 1. In the first example, which input receives the most contributions to its gradient? Why is its
#    gradient 0?
# 2. Set `SIZE` to 20, so that no digit comes near the edge of the image. How does the accuracy of
#    the CNN on shifted digits now compare with its accuracy on centred digits?
# 3. Remove the max pooling: replace `.max(axis=1)` with `.reshape(len(x), -1)`, and give the last
#    layer 64 · 32 inputs instead of 32. Can the CNN still classify shifted digits?
# 4. Replace `.max(axis=1)` with `.mean(axis=1)`, which is called *average pooling*. Why is the
#    accuracy now poor even on centred digits?
# 5. Keep the kernels at their random initial values, which is called *freezing* them. To do this,
#    give Adam only the parameters of the last layer, `model.parameters()[-2:]`. How much accuracy
#    does the CNN lose when its kernels do not learn?
#
# The answers are in `demos/answers/15.md`.
#
# ## Next
#
# Do `demos/exercises/15_convolution_gradient.py`, in which you write the backward pass of a
# convolution yourself.
#
# That exercise is the end of the course. You started with a single neuron, and you have now built
# an autograd engine, an MLP, a recurrent neural network, a transformer and a CNN.
#
# The section "After the course" of the syllabus, the README in the folder of lessons, links to two
# pages of the manual that help you to continue. The quickstart is a complete program that you can
# adapt to your own data. The page "From micrograd, on to PyTorch" shows the same ideas in PyTorch,
# the library that most people use for larger models.
