export interface StreamListener {
  /** `bytes` may be overwritten once this returns. */
  data(bytes: Uint8Array): void;
  /** Called once, whichever side closed, and never from inside a call to the stream. */
  closed(): void;
}

/** An ordered, reliable connection: TCP, TLS, a WebSocket, or a pipe in memory. No call blocks. */
export interface ByteStream {
  listen(listener: StreamListener): void;
  /** Queues `bytes`, which the caller must not change afterwards. */
  write(bytes: Uint8Array): void;
  /** Bytes written that the operating system has not taken yet. */
  readonly queuedBytes: number;
  /** Sends what is queued, then closes; a peer that does not read is cut off soon after. */
  end(): void;
  /** Closes at once. */
  destroy(): void;
}
