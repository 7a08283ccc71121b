// Python's worker sends a message for each call of `write`, and JupyterLab redraws the output for
// each message, so a loop that prints would freeze the tab. We join the messages that are waiting.
window.Worker = class extends Worker {
  #waiting = null;

  constructor(address, options) {
    super(address, options);
    this.addEventListener("message", event => {
      if (!event.isTrusted) return;  // it comes from #deliver
      const message = event.data._kernelMessage;
      const printed = message?.type === "stream" && message.bundle;
      if (printed.name !== this.#waiting?.bundle.name) this.#deliver();  // to keep the order
      if (!printed) return;
      event.stopImmediatePropagation();
      if (this.#waiting) {
        this.#waiting.bundle.text += printed.text;
      } else {
        this.#waiting = message;
        setTimeout(() => this.#deliver());
      }
    });
  }

  #deliver() {
    const data = {_kernelMessage: this.#waiting};
    if (this.#waiting) this.dispatchEvent(new MessageEvent("message", {data}));
    this.#waiting = null;
  }
};
