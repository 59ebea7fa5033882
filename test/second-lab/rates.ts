import { once } from 'node:events';
import { createServer } from 'node:http';

const SLOW_MS = 3000;

type Mood = 'well' | 'slow' | 'limiting';

/** Another company's API for shipping rates. Its limit on calls does not apply to its /health. */
export class Rates {
  private mood: Mood = 'well';

  private readonly server = createServer(({ url }, response) => {
    const limited = this.mood === 'limiting' && url !== '/health';
    const answer = () =>
      response.writeHead(limited ? 429 : 200).end(limited ? '{"error":"slow down"}' : '{"cents":490}');
    if (this.mood === 'slow') setTimeout(answer, SLOW_MS).unref();
    else answer();
  });

  constructor(readonly port: number) {}

  async start(): Promise<void> {
    this.mood = 'well';
    if (!this.server.listening) await once(this.server.listen(this.port, '127.0.0.1'), 'listening');
  }

  become(mood: Mood): void {
    this.mood = mood;
  }

  stop(): void {
    this.server.close().closeAllConnections();
  }
}
