import { setTimeout as sleep } from 'node:timers/promises';
import { type Observable, ReplaySubject } from 'rxjs';
import type { Command, Tmux } from './command.js';
import { ControlClient } from './control-client.js';
import { listPanes, type Pane } from './panes.js';
import { checkServer, type ServerAddress } from './server.js';

/**
 * tmux tells a control client nothing of splits, resizes, deaths and respawns in other sessions.
 * It does check a subscribed format once a second, and reports when its value has changed.
 */
const PANE_CHANGES =
  '#{S:#{W:#{window_activity}#{P: #{pane_pid}/#{pane_width}x#{pane_height}/#{pane_dead}#{pane_pipe}/#{cursor_x}}}}';
const RECONNECT_MS = 1000;

/** A control client that comes back when it is lost, and the server's panes as they change. */
export class Connection implements Tmux {
  readonly #address: ServerAddress;
  readonly #folder: string;
  readonly #panes = new ReplaySubject<readonly Pane[]>(1);
  readonly #closing = new AbortController();
  #client: ControlClient;
  #listing: Promise<void> | undefined;
  #nextListing: Promise<void> | undefined;
  #keeping: Promise<void> | undefined;

  private constructor(address: ServerAddress, folder: string) {
    this.#address = address;
    this.#folder = folder;
    this.#client = this.#newClient();
  }

  /** Starts a server if there is none. */
  static async open(address: ServerAddress, folder: string): Promise<Connection> {
    const connection = new Connection(address, folder);
    await connection.#subscribe().catch(async (error: unknown) => {
      await connection.close();
      throw error;
    });
    connection.#keeping = connection.#keepConnected();
    return connection;
  }

  /** Replays the latest list. The list is empty while there is no server. */
  get panes$(): Observable<readonly Pane[]> {
    return this.#panes.asObservable();
  }

  run(...commands: Command[]): Promise<string[]> {
    return this.#client.run(...commands);
  }

  /** Resolves once a list that was made after this call is out. Calls that come together share one. */
  refresh(): Promise<void> {
    if (this.#listing) {
      return (this.#nextListing ??= this.#listing.then(() => {
        this.#nextListing = undefined;
        return this.refresh();
      }));
    }
    return (this.#listing = listPanes(this.#client)
      .then(
        (panes) => this.#panes.next(panes),
        () => undefined,
      )
      .finally(() => (this.#listing = undefined)));
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#client.close();
    await this.#keeping;
  }

  #newClient(): ControlClient {
    return new ControlClient(this.#address, this.#folder, () => void this.refresh());
  }

  async #subscribe(): Promise<void> {
    // On the client's own pane. One on its session crashes the server if it is checked while the client is leaving.
    const [pane = ''] = await this.run(['display-message', '-p', '#{pane_id}']);
    await this.run(['refresh-client', '-B', `panes:${pane}:${PANE_CHANGES}`]);
    await this.refresh();
  }

  async #keepConnected(): Promise<void> {
    const { signal } = this.#closing;
    const isOpen = (): boolean => !signal.aborted;
    for (await this.#client.closed; isOpen(); await this.#client.closed) {
      try {
        await checkServer(this.#address);
        if (!isOpen()) return;
        this.#client = this.#newClient();
        await this.#subscribe();
      } catch {
        await this.#client.close();
        this.#panes.next([]);
        await sleep(RECONNECT_MS, undefined, { signal }).catch(() => undefined);
      }
    }
  }
}
