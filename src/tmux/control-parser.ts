import { StringDecoder } from 'node:string_decoder';

export type ControlMessage =
  | { readonly type: 'notification'; readonly name: string }
  /** The output of one command. A user's hooks print blocks too, which are not replies. */
  | {
      readonly type: 'block';
      readonly lines: string[];
      readonly hasFailed: boolean;
      readonly isReply: boolean;
    };

/** Turns what a control-mode client prints into messages, however the bytes are split. */
export class ControlParser {
  readonly #decoder = new StringDecoder('utf8');
  #partial = '';
  #block: { guard: string; lines: string[] } | undefined;

  push(chunk: Buffer): ControlMessage[] {
    const lines = (this.#partial + this.#decoder.write(chunk)).split('\n');
    this.#partial = lines.pop() ?? '';
    return lines.flatMap((line) => this.#take(line) ?? []);
  }

  #take(line: string): ControlMessage | undefined {
    if (!this.#block) {
      if (line.startsWith('%begin ')) this.#block = { guard: line.slice('%begin '.length), lines: [] };
      else if (line.startsWith('%'))
        return { type: 'notification', name: line.slice(1).split(' ', 1)[0] ?? '' };
      return undefined;
    }
    // Pane text is not escaped, so only the exact time, number and flags of the opening line close a block.
    const { guard, lines } = this.#block;
    const hasFailed = line === `%error ${guard}`;
    if (!hasFailed && line !== `%end ${guard}`) {
      lines.push(line);
      return undefined;
    }
    this.#block = undefined;
    return { type: 'block', lines, hasFailed, isReply: !guard.endsWith(' 0') };
  }
}
