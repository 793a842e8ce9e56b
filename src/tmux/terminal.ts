import { closeSync, constants, openSync, writeSync } from 'node:fs';

/** Prints to a terminal, if it takes output now. This is not typing: no program reads it. */
export function writeToTerminal(tty: string, text: string): void {
  let fd: number | undefined;
  try {
    fd = openSync(tty, constants.O_WRONLY | constants.O_NOCTTY | constants.O_NONBLOCK);
    writeSync(fd, text);
  } catch {
    // A terminal that is full or gone needs no more output.
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}
