import { Box, type Instance, render } from "ink";
import { Component, createElement, type ReactElement, type ReactNode } from "react";

/** Reports a rendering error to us. Ink's own error boundary would draw it and never draw again. */
class ErrorBoundary extends Component<{ onError(error: unknown): void; children?: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError() {
    return { failed: true };
  }

  override componentDidCatch(error: unknown): void {
    this.props.onError(error);
  }

  override render(): ReactNode {
    return this.state.failed ? null : this.props.children;
  }
}

/** Ink wants terminal streams but uses few of their members. The result has a stream's type and only `members`. */
function createStreamProxy<Stream extends object>(stream: Stream, members: object): Stream {
  return new Proxy(stream, { get: (_, name) => Reflect.get(members, name) });
}

/** Renders with Ink into strings. Debug mode makes Ink write each whole frame at once, even when `CI` is set. */
export class InkRenderer {
  readonly #output: { columns: number; write(frame: string): void; on(): void; off(): void };
  readonly #onError: (error: unknown) => void;
  #instance: Instance | undefined;

  /** `onFrame` is also called when a component changes by itself. */
  constructor(onFrame: (frame: string) => void, onError: (error: unknown) => void) {
    this.#output = { columns: 80, write: onFrame, on() {}, off() {} };
    this.#onError = onError;
  }

  render(element: ReactElement, columns: number): void {
    this.#output.columns = columns;
    const sized = createElement(Box, { width: columns, flexDirection: "column" }, element);
    const tree = createElement(ErrorBoundary, { onError: this.#onError }, sized);
    if (this.#instance) this.#instance.rerender(tree);
    else this.#instance = this.#mount(tree);
  }

  #mount(tree: ReactElement): Instance {
    // Ink catches this signal and exits, unless it has another listener. A file size limit should only fail the write.
    process.on("SIGXFSZ", () => {});
    return render(tree, {
      stdout: createStreamProxy(process.stdout, this.#output),
      stdin: createStreamProxy(process.stdin, { isTTY: false }),
      debug: true,
      patchConsole: false,
      exitOnCtrlC: false,
      isScreenReaderEnabled: false,
    });
  }
}
